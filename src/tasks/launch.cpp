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

Launch::Launch(const Setup& setup, const Chunk& chunk)
    : setup_(setup),
      learnt_(setup.learnt),
      context_(setup.context),
      plan_(setup.plan),
      chunk_(chunk),
      count_(static_cast<size_t>(chunk.count)),
      status_buffer_(context_.allocate(sizeof status_)) {}

std::vector<FailureRecord> Launch::run() {
  write_status();
  plan_.stops.empty() ? run_whole_tasks() : run_to_stops();
  std::vector<FailureRecord> failures(status_.failures);
  if (failures.empty()) return failures;
  context_.read(failures_, 0, failures.data(), failures.size() * sizeof(FailureRecord));
  std::sort(failures.begin(), failures.end(), [](auto& a, auto& b) { return a.task < b.task; });
  return failures;
}

void Launch::write_status() {
  context_.write(status_buffer_, 0, &status_, sizeof status_);
  written_ = std::chrono::steady_clock::now();
}

double Launch::wait() {
  context_.read(status_buffer_, 0, &status_, sizeof status_);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - written_;
  longest_wait_ = std::max(longest_wait_, taken.count());
  check_interrupt();
  return taken.count();
}

size_t Launch::group_for(const std::string& kernel, size_t wanted) const {
  return context_.device().is_gpu ? setup_.program.kernel(kernel).group_up_to(wanted) : 1;
}

void Launch::start(const std::string& kernel, size_t items, size_t group_size) {
  const StreamState& words = setup_.seed;
  const auto seed = [&](size_t i) { return words[2 * i] | uint64_t{words[2 * i + 1]} << 32; };
  const double fuel = plan_.pauses && stamp_ == 0 ? learnt_.pause_fuel : learnt_.fuel;
  std::vector<Arg> args = {status_buffer_,
                           failures_,
                           jump_table(context_),
                           setup_.inputs.table,
                           arena_,
                           learnt_.scratch_cells,
                           chunk_.first,
                           chunk_.count,
                           seed(0),
                           seed(1),
                           seed(2),
                           static_cast<int64_t>(std::min(fuel, 1e15)),
                           frames_,
                           static_cast<int64_t>(plan_.frame_cells),
                           partials_,
                           pieces_,
                           first_group_,
                           stage_,
                           helper_arena_,
                           learnt_.helper_cells,
                           claims_,
                           stamp_,
                           learnt_.unshared};
  for (size_t k = 0; k < chunk_.outputs.size(); ++k) {
    args.emplace_back(chunk_.outputs[k].buffer());
    args.emplace_back(chunk_.rooms[k]);
  }
  args.insert(args.end(), setup_.inputs.arguments.begin(), setup_.inputs.arguments.end());
  context_.launch(setup_.program.kernel(kernel), divide_up(items, group_size) * group_size,
                  group_size, args);
}

void Launch::run_whole_tasks() {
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
  arena_ = context_.allocate(padded * item_bytes);
  failures_ = context_.allocate(padded * sizeof(FailureRecord));
  start("tasks", items, group);
  wait();
}

// Each pass serves the stages in turn, and then the tasks that paused.
void Launch::run_to_stops() {
  const size_t padded = plan_.stages.empty() ? whole_warps(context_.device(), count_) : count_;
  arena_ = context_.allocate(padded * 8 * learnt_.scratch_cells);
  failures_ = context_.allocate(count_ * sizeof(FailureRecord));
  frames_ = context_.allocate(count_ * 8 * plan_.frame_cells);
  partials_ = context_.allocate(count_ * partial_bytes(plan_));
  for (control(0);; control(-1)) {
    for (const Stage& stage : plan_.stages) {
      stage_ = static_cast<int32_t>(plan_.stops.at(stage.statement));
      if (stage.rounds && (learnt_.unshared >> stage_ % 64 & 1) != 0) continue;
      stage.rounds ? share_rounds(stage) : share_elements(stage);
      control(stage_);
    }
    const double taken = wait();
    if (status_.gave_up != 0 || (status_.waiting == 0 && status_.paused == 0)) return;
    if (status_.paused != 0 && plan_.layout != codegen::Layout::Pauses) {
      learnt_.pause_fuel *= std::clamp(kLaunchSeconds / taken, 0.25, 4.0);
    }
    status_.waiting = status_.paused = 0;
    write_status();
  }
}

void Launch::control(int32_t stage) {
  if (stage < 0 && !plan_.pauses) return;
  stage_ = stage;
  start("control", count_ * (stamp_ != 0 ? pieces_ : 1), group_for("control", kWarp));
}

void Launch::share_elements(const Stage& stage) {
  const DeviceInfo& device = context_.device();
  const std::string name = "stage_" + std::to_string(stage_);
  const size_t group = group_for(name, 256);
  const double group_work = stage.work / static_cast<double>(stage.pieces);
  pieces_ = static_cast<int64_t>(stage.pieces);
  context_.pacer().run({stage.pieces * count_, group_work, 8 * device.compute_units},
                       [&](size_t first, size_t groups) {
                         first_group_ = static_cast<int64_t>(first);
                         start(name, groups * group, group);
                       });
}

void Launch::share_rounds(const Stage& stage) {
  const size_t helper_bytes = 8 * std::max<size_t>(learnt_.helper_cells, 1);
  const size_t fit = setup_.memory_budget() / helper_bytes / count_;
  pieces_ = static_cast<int64_t>(std::clamp<size_t>(fit, 1, stage.pieces));
  helper_arena_ = nullptr;  // so that the pool can hand it out again
  helper_arena_ =
      context_.allocate(whole_warps(context_.device(), count_ * pieces_) * helper_bytes);
  if (!claims_ || stamps_used_ + pieces_ >= INT32_MAX) {
    const size_t bytes = 4 * count_ * std::max<size_t>(learnt_.scratch_cells, 1);
    const int32_t unclaimed = 0;
    claims_ = context_.allocate(bytes);
    context_.fill(claims_, &unclaimed, sizeof unclaimed, bytes);
    stamps_used_ = 0;
  }
  stamp_ = static_cast<int32_t>(stamps_used_ + 1);
  stamps_used_ += pieces_;
  control(stage_);
  stamp_ = 0;
}

}  // namespace clmonte::tasks
