#include "compiler/elementwise.h"

#include <algorithm>

#include "compiler/evaluator.h"

namespace clmonte::compiler {
namespace {

using ir::Type;

// The longer length, or none if either is.
Expr common_length(Builder& b, Expr m, Expr n) {
  if (m == n) return m;
  for (const auto& [one, other] : {std::pair{m, n}, {n, m}}) {
    if (one->range.hi == 0 || (other->range.lo >= 1 && one->range.lo >= other->range.hi))
      return one;
  }
  Expr empty = b.call("==", {b.call(".pmin", {m, n}), b.index(0)});
  return b.settle(b.program.select(empty, b.index(0), b.call(".pmax", {m, n})));
}

// Working before a filter that all the vectors share keeps mean(f(x[keep])) free of storage.
const ir::Vector* shared_filter(const std::vector<Ref>& operands) {
  constexpr int kMaxDepth = 32;
  const ir::Vector* filter = nullptr;
  for (Ref x : operands) {
    const ir::Vector* vector = x->vector;
    if (vector == nullptr) continue;
    if (filter == nullptr) filter = vector;
    if (vector->keep == nullptr || vector->keep != filter->keep ||
        vector->length != filter->length || vector->element->depth > kMaxDepth) {
      return nullptr;
    }
  }
  return filter;
}

Expr widest_tag(Builder& b, const std::vector<Ref>& operands, Mode least) {
  Expr tag = b.tag(least);
  for (Ref x : operands) tag = b.call(".pmax", {tag, x->tag});
  return tag;
}

bool keeps_integers(const std::string& name) {
  const std::string& types = ir::find_operations(name).front()->types;
  return types[0] == 'i' && types.back() == 'i';
}

Ref apply_row(Builder& b, const std::string& name, const std::vector<Ref>& operands) {
  Expr tag = keeps_integers(name) ? widest_tag(b, operands, Mode::Integer) : nullptr;
  const auto real = static_cast<double>(Mode::Real);
  const auto is_real_type = [](Ref x) { return x->type() == Type::Real; };
  if (tag == nullptr || tag->range.lo >= real ||
      std::none_of(operands.begin(), operands.end(), is_real_type)) {
    return combine(b, operands, [&](std::vector<Expr> x) { return b.call(name, std::move(x)); });
  }
  // The operands are stored as doubles but may stand for integers, which overflow to NA.
  Expr is_real = b.call("==", {tag, b.tag(Mode::Real)});
  Ref result = combine(b, operands, [&](std::vector<Expr> x) {
    Expr exact = b.call(name, std::move(x));
    return b.program.select(is_real, exact, b.program.convert(exact, Type::Integer));
  });
  return b.with_tag(result, tag, Text::None);
}

}  // namespace

Ref combine(Builder& b, const std::vector<Ref>& operands, const Combine& formula) {
  Expr length = nullptr;
  for (Ref x : operands) {
    if (x->vector == nullptr) continue;
    length = length == nullptr ? x->vector->length : common_length(b, length, x->vector->length);
  }
  const ir::Vector* filter = shared_filter(operands);
  std::vector<Expr> elements;
  elements.reserve(operands.size());
  for (Ref x : operands) {
    elements.push_back(x->scalar != nullptr ? x->scalar
                       : filter != nullptr  ? x->vector->element
                                            : b.recycled(x, length));
  }
  Expr element = formula(std::move(elements));
  if (length == nullptr) return b.scalar(element);
  return b.vector(filter != nullptr ? b.program.filter(length, filter->span, element, filter->keep)
                                    : b.program.map(length, element));
}

Ref select(Builder& b, Ref holds, Ref yes, Ref no) {
  const std::vector<Ref> operands = {b.atomic(holds), b.atomic(yes), b.atomic(no)};
  Ref result = combine(b, operands, [&](std::vector<Expr> x) {
    Expr test = b.call(".is_true", {x[0]});
    if (test->range.is_point()) test = b.program.constant(Type::Logical, test->range.lo);
    return b.program.select(test, x[1], x[2]);
  });
  return b.with_tag(result, widest_tag(b, {operands[1], operands[2]}, Mode::Logical),
                    std::max(operands[1]->text, operands[2]->text));
}

Ref elementwise(Evaluator& e, const std::string& name, std::vector<Ref> operands, Site site) {
  Builder& b = e.b;
  if (operands.size() == 1 && name == "-") return elementwise(e, ".negate", operands, site);
  if (operands.size() == 1 && name == "+") operands.push_back(b.literal(Mode::Integer, 0));
  if (operands.size() != ir::find_operations(name).front()->arity()) {
    b.fail({"wrong number of arguments"});
  }
  bool has_attributes = false;
  bool numbers = true;
  for (Ref x : operands) {
    Ref lowered = b.mode(x) == Mode::List ? b.lower(x) : b.atomic(x);
    numbers = numbers && b.mode(lowered) < Mode::String && lowered->attributes.count("levels") == 0;
    has_attributes = has_attributes || !lowered->attributes.empty();
  }
  if (!numbers) {
    Named<Ref> args = {{"", b.strings({name})}, {"", b.builtin(name)}};
    for (Ref x : operands) args.emplace_back("", x);
    return e.calls.apply_builtin(".operate_on_objects", args, site);
  }
  for (Ref& x : operands) x = b.lower(x);
  Ref result = apply_row(b, name, operands);
  if (!has_attributes) return result;
  Named<Ref> args = {{"", b.strings({name})}, {"", result}};
  for (Ref x : operands) args.emplace_back("", x);
  return e.calls.apply_builtin(".with_operand_attributes", args, site);
}

}  // namespace clmonte::compiler
