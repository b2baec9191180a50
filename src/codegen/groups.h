// Plans how a work-group runs a task. Every work item repeats the task's scalar code on the same
// values, so all take the same path. They split what is listed here.
#pragma once

#include <unordered_set>

#include "codegen/passes.h"

namespace clmonte::codegen {

using StatementSet = std::unordered_set<const ir::Statement*>;

struct GroupPlan {
  size_t size = 1;     // 1 where a task has no group
  StatementSet split;  // reductions, and loops whose rounds are dealt out; all stored fills are
  double time = 0;     // of one task, in the instructions of one work item
};

// The loops whose rounds a group may deal out: they touch no cell that another round writes, hand
// nothing on, draw nothing, and need no memory of their own but registers.
StatementSet independent_loops(const ir::Block& body);

// With `eager`, which is for tests, all that may be split is.
GroupPlan plan_group(const ir::Block& body, const StatementSet& independent, const Target& target,
                     size_t size, bool eager);

// The fewest consecutive elements that one work item takes from a loop that draws, or else 0.
int run_unit(const ir::Statement& statement);

}  // namespace clmonte::codegen
