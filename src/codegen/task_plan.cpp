#include "codegen/task_plan.h"

#include <algorithm>
#include <cmath>

#include "codegen/layout.h"
#include "codegen/loops.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Statement;

constexpr double kLongLength = 8192;
constexpr double kPieceLength = 65536;
constexpr double kUnmeteredWork = 1 << 22;
constexpr double kHelperWork = 400;  // to restore a frame and to jump ahead

// A piece is long enough to hide its jumps, few enough to merge quickly, and short enough for a
// display's watchdog.
size_t piece_count(double length) {
  const double pieces = std::max(std::min(length / kPieceLength, 4096.0), length / (1 << 22));
  return static_cast<size_t>(std::clamp(std::ceil(pieces), 1.0, 1048576.0));
}

double unshared_work(const ir::Block& body, const TaskPlan& plan) {
  return likely_work(body, [&](const Statement& statement, double usual) {
    return plan.stage_of(statement) != nullptr ? 0 : usual;
  });
}

// Chooses the stages. It counts time in the instructions that one work item would get through.
class Stager {
 public:
  Stager(TaskPlan& plan, const Target& target, double task_count)
      : plan_(plan),
        target_(target),
        task_count_(std::max(task_count, 1.0)),
        forced_(forces_stages(plan.layout)),
        too_slow_(target.item_speed() / 2),
        launch_time_(target.item_speed() * 1e-4),
        width_(static_cast<double>(target.items_at_once()) / task_count_) {}

  void plan(const ir::Block& body) {
    for_each_statement(body, [this](const Statement& statement) { share_elements(statement); });
    if (!forced_) drop_guesses();
    const bool few = width_ * (target_.is_gpu ? 1 : 8) > 1;
    const bool slow = std::any_of(plan_.stages.begin(), plan_.stages.end(), [this](auto& stage) {
      return stage.work > too_slow_ && has_bound(stage.statement->vector->span);
    });
    if (!forced_ && (!few || gains_little(body)) && !slow) plan_.stages.clear();
    if (forced_ || width_ > 2) choose_rounds(body);
    plan_.pauses = few && unshared_work(body, plan_) > 2 * too_slow_;
    if (!plan_.stages.empty()) plan_.estimates.stages = time(body) * std::max(1 / width_, 1.0);
  }

 private:
  // Each stage is a kernel to build. A model fit has dozens of vectors of unknown length, and they
  // are nearly always short.
  void drop_guesses() {
    constexpr std::ptrdiff_t kMostGuesses = 8;
    std::vector<Stage>& stages = plan_.stages;
    const auto is_guess = [](const Stage& stage) {
      return !has_bound(stage.statement->vector->span);
    };
    if (std::count_if(stages.begin(), stages.end(), is_guess) <= kMostGuesses) return;
    stages.erase(std::remove_if(stages.begin(), stages.end(), is_guess), stages.end());
  }

  // A CPU takes longer to build a stage's kernel than it saves on a small part of the work.
  bool gains_little(const ir::Block& body) const {
    const auto is_bounded = [](const Stage& stage) {
      return has_bound(stage.statement->vector->span);
    };
    return !target_.is_gpu && std::all_of(plan_.stages.begin(), plan_.stages.end(), is_bounded) &&
           unshared_work(body, plan_) > 0.99 * likely_work(body);
  }

  void share_elements(const Statement& statement) {
    const ir::Vector* vector = statement.vector;
    if (vector == nullptr) return;
    const bool in_order = vector->keep != nullptr || statement.reduction != nullptr;
    if (statement.kind == Statement::Fill && in_order) return;
    // A draw of unknown length gets enough pieces for the tasks to fill the device.
    const double groups = 16 * static_cast<double>(target_.compute_units);
    const double unknown_length = kPieceLength * std::ceil(groups / task_count_);
    const double length = likely(vector->span, draws(*vector) ? unknown_length : 0);
    if (length < plan_.long_length) return;
    plan_.stages.push_back({&statement, length * element_cost(*vector),
                            vector->span->range.lo >= plan_.long_length, piece_count(length)});
  }

  double time_of_rounds(const Statement& loop) const {
    const double round = likely_work(loop.body) + kHelperWork;
    return launch_time_ + round * (2 + std::max(likely_rounds(loop) / width_, 1.0));
  }

  double time(const ir::Block& block) const {
    return likely_work(block, [this](const Statement& statement, double usual) {
      const Stage* stage = plan_.stage_of(statement);
      if (stage == nullptr) return usual;
      if (stage->rounds) return time_of_rounds(statement);
      const bool is_long = likely(statement.vector->span) >= plan_.long_length;
      return is_long ? launch_time_ / 2 + usual / std::max(width_, 1.0) : usual;
    });
  }

  // Enough to hide the launches and the rounds between waves, if that is quick.
  size_t helper_count(const Statement& loop, double round) const {
    const double turns = std::clamp(too_slow_ / 4 / round, 1.0, target_.is_gpu ? 4.0 : 256.0);
    const double helpers = std::min(std::max(turns * width_, 4.0), loop.values[0]->range.hi);
    return static_cast<size_t>(std::max(helpers, 1.0));
  }

