// Compiles and runs the tasks of the apply family. R's task_job() makes the `job`.
#include <bitset>
#include <chrono>
#include <cmath>

#include "exports_tasks.h"
#include "glue/arrays/garray.h"
#include "glue/tasks/journal.h"
#include "glue/tasks/outputs.h"
#include "glue/tasks/reports.h"

namespace clmonte {
namespace {

using compiler::CompiledTask;
using Rcpp::Named;

// R runs a task of fewer instructions sooner than it makes one call for it. With many tasks that
// shows.
constexpr double kTinyWork = 500;
constexpr double kManyTasks = 10000;

// What decides the plan, beside the task's function.
struct Settings {
  explicit Settings(const Rcpp::List& job)
      : context(&context_of(job["context"])),
        task_count(job["total"]),
        max_steps(job["max_steps"]),
        uses_double(context->uses_double() && Rcpp::as<bool>(job["double"])),
        layout(static_cast<codegen::Layout>(Rcpp::as<int>(job["layout"]))),
        group_size(Rcpp::as<size_t>(job["group_size"])),
        has_help(job.containsElementNamed("fallback") && Rcpp::as<bool>(job["fallback"])) {}

  compiler::Sharing sharing() const {
    const codegen::Target target = tasks::target_of(*context);
    const bool lanes = target.lanes > 1 && layout < codegen::Layout::Groups;
    if (forces_stages(layout)) return {ir::kInfinity, 256, lanes};
    if (layout != codegen::Layout::Automatic) return {0, 0, lanes};
    return {static_cast<double>(target.items_at_once()) / task_count, 65536, lanes};
  }

  auto all() const {
    return std::tie(context, task_count, max_steps, uses_double, layout, group_size, has_help);
  }

  Context* context;
  double task_count;
  double max_steps;
  bool uses_double;
  codegen::Layout layout;
  size_t group_size;
  bool has_help;
};

// Which tasks to run, and where their values go.
struct Order {
  int64_t first;
  int64_t count;
  StreamState seed;
  bool on_device;
  Rcpp::Function progress;
  bool may_pause = false;  // the run may end early, with a full journal
};

struct JournalFull {};

class TaskJob {
 public:
  TaskJob(const Settings& settings, SEXP function, Language& language)
      : settings_(settings),
        context_(*settings.context),
        request_{to_object(function), settings.task_count, settings.max_steps, settings.uses_double,
                 settings.sharing()},
        session_(language, context_, settings.uses_double, function) {
    if (settings.has_help) decisions_.help = compiler::Help::Given;
    compile();
  }

  // Runs the tasks again, now that R has made the calls that they waited for.
  SEXP resume(const Rcpp::List& answers, const Order& order) {
    for (R_xlen_t k = 0; k < answers.size(); ++k) {
      SEXP given = answers[k];
      if (given != R_NilValue) decisions_.answers[k].second = session_.keep(given);
    }
    compile();
    return run(order);
  }

  // Compiles again for as long as tasks break assumptions.
  SEXP run(const Order& order) {
    for (;; compile()) {
      if (tasks::lower_limits(target_, context_, plan_)) continue;
      if (SEXP result = try_run(order)) return result;
    }
  }

