#include "codegen/rounds.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Node;
using ir::Statement;
using ir::Type;

template <typename Test>
const Statement* find_statement(const ir::Block& block, const Test& test) {
  const Statement* found = nullptr;
  for_each_statement(block, [&](const Statement& statement) {
    if (found == nullptr && test(statement)) found = &statement;
  });
  return found;
}

// Follows a total through a round. With one term a round, adding the rounds' terms in their order
// gives the very sum that the loop would.
class Tally {
 public:
  Tally(const Statement& loop, Expr total) : loop_(loop), total_(total), terms_{{total, 0}} {}

  bool is_only_added_to() {
    if (total_->type != Type::Real && total_->type != Type::Integer) return false;
    // The second time, a variable is known to hold the total on some path, and must do so on all.
    return follow(loop_.body, false) && follow(loop_.body, false);
  }

 private:
  static constexpr int kOtherUse = 2;

  bool is_in(const std::vector<Expr>& nodes) const {
    return std::any_of(nodes.begin(), nodes.end(), [this](Expr x) { return terms_.count(x) != 0; });
  }
  bool is_in(Expr x) const { return is_in(ir::nodes_of({x})); }

  // How many terms `x` has added to the total.
  int terms(Expr x) const {
    if (terms_.count(x) != 0) return terms_.at(x);
    const std::vector<Expr>& args = x->args;
    if (x->kind == Node::Select && !is_in(args[0])) return std::max(terms(args[1]), terms(args[2]));
    if (x->kind != Node::Call || args.size() != 2) return kOtherUse;
    const std::string& name = x->operation->name;
    if ((name == "+" || name == "-") && !is_in(args[1])) return terms(args[0]) + 1;
    return name == "+" && !is_in(args[0]) ? terms(args[1]) + 1 : kOtherUse;
  }

  bool follow_assign(const Statement& assign) {
    for (size_t i = 0; i < assign.targets.size(); ++i) {
      Expr target = assign.targets[i];
      if (terms_.count(target) == 0 && !is_in(assign.values[i])) continue;
      const int added = terms(assign.values[i]);
      if (added >= kOtherUse || target->type != total_->type) return false;
      if (target == total_) continue;
      if (!varies_in(loop_, target)) return false;
      terms_[target] = std::max(terms_[target], added);
    }
    return true;
  }

  bool follow(const ir::Block& block, bool in_inner_loop) {
    return std::all_of(block.begin(), block.end(), [&](const Statement* statement) {
      if (statement->kind == Statement::Assign && !in_inner_loop) return follow_assign(*statement);
      const bool inner = in_inner_loop || statement->kind == Statement::Loop;
      const bool uses = statement->kind != Statement::Pin && is_in(nodes_in(*statement));
      return !uses && !is_in(statement->targets) && follow(statement->body, inner) &&
             follow(statement->otherwise, inner);
    });
  }

  const Statement& loop_;
  Expr total_;
  std::unordered_map<Expr, int> terms_;  // by the variables that hold the total
};

bool sort_variables(const Statement& loop, SharedRounds& rounds) {
  std::vector<Expr> targets;
  for_each_statement(loop.body, [&](const Statement& statement) {
    targets.insert(targets.end(), statement.targets.begin(), statement.targets.end());
  });
  for (Expr variable : ir::nodes_of(targets)) {
    if (varies_in(loop, variable)) continue;
    const bool is_tally = Tally(loop, variable).is_only_added_to();
    // Lengths, types and flags tend to settle in the first round. A real number is a state.
    if (!is_tally && variable->type == Type::Real) return false;
    (is_tally ? rounds.tallies : rounds.steady).push_back(variable);
  }
  return true;
}

bool sort_arrays(const Statement& loop, SharedRounds& rounds) {
  std::set<std::pair<const ir::TaskArray*, Expr>> written;
  const auto replaces_old_array = [&](const Statement& statement) {
    const ir::TaskArray* array = statement.array;
    if (array == nullptr) return false;
    const bool in_scratch = array->place == ir::TaskArray::Scratch;
    if (array->serial > loop.targets[0]->serial) {
      if (in_scratch && !rounds.owns(array)) rounds.own.push_back(array);
      return false;
    }
    rounds.shared.insert(array);
    if (statement.kind == Statement::Store) written.emplace(array, statement.values[0]);
    return !in_scratch || statement.kind == Statement::Fill || statement.kind == Statement::Call;
  };
  const auto reads_elsewhere = [&](const Statement& statement) {
    const std::vector<Expr> nodes = nodes_in(statement);
    return std::any_of(nodes.begin(), nodes.end(), [&](Expr x) {
      return x->kind == Node::At && rounds.shared.count(x->vector->array) != 0 &&
             written.count({x->vector->array, x->args[0]}) == 0;
    });
  };
  return find_statement(loop.body, replaces_old_array) == nullptr &&
         find_statement(loop.body, reads_elsewhere) == nullptr;
}

// Whether every round sets a seed before it draws or leaves.
bool sets_seed_first(const Statement& loop) {
  // A loop that may have no rounds starts by testing its counter.
  int exits_allowed = loop.values[0]->range.lo < 1 ? 1 : 0;
  const Statement* first = find_statement(loop.body, [&](const Statement& statement) {
    return moves_stream(statement) || (statement.kind == Statement::Exit && exits_allowed-- == 0);
  });
  return std::count(loop.body.begin(), loop.body.end(), first) != 0 &&
         first->kind == Statement::Seed;
}

// Whether the block sets a seed, or draws for as long as a condition holds.
bool draws_unevenly(const ir::Block& block, bool open_ended) {
  return std::any_of(block.begin(), block.end(), [=](const Statement* statement) {
    if (statement->kind == Statement::Seed) {
      const bool goes_back =
          statement->values.size() == 1 && statement->values[0]->type == Type::Stream;
      return !goes_back;
    }
    if (moves_stream(*statement)) return open_ended;
    const bool is_loop = statement->kind == Statement::Loop;
    if (is_loop && has_substreams(*statement)) return false;
    const bool inner = open_ended || (is_loop && statement->values.empty());
    return draws_unevenly(statement->body, inner) || draws_unevenly(statement->otherwise, inner);
  });
}

// A round finds its place in the stream by its seed, or if all take equally many steps.
bool finds_stream(const Statement& loop, SharedRounds& rounds) {
  rounds.reseeds = sets_seed_first(loop);
  return rounds.reseeds || !draws_unevenly(loop.body, false);
}

}  // namespace

bool varies_in(const Statement& loop, Expr x) {
  const std::vector<Expr> nodes = ir::nodes_of({x});
  const ir::Serial counter = loop.targets[0]->serial;
  return std::any_of(nodes.begin(), nodes.end(),
                     [=](Expr node) { return node->serial >= counter; });
}

bool has_substreams(const Statement& loop) {
  const Statement* first = find_statement(loop.body, ir::moves_stream);
  return first != nullptr && first->kind == Statement::Seed && first->values.size() == 2;
}

std::optional<SharedRounds> share_rounds(const Statement& loop) {
  SharedRounds rounds;
  if (!loop.any_order || !finds_stream(loop, rounds) || !sort_arrays(loop, rounds) ||
      !sort_variables(loop, rounds)) {
    return std::nullopt;
  }
  for_each_statement(loop.body, [&](const Statement& statement) {
    if (statement.kind == Statement::Scope) rounds.scopes.insert(&statement);
  });
  return rounds;
}

}  // namespace clmonte::codegen
