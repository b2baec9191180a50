#include "lazy/policy.h"

#include <algorithm>

#include "lazy/graph.h"

namespace clmonte::lazy {
namespace {

// These bound a kernel's build time, and keep its arguments within OpenCL's 1024 bytes.
constexpr int kMostSteps = 96;
constexpr int kMostArguments = 80;

// Computing an element this cheap again is no slower than writing it and reading it back.
constexpr int kCheapCost = 3 * kLoadCost;

// Instructions that a device runs in about the time that it takes to build a kernel.
constexpr double kGpuBuildWork = 5e11;
constexpr double kCpuBuildWork = 5e9;

int steps_of(const Array& x) { return formula_of(x) != nullptr ? formula_of(x)->steps : 1; }

int arguments_of(const Array& x) { return formula_of(x) != nullptr ? formula_of(x)->arguments : 1; }

// Stores the largest operands until the rest fit in one kernel.
void cap_size(Formula& formula) {
  const int own_arguments = formula.arguments;
  for (;;) {
    formula.steps = 1;
    formula.arguments = own_arguments;
    for (const Array& operand : formula.operands) {
      formula.steps += steps_of(operand);
      formula.arguments += arguments_of(operand);
    }
    if (formula.steps <= kMostSteps && formula.arguments <= kMostArguments) return;
    const auto smaller = [](const Array& a, const Array& b) { return steps_of(a) < steps_of(b); };
    std::max_element(formula.operands.begin(), formula.operands.end(), smaller)->buffer();
  }
}

// A formula keeps its inputs alive, as does one column of a large matrix or a sum of many vectors.
// It may hold r times its own size only if the device has room for r such formulas.
bool holds_too_much(const Array& x) {
  constexpr double kHarmlessRatio = 4;
  const auto is_too_much = [&x](double held) {
    const double ratio = held / (sizeof(double) * std::max(static_cast<double>(x.length()), 1.0));
    return ratio > kHarmlessRatio &&
           held * ratio > static_cast<double>(x.context().device().global_memory);
  };
  return is_too_much(formula_of(x)->held_bytes) && is_too_much(Graph(x).stored_bytes());
}

}  // namespace

void require_same_device(const Context& context, const Array& x) {
  if (&x.context() == &context) return;
  throw Error(
      "device", "the operands are on different devices.",
      {"One is on " + context.device().name + " and another on " + x.context().device().name + ".",
       "Move one of them with `device<-` or `gdup()`."});
}

void store_if_reused(const Array& x) {
  const Formula* formula = formula_of(x);
  if (formula == nullptr || formula->passes == 0) return;
  const DeviceInfo& device = x.context().device();
  if (x.bytes() > device.max_allocation / 2) return;
  // A loop that looks at its variable in each round would build an ever longer kernel each time.
  const bool grows = formula->extends;
  const double wasted = (formula->passes - 1.0) * formula->cost * static_cast<double>(x.length());
  const bool costly =
      formula->cost > kCheapCost && wasted > (device.is_gpu ? kGpuBuildWork : kCpuBuildWork);
  if (grows || costly) x.buffer();
}

Array defer(Formula formula, Context& context, ElementType type, size_t length) {
  for (const Array& operand : formula.operands) {
    require_same_device(context, operand);
    store_if_reused(operand);
    // The kernel needs the length of an operand that it recycles or gathers from.
    if (operand.length() != length || formula.kind == Formula::kGather) ++formula.arguments;
    const Formula* inner = formula_of(operand);
    if (inner == nullptr) continue;
    if (formula.precision == Precision::kAny) formula.precision = inner->precision;
    const bool clashes =
        inner->precision != Precision::kAny && inner->precision != formula.precision;
    const bool repeats = operand.length() < length && inner->cost > kCheapCost;
    if (clashes || repeats) operand.buffer();
  }
  cap_size(formula);
  for (const Array& operand : formula.operands) {
    const Formula* inner = formula_of(operand);
    formula.cost += cost_of(operand);
    formula.held_bytes +=
        inner != nullptr ? inner->held_bytes : static_cast<double>(operand.bytes());
    formula.extends |= inner != nullptr && (inner->extends || inner->passes > 0);
  }
  Array array(context, type, length, std::make_shared<FormulaRecipe>(std::move(formula)));
  if (holds_too_much(array)) array.buffer();
  return array;
}

}  // namespace clmonte::lazy
