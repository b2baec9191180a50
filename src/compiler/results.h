// Writes a task's value, and its journal, to the outputs of its kernel.
#pragma once

#include "compiler/compile.h"
#include "compiler/part.h"

namespace clmonte::compiler {

class ResultWriter {
 public:
  ResultWriter(Evaluator& e, CompiledTask& task) : e_(e), b_(task.builder), task_(task) {}

  Result write(Ref value);
  void write_journal(double task_count);

 private:
  int add(ir::Type type, double length, int length_output);
  int write_scalar(Expr x);
  int write_data(Ref value);
  void write_warnings(Expr bits, bool collects);

  Evaluator& e_;
  Builder& b_;
  CompiledTask& task_;
};

}  // namespace clmonte::compiler
