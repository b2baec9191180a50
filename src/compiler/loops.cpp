#include "base/error.h"
#include "compiler/evaluator.h"
#include "compiler/whole_numbers.h"
#include "ir/walk.h"

namespace clmonte::compiler {
namespace {

using ir::Statement;

// The most rounds of a `for` that are written out when its body needs to know the element.
constexpr double kMaxUnrolled = 100;
constexpr double kMaxShort = 12;
// A loop of the library's with no more rounds is never worth a launch of its own.
constexpr double kFewRounds = 255;
// The methods for shared vectors do up to a hundred times the work.
constexpr double kLeastWidth = 128;

// The variables that one round of a loop leaves changed for the next.
class Carried {
 public:
  Carried(Evaluator& e, const State& entry)
      : e_(e), b_(e.b), entry_(entry), frames_(e.variables.frame_count()) {}

  void recall(const LoopMemory& memory, const Frame& frame) {
    if (memory.shapes.empty() && memory.unset.empty()) return;
    std::map<Site, int> frames = {{site_of(frame.id), frame.id}};
    for (const auto& entry : entry_.variables)
      frames[site_of(entry.first.first)] = entry.first.first;
    for (const auto& [site, name] : memory.unset) {
      const auto found = frames.find(site);
      if (found == frames.end()) continue;
      Ref value = at_entry({found->second, name});
      if (value == nullptr || value->kind == Value::Unset) unset_.insert({found->second, name});
    }
    for (const auto& [name, shape] : memory.shapes) {
      const auto found = frames.find(name.first);
      if (found == frames.end()) continue;
      const Variable variable = {found->second, name.second};
      Ref first = Promises::settled(at_entry(variable), entry_);
      if (first == nullptr) continue;
      reopen(shapes_[variable] = shape);
      absorb(b_, shapes_[variable], firsts_[variable] = first, true);
    }
  }

  void record(LoopMemory& memory) const {
    for (const auto& [frame, name] : unset_) memory.unset.insert({site_of(frame), name});
    for (const auto& [variable, shape] : shapes_) {
      memory.shapes[{site_of(variable.first), variable.second}] = shape;
    }
  }

  // Before the loop.
  void move_in() {
    taken_.clear();
    std::vector<std::pair<const Shape*, Ref>> moves;
    for (auto& [variable, shape] : shapes_) {
      Ref value = firsts_.at(variable);
      open_slots(b_, shape, {{value, &entry_}}, taken_);
      moves.emplace_back(&shape, value);
    }
    move_to_slots(b_, moves);
  }

  // At the start of a round. An array that is not carried must look the same in every round.
  void read() {
    b_.state.current.clear();
    for (const Variable& variable : unset_) b_.state.variables[variable] = b_.marker(Value::Unset);
    for (const auto& [variable, shape] : shapes_)
      b_.state.variables[variable] = read_slots(b_, shape);
  }

  // At the end of a round. False if the variables don't fit their slots, which are then widened.
  bool move_round() {
    bool changed = false;
    std::vector<std::pair<const Shape*, Ref>> moves;
    for (const auto& [variable, value] : b_.state.variables) {
      if (variable.first > frames_ || unset_.count(variable) != 0) continue;
      if (at_entry(variable) == value && shapes_.count(variable) == 0) continue;
      Ref last = Promises::settled(value, b_.state);
      Ref first =
          last == nullptr ? nullptr : e_.promises.settled_for_loop(at_entry(variable), entry_);
      if (first == nullptr) {
        unset_.insert(variable);
        shapes_.erase(variable);
        changed = true;
        continue;
      }
      const auto [shape, added] = shapes_.emplace(variable, Shape{});
      if (added) absorb(b_, shape->second, firsts_[variable] = first, true);
      changed = absorb(b_, shape->second, last, true) || added || changed;
      moves.emplace_back(&shape->second, last);
    }
    if (!changed) move_to_slots(b_, moves);
    return !changed;
  }

  // In single precision, adding 1 stops having any effect at 2^24.
  void check_counters() const {
    for (const auto& [variable, shape] : shapes_) {
      const auto found = b_.state.variables.find(variable);
      if (found == b_.state.variables.end() || e_.variables.frame_at(variable.first).in_library)
        continue;
      require_exact_counters(b_, found->second);
    }
  }

