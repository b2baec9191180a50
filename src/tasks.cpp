// Compiles and runs the tasks of the apply family. R's task_job() makes the `job`.
#include <cmath>

#include "garray.h"
#include "session.h"
#include "task_outputs.h"

namespace clmonte {
namespace {

using compiler::CompiledTask;
using Rcpp::Named;

StreamState state_of(const Rcpp::IntegerVector& words) {
  StreamState state{};
  std::copy_n(words.begin(), state.size(), state.begin());
  return state;
}

class TaskJob {
 public:
  explicit TaskJob(const Rcpp::List& job, SEXP language)
      : context_(context_of(job["context"])),
        request_{to_object(job["fun"]), job["total"], job["max_steps"],
                 context_.uses_double() && Rcpp::as<bool>(job["double"])},
        layout_(static_cast<codegen::Layout>(Rcpp::as<int>(job["layout"]))),
        session_(*Rcpp::XPtr<Language>(language), context_, request_.uses_double) {}

  SEXP run(int64_t first, int64_t count, const StreamState& seed, bool on_device,
           const Rcpp::Function& progress) {
    for (;;) {
      compile();
      std::vector<int64_t> rooms;
      for (const compiler::Output& output : task_->outputs)
        rooms.push_back(static_cast<int64_t>(output.length));
      TaskOutputs outputs(*task_, first, count, on_device);
      tasks::TaskRunner runner(context_, plan_, request_.uses_double, std::move(rooms), seed);
      const auto failures = runner.run(first, count, [&](const tasks::Chunk& chunk) {
        outputs.add(chunk);
        if (chunk.count != count) progress(static_cast<double>(chunk.first + chunk.count - first));
      });
      if (failures.empty()) return outputs.describe(task_->result);
      if (!refute_assumptions(failures)) return describe(failures.front());
    }
  }

  SEXP explain() {
    compile();
    Rcpp::NumericVector pieces;
    for (const codegen::Stage& stage : plan_.stages)
      pieces.push_back(static_cast<double>(stage.pieces));
    double result_bytes = 0;
    for (const compiler::Output& output : task_->outputs) {
      const ElementType type = tasks::element_type(output.array->type, request_.uses_double);
      result_bytes += output.length * static_cast<double>(element_size(type));
    }
    return Rcpp::List::create(Named("device") = context_.device().name,
                              Named("double") = request_.uses_double, Named("pieces") = pieces,
                              Named("scratch_bytes") = 8 * plan_.scratch_cells,
                              Named("result_bytes") = result_bytes, Named("kernel") = plan_.source);
  }

 private:
  void compile() {
    task_ = compile_task(session_, request_, decisions_);
    std::vector<const ir::Array*> outputs;
    for (const compiler::Output& output : task_->outputs) outputs.push_back(output.array);
    const DeviceInfo& device = context_.device();
    plan_ = codegen::plan_tasks(task_->program, task_->task, std::move(outputs),
                                {device.is_gpu, context_.lanes(), device.compute_units},
                                request_.task_count, layout_);
  }

  // False if the first failure is the task's own.
  bool refute_assumptions(const std::vector<tasks::FailureRecord>& records) {
    const std::vector<compiler::Failure>& failures = task_->builder.failures;
    for (const tasks::FailureRecord& record : records) {
      if (record.number < 0) continue;
      if (const auto& site = failures[record.number].assumption) decisions_.refuted.insert(*site);
    }
    return failures[records.front().number].assumption.has_value();
  }

  SEXP describe(const tasks::FailureRecord& record) {
    const compiler::Failure& failure = task_->builder.failures[record.number];
    Rcpp::List values;
    for (size_t i = 0; i < failure.values.size(); ++i) {
      const compiler::Value& value = *failure.values[i];
      const double number = tasks::read_cell(record.cells[i], value.type(), request_.uses_double);
      if (value.text == compiler::Text::Label && !std::isnan(number)) {
        values.push_back(session_.text(session_.strings(), static_cast<size_t>(number) - 1));
      } else {
        const compiler::Mode mode =
            value.type() == ir::Type::Index ? compiler::Mode::Real : task_->builder.mode(&value);
        values.push_back(to_sexp(session_.make(std::min(mode, compiler::Mode::Real), number)));
      }
    }
    return Rcpp::List::create(
        Named("failed") = static_cast<double>(record.task + 1), Named("kind") = failure.kind,
        Named("message") = failure.message, Named("values") = values,
        Named("place") = failure.place,
        Named("call") = failure.call != nullptr ? session_.deparse(failure.call->object) : "");
  }

  Context& context_;
  compiler::Request request_;
  codegen::Layout layout_;
  Session session_;
  compiler::Decisions decisions_;
  std::unique_ptr<CompiledTask> task_;
  codegen::TaskPlan plan_;
};

}  // namespace
}  // namespace clmonte

// Runs `count` tasks after the first `skipped`.
// [[Rcpp::export(rng = false)]]
SEXP run_task_job(const Rcpp::List& job, SEXP language, double skipped, double count,
                  bool on_device, const Rcpp::Function& progress) {
  const clmonte::StreamState seed = clmonte::state_of(job["seed"]);
  return clmonte::TaskJob(job, language)
      .run(static_cast<int64_t>(skipped), static_cast<int64_t>(count), seed, on_device, progress);
}

// The start of the stream that is `count` after the one at `seed`.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector later_stream(const Rcpp::IntegerVector& seed, double count) {
  const auto state =
      clmonte::advance_streams(clmonte::state_of(seed), static_cast<uint64_t>(count));
  return {state.begin(), state.end()};
}

// [[Rcpp::export(rng = false)]]
SEXP explain_task_job(const Rcpp::List& job, SEXP language) {
  return clmonte::TaskJob(job, language).explain();
}
