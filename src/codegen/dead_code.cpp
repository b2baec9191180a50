// The compiler describes every attribute and list field, and most are never used.
#include <algorithm>

#include "codegen/passes.h"
#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Expr;
using ir::Statement;

class Liveness {
 public:
  explicit Liveness(const ir::Block& body) {
    size_t known = 0;
    do {
      known = live_.size();
      scan(body);
    } while (live_.size() != known);
  }

  void prune(ir::Block& block) const {
    const auto dead = [this](Statement* statement) {
      return statement->kind == Statement::Pin ? !is_live(statement->values[0])
                                               : !is_live(statement);
    };
    block.erase(std::remove_if(block.begin(), block.end(), dead), block.end());
    for (Statement* statement : block) {
      if (statement->kind == Statement::Assign) prune_targets(*statement);
      prune(statement->body);
      prune(statement->otherwise);
    }
  }

 private:
  bool is_live(const void* thing) const { return live_.count(thing) != 0; }

  void prune_targets(Statement& assign) const {
    size_t kept = 0;
    for (size_t i = 0; i < assign.targets.size(); ++i) {
      if (!is_live(assign.targets[i])) continue;
      assign.targets[kept] = assign.targets[i];
      assign.values[kept++] = assign.values[i];
    }
    assign.targets.resize(kept);
    assign.values.resize(kept);
  }

  void mark(Expr x) {
    if (!live_.insert(x).second) return;
    for (Expr arg : x->args) mark(arg);
    if (x->vector != nullptr) live_.insert(x->vector);
    if (x->vector != nullptr && x->vector->array != nullptr) live_.insert(x->vector->array);
  }

  bool needed(const Statement& statement) {
    switch (statement.kind) {
      case Statement::Assign:
      case Statement::Reduce:
        return std::any_of(statement.targets.begin(), statement.targets.end(),
                           [this](Expr target) { return is_live(target); });
      case Statement::Pin:
        return false;
      case Statement::Define:
        return is_live(statement.vector);
      case Statement::Fill:
      case Statement::Call:
      case Statement::Store:
      case Statement::Grow:
        return statement.array->place == ir::TaskArray::Output || is_live(statement.array);
      case Statement::Loop:
        // The code after a loop may read how far it counted.
        return scan(statement.body) || is_live(statement.targets[0]);
      case Statement::If:
      case Statement::Scope: {
        const bool otherwise = scan(statement.otherwise);
        return scan(statement.body) || otherwise;
      }
      case Statement::Exit:
        return is_live(statement.scope);
      default:
        return true;
    }
  }

  // Backwards, so that most of a program settles in one round. True if anything in it is live.
  bool scan(const ir::Block& block) {
    bool any = false;
    for (auto at = block.rbegin(); at != block.rend(); ++at) {
      const Statement& statement = **at;
      if (!needed(statement)) continue;
      any = true;
      live_.insert(&statement);
      for (size_t i = 0; i < statement.values.size(); ++i) {
        if (statement.kind == Statement::Assign && !is_live(statement.targets[i])) continue;
        mark(statement.values[i]);
      }
      if (statement.vector == nullptr) continue;
      live_.insert(statement.vector);
      mark(statement.vector->span);
      for (Expr formula : formulas_of(*statement.vector)) mark(formula);
      if (statement.vector->array != nullptr) live_.insert(statement.vector->array);
    }
    return any;
  }

  std::unordered_set<const void*> live_;
};

}  // namespace

void remove_dead_code(ir::Program& program) { Liveness(program.body).prune(program.body); }

}  // namespace clmonte::codegen
