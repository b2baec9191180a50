// Compiles and runs the tasks of the apply family. R's task_job() makes the `job`.
#include <cmath>

#include "garray.h"
#include "recording.h"
#include "task_outputs.h"

namespace clmonte {
namespace {

using compiler::CompiledTask;
using Rcpp::Named;

// What decides the plan, beside the task's function.
struct Settings {
  explicit Settings(const Rcpp::List& job)
      : context(&context_of(job["context"])),
        task_count(job["total"]),
        max_steps(job["max_steps"]),
        uses_double(context->uses_double() && Rcpp::as<bool>(job["double"])),
        layout(static_cast<codegen::Layout>(Rcpp::as<int>(job["layout"]))) {}

  auto all() const { return std::tie(context, task_count, max_steps, uses_double, layout); }

  Context* context;
  double task_count;
  double max_steps;
  bool uses_double;
  codegen::Layout layout;
};

// Which tasks to run, and where their values go.
struct Order {
  int64_t first;
  int64_t count;
  StreamState seed;
  bool on_device;
  Rcpp::Function progress;
};

class TaskJob {
 public:
  TaskJob(const Settings& settings, SEXP function, Language& language)
      : settings_(settings),
        context_(*settings.context),
        request_{to_object(function), settings.task_count, settings.max_steps,
                 settings.uses_double},
        session_(language, context_, settings.uses_double, function) {
    compile();
  }

  // Compiles again for as long as tasks break assumptions.
  SEXP run(const Order& order) {
    for (;; compile()) {
      if (SEXP result = try_run(order)) return result;
    }
  }

  // Null if a task broke an assumption.
  SEXP try_run(const Order& order) {
    std::vector<int64_t> rooms;
    for (const compiler::Output& output : task_->outputs) {
      rooms.push_back(static_cast<int64_t>(output.length));
    }
    TaskOutputs outputs(*task_, order.first, order.count, order.on_device);
    tasks::TaskRunner runner(context_, plan_, request_.uses_double, std::move(rooms), order.seed);
    const auto failures = runner.run(order.first, order.count, [&](const tasks::Chunk& chunk) {
      outputs.add(chunk);
      const auto done = static_cast<double>(chunk.first + chunk.count - order.first);
      if (chunk.count != order.count) order.progress(done);
    });
    if (failures.empty()) return outputs.describe(task_->result);
    return refute_assumptions(failures) ? nullptr : describe(failures.front());
  }

  // If this is true, the job may run again wherever serves() is, but can't compile again.
  bool retire() { return session_.finish(); }
  bool serves(const Settings& settings, SEXP function) {
    return settings.all() == settings_.all() && session_.matches(function);
  }

  SEXP explain() {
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
                                request_.task_count, settings_.layout);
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

  Settings settings_;
  Context& context_;
  compiler::Request request_;
  Recording session_;
  compiler::Decisions decisions_;
  std::unique_ptr<CompiledTask> task_;
  codegen::TaskPlan plan_;
};

}  // namespace
}  // namespace clmonte

// Runs `count` tasks after the first `skipped`. The environment `memory` keeps the last job.
// [[Rcpp::export(rng = false)]]
SEXP run_task_job(const Rcpp::List& job, SEXP language, const Rcpp::Environment& memory,
                  double skipped, double count, bool on_device, const Rcpp::Function& progress) {
  using namespace clmonte;
  const Settings settings(job);
  const Order order{static_cast<int64_t>(skipped), static_cast<int64_t>(count),
                    state_of(Rcpp::IntegerVector(job["seed"]).begin()), on_device, progress};
  const Rcpp::RObject last(memory.get("last_job"));
  if (!last.isNULL() && Rcpp::XPtr<TaskJob>(last)->serves(settings, job["fun"])) {
    if (SEXP result = Rcpp::XPtr<TaskJob>(last)->try_run(order)) return result;
  }
  auto fresh = std::make_unique<TaskJob>(settings, job["fun"], *Rcpp::XPtr<Language>(language));
  const Rcpp::RObject result(fresh->run(order));
  if (fresh->retire()) memory.assign("last_job", Rcpp::XPtr<TaskJob>(fresh.release()));
  return result;
}

// The start of the stream that is `count` after the one at `seed`.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector later_stream(const Rcpp::IntegerVector& seed, double count) {
  const auto state =
      clmonte::advance_streams(clmonte::state_of(seed.begin()), static_cast<uint64_t>(count));
  return {state.begin(), state.end()};
}

// [[Rcpp::export(rng = false)]]
SEXP explain_task_job(const Rcpp::List& job, SEXP language) {
  using namespace clmonte;
  return TaskJob(Settings(job), job["fun"], *Rcpp::XPtr<Language>(language)).explain();
}
