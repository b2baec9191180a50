// Compiles R code by running it on what is known now. What depends on the task or on a draw becomes
// IR, and all else is left to R. Every call is inlined.
#pragma once

#include <deque>
#include <functional>

#include "compiler/join.h"

namespace clmonte::compiler {

// The end of one path into a join.
struct Edge {
  ir::Block* block = nullptr;
  State state;
  Ref value = nullptr;
  bool jumps = false;
};

// A construct that paths may leave early: a call, a loop, or one round of a loop.
struct Region {
  const Frame* frame;
  std::vector<Edge> exits = {};
};

using Thunk = std::function<Ref()>;

class Evaluator {
 public:
  Evaluator(Builder& builder, Decisions& decisions, double max_steps, Sharing sharing);

  // evaluator.cpp: symbols and assignment. `wanted` is false where the value is unused.
  Ref eval(const Syntax* syntax, Frame& frame, bool wanted = true);
  Ref find_function(const std::string& name, Frame& frame);
  Ref local(const Frame& frame, const std::string& name) const;
  void bind(const Frame& frame, const std::string& name, Ref value);
  void assign(const Syntax* target, Ref value, Frame& frame, bool outer);
  // Whether the program may go on as if `holds` did. A task where it doesn't is compiled again.
  bool assume(Expr holds, Site site);
  // Whether a list that grows here may keep fixed fields. Not once that has led to a Clash.
  bool keeps_fields(Site site);

  // promises.cpp
  Ref force(Ref x);

  // calls.cpp
  Ref as_function(Ref x, const std::string& name);
  Named<Ref> arguments(const Syntax* call, Frame& frame);
  Ref apply(Ref function, Named<Ref> args, Site site);
  Ref apply_builtin(const std::string& name, Named<Ref> args, Site site);
  Frame& new_frame(Ref closure, Site site);
  Ref run(Frame& frame);

  // branches.cpp. In library code, a condition whose range decides it is no branch.
  Expr truth(Ref x, const Frame& frame, const std::string& if_not_single);
  Expr condition(Ref x, const Frame& frame);
  Ref branch(Expr holds, const Thunk& yes, const Thunk& no);
  // Compiles `body` to run only if `holds()`. If the body has no effect it runs regardless, and
  // `guarded` is false. Otherwise its value may be used only where the condition holds.
  Ref only_if(const std::function<Expr()>& holds, const Thunk& body, bool& guarded);
  [[noreturn]] void leave(std::vector<Region*>& stack, const Frame& frame, Ref value);

  // loops.cpp
  void for_loop(const Syntax* call, Frame& frame);
  void while_loop(const Syntax* test, const Syntax* body, Frame& frame);
  // Whether many work items are free to share a vector of this length here.
  bool is_wide(Expr length) const;

  // elementwise.cpp
  Ref elementwise(const std::string& name, std::vector<Ref> operands, Site site);
  Ref select(Ref holds, Ref yes, Ref no);

  Builder& b;
  std::vector<Region*> returns;
  std::vector<Region*> breaks;
  std::vector<Region*> nexts;
  bool in_short_loop = false;  // the innermost loop is a `for` that would be cheap to write out

 private:
  class Carried;

  // How many frames and promises there were at some time.
  struct Mark {
    int frames = 0;
    int promises = 0;
  };

  struct OpenLoop {
    ir::Statement* statement;
    const State* entry;
    LoopMemory* memory;
  };

  Ref eval_call(const Syntax* call, Frame& frame, bool wanted);
  Ref read(const std::string& name, Frame& frame);
  Ref read_local(const std::string& name, Frame& frame);
  Ref read_outer(const std::string& name, Frame& frame);
  void declare_maybe_unset(Frame& frame);
  void declare_unset(const Frame& frame, const std::string& name);
  // The variable, which gets the result of `value` on the paths that have not assigned it.
  Ref assign_once(const Frame& frame, const std::string& name, const Thunk& value);

  Ref defer(const Syntax* syntax, Frame& frame);
  Ref compute(Promise& promise);
  [[noreturn]] void track(const Promise& promise);
  [[noreturn]] void hoist(const Promise& promise);
  void note_read(const Frame& frame, const std::string& name, Ref value);
  void note_effect(const Frame& frame);
  void force_early();
  // What a variable that holds `x` is worth in `state`. Null if it has no value yet.
  static Ref settled(Ref x, const State& state);
  // The same on entering the loop whose round has just been compiled.
  Ref settled_for_loop(Ref x, const State& entry);
  Mark mark() const { return {frame_count(), static_cast<int>(promises_.size())}; }
  void forget_since(Mark start);

  Ref builtin(const std::string& name);
  Named<Ref> dots(Frame& frame);
  Ref call_closure(Ref closure, const Named<Ref>& args, Site site);
  Ref call_helper(Ref closure, const Named<Ref>& args, Site site);
  void match_arguments(Frame& frame, const Named<Ref>& args);
  Ref fold(Object function, const Named<Ref>& args);
  Ref call_operation(const std::string& name, const Named<Ref>& args, Site site);

  Ref region(std::vector<Region*>& stack, const Frame& frame, const Thunk& body);
  Ref join(std::vector<Edge>& edges, const State& before, int frames_before);
  void break_unless(Expr holds, const Frame& frame);
  void loop(Expr count, bool any_order, const std::function<void(Expr counter)>& round,
            const Frame& frame, Site site);
  void clear_if_empty(const Syntax* call, Expr count, Frame& frame);
  void unrolled_loop(const Syntax* call, Ref sequence, size_t count, Frame& frame);
  int frame_count() const { return static_cast<int>(frames_.size()); }

  Decisions& decisions_;
  Expr max_steps_;
  Sharing sharing_;
  std::deque<Frame> frames_;
  std::deque<Promise> promises_;
  std::vector<Promise*> early_;
  // The promises being computed, each with the number of frames that are older than that work.
  std::vector<std::pair<Promise*, int>> watched_;
  Mark lasting_;  // what a closure may still need after its call has returned
  std::vector<OpenLoop> loops_;
  size_t branch_depth_ = 0;
  std::optional<Site> last_growth_;
  size_t depth_ = 0;
};

// Sets a variable for as long as it lives, however that ends.
template <typename T>
class Temporarily {
 public:
  Temporarily(T& variable, T value) : variable_(variable), old_(variable) { variable = value; }
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { variable_ = old_; }

 private:
  T& variable_;
  T old_;
};

// Keeps an item on a stack for as long as it lives.
template <typename T>
class Pushed {
 public:
  Pushed(std::vector<T>& stack, T item) : stack_(stack) { stack.push_back(std::move(item)); }
  Pushed(const Pushed&) = delete;
  Pushed& operator=(const Pushed&) = delete;
  ~Pushed() { stack_.pop_back(); }

 private:
  std::vector<T>& stack_;
};

// The functions that are written in C++. A form gets its call unevaluated.
using Form = Ref (*)(Evaluator& e, const Syntax* call, Frame& frame, bool wanted);

struct Call {
  Evaluator& e;
  Builder& b;
  const Named<Ref>& args;
  Site site;

  Ref operator[](size_t i) const {
    if (i >= args.size()) b.fail_missing();
    return args[i].second;
  }
};
using Primitive = Ref (*)(const Call& call);

// The fields of a list, as arguments or variables.
Named<Ref> named_fields(Builder& b, Ref x);

const std::map<std::string, Form>& forms();
const std::map<std::string, Primitive>& object_primitives();
const std::map<std::string, Primitive>& vector_primitives();

}  // namespace clmonte::compiler
