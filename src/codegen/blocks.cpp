// Loops for CPUs, which go through a vector in blocks (see inst/kernels/blocks.cl). Draws, costly
// functions and reductions are calls on the buffers of a block. What lies between them is written
// once, as scalar loops that are simple enough for the driver to vectorise.
#include <algorithm>

#include "codegen/loops.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;

constexpr int kShortest = 16;         // a shorter vector would leave most lanes idle
constexpr int kShortestSpread = 512;  // hides the jumps that give each lane a run of the stream
constexpr int kMostCalls = 48;        // their buffers are on the stack
constexpr int kInstructionCost = 12;  // the costliest operation that is one instruction

bool is_block_draw(Expr x) {
  return x->kind == Node::Variate && x->sampler->in_blocks && x->args[1]->kind == Node::Position &&
         std::none_of(x->args.begin() + 2, x->args.end(), [](Expr arg) { return arg->positional; });
}

// Its real operands may differ from element to element, but not its flags.
bool is_block_call(Expr x) {
  return x->kind == Node::Call && x->positional && !x->operation->block_function.empty() &&
         std::none_of(x->args.begin(), x->args.end(),
                      [](Expr arg) { return arg->positional && arg->type != ir::Type::Real; });
}

// Whether `x` is the row or the column of the position, in a matrix with long columns.
bool is_row_or_column(Expr x) {
  if (x->kind != Node::Call || (x->operation->name != "%%" && x->operation->name != "%/%"))
    return false;
  return x->args[0]->kind == Node::Position && x->args[1]->args.empty() &&
         x->args[1]->range.lo >= kShortest;
}

bool has_vector_instructions(Expr x) {
  if (x->kind != Node::Call) return x->kind != Node::Variate;
  const ir::Operation& operation = *x->operation;
  return operation.cost <= kInstructionCost && operation.name != "%%" && operation.name != "%/%";
}

// Visits the nodes that `roots` are computed from, operands first, but not those that are `known`.
template <typename Visit>
void walk(const std::vector<Expr>& roots, const std::unordered_map<Expr, std::string>& known,
          bool into_arms, const Visit& visit) {
  std::unordered_set<Expr> seen;
  const auto step = [&](Expr x, const auto& self) -> void {
    if (!(x->positional || x->reads) || known.count(x) != 0 || !seen.insert(x).second) return;
    const size_t computed = x->kind == Node::Guard && !into_arms ? 1 : x->args.size();
    for (size_t i = 0; i < computed; ++i) self(x->args[i], self);
    visit(x);
  };
  for (Expr root : roots) step(root, step);
}

bool vectorises(const std::vector<Expr>& roots,
                const std::unordered_map<Expr, std::string>& known) {
  bool simple = true;
  walk(roots, known, true, [&](Expr x) { simple = simple && has_vector_instructions(x); });
  return simple;
}

// Whether it is safe to compute the elements that a filter drops. They may be positions out of
// range.
bool has_every_element(const ir::Vector& vector) {
  const std::vector<Expr> nodes = ir::nodes_of({vector.element});
  return vector.keep == nullptr || std::all_of(nodes.begin(), nodes.end(), [](Expr x) {
           return x->kind != Node::At || x->args[0]->kind == Node::Position;
         });
}

}  // namespace

// The code for one block: the `filled` positions from `first` on.
class LoopWriter::Block {
 public:
  Block(Writer& out, Expr position, const Job& job, std::string first)
      : out_(out), position_(position), first_(std::move(first)) {
    for (Expr node : job.nodes) {
      for (Expr arg : node->args) ++uses_[arg];
    }
    for (Expr formula : job.formulas) ++uses_[formula];
  }

  std::string new_buffer(ir::Type type) {
    std::string name = out_.fresh_name("w");
    out_.line(std::string("BUFFER(") + c_type(type) + ", " + name + ");");
    return name;
  }

  // From now on `x` is read from the buffer.
  void define(Expr x, const std::string& buffer) {
    buffers_[x] = buffer;
    out_.bind(x, buffer + "[lane]");
  }

  // Ends the block with its column. Then the column is fixed, and the rows are consecutive.
  void keep_to_column(Expr x) {
    const std::string rows = out_(x->args[1]);
    const std::string column =
        out_.constant("long", "index_quotient(" + first_ + ", " + rows + ")");
    const std::string row = out_.constant("long", first_ + " - " + column + " * " + rows);
    out_.line("filled = min((long)filled, " + rows + " - " + row + ");");
    buffers_[x] = "";
    out_.bind(x, x->operation->name == "%%" ? "(" + row + " + lane)" : column);
  }

