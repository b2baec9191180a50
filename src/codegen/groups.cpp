#include "codegen/groups.h"

#include <algorithm>
#include <cmath>

#include "codegen/loops.h"
#include "codegen/work.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Statement;
using ir::TaskArray;

// In the instructions of one work item.
constexpr double kBarrierWork = 10;
constexpr double kJumpWork = 120;
constexpr double kAccessWork = 8;     // to wait for an element in memory
constexpr double kRoutineFactor = 3;  // a routine's work is mostly such waits
constexpr double kMergeWork = 10;     // of two states of a reduction

// Rounds that are dealt out can't pause, so one work item's share must be quick.
constexpr double kLongestShare = 2e7;

class GroupPlanner {
 public:
  GroupPlanner(GroupPlan& plan, const StatementSet& independent, const Target& target, bool eager)
      : plan_(plan),
        independent_(independent),
        size_(static_cast<double>(plan.size)),
        merges_(target.warp > 1 ? std::log2(size_) + 1 : 2 * std::sqrt(size_) + 2),
        eager_(eager) {}

  double time(const ir::Block& block) {
    double total = 0;
    for (Statement* statement : block) total += own_work(*statement) + time(statement);
    return total;
  }

 private:
  double time(Statement* statement) {
    switch (statement->kind) {
      case Statement::Reduce:
        return choose(*statement, likely_work({statement}), split_elements(*statement));
      case Statement::Fill:
        return statement->array->place == TaskArray::Registers ? likely_work({statement})
                                                               : split_elements(*statement);
      case Statement::Call:
        return likely(statement->values[0], kUnknownWork) * kRoutineFactor / size_ +
               5 * kBarrierWork;
      case Statement::Store:
        return statement->array->place == TaskArray::Registers ? 0 : 2 * kBarrierWork;
      case Statement::Loop:
        return time_of_loop(*statement);
      default:
        return time(statement->body) + time(statement->otherwise);
    }
  }

  double choose(const Statement& statement, double whole, double split) {
    const bool unknown = statement.vector != nullptr && !has_bound(statement.vector->span);
    if (split >= whole && !eager_ && !unknown) return whole;
    plan_.split.insert(&statement);
    return split;
  }

  double split_elements(const Statement& statement) const {
    double each = element_cost(*statement.vector);
    for (const Statement* other : statement.body) each += element_cost(*other->vector);
    const int run = run_unit(statement);
    // Work items that take runs reach for cells that lie far apart.
    each += accesses_of(statement) * kAccessWork * (run > 0 ? 3 : 1);
    const double unit = std::max(run, 1);
    const double length = likely(statement.vector->span);
    const double share = std::min(std::ceil(length / size_ / unit) * unit, length);
    double work = share * each + (run > 0 ? kJumpWork : 0) + kBarrierWork;
    if (statement.kind == Statement::Fill && statement.vector->keep != nullptr) work *= 2;
    if (statement.reduction == nullptr && statement.vector->keep == nullptr) return work;
    return work + merges_ * kMergeWork * static_cast<double>(1 + statement.body.size());
  }

  double time_of_loop(const Statement& loop) {
    const double rounds = likely_rounds(loop);
    const double in_turn = rounds * time(loop.body);
    const double dealt = std::ceil(rounds / size_) * likely_work(loop.body) + 2 * kBarrierWork;
    if (independent_.count(&loop) == 0 || dealt > kLongestShare) return in_turn;
    return choose(loop, in_turn, dealt);
  }

  GroupPlan& plan_;
  const StatementSet& independent_;
  double size_;
  double merges_;  // one after another, to reduce the states of a group
  bool eager_;
};

}  // namespace

int run_unit(const Statement& statement) {
  int unit = 0;
  for (ir::Expr node : nodes_in(statement)) {
    if (node->kind != ir::Node::Variate) continue;
    const ir::Spacing spacing = node->sampler->spacing;
    const int own = spacing == ir::Spacing::Pair ? 2 : 1;
    unit = std::max(unit, spacing == ir::Spacing::Blocks ? ir::kBlockElements : own);
  }
  for (const Statement* other : statement.body) unit = std::max(unit, run_unit(*other));
  return unit;
}

GroupPlan plan_group(const ir::Block& body, const StatementSet& independent, const Target& target,
                     size_t size, bool eager) {
  GroupPlan plan;
  plan.size = size;
  plan.time = GroupPlanner(plan, independent, target, eager).time(body) + kJumpWork;
  return plan;
}

}  // namespace clmonte::codegen
