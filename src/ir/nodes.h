// The typed IR: pure expressions, immutable lazy vectors, mutable arrays, and statements.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ir/operations.h"
#include "ir/types.h"

namespace clmonte::ir {

struct Node;
struct Vector;
struct Statement;

// Equal expressions are one node, so pointers compare them.
using Expr = const Node*;
using Block = std::vector<Statement*>;

// Variables and arrays are numbered as they are made. So those that a loop writes, and that are
// older than its counter, are all that its rounds hand on to each other.
using Serial = int;

// The captured values that a value was computed from, one bit for each. Sizes that are equal only
// by chance differ in this, and so stay apart in the kernel.
using Sources = uint64_t;

struct Node {
  enum Kind : uint8_t {
    Constant,   // `value`, written in the source
    Parameter,  // `value`, passed to the kernel
    Variable,
    Position,  // the zero-based position of the element being computed
    Call,      // `operation` of `args`
    Select,    // args[0] ? args[1] : args[2], where both arms are safe to compute
    Guard,     // the same, but only the chosen arm is computed
    At,        // element args[0] of `vector`, which must exist
    Variate    // element args[1] of a draw from the stream args[0]; the rest are parameters
  };

  Kind kind = Constant;
  Type type = Type::Real;
  Range range;
  double value = 0;
  std::vector<Expr> args;
  const Operation* operation = nullptr;
  const Sampler* sampler = nullptr;
  const Vector* vector = nullptr;

  bool positional = false;  // depends on Position
  bool reads = false;       // holds an At or a Variate
  int depth = 0;
  Serial serial = 0;  // of a Variable
  Sources sources = 0;
};

// How the elements of an input lie in memory.
enum class Storage : uint8_t { Int, Float, Double, Long };

// Data that a kernel only reads: either host memory, or a device buffer that the IR doesn't look
// into.
struct Input {
  Storage storage = Storage::Double;
  size_t length = 0;
  const void* host = nullptr;
  std::shared_ptr<void> buffer;
};

// Memory that one task writes.
struct TaskArray {
  enum Place : uint8_t { Registers, Scratch, Output };

  Type type = Type::Real;
  Place place = Scratch;
  int capacity = 0;  // in registers
  int output = 0;    // which output
  Serial serial = 0;
};

// The longest vector of constant length that lives in registers.
constexpr int kMaxRegisterLength = 32;

struct Vector {
  enum Kind : uint8_t {
    Map,     // `element` at each Position
    Filter,  // `element` at each of `span` Positions where `keep` holds
    Read,    // `input`
    View     // what `array` holds at the vector's Define statement
  };

  Kind kind = Map;
  Type type = Type::Real;
  Range range;
  Expr length = nullptr;
  Expr element = nullptr;
  Expr keep = nullptr;
  Expr span = nullptr;
  Input input;
  const TaskArray* array = nullptr;
};

struct Statement {
  enum Kind : uint8_t {
    Assign,  // targets = values, all at once
    Pin,     // a good place to compute values[0], ahead of the loops that use it
    Define,  // where `vector` gets its meaning; the planner may store it here
    Reduce,  // targets[0] = `reduction` of `vector`. `body` has others that share its loop
    Fill,    // `array` = `vector`, or its running `reduction`; or only the cells from values[0] on
    Call,    // `routine` changes `array`, in values[0] instructions. The rest are its operands
    Store,   // `array`[values[0]] = values[1]
    Grow,    // make room for values[0] elements in `array`, keeping what it holds
    Draw,    // targets[0] = `sampler` with parameters `values`, from the task's stream
    Skip,    // targets[0] = the task's stream, which then moves on by values[0] steps
    Seed,    // restart the stream from values[0], a seed or a Stream, or its substream values[1]
    If,      // values[0] ? `body` : `otherwise`
    Loop,    // repeat `body`, counting from 0 in targets[0]; values[0], if any, bounds the count
    Scope,   // `body`, which an Exit may leave
    Exit,    // go to the end of `scope`
    Fail     // end the task with the program's failure number `failure`, reporting `values`
  };

  Kind kind = Assign;
  std::vector<Expr> targets;
  std::vector<Expr> values;
  const Vector* vector = nullptr;
  const TaskArray* array = nullptr;
  const Reduction* reduction = nullptr;
  const Sampler* sampler = nullptr;
  const Routine* routine = nullptr;
  const Statement* scope = nullptr;
  int failure = 0;
  // Of a Loop: a round stays within its arrays even if it starts from what another round left.
  // Of an If: it guards nothing that follows, so later reductions may come before it.
  bool any_order = false;
  // Of a Loop: the library promises that no round touches a cell that another writes.
  bool apart = false;
  // Of a Loop with a count: the If in `body` that leaves when the count is reached.
  const Statement* end_check = nullptr;
  // Of a user's `while` or `repeat`: the most rounds, and the If in `body` that fails after them.
  Expr step_limit = nullptr;
  const Statement* step_check = nullptr;
  Block body;
  Block otherwise;
};

// Calls `visit` on every statement, parents first.
template <typename Visit>
void for_each_statement(const Block& block, const Visit& visit) {
  for (Statement* statement : block) {
    visit(*statement);
    for_each_statement(statement->body, visit);
    for_each_statement(statement->otherwise, visit);
  }
}

}  // namespace clmonte::ir
