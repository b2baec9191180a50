// Lets reductions of one length share a loop. They then share loads and draws, and in a group the
// barrier after them.
#include <algorithm>

#include "codegen/passes.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Statement;

// Moves the later reductions that can join block[host] into its body. They pass only statements
// that write no array and check nothing.
void gather(ir::Block& block, size_t host, const std::unordered_set<const Statement*>& alone) {
  Statement& first = *block[host];
  std::unordered_set<Expr> changed(first.targets.begin(), first.targets.end());
  for (const Statement* other : first.body) changed.insert(other->targets[0]);
  for (size_t at = host + 1; at < block.size() && first.body.size() + 1 < kMaxMerged;) {
    Statement* later = block[at];
    const bool reduces = later->kind == Statement::Reduce;
    if (later->kind == Statement::If && later->any_order) {
      ++at;
      continue;
    }
    if (!reduces && later->kind != Statement::Assign && later->kind != Statement::Pin) return;
    changed.insert(later->targets.begin(), later->targets.end());
    for (const Statement* other : later->body) changed.insert(other->targets[0]);
    const std::vector<Expr> nodes = nodes_in(*later);
    const bool joins = reduces && alone.count(later) == 0 && later->body.empty() &&
                       later->vector->span == first.vector->span &&
                       std::none_of(nodes.begin(), nodes.end(),
                                    [&](Expr node) { return changed.count(node) != 0; });
    if (joins) {
      first.body.push_back(later);
      block.erase(block.begin() + static_cast<std::ptrdiff_t>(at));
    } else {
      ++at;
    }
  }
}

}  // namespace

void merge_reductions(ir::Block& block, const std::unordered_set<const Statement*>& alone) {
  for (size_t at = 0; at < block.size(); ++at) {
    Statement& statement = *block[at];
    if (statement.kind != Statement::Reduce) {
      merge_reductions(statement.body, alone);
      merge_reductions(statement.otherwise, alone);
    } else if (alone.count(&statement) == 0) {
      gather(block, at, alone);
    }
  }
}

}  // namespace clmonte::codegen
