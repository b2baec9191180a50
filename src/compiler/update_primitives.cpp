// The primitives that change a stored vector in place. docs/architecture.md describes each.
#include "compiler/evaluator.h"
#include "compiler/primitives.h"
#include "compiler/whole_numbers.h"

namespace clmonte::compiler {
namespace {

using ir::Node;
using ir::Statement;
using ir::TaskArray;
using ir::Type;

// An array that holds `x` and may be overwritten: its own, if nothing has written that since.
// Without a `length`, it is in scratch memory.
const TaskArray* writable(Builder& b, Ref x, Type type, Expr length) {
  if (b.state.current.count(x->vector) != 0) {
    const TaskArray* own = x->vector->array;
    if (own->type == type && (own->place == TaskArray::Scratch || length == b.length(x)))
      return own;
  }
  const TaskArray* fresh = b.program.array(type, length);
  if (b.length(x) != b.index(0)) b.fill(fresh, b.as_vector(x, type));
  return fresh;
}

Ref updated(Builder& b, Ref old, Ref item, const TaskArray* array, Expr length) {
  const ir::Vector* view = b.fresh_view(array, length, old->range().hull(item->range()));
  return b.with_tag(b.vector(view), b.call(".pmax", {old->tag, item->tag}),
                    std::max(old->text, item->text));
}

Ref put(const Call& x) {
  Builder& b = x.b;
  Ref old = b.atomic(x[0]);
  Ref item = b.atomic(x[2]);
  const Type type = std::max(old->type(), item->type());
  Expr offset = offset_of(b, scalar_of(b, whole(b, x[1])));
  Expr element = b.program.convert(scalar_of(b, stored(b, item, type)), type);
  const TaskArray* array = writable(b, old, type, b.length(old));
  b.emit(Statement::Store, {offset, element})->array = array;
  return updated(b, old, item, array, b.length(old));
}

Ref put_run(const Call& x) {
  Builder& b = x.b;
  Ref old = b.atomic(x[0]);
  Ref items = b.atomic(x[2]);
  const Type type = std::max(old->type(), items->type());
  Expr offset = offset_of(b, scalar_of(b, x[1]));
  const TaskArray* array = writable(b, old, type, b.length(old));
  b.fill(array, b.as_vector(items, type));
  b.block->back()->values = {offset};
  return updated(b, old, items, array, b.length(old));
}

// The new elements are whatever the memory held, so the caller must put them all.
Ref grow(const Call& x) {
  Builder& b = x.b;
  Ref old = b.atomic(x[0]);
  Expr length = extent(b, x[1]);
  const TaskArray* array = writable(b, old, old->type(), length);
  if (length != b.length(old)) b.emit(Statement::Grow, {length})->array = array;
  return updated(b, old, old, array, length);
}

Ref running(const Call& x) {
  Builder& b = x.b;
  const ir::Reduction& reduction = ir::find_reduction(b.known_string(x[1]));
  const ir::Vector* items = b.as_vector(b.atomic(x[0]), reduction.operand);
  const TaskArray* array = b.program.array(reduction.result, items->length);
  b.fill(array, items);
  b.block->back()->reduction = &reduction;
  const ir::Range range = reduction.range(items->range, {1, items->length->range.hi, false});
  return b.vector(b.fresh_view(array, items->length, range));
}

// Whether a routine can read the vector where it is, or where the planner will store it.
bool is_readable(const Builder& b, const ir::Vector& vector) {
  if (vector.kind == ir::Vector::Read) {
    return vector.input.storage == ir::Storage::Double && b.program.uses_double();
  }
  const bool may_be_registers = vector.span->kind == Node::Constant;
  if (vector.kind == ir::Vector::View) {
    return vector.array->place == TaskArray::Scratch && !may_be_registers;
  }
  return vector.element->reads && !may_be_registers;
}

// A vector as the operand of a routine: its element at every position.
Expr operand(Builder& b, Ref x) {
  const ir::Vector* vector = b.as_vector(x, x->type());
  while (vector->kind == ir::Vector::Map && vector->element->kind == Node::At &&
         vector->element->args[0]->kind == Node::Position) {
    vector = vector->element->vector;
  }
  if (!is_readable(b, *vector)) {
    const TaskArray* copy = b.program.array(x->type(), nullptr);
    b.fill(copy, b.as_vector(x, x->type()));
    // A length that is no constant keeps a further copy out of registers.
    const Expr length = b.program.variable(Type::Index, b.length(x)->range);
    b.emit(Statement::Assign, {b.length(x)})->targets = {length};
    vector = b.fresh_view(copy, length, x->range());
  }
  return b.program.at(vector, b.program.position());
}

// .routine(name, work, x, vectors, ...)
Ref routine(const Call& x) {
  Builder& b = x.b;
  std::vector<Expr> values = {extent(b, x[1])};
  for (const auto& field : named_fields(b, x[3]))
    values.push_back(operand(b, b.atomic(field.second)));
  for (size_t i = 4; i < x.args.size(); ++i) values.push_back(scalar_of(b, x[i]));
  Ref old = b.atomic(x[2]);
  const TaskArray* array = writable(b, old, old->type(), nullptr);
  Statement* statement = b.emit(Statement::Call, values);
  statement->routine = &ir::find_routine(b.known_string(x[0]));
  statement->array = array;
  return b.vector(b.fresh_view(array, b.length(old), {}));
}

}  // namespace

const std::map<std::string, Primitive>& update_primitives() {
  static const std::map<std::string, Primitive> table = {{".put", put},
                                                         {".put_run", put_run},
                                                         {".grow", grow},
                                                         {".running", running},
                                                         {".routine", routine}};
  return table;
}

}  // namespace clmonte::compiler
