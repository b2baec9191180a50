// Finds out what a call means, matches its arguments as R does, and inlines it.
#include <algorithm>

#include "compiler/evaluator.h"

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

Ref Evaluator::builtin(const std::string& name) {
  Value value;
  value.kind = Value::Builtin;
  value.name = name;
  return b.keep(std::move(value));
}

Ref Evaluator::as_function(Ref x, const std::string& name) {
  if (b.mode(x) != Mode::Function) b.fail({"attempt to apply non-function"});
  if (x->kind != Value::Host) return x;
  const std::string known = b.host.builtin_name(x->object);
  if (!known.empty()) return builtin(known);
  const Definition* definition = b.host.definition(x->object);
  if (definition == nullptr) b.refuse("");
  // The apply family's function is known to the user by its place, not by the name it has inside.
  Value closure = closure_of(definition, name == "FUN" ? "" : name);
  closure.object = x->object;
  return b.keep(closure);
}

Named<Ref> Evaluator::dots(Frame& frame) {
  for (const Frame* owner = &frame; owner != nullptr; owner = owner->parent) {
    if (owner->definition->has_formal("...")) return owner->dots;
  }
  return named_fields(b, read("...", frame));
}

Named<Ref> Evaluator::arguments(const Syntax* call, Frame& frame) {
  Named<Ref> args;
  for (const auto& [name, syntax] : call->args) {
    if (syntax->kind == Syntax::Symbol && syntax->name == "...") {
      const Named<Ref> passed = dots(frame);
      args.insert(args.end(), passed.begin(), passed.end());
    } else {
      args.emplace_back(name, defer(syntax, frame));
    }
  }
  return args;
}

Ref Evaluator::eval_call(const Syntax* call, Frame& frame, bool wanted) {
  const Syntax* callee = call->callee;
  Ref function = callee->kind == Syntax::Symbol ? find_function(callee->name, frame)
                                                : as_function(eval(callee, frame), "");
  if (function->kind == Value::Builtin) {
    const auto form = forms().find(function->name);
    if (form != forms().end()) return form->second(*this, call, frame, wanted);
  }
  return apply(function, arguments(call, frame), within(frame.site, call));
}

Ref Evaluator::apply(Ref function, Named<Ref> args, Site site) {
  if (function->kind != Value::Closure) return apply_builtin(function->name, std::move(args), site);
  return function->object != nullptr ? call_helper(function, args, site)
                                     : call_closure(function, args, site);
}

// A function from outside the task is left to R if its arguments are known, once compiling it has
// shown that it draws nothing, has no effect and ends.
Ref Evaluator::call_helper(Ref closure, const Named<Ref>& args, Site site) {
  const size_t statements = b.block->size();
  const auto failures = static_cast<std::ptrdiff_t>(b.failures.size());
  const int draws = b.draws;
  Ref result = call_closure(closure, args, site);
  const auto may_not_end = [](const Failure& failure) { return failure.kind == "step_limit"; };
  if (result->kind == Value::Host || result->newest_frame != 0 || b.draws != draws ||
      result->attributes.count("class") != 0 ||
      std::any_of(b.failures.begin() + failures, b.failures.end(), may_not_end)) {
    return result;
  }
  Named<Ref> values;
  for (const auto& [name, argument] : args) {
    const Promise* promise = argument->promise;
    Ref value = settled(argument, b.state);
    const bool is_plain = promise == nullptr || !(promise->has_code || promise->has_effect);
    if (!is_plain || value == nullptr || value->kind != Value::Host) return result;
    if (b.mode(value) == Mode::Function) return result;
    values.emplace_back(name, value);
  }
  b.block->resize(statements);
  b.state.known.clear();
  // It may read captured variables, so the result is no literal.
  Ref folded = fold(closure->object, values);
  return folded->kind == Value::Host ? b.from_host(folded->object, false, true) : folded;
}

