#include "compiler/warnings.h"

#include <cmath>

#include "compiler/evaluator.h"
#include "ir/walk.h"

namespace clmonte::compiler {
namespace {

void check_recycling(Evaluator& e, Ref x, Ref y, Site site) {
  Builder& b = e.b;
  if (x->vector == nullptr || y->vector == nullptr || ir::same_length(b.length(x), b.length(y)))
    return;
  Expr shorter = b.call(".pmax", {b.call(".pmin", {b.length(x), b.length(y)}), b.index(1)});
  Expr rest = b.call("%%", {b.call(".pmax", {b.length(x), b.length(y)}), shorter});
  e.conditions.warn_if(b.call("!=", {rest, b.index(0)}),
                       "longer object length is not a multiple of shorter object length", site);
}

// To watch a total would keep a loop from sharing its rounds.
bool may_overflow(Evaluator& e, const std::string& name, Ref x, Ref y) {
  const auto real = static_cast<double>(Mode::Real);
  if (x->tag->range.lo >= real || y->tag->range.lo >= real) return false;
  const auto size = [](Ref z) {
    return std::max(std::abs(z->range().lo), std::abs(z->range().hi));
  };
  if (name == "*") return size(x) * size(y) > ir::kMaxInteger;
  return (name == "+" || name == "-") && size(x) + size(y) > ir::kMaxInteger &&
         (e.loops.depth() == 0 || e.conditions.listens(Conditions::kWarning));
}

}  // namespace

void warn_as_r_does(Evaluator& e, const std::string& name, const Named<Ref>& args, Ref value,
                    Site site) {
  Builder& b = e.b;
  const auto is_plain = [&](const auto& arg) { return b.mode(arg.second) < Mode::String; };
  if (value->kind != Value::Atomic || !std::all_of(args.begin(), args.end(), is_plain)) return;
  const auto& rows = ir::find_operations(name);
  Named<Ref> all = {{".value", value}};
  all.insert(all.end(), args.begin(), args.end());
  site = within(site, nullptr);
  if (!rows.empty() && rows.back()->formals == "e1 e2" && args.size() == 2) {
    Ref x = b.lower(args[0].second);
    Ref y = b.lower(args[1].second);
    check_recycling(e, x, y, site);
    if (may_overflow(e, name, x, y)) e.calls.apply_builtin(".warns_of_overflow", all, site);
  } else if (b.host.builtin(".warns." + name) != nullptr) {
    e.calls.apply_builtin(".warns." + name, all, site);
  } else if (const std::string test = ".bad." + name.substr(1);
             std::string("dpqr").find(name[0]) != std::string::npos &&
             b.host.builtin(test) != nullptr) {
    all.insert(all.end(), {{".kind", b.strings({name.substr(0, 1)})}, {".bad", b.builtin(test)}});
    e.calls.apply_builtin(".warns_of_parameters", all, site);
  }
}

}  // namespace clmonte::compiler
