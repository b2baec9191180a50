#include "codegen/loops.h"

#include <algorithm>

#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;
using ir::Spacing;

// Below this many instructions an element, a loop mostly waits for its loads.
constexpr double kCheapElement = 24;

// Whether `x` is a smooth function of a continuous draw. Sums of such values never tie, so nobody
// can depend on their last bit.
bool is_continuous(Expr x) {
  std::unordered_set<Expr> continuous;
  for (Expr node : ir::nodes_of({x})) {
    const bool smooth = node->operation != nullptr && node->operation->smooth &&
                        std::any_of(node->args.begin(), node->args.end(),
                                    [&](Expr arg) { return continuous.count(arg) != 0; });
    const bool drawn = node->sampler != nullptr && node->sampler->parameters == 0;
    if (smooth || drawn) continuous.insert(node);
  }
  return continuous.count(x) != 0;
}

}  // namespace

bool draws(const ir::Vector& vector) {
  const std::vector<Expr> nodes = nodes_of(formulas_of(vector));
  return std::any_of(nodes.begin(), nodes.end(), [](Expr x) { return x->kind == Node::Variate; });
}

double element_cost(const ir::Vector& vector) {
  double cost = 4;
  for (Expr node : nodes_of(formulas_of(vector))) cost += node->positional ? own_cost(node) : 0;
  return cost;
}

LoopWriter::Job::Job(std::vector<Part> all, bool in_sequence)
    : parts(std::move(all)), ordered(in_sequence), span(parts[0].vector.span) {
  for (const Part& part : parts) {
    for (Expr formula : formulas_of(part.vector)) formulas.push_back(formula);
    cost += element_cost(part.vector);
  }
  nodes = ir::nodes_of(formulas);
  for (Expr node : nodes) {
    if (node->kind != Node::Variate || node->args[1]->kind != Node::Position) continue;
    in_order.push_back(node);
    in_pairs = in_pairs || node->sampler->spacing == Spacing::Pair;
  }
}

void LoopWriter::each(const ir::Vector& vector, const Extent& extent, const Sink& sink) {
  write({{{vector, sink}}, vector.keep != nullptr}, extent);
}

void LoopWriter::each_in_order(const ir::Vector& vector, const Extent& extent, const Sink& sink) {
  write({{{vector, sink}}, true}, extent);
}

LoopWriter::Part LoopWriter::part_for(const Total& total, const Extent& extent) {
  const std::string& name = total.reduction.name;
  const bool adds = name == "sum" || name == "mean";
  const bool precise_enough = program_.uses_double() || (extent.is_piece && target_.is_gpu);
  if (!adds || !precise_enough || total.vector.keep != nullptr ||
      !is_continuous(total.vector.element)) {
    return {total.vector,
            [&](const std::string& /*position*/, const std::string& value) {
              out_.line(total.state + " = " + name + "_add(" + total.state + ", " + value + ");");
            },
            &total};
  }
  const std::string subtotal = out_.fresh_name("s");
  out_.line("real " + subtotal + " = 0;");
  const Sink add = [this, subtotal](const std::string& /*position*/, const std::string& value) {
    out_.line(subtotal + " += " + value + ";");
  };
  return {total.vector, add, &total, subtotal};
}

void LoopWriter::reduce(const std::vector<Total>& totals, const Extent& extent) {
  out_.bindings().include("reductions");
  std::vector<Part> parts;
  parts.reserve(totals.size());
  for (const Total& total : totals) parts.push_back(part_for(total, extent));
  write({parts, false}, extent);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].subtotal.empty()) continue;
    out_.line(totals[i].state + " = " + totals[i].reduction.name + "_add_many(" + totals[i].state +
              ", " + parts[i].subtotal + ", " + extent.end + " - " + extent.begin + ");");
  }
}

void LoopWriter::write(const Job& job, const Extent& extent) {
  out_.open();
  for (Expr node : job.nodes) {
    if (!node->positional && !node->reads) out_(node);
    if (node->kind != Node::Variate) continue;
    out_.bindings().include(node->sampler->header);
    if (node->args[1]->kind != Node::Position) out_.open_cursor(node);
  }
  if (has_lanes_for(job, extent) && suits_blocks(job)) {
    block_loop(job, extent);
  } else {
    job.in_order.empty() ? plain_loop(job, extent) : drawing_loop(job, extent);
  }
  out_.close();
}

void LoopWriter::consume(const Part& part, const std::string& position) {
  if (part.vector.keep != nullptr) out_.open("if (" + out_(part.vector.keep) + ")");
  part.sink(position, out_(part.vector.element));
  if (part.vector.keep != nullptr) out_.close();
}

void LoopWriter::plain_loop(const Job& job, const Extent& extent) {
  const std::string k = out_.fresh_name("i");
  const std::string step = extent.stride.empty() ? "++" + k : k + " += " + extent.stride;
  const bool is_short = extent.sharers > 1 && job.span->range.hi < 2e9;
  if (extent.sharers > 1) {
    out_.line(job.cost < kCheapElement ? "CHEAP_LOOP" : "COSTLY_LOOP");
  } else if (job.span->kind == Node::Constant && job.span->value <= 8) {
    out_.line("#pragma unroll");
  } else if (has_lanes_for(job, extent)) {
    out_.line(lane_hint(job));
  } else if (!target_.unrolls) {
    out_.line("CHEAP_LOOP");
  }
  out_.open(std::string("for (") + (is_short ? "int " : "long ") + k + " = " + extent.begin + "; " +
            k + " < " + (is_short ? "(int)" : "") + extent.end + "; " + step + ")");
  const std::string i = is_short ? out_.constant("long", k) : k;
  out_.bind(program_.position(), i);
  for (const Part& part : job.parts) consume(part, i);
  out_.close();
}

}  // namespace clmonte::codegen
