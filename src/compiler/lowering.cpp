// Brings host values to the device. Only literals are written into the source, so a new value or
// length of a captured variable builds no kernel.
#include "compiler/builder.h"

namespace clmonte::compiler {

using ir::Type;

namespace {

// Computed vectors up to this length, such as c(p, 1 - p), are passed as scalars.
constexpr size_t kMaxUnpacked = 4;

}  // namespace

Ref Builder::from_host(Object object, bool literal, bool derived) {
  Value value;
  value.object = object;
  value.literal = literal;
  value.derived = derived;
  Ref result = keep(std::move(value));
  return host.mode(object) == Mode::Device ? lower(result) : result;
}

Ref Builder::known_if_constant(Ref x) {
  const bool plain = x->scalar != nullptr && x->scalar->kind == ir::Node::Constant &&
                     x->text == Text::None && x->attributes.empty() && x->tag == tag(mode(x));
  if (!plain) return x;
  return x->type() == Type::Index ? count(x->scalar) : literal(mode(x), x->scalar->value);
}

std::string Builder::known_string(Ref x) {
  if (x->kind != Value::Host || mode(x) != Mode::String || host.length(x->object) != 1) {
    refuse("It needs a single string that is the same in every task.");
  }
  return host.text(x->object, 0);
}

Ref Builder::attribute(Ref x, const std::string& name) {
  if (x->kind == Value::Host) {
    for (const auto& [key, object] : host.attributes(x->object)) {
      if (key == name) return from_host(object, x->literal, true);
    }
  }
  const auto found = x->attributes.find(name);
  return found == x->attributes.end() ? nullptr : found->second;
}

std::vector<std::string> Builder::classes(Ref x) {
  Ref names = attribute(x, "class");
  if (names == nullptr) return {};
  if (names->kind != Value::Host) refuse("The class must be the same in every task.");
  std::vector<std::string> all(host.length(names->object));
  for (size_t i = 0; i < all.size(); ++i) all[i] = host.text(names->object, i);
  return all;
}

Expr Builder::lower_number(Type type, double value, bool literal) {
  return literal ? program.constant(type, value) : program.parameter(type, value);
}

const ir::Vector* Builder::lower_vector(const Value& x, Type type, size_t count) {
  const auto number = [&](size_t i) {
    return lower_number(type, host.number(x.object, i), x.literal);
  };
  const auto n = static_cast<double>(count);
  if (count == 0) return program.map(index(0), program.constant(type, 0));
  const auto sequence =
      x.derived || mode(&x) == Mode::Integer ? host.sequence(x.object) : std::nullopt;
  const bool counts = sequence && type == Type::Integer && sequence->step == 1;
  if (x.derived && count <= kMaxUnpacked && !counts) {
    Expr element = number(count - 1);
    for (size_t i = count - 1; i-- > 0;) {
      Expr here = call("==", {program.position(), index(static_cast<double>(i))});
      element = program.select(here, number(i), element);
    }
    return program.map(program.size(n, true), element);
  }
  Expr length = program.size(n, x.literal);
  if (sequence && x.derived && sequence->step == 0) return program.map(length, number(0));
  if (sequence && (x.derived || counts)) {
    const auto whole = [&](double value) {
      return lower_number(Type::Index, value, x.literal || value == 1);
    };
    Expr offset = call("*", {program.position(), whole(sequence->step)});
    Expr element = program.convert(call("+", {offset, whole(sequence->first)}), type);
    const ir::Range last = ir::Range::of(host.number(x.object, count - 1));
    return program.map(length, program.narrow(element, ir::Range::of(sequence->first).hull(last)));
  }
  Data data = host.data(x.object);
  return program.read(type, std::move(data.input), length, data.range);
}

Value Builder::lower_atomic(const Value& x) {
  const Mode from = mode(&x);
  const size_t count = host.length(x.object);
  Value value;
  value.kind = Value::Atomic;
  if (from == Mode::Device) {
    const Data data = host.data(x.object);
    value.vector = program.read(data.type, data.input, program.size(static_cast<double>(count)));
    value.tag = tag(mode(&value));
    return value;
  }
  const Type type = from <= Mode::Logical ? Type::Logical
                    : from == Mode::Real  ? Type::Real
                                          : Type::Integer;
  value.tag = tag(from);
  value.text = from == Mode::String ? Text::Label : Text::None;
  if (count == 1) {
    value.scalar = lower_number(type, host.number(x.object, 0), x.literal);
  } else {
    value.vector = lower_vector(x, type, count);
  }
  return value;
}

Ref Builder::lower(Ref x) {
  if (x->kind != Value::Host || mode(x) == Mode::Function || mode(x) == Mode::Other) return x;
  const auto found = lowered_.find({x->object, x->literal});
  if (found != lowered_.end()) return found->second;
  std::vector<Ref> fields;
  for (size_t i = 0; mode(x) == Mode::List && i < host.length(x->object); ++i) {
    fields.push_back(from_host(host.field(x->object, i), x->literal));
  }
  Value value = mode(x) == Mode::List ? *make_list(std::move(fields)) : lower_atomic(*x);
  for (const auto& [name, attribute] : host.attributes(x->object)) {
    value.attributes[name] = from_host(attribute, x->literal, true);
    for (size_t i = 0; name == "class" && i < host.length(attribute); ++i) {
      const std::string kind = host.text(attribute, i);
      if (is_known_class(kind)) continue;
      refuse("It uses an object of class \"" + kind + "\", whose methods only R can run.");
    }
  }
  return lowered_[{x->object, x->literal}] = keep(value);
}

Ref Builder::atomic(Ref x) {
  if (x->kind == Value::Missing) fail_missing();
  x = lower(x);
  if (x->kind != Value::Atomic) refuse("It needs a logical, integer, double or character vector.");
  return x;
}

Ref Builder::list(Ref x) {
  x = lower(x);
  if (x->kind != Value::List) refuse("It needs a list.");
  if (is_open(x)) refuse("It needs a short list whose length is the same in every task.");
  return x;
}

}  // namespace clmonte::compiler
