// Collects the chunks of a run, and tells R how to make the tasks' values from them.
#pragma once

#include <optional>

#include "compiler/compile.h"
#include "glue/glue.h"
#include "tasks/runner.h"

namespace clmonte {

class TaskOutputs {
 public:
  // With `on_device`, the data of the result stays there.
  TaskOutputs(const compiler::CompiledTask& task, int64_t first, int64_t count, bool on_device);

  void add(const tasks::Chunk& chunk);
  // The result, as R/task-results.R reads it.
  SEXP describe(const compiler::Result& result);

 private:
  void add_ragged(size_t output, const tasks::Chunk& chunk);
  SEXP values(int output);
  SEXP shared_or_each(int output);

  const compiler::CompiledTask& task_;
  int64_t first_;
  int64_t count_;
  int device_output_;
  std::optional<Array> on_device_;
  Rcpp::List vectors_;                     // outputs of one length for all tasks
  std::vector<std::vector<char>> ragged_;  // the others
};

}  // namespace clmonte
