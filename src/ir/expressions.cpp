// Builds and simplifies expressions.
#include <cmath>
#include <set>

#include "base/error.h"
#include "ir/program.h"

namespace clmonte::ir {
namespace {

Type type_of(char letter) {
  switch (letter) {
    case 'i':
      return Type::Integer;
    case 'x':
      return Type::Index;
    case 'r':
      return Type::Real;
    case 's':
      return Type::Stream;
    default:
      return Type::Logical;
  }
}

bool accepts(const Operation& row, const std::vector<Expr>& operands) {
  if (row.arity() != operands.size()) return false;
  for (size_t i = 0; i < operands.size(); ++i) {
    const char letter = row.types[i];
    if (letter != 't' && letter != 'f' && operands[i]->type > type_of(letter)) return false;
  }
  return true;
}

bool is_constant(Expr x, double value) { return x->kind == Node::Constant && x->value == value; }

// An operand that the operation would return unchanged, or null.
Expr identity(const Operation& row, const std::vector<Expr>& x) {
  if (x.size() != 2) return nullptr;
  const bool whole = x[0]->type != Type::Real;
  if (row.name == "*" || row.name == "&") {
    return is_constant(x[0], 1) ? x[1] : is_constant(x[1], 1) ? x[0] : nullptr;
  }
  if (whole && (row.name == "+" || row.name == "|")) {
    return is_constant(x[0], 0) ? x[1] : is_constant(x[1], 0) ? x[0] : nullptr;
  }
  if (row.name == "/" || (whole && row.name == "%/%")) return is_constant(x[1], 1) ? x[0] : nullptr;
  if (whole && row.name == "%%") return x[0]->range.within(0, x[1]->range.lo - 1) ? x[0] : nullptr;
  if (row.name == ".pmax" || row.name == ".pmin") return x[0] == x[1] ? x[0] : nullptr;
  if (row.name != "-") return nullptr;
  if (is_constant(x[1], 0) && !std::signbit(x[1]->value)) return x[0];
  // R counts from one and the IR from zero, so (i + 1) - 1 is everywhere.
  const bool undoes = x[0]->type == Type::Index && x[0]->kind == Node::Call &&
                      x[0]->operation->name == "+" && x[0]->args[1] == x[1];
  return undoes ? x[0]->args[0] : nullptr;
}

Wholeness wholeness_of(const Operation& row, const std::vector<Expr>& operands,
                       const Range& result) {
  static const std::set<std::string> keeping = {".real", ".negate", "abs", ".pmin", ".pmax"};
  static const std::set<std::string> rounding = {"floor", "ceiling", "trunc", ".rint", "sign"};
  static const std::set<std::string> arithmetic = {"+", "-", "*", ".square", "%%", "%/%"};
  Wholeness least = Wholeness::Exact;
  for (Expr operand : operands) least = std::min(least, operand->range.wholeness);
  if (keeping.count(row.name) != 0) return least;
  if (rounding.count(row.name) != 0) {
    // A large fraction had lost its last digits before, as expected.
    const bool small = result.lo > -kFloatWholeLimit && result.hi < kFloatWholeLimit;
    return small ? std::max(least, Wholeness::Whole) : least;
  }
  return arithmetic.count(row.name) != 0 ? std::min(least, Wholeness::Whole) : Wholeness::Fraction;
}

}  // namespace

Expr Program::call(const std::string& name, std::vector<Expr> operands) {
  if (name == "^" && is_constant(operands[1], 2)) return call(".square", {operands[0]});
  for (const Operation* row : find_operations(name)) {
    if (!accepts(*row, operands)) continue;
    for (size_t i = 0; i < operands.size(); ++i) {
      // Logicals are stored as integers already.
      if (operands[i]->type == Type::Logical && row->types[i] == 'i' && name[0] == '.' &&
          operands.size() == 1) {
        continue;
      }
      operands[i] = convert(operands[i], type_of(row->types[i]));
      if (row->types[i] == 'f') operands[i] = call(".is_true", {operands[i]});
    }
    return apply(*row, std::move(operands));
  }
  throw Error("internal", "no form of `" + name + "` takes these operands.");
}

Expr Program::apply(const Operation& operation, std::vector<Expr> operands) {
  if (Expr same = identity(operation, operands)) return same;
  if (operation.plain == "$0" && !operands[0]->range.maybe_na) return operands[0];
  Node node;
  node.kind = Node::Call;
  node.type = type_of(operation.types.back());
  node.operation = &operation;
  std::vector<Range> ranges;
  bool constants = true;
  bool has_values = true;
  for (Expr operand : operands) {
    ranges.push_back(operand->range);
    node.sources |= operand->sources;
    constants = constants && operand->kind == Node::Constant;
    has_values = has_values && operand->range.lo <= operand->range.hi;
  }
  if (operation.range != nullptr && has_values) node.range = operation.range(ranges);
  if (operation.name.compare(0, 3, "is.") == 0 || operation.name == ".is_true") {
    node.range.maybe_na = false;
  }
  const bool on_positions = operands[0]->type == Type::Index;
  if (on_positions && operands.size() == 2 && operands[0] == operands[1] &&
      node.type == Type::Logical) {
    node.range = operation.range({Range::of(0), Range::of(0)});
  }
  if (!uses_double_) node.range.wholeness = wholeness_of(operation, operands, node.range);
  node.range = fit(node.type, node.range);
  // A constant would pass for exact.
  const bool rounded = node.type == Type::Real && node.range.wholeness == Wholeness::Whole &&
                       std::abs(node.range.lo) >= kFloatWholeLimit;
  // Users' values stay parameters even where their ranges decide the result: folding them would
  // build a new kernel for a new value.
  if (node.range.is_point() && !rounded) {
    const bool decided = node.type == Type::Logical && (on_positions || operands.size() == 1);
    if (constants || decided) return constant(node.type, node.range.lo);
    if (node.type == Type::Index) return size(node.range.lo, false, node.sources);
  }
  node.args = std::move(operands);
  return intern(std::move(node));
}

Expr Program::convert(Expr x, Type type) {
  if (x->type == type) return x;
  if (x->kind == Node::Constant && std::isnan(x->value)) return missing(type);
  // The host has every digit of a number that a float would round.
  const bool on_host = x->kind == Node::Constant || x->kind == Node::Parameter;
  if (on_host && x->type == Type::Real && x->range.wholeness == Wholeness::Whole &&
      type != Type::Logical &&
      std::abs(x->value) <= (type == Type::Index ? kMaxIndex : kMaxInteger)) {
    return x->kind == Node::Constant ? constant(type, x->value) : parameter(type, x->value);
  }
  if (type == Type::Index && x->kind == Node::Call && x->args[0]->type == Type::Index &&
      x->args.size() == 1 && !x->range.maybe_na && x->type == Type::Integer) {
    return x->args[0];
  }
  static const char* const names[] = {".logical", ".integer", ".index", ".real"};
  return call(names[static_cast<int>(type)], {x});
}

Expr Program::choose(Node::Kind kind, Expr condition, Expr yes, Expr no) {
  const Type type = std::max(yes->type, no->type);
  yes = convert(yes, type);
  no = convert(no, type);
  if (yes == no) return yes;
  if (condition->kind == Node::Constant) return condition->value != 0 ? yes : no;
  Node node;
  node.kind = yes->reads || no->reads ? kind : Node::Select;
  node.type = type;
  node.range = yes->range.hull(no->range);
  node.args = {condition, yes, no};
  return intern(std::move(node));
}

Expr Program::select(Expr condition, Expr yes, Expr no) {
  return choose(Node::Select, condition, yes, no);
}

Expr Program::guard(Expr condition, Expr yes, Expr no) {
  return choose(Node::Guard, condition, yes, no);
}

Expr Program::at(const Vector* vector, Expr position) {
  // Formulas such as sequences and c(a, b) are simplest where they are used.
  constexpr int kShallow = 8;
  if (vector->kind == Vector::Map && !vector->element->reads) {
    const bool cheap = vector->type != Type::Real || vector->element->kind != Node::Call;
    const bool picks = position->kind == Node::Constant && vector->element->kind == Node::Select;
    if (picks || (cheap && vector->element->depth <= kShallow)) {
      return narrow(substitute(vector->element, position), vector->range);
    }
  }
  Node node;
  node.kind = Node::At;
  node.type = vector->type;
  node.range = vector->range;
  node.vector = vector;
  node.args = {position};
  return intern(std::move(node));
}

Expr Program::variate(const Sampler& sampler, Expr stream, const std::vector<Expr>& parameters) {
  Node node;
  node.kind = Node::Variate;
  node.type = sampler.type;
  node.range = sampler.range;
  node.sampler = &sampler;
  node.args = {stream, position()};
  node.args.insert(node.args.end(), parameters.begin(), parameters.end());
  return intern(std::move(node));
}

Expr Program::narrow(Expr x, Range range) {
  if (x->args.empty()) return x;
  Node node = *x;
  node.range = node.range.meet(range);
  return intern(std::move(node));
}

Expr Program::rebuild(Expr original, std::vector<Expr> args) {
  if (args == original->args) return original;
  if (original->kind == Node::Call) {
    return narrow(apply(*original->operation, std::move(args)), original->range);
  }
  if (original->kind == Node::Select || original->kind == Node::Guard) {
    return narrow(choose(original->kind, args[0], args[1], args[2]), original->range);
  }
  Node node = *original;
  node.args = std::move(args);
  return intern(std::move(node));
}

Expr Program::rewrite(Expr x, const std::function<Expr(Expr)>& replace) {
  std::unordered_map<Expr, Expr> done;
  const std::function<Expr(Expr)> visit = [&](Expr node) {
    const auto found = done.find(node);
    if (found != done.end()) return found->second;
    Expr result = replace(node);
    if (result == nullptr) {
      std::vector<Expr> args;
      args.reserve(node->args.size());
      for (Expr arg : node->args) args.push_back(visit(arg));
      result = rebuild(node, std::move(args));
    }
    return done[node] = result;
  };
  return visit(x);
}

Expr Program::substitute(Expr x, Expr position) {
  if (position->kind == Node::Position) return x;
  return rewrite(x, [position](Expr node) {
    return node->kind == Node::Position ? position : node->positional ? nullptr : node;
  });
}

}  // namespace clmonte::ir
