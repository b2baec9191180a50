// Compiles R code by running it on what is known now. What depends on the task or on a draw becomes
// IR, and all else is left to R. Every call is inlined. Start reading here: each member is one part
// of R's evaluation, with a header of its own.
#pragma once

#include "compiler/ahead.h"
#include "compiler/assumptions.h"
#include "compiler/calls.h"
#include "compiler/conditions.h"
#include "compiler/exits.h"
#include "compiler/host_calls.h"
#include "compiler/journal.h"
#include "compiler/loops.h"
#include "compiler/methods.h"
#include "compiler/paths.h"
#include "compiler/promises.h"
#include "compiler/recursion.h"
#include "compiler/scopes.h"
#include "compiler/variables.h"
#include "compiler/variants.h"

namespace clmonte::compiler {

class Evaluator {
 public:
  Evaluator(Builder& builder, Decisions& learnt, double max_steps, Sharing sharing);

  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator() { b.interceptor = nullptr; }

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
  Variants variants{*this, b};
  Conditions conditions{*this, b};
  Exits exits{*this, b};
  Journal journal{*this, b};
  HostCalls host_calls{*this, b};
  Scopes scopes{*this, b};
  Recursion recursion{*this, b};
  Loops loops;

 private:
  size_t depth_ = 0;
  size_t calls_seen_ = 0;
};

}  // namespace clmonte::compiler
