#include "lazy/elementwise.h"

#include <algorithm>
#include <cmath>

#include "ir/program.h"
#include "ir/walk.h"
#include "lazy/policy.h"

namespace clmonte::lazy {
namespace {

bool is_scalar(const Array& x, double value) {
  const Formula* formula = formula_of(x);
  return formula != nullptr && formula->kind == Formula::kScalar && formula->value == value;
}

size_t recycled_length(const std::vector<Array>& operands) {
  size_t length = 0;
  for (const Array& operand : operands) {
    if (operand.length() == 0) return 0;
    length = std::max(length, operand.length());
  }
  return length;
}

// Types `formula` by building its step in the IR, so that the table's rules are the only ones.
template <typename Build>
Array typed_by_ir(Formula formula, size_t length, const Build& build) {
  const ElementType real = real_type(formula.operands);
  ir::Program program(real == ElementType::kDouble);
  std::vector<ir::Expr> operands;
  operands.reserve(formula.operands.size());
  for (const Array& operand : formula.operands) {
    operands.push_back(program.variable(ir_type(operand.type()), {}));
    if (is_real(operand.type())) formula.precision = precision_of(real);
  }
  const ir::Expr result = build(program, operands);
  for (ir::Expr node : ir::nodes_of({result})) {
    formula.cost += ir::own_cost(node);
    if (node->type == ir::Type::Real) formula.precision = precision_of(real);
  }
  Context& context = formula.operands[0].context();
  return defer(std::move(formula), context, element_type(result->type, real), length);
}

}  // namespace

ElementType real_type(const std::vector<Array>& operands) {
  const auto holds = [&](ElementType type) {
    return std::any_of(operands.begin(), operands.end(),
                       [type](const Array& x) { return x.type() == type; });
  };
  if (holds(ElementType::kFloat) && !holds(ElementType::kDouble)) return ElementType::kFloat;
  return supported_type(operands[0].context(), ElementType::kDouble);
}

Array scalar(Context& context, ElementType type, double value, size_t length) {
  Formula formula{Formula::kScalar};
  const bool rounds = type == ElementType::kFloat && !std::isnan(value);
  formula.value = rounds ? static_cast<float>(value) : value;
  formula.cost = 0;
  formula.arguments = 1;
  return defer(std::move(formula), context, type, length);
}

Array positions(Context& context, size_t length) {
  return defer({Formula::kPosition}, context, ElementType::kIndex, length);
}

Array call(const std::string& name, std::vector<Array> operands) {
  // Squares are too common to go through a general power.
  if (name == "^" && is_scalar(operands[1], 2) && operands[1].length() == 1) {
    return call(".square", {convert(operands[0], real_type(operands))});
  }
  const size_t length = recycled_length(operands);
  return typed_by_ir({Formula::kCall, name, std::move(operands)}, length,
                     [&](ir::Program& program, const auto& x) { return program.call(name, x); });
}

Array convert(const Array& x, ElementType type) {
  type = supported_type(x.context(), type);
  if (type == x.type()) return x;
  Formula formula{Formula::kConvert, "", {x}};
  formula.precision = std::max(precision_of(type), precision_of(x.type()));
  Array converted = defer(std::move(formula), x.context(), type, x.length());
  // It is the store that rounds: a kernel that went on from here would keep the lost digits.
  if (type == ElementType::kFloat && x.type() == ElementType::kDouble) converted.buffer();
  return converted;
}

Array select(const Array& test, const Array& yes, const Array& no) {
  return typed_by_ir(
      {Formula::kSelect, "", {convert(test, ElementType::kLogical), yes, no}}, test.length(),
      [](ir::Program& program, const auto& x) { return program.select(x[0], x[1], x[2]); });
}

Array gather(const Array& x, const Array& indices) {
  Formula formula{Formula::kGather, "", {x, convert(indices, ElementType::kIndex)}};
  formula.precision = precision_of(x.type());
  return defer(std::move(formula), x.context(), x.type(), indices.length());
}

Array draw(Context& context, const std::string& sampler, const StreamState& stream,
           std::vector<Array> parameters, ElementType type, size_t length) {
  type = supported_type(context, type);
  for (Array& parameter : parameters) parameter = convert(parameter, type);
  Formula formula{Formula::kDraw, sampler, std::move(parameters)};
  formula.stream = stream;
  formula.precision = precision_of(type);
  formula.cost = ir::find_sampler(sampler).cost;
  Array drawn = defer(std::move(formula), context, type, length);
  drawn.buffer();
  return drawn;
}

}  // namespace clmonte::lazy
