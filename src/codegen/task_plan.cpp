#include "codegen/task_plan.h"

#include <algorithm>
#include <cmath>

#include "codegen/loops.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Statement;

constexpr double kLongLength = 8192;
constexpr double kPieceLength = 65536;
// Guesses for lengths and loop counts that only the run will tell.
constexpr double kUnknownLength = 64;

double likely(ir::Expr length, double otherwise) {
  return has_bound(length) ? std::max(length->range.hi, 0.0) : otherwise;
}

// A piece is long enough to hide its jumps, few enough to merge quickly, and short enough for a
// display's watchdog.
size_t piece_count(double length) {
  const double pieces = std::max(std::min(length / kPieceLength, 4096.0), length / (1 << 22));
  return static_cast<size_t>(std::clamp(std::ceil(pieces), 1.0, 1048576.0));
}

std::vector<Stage> find_stages(const ir::Block& body, double long_length, double unknown_length) {
  std::vector<Stage> stages;
  for_each_statement(body, [&](const Statement& statement) {
    const ir::Vector* vector = statement.vector;
    if (vector == nullptr || (statement.kind == Statement::Fill && vector->keep != nullptr)) return;
    const double length = likely(vector->span, draws(*vector) ? unknown_length : 0);
    if (length < long_length) return;
    stages.push_back({&statement, vector->span->range.lo >= long_length, piece_count(length),
                      length * element_cost(*vector)});
  });
  return stages;
}

bool needs_stages(const std::vector<Stage>& stages, const Target& target, double task_count) {
  const double to_fill = static_cast<double>(target.compute_units) * (target.is_gpu ? 512 : 8);
  // One work item would take about a tenth of a second for this.
  const double too_slow = target.is_gpu ? 1e8 : 4e9;
  return task_count < to_fill || std::any_of(stages.begin(), stages.end(), [=](const Stage& stage) {
           return stage.work > too_slow && has_bound(stage.statement->vector->span);
         });
}

double serial_work(const ir::Block& block, const std::vector<Stage>& stages) {
  double work = 0;
  for (const Statement* statement : block) {
    const auto is_this = [statement](const Stage& stage) { return stage.statement == statement; };
    if (std::any_of(stages.begin(), stages.end(), is_this)) continue;
    double inner = serial_work(statement->body, stages) + serial_work(statement->otherwise, stages);
    if (statement->kind == Statement::Loop) {
      inner *=
          statement->values.empty() ? kUnknownLength : likely(statement->values[0], kUnknownLength);
    }
    if (const ir::Vector* vector = statement->vector) {
      inner += likely(vector->span, kUnknownLength) * element_cost(*vector);
    }
    work += inner + (statement->sampler != nullptr ? statement->sampler->cost : 5);
  }
  return work;
}

double scratch_guess(const ir::Block& body) {
  std::unordered_map<const ir::Array*, double> sizes;
  for_each_statement(body, [&](const Statement& statement) {
    if (statement.array == nullptr || statement.array->place != ir::Array::Scratch) return;
    double& size = sizes.emplace(statement.array, 1).first->second;
    if (statement.kind == Statement::Store) return;
    ir::Expr length = statement.vector != nullptr ? statement.vector->span : statement.values[0];
    // A loose bound would waste memory on every work item, and a guess that is short only reruns.
    const double cap = std::max(length->range.lo, 4096.0);
    size = std::max(size, std::min(likely(length, kUnknownLength), cap));
  });
  double total = 0;
  for (const auto& entry : sizes) total += entry.second;
  return total;
}

}  // namespace

TaskPlan plan_tasks(ir::Program& program, ir::Expr task, std::vector<const ir::Array*> outputs,
                    const Target& target, double task_count, Layout layout) {
  remove_dead_code(program);
  VectorSet stored = choose_stored(program, target);
  store_overwritten(program, stored);
  Fuser(program).fuse(program.body, stored);

  TaskPlan plan;
  plan.outputs = std::move(outputs);
  plan.long_length = layout == Layout::Stages ? ir::kMaxRegisterLength + 1 : kLongLength;
  // A draw of unknown length gets enough pieces for the tasks to fill the device.
  const double groups = 16 * static_cast<double>(target.compute_units);
  const double unknown_length = kPieceLength * std::ceil(groups / std::max(task_count, 1.0));
  if (layout != Layout::Tasks)
    plan.stages = find_stages(program.body, plan.long_length, unknown_length);
  if (layout == Layout::Automatic && !needs_stages(plan.stages, target, task_count)) {
    plan.stages.clear();
  }
  plan.work = serial_work(program.body, plan.stages) + 200;
  plan.scratch_cells = scratch_guess(program.body);
  write_task_kernels(plan, program, task, target);
  return plan;
}

}  // namespace clmonte::codegen
