#include <algorithm>

#include "compiler/elementwise.h"
#include "compiler/evaluator.h"
#include "compiler/primitives.h"

namespace clmonte::compiler {
namespace {

Primitive find_primitive(const std::string& name) {
  for (const auto* table : {&object_primitives(), &vector_primitives()}) {
    const auto found = table->find(name);
    if (found != table->end()) return found->second;
  }
  return nullptr;
}

Value closure_of(const Definition* definition, const std::string& name) {
  Value value;
  value.kind = Value::Closure;
  value.definition = definition;
  value.name = name;
  return value;
}

// For each argument, the formal that it matches: by name, by a name's beginning, then by position.
// The rest get formals.size().
std::vector<size_t> match(const Named<const Syntax*>& formals, const Named<Ref>& args) {
  const size_t none = formals.size();
  size_t dots = 0;
  while (dots < none && formals[dots].first != "...") ++dots;
  std::vector<size_t> chosen(args.size(), none);
  std::vector<bool> taken(none);
  const auto pass = [&](size_t candidates, const auto& fits) {
    for (size_t a = 0; a < args.size(); ++a) {
      for (size_t f = 0; f < candidates && chosen[a] == none; ++f) {
        if (taken[f] || f == dots || !fits(args[a].first, formals[f].first)) continue;
        chosen[a] = f;
        taken[f] = true;
      }
    }
  };
  using Name = const std::string&;
  pass(none, [](Name arg, Name formal) { return arg == formal; });
  pass(dots, [](Name arg, Name formal) { return !arg.empty() && formal.rfind(arg, 0) == 0; });
  pass(dots, [](Name arg, Name /*formal*/) { return arg.empty(); });
  return chosen;
}

}  // namespace

Ref Calls::as_function(Ref x, const std::string& name) {
  if (b.mode(x) != Mode::Function) b.fail({"attempt to apply non-function"});
  if (x->kind != Value::Host) return x;
  const std::string known = b.host.builtin_name(x->object);
  if (!known.empty()) return b.builtin(known);
  const Definition* definition = b.host.definition(x->object);
  if (definition == nullptr) b.refuse("");
  // The apply family's function is known to the user by its place, not by the name it has inside.
  Value closure = closure_of(definition, name == "FUN" ? "" : name);
  closure.object = x->object;
  return b.keep(closure);
}

Named<Ref> Calls::arguments(const Syntax* call, Frame& frame) {
  Named<Ref> args;
  for (const auto& [name, syntax] : call->args) {
    if (syntax->kind == Syntax::Symbol && syntax->name == "...") {
      const Named<Ref> passed = e.variables.dots(frame);
      args.insert(args.end(), passed.begin(), passed.end());
    } else {
      args.emplace_back(name, e.promises.defer(syntax, frame));
    }
  }
  return args;
}

Ref Calls::eval_call(const Syntax* call, Frame& frame, bool wanted) {
  const Syntax* callee = call->callee;
  Ref function = callee->kind == Syntax::Symbol ? e.variables.find_function(callee->name, frame)
                                                : as_function(e.eval(callee, frame), "");
  if (function->kind == Value::Builtin) {
    const auto form = forms().find(function->name);
    if (form != forms().end()) return form->second(e, call, frame, wanted);
  }
  return apply(function, arguments(call, frame), within(frame.site, call));
}

Ref Calls::apply(Ref function, Named<Ref> args, Site site) {
  if (function->kind != Value::Closure) return apply_builtin(function->name, std::move(args), site);
  return function->object != nullptr ? e.ahead.call_helper(function, args, site)
                                     : call_closure(function, args, site);
}

Ref Calls::apply_builtin(const std::string& name, Named<Ref> args, Site site) {
  const Builtin* known = b.host.builtin(name);
  if (known == nullptr) b.refuse("It needs `" + name + "`, which is not supported.");
  if (!known->lazy) {
    for (auto& [label, value] : args) {
      const Promise* promise = known->labels && label.empty() ? value->promise : nullptr;
      value = e.promises.force(value);
      // The columns of a data frame keep their own names.
      if (promise != nullptr && promise->syntax->kind == Syntax::Symbol &&
          b.mode(value) != Mode::List) {
        label = promise->syntax->name;
      }
    }
    // Replacing a part of an environment would be a side effect.
    const bool writes = name.size() > 2 && name.compare(name.size() - 2, 2, "<-") == 0 &&
                        !args.empty() && b.mode(args[0].second) == Mode::Other;
    if (Ref folded = known->pure && !writes ? e.ahead.fold(known->function, args) : nullptr) {
      // A list that grows in a loop may have to be opened, which only the library can do.
      const bool grows = name == "[[<-" || name == "c" || name == "append";
      if (!grows || e.loops.depth() == 0 || b.mode(folded) != Mode::List) return folded;
    }
  }
  if (known->library != nullptr)
    return call_closure(b.keep(closure_of(known->library, name)), args, site);
  if (const Primitive primitive = find_primitive(name)) {
    return b.known_if_constant(primitive({e, b, args, site}));
  }
  if (!ir::find_operations(name).empty()) return call_operation(name, args, site);
  b.refuse(known->pure ? "`" + name + "` works only on values that are the same in every task."
                       : "");
}

// The operands are matched against R's own function, so that its names and defaults hold.
Ref Calls::call_operation(const std::string& name, const Named<Ref>& args, Site site) {
  const ir::Operation& row = *ir::find_operations(name).front();
  std::vector<Ref> operands;
  const auto is_positional = [](const auto& arg) { return arg.first.empty(); };
  if (name[0] == '.' ||
      (row.arity() <= 2 && std::all_of(args.begin(), args.end(), is_positional))) {
    for (const auto& arg : args) operands.push_back(arg.second);
    return elementwise(e, name, operands, site);
  }
  Frame& frame = e.variables.new_frame(b.keep(closure_of(&b.host.signature(name), name)), site);
  match_arguments(frame, args);
  const std::vector<std::string> used = row.operand_names();
  for (const std::string& formal : used) operands.push_back(e.variables.read(formal, frame));
  for (const auto& [formal, given] : frame.supplied) {
    const bool is_operand = std::find(used.begin(), used.end(), formal) != used.end();
    const bool gives_scale = formal == "rate" && frame.supplied.count("scale") == 0;
    if (given && !is_operand && !gives_scale)
      b.refuse("Its argument `" + formal + "` is not supported.");
  }
  return elementwise(e, name, operands, site);
}

void Calls::match_arguments(Frame& frame, const Named<Ref>& args) {
  const auto& formals = frame.definition->formals;
  const std::vector<size_t> chosen = match(formals, args);
  for (size_t a = 0; a < args.size(); ++a) {
    const auto& [name, value] = args[a];
    if (chosen[a] < formals.size()) {
      const std::string& formal = formals[chosen[a]].first;
      frame.supplied[formal] = value->kind != Value::Missing;
      if (value->kind != Value::Missing) e.variables.bind(frame, formal, value);
    } else if (frame.definition->has_formal("...")) {
      frame.dots.push_back(args[a]);
    } else if (frame.in_library) {
      b.refuse(name.empty() ? "It has too many arguments."
                            : "Its argument `" + name + "` is not supported.");
    } else {
      b.fail({"unused argument" + (name.empty() ? "" : " (" + name + ")")});
    }
  }
  for (const auto& [formal, fallback] : formals) {
    if (formal != "..." && e.variables.local(frame, formal) == nullptr)
      e.variables.bind(frame, formal, e.promises.defer(fallback, frame));
  }
}

Ref Calls::run(Frame& frame) {
  e.variables.declare_maybe_unset(frame);
  return e.paths.region(e.paths.returns, frame,
                        [&] { return e.eval(frame.definition->body, frame); });
}

Ref Calls::call_closure(Ref closure, const Named<Ref>& args, Site site) {
  Frame& frame = e.variables.new_frame(closure, site);
  match_arguments(frame, args);
  return run(frame);
}

}  // namespace clmonte::compiler
