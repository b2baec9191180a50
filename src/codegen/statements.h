// Writes the statements of a task, with the macros of tasks.cl.
#pragma once

#include <string>
#include <unordered_map>

#include "codegen/loops.h"
#include "codegen/task_plan.h"

namespace clmonte::codegen {

class StatementWriter {
 public:
  StatementWriter(Writer& out, LoopWriter& loops, const TaskPlan& plan);

  // Where the plan has stages, the code suspends at each, and when entered with `resume` set to a
  // stage's number it skips to just after that stage.
  void write(const ir::Block& block);
  // The work of a Reduce or Fill over `extent`. A Reduce leaves it in a variable named `state`.
  void write_loop(const ir::Statement& statement, const Extent& extent);
  bool uses_stream() const { return uses_stream_; }

 private:
  struct StageSpan {
    size_t first = 0;
    size_t last = 0;  // 0 if there is no stage

    std::string holds_resume() const;
  };

  StageSpan stages_in(const ir::Block& block) const;
  void write(const ir::Statement& statement);
  void write_assign(const ir::Statement& statement);
  void write_branch(const ir::Statement& statement);
  void write_repeat(const ir::Statement& statement);
  void write_fail(const ir::Statement& statement);
  void write_whole(const ir::Statement& statement);
  void write_stage(const ir::Statement& statement, size_t number);
  void make_room(const ir::Statement& statement);
  std::string label(const ir::Statement* scope);

  Writer& out_;
  LoopWriter& loops_;
  const TaskPlan& plan_;
  std::unordered_map<const ir::Statement*, size_t> stage_numbers_;
  std::unordered_map<const ir::Statement*, std::string> labels_;
  bool uses_stream_ = false;
};

}  // namespace clmonte::codegen
