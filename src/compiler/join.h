// Where paths meet. A variable that differs between them gets a slot, wide enough for all its
// values, into which each path moves its own.
#pragma once

#include "compiler/builder.h"

namespace clmonte::compiler {

// The least that is true of several values.
struct Shape {
  enum Kind : uint8_t { Empty, Same, Atomic, List, Either, Remote, Clash };

  Kind kind = Empty;
  Ref same = nullptr;
  bool has_gap = false;   // some path has no value at all
  bool reopened = false;  // the next value's length and tag replace these, unless they vary

  ir::Type type = ir::Type::Logical;
  std::optional<Text> text;  // not set by NULL or NA, which fit strings too
  bool is_scalar = true;
  ir::Range range = ir::Range::nothing();
  // Each is null where it varies.
  Expr length = nullptr;
  Expr tag = nullptr;
  ir::Range length_range = ir::Range::nothing();
  ir::Range tag_range = ir::Range::nothing();
  std::vector<Shape> fields;
  std::map<std::string, Shape> attributes;
  // An Either has one of `fields` for each of these results of kind_of(), and `tag_slot` selects.
  std::vector<std::string> kinds;
  std::vector<Ref> seen;  // the values so far, in case that it has to become an Either

  // The slot, once open_slots() has chosen it.
  Expr scalar_slot = nullptr;
  const ir::TaskArray* array_slot = nullptr;
  Expr length_slot = nullptr;
  Expr tag_slot = nullptr;
};

// What `x` has for an attribute, which may be one that it lacks.
Ref attribute_or_default(Builder& b, Ref x, const std::string& name);

// Whether the two are sure to be equal.
bool same_value(Builder& b, Ref x, Ref y);

// Values can share one alternative of an Either if this is the same for them.
std::string kind_of(Builder& b, Ref x);

// Makes `shape` cover `value` too, and says whether that changed it. In a loop, a bound that moves
// is dropped, so that the changes end.
bool absorb(Builder& b, Shape& shape, Ref value, bool in_loop);

// Keeps how far `shape` has widened, for other values than those that it has covered.
void reopen(Shape& shape);

// What a loop within another has learnt. Starting afresh each time that the outer one is compiled
// would take time exponential in the depth.
struct LoopMemory {
  using Name = std::pair<Site, std::string>;  // of a variable, whose frame is made anew each time

  std::map<Name, Shape> shapes;
  std::set<Name> unset;
  // Loops that are written out reach one site several times.
  std::map<Site, std::deque<LoopMemory>> inner;
  std::map<Site, size_t> visits;

  LoopMemory& visit(Site site) {
    std::deque<LoopMemory>& all = inner[site];
    const size_t number = visits[site]++;
    return number < all.size() ? all[number] : all.emplace_back();
  }
};

// A value that a slot is to receive, on a path in the given state.
using Arrival = std::pair<Ref, const State*>;

// Chooses slots. One takes over the array of an arriving value if it can and no other has.
void open_slots(Builder& b, Shape& shape, const std::vector<Arrival>& arrivals,
                std::set<const ir::TaskArray*>& taken);

// Emits the moves of the values into their slots.
void move_to_slots(Builder& b, const std::vector<std::pair<const Shape*, Ref>>& arrivals);

Ref read_slots(Builder& b, const Shape& shape);

}  // namespace clmonte::compiler
