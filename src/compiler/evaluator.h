// Compiles R code by running it on what is known now. What depends on the task or on a draw becomes
// IR, and all else is left to R. Every call is inlined. Start reading here: each member is one part
// of R's evaluation, with a header of its own.
#pragma once

#include "compiler/ahead.h"
#include "compiler/assumptions.h"
#include "compiler/calls.h"
#include "compiler/loops.h"
#include "compiler/methods.h"
#include "compiler/paths.h"
#include "compiler/promises.h"
#include "compiler/variables.h"

namespace clmonte::compiler {

class Evaluator {
 public:
  Evaluator(Builder& builder, Decisions& learnt, double max_steps, Sharing sharing);

  // `wanted` is false where the value is unused.
  Ref eval(const Syntax* syntax, Frame& frame, bool wanted = true);

  Builder& b;
  Decisions& decisions;
  Variables variables{*this, b};
  Promises promises{*this, b};
  Calls calls{*this, b};
  Methods methods{*this, b};
  Ahead ahead{*this, b};
  Paths paths{*this, b};
  Assumptions assumptions{*this, b};
  Loops loops;

 private:
  size_t depth_ = 0;
  size_t calls_seen_ = 0;
};

}  // namespace clmonte::compiler
