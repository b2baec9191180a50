#include "tasks/runner.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace clmonte::tasks {
namespace {

// A slot in tasks.cl counts its cells in 32 bits.
int64_t checked_cells(int64_t needed) {
  if (needed <= INT32_MAX) return needed;
  throw Error("memory", "a task needs " + std::to_string(8 * needed) +
                            " bytes for its vectors, and the limit is " +
                            std::to_string(8LL * INT32_MAX) + ".");
}

// The task had not finished asking, but overshooting a large need may not fit.
int64_t ample_cells(int64_t had, int64_t needed) {
  const int64_t wanted = std::max(4 * had, 2 * checked_cells(needed));
  return std::min({wanted, needed + needed / 4 + (1 << 20), int64_t{INT32_MAX}});
}

}  // namespace

ElementType element_type(ir::Type type, bool uses_double) {
  if (type == ir::Type::Real) return uses_double ? ElementType::kDouble : ElementType::kFloat;
  return type == ir::Type::Logical ? ElementType::kLogical : ElementType::kInteger;
}

codegen::Target target_of(const Context& context) {
  const DeviceInfo& device = context.device();
  codegen::Target target{device.is_gpu,         context.lanes(),     device.compute_units,
                         device.max_group_size, device.local_memory, device.is_nvidia() ? 32U : 1U};
  target.parameter_bytes = device.max_parameter_bytes;
  return target;
}

bool lower_limits(codegen::Target& target, Context& context, const codegen::TaskPlan& plan) {
  if (plan.group.size == 1) return false;
  DeviceProgram& program = context.program(plan.source);
  if (!program.admits(plan.group.size)) {
    target.largest_group = plan.group.size / 2;
  } else if (!program.admits(plan.group.size,
                             8 * static_cast<size_t>(plan.placement.local_cells))) {
    target.local_bytes /= 2;
  } else {
    return false;
  }
  return true;
}

Experience::Experience(const codegen::TaskPlan& plan, const codegen::Target& target)
    : scratch_cells(static_cast<int64_t>(plan.scratch_cells)),
      helper_cells(static_cast<int64_t>(plan.helper_cells)),
      fuel(target.item_speed(), target.is_gpu) {
  if (pauses_often(plan.layout)) fuel.pause_often();
}

TaskRunner::TaskRunner(Context& context, const codegen::TaskPlan& plan, bool uses_double,
                       const StreamState& seed, Experience& learnt)
    : setup_{context,
             plan,
             context.program(plan.source),
             upload_inputs(context, plan.bindings, uses_double),
             seed,
             learnt},
      learnt_(learnt),
      plan_(plan),
      target_(target_of(context)),
      uses_double_(uses_double) {
  checked_cells(learnt.scratch_cells);
}

double TaskRunner::tasks_at_once() const {
  return static_cast<double>(std::max<size_t>(target_.items_at_once() / plan_.group.size, 1));
}

// Fewer tasks than fill the device would return no sooner, unless it shares all their long loops.
double TaskRunner::fewest_tasks() const {
  const bool all_shared = !plan_.stages.empty() && !plan_.shares_rounds() && !plan_.pauses;
  return all_shared ? 1 : tasks_at_once();
}

double TaskRunner::most_tasks() const {
  double bytes = 8 + setup_.task_bytes();
  for (const int64_t room : learnt_.rooms) bytes += 8 * static_cast<double>(room);
  return std::max(1.0, std::floor(static_cast<double>(setup_.memory_budget()) / bytes));
}

void TaskRunner::guess_chunk_size() {
  double work = plan_.work;
  for (const codegen::Stage& stage : plan_.stages) work += stage.work;
  // The work of a metered loop may be any multiple of the guess.
  const double trial = tasks_at_once() * (target_.is_gpu && plan_.group.size == 1 ? 1 : 16);
  learnt_.chunk_size.guess(setup_.context.pacer(), work, plan_.meters.empty() ? HUGE_VAL : trial);
}

Chunk TaskRunner::new_chunk(int64_t first, int64_t count) const {
  Chunk chunk{first, count, {}, learnt_.rooms};
  for (size_t k = 0; k < learnt_.rooms.size(); ++k) {
    chunk.outputs.emplace_back(setup_.context, element_type(plan_.outputs[k]->type, uses_double_),
                               static_cast<size_t>(count * learnt_.rooms[k]));
  }
  return chunk;
}

std::vector<FailureRecord> TaskRunner::run(int64_t first, int64_t count,
                                           const std::function<void(const Chunk&)>& deliver) {
  guess_chunk_size();
  ChunkSize& size = learnt_.chunk_size;
  for (int64_t done = 0; done < count;) {
    // Tasks that stop on their way take several launches, each of which is paced.
    const double wanted = plan_.stops.empty() ? size.tasks_towards(fewest_tasks())
                                              : std::max(size.tasks(), fewest_tasks());
    const double tasks = std::min({wanted, most_tasks(), static_cast<double>(count - done)});
    const auto start = std::chrono::steady_clock::now();
    const Chunk chunk = new_chunk(first + done, static_cast<int64_t>(tasks));
    Launch launch(setup_, chunk);
    std::vector<FailureRecord> failures = launch.run();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (failures.empty()) {
      deliver(chunk);
      done += chunk.count;
      size.took(tasks, taken.count());
    } else if (failures.front().number >= 0) {
      return failures;
    } else if (failures.front().number == codegen::kGaveUp) {
      relieve_helpers(failures.front(), launch.longest_wait());
    } else if (failures.front().number != codegen::kTooLong) {
      make_room(failures);
    } else if (!learnt_.fuel.add(launch.longest_wait())) {
      size.ran_out_of_fuel(tasks);
      if (tasks <= tasks_at_once()) return failures;
    }
  }
  return {};
}

void TaskRunner::make_room(const std::vector<FailureRecord>& failures) {
  const int64_t scratch = learnt_.scratch_cells;
  const std::vector<int64_t> rooms = learnt_.rooms;
  for (const FailureRecord& failure : failures) {
    const int64_t needed = failure.cells[0];
    if (failure.number == codegen::kScratchFull) {
      learnt_.scratch_cells = std::max(learnt_.scratch_cells, ample_cells(scratch, needed));
    } else if (failure.number == codegen::kOutputFull) {
      const auto output = static_cast<size_t>(failure.cells[1]);
      learnt_.rooms[output] = std::max({learnt_.rooms[output], needed, 2 * rooms[output]});
    }
  }
}

// Unless they only lacked memory or fuel, the tasks run that loop by themselves from now on.
void TaskRunner::relieve_helpers(const FailureRecord& failure, double seconds) {
  const auto [needed, reason, stop, unused] = failure.cells;
  const size_t most_cells = setup_.memory_budget() / 8 / 64;
  if (reason == codegen::kScratchFull && static_cast<size_t>(needed) < most_cells) {
    learnt_.helper_cells = ample_cells(learnt_.helper_cells, needed);
  } else if (reason != codegen::kTooLong || !learnt_.fuel.add(seconds)) {
    learnt_.unshared |= uint64_t{1} << stop % 64;
  }
}

}  // namespace clmonte::tasks
