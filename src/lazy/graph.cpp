#include "lazy/graph.h"

namespace clmonte::lazy {
namespace {

bool is_step_of(const Graph::Step& step, const Array& array) {
  if (step.formula != formula_of(array)) return false;
  return step.formula != nullptr ||
         (step.array->buffer() == array.buffer() && step.array->type() == array.type() &&
          step.array->length() == array.length());
}

Access access_of(const Array& user, const Array& operand) {
  const Formula* formula = formula_of(operand);
  const bool is_scalar = formula != nullptr && formula->kind == Formula::kScalar;
  if (is_scalar || formula_of(user)->kind == Formula::kGather ||
      operand.length() >= user.length()) {
    return Access::kSame;
  }
  return operand.length() == 1 ? Access::kFirst : Access::kRecycled;
}

}  // namespace

size_t Graph::add(const Array& array) {
  for (size_t i = 0; i < steps_.size(); ++i) {
    if (is_step_of(steps_[i], array)) return i;
  }
  Step step{&array, formula_of(array), {}};
  if (step.formula != nullptr) {
    for (const Array& operand : step.formula->operands) {
      step.operands.push_back({add(operand), access_of(array, operand)});
    }
    key_ += static_cast<char>('a' + step.formula->kind) + step.formula->name;
  }
  for (const Edge& edge : step.operands) {
    key_ +=
        ' ' + std::to_string(edge.step) + static_cast<char>('a' + static_cast<int>(edge.access));
  }
  key_ += {':', static_cast<char>('a' + static_cast<int>(array.type())), '\n'};
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

double Graph::stored_bytes() const {
  double bytes = 0;
  for (const Step& step : steps_) {
    if (step.formula == nullptr) bytes += static_cast<double>(step.array->bytes());
  }
  return bytes;
}

}  // namespace clmonte::lazy
