// A loop's body is compiled again until the shapes of the variables that it carries stop widening.
#pragma once

#include "compiler/join.h"
#include "compiler/part.h"

namespace clmonte::compiler {

class Loops : public Part {
 public:
  Loops(Evaluator& evaluator, Builder& builder, double max_steps, Sharing sharing);

  void for_loop(const Syntax* call, Frame& frame);
  // Without a `test`, this is `repeat`.
  void while_loop(const Syntax* test, const Syntax* body, Frame& frame);

  // How many loops are around the code being compiled, and the state before one of them.
  size_t depth() const { return loops_.size(); }
  const State& state_before(size_t loop) const { return *loops_[loop].entry; }
  // Whether the innermost loop is a `for` that would be cheap to write out.
  bool in_short_loop() const { return in_short_loop_; }
  // Whether many work items are free to share a vector of this length here.
  bool is_wide(Expr length) const;
  bool has_lanes() const { return sharing_.lanes; }

 private:
  struct OpenLoop {
    ir::Statement* statement;
    const State* entry;
    LoopMemory* memory;
  };

  // What the rounds of a loop need: see `any_order` and `apart` in ir::Statement.
  enum class Order : uint8_t { Fixed, Any, Apart };

  // Returns the If, or null if the test is decided.
  const ir::Statement* break_unless(Expr holds, const Frame& frame);
  void loop(Expr count, Order order, const std::function<void(Expr counter)>& round,
            const Frame& frame, Site site);
  void clear_if_empty(const Syntax* call, Expr count, Frame& frame);
  void unrolled_loop(const Syntax* call, Ref sequence, size_t count, Frame& frame);

  Expr max_steps_;
  Sharing sharing_;
  std::vector<OpenLoop> loops_;
  bool in_short_loop_ = false;
};

}  // namespace clmonte::compiler
