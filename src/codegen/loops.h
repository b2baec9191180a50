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
  // Whether each() would use a CPU's vector units.
  bool gains_from_lanes(const ir::Vector& vector) const;

 private:
  struct Part;
  struct Job;

  Part part_for(const Total& total, const Extent& extent);
  void write(const Job& job, Extent extent);
  void plain_loop(const Job& job, const Extent& extent);
  void consume(const Part& part, const std::string& position);

  // drawing_loops.cpp
  void drawing_loop(const Job& job, const Extent& extent);
  std::string stream_at(ir::Expr variate, const std::string& begin);
  // Draws the normals of two elements, and opens a loop over the two.
  void open_pairs(const Job& job, const std::vector<std::string>& streams, bool in_lanes);
  std::string next_value(ir::Expr variate, const std::string& stream);

  // The same on a CPU's vector types, in lanes.cpp. Returns where the scalar loop is to begin.
  bool suits_lanes(const Job& job) const;
  std::string lane_loop(const Job& job, const Extent& extent);

  Writer& out_;
  ir::Program& program_;
  Target target_;
};

// One of the vectors that a loop goes through.
struct LoopWriter::Part {
  const ir::Vector& vector;
  Sink sink;
  std::string subtotal = "";  // if set, a plain sum that lanes may add to directly
};

struct LoopWriter::Job {
  Job(std::vector<Part> all, bool in_sequence);

  std::vector<Part> parts;
  bool ordered;
  ir::Expr span;
  std::vector<ir::Expr> nodes;     // of the parts' formulas
  double cost = 0;                 // of one element of all of them
  std::vector<ir::Expr> in_order;  // the variates that are read one after another
  bool in_pairs = false;
};

}  // namespace clmonte::codegen
