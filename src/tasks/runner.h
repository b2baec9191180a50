// Runs a plan over the tasks, in chunks that fit the device and return quickly.
#pragma once

#include <functional>
#include <vector>

#include "tasks/launch.h"

namespace clmonte::tasks {

ElementType element_type(ir::Type type, bool uses_double);
codegen::Target target_of(const Context& context);

// A built kernel may admit a smaller group, or less local memory, than the device does. If so, this
// lowers the limits of `target` and returns true, and the tasks must be planned again.
bool lower_limits(codegen::Target& target, Context& context, const codegen::TaskPlan& plan);

class TaskRunner {
 public:
  TaskRunner(Context& context, const codegen::TaskPlan& plan, bool uses_double,
             const StreamState& seed, Experience& learnt);

  // Stops at the first chunk in which tasks fail, and returns the failures, lowest task first. If
  // that one is kTooLong, the rest need a plan that pauses.
  std::vector<FailureRecord> run(int64_t first, int64_t count,
                                 const std::function<void(const Chunk&)>& deliver);

 private:
  Chunk new_chunk(int64_t first, int64_t count) const;
  double tasks_at_once() const;
  double fewest_tasks() const;
  double most_tasks() const;
  void guess_chunk_size();
  void make_room(const std::vector<FailureRecord>& failures);
  void relieve_helpers(const FailureRecord& failure, double seconds);

  Setup setup_;
  Experience& learnt_;
  const codegen::TaskPlan& plan_;
  codegen::Target target_;
  bool uses_double_;
};

}  // namespace clmonte::tasks