  // Empty if `x` has none.
  std::string buffer_of(Expr x) const { return buffers_.count(x) != 0 ? buffers_.at(x) : ""; }

  // Opens a loop over the block, which is to compute `roots`. Returns code for the position.
  std::string open_loop(const std::vector<Expr>& roots, bool in_order) {
    out_.line(!in_order && vectorises(roots, buffers_) ? "VECTOR_LOOP" : "SCALAR_LOOP");
    out_.open("for (long lane = 0; lane < filled; ++lane)");
    std::string position = out_.constant("long", first_ + " + lane");
    out_.bind(position_, position);
    return position;
  }

  // Makes the calls on buffers that `roots` depend on.
  void make_calls(const std::vector<Expr>& roots) {
    std::vector<Expr> calls;
    walk(roots, buffers_, false, [&](Expr x) {
      if (is_block_call(x)) calls.push_back(x);
    });
    for (Expr call : calls) make_call(call);
  }

 private:
  void make_call(Expr call) {
    std::vector<Expr> operands;
    for (Expr arg : call->args) {
      if (arg->type == ir::Type::Real) operands.push_back(arg);
    }
    const std::unordered_map<Expr, std::string> stored = store(operands);
    const std::string result = new_buffer(call->type);
    std::string code = call->operation->block_function + "(" + result + ", filled";
    for (Expr arg : call->args) {
      code += ", " + (arg->type == ir::Type::Real ? stored.at(arg) : out_(arg));
    }
    out_.bindings().include("block_maths");
    out_.line(code + ");");
    define(call, result);
  }

  // Returns a buffer for each of `values`. Costly steps that have other uses are kept as well.
  std::unordered_map<Expr, std::string> store(const std::vector<Expr>& values) {
    std::vector<Expr> wanted = values, missing;
    walk(values, buffers_, false, [&](Expr x) {
      if (uses_[x] > 1 && own_cost(x) >= kInstructionCost / 2) wanted.push_back(x);
    });
    std::unordered_map<Expr, std::string> stored;
    for (Expr x : wanted) {
      if (!stored.emplace(x, buffer_of(x)).second || !stored[x].empty()) continue;
      stored[x] = new_buffer(x->type);
      missing.push_back(x);
    }
    if (missing.empty()) return stored;
    open_loop(missing, false);
    for (Expr x : missing) out_.line(stored[x] + "[lane] = " + out_(x) + ";");
    out_.close();
    for (Expr x : missing) {
      if (x->positional) define(x, stored[x]);
    }
    return stored;
  }

  Writer& out_;
  Expr position_;
  std::string first_;
  std::unordered_map<Expr, int> uses_;
  std::unordered_map<Expr, std::string> buffers_;  // of all that the block has bound
};

bool LoopWriter::has_lanes_for(const Job& job, const Extent& extent) const {
  return target_.lanes > 1 && extent.stride.empty() && job.span->range.hi >= kShortest;
}

bool LoopWriter::suits_blocks(const Job& job) {
  const auto calls = std::count_if(job.nodes.begin(), job.nodes.end(),
                                   [](Expr x) { return is_block_call(x) || is_block_draw(x); });
  const bool reduces = std::any_of(job.parts.begin(), job.parts.end(),
                                   [](const Part& part) { return part.reduces_blocks(); });
  const bool has_columns =
      job.in_order.empty() && std::any_of(job.nodes.begin(), job.nodes.end(), is_row_or_column);
  return calls <= kMostCalls && (calls > 0 || reduces || has_columns);
}

const char* LoopWriter::lane_hint(const Job& job) {
  const bool carries = std::any_of(job.parts.begin(), job.parts.end(),
                                   [](const Part& part) { return part.reduces_blocks(); });
  return !job.ordered && !carries && vectorises(job.formulas, {}) ? "VECTOR_LOOP" : "SCALAR_LOOP";
}

// Whether the job only reduces functions of its draws, so that it needn't know their positions.
bool LoopWriter::takes_draws_in_any_order(const Job& job) {
  const auto is_placed = [](Expr x) {
    if (is_block_draw(x) && x->sampler->parameters == 0) return false;
    return std::any_of(x->args.begin(), x->args.end(),
                       [](Expr arg) { return arg->kind == Node::Position; });
  };
  return job.span->range.hi >= kShortestSpread && !job.in_order.empty() &&
         std::all_of(job.parts.begin(), job.parts.end(),
                     [](const Part& part) { return part.total != nullptr; }) &&
         std::none_of(job.formulas.begin(), job.formulas.end(),
                      [](Expr x) { return x->kind == Node::Position; }) &&
         std::none_of(job.nodes.begin(), job.nodes.end(), is_placed);
}

