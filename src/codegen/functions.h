// The compiler inlines every call, and a driver's time grows with the source. So a large Scope that
// occurs more than once becomes a device function, whose text does not depend on where it stands.
#pragma once

#include <string>
#include <vector>

#include "codegen/mentions.h"
#include "codegen/task_plan.h"

namespace clmonte::codegen {

// Tells what a scope computes itself from what it could be given.
class ScopeInputs {
 public:
  explicit ScopeInputs(const ir::Statement& scope);

  bool changes(ir::Expr x) const { return changing_.count(x) != 0; }
  // The largest expressions in it whose value is the same throughout.
  const std::vector<ir::Expr>& given() const { return given_; }

 private:
  std::unordered_set<ir::Expr> changing_;
  std::vector<ir::Expr> given_;
};

class Functions {
 public:
  Functions(const ir::Block& body, const TaskPlan& plan, const Target& target);

  bool is_wanted(const ir::Statement& scope) const { return repeated_.count(&scope) != 0; }
  const Mentions& mentions() const { return mentions_; }
  // The name of the function with these fields and this body, which is added if it is new.
  std::string name_of(const std::string& fields, const std::string& body);
  std::string source() const;

 private:
  Mentions mentions_;
  StatementSet repeated_;
  std::vector<std::pair<std::string, std::string>> written_;
};

}  // namespace clmonte::codegen
