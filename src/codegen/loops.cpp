#include "codegen/loops.h"

#include <algorithm>

#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;
using ir::Spacing;

// Whether `x` is a smooth function of a continuous draw. Sums of such values never tie, so nobody
// can depend on their last bit.
bool is_continuous(Expr x) {
  std::unordered_set<Expr> continuous;
  for (Expr node : ir::nodes_of({x})) {
    const bool smooth = node->operation != nullptr && node->operation->lanes &&
                        std::any_of(node->args.begin(), node->args.end(),
                                    [&](Expr arg) { return continuous.count(arg) != 0; });
    if (smooth || (node->sampler != nullptr && node->sampler->lanes)) continuous.insert(node);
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

void LoopWriter::each(const ir::Vector& vector, const Extent& extent, const Sink& sink) {
  Job job{vector, sink, vector.keep != nullptr};
  write(job, extent);
}

void LoopWriter::reduce(const ir::Vector& vector, const Extent& extent,
                        const ir::Reduction& reduction, const std::string& state) {
  out_.bindings().include("reductions");
  const bool adds = reduction.name == "sum" || reduction.name == "mean";
  const bool precise_enough = program_.uses_double() || (extent.is_piece && target_.is_gpu);
  if (!adds || !precise_enough || vector.keep != nullptr || !is_continuous(vector.element)) {
    Job job{vector, [&](const std::string& /*position*/, const std::string& value) {
              out_.line(state + " = " + reduction.name + "_add(" + state + ", " + value + ");");
            }};
    return write(job, extent);
  }
  const std::string subtotal = out_.fresh_name("s");
  out_.line("real " + subtotal + " = 0;");
  Job job{vector, [&](const std::string& /*position*/, const std::string& value) {
            out_.line(subtotal + " += " + value + ";");
          }};
  job.subtotal = subtotal;
  write(job, extent);
  out_.line(state + " = " + reduction.name + "_add_many(" + state + ", " + subtotal + ", " +
            extent.end + " - " + extent.begin + ");");
}

void LoopWriter::write(Job& job, Extent extent) {
  job.nodes = nodes_of(formulas_of(job.vector));
  out_.open();
  for (Expr node : job.nodes) {
    if (!node->positional && !node->reads) out_(node);
    if (node->kind != Node::Variate) continue;
    if (node->args[1]->kind == Node::Position) {
      job.in_order.push_back(node);
      job.in_pairs = job.in_pairs || node->sampler->spacing == Spacing::Pair;
      out_.bindings().include(node->sampler->header);
    } else {
      out_.open_cursor(node);
    }
  }
  if (extent.stride.empty() && suits_lanes(job)) extent.begin = lane_loop(job, extent);
  job.in_order.empty() ? plain_loop(job, extent) : drawing_loop(job, extent);
  out_.close();
}

void LoopWriter::consume(const Job& job, const std::string& position) {
  if (job.vector.keep != nullptr) out_.open("if (" + out_(job.vector.keep) + ")");
  job.sink(position, out_(job.vector.element));
  if (job.vector.keep != nullptr) out_.close();
}

void LoopWriter::plain_loop(const Job& job, const Extent& extent) {
  const std::string i = out_.fresh_name("i");
  const std::string step = extent.stride.empty() ? "++" + i : i + " += " + extent.stride;
  if (job.vector.span->kind == Node::Constant && job.vector.span->value <= 8) {
    out_.line("#pragma unroll");
  }
  out_.open("for (long " + i + " = " + extent.begin + "; " + i + " < " + extent.end + "; " + step +
            ")");
  out_.bind(program_.position(), i);
  consume(job, i);
  out_.close();
}

}  // namespace clmonte::codegen
