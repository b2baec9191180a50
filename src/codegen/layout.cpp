// Times are in the instructions of one work item. The constants were fitted to the benchmark suite
// `layouts`.
#include "codegen/layout.h"

#include <algorithm>
#include <cmath>

namespace clmonte::codegen {
namespace {

constexpr double kCachedCells = 32768;  // for each compute unit
constexpr double kMissWork = 80;        // for a cell that is not in the cache, on a busy device
constexpr double kLavishCells = 1 << 28;

// What the caches' misses add to the call, when `together` tasks or rounds run at a time.
class Misses {
 public:
  Misses(const TaskPlan& plan, const ir::Block& body, const Target& target, double task_count)
      : cached_(kCachedCells * static_cast<double>(target.compute_units)),
        all_(likely_accesses(body) * task_count * kMissWork /
             static_cast<double>(target.items_at_once())),
        cells_(plan.scratch_cells) {}

  double of_tasks(double together) const { return of_cells(together * cells_); }
  // Most loops go over a part of the cells, so misses grow only slowly.
  double of_cells(double cells) const {
    return all_ * std::min(std::log2(1 + cells / cached_) / 8, 1.0);
  }

 private:
  double cached_;
  double all_;
  double cells_;
};

// How many times over the tasks fill the device, if `fit` do so once.
double waves(double task_count, double fit) {
  const double ratio = task_count / fit;
  return ratio < 2 ? std::ceil(ratio) : ratio;
}

// The sizes of group to weigh.
std::vector<size_t> group_sizes(const Target& target, size_t wished) {
  // Without warps, a reduction takes ever longer as the group grows.
  const size_t largest =
      std::min<size_t>(target.largest_group, target.warp > 1 ? kItemsPerUnit : 128);
  const size_t least = std::max<size_t>(wished != 0 ? wished : target.is_gpu ? 32 : 8, target.warp);
  const size_t most = wished != 0 || !target.is_gpu ? least : largest;
  std::vector<size_t> sizes;
  for (size_t size = 2; size <= std::min(most, largest); size *= 2) {
    if (size >= least || 2 * size > largest) sizes.push_back(size);
  }
  return sizes;
}

}  // namespace

void choose_layout(TaskPlan& plan, const ir::Block& body, const Target& target, double task_count,
                   size_t wished_size) {
  const Misses misses(plan, body, target, task_count);
  const auto items = static_cast<double>(target.items_at_once());
  const double alone = misses.of_tasks(std::min(task_count, items));
  Estimates& times = plan.estimates;
  times.tasks = likely_work(body) * waves(task_count, items) + alone;
  times.stages += std::max(alone, misses.of_cells(items * plan.helper_cells));

  const bool forced = plan.layout >= Layout::Groups;
  // A CPU's driver runs the work items of a group in turn, so there they serve only tests.
  if (!forced && (plan.layout != Layout::Automatic || !target.is_gpu)) return;
  const StatementSet independent = independent_loops(body);
  GroupPlan best;
  for (const size_t size : group_sizes(target, wished_size)) {
    GroupPlan group = plan_group(body, independent, target, size, forced && !target.is_gpu);
    // More work items than the vectors can use would only repeat the scalar code.
    if (best.size > 1 && group.time > 0.97 * best.time) break;
    const double fit = items / static_cast<double>(size);
    const double time =
        group.time * waves(task_count, fit) + misses.of_tasks(std::min(task_count, fit));
    // Larger groups do better than estimated: they have more local memory, and fewer share a cache.
    if (time > (size < kItemsPerUnit ? 1.4 : 1.05) * times.groups) continue;
    times.groups = std::min(times.groups, time);
    best = std::move(group);
  }
  // Lone work items are the surer guess, unless they would take far more memory.
  const bool is_lavish = std::min(task_count, items) * plan.scratch_cells > kLavishCells;
  const double limit =
      plan.stages.empty() ? (is_lavish ? 1.5 : 0.8) * times.tasks : 0.8 * times.stages;
  if (!forced && times.groups > limit) return;
  plan.group = std::move(best);
  plan.stages.clear();
  plan.helper_cells = 0;
  plan.pauses = plan.group.time > target.item_speed();
}

}  // namespace clmonte::codegen
