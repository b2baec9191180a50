// Gives vectors R's value semantics. The compiler updates arrays in place without asking who else
// reads them; this pass finds the vectors that are used after such a write, to be copied before it.
#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "codegen/passes.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Statement;
using ir::Vector;

// The views that still show what they did when defined. Empty where control never arrives.
using Fresh = std::optional<std::set<const Vector*>>;

void merge(Fresh& into, const Fresh& other) {
  if (!into || !other) {
    if (other) into = other;
    return;
  }
  std::set<const Vector*> both;
  std::set_intersection(into->begin(), into->end(), other->begin(), other->end(),
                        std::inserter(both, both.end()));
  into = std::move(both);
}

void note_write(const Statement& statement, std::set<const Vector*>& fresh) {
  if (statement.array == nullptr || statement.kind == Statement::Grow) return;
  for (auto at = fresh.begin(); at != fresh.end();) {
    at = (*at)->array == statement.array ? fresh.erase(at) : std::next(at);
  }
}

class HazardFinder {
 public:
  explicit HazardFinder(VectorSet& stored) : stored_(stored) {}

  void scan(const ir::Block& block, Fresh& fresh) {
    for (const Statement* statement : block) {
      if (!fresh) return;
      check(*statement, *fresh);
      note_write(*statement, *fresh);
      follow(*statement, fresh);
    }
  }

 private:
  // The views that computing a vector reads, each with whether only at the vector's own position.
  using Views = std::map<const Vector*, bool>;

  const Views& views_of(const Vector* vector) {
    const auto found = views_.find(vector);
    if (found != views_.end()) return found->second;
    Views views;
    if (vector->kind == Vector::View) views[vector] = true;
    for (Expr node : nodes_of(formulas_of(*vector))) {
      if (node->vector == nullptr || stored_.count(node->vector) != 0) continue;
      for (const auto& [view, aligned] : views_of(node->vector)) {
        bool& all_aligned = views.emplace(view, true).first->second;
        all_aligned = all_aligned && aligned && node->args[0]->kind == ir::Node::Position;
      }
    }
    return views_[vector] = std::move(views);
  }

  void use(const Vector* vector, const std::set<const Vector*>& fresh,
           const ir::TaskArray* target) {
    if (vector == nullptr || stored_.count(vector) != 0) return;
    for (const auto& [view, aligned] : views_of(vector)) {
      const bool overwrites = view->array == target && (!aligned || vector->keep != nullptr);
      if (fresh.count(view) == 0 || overwrites) stored_.insert(vector);
    }
  }

  void check(const Statement& statement, std::set<const Vector*>& fresh) {
    std::vector<Expr> computed = statement.values;
    if (statement.kind != Statement::Define) {
      use(statement.vector, fresh, fills_part(statement) ? nullptr : statement.array);
    } else if (statement.vector->kind == Vector::View) {
      fresh.insert(statement.vector);
    } else if (stored_.count(statement.vector) != 0) {
      computed = formulas_of(*statement.vector);
    }
    for (Expr node : nodes_of(computed)) use(node->vector, fresh, nullptr);
  }

  void follow(const Statement& statement, Fresh& fresh) {
    switch (statement.kind) {
      case Statement::If: {
        Fresh otherwise = fresh;
        scan(statement.body, fresh);
        scan(statement.otherwise, otherwise);
        return merge(fresh, otherwise);
      }
      case Statement::Loop:
        for_each_statement(statement.body, [&](const Statement& s) { note_write(s, *fresh); });
        scan(statement.body, fresh);
        return fresh.reset();
      case Statement::Scope:
        scan(statement.body, fresh);
        return merge(fresh, exits_[&statement]);
      case Statement::Exit:
        merge(exits_[statement.scope], fresh);
        return fresh.reset();
      case Statement::Fail:
        return fresh.reset();
      default:
        return;
    }
  }

  VectorSet& stored_;
  std::unordered_map<const Vector*, Views> views_;
  std::unordered_map<const Statement*, Fresh> exits_;
};

}  // namespace

void store_overwritten(const ir::Program& program, VectorSet& stored) {
  // Storing a vector is itself a use of what it reads.
  size_t known = 0;
  do {
    known = stored.size();
    Fresh fresh = std::set<const Vector*>{};
    HazardFinder(stored).scan(program.body, fresh);
  } while (stored.size() != known);
}

}  // namespace clmonte::codegen
