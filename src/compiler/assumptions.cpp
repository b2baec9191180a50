#include "compiler/evaluator.h"

namespace clmonte::compiler {

bool Assumptions::keeps_fields(Site site) {
  if (e.decisions.refuted.count(site) != 0) return false;
  last_growth_ = site;
  return true;
}

bool Assumptions::assume(Expr holds, Site site) {
  if (holds->range.is_point()) return holds->range.lo != 0;
  if (e.decisions.refuted.count(site) != 0) return false;
  Failure failure;
  failure.assumption = site;
  b.check(holds, failure);
  return true;
}

bool Assumptions::assume_quiet(Expr holds) {
  if (holds->range.is_point() || !assume(holds, kQuietLoops)) return false;
  b.block->back()->any_order = true;
  return true;
}

void Assumptions::blame_growing_list() {
  if (!last_growth_ || e.loops.in_short_loop()) return;
  e.decisions.refuted.insert(*last_growth_);
  throw Restart{};
}

}  // namespace clmonte::compiler
