// Finds out whether the rounds of a loop may run side by side. That is a guess, which the run
// checks: see "Shared rounds" in docs/architecture.md.
#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "ir/nodes.h"

namespace clmonte::codegen {

struct SharedRounds {
  // What a round hands on to the next.
  std::vector<ir::Expr> steady;   // variables that it is expected to leave as they are
  std::vector<ir::Expr> tallies;  // variables that it only adds one term to
  std::unordered_set<const ir::TaskArray*> shared;  // arrays that it changes a few elements of
  bool reseeds = false;                             // if not, the stream too

  std::vector<const ir::TaskArray*> own;            // scratch arrays that last for one round
  std::unordered_set<const ir::Statement*> scopes;  // those within the loop

  bool owns(const ir::TaskArray* array) const {
    return std::find(own.begin(), own.end(), array) != own.end();
  }
};

// Whether `x` depends on a variable that the loop's rounds compute.
bool varies_in(const ir::Statement& loop, ir::Expr x);

// Whether each round draws from a substream of its own, and so takes no step in the task's stream.
bool has_substreams(const ir::Statement& loop);

// Nothing if each round surely or probably needs the one before it.
std::optional<SharedRounds> share_rounds(const ir::Statement& loop);

}  // namespace clmonte::codegen
