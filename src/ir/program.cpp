// Leaves, vectors, arrays and statements.
#include "ir/program.h"

#include <cmath>

#include "base/missing.h"

namespace clmonte::ir {

size_t Program::NodeHash::operator()(Expr node) const {
  const std::hash<const void*> pointer;
  size_t hash = node->kind + same_bits<uint64_t>(node->value) / 31 + pointer(node->operation);
  for (Expr arg : node->args) hash = hash * 1000003 + pointer(arg);
  return hash + pointer(node->vector);
}

bool Program::NodeEqual::operator()(Expr a, Expr b) const {
  return a->kind == b->kind && a->type == b->type &&
         same_bits<uint64_t>(a->value) == same_bits<uint64_t>(b->value) && a->args == b->args &&
         a->operation == b->operation && a->sampler == b->sampler && a->vector == b->vector &&
         a->range == b->range;
}

Range Program::fit(Type type, Range range) const {
  // An integer's wholeness is that of the float that it would become.
  if (type != Type::Real) {
    const bool small = range.lo >= -kFloatWholeLimit && range.hi <= kFloatWholeLimit;
    range.wholeness = small || type == Type::Logical ? Wholeness::Exact : Wholeness::Whole;
  }
  if (uses_double_) range.wholeness = Wholeness::Fraction;
  switch (type) {
    case Type::Logical:
      return range.meet({0, 1, true});
    case Type::Integer:
      range.maybe_na = !range.within(-kMaxInteger, kMaxInteger);
      return range.meet({-kMaxInteger, kMaxInteger, true});
    case Type::Index:
      return range.meet({-kMaxIndex, kMaxIndex, false});
    default:
      if (uses_double_) return range;
      return {static_cast<float>(range.lo), static_cast<float>(range.hi), range.maybe_na,
              range.wholeness};
  }
}

Expr Program::intern(Node node) {
  node.range = fit(node.type, node.range);
  node.positional = node.kind == Node::Position;
  node.reads = node.kind == Node::At || node.kind == Node::Variate;
  node.depth = 0;
  for (Expr arg : node.args) {
    node.positional = node.positional || arg->positional;
    node.reads = node.reads || arg->reads;
    node.sources |= arg->sources;
    node.depth = std::max(node.depth, arg->depth + 1);
  }
  const auto found = interned_.find(&node);
  if (found != interned_.end()) return *found;
  return *interned_.insert(&nodes_.emplace_back(std::move(node))).first;
}

Expr Program::leaf(Node::Kind kind, Type type, Range range, double value) {
  Node node;
  node.kind = kind;
  node.type = type;
  node.range = fit(type, range);
  node.value = value;
  if (kind == Node::Variable) node.serial = ++serial_;
  const bool distinct = kind == Node::Parameter || kind == Node::Variable;
  return distinct ? &nodes_.emplace_back(std::move(node)) : intern(std::move(node));
}

Expr Program::constant(Type type, double value) {
  if (type != Type::Real && value == 0) value = 0;  // only real numbers have a negative zero
  return leaf(Node::Constant, type, Range::of(value), value);
}

Expr Program::parameter(Type type, double value, Sources sources) {
  Expr parameter = leaf(Node::Parameter, type, Range::of(value), value);
  nodes_.back().sources = sources;
  return parameter;
}

Expr Program::missing(Type type) {
  return constant(type, type == Type::Index ? -1 : same_bits<double>(kNaDouble));
}

Expr Program::size(double length, bool literal, Sources sources) {
  if (length <= 1 || (literal && length <= kMaxRegisterLength)) {
    return constant(Type::Index, length);
  }
  Expr& known = sizes_[{length, sources}];
  if (known == nullptr) known = parameter(Type::Index, length, sources);
  return known;
}

Expr Program::variable(Type type, Range range, Serial serial) {
  Expr variable = leaf(Node::Variable, type, range, 0);
  if (serial != 0) nodes_.back().serial = serial;
  return variable;
}

Expr Program::position() { return leaf(Node::Position, Type::Index, {0, kMaxIndex, false}, 0); }

Vector& Program::new_vector(Vector::Kind kind, Type type, Expr length, Range range) {
  Vector& vector = vectors_.emplace_back();
  vector.kind = kind;
  vector.type = type;
  vector.length = length;
  vector.span = length;
  vector.range = fit(type, range);
  return vector;
}

const Vector* Program::map(Expr length, Expr element) {
  Vector& vector = new_vector(Vector::Map, element->type, length, element->range);
  vector.element = element;
  return &vector;
}

const Vector* Program::filter(Expr length, Expr span, Expr element, Expr keep) {
  Vector& vector = new_vector(Vector::Filter, element->type, length, element->range);
  vector.span = span;
  vector.element = element;
  vector.keep = keep;
  return &vector;
}

const Vector* Program::read(Type type, Input input, Expr length, Range range) {
  Vector& vector = new_vector(Vector::Read, type, length, range);
  vector.input = std::move(input);
  return &vector;
}

const Vector* Program::view(const TaskArray* array, Expr length, Range range) {
  Vector& vector = new_vector(Vector::View, array->type, length, range);
  vector.array = array;
  return &vector;
}

const TaskArray* Program::array(Type type, Expr length) {
  TaskArray& array = arrays_.emplace_back();
  array.type = type;
  array.serial = ++serial_;
  if (length != nullptr && length->kind == Node::Constant && length->value <= kMaxRegisterLength) {
    array.place = TaskArray::Registers;
    array.capacity = static_cast<int>(length->value);
  }
  return &array;
}

const TaskArray* Program::output(Type type, int number) {
  return &arrays_.emplace_back(TaskArray{type, TaskArray::Output, 0, number});
}

Statement* Program::statement(Statement::Kind kind) {
  Statement& statement = statements_.emplace_back();
  statement.kind = kind;
  return &statement;
}

}  // namespace clmonte::ir
