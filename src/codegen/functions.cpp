#include "codegen/functions.h"

#include <algorithm>
#include <map>

#include "ir/walk.h"

namespace clmonte::codegen {
namespace {

using ir::Statement;

// In nodes and statements, each about a line. A smaller scope would not repay the cost of a call.
constexpr size_t kSmallestFunction = 150;

// What a scope does, apart from which variables, arrays and parameters it does it to. Empty if it
// can't be a function, since it stops, writes a result or leaves for somewhere else.
std::vector<ptrdiff_t> outline_of(const Statement& scope, const TaskPlan& plan,
                                  const Mentions& mentions) {
  std::vector<ptrdiff_t> outline;
  const ScopeInputs inputs(scope);
  bool closed = true;
  for_each_statement(scope.body, [&](const Statement& part) {
    closed = closed && plan.stops.count(&part) == 0 &&
             (part.kind != Statement::Exit || mentions.is_within(part.scope, scope)) &&
             (part.array == nullptr || part.array->place != ir::TaskArray::Output);
    if (!closed) return;
    outline.push_back(-1 - part.kind);
    for (ir::Expr node : nodes_in(part)) {
      const auto* rows = ir::operations().data();
      if (node->operation != nullptr && inputs.changes(node))
        outline.push_back(node->operation - rows);
    }
  });
  return closed ? outline : std::vector<ptrdiff_t>{};
}

}  // namespace

ScopeInputs::ScopeInputs(const Statement& scope) {
  for_each_statement(scope.body, [this](const Statement& part) {
    changing_.insert(part.targets.begin(), part.targets.end());
  });
  const auto use = [this](ir::Expr x) {
    const bool is_new = std::find(given_.begin(), given_.end(), x) == given_.end();
    if (!changes(x) && !x->args.empty() && is_new) given_.push_back(x);
  };
  for_each_statement(scope.body, [&](const Statement& part) {
    for (ir::Expr node : nodes_in(part)) {
      const auto changing = [this](ir::Expr arg) { return changes(arg); };
      if (!node->positional && !node->reads &&
          std::none_of(node->args.begin(), node->args.end(), changing)) {
        continue;
      }
      changing_.insert(node);
      std::for_each(node->args.begin(), node->args.end(), use);
    }
    std::for_each(part.values.begin(), part.values.end(), use);
  });
}

Functions::Functions(const ir::Block& body, const TaskPlan& plan, const Target& target)
    : mentions_(body) {
  // On a CPU, the barriers of a group are jumps within the kernel: see groups.cl.
  if (plan.group.size > 1 && !target.is_gpu) return;
  std::map<std::vector<ptrdiff_t>, std::vector<const Statement*>> alike;
  for_each_statement(body, [&](const Statement& statement) {
    if (statement.kind != Statement::Scope) return;
    std::vector<ptrdiff_t> outline = outline_of(statement, plan, mentions_);
    if (outline.size() >= kSmallestFunction) alike[std::move(outline)].push_back(&statement);
  });
  for (const auto& [outline, scopes] : alike) {
    const auto is_outermost = [&, all = &scopes](const Statement* scope) {
      return std::none_of(all->begin(), all->end(), [&](const Statement* other) {
        return other != scope && mentions_.is_within(scope, *other);
      });
    };
    if (std::count_if(scopes.begin(), scopes.end(), is_outermost) > 1) {
      repeated_.insert(scopes.begin(), scopes.end());
    }
  }
}

std::string Functions::name_of(const std::string& fields, const std::string& body) {
  const std::pair function{fields, body};
  const size_t number = std::find(written_.begin(), written_.end(), function) - written_.begin();
  if (number == written_.size()) written_.push_back(function);
  return "function" + std::to_string(number);
}

std::string Functions::source() const {
  std::string text;
  for (size_t number = 0; number < written_.size(); ++number) {
    const std::string name = "function" + std::to_string(number);
    text +=
        "\ntypedef struct {\n" + written_[number].first + "  bool done;\n} " + name + "_values;\n";
    text += "\nROUTINE " + name + "(TASK_ARGUMENTS, " + name + "_values* io) {\n";
    text += written_[number].second + "  io->done = true;\n}\n";
  }
  return text;
}

}  // namespace clmonte::codegen
