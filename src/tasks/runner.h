// Launches a plan's kernels over the tasks, in chunks that fit the device and return quickly.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "codegen/task_plan.h"
#include "ops/array.h"
#include "rng/mrg31k3p.h"
#include "tasks/kernel_inputs.h"

namespace clmonte::tasks {

// As FAIL() in tasks.cl writes it.
struct FailureRecord {
  int64_t task;
  int64_t number;
  std::array<int64_t, codegen::kMaxFailureValues> cells;
};

// The outputs of consecutive tasks. Task t's values in output k start at t * rooms[k].
struct Chunk {
  int64_t first;
  int64_t count;
  std::vector<Array> outputs;
  std::vector<int64_t> rooms;
};

ElementType element_type(ir::Type type, bool uses_double);

class TaskRunner {
 public:
  // Task t draws from the stream that is t after `seed`.
  TaskRunner(Context& context, const codegen::TaskPlan& plan, bool uses_double,
             std::vector<int64_t> rooms, const StreamState& seed);

  // Stops at the first chunk in which tasks fail, and returns the failures, lowest task first.
  std::vector<FailureRecord> run(int64_t first, int64_t count,
                                 const std::function<void(const Chunk&)>& deliver);

 private:
  struct Launch;

  std::vector<FailureRecord> run_chunk(Chunk& chunk);
  void run_whole_tasks(Launch& launch);
  void run_stages(Launch& launch);
  void launch_stage(Launch& launch, size_t number);
  void start(Launch& launch, const std::string& kernel, size_t groups, size_t group_size);
  bool make_room(const std::vector<FailureRecord>& failures);
  double instructions_a_second() const;
  double most_tasks() const;
  size_t memory_budget() const;

  Context& context_;
  const codegen::TaskPlan& plan_;
  Program& program_;
  bool uses_double_;
  std::vector<int64_t> rooms_;
  StreamState seed_;
  KernelInputs inputs_;
  int64_t scratch_cells_;
};

}  // namespace clmonte::tasks
