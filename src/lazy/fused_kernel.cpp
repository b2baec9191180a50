#include "lazy/fused_kernel.h"

#include <algorithm>
#include <cmath>

#include "base/missing.h"
#include "ops/jump_table.h"

namespace clmonte::lazy {
namespace {

bool forced_wide = false;

struct Plan {
  DeviceProgram* program;
  std::vector<Slot> slots;
};

Arg value_argument(ElementType type, double value, bool uses_double) {
  if (is_real(type)) return uses_double ? Arg(value) : Arg(narrow(value));
  if (type == ElementType::kIndex) return static_cast<int64_t>(std::isnan(value) ? -1 : value);
  return std::isnan(value) ? std::numeric_limits<int32_t>::min() : static_cast<int32_t>(value);
}

Arg fill_slot(const Slot& slot, const Graph& graph, bool uses_double) {
  const Graph::Step& step = graph.steps()[slot.step];
  switch (slot.kind) {
    case Slot::kValue:
      return value_argument(step.array->type(), step.formula->value, uses_double);
    case Slot::kLength:
      return static_cast<int64_t>(step.array->length());
    case Slot::kStream:
      return Arg::raw(step.formula->stream.data(), sizeof(StreamState));
    case Slot::kBuffer:
      return step.array->buffer();
    default:
      return jump_table(step.array->context());
  }
}

codegen::Target target_of(const Context& context) {
  const bool wide = is_wide(context);
  return {wide, wide ? 1 : context.lanes(), context.device().compute_units};
}

}  // namespace

bool is_wide(const Context& context) { return forced_wide || context.device().is_gpu; }

void force_wide(bool force) { forced_wide = force; }

FusedKernel::FusedKernel(const Array& x, const std::string& frame, const std::string& variant,
                         const std::function<void(Source&)>& write)
    : context_(x.context()) {
  static std::unordered_map<std::string, Plan> plans;

  const Precision precision = formula_of(x) != nullptr ? formula_of(x)->precision : Precision::kAny;
  const bool uses_double = std::max(precision, precision_of(x.type())) == Precision::kDouble;
  const Graph graph(x);
  const std::string key = std::to_string(context_.index()) + (is_wide(context_) ? "w" : "n") +
                          (uses_double ? "d " : "s ") + frame + " " + variant + "\n" + graph.key();
  auto found = plans.find(key);
  if (found == plans.end()) {
    Source source(graph, uses_double, target_of(context_));
    write(source);
    Plan plan{};
    plan.program = &context_.program(source.finish(frame, plan.slots));
    found = plans.emplace(key, std::move(plan)).first;
  }
  program_ = found->second.program;
  for (const Slot& slot : found->second.slots) {
    operands_.push_back(fill_slot(slot, graph, uses_double));
  }
  for (const Graph::Step& step : graph.steps()) {
    if (step.formula != nullptr && !step.operands.empty()) ++step.formula->passes;
  }
}

size_t FusedKernel::group_size(const std::string& kernel) const {
  return program_->kernel(kernel).group_up_to(is_wide(context_) ? kMostGroupSize : 1);
}

void FusedKernel::launch(const std::string& kernel, size_t items, double work,
                         std::vector<Arg> arguments) {
  const size_t group = group_size(kernel);
  arguments.insert(arguments.begin(), int64_t{0});
  arguments.insert(arguments.end(), operands_.begin(), operands_.end());
  const Workload groups{divide_up(items, group), work * static_cast<double>(group),
                        context_.device().compute_units};
  context_.pacer().run(groups, [&](size_t first, size_t count) {
    arguments[0] = static_cast<int64_t>(first * group);
    context_.launch(program_->kernel(kernel), count * group, group, arguments);
  });
}

}  // namespace clmonte::lazy
