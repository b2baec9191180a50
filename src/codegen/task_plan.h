// From a task's program to kernels, and what the host must know to launch them.
#pragma once

#include <string>
#include <vector>

#include "codegen/bindings.h"
#include "codegen/passes.h"

namespace clmonte::codegen {

// Failure numbers below zero are the kernel's own. Both report the size that they need; the second
// also reports which output.
constexpr int kScratchFull = -1;
constexpr int kOutputFull = -2;
constexpr size_t kMaxFailureValues = 4;

enum class Layout : uint8_t { Automatic, Tasks, Stages };

// A long loop that all work items share, in the kernel `stage_<number>`, numbered from 1.
struct Stage {
  const ir::Statement* statement;
  bool always;    // if not, a task runs the loop by itself when it turns out short
  size_t pieces;  // work-groups for each task
  double work;    // rough count of instructions for each task
};

struct TaskPlan {
  // If there are none, the kernel `tasks` runs whole tasks. Otherwise `control` runs each task up
  // to its next stage, and on from there.
  std::vector<Stage> stages;
  double long_length = 0;
  std::vector<const ir::Array*> outputs;

  std::string source;
  Bindings bindings;
  size_t frame_cells = 0;    // what a task keeps between stages
  double scratch_cells = 0;  // a first guess at what a task needs; 0 if it needs none
  double work = 0;           // rough count of instructions for one task, its stages aside
};

// `task` is the variable that holds the task's zero-based number. The plan depends on the number of
// tasks in the whole call and never on how they are divided, so neither do the results.
TaskPlan plan_tasks(ir::Program& program, ir::Expr task, std::vector<const ir::Array*> outputs,
                    const Target& target, double task_count, Layout layout);

// Sets the plan's source, bindings and frame size.
void write_task_kernels(TaskPlan& plan, ir::Program& program, ir::Expr task, const Target& target);

}  // namespace clmonte::codegen
