#include "compiler/purity.h"

namespace clmonte::compiler {
namespace {

using Names = std::set<std::string>;

// Adds the variables that `code` may bind.
void add_locals(const Syntax* code, Names& locals) {
  if (code->kind != Syntax::Call) return;
  const std::string& callee = code->callee->name;
  if ((callee == "<-" || callee == "=" || callee == "for") && !code->args.empty()) {
    locals.insert(code->args[0].second->name);
  }
  for (const auto& [name, arg] : code->args) {
    if (callee == "function") locals.insert(name);
    add_locals(arg, locals);
  }
}

class Scan {
 public:
  explicit Scan(Host& host) : host_(host) {}

  bool function(Object object) {
    if (!seen_.insert(object).second) return true;
    const std::string name = host_.builtin_name(object);
    if (!name.empty()) return builtin(name);
    const Definition* definition = host_.definition(object);
    if (definition == nullptr) return false;
    Scope scope{definition->environment, {}};
    add_locals(definition->body, scope.locals);
    for (const auto& formal : definition->formals) scope.locals.insert(formal.first);
    return code(definition->body, scope) && all(definition->formals, scope);
  }

 private:
  struct Scope {
    Object environment;
    Names locals;
  };

  bool builtin(const std::string& name) {
    static const Names harmless = {"{",    "(",      "if",      "&&",       "||",       "switch",
                                   "for",  "break",  "next",    "return",   "<-",       "=",
                                   "stop", "Recall", "missing", "function", "stopifnot"};
    const Declaration::Effects effects = host_.builtin(name)->declared.effects;
    return effects == Declaration::None || effects == Declaration::Calls ||
           harmless.count(name) != 0;
  }

  bool named(const std::string& name, const Scope& scope, bool if_absent) {
    Object found = name.empty() ? nullptr : host_.lookup(scope.environment, name, true);
    return found == nullptr ? if_absent : function(found);
  }

  bool all(const Named<const Syntax*>& parts, const Scope& scope) {
    return std::all_of(parts.begin(), parts.end(),
                       [&](const auto& part) { return code(part.second, scope); });
  }

  // A variable or a string may name a function for sapply() to call.
  bool code(const Syntax* syntax, const Scope& scope) {
    if (syntax->kind != Syntax::Call) {
      const bool is_local = syntax->kind == Syntax::Symbol && scope.locals.count(syntax->name) != 0;
      return is_local || syntax->name == "..." || named(syntax->name, scope, true);
    }
    const std::string& callee = syntax->callee->name;
    return scope.locals.count(callee) == 0 && named(callee, scope, false) &&
           all(syntax->args, scope);
  }

  Host& host_;
  std::set<Object> seen_;
};

}  // namespace

bool calls_only_pure_functions(Host& host, Object function) {
  return Scan(host).function(function);
}

}  // namespace clmonte::compiler
