// Writes the statements of a task, with the macros of tasks.cl.
#pragma once

#include <string>
#include <unordered_map>

#include "codegen/barriers.h"
#include "codegen/functions.h"
#include "codegen/loops.h"
#include "codegen/task_plan.h"

namespace clmonte::codegen {

class StatementWriter {
 public:
  // `functions` is null within one of them.
  StatementWriter(Writer& out, LoopWriter& loops, ir::Program& program, const TaskPlan& plan,
                  Functions* functions)
      : out_(out), loops_(loops), program_(program), plan_(plan), functions_(functions) {}

  // The code suspends at each of the plan's stops, and when entered with `resume` set to a stop's
  // number it skips to just after that stop.
  void write(const ir::Block& block);
  // The work of a Reduce or Fill over `extent`. A Reduce leaves it in a variable named `state`.
  void write_loop(const ir::Statement& statement, const Extent& extent);
  bool uses_stream() const { return uses_stream_; }
  // Writes a barrier for the task's group. They are numbered from 1.
  void write_barrier();
  size_t barrier_count() const { return barriers_; }

 private:
  struct StopSpan {
    size_t first = 0;
    size_t last = 0;  // 0 if there is no stop

    std::string holds_resume() const;
  };

  StopSpan stops_in(const ir::Block& block) const;
  void write(const ir::Statement& statement);
  void write_assign(const ir::Statement& statement);
  void write_branch(const ir::Statement& statement);
  void write_scope(const ir::Statement& scope);
  void write_exit(const ir::Statement& statement);
  void write_fail(const ir::Statement& statement);
  void write_store(const ir::Statement& statement);
  void write_call(const ir::Statement& statement);
  void write_whole(const ir::Statement& statement);
  void write_running(const ir::Statement& statement, const ir::Vector& items, const Extent& extent);
  void charge(const ir::Statement& statement, size_t sharers);
  std::vector<Total> start_totals(const ir::Statement& reduce);
  void finish_totals(const ir::Statement& reduce, const std::vector<Total>& totals);
  const ir::Vector& stored_form(const ir::Statement& fill);
  void write_stage(const Stage& stage);
  void make_room(const ir::Statement& statement);
  std::string label(const ir::Statement* scope);
  std::string amount(double value);

  // group_statements.cpp
  // Whether a group runs the code being written, rather than one work item.
  bool together() const { return plan_.group.size > 1 && dealt_ == nullptr; }
  bool is_split(const ir::Statement& statement) const;
  void wait_for(const Accesses& next);
  Extent share_of(const ir::Statement& statement, int unit);
  void split_fill(const ir::Statement& fill);
  void split_filter(const ir::Statement& fill);
  void split_running(const ir::Statement& fill);
  void split_reduce(const ir::Statement& reduce);
  void merge_across(const std::vector<Total>& totals);
  void scan_across(const Total& total);
  void split_rounds(const ir::Statement& loop);

  // function_calls.cpp
  void write_as_function(const ir::Statement& scope);

  // repeats.cpp
  void write_repeat(const ir::Statement& loop);
  void fold_fuel_into_limit(const ir::Statement& loop);
  void write_step_check();
  void write_charge(const ir::Statement& loop);
  void share_out(const Stage& stage);
  void take_in(const Stage& stage);
  std::vector<std::string> expect(const Stage& stage);
  void hand_over(const Stage& stage, const std::vector<std::string>& expected);

  Writer& out_;
  LoopWriter& loops_;
  ir::Program& program_;
  const TaskPlan& plan_;
  Functions* functions_;
  Accesses pending_;  // the group's, since its last barrier
  std::unordered_map<const ir::Statement*, Accesses> pending_at_exits_;  // of each Scope
  size_t barriers_ = 0;
  const ir::Statement* dealt_ = nullptr;    // the loop being written, if its rounds are dealt out
  const SharedRounds* rounds_ = nullptr;    // of the loop being written
  const ir::Statement* limited_ = nullptr;  // the last loop whose fuel is part of its `limit_`
  std::string limit_;
  std::unordered_map<const ir::Statement*, std::string> labels_;
  bool uses_stream_ = false;
  bool counts_steps_ = false;  // that a shared round takes in the task's own stream
};

}  // namespace clmonte::codegen