  // Null if a task broke an assumption.
  SEXP try_run(const Order& order) {
    TaskOutputs outputs(*task_, order.first, order.count, order.on_device);
    JournalReader journal(*task_, session_);
    const auto start = std::chrono::steady_clock::now();
    int64_t done = 0;
    const auto deliver = [&](const tasks::Chunk& chunk) {
      outputs.add(chunk);
      journal.add(chunk);
      done += chunk.count;
      // Setting up a progress bar would double the time of a quick call.
      const bool slow = std::chrono::steady_clock::now() - start > std::chrono::milliseconds(100);
      if (slow && chunk.count != order.count) order.progress(static_cast<double>(done));
      if (order.may_pause && journal.is_full()) throw JournalFull{};
    };
    const auto run_rest = [&](int64_t end) -> std::vector<tasks::FailureRecord> {
      try {
        return tasks::TaskRunner(context_, plan_, request_.uses_double, order.seed, *learnt_)
            .run(order.first + done, end - order.first - done, deliver);
      } catch (const JournalFull&) {
        return {};
      }
    };
    const auto run_to = [&](int64_t end) {
      std::vector<tasks::FailureRecord> failures = run_rest(end);
      if (failures.empty() || failures.front().number != codegen::kTooLong) return failures;
      allow_pauses(plan_, task_->program, task_->task, target_);
      return run_rest(end);
    };
    const std::vector<tasks::FailureRecord> failures = run_to(order.first + order.count);
    if (!failures.empty() && learns_from(failures)) return nullptr;
    // What the tasks before a failure have to say comes first.
    if (!failures.empty() && !task_->events.empty()) run_to(failures.front().task);
    const bool fails =
        !failures.empty() && (task_->events.empty() || order.first + done == failures.front().task);
    Rcpp::List result(fails ? describe_failure(*task_, failures.front())
                            : outputs.describe(task_->result));
    const Rcpp::List warnings = journal.warnings();
    if (warnings.size() != 0) result["warnings"] = warnings;
    if (task_->events.empty()) return result;
    result["journal"] = journal.entries();
    std::vector<std::string> left;
    for (const compiler::Obstacle& obstacle : decisions_.obstacles) left.push_back(obstacle.code);
    result["left"] = left;
    result["count"] = static_cast<double>(done);
    return result;
  }

  // Unlike run(), this goes on after a task fails: a span that holds a failure runs again task by
  // task. If the compiler then refuses to go without an assumption, its tasks get no result.
  Rcpp::List run_spans(std::vector<Order> pending) {
    Rcpp::List results;
    for (;;) {
      std::vector<Order> deferred;
      for (size_t k = 0; k < pending.size(); ++k) {
        const Order order = pending[k];
        SEXP tried = try_run(order);
        const Rcpp::List result(tried != nullptr ? tried : R_NilValue);
        if (order.count > 1 && (tried == nullptr || result.containsElementNamed("failed"))) {
          for (int64_t task = order.first; task < order.first + order.count; ++task) {
            pending.push_back({task, 1, order.seed, false, order.progress});
          }
        } else if (tried == nullptr) {
          deferred.push_back(order);
        } else {
          const Rcpp::Range numbers(order.first + 1, order.first + order.count);
          results.push_back(Rcpp::List::create(Named("tasks") = numbers, Named("result") = result));
        }
      }
      pending = std::move(deferred);
      if (pending.empty() || !compiles()) return results;
    }
  }

  size_t unshared_loops() const { return std::bitset<64>(learnt_->unshared).count(); }

  // If this is true, the job may run again wherever serves() is, but can't compile again.
  bool retire() { return can_keep_events(*task_, session_) && session_.finish(); }
  bool may_wait() const { return !decisions_.answers.empty(); }
  bool serves(const Settings& settings, SEXP function) {
    return settings.all() == settings_.all() && session_.matches(function);
  }

  SEXP explain() { return describe_plan(*task_, plan_, decisions_, context_); }

 private:
  void compile() {
    task_ = compile_task(session_, request_, decisions_);
    std::vector<const ir::TaskArray*> outputs;
    for (const compiler::Output& output : task_->outputs) outputs.push_back(output.array);
    plan_ = codegen::plan_tasks(task_->program, task_->task, std::move(outputs), target_,
                                request_.task_count, {settings_.layout, settings_.group_size});
    const bool is_tiny = plan_.work < kTinyWork && plan_.stages.empty() && plan_.meters.empty();
    if (is_tiny && request_.task_count >= kManyTasks && !decisions_.obstacles.empty() &&
        !may_wait())
      throw compiler::Refusal(decisions_.obstacles);
    learnt_.emplace(plan_, target_);
    for (const compiler::Output& output : task_->outputs) {
      learnt_->rooms.push_back(static_cast<int64_t>(output.length));
    }
  }

  bool compiles() {
    try {
      compile();
      return true;
    } catch (const Error& error) {
      if (error.kind() != "unsupported") throw;
      return false;
    }
  }

