// Writes the loop over the elements of a fused vector.
#pragma once

#include <functional>
#include <string>

#include "codegen/passes.h"
#include "codegen/writer.h"

namespace clmonte::codegen {

// The positions begin, begin + stride, ... below end, as code. For a vector that draws, there is no
// stride, and `begin` is a multiple of ir::kBlockElements.
struct Extent {
  std::string begin;
  std::string end;
  std::string stride = "";
  bool is_piece = false;  // one work item's share of a launch
  size_t sharers = 1;     // the work items of a task's group, if they share the loop
};

bool draws(const ir::Vector& vector);
// Rough count of the instructions for one element.
double element_cost(const ir::Vector& vector);

// Writes what becomes of one element, given code for its position and value.
using Sink = std::function<void(const std::string& position, const std::string& value)>;

// A vector, and the variable that holds the state of its reduction.
struct Total {
  const ir::Vector& vector;
  const ir::Reduction& reduction;
  std::string state;
};

class LoopWriter {
 public:
  LoopWriter(Writer& out, ir::Program& program, const Target& target)
      : out_(out), program_(program), target_(target) {}

  const Target& target() const { return target_; }

  // The elements of a Map arrive in any order, those of a Filter in theirs.
  void each(const ir::Vector& vector, const Extent& extent, const Sink& sink);
  void each_in_order(const ir::Vector& vector, const Extent& extent, const Sink& sink);
  // Adds the elements of vectors of one span to their states, in one loop.
  void reduce(const std::vector<Total>& totals, const Extent& extent);

 private:
  struct Part;
  struct Job;
  class Block;

  Part part_for(const Total& total, const Extent& extent);
  void write(const Job& job, const Extent& extent);
  void plain_loop(const Job& job, const Extent& extent);
  void consume(const Part& part, const std::string& position);

  // drawing_loops.cpp
  void drawing_loop(const Job& job, const Extent& extent);
  std::string stream_at(ir::Expr variate, const std::string& begin);
  // Draws the normals of two elements, and opens a loop over the two.
  void open_pairs(const Job& job, const std::vector<std::string>& streams);
  std::string next_value(ir::Expr variate, const std::string& stream, const std::string& position,
                         const Extent& extent);

  // blocks.cpp, for a CPU's vector units
  bool has_lanes_for(const Job& job, const Extent& extent) const;
  static bool suits_blocks(const Job& job);
  // What to tell the driver about a plain loop.
  static const char* lane_hint(const Job& job);
  static bool takes_draws_in_any_order(const Job& job);
  void block_loop(const Job& job, const Extent& extent);
  void consume_block(const Job& job, Block& block);

  Writer& out_;
  ir::Program& program_;
  Target target_;
};

// One of the vectors that a loop goes through.
struct LoopWriter::Part {
  const ir::Vector& vector;
  Sink sink;
  const Total* total = nullptr;  // that the sink adds to, if any
  std::string subtotal = "";     // if set, it does so through this plain sum

  bool reduces_blocks() const { return total != nullptr && !total->reduction.vectorises; }
};

struct LoopWriter::Job {
  Job(std::vector<Part> all, bool in_sequence);

  std::vector<Part> parts;
  bool ordered;
  ir::Expr span;
  std::vector<ir::Expr> formulas;  // of the parts
  std::vector<ir::Expr> nodes;     // of those
  double cost = 0;                 // of one element of all of them
  std::vector<ir::Expr> in_order;  // the variates that are read one after another
  bool in_pairs = false;
};

}  // namespace clmonte::codegen
