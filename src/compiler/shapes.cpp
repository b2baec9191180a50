#include <utility>

#include "compiler/join.h"
#include "compiler/part.h"
#include "ir/walk.h"

namespace clmonte::compiler {
namespace {

using ir::Range;

// A loop that wraps a list in another would otherwise never stop widening.
constexpr int kMaxNesting = 12;
// Each use of an Either is compiled once for each alternative.
constexpr size_t kMaxAlternatives = 8;

const std::string kPlainList = "list;";

}  // namespace

bool same_value(Builder& b, Ref x, Ref y) {
  if (x == y) return true;
  if (x->kind != y->kind) return false;
  switch (x->kind) {
    case Value::Host:
      // Captured numbers that happen to be equal must not change the kernel.
      return x->object == y->object || ((x->literal || x->derived) && (y->literal || y->derived) &&
                                        b.host.identical(x->object, y->object));
    case Value::Atomic:
      return x->scalar == y->scalar && x->vector == y->vector && x->tag == y->tag &&
             x->text == y->text && x->attributes == y->attributes;
    case Value::Closure:
      return x->definition->body == y->definition->body && x->frame == y->frame;
    case Value::Builtin:
      return x->name == y->name;
    case Value::Scope:
      return x->frame == y->frame && x->attributes == y->attributes;
    case Value::List:
    case Value::Remote:
    case Value::Either:
    case Value::Deferred:
      return false;
    default:
      return true;
  }
}

namespace {

class Absorber {
 public:
  Absorber(Builder& b, bool in_loop) : b_(b), in_loop_(in_loop), may_vary_(b.variants) {}

  bool changed() const { return changed_; }

  void absorb(Shape& shape, Ref value) {
    if (!may_vary_ || shape.kind == Shape::Clash || value->kind == Value::Bottom)
      return merge(shape, value);
    if (shape.kind == Shape::Either) return add_alternatives(shape, value);
    shape.seen.push_back(value);
    merge(shape, value);
    if (shape.kind != Shape::Clash) return;
    Shape either = nested(shape);
    either.kind = Shape::Either;
    for (Ref earlier : shape.seen) add_alternatives(either, earlier);
    shape = std::move(either);
  }

 private:
  void add_alternatives(Shape& shape, Ref value) {
    if (shape.kind == Shape::Clash) return;
    if (value->kind == Value::Either) {
      for (Ref alternative : value->fields) add_alternatives(shape, alternative);
      return;
    }
    std::vector<std::string>& kinds = shape.kinds;
    const std::string kind = kind_of(b_, value);
    const auto at =
        static_cast<size_t>(std::find(kinds.begin(), kinds.end(), kind) - kinds.begin());
    if (at == kinds.size()) {
      // A list that grows in a loop is better opened, or the loop written out.
      const auto is_plain = [](const std::string& one) { return one.rfind(kPlainList, 0) == 0; };
      const bool grows =
          in_loop_ && is_plain(kind) && std::any_of(kinds.begin(), kinds.end(), is_plain);
      if (grows || kind.empty() || at == kMaxAlternatives) return set(shape.kind, Shape::Clash);
      kinds.push_back(kind);
      shape.fields.emplace_back().has_gap = changed_ = true;
    }
    merge(shape.fields[at], value);
    if (shape.fields[at].kind == Shape::Clash) set(shape.kind, Shape::Clash);
  }

  // A fit that may be NULL would have no field of a known length.
  bool is_better_apart(const Shape& shape, Ref value) {
    if (!may_vary_ || !(shape.kind == Shape::List && b_.is_null(value))) return false;
    return shape.attributes.count("class") != 0 && shape.attributes.count("row.names") == 0;
  }

  void merge(Shape& shape, Ref value) {
    if (shape.kind == Shape::Clash) return;
    if (value->kind == Value::Bottom) return leave_gap(shape);
    if (shape.kind == Shape::Same && same_value(b_, shape.same, value)) return;
    if (shape.kind == Shape::Empty) {
      const bool on_device = value->kind == Value::Atomic || value->kind == Value::List ||
                             value->kind == Value::Either || value->kind == Value::Remote;
      if (shape.has_gap && on_device) return start(shape, value);
      shape.same = value;
      return set(shape.kind, Shape::Same);
    }
    if (shape.kind == Shape::Same) {
      // A list may be NULL on some paths, so the list has to be seen first.
      Ref earlier = shape.same;
      if (b_.is_null(earlier)) std::swap(earlier, value);
      start(shape, earlier);
    }
    if (is_better_apart(shape, value)) set(shape.kind, Shape::Clash);
    if (shape.kind != Shape::Clash) add(shape, value, false);
  }

