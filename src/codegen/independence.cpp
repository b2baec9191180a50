// Proves that the rounds of a loop need nothing from each other, so that a group may deal them out.
#include <algorithm>
#include <unordered_map>

#include "codegen/groups.h"
#include "codegen/mentions.h"
#include "codegen/rounds.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;
using ir::Statement;
using ir::TaskArray;

// Whether `position` is the loop's counter, scaled or shifted, and so differs in every round.
bool is_distinct(const Statement& loop, Expr position) {
  if (position == loop.targets[0]) return true;
  if (position->kind != Node::Call || position->type == ir::Type::Real) return false;
  const std::string& name = position->operation->name;
  const std::vector<Expr>& args = position->args;
  if (name == ".index" || name == ".integer") return is_distinct(loop, args[0]);
  if (name != "+" && name != "-" && name != "*") return false;
  const auto moves = [&](Expr varying, Expr fixed) {
    return is_distinct(loop, varying) && !varies_in(loop, fixed) && !fixed->reads &&
           (name != "*" || fixed->range.lo >= 1);
  };
  return moves(args[0], args[1]) || moves(args[1], args[0]);
}

// Whether each round writes one cell of each stored array, its own, and reads no other.
bool keeps_to_own_cells(const Statement& loop) {
  std::unordered_map<const TaskArray*, Expr> cells;
  bool own = true;
  for_each_statement(loop.body, [&](const Statement& statement) {
    if (statement.array == nullptr || statement.array->place == TaskArray::Registers) return;
    own = own && statement.kind == Statement::Store && is_distinct(loop, statement.values[0]) &&
          cells.emplace(statement.array, statement.values[0]).first->second == statement.values[0];
  });
  for_each_statement(loop.body, [&](const Statement& statement) {
    for (Expr node : own ? nodes_in(statement) : std::vector<Expr>{}) {
      const auto found = cells.find(array_read_by(node));
      own = own && (found == cells.end() || found->second == node->args[0]);
    }
  });
  return own;
}

bool stays_in_round(const Statement& part, const Statement& loop, const Mentions& mentions) {
  if (moves_stream(part) || part.kind == Statement::Call) return false;
  if (part.kind == Statement::Exit) return mentions.is_within(part.scope, loop);
  // A round can't count its work, so it must be known to end soon.
  if (part.step_limit != nullptr) return false;
  if (part.kind == Statement::Loop && !part.values.empty() && !has_bound(part.values[0])) {
    return false;
  }
  if (part.vector != nullptr && !has_bound(part.vector->span)) return false;
  if (part.array != nullptr) {
    const bool in_place = part.kind == Statement::Store || fills_part(part);
    const bool in_registers = part.array->place == TaskArray::Registers;
    if (in_registers ? !mentions.is_within(part.array, loop) : !in_place) return false;
  }
  return std::all_of(part.targets.begin(), part.targets.end(),
                     [&](Expr target) { return mentions.is_within(target, loop); });
}

bool is_independent(const Statement& loop, const Mentions& mentions) {
  const Statement* end = loop.end_check;
  const bool only_counts = mentions.has(end) && end->body.empty() && end->otherwise.size() == 1;
  if (!only_counts) return false;
  bool free = mentions.is_within(loop.targets[0], loop);
  for_each_statement(loop.body, [&](const Statement& part) {
    free = free && (&part == end->otherwise[0] || stays_in_round(part, loop, mentions));
  });
  return free && (loop.apart || keeps_to_own_cells(loop));
}

}  // namespace

StatementSet independent_loops(const ir::Block& body) {
  const Mentions mentions(body);
  StatementSet loops;
  for_each_statement(body, [&](const Statement& statement) {
    const bool counts = statement.end_check != nullptr;
    if (counts && is_independent(statement, mentions)) loops.insert(&statement);
  });
  return loops;
}

}  // namespace clmonte::codegen
