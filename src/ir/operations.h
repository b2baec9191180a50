// The tables of elementwise operations, reductions, samplers and routines.
#pragma once

#include <string>
#include <vector>

#include "ir/types.h"

namespace clmonte::ir {

using RangeRule = Range (*)(const std::vector<Range>& operands);

// One typed form of an elementwise function. Rows that share a name are tried in order.
struct Operation {
  std::string name;     // R's name; internal operations start with a dot
  std::string formals;  // the arguments of R's function that are the operands, space separated
  // Operand types, then '>', then the result's: l(ogical), i(nteger), x (index), r(eal). An operand
  // of type t is any number taken as a truth value, and f is a flag that is never NA.
  std::string types;
  std::string code;   // OpenCL C, with $0, $1, ... for the operands
  std::string plain;  // quicker code for when no NA can arise; may be empty
  RangeRule range = nullptr;
  int cost = 1;  // rough count of instructions
  std::string header = "arithmetic";
  bool smooth = false;  // of reals, so that values that never tie give results that never tie
  std::string block_function = "";  // the same for a CPU's block of elements, in block_maths.cl

  size_t arity() const { return types.size() - 2; }
  std::vector<std::string> operand_names() const;
};

// Device code keeps a `state` and has <name>_start(), _add(), _merge() and _result() for it.
struct Reduction {
  std::string name;
  std::string state;
  Type operand;
  Type result;
  Range (*range)(Range element, Range length);
  // A CPU's compiler can put _add() in lanes. The others have _add_block() in block_reductions.cl.
  bool vectorises = false;
};
constexpr size_t kMaxStateBytes = 32;  // the largest in reductions.cl

// How the elements of a vector draw lie in the stream.
enum class Spacing : uint8_t {
  Single,  // element i is step i
  Pair,    // elements 2i and 2i + 1 are made from steps 2i and 2i + 1
  Blocks   // each kBlockElements elements draw freely from a substream of kBlockSteps steps
};
constexpr int kBlockElements = 64;
constexpr int kBlockSteps = 65536;

struct Sampler {
  std::string name;
  std::string function;  // called with a Stream* and then the parameters
  size_t parameters;
  Spacing spacing;
  Range range;
  int cost;
  std::string header;
  Type type = Type::Real;
  bool in_blocks = false;  // block_draws.cl has draw_<name>_block()
};

// A device function that works on whole stored vectors. A kernel holds it once, however often it is
// called. It has no barrier, and the work items of a task's group share its work.
struct Routine {
  std::string name;
  std::string header;
};

const std::vector<Operation>& operations();
std::vector<Operation> distribution_operations();
const std::vector<Sampler>& samplers();

// The rows of that name: none if there is no such operation.
const std::vector<const Operation*>& find_operations(const std::string& name);
const Reduction& find_reduction(const std::string& name);
const Sampler& find_sampler(const std::string& name);
const Routine& find_routine(const std::string& name);

}  // namespace clmonte::ir
