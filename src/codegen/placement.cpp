#include "codegen/placement.h"

#include <algorithm>
#include <cmath>

#include "codegen/work.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Statement;
using ir::TaskArray;

struct Need {
  const TaskArray* array;
  double cells = 1;  // the most
};

// Of the scratch arrays, smallest first.
std::vector<Need> needs_of(const ir::Block& body) {
  std::vector<Need> needs;
  for_each_statement(body, [&](const Statement& statement) {
    const TaskArray* array = statement.array;
    if (array == nullptr || array->place != TaskArray::Scratch) return;
    auto need = std::find_if(needs.begin(), needs.end(), [=](auto& n) { return n.array == array; });
    if (need == needs.end()) need = needs.insert(need, Need{array});
    ir::Expr length = length_of(statement);
    if (length == nullptr) return;
    const double most = std::ceil(length->range.hi);
    need->cells = std::max(need->cells, most > likely_room(length) ? ir::kInfinity : most);
  });
  std::stable_sort(needs.begin(), needs.end(), [](auto& a, auto& b) { return a.cells < b.cells; });
  return needs;
}

// OpenCL 1.2 has no pointer that may point to either local or global memory.
std::unordered_set<const TaskArray*> used_by_routines(const ir::Block& body) {
  std::unordered_set<const TaskArray*> arrays;
  for_each_statement(body, [&](const Statement& statement) {
    if (statement.kind != Statement::Call) return;
    arrays.insert(statement.array);
    for (ir::Expr value : statement.values) {
      if (value->positional) arrays.insert(value->vector->array);
    }
  });
  return arrays;
}

}  // namespace

Placement place_arrays(const ir::Block& body, double local_room,
                       const std::unordered_set<const TaskArray*>& unplaced) {
  const std::unordered_set<const TaskArray*> global = used_by_routines(body);
  Placement placement;
  for (const auto& [array, cells] : needs_of(body)) {
    if (placement.fixed_cells + cells > ir::kMaxInteger || unplaced.count(array) != 0) continue;
    const bool is_local = global.count(array) == 0 && placement.local_cells + cells <= local_room;
    double& used = is_local ? placement.local_cells : placement.fixed_cells;
    (is_local ? placement.local : placement.fixed)[array] = used;
    used += cells;
  }
  return placement;
}

double local_room(size_t group_size, const Target& target, double task_count) {
  const auto size = static_cast<double>(group_size);
  const double wanted = std::ceil(task_count / static_cast<double>(target.compute_units));
  const double groups = std::clamp(wanted, 1.0, std::max(kItemsPerUnit / size, 1.0));
  // A compute unit of NVIDIA's has several times what one group may ask for.
  const double share = std::min((target.warp > 1 ? 3 : 1) / groups, 1.0);
  const double states =
      target.warp > 1 ? kMaxMerged * size / static_cast<double>(target.warp) : size;
  const double taken = 2 * ir::kMaxStateBytes * states + 256;
  return (share * static_cast<double>(target.local_bytes) - taken) / 8;
}

}  // namespace clmonte::codegen
