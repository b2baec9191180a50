// Turns a graph into IR, and writes the device functions that a frame (kernels/array_*.cl) calls.
#pragma once

#include <map>

#include "codegen/loops.h"
#include "lazy/graph.h"

namespace clmonte::lazy {

// What a kernel's argument is filled with at each launch.
struct Slot {
  enum Kind : uint8_t { kValue, kLength, kStream, kBuffer, kJumps };
  Kind kind;
  size_t step;
};

class Source {
 public:
  Source(const Graph& graph, bool uses_double, const codegen::Target& target);

  ir::Program& program() { return program_; }
  codegen::Writer& out() { return out_; }
  codegen::LoopWriter& loops() { return loops_; }
  // The root's elements.
  const ir::Vector& vector() const { return *vector_; }

  void define(const std::string& macro, const std::string& value);
  // Opens a function that also takes the formula's operands. In it, `i` is the position.
  void open_function(const std::string& head, const std::string& parameters);
  // Writes `element(i)`.
  void write_element(ir::Expr element);

  // The whole program, and the slots that follow the frame's own arguments.
  std::string finish(const std::string& frame, std::vector<Slot>& slots);

 private:
  ir::Expr lower(size_t step, ir::Expr position);
  ir::Expr lower_formula(size_t step, ir::Expr position);
  ir::Expr lower_gather(const Graph::Step& step, ir::Expr position);
  ir::Expr lower_operand(Graph::Edge edge, ir::Expr position);
  ir::Expr argument(Slot::Kind kind, size_t step);
  const ir::Vector* input(size_t step);

  const Graph& graph_;
  ir::Program program_;
  codegen::Bindings bindings_;
  codegen::Writer out_;
  codegen::LoopWriter loops_;
  std::string macros_;
  std::map<std::pair<size_t, ir::Expr>, ir::Expr> lowered_;
  std::map<std::pair<Slot::Kind, size_t>, ir::Expr> arguments_;
  std::map<size_t, const ir::Vector*> inputs_;
  const ir::Vector* vector_;
};

// The type that holds an element in device memory.
const char* stored_c_type(ElementType type);

}  // namespace clmonte::lazy
