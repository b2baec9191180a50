#include "tasks/runner.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "ops/jump_table.h"
#include "ops/spans.h"

namespace clmonte::tasks {
namespace {

// Well under a display driver's watchdog, and short enough for Ctrl-C.
constexpr double kLaunchSeconds = 0.2;
constexpr size_t kPartialBytes = 24;  // the largest state in reductions.cl
constexpr size_t kWarp = 32;          // CELL_STRIDE in tasks.cl

size_t power_of_two_below(size_t limit) {
  size_t power = 1;
  while (2 * power <= limit) power *= 2;
  return power;
}

// A slot in tasks.cl counts its cells in 32 bits.
void check_scratch(int64_t needed) {
  if (needed <= INT32_MAX) return;
  throw Error("memory", "a task needs " + std::to_string(8 * needed) +
                            " bytes for its vectors, and the limit is " +
                            std::to_string(8LL * INT32_MAX) + ".");
}

}  // namespace

// What TASK_ARGUMENTS in tasks.cl names.
struct TaskRunner::Launch {
  const Chunk& chunk;
  Buffer status;
  Buffer failures = nullptr;
  Buffer arena = nullptr;
  Buffer frames = nullptr;
  Buffer partials = nullptr;
  int64_t pieces = 1;
  int64_t first_group = 0;
  int32_t stage = 0;
  std::array<int32_t, 2> flags = {};  // `status`, once read
};

ElementType element_type(ir::Type type, bool uses_double) {
  if (type == ir::Type::Real) return uses_double ? ElementType::kDouble : ElementType::kFloat;
  return type == ir::Type::Logical ? ElementType::kLogical : ElementType::kInteger;
}

TaskRunner::TaskRunner(Context& context, const codegen::TaskPlan& plan, bool uses_double,
                       std::vector<int64_t> rooms, const StreamState& seed)
    : context_(context),
      plan_(plan),
      program_(context.program(plan.source)),
      uses_double_(uses_double),
      rooms_(std::move(rooms)),
      seed_(seed),
      inputs_(upload_inputs(context, plan.bindings, uses_double)),
      scratch_cells_(static_cast<int64_t>(plan.scratch_cells)) {
  check_scratch(scratch_cells_);
}

// Only a first guess, on the slow side. Later chunks go by the clock.
double TaskRunner::instructions_a_second() const {
  const DeviceInfo& device = context_.device();
  return static_cast<double>(device.compute_units) * (device.is_gpu ? 1e10 : 2e9);
}

size_t TaskRunner::memory_budget() const {
  const DeviceInfo& device = context_.device();
  return std::min<size_t>(device.max_allocation, device.global_memory / 8);
}

double TaskRunner::most_tasks() const {
  double bytes = 8;
  for (const int64_t room : rooms_) bytes += 8 * static_cast<double>(room);
  if (!plan_.stages.empty()) {
    size_t pieces = 0;
    for (const codegen::Stage& stage : plan_.stages) pieces = std::max(pieces, stage.pieces);
    bytes += static_cast<double>(8 * (scratch_cells_ + plan_.frame_cells) + kPartialBytes * pieces);
  }
  return std::max(1.0, std::floor(static_cast<double>(memory_budget()) / bytes));
}

std::vector<FailureRecord> TaskRunner::run(int64_t first, int64_t count,
                                           const std::function<void(const Chunk&)>& deliver) {
  const DeviceInfo& device = context_.device();
  double work = plan_.work;
  for (const codegen::Stage& stage : plan_.stages) work += stage.work;
  // Fewer tasks than fill the device would return no sooner.
  const double fewest = plan_.stages.empty() ? device.compute_units * (device.is_gpu ? 512 : 1) : 1;
  double size = kLaunchSeconds * instructions_a_second() / work;
  for (int64_t done = 0; done < count;) {
    size = std::min(std::max(size, fewest), most_tasks());
    Chunk chunk{first + done,
                static_cast<int64_t>(std::min(size, static_cast<double>(count - done))),
                {},
                rooms_};
    const auto start = std::chrono::steady_clock::now();
    std::vector<FailureRecord> failures = run_chunk(chunk);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    check_interrupt();
    if (!failures.empty()) {
      if (make_room(failures)) continue;
      return failures;
    }
    deliver(chunk);
    done += chunk.count;
    size *= std::min(kLaunchSeconds / taken.count(), 16.0);
  }
  return {};
}

// False if the first failure is not for lack of room.
bool TaskRunner::make_room(const std::vector<FailureRecord>& failures) {
  if (failures.front().number >= 0) return false;
  const int64_t scratch = scratch_cells_;
  const std::vector<int64_t> rooms = rooms_;
  for (const FailureRecord& failure : failures) {
    const int64_t needed = failure.cells[0];
    if (failure.number == codegen::kScratchFull) {
      check_scratch(needed);
      // The task had not finished asking, but overshooting a large need may not fit.
      const int64_t ample =
          std::min(std::max(4 * scratch, 2 * needed), needed + needed / 4 + (1 << 20));
      scratch_cells_ = std::max(scratch_cells_, std::min<int64_t>(ample, INT32_MAX));
    } else if (failure.number == codegen::kOutputFull) {
      const auto output = static_cast<size_t>(failure.cells[1]);
      rooms_[output] = std::max({rooms_[output], needed, 2 * rooms[output]});
    }
  }
  return true;
}

std::vector<FailureRecord> TaskRunner::run_chunk(Chunk& chunk) {
  for (size_t k = 0; k < rooms_.size(); ++k) {
    chunk.outputs.emplace_back(context_, element_type(plan_.outputs[k]->type, uses_double_),
                               static_cast<size_t>(chunk.count * rooms_[k]));
  }
  Launch launch{chunk, context_.allocate(sizeof launch.flags)};
  context_.write(launch.status, 0, launch.flags.data(), sizeof launch.flags);
  plan_.stages.empty() ? run_whole_tasks(launch) : run_stages(launch);
  std::vector<FailureRecord> failures(launch.flags[0]);
  if (failures.empty()) return failures;
  context_.read(launch.failures, 0, failures.data(), failures.size() * sizeof(FailureRecord));
  std::sort(failures.begin(), failures.end(), [](auto& a, auto& b) { return a.task < b.task; });
  return failures;
}

void TaskRunner::start(Launch& launch, const std::string& kernel, size_t groups,
                       size_t group_size) {
  const auto seed = [this](size_t i) { return seed_[2 * i] | uint64_t{seed_[2 * i + 1]} << 32; };
  const Chunk& chunk = launch.chunk;
  std::vector<Arg> args = {launch.status,
                           launch.failures,
                           jump_table(context_),
                           inputs_.table,
                           launch.arena,
                           scratch_cells_,
                           launch.frames,
                           static_cast<int64_t>(plan_.frame_cells),
                           launch.partials,
                           launch.pieces,
                           launch.first_group,
                           launch.stage,
                           chunk.first,
                           chunk.count,
                           seed(0),
                           seed(1),
                           seed(2)};
  for (size_t k = 0; k < chunk.outputs.size(); ++k) {
    args.emplace_back(chunk.outputs[k].buffer());
    args.emplace_back(chunk.rooms[k]);
  }
  args.insert(args.end(), inputs_.arguments.begin(), inputs_.arguments.end());
  context_.launch(program_.kernel(kernel), groups * group_size, group_size, args);
}

void TaskRunner::run_whole_tasks(Launch& launch) {
  const DeviceInfo& device = context_.device();
  const auto count = static_cast<size_t>(launch.chunk.count);
  const size_t item_bytes = 8 * std::max<size_t>(scratch_cells_, 1);
  // With a power of two, going on to a work item's next task is a single jump.
  const size_t wanted = device.compute_units * (!device.is_gpu       ? 32
                                                : scratch_cells_ > 0 ? 4096
                                                                     : 8192);
  const size_t items =
      std::min(count, power_of_two_below(std::min(wanted, memory_budget() / item_bytes)));
  size_t group_size = !device.is_gpu ? 1 : items < 256 * device.compute_units ? kWarp : 128;
  group_size = std::min(group_size, power_of_two_below(program_.kernel("tasks").max_group_size()));
  const size_t groups = divide_up(items, group_size);
  const size_t padded = device.is_gpu ? divide_up(groups * group_size, kWarp) * kWarp : items;
  launch.arena = context_.allocate(padded * item_bytes);
  launch.failures = context_.allocate(padded * sizeof(FailureRecord));
  start(launch, "tasks", groups, group_size);
  context_.read(launch.status, 0, launch.flags.data(), sizeof launch.flags);
}

void TaskRunner::launch_stage(Launch& launch, size_t number) {
  const DeviceInfo& device = context_.device();
  const codegen::Stage& stage = plan_.stages[number - 1];
  const std::string name = "stage_" + std::to_string(number);
  const size_t limit = std::min<size_t>(program_.kernel(name).max_group_size(), 256);
  const size_t group_size = device.is_gpu ? power_of_two_below(limit) : 1;
  const size_t groups = stage.pieces * static_cast<size_t>(launch.chunk.count);
  const double group_work = stage.work / static_cast<double>(stage.pieces);
  const auto at_once =
      std::max(8 * device.compute_units,
               static_cast<size_t>(kLaunchSeconds * instructions_a_second() / group_work));
  launch.stage = static_cast<int32_t>(number);
  launch.pieces = static_cast<int64_t>(stage.pieces);
  for (size_t first = 0; first < groups; first += at_once) {
    if (first != 0) context_.finish();
    launch.first_group = static_cast<int64_t>(first);
    start(launch, name, std::min(at_once, groups - first), group_size);
  }
}

void TaskRunner::run_stages(Launch& launch) {
  const auto count = static_cast<size_t>(launch.chunk.count);
  size_t pieces = 0;
  for (const codegen::Stage& stage : plan_.stages) pieces = std::max(pieces, stage.pieces);
  launch.arena = context_.allocate(count * 8 * scratch_cells_);
  launch.failures = context_.allocate(count * sizeof(FailureRecord));
  launch.frames = context_.allocate(count * 8 * plan_.frame_cells);
  launch.partials = context_.allocate(count * pieces * kPartialBytes);
  const size_t group_size =
      context_.device().is_gpu ? std::min(kWarp, program_.kernel("control").max_group_size()) : 1;
  const auto control = [&] { start(launch, "control", divide_up(count, group_size), group_size); };
  control();
  for (;;) {
    for (size_t number = 1; number <= plan_.stages.size(); ++number) {
      launch_stage(launch, number);
      control();
    }
    context_.read(launch.status, 0, launch.flags.data(), sizeof launch.flags);
    if (launch.flags[1] == 0) return;
    check_interrupt();
    launch.flags[1] = 0;
    context_.write(launch.status, 0, launch.flags.data(), sizeof launch.flags);
  }
}

}  // namespace clmonte::tasks
