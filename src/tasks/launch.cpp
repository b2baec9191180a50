#include "tasks/launch.h"

#include <algorithm>

#include "ops/jump_table.h"
#include "ops/spans.h"

namespace clmonte::tasks {
namespace {

using codegen::Stage;

constexpr size_t kWarp = 32;  // CELL_STRIDE in tasks.cl

size_t power_of_two_below(size_t limit) {
  size_t power = 1;
  while (2 * power <= limit) power *= 2;
  return power;
}

// On a GPU, the cells of a warp's items are interleaved.
size_t whole_warps(const DeviceInfo& device, size_t items) {
  return device.is_gpu ? divide_up(items, kWarp) * kWarp : items;
}

// For the partial results of one task's stages.
size_t partial_bytes(const codegen::TaskPlan& plan) {
  size_t bytes = 0;
  for (const Stage& stage : plan.stages) {
    const size_t each = stage.rounds ? 8 * stage.rounds->tallies.size() : ir::kMaxStateBytes;
    bytes = std::max(bytes, stage.pieces * each);
  }
  return bytes;
}

}  // namespace

size_t Setup::memory_budget() const {
  const DeviceInfo& device = context.device();
  return std::min<size_t>(device.max_allocation, device.global_memory / 8);
}

double Setup::task_bytes() const {
  if (plan.stops.empty()) return 0;
  return static_cast<double>(8 * (learnt.scratch_cells + plan.frame_cells) + partial_bytes(plan));
}

std::vector<Arg> TaskArguments::in_order() const {
#define LIST_FIELD(type, name) name,
  return {CLMONTE_TASK_ARGUMENTS(LIST_FIELD, LIST_FIELD)};
#undef LIST_FIELD
}

Launch::Launch(const Setup& setup, const Chunk& chunk)
    : setup_(setup),
      learnt_(setup.learnt),
      context_(setup.context),
      plan_(setup.plan),
      chunk_(chunk),
      count_(static_cast<size_t>(chunk.count)) {
  const StreamState& words = setup.seed;
  const auto pair = [&](size_t i) { return words[2 * i] | uint64_t{words[2 * i + 1]} << 32; };
  arguments_.status = context_.allocate(sizeof status_);
  arguments_.jumps = jump_table(context_);
  arguments_.table = setup.inputs.table;
  arguments_.scratch_cells = learnt_.scratch_cells;
  arguments_.first = chunk.first;
  arguments_.count = chunk.count;
  arguments_.seed0 = pair(0);
  arguments_.seed1 = pair(1);
  arguments_.seed2 = pair(2);
  arguments_.frame_cells = static_cast<int64_t>(plan_.frame_cells);
  arguments_.pieces = 1;
  arguments_.helper_cells = learnt_.helper_cells;
  arguments_.unshared = learnt_.unshared;
}

std::vector<FailureRecord> Launch::run() {
  lay_out_more_outputs();
  write_status();
  plan_.stops.empty() ? run_whole_tasks() : run_to_stops();
  copy_more_outputs();
  std::vector<FailureRecord> failures(status_.failures);
  if (failures.empty()) return failures;
  context_.read(arguments_.failures, 0, failures.data(), failures.size() * sizeof(FailureRecord));
  std::sort(failures.begin(), failures.end(), [](auto& a, auto& b) { return a.task < b.task; });
  return failures;
}

void Launch::lay_out_more_outputs() {
  size_t cells = 2 * (chunk_.outputs.size() - plan_.output_arguments);
  if (cells == 0) return;
  for (size_t k = plan_.output_arguments; k < chunk_.outputs.size(); ++k) {
    more_places_.insert(more_places_.end(), {static_cast<int64_t>(cells), chunk_.rooms[k]});
    cells += divide_up(chunk_.outputs[k].bytes(), 8);
  }
  more_outputs_ = context_.allocate(8 * cells);
  context_.write(more_outputs_, 0, more_places_.data(), 8 * more_places_.size());
}

void Launch::copy_more_outputs() {
  for (size_t k = 0; 2 * k < more_places_.size(); ++k) {
    const Array& output = chunk_.outputs[plan_.output_arguments + k];
    context_.copy(more_outputs_, 8 * more_places_[2 * k], output.buffer(), 0, output.bytes());
  }
}

void Launch::write_status() {
  context_.write(arguments_.status, 0, &status_, sizeof status_);
  written_ = std::chrono::steady_clock::now();
}

double Launch::wait() {
  context_.read(arguments_.status, 0, &status_, sizeof status_);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - written_;
  longest_wait_ = std::max(longest_wait_, taken.count());
  check_interrupt();
  return taken.count();
}

size_t Launch::group_for(const std::string& kernel, size_t wanted) const {
  if (plan_.group.size > 1) return plan_.group.size;
  return context_.device().is_gpu ? setup_.program.kernel(kernel).group_up_to(wanted) : 1;
}

void Launch::start(const std::string& kernel, size_t items, size_t group_size) {
  const bool is_helper = arguments_.stamp != 0;
  arguments_.fuel = learnt_.fuel.amount(plan_.pauses && !is_helper);
  std::vector<Arg> args = arguments_.in_order();
  if (!plan_.placement.local.empty()) {
    args.push_back(Arg::local(8 * static_cast<size_t>(plan_.placement.local_cells)));
  }
  for (size_t k = 0; k < plan_.output_arguments; ++k) {
    args.emplace_back(chunk_.outputs[k].buffer());
    args.emplace_back(chunk_.rooms[k]);
  }
  if (more_outputs_) args.emplace_back(more_outputs_);
  args.insert(args.end(), setup_.inputs.arguments.begin(), setup_.inputs.arguments.end());
  context_.launch(setup_.program.kernel(kernel), divide_up(items, group_size) * group_size,
                  group_size, args);
}

void Launch::run_groups() {
  const size_t group_bytes = 8 * std::max<size_t>(learnt_.scratch_cells, 1);
  const size_t wanted = context_.device().compute_units * 8192 / plan_.group.size;
  const size_t groups =
      std::min(count_, power_of_two_below(std::min(wanted, setup_.memory_budget() / group_bytes)));
  arguments_.arena = context_.allocate(groups * group_bytes);
  arguments_.failures = context_.allocate(groups * sizeof(FailureRecord));
  start("tasks", groups * plan_.group.size, plan_.group.size);
  wait();
}

void Launch::run_whole_tasks() {
  if (plan_.group.size > 1) return run_groups();
  const DeviceInfo& device = context_.device();
  const size_t item_bytes = 8 * std::max<size_t>(learnt_.scratch_cells, 1);
  // With a power of two, going on to a work item's next task is a single jump.
  const size_t wanted = device.compute_units * (!device.is_gpu              ? 32
                                                : learnt_.scratch_cells > 0 ? 4096
                                                                            : 8192);
  const size_t items =
      std::min(count_, power_of_two_below(std::min(wanted, setup_.memory_budget() / item_bytes)));
  const size_t group = group_for("tasks", items < 256 * device.compute_units ? kWarp : 128);
  const size_t padded = whole_warps(device, divide_up(items, group) * group);
  arguments_.arena = context_.allocate(padded * item_bytes);
  arguments_.failures = context_.allocate(padded * sizeof(FailureRecord));
  start("tasks", items, group);
  wait();
}

// Each pass serves the stages in turn, and then the tasks that paused.
void Launch::run_to_stops() {
  const size_t padded = plan_.stages.empty() ? whole_warps(context_.device(), count_) : count_;
  arguments_.arena = context_.allocate(padded * 8 * learnt_.scratch_cells);
  arguments_.failures = context_.allocate(count_ * sizeof(FailureRecord));
  arguments_.frames = context_.allocate(count_ * 8 * plan_.frame_cells);
  arguments_.partials = context_.allocate(count_ * partial_bytes(plan_));
  for (control(0);; control(-1)) {
    for (const Stage& stage : plan_.stages) {
      arguments_.stage = static_cast<int32_t>(plan_.stops.at(stage.statement));
      if (stage.rounds && (learnt_.unshared >> arguments_.stage % 64 & 1) != 0) continue;
      stage.rounds ? share_rounds(stage) : share_elements(stage);
      control(arguments_.stage);
    }
    const double taken = wait();
    if (status_.gave_up != 0 || (status_.waiting == 0 && status_.paused == 0)) return;
    if (status_.paused != 0) learnt_.fuel.paused_after(taken);
    status_.waiting = status_.paused = 0;
    write_status();
  }
}

void Launch::control(int32_t stage) {
  if (stage < 0 && !plan_.pauses) return;
  arguments_.stage = stage;
  start("control", count_ * (arguments_.stamp != 0 ? arguments_.pieces : plan_.group.size),
        group_for("control", kWarp));
}

void Launch::share_elements(const Stage& stage) {
  const DeviceInfo& device = context_.device();
  const std::string name = "stage_" + std::to_string(arguments_.stage);
  const size_t group = group_for(name, 256);
  const double group_work = stage.work / static_cast<double>(stage.pieces);
  arguments_.pieces = static_cast<int64_t>(stage.pieces);
  context_.pacer().run({stage.pieces * count_, group_work, 8 * device.compute_units},
                       [&](size_t first, size_t groups) {
                         arguments_.first_group = static_cast<int64_t>(first);
                         start(name, groups * group, group);
                       });
}

void Launch::share_rounds(const Stage& stage) {
  const size_t helper_bytes = 8 * std::max<size_t>(learnt_.helper_cells, 1);
  const size_t fit = setup_.memory_budget() / helper_bytes / count_;
  arguments_.pieces = static_cast<int64_t>(std::clamp<size_t>(fit, 1, stage.pieces));
  arguments_.helper_arena = nullptr;  // so that the pool can hand it out again
  arguments_.helper_arena =
      context_.allocate(whole_warps(context_.device(), count_ * arguments_.pieces) * helper_bytes);
  if (!arguments_.claims || stamps_used_ + arguments_.pieces >= INT32_MAX) {
    const size_t bytes = 4 * count_ * std::max<size_t>(learnt_.scratch_cells, 1);
    const int32_t unclaimed = 0;
    arguments_.claims = context_.allocate(bytes);
    context_.fill(arguments_.claims, &unclaimed, sizeof unclaimed, bytes);
    stamps_used_ = 0;
  }
  arguments_.stamp = static_cast<int32_t>(stamps_used_ + 1);
  stamps_used_ += arguments_.pieces;
  control(arguments_.stage);
  arguments_.stamp = 0;
}

}  // namespace clmonte::tasks
