#include "lazy/source.h"

namespace clmonte::lazy {
namespace {

using ir::Expr;
using ir::Type;

const ir::Range kLengths{0, ir::kMaxIndex, false};

ir::Storage storage_of(ElementType type) {
  if (type == ElementType::kIndex) return ir::Storage::Long;
  if (!is_real(type)) return ir::Storage::Int;
  return type == ElementType::kFloat ? ir::Storage::Float : ir::Storage::Double;
}

}  // namespace

const char* stored_c_type(ElementType type) {
  if (!is_real(type)) return codegen::c_type(ir_type(type));
  return type == ElementType::kFloat ? "float" : "double";
}

Source::Source(const Graph& graph, bool uses_double, const codegen::Target& target)
    : graph_(graph),
      program_(uses_double),
      out_(bindings_),
      loops_(out_, program_, target),
      vector_(program_.map(program_.variable(Type::Index, kLengths),
                           lower(graph.steps().size() - 1, program_.position()))) {
  define("CLMONTE_FP64", uses_double ? "1" : "0");
  define("WIDE", target.is_gpu ? "1" : "0");
}

// A variable and not a parameter, whose range would tie the kernel to today's value.
Expr Source::argument(Slot::Kind kind, size_t step) {
  Expr& known = arguments_[{kind, step}];
  if (known != nullptr) return known;
  if (kind == Slot::kLength) return known = program_.variable(Type::Index, kLengths);
  const Type type = ir_type(graph_.steps()[step].array->type());
  return known = program_.variable(kind == Slot::kStream ? Type::Stream : type, {});
}

const ir::Vector* Source::input(size_t step) {
  const ir::Vector*& known = inputs_[step];
  if (known != nullptr) return known;
  const Array& array = *graph_.steps()[step].array;
  const ir::Input data{storage_of(array.type()), array.length(), nullptr,
                       std::const_pointer_cast<Allocation>(array.buffer())};
  return known = program_.read(ir_type(array.type()), data, argument(Slot::kLength, step));
}

Expr Source::lower(size_t step, Expr position) {
  Expr& known = lowered_[{step, position}];
  if (known != nullptr) return known;
  const bool is_stored = graph_.steps()[step].formula == nullptr;
  return known = is_stored ? program_.at(input(step), position) : lower_formula(step, position);
}

Expr Source::lower_operand(Graph::Edge edge, Expr position) {
  if (edge.access == Access::kFirst) {
    position = program_.constant(Type::Index, 0);
  } else if (edge.access == Access::kRecycled) {
    position = program_.call("%%", {position, argument(Slot::kLength, edge.step)});
  }
  return lower(edge.step, position);
}

Expr Source::lower_gather(const Graph::Step& step, Expr position) {
  const size_t source = step.operands[0].step;
  const Expr index = lower(step.operands[1].step, position);
  const Expr exists =
      program_.call("&", {program_.call(">=", {index, program_.constant(Type::Index, 0)}),
                          program_.call("<", {index, argument(Slot::kLength, source)})});
  return program_.guard(exists, lower(source, index),
                        program_.missing(ir_type(step.array->type())));
}

Expr Source::lower_formula(size_t number, Expr position) {
  const Graph::Step& step = graph_.steps()[number];
  const Formula& formula = *step.formula;
  if (formula.kind == Formula::kScalar) return argument(Slot::kValue, number);
  if (formula.kind == Formula::kPosition) return position;
  if (formula.kind == Formula::kGather) return lower_gather(step, position);
  std::vector<Expr> x;
  x.reserve(step.operands.size());
  for (const Graph::Edge edge : step.operands) x.push_back(lower_operand(edge, position));
  if (formula.kind == Formula::kDraw) {
    return program_.variate(ir::find_sampler(formula.name), argument(Slot::kStream, number), x);
  }
  const Type type = ir_type(step.array->type());
  if (formula.kind == Formula::kSelect) {
    return program_.select(program_.call("is.na", {x[0]}), program_.missing(type),
                           program_.select(x[0], x[1], x[2]));
  }
  return program_.convert(formula.kind == Formula::kCall ? program_.call(formula.name, x) : x[0],
                          type);
}

void Source::define(const std::string& macro, const std::string& value) {
  macros_ += "#define " + macro + " " + value + "\n";
}

void Source::open_function(const std::string& head, const std::string& parameters) {
  out_.open("INLINE " + head + "(" + parameters + " OPERANDS)");
}

void Source::write_element(Expr element) {
  open_function(std::string(codegen::c_type(element->type)) + " element", "const long i");
  out_.bind(program_.position(), "i");
  out_.line("return " + out_(element) + ";");
  out_.close();
}

std::string Source::finish(const std::string& frame, std::vector<Slot>& slots) {
  std::string declarations;
  std::string names;
  const auto add = [&](Slot slot, const std::string& type, const std::string& name) {
    slots.push_back(slot);
    declarations += ", " + type + " " + name;
    names += ", " + name;
  };
  const std::vector<Expr> used = out_.variables();
  for (const auto& [slot, variable] : arguments_) {
    if (std::find(used.begin(), used.end(), variable) == used.end()) continue;
    add({slot.first, slot.second}, std::string("const ") + codegen::c_type(variable->type),
        out_(variable));
  }
  for (const auto& [step, vector] : inputs_) {
    const std::string type = stored_c_type(graph_.steps()[step].array->type());
    add({Slot::kBuffer, step}, "__global const " + type + "*", bindings_.input(vector->input));
  }
  if (codegen::draws(*vector_)) add({Slot::kJumps, 0}, "__global const uint*", "jumps");
  define("OPERANDS", declarations);
  define("OPERAND_NAMES", names);
  bindings_.include("array");
  return macros_ + bindings_.preamble() + out_.take() + "#include <clmonte/" + frame + ".cl>\n";
}

}  // namespace clmonte::lazy