  // After the loop.
  void release() const {
    for (const ir::Vector* view : entry_.current) {
      if (taken_.count(view->array) == 0) b_.state.current.insert(view);
    }
  }

 private:
  Ref at_entry(const Variable& variable) const {
    const auto found = entry_.variables.find(variable);
    return found == entry_.variables.end() ? nullptr : found->second;
  }

  Site site_of(int id) const {
    const Frame& frame = e_.variables.frame_at(id);
    return within(frame.site, frame.definition != nullptr ? frame.definition->body : nullptr);
  }

  Evaluator& e_;
  Builder& b_;
  const State& entry_;
  int frames_;
  std::map<Variable, Shape> shapes_;
  std::map<Variable, Ref> firsts_;  // their values before the loop
  std::set<Variable> unset_;
  std::set<const ir::TaskArray*> taken_;
};

}  // namespace

Loops::Loops(Evaluator& evaluator, Builder& builder, double max_steps, Sharing sharing)
    : Part(evaluator, builder),
      max_steps_(builder.program.parameter(ir::Type::Index, max_steps)),
      sharing_(sharing) {}

const Statement* Loops::break_unless(Expr holds, const Frame& frame) {
  e.paths.branch(
      holds, [this] { return b.null(); },
      [&]() -> Ref { e.paths.leave(e.paths.breaks, frame, b.null()); });
  return holds->kind == ir::Node::Constant ? nullptr : b.block->back();
}

void Loops::loop(Expr count, Order order, const std::function<void(Expr)>& round,
                 const Frame& frame, Site site) {
  e.promises.force_early();
  const State entry = b.state;
  LoopMemory outermost;
  LoopMemory& memory = loops_.empty() ? outermost : loops_.back().memory->visit(site);
  const Temporarily<bool> shortness(
      in_short_loop_, count != nullptr && count->range.is_point() && count->range.hi <= kMaxShort);
  Carried carried(e, entry);
  carried.recall(memory, frame);
  e.paths.region(e.paths.breaks, frame, [&]() -> Ref {
    for (const Checkpoint start(b, e.paths);; start.restore()) {
      carried.move_in();
      Statement* statement = b.emit(Statement::Loop);
      const double last = count != nullptr ? count->range.hi : ir::kMaxIndex;
      statement->targets = {b.program.variable(ir::Type::Index, {0, last, false})};
      if (count != nullptr) statement->values = {count};
      statement->any_order = order == Order::Any || (order == Order::Apart && last > kFewRounds);
      statement->apart = order == Order::Apart;
      const Temporarily<ir::Block*> inside(b.block, &statement->body);
      const Pushed<OpenLoop> open(loops_, {statement, &entry, &memory});
      memory.visits.clear();
      carried.read();
      // A `while` may never end then. Other loops check later, so that they can share their rounds.
      if (count == nullptr) carried.check_counters();
      // Testing after the body tells the code after the loop that the body has run.
      Expr counter = statement->targets[0];
      const bool runs = count != nullptr && count->range.lo >= 1;
      const auto end_at = [&](Expr next) {
        statement->end_check = break_unless(b.call("<", {next, count}), frame);
      };
      if (count != nullptr && !runs) end_at(counter);
      e.paths.region(e.paths.nexts, frame, [&] {
        round(counter);
        return b.null();
      });
      if (runs) end_at(b.call("+", {counter, b.index(1)}));
      if (carried.move_round()) throw Unreachable{};
    }
  });
  carried.record(memory);
  carried.release();
  carried.check_counters();
}

bool Loops::is_wide(Expr length) const {
  // The loops around may take the work items for their own rounds.
  double width = sharing_.width;
  for (const OpenLoop& open : loops_) {
    if (open.statement->any_order) width /= std::max(open.statement->values[0]->range.hi, 1.0);
  }
  return width >= kLeastWidth && ir::has_bound(length) && length->range.hi >= sharing_.shortest;
}

void Loops::while_loop(const Syntax* test, const Syntax* body, Frame& frame) {
  const auto round = [&](Expr counter) {
    if (test != nullptr) break_unless(e.paths.condition(e.eval(test, frame), frame), frame);
    if (!frame.in_library) {
      const std::string message =
          std::string("a loop was still running after ") + Failure::kValue + " rounds";
      b.check(b.call("<", {counter, max_steps_}), {message, {b.scalar(max_steps_)}, "step_limit"});
      loops_.back().statement->step_limit = max_steps_;
      loops_.back().statement->step_check = b.block->back();
    }
    e.eval(body, frame, false);
  };
  loop(nullptr, Order::Fixed, round, frame, within(frame.site, body));
}

void Loops::unrolled_loop(const Syntax* call, Ref sequence, size_t count, Frame& frame) {
  e.paths.region(e.paths.breaks, frame, [&] {
    for (size_t i = 1; i <= count; ++i) {
      const Named<Ref> args = {{"", sequence},
                               {"", b.literal(Mode::Integer, static_cast<double>(i))}};
      e.variables.bind(frame, call->args[0].second->name,
                       sequence->kind == Value::List && !is_open(sequence)
                           ? sequence->fields[i - 1]
                           : e.calls.apply_builtin("[[", args, within(frame.site, call)));
      e.paths.region(e.paths.nexts, frame, [&] {
        e.eval(call->args[2].second, frame, false);
        return b.null();
      });
    }
    return b.null();
  });
}

// A loop over nothing leaves its variable NULL. That would widen it, so it is assumed not to
// happen.
void Loops::clear_if_empty(const Syntax* call, Expr count, Frame& frame) {
  const std::string& name = call->args[0].second->name;
  Ref old = e.variables.local(frame, name);
  Expr any = b.call(">", {count, b.index(0)});
  const bool matters =
      !frame.in_library && (count == b.index(0) || (old != nullptr && old->kind != Value::Unset));
  if (!matters || e.assumptions.assume(any, within(frame.site, call->args[0].second))) return;
  const auto clear = [&] {
    e.variables.bind(frame, name, b.null());
    return b.null();
  };
  e.paths.branch(
      any, [this] { return b.null(); }, clear);
}

void Loops::for_loop(const Syntax* call, Frame& frame) {
  Ref sequence = e.calls.apply_builtin(".loop_items", {{"", e.eval(call->args[1].second, frame)}},
                                       within(frame.site, call));
  if (b.mode(sequence) == Mode::List && !is_open(sequence)) {
    return unrolled_loop(call, sequence, b.list(sequence)->fields.size(), frame);
  }
  const Site site = within(frame.site, call);
  const bool open = is_open(sequence);
  Ref items =
      b.atomic(open ? e.calls.apply_builtin("seq_along", {{"", sequence}}, site) : sequence);
  Expr count = b.length(items);
  clear_if_empty(call, count, frame);
  const bool can_unroll = count->range.is_point() && count->range.hi <= kMaxUnrolled;
  const size_t rounds = can_unroll ? static_cast<size_t>(count->range.hi) : 0;
  if (can_unroll && rounds <= 1) return unrolled_loop(call, sequence, rounds, frame);
  const auto round = [&](Expr counter) {
    Ref item = b.like(b.scalar(b.element(items, counter)), items);
    e.variables.bind(frame, call->args[0].second->name,
                     open ? e.calls.apply_builtin("[[", {{"", sequence}, {"", item}}, site) : item);
    e.eval(call->args[2].second, frame, false);
  };
  e.promises.force_early();
  const Checkpoint start(b, e.paths);
  try {
    // Users' subscripts are checked. The library's are not, so it says where the order is free.
    const Syntax* source = call->args[1].second->callee;
    const std::string name = !frame.in_library ? ".rounds" : source != nullptr ? source->name : "";
    const Order order = name == ".rounds"  ? Order::Any
                        : name == ".apart" ? Order::Apart
                                           : Order::Fixed;
    loop(count, order, round, frame, site);
  } catch (const Error& error) {
    if (!can_unroll || error.kind() != "unsupported") throw;
    start.restore();
    unrolled_loop(call, sequence, rounds, frame);
  }
}

}  // namespace clmonte::compiler