  template <typename T>
  void set(T& field, const T& value) {
    changed_ = changed_ || !(field == value);
    field = value;
  }

  void widen(Range& range, Range other) {
    Range both = range.hull(other);
    if (in_loop_ && range.lo <= range.hi) {
      if (both.lo < range.lo) both.lo = both.lo >= 0 ? 0 : -ir::kInfinity;
      if (both.hi > range.hi) both.hi = both.hi <= 1 ? 1 : ir::kInfinity;
    }
    set(range, both);
  }

  // What one path computed is not there on another, so it has to go through the slots.
  void leave_gap(Shape& shape) {
    if (shape.has_gap) return;
    set(shape.has_gap, true);
    if (shape.kind == Shape::Same) {
      shape.kind = Shape::Empty;
      return absorb(shape, shape.same);
    }
    forget_variables(shape);
    for (Shape& field : shape.fields) leave_gap(field);
    for (auto& attribute : shape.attributes) leave_gap(attribute.second);
  }

  void forget_variables(Shape& shape) {
    for (Expr* part : {&shape.length, &shape.tag}) {
      if (*part != nullptr && !(*part)->range.is_point()) set<Expr>(*part, nullptr);
    }
  }

  void start(Shape& shape, Ref value) {
    const Mode mode = b_.mode(value);
    if (value->kind == Value::Remote) {
      set(shape.kind, Shape::Remote);
      shape.same = value;
      shape.tag = b_.tag(mode);
      shape.fields = {nested(shape)};
      return add(shape, value, true);
    }
    if (mode > Mode::List) return set(shape.kind, Shape::Clash);
    set(shape.kind, mode == Mode::List ? Shape::List : Shape::Atomic);
    add(shape, value, true);
  }

  void add(Shape& shape, Ref value, bool first) {
    if (shape.kind == Shape::Remote) {
      const bool fits = value->kind == Value::Remote && value->origin == shape.same->origin;
      return fits ? absorb(shape.fields[0], value->fields[0]) : set(shape.kind, Shape::Clash);
    }
    const bool null_list = shape.kind == Shape::List && b_.is_null(value);
    const Mode mode = b_.mode(value);
    if (!null_list && (shape.kind == Shape::List ? mode != Mode::List : mode >= Mode::List)) {
      return set(shape.kind, Shape::Clash);
    }
    if (depth_ == kMaxNesting) return set(shape.kind, Shape::Clash);
    const Temporarily<int> deeper(depth_, depth_ + 1);
    value = b_.lower(value);
    if (std::exchange(shape.reopened, false)) {
      if (shape.tag != nullptr) set(shape.tag, value->tag);
      if (shape.length != nullptr) set(shape.length, b_.length(value));
    }
    set<Expr>(shape.tag, first || shape.tag == value->tag ? value->tag : nullptr);
    set(shape.tag_range, shape.tag_range.hull(value->tag->range));
    if (shape.kind == Shape::Atomic) {
      add_data(shape, value, first);
    } else {
      add_fields(shape, value, first, null_list);
    }
    if (shape.has_gap) forget_variables(shape);
    if (!null_list) return add_attributes(shape, value, first);
    const auto items = shape.attributes.find(kItems);
    if (items != shape.attributes.end()) leave_gap(items->second);
  }

  void add_data(Shape& shape, Ref value, bool first) {
    Expr length = b_.length(value);
    set(shape.type, std::max(shape.type, value->type()));
    set(shape.is_scalar, shape.is_scalar && value->scalar != nullptr);
    if (first || !ir::same_length(shape.length, length)) {
      set<Expr>(shape.length, first ? length : nullptr);
    }
    widen(shape.length_range, length->range);
    if (length->range.hi > 0) widen(shape.range, value->range());
    const bool neutral = value->type() == ir::Type::Logical && value->text == Text::None &&
                         (length->range.hi == 0 || value->range().lo > value->range().hi);
    if (neutral) return;
    if (shape.text && shape.text != value->text) return set(shape.kind, Shape::Clash);
    set(shape.text, std::optional<Text>(value->text));
  }

