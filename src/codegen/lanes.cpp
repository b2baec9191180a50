// Loops for CPUs, whose OpenCL compilers vectorise little unless the source uses vector types.
// Draws and real arithmetic run on `vreal`; all else runs in scalar loops over the lanes.
#include <algorithm>

#include "codegen/loops.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;

// Below this many elements a lane, the jumps that spread a stream cost more than lanes gain.
constexpr int kShortestPart = 16;

bool has_lane_form(Expr x) { return x->kind == Node::Call && x->operation->lanes; }

class LaneBody {
 public:
  LaneBody(Writer& out, Expr position, std::string position_code)
      : out_(out), position_(position), position_code_(std::move(position_code)) {}

  void define(Expr x, const std::string& value) {
    const std::string name = out_.fresh_name("w");
    out_.line("vreal " + name + " = " + value + ";");
    names_[x] = name;
    out_.bind(x, "LANE(" + name + ", lane)");
  }

  // Computes those parts of `x` that have a lane form.
  void prepare(Expr x) {
    if (!x->positional || names_.count(x) != 0 || !seen_.insert(x).second) return;
    const size_t computed = x->kind == Node::Guard ? 1 : x->args.size();
    for (size_t i = 0; i < computed; ++i) prepare(x->args[i]);
    if (!has_lane_form(x)) return;
    std::vector<std::string> operands;
    operands.reserve(x->args.size());
    for (Expr arg : x->args) operands.push_back(in_lanes(arg));
    define(x, out_.apply(x, operands, true));
  }

  std::string in_lanes(Expr x) {
    if (!x->positional) return "(vreal)(" + out_(x) + ")";
    if (names_.count(x) == 0) {
      const std::string gathered = out_.fresh_name("w");
      out_.line("vreal " + gathered + ";");
      open_lanes();
      out_.line("LANE(" + gathered + ", lane) = " + out_(x) + ";");
      out_.close();
      define(x, gathered);
    }
    return names_[x];
  }

  std::string open_lanes() {
    out_.open("for (int lane = 0; lane < CLMONTE_LANES; ++lane)");
    std::string position = out_.constant("long", position_code_);
    out_.bind(position_, position);
    return position;
  }

 private:
  Writer& out_;
  Expr position_;
  std::string position_code_;
  std::unordered_map<Expr, std::string> names_;
  std::unordered_set<Expr> seen_;
};

}  // namespace

bool LoopWriter::suits_lanes(const Job& job) const {
  if (target_.lanes == 1 || job.ordered) return false;
  if (job.span->range.hi < kShortestPart * target_.lanes) return false;
  int gain = 0;
  for (Expr node : job.nodes) {
    if (node->kind == Node::Variate) {
      if (!node->sampler->lanes || node->args[1]->kind != Node::Position) return false;
      gain += node->sampler->cost;
    } else if (node->positional && has_lane_form(node)) {
      gain += node->operation->cost;
    }
  }
  return gain >= 20;
}

std::string LoopWriter::lane_loop(const Job& job, const Extent& extent) {
  const std::string share = "(" + extent.end + " - " + extent.begin + ") / (2 * CLMONTE_LANES) * 2";
  const std::string part =
      out_.constant("long", share + " < " + std::to_string(kShortestPart) + " ? 0 : " + share);
  out_.open("if (" + part + ")");
  std::vector<std::string> streams;
  for (Expr variate : job.in_order) {
    const std::string& g = streams.emplace_back(out_.fresh_name("g"));
    const std::string start = stream_at(variate, extent.begin);
    out_.line("VStream " + g + " = vstream_spread(" + start + ", " + part + ", jumps);");
  }
  for (const Part& each : job.parts) {
    if (!each.subtotal.empty()) out_.line("vreal " + each.subtotal + "_lanes = 0;");
  }
  out_.open("for (long k = 0; k < " + part + (job.in_pairs ? "; k += 2)" : "; ++k)"));
  open_pairs(job, streams, true);

  // A lane that draws keeps to its own run of the stream. Otherwise lanes read neighbours.
  const std::string offset = streams.empty() ? "k * CLMONTE_LANES + lane"
                             : job.in_pairs  ? "lane * " + part + " + k + odd"
                                             : "lane * " + part + " + k";
  LaneBody body(out_, program_.position(), extent.begin + " + " + offset);
  for (size_t v = 0; v < streams.size(); ++v) {
    const bool drawn = job.in_order[v]->sampler->spacing == ir::Spacing::Pair;
    body.define(job.in_order[v], (drawn ? "" : "v") + next_value(job.in_order[v], streams[v]));
  }
  for (const Part& each : job.parts) {
    if (each.vector.keep != nullptr) body.prepare(each.vector.keep);
    body.prepare(each.vector.element);
    if (each.subtotal.empty()) {
      consume(each, body.open_lanes());
      out_.close();
    } else {
      out_.line(each.subtotal + "_lanes += " + body.in_lanes(each.vector.element) + ";");
    }
  }

  if (job.in_pairs) out_.close();
  out_.close();
  for (const Part& each : job.parts) {
    if (each.subtotal.empty()) continue;
    out_.line("for (int lane = 0; lane < CLMONTE_LANES; ++lane) " + each.subtotal + " += LANE(" +
              each.subtotal + "_lanes, lane);");
  }
  out_.close();
  return out_.constant("long", extent.begin + " + " + part + " * CLMONTE_LANES");
}

}  // namespace clmonte::codegen
