// The calls whose arguments are not simply evaluated.
#include "compiler/choices.h"
#include "compiler/evaluator.h"
#include "compiler/matching.h"
#include "compiler/primitives.h"

namespace clmonte::compiler {
namespace {

const Syntax* argument(Evaluator& e, const Syntax* call, size_t i) {
  if (i >= call->args.size()) e.b.fail_missing();
  return call->args[i].second;
}

// NULL if there is no such argument, or its value is not wanted.
Ref arm(Evaluator& e, const Syntax* call, size_t i, Frame& frame, bool wanted) {
  Ref value = i < call->args.size() ? e.eval(call->args[i].second, frame, wanted) : nullptr;
  return wanted && value != nullptr ? value : e.b.null();
}

Ref block(Evaluator& e, const Syntax* call, Frame& frame, bool wanted) {
  const size_t last = std::max<size_t>(call->args.size(), 1) - 1;
  for (size_t i = 0; i < last; ++i) e.eval(call->args[i].second, frame, false);
  return arm(e, call, last, frame, wanted);
}

Ref if_else(Evaluator& e, const Syntax* call, Frame& frame, bool wanted) {
  const auto code = [&](size_t i) {
    return i < call->args.size() ? call->args[i].second : nullptr;
  };
  const Arms arms{{code(1), code(2)},
                  [&] { return arm(e, call, 1, frame, wanted); },
                  [&] { return arm(e, call, 2, frame, wanted); }};
  return branch_on_value(e, e.eval(argument(e, call, 0), frame), arms, frame,
                         within(frame.site, call));
}

// `settles` is the value of the left side that makes the right one needless.
template <bool settles>
Ref short_circuit(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  Builder& b = e.b;
  const std::string name = settles ? "|" : "&";
  const auto side = [&](size_t i) {
    return e.paths.truth(e.eval(argument(e, call, i), frame), frame, "an operand has length > 1");
  };
  const auto value_of = [&](Expr x) {
    return x->kind == ir::Node::Constant ? b.literal(Mode::Logical, x->value) : b.scalar(x);
  };
  Expr left = side(0);
  Expr done = b.call(".is_true", {settles ? left : b.call("!", {left})});
  if (done->kind == ir::Node::Constant) {
    return value_of(done->value != 0 ? left : b.call(name, {left, side(1)}));
  }
  bool guarded = false;
  const auto right_side = [&] {
    const auto possible = b.state.possible;
    e.variants.narrow(done, false);
    Ref value = b.scalar(side(1));
    b.state.possible = possible;
    return value;
  };
  Ref right = e.paths.only_if([&] { return b.call("!", {done}); }, right_side, guarded);
  if (right->scalar == nullptr) return value_of(left);
  Expr both = b.call(name, {left, right->scalar});
  Ref value = value_of(guarded ? b.program.select(done, left, both) : both);
  if (value->scalar != nullptr) e.variants.equate(value->scalar, both);
  return value;
}

// The cases from number `i` on. `matched` says that the key is known to be one of those before.
Ref switch_from(Evaluator& e, const Syntax* call, Frame& frame, bool wanted, Ref key, size_t i,
                bool matched = false) {
  Builder& b = e.b;
  const bool by_name = b.mode(key) == Mode::String;
  const auto& args = call->args;
  while (by_name && i < args.size() && args[i].first.empty()) ++i;
  if (i == args.size()) {
    size_t fallback = by_name ? 1 : i;
    while (fallback < args.size() && !args[fallback].first.empty()) ++fallback;
    return arm(e, call, fallback, frame, wanted);
  }
  Ref label =
      by_name ? b.strings({args[i].first}) : b.literal(Mode::Integer, static_cast<double>(i));
  Ref matches = e.calls.apply_builtin(".is_case", {{"", key}, {"", label}}, frame.site);
  size_t body = i;
  while (by_name && body < args.size() && args[body].second->kind == Syntax::Empty) ++body;
  const auto is_default = [](const auto& arg) { return arg.first.empty(); };
  const bool is_last =
      i + 1 == args.size() && std::none_of(args.begin() + 1, args.end(), is_default);
  matched = matched || (matches->kind == Value::Host && b.host.number(matches->object, 0) == 1);
  if (matched && is_last) return arm(e, call, body, frame, wanted);
  Arms arms{{},
            [&] { return arm(e, call, body, frame, wanted); },
            [&] { return switch_from(e, call, frame, wanted, key, i + 1, matched); }};
  for (size_t k = 1; k < args.size(); ++k) {
    if (args[k].second->kind != Syntax::Empty) arms.code.push_back(args[k].second);
  }
  return branch_on_value(e, matches, arms, frame, within(frame.site, &args[i]));
}

Ref switch_on(Evaluator& e, const Syntax* call, Frame& frame, bool wanted) {
  return e.variants.split(e.eval(argument(e, call, 0), frame), [&](Ref key) {
    e.host_calls.need(key);
    return switch_from(e, call, frame, wanted, key, 1);
  });
}

Ref for_loop(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  argument(e, call, 2);
  e.loops.for_loop(call, frame);
  return e.b.null();
}

template <bool has_test>
Ref while_loop(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  e.loops.while_loop(has_test ? argument(e, call, 0) : nullptr, argument(e, call, has_test ? 1 : 0),
                     frame);
  return e.b.null();
}

template <std::vector<Region*> Paths::*regions>
Ref jump(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  e.paths.leave(e.paths.*regions, frame, arm(e, call, 0, frame, true));
}

template <bool outer>
Ref assignment(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  const Syntax* target = argument(e, call, 0);
  Ref value = e.eval(argument(e, call, 1), frame);
  if (value->kind == Value::Missing) e.b.fail_missing();
  if (value->kind == Value::Closure && value->name.empty()) {
    Value named = *value;
    named.name = target->name;
    value = e.b.keep(named);
  }
  e.variables.assign(target, value, frame, outer);
  return value;
}

Ref closure(Evaluator& e, Frame& frame, Definition definition) {
  Value value;
  value.kind = Value::Closure;
  value.frame = &frame;
  value.definition = e.b.keep(std::move(definition));
  return e.b.keep(value);
}

Ref function(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  return closure(e, frame, {{call->args.begin(), call->args.end() - 1}, call->args.back().second});
}

// A formula is code with its frame, like a function of no arguments.
Ref formula(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  return closure(e, frame, {{}, call});
}

// .thunk(x): the code of the argument x as a function of no arguments, to run more than once.
Ref thunk(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  Ref value = e.variables.local(frame, argument(e, call, 0)->name);
  if (value->kind != Value::Deferred) return closure(e, frame, {{}, argument(e, call, 0)});
  return closure(e, *value->promise->frame, {{}, value->promise->syntax});
}

// .thunks(...): a list with .thunk() of each argument, or its value if it came without code. Empty
// ones are left out.
Ref thunks(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  Named<Ref> args = e.calls.arguments(call, frame);
  const auto is_empty = [](const auto& arg) { return arg.second->kind == Value::Missing; };
  args.erase(std::remove_if(args.begin(), args.end(), is_empty), args.end());
  for (auto& arg : args) {
    const Promise* promise = arg.second->promise;
    if (promise != nullptr) arg.second = closure(e, *promise->frame, {{}, promise->syntax});
  }
  return e.calls.apply_builtin("list", std::move(args), within(frame.site, call));
}

// .default_of(x): the default of the formal that the argument x names, for match.arg().
Ref default_of(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  const Promise* promise = e.variables.local(frame, argument(e, call, 0)->name)->promise;
  if (promise != nullptr) {
    for (const auto& [name, fallback] : promise->frame->definition->formals) {
      if (name == promise->syntax->name) return e.eval(fallback, *promise->frame);
    }
  }
  e.b.refuse("Its first argument must be an argument of the function.");
}

bool is_missing(Evaluator& e, const std::string& name, const Frame& frame) {
  if (frame.assigned.count(name) != 0) return false;
  const auto found = frame.supplied.find(name);
  if (found == frame.supplied.end() || !found->second) return frame.definition->has_formal(name);
  Ref value = e.variables.local(frame, name);
  const Promise* promise = value != nullptr ? value->promise : nullptr;
  const bool passed_on = promise != nullptr && promise->syntax->kind == Syntax::Symbol;
  return passed_on && is_missing(e, promise->syntax->name, *promise->frame);
}

Ref missing(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  const std::string& name = argument(e, call, 0)->name;
  const Frame* owner = &frame;
  while (owner->parent != nullptr && !owner->definition->has_formal(name)) owner = owner->parent;
  return e.b.logical(is_missing(e, name, *owner));
}

// Unlike !missing(), this is also true of an empty argument, as in x[i, ].
Ref given(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  return e.b.logical(frame.supplied.count(argument(e, call, 0)->name) != 0);
}

Ref argument_count(Evaluator& e, const Syntax* /*call*/, Frame& frame, bool /*wanted*/) {
  return e.b.literal(Mode::Integer, static_cast<double>(frame.supplied.size() + frame.dots.size()));
}

Ref dollar(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  const Syntax* field = argument(e, call, 1);
  Ref name = field->kind == Syntax::Symbol ? e.b.strings({field->name}) : e.eval(field, frame);
  return e.calls.apply(e.b.builtin("$", !frame.in_library),
                       {{"", e.eval(argument(e, call, 0), frame)}, {"", name}},
                       within(frame.site, call), &frame);
}

Ref from_package(Evaluator& e, const Syntax* call, Frame& /*frame*/, bool /*wanted*/) {
  Object object = e.b.host.exported(argument(e, call, 0)->name, argument(e, call, 1)->name);
  return e.b.from_host(object, false);
}

Ref stop_if_not(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  for (const auto& [name, test] : e.calls.arguments(call, frame)) {
    Object code = test->promise != nullptr ? test->promise->syntax->object : test->object;
    if (code == nullptr) e.b.fail_missing();
    const std::string message = name.empty() ? e.b.host.deparse(code) + " is not TRUE" : name;
    e.calls.apply_builtin(".require", {{"", test}, {"", e.b.strings({message})}},
                          within(frame.site, code));
  }
  return e.b.null();
}

Ref quote(Evaluator& e, const Syntax* call, Frame& /*frame*/, bool /*wanted*/) {
  if (argument(e, call, 0)->kind == Syntax::Empty) e.b.refuse("It needs an expression.");
  return e.b.from_host(argument(e, call, 0)->object, true);
}

Ref substitute(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  Ref values = call->args.size() > 1 ? e.eval(argument(e, call, 1), frame) : nullptr;
  return e.scopes.substitute(argument(e, call, 0), values, frame);
}

Ref on_exit(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  return e.exits.on_exit(call, frame);
}

Ref recall(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  Value self;
  self.kind = Value::Closure;
  self.definition = frame.definition;
  self.frame = frame.parent;
  self.name = frame.name;
  return e.calls.apply(e.b.keep(self), e.calls.arguments(call, frame), within(frame.site, call));
}

Ref use_method(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  const std::string generic = e.b.known_string(e.eval(argument(e, call, 0), frame));
  Ref object = call->args.size() > 1 ? e.eval(argument(e, call, 1), frame) : nullptr;
  e.paths.leave(e.paths.returns, frame,
                e.methods.use_method(generic, object, frame, within(frame.site, call)));
}

// R takes the generic and the object from the call in hand, whatever is given for them.
Ref next_method(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  const Named<Ref> args = e.calls.arguments(call, frame);
  const std::vector<size_t> chosen =
      match_formals(e.b, {{"generic", nullptr}, {"object", nullptr}, {"...", nullptr}}, args);
  Named<Ref> more;
  for (size_t a = 0; a < args.size(); ++a) {
    if (chosen[a] > 1) more.push_back(args[a]);
  }
  return e.methods.next_method(more, frame, within(frame.site, call));
}

// .unit(value): its code is a Scope, and so may be written once however often it occurs.
Ref unit(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  const Temporarily<ir::Block*> inside(e.b.block, &e.b.emit(ir::Statement::Scope)->body);
  return e.eval(argument(e, call, 0), frame);
}

// .when(holds, value) is Paths::only_if(): a list of the value and whether it is guarded.
Ref when(Evaluator& e, const Syntax* call, Frame& frame, bool /*wanted*/) {
  bool guarded = false;
  Ref value =
      e.paths.only_if([&] { return e.paths.condition(e.eval(argument(e, call, 0), frame), frame); },
                      [&] { return e.eval(argument(e, call, 1), frame); }, guarded);
  return e.b.make_list({value, e.b.logical(guarded)});
}

}  // namespace

const std::map<std::string, Form>& forms() {
  static const std::map<std::string, Form> table = {{"{", block},
                                                    {"(", block},
                                                    {"if", if_else},
                                                    {"&&", short_circuit<false>},
                                                    {"||", short_circuit<true>},
                                                    {"switch", switch_on},
                                                    {"for", for_loop},
                                                    {"while", while_loop<true>},
                                                    {"repeat", while_loop<false>},
                                                    {"break", jump<&Paths::breaks>},
                                                    {"next", jump<&Paths::nexts>},
                                                    {"return", jump<&Paths::returns>},
                                                    {"<-", assignment<false>},
                                                    {"=", assignment<false>},
                                                    {"<<-", assignment<true>},
                                                    {"function", function},
                                                    {"~", formula},
                                                    {".thunk", thunk},
                                                    {".thunks", thunks},
                                                    {".default_of", default_of},
                                                    {"missing", missing},
                                                    {"nargs", argument_count},
                                                    {".given", given},
                                                    {"$", dollar},
                                                    {"::", from_package},
                                                    {"stopifnot", stop_if_not},
                                                    {"on.exit", on_exit},
                                                    {"Recall", recall},
                                                    {"UseMethod", use_method},
                                                    {"NextMethod", next_method},
                                                    {"quote", quote},
                                                    {"substitute", substitute},
                                                    {".unit", unit},
                                                    {".when", when}};
  return table;
}

}  // namespace clmonte::compiler
