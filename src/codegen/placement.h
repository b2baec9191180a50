// Gives a fixed place to each stored vector whose length has a useful bound. The others ask for
// room as the task runs, which takes code, and registers to remember where they are.
#pragma once

#include <unordered_map>

#include "codegen/groups.h"

namespace clmonte::codegen {

struct Placement {
  using FirstCells = std::unordered_map<const ir::TaskArray*, double>;

  FirstCells local;  // in the local memory of the task's group
  double local_cells = 0;
  FirstCells fixed;  // at the start of the task's scratch memory
  double fixed_cells = 0;
};

// The smallest arrays go to up to `local_room` cells of local memory. Those in `unplaced` stay so.
Placement place_arrays(const ir::Block& body, double local_room,
                       const std::unordered_set<const ir::TaskArray*>& unplaced);

// The cells of local memory that a group may use, and still leave the device room for enough
// groups.
double local_room(size_t group_size, const Target& target, double task_count);

}  // namespace clmonte::codegen
