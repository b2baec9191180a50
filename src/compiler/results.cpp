#include "compiler/results.h"

#include "compiler/evaluator.h"
#include "compiler/whole_numbers.h"
#include "ir/walk.h"

namespace clmonte::compiler {
namespace {

// Each output takes two of a kernel's arguments.
constexpr size_t kMaxOutputs = 100;
constexpr double kGuessedLength = 32;
// With more tasks, to copy a word for each would cost time that shows.
constexpr double kFewTasks = 65536;

}  // namespace

Result ResultWriter::write(Ref value) {
  value = as_r_has_it(e_, value, task_.outputs.size());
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
  if (task_.outputs.size() > kMaxOutputs)
    b_.refuse("Its result has more than " + std::to_string(kMaxOutputs) + " parts.");
  return result;
}

int ResultWriter::add(ir::Type type, double length, int length_output) {
  const int number = static_cast<int>(task_.outputs.size());
  const ir::Type stored = type == ir::Type::Index ? ir::Type::Integer : type;
  task_.outputs.push_back({b_.program.output(stored, number), length, length_output});
  return number;
}

int ResultWriter::write_scalar(Expr x) {
  const int number = add(x->type, 1, -1);
  const ir::TaskArray* array = task_.outputs[number].array;
  b_.emit(ir::Statement::Store, {b_.index(0), b_.program.convert(x, array->type)})->array = array;
  return number;
}

int ResultWriter::write_data(Ref value) {
  if (value->scalar != nullptr) return write_scalar(value->scalar);
  Expr length = b_.length(value);
  const ir::Range& range = length->range;
  const int lengths = range.is_point() ? -1 : write_scalar(length);
  const bool tight = ir::has_bound(length) && range.hi <= std::max(4 * range.lo, 4096.0);
  const int number =
      add(value->type(), tight ? range.hi : std::max(range.lo, kGuessedLength), lengths);
  const ir::TaskArray* array = task_.outputs[number].array;
  b_.fill(array, b_.as_vector(value, array->type));
  return number;
}

// Whether the bits are collected is a parameter, so the first warning needs no new kernel.
void ResultWriter::write_warnings(Expr bits, bool collects) {
  Expr wanted = b_.program.parameter(ir::Type::Logical, collects ? 1 : 0);
  ir::Statement* choice = b_.emit(ir::Statement::If, {wanted});
  {
    const Temporarily<ir::Block*> inside(b_.block, &choice->body);
    task_.warning_output = write_scalar(bits);
    task_.outputs.back().length = collects ? 1 : 0;
  }
  const Temporarily<ir::Block*> inside(b_.block, &choice->otherwise);
  Failure warned;
  warned.assumption = kQuietTask;
  ir::Statement* test = b_.emit(ir::Statement::If, {b_.program.convert(bits, ir::Type::Logical)});
  const Temporarily<ir::Block*> within(b_.block, &test->body);
  try {
    b_.fail(warned);
  } catch (const Unreachable&) {
    return;
  }
}

void ResultWriter::write_journal(double task_count) {
  const Journal& journal = e_.journal;
  task_.value_outputs = task_.outputs.size();
  const bool has_events = !journal.events.empty();
  if (!journal.warnings.empty() || e_.decisions.keeps_going) {
    const bool was_warned = e_.decisions.refuted.count(kQuietTask) != 0;
    write_warnings(b_.lower(journal.variable("warnings"))->scalar,
                   has_events || was_warned || task_count <= kFewTasks);
  }
  for (const char* name : {"integers", "reals"}) {
    Ref log = has_events ? journal.variable(name) : nullptr;
    const bool is_written = log != nullptr && log->kind == Value::Atomic;
    task_.log_outputs.push_back(is_written ? write_data(log) : -1);
  }
}

}  // namespace clmonte::compiler
