// From a task's program to kernels, and what the host must know to launch them.
#pragma once

#include <string>
#include <vector>

#include "codegen/bindings.h"
#include "codegen/groups.h"
#include "codegen/passes.h"
#include "codegen/placement.h"
#include "codegen/rounds.h"
#include "codegen/work.h"

namespace clmonte::codegen {

// Failure numbers below zero are the kernel's own.
constexpr int kScratchFull = -1;  // reports the size that it needs
constexpr int kOutputFull = -2;   // the same, and which output
constexpr int kTooLong = -3;      // a work item has used up its fuel
constexpr int kGaveUp = -4;  // a helper did: reports its failure's first value and number, and stop
constexpr size_t kMaxFailureValues = 4;

// Pauses is Stages with a pause in every loop, and GroupPauses is the same for Groups: for tests.
enum class Layout : uint8_t { Automatic, Tasks, Stages, Pauses, Groups, GroupPauses };

inline bool forces_stages(Layout layout) {
  return layout == Layout::Stages || layout == Layout::Pauses;
}
inline bool pauses_often(Layout layout) {
  return layout == Layout::Pauses || layout == Layout::GroupPauses;
}

// What the user has asked for. A `group_size` of 0 leaves it to the planner.
struct Wishes {
  Layout layout;
  size_t group_size;
};

// How long the planner expects the call to take in each layout, in the instructions of one work
// item. Infinite for one that it did not weigh.
struct Estimates {
  double tasks = ir::kInfinity;
  double groups = ir::kInfinity;
  double stages = ir::kInfinity;
};

// A long loop that work items share. The elements of a vector go to the kernel `stage_<stop>`, and
// the rounds of a Loop to helpers in the kernel `control`.
struct Stage {
  const ir::Statement* statement;
  double work;  // rough count of instructions for each task

  bool always = false;  // if not, a task takes the elements by itself when they turn out few
  size_t pieces = 0;    // work-groups, or helpers in a wave, for each task

  std::optional<SharedRounds> rounds = {};
  double fewest_rounds = 0;  // that are worth the launches
};

struct TaskPlan {
  GroupPlan group;
  size_t warp = 1;
  std::vector<Stage> stages;  // none if tasks have groups
  Estimates estimates;
  double long_length = 0;
  Meters meters;
  bool pauses = false;  // a metered loop that uses up its fuel pauses, rather than fails
  Layout layout = Layout::Automatic;
  // The stages and the loops that pause, numbered from 1 in the order of the source. If there are
  // none, the kernel `tasks` runs whole tasks. Otherwise `control` runs each from stop to stop.
  std::unordered_map<const ir::Statement*, size_t> stops;
  std::vector<const ir::TaskArray*> outputs;
  // How many are arguments of the kernels. The others lie in `more_outputs`, which starts with the
  // offset in cells and the room of each.
  size_t output_arguments = 0;

  double local_room = 0;
  Placement placement;

  std::string source;
  Bindings bindings;
  size_t frame_cells = 0;    // what a task keeps at a stop
  double scratch_cells = 0;  // a first guess at what a task needs; 0 if it needs none
  double helper_cells = 0;   // the same for a helper
  double work = 0;           // rough count of instructions for one task, its stages aside

  const Stage* stage_of(const ir::Statement& statement) const;
  bool shares_rounds() const;
};

// `task` is the variable that holds the task's zero-based number. The plan depends on the number of
// tasks in the whole call and never on how they are divided, so neither do the results.
TaskPlan plan_tasks(ir::Program& program, ir::Expr task, std::vector<const ir::TaskArray*> outputs,
                    const Target& target, double task_count, Wishes wishes);

// For tasks that have proved too long for one launch. The results stay the same.
void allow_pauses(TaskPlan& plan, ir::Program& program, ir::Expr task, const Target& target);

// Sets the plan's placement, source, bindings and frame size.
void write_task_kernels(TaskPlan& plan, ir::Program& program, ir::Expr task, const Target& target);

}  // namespace clmonte::codegen
