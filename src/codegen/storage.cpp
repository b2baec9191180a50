// Decides which lazy vectors to store. A vector that is not stored is computed again, draws
// included, by each of its consumers.
#include <algorithm>
#include <set>

#include "codegen/passes.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;
using ir::Statement;
using ir::Vector;

// Longer vectors are stored only if they must be, so that memory doesn't grow with their length.
// Few tasks can afford more, and so can a CPU, which runs few at a time.
double longest_worth_storing(const Target& target, double task_count) {
  return target.is_gpu ? std::clamp((1 << 26) / task_count, 4096.0, 65535.0) : 65535;
}

// An element of fewer instructions is as quickly computed again as loaded.
constexpr double kCheap = 12;
// Caps the depth of a fused expression.
constexpr int kMaxFusedDepth = 200;
// Each read at another position is another copy of a formula, so x <- x + rev(x) doubles them.
constexpr int kMaxCopies = 32;

struct Usage {
  int count = 0;
  int loop_depth = 0;
  bool shifted = false;      // read at positions computed from the consumer's
  bool scattered = false;    // read at positions that are data
  bool conditional = false;  // read for only some of the consumer's positions
  bool indexed = false;      // read by position at all, rather than only reduced

  void add(const Usage& other) {
    count = std::min(count + other.count, 2);
    loop_depth = std::max(loop_depth, other.loop_depth);
    shifted = shifted || other.shifted;
    scattered = scattered || other.scattered;
    conditional = conditional || other.conditional;
    indexed = indexed || other.indexed;
  }
};

struct Facts {
  int loop_depth = 0;
  double cost = 0;  // of one element, with all that it reads inlined
  int fused_depth = 0;
  std::set<Expr> shifted_reads;  // its own, and those of what it reads at its own position
  int copies = 1;                // of formulas, once those are inlined
  bool draws_in_blocks = false;
  Usage usage;
};

class StoragePlanner {
 public:
  StoragePlanner(const Target& target, double task_count)
      : store_cost_(target.is_gpu ? 80 : 12), longest_(longest_worth_storing(target, task_count)) {}

  VectorSet plan(const ir::Block& body) {
    scan(body, 0);
    // Consumers come later than what they read, and pass their own usage on if they are inlined.
    for (auto at = order_.rbegin(); at != order_.rend(); ++at) {
      const Vector& vector = **at;
      const Facts& facts = facts_[&vector];
      if (should_store(vector, facts)) stored_.insert(&vector);
      const bool once = stored_.count(&vector) != 0;
      use(formulas_of(vector), once ? Usage{1, facts.loop_depth} : facts.usage);
    }
    for (const Vector* vector : order_) reconsider(*vector);
    return stored_;
  }

 private:
  // A vector was judged by the cost of all that it reads. Where that is stored, little is left.
  void reconsider(const Vector& vector) {
    double& cost = facts_[&vector].cost = 0;
    for (Expr node : nodes_of(formulas_of(vector))) {
      if (!node->positional) continue;
      cost += own_cost(node);
      if (node->vector != nullptr && stored_.count(node->vector) == 0)
        cost += facts_[node->vector].cost;
    }
    if (cost < kCheap && vector.kind == Vector::Map && required_.count(&vector) == 0)
      stored_.erase(&vector);
  }

  void require(const Vector* vector) {
    stored_.insert(vector);
    required_.insert(vector);
  }

  void scan(const ir::Block& block, int loop_depth) {
    for (const Statement* statement : block) {
      const Usage usage{1, loop_depth};
      if (statement->kind == Statement::Define) {
        define(*statement->vector, loop_depth);
      } else if (statement->vector != nullptr) {
        facts_[statement->vector].usage.add(usage);
      }
      use(statement->values, usage);
      if (statement->kind == Statement::Call) store_operands(*statement);
      scan(statement->body, loop_depth + (statement->kind == Statement::Loop ? 1 : 0));
      scan(statement->otherwise, loop_depth);
    }
  }

  void store_operands(const Statement& call) {
    for (Expr value : call.values) {
      if (value->positional && value->vector->element != nullptr) require(value->vector);
    }
  }

  void define(const Vector& vector, int loop_depth) {
    if (vector.element == nullptr) return;
    Facts facts;
    facts.loop_depth = loop_depth;
    for (Expr node : nodes_of(formulas_of(vector))) {
      if (!node->positional) continue;
      facts.cost += own_cost(node);
      if (node->sampler != nullptr)
        facts.draws_in_blocks = node->sampler->spacing == ir::Spacing::Blocks;
      if (node->vector == nullptr || stored_.count(node->vector) != 0) continue;
      facts.cost += facts_[node->vector].cost;
      facts.fused_depth = std::max(facts.fused_depth, facts_[node->vector].fused_depth);
      const std::set<Expr>& inherited = facts_[node->vector].shifted_reads;
      if (node->args[0]->kind == Node::Position) {
        facts.shifted_reads.insert(inherited.begin(), inherited.end());
      } else if (node->vector->element != nullptr) {
        facts.shifted_reads.insert(node);
      }
    }
    facts.fused_depth += vector.element->depth;
    for (Expr read : facts.shifted_reads) facts.copies += facts_[read->vector].copies;
    if (facts.fused_depth > kMaxFusedDepth || facts.copies > kMaxCopies) require(&vector);
    facts_[&vector] = facts;
    order_.push_back(&vector);
  }

  void use(const std::vector<Expr>& roots, const Usage& consumer) {
    std::set<std::pair<Expr, bool>> seen;
    const auto visit = [&](Expr node, bool guarded, const auto& self) -> void {
      if (!node->reads || !seen.emplace(node, guarded).second) return;
      for (size_t i = 0; i < node->args.size(); ++i) {
        self(node->args[i], guarded || (node->kind == Node::Guard && i > 0), self);
      }
      if (node->kind != Node::At) return;
      Expr position = node->args[0];
      Usage usage = consumer;
      usage.add({0, 0, position->kind != Node::Position, position->reads || !position->positional,
                 guarded, true});
      facts_[node->vector].usage.add(usage);
    };
    for (Expr root : roots) visit(root, false, visit);
  }

  bool should_store(const Vector& vector, const Facts& facts) const {
    const Usage& usage = facts.usage;
    if (vector.kind == Vector::Filter) return usage.indexed;
    if (facts.draws_in_blocks && (usage.shifted || usage.conditional)) return true;
    const bool repeated = usage.loop_depth > facts.loop_depth;
    const double length = vector.length->range.hi;
    if (usage.scattered && facts.cost >= kCheap && (repeated || length <= longest_)) return true;
    if (length > longest_) return facts.cost >= kCheap && repeated && usage.shifted;
    const bool in_registers = vector.length->kind == Node::Constant;
    const double worthwhile = in_registers || repeated || usage.shifted ? kCheap : store_cost_;
    return facts.cost >= worthwhile && (usage.count > 1 || repeated || usage.shifted);
  }

  double store_cost_;  // what writing and reading an element cost, in instructions
  double longest_;
  std::unordered_map<const Vector*, Facts> facts_;
  std::vector<const Vector*> order_;
  VectorSet stored_;
  VectorSet required_;  // those of them that are stored whatever they cost
};

}  // namespace

VectorSet choose_stored(const ir::Program& program, const Target& target, double task_count) {
  return StoragePlanner(target, task_count).plan(program.body);
}

}  // namespace clmonte::codegen