void LoopWriter::block_loop(const Job& job, const Extent& extent) {
  out_.bindings().include("blocks");
  std::vector<std::string> streams;
  streams.reserve(job.in_order.size());
  for (Expr variate : job.in_order) streams.push_back(stream_at(variate, extent.begin));

  // Up to `spread_end`, each lane draws from a run of the stream of its own, which is quicker.
  std::string spread_end;
  if (takes_draws_in_any_order(job)) {
    const std::string n = out_.constant("long", extent.end + " - " + extent.begin);
    const std::string spread = out_.constant(
        "long", n + " < " + std::to_string(kShortestSpread) + " ? 0 : " + n + " / BLOCK * BLOCK");
    spread_end = out_.constant("long", extent.begin + " + " + spread);
    for (const std::string& g : streams) {
      out_.line("VStream " + g + "_lanes;");
      out_.line("if (" + spread + ") spread_stream(&" + g + "_lanes, &" + g + ", " + spread +
                ", jumps);");
    }
  }

  const std::string first = out_.fresh_name("i");
  out_.line("SCALAR_LOOP");
  out_.open("for (long " + first + " = " + extent.begin + "; " + first + " < " + extent.end + ";)");
  out_.line("int filled = min((long)BLOCK, " + extent.end + " - " + first + ");");
  Block block(out_, program_.position(), job, first);
  for (Expr node : job.nodes) {
    if (streams.empty() && is_row_or_column(node))
      block.keep_to_column(node);  // draws need full blocks
  }
  for (size_t v = 0; v < streams.size(); ++v) {
    Expr variate = job.in_order[v];
    const std::vector<Expr> parameters(variate->args.begin() + 2, variate->args.end());
    block.make_calls(parameters);
    const std::string buffer = block.new_buffer(variate->type);
    if (is_block_draw(variate)) {
      out_.bindings().include("block_draws");
      const std::string name = "draw_" + variate->sampler->name;
      std::string code = name + "_block(" + buffer + ", filled, &" + streams[v];
      for (Expr parameter : parameters) code += ", " + out_(parameter);
      if (!spread_end.empty()) {
        out_.line("if (" + first + " < " + spread_end + ") " + name + "_lanes(" + buffer + ", &" +
                  streams[v] + "_lanes); else");
      }
      out_.line(code + ", jumps);");
    } else {
      const std::string position = block.open_loop(parameters, true);
      out_.line(buffer + "[lane] = " + next_value(variate, streams[v], position, extent) + ";");
      out_.close();
    }
    block.define(variate, buffer);
  }
  for (const Part& part : job.parts) {
    if (part.vector.keep != nullptr) block.make_calls({part.vector.keep});
    if (has_every_element(part.vector)) block.make_calls({part.vector.element});
  }
  consume_block(job, block);
  out_.line(first + " += filled;");
  out_.close();
}

void LoopWriter::consume_block(const Job& job, Block& block) {
  std::vector<Part> looped;
  std::vector<std::string> calls;
  bool in_order = job.ordered;
  for (const Part& part : job.parts) {
    if (!part.reduces_blocks()) {
      looped.push_back(part);
      continue;
    }
    Expr keep = part.vector.keep;
    const bool filters = keep != nullptr && !(keep->kind == Node::Constant && keep->value == 1);
    const ir::Type type = part.total->reduction.operand;
    std::string buffer = block.buffer_of(part.vector.element), count = "filled";
    if (filters || buffer.empty() || part.vector.element->type != type) {
      buffer = block.new_buffer(type);
      if (filters) out_.line("int " + (count = buffer + "_count") + " = 0;");
      const std::string cell = buffer + (filters ? "[" + count + "++]" : "[lane]");
      looped.push_back({part.vector, [this, cell](const std::string&, const std::string& value) {
                          out_.line(cell + " = " + value + ";");
                        }});
      in_order = in_order || filters;
    }
    const std::string& state = part.total->state;
    calls.push_back(part.subtotal.empty()
                        ? state + " = " + part.total->reduction.name + "_add_block(" + state +
                              ", " + buffer + ", " + count + ");"
                        : part.subtotal + " += plain_total(" + buffer + ", filled);");
  }
  if (!looped.empty()) {
    const std::string position = block.open_loop(job.formulas, in_order);
    for (const Part& part : looped) consume(part, position);
    out_.close();
  }
  if (!calls.empty()) out_.bindings().include("block_reductions");
  for (const std::string& call : calls) out_.line(call);
}

}  // namespace clmonte::codegen