  // A helper can't stop, so a loop whose rounds are shared loses the stages within it.
  void choose_rounds(const ir::Block& block) {
    for (Statement* statement : block) {
      choose_rounds(statement->body);
      choose_rounds(statement->otherwise);
      if (statement->kind != Statement::Loop || !statement->any_order) continue;
      std::unordered_set<const Statement*> inner;
      bool draws_unevenly = false;
      for_each_statement(statement->body, [&](const Statement& part) {
        if (plan_.stage_of(part) == nullptr) return;
        inner.insert(&part);
        draws_unevenly |= part.vector != nullptr && varies_in(*statement, part.vector->span) &&
                          draws(*part.vector) && has_bound(part.vector->span);
      });
      const double round = likely_work(statement->body) + 1;
      const double alone = time({statement});
      const bool pays = alone > 2 * time_of_rounds(*statement) && alone > 10 * launch_time_ &&
                        round < too_slow_ / 2 && !draws_unevenly;
      Stage stage{statement, likely_rounds(*statement) * (round + kHelperWork)};
      if (forced_ ? inner.empty() : pays) stage.rounds = share_rounds(*statement);
      if (!stage.rounds) continue;
      stage.pieces = helper_count(*statement, round);
      stage.fewest_rounds = 3 + (forced_ ? 0 : launch_time_ / round);
      const auto is_inner = [&](const Stage& other) { return inner.count(other.statement) != 0; };
      plan_.stages.erase(std::remove_if(plan_.stages.begin(), plan_.stages.end(), is_inner),
                         plan_.stages.end());
      plan_.stages.push_back(std::move(stage));
    }
  }

  TaskPlan& plan_;
  const Target& target_;
  double task_count_;
  bool forced_;
  double too_slow_;  // for one launch
  double launch_time_;
  double width_;  // the work items that there are for each task
};

void number_stops(TaskPlan& plan, const ir::Block& body) {
  plan.stops.clear();
  // The work items of a group pause together, so never in rounds that they deal out.
  StatementSet dealt = plan.group.split;
  for_each_statement(body, [&](const Statement& statement) {
    if (dealt.count(&statement) != 0) {
      for_each_statement(statement.body, [&](const Statement& part) { dealt.insert(&part); });
      return;
    }
    const bool pauses =
        plan.pauses && statement.kind == Statement::Loop && plan.meters.count(&statement) != 0;
    if (pauses || plan.stage_of(statement) != nullptr) {
      plan.stops.emplace(&statement, plan.stops.size() + 1);
    }
  });
  std::sort(plan.stages.begin(), plan.stages.end(), [&](const Stage& a, const Stage& b) {
    return plan.stops[a.statement] < plan.stops[b.statement];
  });
}

}  // namespace

const Stage* TaskPlan::stage_of(const Statement& statement) const {
  const auto is_this = [&](const Stage& stage) { return stage.statement == &statement; };
  const auto found = std::find_if(stages.begin(), stages.end(), is_this);
  return found == stages.end() ? nullptr : &*found;
}

bool TaskPlan::shares_rounds() const {
  return std::any_of(stages.begin(), stages.end(), [](auto& s) { return s.rounds.has_value(); });
}

TaskPlan plan_tasks(ir::Program& program, ir::Expr task, std::vector<const ir::TaskArray*> outputs,
                    const Target& target, double task_count, Wishes wishes) {
  remove_dead_code(program);
  VectorSet stored = choose_stored(program, target, task_count);
  store_overwritten(program, stored);
  Fuser(program).fuse(program.body, stored);
  patch_inputs(program);

  const Layout layout = wishes.layout;
  TaskPlan plan;
  plan.layout = layout;
  plan.warp = target.warp;
  plan.outputs = std::move(outputs);
  plan.long_length = forces_stages(layout) ? ir::kMaxRegisterLength + 1 : kLongLength;
  plan.scratch_cells = likely_cells(program.body);
  if (layout == Layout::Automatic || forces_stages(layout)) {
    Stager(plan, target, task_count).plan(program.body);
  }
  StatementSet staged;
  for (const Stage& stage : plan.stages) {
    const Statement& loop = **staged.insert(stage.statement).first;
    if (!stage.rounds) continue;
    plan.helper_cells =
        std::max(plan.helper_cells, likely_cells(loop.body, loop.targets[0]->serial));
  }
  merge_reductions(program.body, staged);
  choose_layout(plan, program.body, target, task_count, wishes.group_size);
  if (plan.group.size > 1) {
    if (!staged.empty()) merge_reductions(program.body, {});
    plan.local_room = local_room(plan.group.size, target, task_count);
  }
  plan.pauses = plan.pauses || pauses_often(layout);
  plan.meters = choose_meters(program.body, pauses_often(layout) ? 0 : kUnmeteredWork);
  plan.work = plan.group.size > 1 ? plan.group.time * static_cast<double>(plan.group.size)
                                  : unshared_work(program.body, plan) + 200;
  for (const Stage& stage : plan.stages) {
    if (stage.always) plan.meters.erase(stage.statement);
  }
  number_stops(plan, program.body);
  write_task_kernels(plan, program, task, target);
  return plan;
}

void allow_pauses(TaskPlan& plan, ir::Program& program, ir::Expr task, const Target& target) {
  plan.pauses = true;
  number_stops(plan, program.body);
  write_task_kernels(plan, program, task, target);
}

}  // namespace clmonte::codegen
