// Brings host values to the device. Only literals are written into the source, so a new value or
// length of a captured variable builds no kernel.
#include <cmath>

#include "compiler/builder.h"

namespace clmonte::compiler {

using ir::Type;

// The object is a source of its own.
Ref Builder::from_host(Object object, bool literal, bool derived) {
  if (literal || host.mode(object) == Mode::Function) {
    return from_sources(object, literal, derived, 0);
  }
  const auto found = captured_.emplace(object, ir::Sources{1} << captured_.size() % 64).first;
  if (host.mode(object) == Mode::String && host.length(object) == 1) strings_ |= found->second;
  return from_sources(object, literal, derived, found->second);
}

Ref Builder::from_sources(Object object, bool literal, bool derived, ir::Sources sources) {
  Value value;
  value.sources = sources;
  value.object = object;
  value.literal = literal;
  value.derived = derived;
  Ref result = keep(std::move(value));
  return host.mode(object) == Mode::Device ? lower(result) : result;
}

// Columns have their length in common, but settings such as `n` and `rounds` are unrelated.
Ref Builder::field_of(Ref list, Object field) {
  const bool is_setting = !list->derived && host.length(field) == 1;
  return is_setting ? from_host(field, list->literal)
                    : from_sources(field, list->literal, false, list->sources);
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
      if (key == name) return from_sources(object, x->literal, true, x->sources);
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

// A string's number depends on the strings met before it. So after a captured one, even a literal
// is a parameter.
Expr Builder::lower_number(Type type, double value, const Value& origin) {
  const bool may_move = has_captured_text_ && mode(&origin) == Mode::String && !std::isnan(value);
  return origin.literal && !may_move ? program.constant(type, value)
                                     : program.parameter(type, value, origin.sources);
}

const ir::Vector* Builder::lower_vector(const Value& x, Type type, size_t count) {
  const auto number = [&](size_t i) { return lower_number(type, host.number(x.object, i), x); };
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
    return program.map(program.size(n, true, 0), element);
  }
  Expr length = program.size(n, x.literal, x.sources);
  if (sequence && x.derived && sequence->step == 0) return program.map(length, number(0));
  if (sequence && (x.derived || counts)) {
    const auto whole = [&](double value) {
      return value == 1 ? index(1) : lower_number(Type::Index, value, x);
    };
    Expr offset = call("*", {program.position(), whole(sequence->step)});
    Expr element = program.convert(call("+", {offset, whole(sequence->first)}), type);
    const ir::Range last = ir::Range::of(host.number(x.object, count - 1));
    return program.map(length, program.narrow(element, ir::Range::of(sequence->first).hull(last)));
  }
  Data data = host.data(x.object);
  // Computed integers are mostly the library's own positions and codes. In single precision, only
  // integers that can't be NA keep all their digits in a sum.
  const bool are_counts = mode(&x) < Mode::Real && !x.derived && attribute(&x, "levels") == nullptr;
  const bool is_data = mode(&x) == Mode::Real || (are_counts && program.uses_double());
  if (expects_na && is_data && !x.literal && !data.range.maybe_na) {
    data.range.maybe_na = allows_for_na = true;
  }
  return program.read(type, std::move(data.input), length, data.range);
}

Value Builder::lower_atomic(const Value& x) {
  const Mode from = mode(&x);
  const size_t count = host.length(x.object);
  Value value;
  value.kind = Value::Atomic;
  if (from == Mode::Device) {
    const Data data = host.data(x.object);
    Expr length = program.size(static_cast<double>(count), false, x.sources);
    value.vector = program.read(data.type, data.input, length);
    value.tag = tag(mode(&value));
    return value;
  }
  const Type type = from <= Mode::Logical ? Type::Logical
                    : from == Mode::Real  ? Type::Real
                                          : Type::Integer;
  value.tag = tag(from);
  value.text = from == Mode::String ? Text::Label : Text::None;
  has_captured_text_ = has_captured_text_ || (from == Mode::String && !x.literal);
  if (count == 1) {
    value.scalar = lower_number(type, host.number(x.object, 0), x);
  } else {
    value.vector = lower_vector(x, type, count);
  }
  return value;
}

Ref Builder::lower(Ref x) {
  if (x->kind != Value::Host || mode(x) == Mode::Function || mode(x) == Mode::Other) return x;
  const auto found = lowered_.find({x->object, x->literal, x->sources});
  if (found != lowered_.end()) return found->second;
  std::vector<Ref> fields;
  for (size_t i = 0; mode(x) == Mode::List && i < host.length(x->object); ++i) {
    fields.push_back(field_of(x, host.field(x->object, i)));
  }
  Value value = mode(x) == Mode::List ? *make_list(std::move(fields)) : lower_atomic(*x);
  for (const auto& [name, attribute] : host.attributes(x->object)) {
    value.attributes[name] = from_sources(attribute, x->literal, true, x->sources);
    for (size_t i = 0; name == "class" && i < host.length(attribute); ++i) {
      const std::string kind = host.text(attribute, i);
      if (is_known_class(kind) || host.generics_for(kind, nullptr).count("") == 0) continue;
      refuse("It uses an object of class \"" + kind + "\", whose methods only R can run.");
    }
  }
  return lowered_[{x->object, x->literal, x->sources}] = keep(value);
}

Ref Builder::atomic(Ref x) {
  if (x->kind == Value::Missing) fail_missing();
  x = lower(x);
  if (x->kind != Value::Atomic) refuse("It needs a logical, integer, double or character vector.");
  if (x->attributes.count(".im") != 0) refuse("It takes no complex numbers.");
  return x;
}

Ref Builder::list(Ref x) {
  x = lower(x);
  if (x->kind != Value::List) refuse("It needs a list.");
  if (is_open(x)) refuse("It needs a short list whose length is the same in every task.");
  return x;
}

}  // namespace clmonte::compiler
