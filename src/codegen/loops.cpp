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
  scalar_loop(job, extent);
  out_.close();
}

void LoopWriter::consume(const Job& job, const std::string& position) {
  if (job.vector.keep != nullptr) out_.open("if (" + out_(job.vector.keep) + ")");
  job.sink(position, out_(job.vector.element));
  if (job.vector.keep != nullptr) out_.close();
}

void LoopWriter::scalar_loop(const Job& job, const Extent& extent) {
  const std::string i = out_.fresh_name("i");
  if (job.in_order.empty()) {
    const std::string step = extent.stride.empty() ? "++" + i : i + " += " + extent.stride;
    if (job.vector.span->kind == Node::Constant && job.vector.span->value <= 8) {
      out_.line("#pragma unroll");
    }
    out_.open("for (long " + i + " = " + extent.begin + "; " + i + " < " + extent.end + "; " +
              step + ")");
    out_.bind(program_.position(), i);
    consume(job, i);
    return out_.close();
  }

  std::vector<std::string> streams;
  for (Expr variate : job.in_order) {
    const std::string& stream = streams.emplace_back(out_.fresh_name("g"));
    const bool blocks = variate->sampler->spacing == Spacing::Blocks;
    const int steps = blocks ? ir::kBlockSteps / ir::kBlockElements : 1;
    out_.line("Stream " + stream + " = " + out_(variate->args[0]) + ";");
    if (extent.begin != "0") {
      out_.line("stream_skip(&" + stream + ", " + extent.begin + " * " + std::to_string(steps) +
                ", jumps);");
    }
    if (blocks) out_.line("Stream " + stream + "_block = " + stream + ";");
  }
  // Pieces are sized by the bound on the length, so only with a bound are they short.
  Expr span = job.vector.span;
  const bool is_short = span->range.hi < 2e9 || (extent.is_piece && has_bound(span));
  const std::string counter = is_short ? "int" : "long";
  const std::string n = out_.constant(counter, extent.end + " - " + extent.begin);
  const std::string k = out_.fresh_name("k");
  // The generator's three words rotate, so after three steps they are back in their registers.
  if (target_.is_gpu && element_cost(job.vector) < 150 && job.vector.span->range.hi >= 256) {
    out_.line("#pragma unroll 3");
  }
  out_.open("for (" + counter + " " + k + " = 0; " + k + " < " + n + "; " + k +
            (job.in_pairs ? " += 2)" : "++)"));
  for (size_t v = 0; v < streams.size(); ++v) {
    if (job.in_order[v]->sampler->spacing != Spacing::Pair) continue;
    const std::string& g = streams[v];
    out_.line("real " + g + "_even, " + g + "_odd;");
    out_.line("draw_norm_pair(&" + g + ", &" + g + "_even, &" + g + "_odd);");
  }
  if (job.in_pairs) {
    if (element_cost(job.vector) < 400) out_.line("#pragma unroll");
    out_.open("for (int odd = 0; odd < 2; ++odd)");
    out_.line("if (odd && " + k + " + 1 == " + n + ") break;");
  }
  out_.line("const long " + i + " = " + extent.begin + " + " + k +
            (job.in_pairs ? " + odd;" : ";"));
  out_.bind(program_.position(), i);
  // Every stream moves on, whether or not a condition uses its draw.
  for (size_t v = 0; v < streams.size(); ++v) {
    Expr variate = job.in_order[v];
    const std::string& g = streams[v];
    if (variate->sampler->spacing == Spacing::Blocks) {
      out_.bindings().include("cursor");
      out_.line("if (" + i + " % " + std::to_string(ir::kBlockElements) + " == 0) next_block(&" +
                g + ", &" + g + "_block, " + i + " != " + extent.begin + ", " +
                std::to_string(ir::kBlockSteps) + ", jumps);");
    }
    const std::string value =
        variate->sampler->spacing == Spacing::Pair
            ? "odd ? " + g + "_odd : " + g + "_even"
            : out_.draw(*variate->sampler, g, {variate->args.begin() + 2, variate->args.end()});
    out_.bind(variate, out_.constant(c_type(variate->type), value));
  }
  consume(job, i);
  if (job.in_pairs) out_.close();
  out_.close();
}

}  // namespace clmonte::codegen
