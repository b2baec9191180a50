#include "compiler/join.h"

namespace clmonte::compiler {
namespace {

using ir::Type;

bool has_slots(const Shape& shape) {
  return shape.kind != Shape::Empty && shape.kind != Shape::Same && shape.kind != Shape::Clash;
}

// What `x` brings to alternative `k` of an Either. That is Bottom if it is of another kind.
Ref alternative(Builder& b, const Shape& shape, size_t k, Ref x) {
  for (Ref one : x->kind == Value::Either ? x->fields : std::vector<Ref>{x}) {
    if (kind_of(b, one) == shape.kinds[k]) return one;
  }
  return b.marker(Value::Bottom);
}

Expr selector_for(Builder& b, const Shape& shape, Ref x) {
  const auto number = [&](auto k) {
    return b.program.constant(Type::Integer, static_cast<double>(k));
  };
  if (x->kind != Value::Either) {
    return number(std::find(shape.kinds.begin(), shape.kinds.end(), kind_of(b, x)) -
                  shape.kinds.begin());
  }
  Expr selector = selector_for(b, shape, x->fields[0]);
  for (size_t k = 1; k < x->fields.size(); ++k) {
    selector = b.program.select(b.call("==", {x->selector, number(k)}),
                                selector_for(b, shape, x->fields[k]), selector);
  }
  return selector;
}

// Calls `visit` with each field and attribute of the shape, and a function that gets that part of a
// lowered value.
template <typename SomeShape, typename Visit>
void for_each_part(Builder& b, SomeShape& shape, const Visit& visit) {
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    visit(shape.fields[i], [&b, &shape, i](Ref x) {
      if (shape.kind == Shape::Either) return alternative(b, shape, i, x);
      return x->kind == Value::List || x->kind == Value::Remote ? x->fields[i] : b.null();
    });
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
  const bool varies = shape.kind == Shape::Either;
  if (!varies) value = b.lower(value);
  moves.assign(shape.tag_slot, varies ? selector_for(b, shape, value) : value->tag);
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
  const bool varies = shape.kind == Shape::Either;
  std::vector<Arrival> lowered;
  for (const auto& [value, state] : arrivals) {
    if (value->kind != Value::Bottom) lowered.emplace_back(varies ? value : b.lower(value), state);
  }
  if (varies) shape.tag_range = {0, static_cast<double>(shape.kinds.size() - 1), false};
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
  b.met_clash = b.met_clash || shape.kind == Shape::Clash;
  if (!has_slots(shape)) return b.marker(shape.kind == Shape::Empty ? Value::Bottom : Value::Clash);
  Value value;
  for (const Shape& field : shape.fields) value.fields.push_back(read_slots(b, field));
  if (shape.kind == Shape::Remote) {
    Value remote = *shape.same;
    remote.fields = {b.lower(value.fields[0])};
    return b.keep(remote);
  }
  if (shape.kind == Shape::Either) {
    value.kind = Value::Either;
    value.selector = shape.tag_slot;
    return b.keep(value);
  }
  value.kind = shape.kind == Shape::List ? Value::List : Value::Atomic;
  value.tag = shape.tag != nullptr ? shape.tag : shape.tag_slot;
  value.text = shape.text.value_or(Text::None);
  value.scalar = shape.scalar_slot;
  if (shape.array_slot != nullptr) {
    Expr length = shape.length != nullptr ? shape.length : shape.length_slot;
    value.vector = b.fresh_view(shape.array_slot, length, shape.range);
  }
  for (const auto& [name, part] : shape.attributes) value.attributes[name] = read_slots(b, part);
  return b.keep(value);
}

}  // namespace clmonte::compiler
