// Chooses between a work item for each task, a group for each, and the stages that a plan has.
#pragma once

#include "codegen/task_plan.h"

namespace clmonte::codegen {

// Sets the plan's estimates. Where a group is forced or clearly quicker, it takes the stages'
// place. A `wished_size` of 0 leaves its size open.
void choose_layout(TaskPlan& plan, const ir::Block& body, const Target& target, double task_count,
                   size_t wished_size);

}  // namespace clmonte::codegen
