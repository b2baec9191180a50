#include "compiler/join.h"

namespace clmonte::compiler {
namespace {

using ir::Type;

bool has_slots(const Shape& shape) {
  return shape.kind == Shape::Atomic || shape.kind == Shape::List;
}

// Calls `visit` with each field and attribute of the shape, and a function that gets that part of a
// lowered value.
template <typename SomeShape, typename Visit>
void for_each_part(Builder& b, SomeShape& shape, const Visit& visit) {
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    visit(shape.fields[i],
          [&b, i](Ref x) { return x->kind == Value::List ? x->fields[i] : b.null(); });
  }
  for (auto& entry : shape.attributes) {
    visit(entry.second, [&b, &entry, &shape](Ref x) {
      if (shape.kind == Shape::List && x->kind != Value::List) return b.marker(Value::Bottom);
      return attribute_or_default(b, x, entry.first);
    });
  }
}

const ir::TaskArray* choose_array(Builder& b, const Shape& shape,
                                  const std::vector<Arrival>& arrivals,
                                  std::set<const ir::TaskArray*>& taken) {
  const ir::TaskArray* fresh = b.program.array(shape.type, shape.length);
  for (const auto& [value, state] : arrivals) {
    if (state->current.count(value->vector) == 0) continue;
    const ir::TaskArray* array = value->vector->array;
    const bool fits = array->type == shape.type && array->place == fresh->place &&
                      array->capacity == fresh->capacity;
    if (fits && taken.insert(array).second) return array;
  }
  return fresh;
}

struct Moves {
  std::vector<std::pair<const ir::TaskArray*, const ir::Vector*>> fills;
  std::vector<Expr> targets;
  std::vector<Expr> values;

  void assign(Expr target, Expr value) {
    if (target == nullptr || target == value) return;
    targets.push_back(target);
    values.push_back(value);
  }
};

void gather(Builder& b, const Shape& shape, Ref value, Moves& moves) {
  if (!has_slots(shape)) return;
  if (value->kind == Value::Bottom) {
    moves.assign(shape.length_slot, b.index(0));
    return for_each_part(
        b, shape, [&](const Shape& part, const auto& /*get*/) { gather(b, part, value, moves); });
  }
  value = b.lower(value);
  moves.assign(shape.tag_slot, value->tag);
  if (shape.scalar_slot != nullptr) {
    moves.assign(shape.scalar_slot, b.program.convert(value->scalar, shape.type));
  } else if (shape.array_slot != nullptr) {
    moves.assign(shape.length_slot, b.length(value));
    const bool there =
        b.state.current.count(value->vector) != 0 && value->vector->array == shape.array_slot;
    if (!there && b.length(value) != b.index(0)) {
      moves.fills.emplace_back(shape.array_slot, b.as_vector(value, shape.type));
    }
  }
  for_each_part(b, shape,
                [&](const Shape& part, const auto& get) { gather(b, part, get(value), moves); });
}

}  // namespace

void open_slots(Builder& b, Shape& shape, const std::vector<Arrival>& arrivals,
                std::set<const ir::TaskArray*>& taken) {
  if (!has_slots(shape)) return;
  std::vector<Arrival> lowered;
  for (const auto& [value, state] : arrivals) {
    if (value->kind != Value::Bottom) lowered.emplace_back(b.lower(value), state);
  }
  shape.scalar_slot = shape.length_slot = shape.tag_slot = nullptr;
  if (shape.tag == nullptr) shape.tag_slot = b.program.variable(Type::Integer, shape.tag_range);
  if (shape.kind == Shape::Atomic && shape.is_scalar) {
    shape.scalar_slot = b.program.variable(shape.type, shape.range);
  } else if (shape.kind == Shape::Atomic) {
    shape.array_slot = choose_array(b, shape, lowered, taken);
    ir::Range lengths = shape.length_range;
    if (shape.has_gap) lengths.lo = 0;
    lengths.hi = std::min(lengths.hi, ir::kMaxInteger);  // as much as a task can store
    if (shape.length == nullptr) shape.length_slot = b.program.variable(Type::Index, lengths);
  }
  for_each_part(b, shape, [&](Shape& part, const auto& get) {
    std::vector<Arrival> parts;
    parts.reserve(lowered.size());
    for (const auto& [value, state] : lowered) parts.emplace_back(get(value), state);
    open_slots(b, part, parts, taken);
  });
}

// The arrays are filled first, since their sources may use the scalars' old values.
void move_to_slots(Builder& b, const std::vector<std::pair<const Shape*, Ref>>& arrivals) {
  Moves moves;
  for (const auto& [shape, value] : arrivals) gather(b, *shape, value, moves);
  for (const auto& [array, source] : moves.fills) b.fill(array, source);
  if (moves.targets.empty()) return;
  b.emit(ir::Statement::Assign, std::move(moves.values))->targets = std::move(moves.targets);
}

Ref read_slots(Builder& b, const Shape& shape) {
  if (shape.kind == Shape::Same) return shape.same;
  if (!has_slots(shape)) return b.marker(shape.kind == Shape::Empty ? Value::Bottom : Value::Clash);
  Value value;
  value.kind = shape.kind == Shape::List ? Value::List : Value::Atomic;
  value.tag = shape.tag != nullptr ? shape.tag : shape.tag_slot;
  value.text = shape.text.value_or(Text::None);
  value.scalar = shape.scalar_slot;
  if (shape.array_slot != nullptr) {
    Expr length = shape.length != nullptr ? shape.length : shape.length_slot;
    value.vector = b.fresh_view(shape.array_slot, length, shape.range);
  }
  for (const Shape& field : shape.fields) value.fields.push_back(read_slots(b, field));
  for (const auto& [name, part] : shape.attributes) value.attributes[name] = read_slots(b, part);
  return b.keep(value);
}

}  // namespace clmonte::compiler