  // False if the first failure is the task's own.
  bool learns_from(const std::vector<tasks::FailureRecord>& records) {
    const std::vector<compiler::Failure>& failures = task_->builder.failures;
    for (const tasks::FailureRecord& record : records) {
      if (record.number < 0) continue;
      if (const auto& site = failures[record.number].assumption) decisions_.refuted.insert(*site);
    }
    const compiler::Failure& first = failures[records.front().number];
    if (first.kind != "unsupported" || !settings_.has_help || decisions_.keeps_going)
      return first.assumption.has_value();
    decisions_.keeps_going = decisions_.has_journal = true;
    return true;
  }

  Settings settings_;
  Context& context_;
  codegen::Target target_ = tasks::target_of(context_);
  compiler::Request request_;
  Recording session_;
  compiler::Decisions decisions_;
  std::unique_ptr<CompiledTask> task_;
  codegen::TaskPlan plan_;
  std::optional<tasks::Experience> learnt_;
};

}  // namespace
}  // namespace clmonte

// Runs `count` tasks after the first `skipped`. The environment `memory` keeps the last job.
SEXP run_task_job(const Rcpp::List& job, SEXP language, const Rcpp::Environment& memory,
                  double skipped, double count, bool on_device, const Rcpp::Function& progress) {
  using namespace clmonte;
  const Settings settings(job);
  const Order order{static_cast<int64_t>(skipped),
                    static_cast<int64_t>(count),
                    state_of(Rcpp::IntegerVector(job["seed"]).begin()),
                    on_device,
                    progress,
                    true};
  const Rcpp::RObject last(memory.get("last_job"));
  if (!last.isNULL() && Rcpp::XPtr<TaskJob>(last)->serves(settings, job["fun"])) {
    if (SEXP result = Rcpp::XPtr<TaskJob>(last)->try_run(order)) return result;
  }
  auto fresh = std::make_unique<TaskJob>(settings, job["fun"], *Rcpp::XPtr<Language>(language));
  Rcpp::List result(fresh->run(order));
  if (fresh->may_wait()) {
    result["compiled"] = Rcpp::XPtr<TaskJob>(fresh.release());
  } else if (fresh->retire()) {
    memory.assign("last_job", Rcpp::XPtr<TaskJob>(fresh.release()));
  }
  return result;
}

// `compiled` is from the result of run_task_job(). R/task-calls.R makes the `answers`.
SEXP resume_task_job(const Rcpp::List& job, SEXP compiled, const Rcpp::List& answers,
                     double skipped, double count) {
  using namespace clmonte;
  const Order order{static_cast<int64_t>(skipped), static_cast<int64_t>(count),
                    state_of(Rcpp::IntegerVector(job["seed"]).begin()), false,
                    Rcpp::Function("invisible")};
  return Rcpp::XPtr<TaskJob>(compiled)->resume(answers, order);
}

// For tests: a list of `tasks` and their `result`, whether they fail or not. The tasks run in spans
// of the given `counts`, on as few kernels as their assumptions allow.
SEXP run_task_spans(const Rcpp::List& job, SEXP language, const Rcpp::IntegerVector& counts) {
  using namespace clmonte;
  const StreamState seed = state_of(Rcpp::IntegerVector(job["seed"]).begin());
  const Rcpp::Function no_progress("invisible");
  std::vector<Order> spans;
  int64_t first = 0;
  for (const int count : counts) {
    spans.push_back({first, count, seed, false, no_progress});
    first += count;
  }
  return TaskJob(Settings(job), job["fun"], *Rcpp::XPtr<Language>(language)).run_spans(spans);
}

// For tests: how many loops of that last job proved to need their rounds in order.
double unshared_loops(const Rcpp::Environment& memory) {
  return static_cast<double>(
      Rcpp::XPtr<clmonte::TaskJob>(memory.get("last_job"))->unshared_loops());
}

// The start of the stream that is `count` after the one at `seed`.
Rcpp::IntegerVector later_stream(const Rcpp::IntegerVector& seed, double count) {
  const auto state =
      clmonte::advance_streams(clmonte::state_of(seed.begin()), static_cast<uint64_t>(count));
  return {state.begin(), state.end()};
}

SEXP explain_task_job(const Rcpp::List& job, SEXP language) {
  using namespace clmonte;
  return TaskJob(Settings(job), job["fun"], *Rcpp::XPtr<Language>(language)).explain();
}
