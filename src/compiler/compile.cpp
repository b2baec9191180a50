#include "compiler/compile.h"

#include "base/error.h"
#include "compiler/evaluator.h"
#include "compiler/primitives.h"
#include "compiler/whole_numbers.h"
#include "ir/walk.h"

namespace clmonte::compiler {
namespace {

// Each output takes two of a kernel's arguments.
constexpr size_t kMaxOutputs = 100;
constexpr double kGuessedLength = 32;

class ResultWriter {
 public:
  ResultWriter(Evaluator& e, CompiledTask& task)
      : e_(e), b_(task.builder), outputs_(task.outputs) {}

  Result write(Ref value) {
    if (is_open(value)) value = e_.calls.apply_builtin(".fixed", {{"", value}}, outputs_.size());
    refuse_if_withheld(value);
    for (Ref field : value->fields) refuse_if_withheld(field);
    if (value->attributes.count(kOrder) != 0) {
      value = e_.calls.apply_builtin(".laid_out", {{"", value}}, outputs_.size());
    }
    Result result;
    if (value->kind == Value::Host && b_.mode(value) != Mode::Function) {
      result.constant = value->object;
      return result;
    }
    if (value->attributes.count(".im") != 0 || value->attributes.count("row.names") != 0)
      value = b_.lower(e_.calls.apply_builtin(".as_result", {{"", value}}, outputs_.size()));
    if (value->kind != Value::Atomic && value->kind != Value::List) {
      b_.refuse(
          "A task must return a vector, a matrix, or a list of those, of one kind on all paths.");
    }
    if (value->kind == Value::Atomic) result.data = write_data(require_exact(b_, value));
    result.text = value->text;
    if (value->tag->range.is_point()) {
      result.mode = static_cast<Mode>(value->tag->range.lo);
    } else {
      result.tag_output = write_scalar(value->tag);
    }
    for (Ref field : value->fields) result.fields.push_back(write(field));
    for (const auto& [name, attribute] : value->attributes) {
      result.attributes.emplace_back(name, write(attribute));
    }
    return result;
  }

 private:
  void refuse_if_withheld(Ref part) const {
    if (part->kind != Value::Withheld) return;
    b_.refuse("A task can't return a whole fit, test or `dist`, as its part `" + part->name +
              "` is not computed. Return the parts that you need.");
  }

  int add(ir::Type type, double length, int length_output) {
    if (outputs_.size() == kMaxOutputs) {
      b_.refuse("Its result has more than " + std::to_string(kMaxOutputs) + " parts.");
    }
    const int number = static_cast<int>(outputs_.size());
    const ir::Type stored = type == ir::Type::Index ? ir::Type::Integer : type;
    outputs_.push_back({b_.program.output(stored, number), length, length_output});
    return number;
  }

  int write_scalar(Expr x) {
    const int number = add(x->type, 1, -1);
    const ir::TaskArray* array = outputs_[number].array;
    b_.emit(ir::Statement::Store, {b_.index(0), b_.program.convert(x, array->type)})->array = array;
    return number;
  }

  int write_data(Ref value) {
    if (value->scalar != nullptr) return write_scalar(value->scalar);
    Expr length = b_.length(value);
    const ir::Range& range = length->range;
    const int lengths = range.is_point() ? -1 : write_scalar(length);
    const bool tight = ir::has_bound(length) && range.hi <= std::max(4 * range.lo, 4096.0);
    const int number =
        add(value->type(), tight ? range.hi : std::max(range.lo, kGuessedLength), lengths);
    b_.fill(outputs_[number].array, b_.as_vector(value, outputs_[number].array->type));
    return number;
  }

  Evaluator& e_;
  Builder& b_;
  std::vector<Output>& outputs_;
};

void compile(CompiledTask& task, const Request& request, Decisions& decisions) {
  Builder& b = task.builder;
  Evaluator evaluator(b, decisions, request.max_steps, request.sharing);
  task.task =
      b.program.variable(ir::Type::Index, {0, std::max(request.task_count - 1, 0.0), false});
  Ref number = b.scalar(b.call("+", {task.task, b.index(1)}));
  try {
    Ref function = evaluator.calls.as_function(b.from_host(request.function, false), "");
    task.result =
        ResultWriter(evaluator, task).write(evaluator.calls.apply(function, {{"", number}}, 0));
  } catch (const Unreachable&) {
    // Every task fails. Running them tells how the first one does.
    task.result.constant = b.null()->object;
  }
}

// Null if it is refused only, perhaps, for the sake of `expects_na`.
std::unique_ptr<CompiledTask> settled_task(Host& host, const Request& request, Decisions& decisions,
                                           bool expects_na) {
  for (;;) {
    auto task = std::make_unique<CompiledTask>(host, request.uses_double);
    task->builder.expects_na = expects_na;
    try {
      compile(*task, request, decisions);
      return task;
    } catch (const Restart&) {
      continue;
    } catch (const Error& error) {
      if (error.kind() != "unsupported") throw;
      if (task->builder.allows_for_na) return nullptr;
      if (decisions.met_unknown && decisions.all_known) {
        decisions.all_known = false;
        continue;
      }
      if (decisions.choices.empty()) throw;
      // An arm that no task takes may be to blame.
      decisions.refuted.insert(decisions.choices.begin(), decisions.choices.end());
      decisions.choices.clear();
    }
  }
}

// The assumptions, and the checks in every round of a loop that its condition is not NA.
size_t assumptions_in(const CompiledTask& task) {
  size_t count = 0;
  for_each_statement(task.program.body, [&](const ir::Statement& statement) {
    const bool fails = statement.kind == ir::Statement::Fail;
    if (fails && task.builder.failures[statement.failure].assumption) ++count;
    if (statement.step_limit == nullptr) return;
    for_each_statement(statement.body, [&](const ir::Statement& part) {
      const bool checks = part.kind == ir::Statement::Fail;
      if (checks && task.builder.failures[part.failure].message == kMissingCondition) ++count;
    });
  });
  return count;
}

}  // namespace

// Code that only assumes that there is no NA is compiled again when it meets one. Allowing for NA
// would then save no build, and only add checks.
std::unique_ptr<CompiledTask> compile_task(Host& host, const Request& request,
                                           Decisions& decisions) {
  auto general = settled_task(host, request, decisions, true);
  if (general && (!general->builder.allows_for_na || assumptions_in(*general) == 0)) return general;
  auto fitted = settled_task(host, request, decisions, false);
  const bool serves_both = general && assumptions_in(*general) <= assumptions_in(*fitted);
  return serves_both ? std::move(general) : std::move(fitted);
}

std::vector<std::string> native_names() {
  std::set<std::string> names;
  for (const auto& entry : forms()) names.insert(entry.first);
  for (const auto& entry : object_primitives()) names.insert(entry.first);
  for (const auto& entry : vector_primitives()) names.insert(entry.first);
  for (const auto& entry : update_primitives()) names.insert(entry.first);
  for (const ir::Operation& row : ir::operations()) names.insert(row.name);
  return {names.begin(), names.end()};
}

}  // namespace clmonte::compiler
