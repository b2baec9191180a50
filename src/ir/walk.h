// Walks over expressions.
#pragma once

#include <unordered_set>
#include <vector>

#include "ir/nodes.h"

namespace clmonte::ir {

// The distinct nodes of `roots`, operands first. It doesn't look inside the vectors that they read.
inline std::vector<Expr> nodes_of(const std::vector<Expr>& roots) {
  std::vector<Expr> order;
  std::unordered_set<Expr> seen;
  const auto visit = [&](Expr node, const auto& self) -> void {
    if (!seen.insert(node).second) return;
    for (Expr arg : node->args) self(arg, self);
    order.push_back(node);
  };
  for (Expr root : roots) visit(root, visit);
  return order;
}

// The expressions that are computed for each element of a vector.
inline std::vector<Expr> formulas_of(const Vector& vector) {
  if (vector.keep != nullptr) return {vector.keep, vector.element};
  return vector.element != nullptr ? std::vector<Expr>{vector.element} : std::vector<Expr>{};
}

// The nodes that a statement computes, without those of the statements within it.
inline std::vector<Expr> nodes_in(const Statement& statement) {
  std::vector<Expr> roots = statement.values;
  if (const Vector* vector = statement.vector) {
    for (Expr formula : formulas_of(*vector)) roots.push_back(formula);
    roots.push_back(vector->span);
  }
  return nodes_of(roots);
}

// The task's array that a node loads from, or null.
inline const TaskArray* array_read_by(Expr x) {
  return x->kind == Node::At ? x->vector->array : nullptr;
}

inline bool moves_stream(const Statement& statement) {
  return statement.kind == Statement::Draw || statement.kind == Statement::Skip ||
         statement.kind == Statement::Seed;
}

// Whether it is a Fill of some of the cells that an array already has.
inline bool fills_part(const Statement& statement) {
  return statement.kind == Statement::Fill && !statement.values.empty();
}

// Rough count of the instructions of one node, without its operands.
inline int own_cost(Expr node) {
  if (node->operation != nullptr) return node->operation->cost;
  return node->sampler != nullptr ? node->sampler->cost : node->args.empty() ? 0 : 1;
}

// Whether two lengths are surely equal, and of one kind: both in the source, or neither.
inline bool same_length(Expr m, Expr n) {
  return m == n || (m != nullptr && n != nullptr && m->kind == Node::Parameter &&
                    n->kind == Node::Parameter && m->value == n->value);
}

// Whether a length's upper bound says anything about it.
inline bool has_bound(Expr length) {
  const Range& range = length->range;
  // Near the largest integer it is only the type's limit.
  return range.hi < kMaxInteger / 2 || range.hi <= 1000 * range.lo;
}

}  // namespace clmonte::ir