  void add_fields(Shape& shape, Ref value, bool first, bool is_null) {
    if (first) shape.fields.resize(value->fields.size(), nested(shape));
    if (!is_null && value->fields.size() != shape.fields.size())
      return set(shape.kind, Shape::Clash);
    for (size_t i = 0; i < shape.fields.size(); ++i) {
      absorb(shape.fields[i], is_null ? b_.null() : value->fields[i]);
    }
  }

  void add_attributes(Shape& shape, Ref value, bool first) {
    for (const auto& attribute : value->attributes) {
      const auto [entry, added] = shape.attributes.emplace(attribute.first, nested(shape));
      const Temporarily<bool> varies(may_vary_, may_vary(attribute.first));
      if (added && !first) absorb(entry->second, attribute_or_default(b_, b_.null(), entry->first));
    }
    for (auto& [name, part] : shape.attributes) {
      const Temporarily<bool> varies(may_vary_, may_vary(name));
      absorb(part, attribute_or_default(b_, value, name));
      // Methods and fields are chosen now, so these can't wait until run time.
      const bool fixed = name == "class" || (name == "names" && shape.kind == Shape::List);
      if (fixed && part.kind != Shape::Same) set(shape.kind, Shape::Clash);
    }
  }

  // The compiler and the library take the kind of most attributes for granted.
  bool may_vary(const std::string& attribute) const {
    return may_vary_ && attribute == "condition";
  }

  static Shape nested(const Shape& parent) {
    Shape shape;
    shape.has_gap = parent.has_gap;
    return shape;
  }

  Builder& b_;
  bool in_loop_;
  bool may_vary_;
  bool changed_ = false;
  int depth_ = 0;
};

}  // namespace

std::string kind_of(Builder& b, Ref x) {
  const auto address = [](const void* p) { return std::to_string(reinterpret_cast<uintptr_t>(p)); };
  const auto spelled = [&](const char* attribute) {
    Ref strings = b.attribute(x, attribute);
    std::string all;
    for (size_t i = 0;
         strings != nullptr && strings->kind == Value::Host && i < b.host.length(strings->object);
         ++i)
      all += b.host.text(strings->object, i) + "\n";
    return all + ";";
  };
  const Mode mode = b.mode(x);
  if (b.is_null(x)) return "NULL";
  if (mode < Mode::List) {
    const bool numerals = x->text == Text::Numeral;
    return (numerals ? "numerals" : mode == Mode::String ? "labels" : "numbers") + spelled("class");
  }
  if (mode == Mode::List) {
    const size_t count = x->kind == Value::Host ? b.host.length(x->object) : x->fields.size();
    return "list" + spelled("class") + spelled("names") + std::to_string(count);
  }
  if (x->kind == Value::Host) return address(x->object);
  if (x->kind == Value::Closure) return address(x->definition->body) + " " + address(x->frame);
  if (x->kind == Value::Remote) return "in R " + std::to_string(x->origin);
  if (x->kind == Value::Scope) return "scope " + address(x->frame);
  if (x->kind == Value::Builtin) return "function " + x->name;
  return x->kind == Value::Withheld ? "withheld" : "";
}

void reopen(Shape& shape) {
  shape.seen.clear();
  if (shape.kind == Shape::Either) {
    shape.kind = Shape::Empty;
    shape.fields.clear();
    shape.kinds.clear();
  }
  const bool lasts = shape.kind == Shape::Same && shape.has_gap && shape.same->kind == Value::Host;
  if (shape.kind == Shape::Same && !lasts) shape.kind = Shape::Empty;
  shape.reopened = !shape.has_gap && (shape.kind == Shape::Atomic || shape.kind == Shape::List);
  for (Shape& field : shape.fields) reopen(field);
  for (auto& attribute : shape.attributes) reopen(attribute.second);
}

Ref attribute_or_default(Builder& b, Ref x, const std::string& name) {
  const auto found = x->attributes.find(name);
  if (found != x->attributes.end()) return found->second;
  if (name == kItems) return b.marker(Value::Bottom);
  return name == kExtra ? b.literal(Mode::Integer, 0) : b.null();
}

bool absorb(Builder& b, Shape& shape, Ref value, bool in_loop) {
  Absorber absorber(b, in_loop);
  absorber.absorb(shape, value);
  return absorber.changed();
}

}  // namespace clmonte::compiler