Ref Evaluator::apply_builtin(const std::string& name, Named<Ref> args, Site site) {
  const Builtin* known = b.host.builtin(name);
  if (known == nullptr) b.refuse("It needs `" + name + "`, which is not supported.");
  if (!known->lazy) {
    for (auto& [label, value] : args) {
      const Promise* promise = known->labels && label.empty() ? value->promise : nullptr;
      value = force(value);
      // The columns of a data frame keep their own names.
      if (promise != nullptr && promise->syntax->kind == Syntax::Symbol &&
          b.mode(value) != Mode::List) {
        label = promise->syntax->name;
      }
    }
    // Replacing a part of an environment would be a side effect.
    const bool writes = name.size() > 2 && name.compare(name.size() - 2, 2, "<-") == 0 &&
                        !args.empty() && b.mode(args[0].second) == Mode::Other;
    if (Ref folded = known->pure && !writes ? fold(known->function, args) : nullptr) {
      // A list that grows in a loop may have to be opened, which only the library can do.
      const bool grows = name == "[[<-" || name == "c" || name == "append";
      if (!grows || loops_.empty() || b.mode(folded) != Mode::List) return folded;
    }
  }
  if (known->library != nullptr)
    return call_closure(b.keep(closure_of(known->library, name)), args, site);
  if (const Primitive primitive = find_primitive(name)) {
    return b.known_if_constant(primitive({*this, b, args, site}));
  }
  if (!ir::find_operations(name).empty()) return call_operation(name, args, site);
  b.refuse(known->pure ? "`" + name + "` works only on values that are the same in every task."
                       : "");
}

// Null if the call depends on the task.
Ref Evaluator::fold(Object function, const Named<Ref>& args) {
  Named<Object> objects;
  bool literal = true;
  for (const auto& [name, value] : args) {
    const bool known = value->kind == Value::Host && b.mode(value) != Mode::Function;
    if (!known && value->kind != Value::Missing) return nullptr;
    literal = literal && (value->literal || !known);
    objects.emplace_back(name, value->object);
  }
  std::string error;
  Object result = b.host.call(function, objects, error);
  if (result == nullptr) b.fail({error});
  return b.from_host(result, literal, true);
}

// The operands are matched against R's own function, so that its names and defaults hold.
Ref Evaluator::call_operation(const std::string& name, const Named<Ref>& args, Site site) {
  const ir::Operation& row = *ir::find_operations(name).front();
  std::vector<Ref> operands;
  const auto is_positional = [](const auto& arg) { return arg.first.empty(); };
  if (name[0] == '.' ||
      (row.arity() <= 2 && std::all_of(args.begin(), args.end(), is_positional))) {
    for (const auto& arg : args) operands.push_back(arg.second);
    return elementwise(name, operands, site);
  }
  Frame& frame = new_frame(b.keep(closure_of(&b.host.signature(name), name)), site);
  match_arguments(frame, args);
  const std::vector<std::string> used = row.operand_names();
  for (const std::string& formal : used) operands.push_back(read(formal, frame));
  for (const auto& [formal, given] : frame.supplied) {
    const bool is_operand = std::find(used.begin(), used.end(), formal) != used.end();
    const bool gives_scale = formal == "rate" && frame.supplied.count("scale") == 0;
    if (given && !is_operand && !gives_scale)
      b.refuse("Its argument `" + formal + "` is not supported.");
  }
  return elementwise(name, operands, site);
}

Frame& Evaluator::new_frame(Ref closure, Site site) {
  Frame& frame = frames_.emplace_back();
  frame.id = frame_count();
  frame.site = site;
  frame.definition = closure->definition;
  frame.name = closure->name;
  frame.parent = closure->frame;
  const bool nested = frame.parent != nullptr;
  frame.environment = nested ? frame.parent->environment : frame.definition->environment;
  frame.in_library = nested ? frame.parent->in_library : frame.definition->in_library;
  if (nested && frame.name.empty()) frame.name = frame.parent->name;
  return frame;
}

void Evaluator::match_arguments(Frame& frame, const Named<Ref>& args) {
  const auto& formals = frame.definition->formals;
  const std::vector<size_t> chosen = match(formals, args);
  for (size_t a = 0; a < args.size(); ++a) {
    const auto& [name, value] = args[a];
    if (chosen[a] < formals.size()) {
      const std::string& formal = formals[chosen[a]].first;
      frame.supplied[formal] = value->kind != Value::Missing;
      if (value->kind != Value::Missing) bind(frame, formal, value);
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
    if (formal != "..." && local(frame, formal) == nullptr)
      bind(frame, formal, defer(fallback, frame));
  }
}

Ref Evaluator::run(Frame& frame) {
  declare_maybe_unset(frame);
  return region(returns, frame, [&] { return eval(frame.definition->body, frame); });
}

Ref Evaluator::call_closure(Ref closure, const Named<Ref>& args, Site site) {
  Frame& frame = new_frame(closure, site);
  match_arguments(frame, args);
  return run(frame);
}

}  // namespace clmonte::compiler
