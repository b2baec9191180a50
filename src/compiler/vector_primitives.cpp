// The few ways to make and read vectors, from which the library builds all of R's.
// docs/architecture.md describes each. Their results have no attributes.
#include <cmath>

#include "compiler/elementwise.h"
#include "compiler/evaluator.h"
#include "compiler/primitives.h"
#include "compiler/whole_numbers.h"
#include "ir/walk.h"

namespace clmonte::compiler {

using ir::Statement;
using ir::Type;

Expr scalar_of(Builder& b, Ref x) { return b.single(x, "argument is not of length 1"); }

Ref whole(Builder& b, Ref x) {
  Ref lowered = b.atomic(x);
  return x->kind == Value::Host && lowered->scalar != nullptr ? lowered : require_exact(b, lowered);
}

Expr extent(Builder& b, Ref x) {
  if (x->kind == Value::Host) {
    const double n = std::clamp(std::trunc(b.host.number(x->object, 0)), 0.0, ir::kMaxIndex);
    return b.program.size(n, x->literal, x->sources);
  }
  Expr n = b.program.convert(scalar_of(b, whole(b, x)), Type::Index);
  if (n->range.is_point())
    return b.program.size(std::max(n->range.lo, 0.0), n->kind == ir::Node::Constant, n->sources);
  return n->range.lo >= 0 ? n : b.call(".pmax", {n, b.index(0)});
}

Expr offset_of(Builder& b, Expr position) {
  return b.call("-", {b.program.convert(position, Type::Index), b.index(1)});
}

namespace {

// Applies `formula` to each element, keeping a filter lazy.
Ref transform(Builder& b, Ref x, const std::function<Expr(Expr)>& formula) {
  if (x->scalar != nullptr) return b.scalar(formula(x->scalar));
  const ir::Vector& from = *x->vector;
  if (from.keep != nullptr) {
    return b.vector(b.program.filter(from.length, from.span, formula(from.element), from.keep));
  }
  return b.vector(b.program.map(from.length, formula(b.element(x, b.program.position()))));
}

Ref without_attributes(Builder& b, Ref x) {
  Value value = *x;
  value.attributes.clear();
  return b.keep(value);
}

Ref convert(const Call& x) {
  Builder& b = x.b;
  const std::string to = b.known_string(x[1]);
  Ref from = b.atomic(x[0]);
  const Type type = to == "logical"                     ? Type::Logical
                    : to == "index"                     ? Type::Index
                    : to == "double" || to == "numeral" ? Type::Real
                                                        : Type::Integer;
  if (type == Type::Integer || type == Type::Index || to == "numeral") whole(b, x[0]);
  const auto converted = [&](Expr element) { return b.program.convert(element, type); };
  Value value = from->type() == type ? *from : *transform(b, from, converted);
  value.attributes.clear();
  value.text = to == "character" ? Text::Label : to == "numeral" ? Text::Numeral : Text::None;
  value.tag = b.tag(b.mode(&value));
  return b.keep(value);
}

Ref retag(const Call& x) {
  Ref value = x.b.atomic(x[0]);
  return x.b.with_tag(value, scalar_of(x.b, x[1]), value->text);
}

Ref between(const Call& x) {
  Builder& b = x.b;
  const ir::Range range{b.atomic(x[1])->range().lo, b.atomic(x[2])->range().hi, false};
  Ref value = b.atomic(x[0]);
  return b.like(transform(b, value, [&](Expr e) { return b.program.narrow(e, range); }), value);
}

Ref positions(const Call& x) {
  Builder& b = x.b;
  Expr n = extent(b, x[0]);
  Expr element = b.call("+", {b.program.position(), b.index(1)});
  return b.vector(
      b.program.map(n, b.program.narrow(element, {1, std::max(n->range.hi, 2.0), false})));
}

template <bool checked>
Ref take(const Call& x) {
  Builder& b = x.b;
  Ref from = b.atomic(x[0]);
  Expr length = b.length(from);
  Ref where = whole(b, x[1]);
  const bool inside = !checked || where->range().within(1, length->range.lo);
  Ref taken = transform(b, where, [&](Expr position) {
    Expr offset = offset_of(b, position);
    Expr element = b.element(from, offset);
    if (inside) return element;
    Expr valid = b.call("&", {b.call(">=", {offset, b.index(0)}), b.call("<", {offset, length})});
    return b.program.guard(valid, element, b.program.missing(from->type()));
  });
  return b.like(taken, from);
}

Ref cycle(const Call& x) {
  Builder& b = x.b;
  Ref from = b.atomic(x[0]);
  Expr n = extent(b, x[1]);
  if (ir::same_length(n, b.length(from))) return without_attributes(b, from);
  Expr any = b.call(">", {b.length(from), b.index(0)});
  Expr element = b.program.guard(any, b.recycled(from, n), b.program.missing(from->type()));
  return b.like(b.vector(b.program.map(n, element)), from);
}

// `x`, which is read only if `readable`, and is otherwise NA.
Ref only_where(const Call& x) {
  Builder& b = x.b;
  Expr readable = scalar_of(b, x[0]);
  Ref from = b.atomic(x[1]);
  Expr element = b.program.guard(readable, b.element(from, b.program.position()),
                                 b.program.missing(from->type()));
  return b.like(b.vector(b.program.map(b.length(from), element)), from);
}

Ref concatenate(const Call& x) {
  Builder& b = x.b;
  std::vector<std::pair<Ref, Expr>> parts;  // with where each starts
  Expr total = b.index(0);
  Expr tag = b.tag(Mode::Null);
  Type type = Type::Logical;
  Text text = Text::None;
  for (const auto& arg : x.args) {
    Ref part = b.atomic(arg.second);
    tag = b.settle(b.call(".pmax", {tag, part->tag}));
    type = std::max(type, part->type());
    text = std::max(text, part->text);
    if (b.length(part) == b.index(0)) continue;
    parts.emplace_back(part, total);
    total = b.settle(b.call("+", {total, b.length(part)}));
  }
  const auto has_fraction = [](const auto& part) {
    return part.first->range().wholeness == ir::Wholeness::Fraction;
  };
  if (std::any_of(parts.begin(), parts.end(), has_fraction)) {
    for (const auto& part : parts) stored(b, part.first, type);
  }
  if (total->kind == ir::Node::Constant) total = b.program.size(total->value, true, 0);
  // A balanced tree keeps c() of many parts shallow.
  const auto pick = [&](size_t first, size_t end, const auto& self) -> Expr {
    if (first == end) return b.program.constant(type, 0);
    const size_t middle = (first + end) / 2;
    if (end - first > 1) {
      Expr early = b.call("<", {b.program.position(), parts[middle].second});
      return b.program.guard(early, self(first, middle, self), self(middle, end, self));
    }
    Expr offset = b.call("-", {b.program.position(), parts[first].second});
    return b.program.convert(b.element(parts[first].first, offset), type);
  };
  return b.with_tag(b.vector(b.program.map(total, pick(0, parts.size(), pick))), tag, text);
}

Ref keep(const Call& x) {
  Builder& b = x.b;
  Ref from = b.atomic(x[0]);
  Expr span = b.length(from);
  Expr mask = b.call(".is_true", {b.recycled(b.atomic(x[1]), span)});
  if (mask->kind == ir::Node::Constant && mask->value == 1) return without_attributes(b, from);
  // Equal masks give the same length, so that x[keep] and y[keep] combine without recycling.
  Ref& counted = b.state.known[{mask, span->range.is_point() ? b.index(span->range.lo) : span}];
  if (counted == nullptr)
    counted = b.scalar(b.reduce(b.define(b.program.map(span, mask)), "count"));
  Expr element = b.element(from, b.program.position());
  return b.like(b.vector(b.program.filter(counted->scalar, span, element, mask)), from);
}

Ref reduce(const Call& x) {
  Builder& b = x.b;
  const std::string name = b.known_string(x[1]);
  return b.scalar(b.reduce(b.as_vector(b.atomic(x[0]), ir::find_reduction(name).operand), name));
}

Expr skip(Builder& b, Expr steps) {
  ++b.draws;
  Expr start = b.program.variable(Type::Stream, {});
  b.emit(Statement::Skip, {steps})->targets = {start};
  return start;
}

Expr steps_for(Builder& b, ir::Spacing spacing, Expr n) {
  if (spacing == ir::Spacing::Single) return n;
  const bool pairs = spacing == ir::Spacing::Pair;
  const double elements = pairs ? 2 : ir::kBlockElements;
  Expr units = b.call("%/%", {b.call("+", {n, b.index(elements - 1)}), b.index(elements)});
  Expr steps = b.call("*", {units, b.index(pairs ? 2 : ir::kBlockSteps)});
  // A count of 1 is a constant, but the kernel must serve a longer draw too.
  const bool may_change = n->kind != ir::Node::Constant && steps->kind == ir::Node::Constant;
  return may_change ? b.program.size(steps->value, false, n->sources) : steps;
}

Ref draw(const Call& x) {
  Builder& b = x.b;
  const ir::Sampler& sampler = ir::find_sampler(b.known_string(x[0]));
  Expr n = extent(b, x[1]);
  const bool single = n == b.index(1);
  std::vector<Expr> parameters;
  ir::Range range = sampler.range;
  for (size_t i = 0; i < sampler.parameters; ++i) {
    Expr parameter = b.program.convert(b.recycled(b.atomic(x[2 + i]), n), sampler.type);
    parameters.push_back(single ? b.settle(b.program.substitute(parameter, b.index(0)))
                                : parameter);
    if (sampler.type == Type::Integer) range.hi = std::max(parameter->range.hi, 1.0);
  }
  if (single && sampler.spacing != ir::Spacing::Blocks) {
    ++b.draws;
    Statement* statement = b.emit(Statement::Draw, parameters);
    statement->sampler = &sampler;
    statement->targets = {b.program.variable(sampler.type, range)};
    return b.scalar(statement->targets[0]);
  }
  Expr start = skip(b, steps_for(b, sampler.spacing, n));
  Expr element = b.program.narrow(b.program.variate(sampler, start, parameters), range);
  if (single) return b.scalar(b.program.substitute(element, b.index(0)));
  return b.vector(b.program.map(n, element));
}

// From the number that set.seed() takes, or from the six words of a state.
Ref seed(const Call& x) {
  std::vector<Expr> words;
  for (size_t k = 0; k < x.args.size(); ++k) {
    words.push_back(x.b.program.convert(scalar_of(x.b, whole(x.b, x[k])), Type::Integer));
  }
  ++x.b.draws;
  x.b.emit(Statement::Seed, words);
  return x.b.null();
}

// Where the task's stream stands. It then moves on by the given number of steps, if any.
Ref stream(const Call& x) {
  return x.b.scalar(skip(x.b, x.args.empty() ? x.b.index(0) : extent(x.b, x[0])));
}

// Goes to a place that .stream() gave, or to the substream that a round has from there.
Ref set_stream(const Call& x) {
  std::vector<Expr> values = {x[0]->scalar};
  if (x.args.size() > 1) values.push_back(x.b.program.convert(scalar_of(x.b, x[1]), Type::Index));
  ++x.b.draws;
  x.b.emit(Statement::Seed, values);
  return x.b.null();
}

}  // namespace

Ref stored(Builder& b, Ref x, Type type) {
  if (type != Type::Real || b.program.uses_double()) return x;
  const auto real = [&](Expr element) { return b.program.convert(element, type); };
  require_exact(b, x->type() == type ? x : transform(b, x, real));
  return x;
}

const std::map<std::string, Primitive>& vector_primitives() {
  using C = const Call&;
  static const std::map<std::string, Primitive> table = {
      {".as", convert},
      {".retag", retag},
      {".between", between},
      {".exact", [](C x) { return require_exact(x.b, x[0]); }},
      {".extent", [](C x) { return x.b.count(extent(x.b, x[0])); }},
      {".positions", positions},
      {".rounds", positions},
      {".apart", positions},
      {".take", take<true>},
      {".at", take<false>},
      {".cycle", cycle},
      {".only_where", only_where},
      {".join", concatenate},
      {".keep", keep},
      {".select", [](C x) { return select(x.b, x[0], x[1], x[2]); }},
      {".reduce", reduce},
      {".draw", draw},
      {".stream", stream},
      {".set_stream", set_stream},
      {".seed", seed}};
  return table;
}

}  // namespace clmonte::compiler
