#include "compiler/compile.h"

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

}  // namespace

std::unique_ptr<CompiledTask> compile_task(Host& host, const Request& request,
                                           Decisions& decisions) {
  for (;;) {
    auto task = std::make_unique<CompiledTask>(host, request.uses_double);
    try {
      compile(*task, request, decisions);
      return task;
    } catch (const Restart&) {
      continue;
    }
  }
}

std::vector<std::string> native_names() {
  std::set<std::string> names;
  for (const auto& entry : forms()) names.insert(entry.first);
  for (const auto& entry : object_primitives()) names.insert(entry.first);
  for (const auto& entry : vector_primitives()) names.insert(entry.first);
  for (const ir::Operation& row : ir::operations()) names.insert(row.name);
  return {names.begin(), names.end()};
}

}  // namespace clmonte::compiler
