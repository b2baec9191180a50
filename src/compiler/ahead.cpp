#include "base/error.h"
#include "compiler/evaluator.h"
#include "compiler/purity.h"

namespace clmonte::compiler {
namespace {

// Null unless the argument has been computed, on the host and with no effect.
Ref known_value(Builder& b, Ref argument) {
  const Promise* promise = argument->promise;
  Ref value = Promises::settled(argument, b.state);
  const bool is_plain = promise == nullptr || !(promise->has_code || promise->has_effect);
  const bool known = value != nullptr && value->kind == Value::Host;
  return is_plain && known && b.mode(value) != Mode::Function ? value : nullptr;
}

// A helper may read captured variables, so its value is no literal.
Ref from_helper(Builder& b, Ref folded) {
  return folded->kind == Value::Host ? b.from_host(folded->object, false, true) : folded;
}

// Whether `result` was picked from a captured list, as `settings$n` and `data$x` are. A short
// vector does better as a computed one.
bool is_captured_field(Builder& b, Object result, const Named<Ref>& args) {
  constexpr size_t kMaxFields = 100;
  Ref list = args.empty() ? nullptr : args[0].second;
  if (list == nullptr || b.mode(list) != Mode::List || list->literal || list->derived) return false;
  const size_t length = b.host.length(result);
  if (length > 1 && length <= kMaxUnpacked) return false;
  for (size_t i = 0; i < std::min(b.host.length(list->object), kMaxFields); ++i) {
    if (b.host.field(list->object, i) == result) return true;
  }
  return false;
}

}  // namespace

Ref Ahead::fold(Object function, const Named<Ref>& args, Purity purity, Object environment,
                bool warns) {
  Named<Object> objects;
  bool literal = purity == Purity::Proved;
  ir::Sources sources = 0;
  for (const auto& [name, value] : args) {
    const bool known = value->kind == Value::Host && b.mode(value) != Mode::Function;
    if (!known && value->kind != Value::Missing) return nullptr;
    literal = literal && (value->literal || !known);
    sources |= value->sources;
    objects.emplace_back(name, value->object);
  }
  const Outcome outcome = b.host.call(function, objects, environment, purity);
  if (outcome.varies) return nullptr;
  for (const std::string& text : outcome.warnings) {
    if (warns) e.conditions.warn(text, 0);
  }
  if (outcome.value == nullptr) b.fail({outcome.error, {}, "task", {}, outcome.error_classes});
  if (is_captured_field(b, outcome.value, args)) return b.field_of(args[0].second, outcome.value);
  return b.from_sources(outcome.value, literal, true, sources);
}

// Computes the arguments sooner than R would, and takes that back unless nothing can tell.
std::optional<Named<Ref>> Ahead::known_values(const Named<Ref>& args) {
  const Checkpoint start(b, e.paths);
  Named<Ref> values;
  for (const auto& [name, argument] : args) {
    const Syntax* syntax = argument->promise != nullptr ? argument->promise->syntax : nullptr;
    if (unknown_.count(syntax) != 0) break;
    Ref value = nullptr;
    try {
      e.promises.force(argument);
      value = known_value(b, argument);
    } catch (const Unreachable&) {
      value = nullptr;
    } catch (const Error& error) {
      if (error.kind() != "unsupported") throw;
    }
    if (value == nullptr) {
      if (syntax != nullptr) unknown_.insert(syntax);
      break;
    }
    values.emplace_back(name, value);
  }
  if (values.size() == args.size()) return values;
  start.restore();
  return std::nullopt;
}

// Inlining every call of a recursion would take far longer than R takes to run them.
Ref Ahead::fold_recursion(Ref closure, const Named<Ref>& args) {
  if (std::find(running_.begin(), running_.end(), closure->object) == running_.end() ||
      !calls_only_pure_functions(b.host, closure->object)) {
    return nullptr;
  }
  const std::optional<Named<Ref>> values = known_values(args);
  return values ? fold(closure->object, *values, Purity::Scanned) : nullptr;
}

// Compiling the helper shows whether it draws, has an effect or may not end.
Ref Ahead::call_helper(Ref closure, const Named<Ref>& args, Site site, Frame* caller) {
  if (Ref folded = fold_recursion(closure, args)) return from_helper(b, folded);
  const Pushed<Object> running(running_, closure->object);
  const Checkpoint start(b, e.paths);
  const auto failures = static_cast<std::ptrdiff_t>(b.failures.size());
  const int draws = b.draws;
  Ref result = e.calls.call_closure(closure, args, site, caller);
  const auto may_not_end = [](const Failure& failure) { return failure.kind == "step_limit"; };
  if (result->kind == Value::Host || result->newest_frame != 0 || b.draws != draws ||
      result->attributes.count("class") != 0 ||
      std::any_of(b.failures.begin() + failures, b.failures.end(), may_not_end)) {
    return result;
  }
  Named<Ref> values;
  for (const auto& [name, argument] : args) {
    values.emplace_back(name, known_value(b, argument));
    if (values.back().second == nullptr) return result;
  }
  // A generic may have found a method that only the task has.
  if (e.methods.task_has_methods()) return result;
  // What the helper signals is to come from R's run alone.
  Named<Object> objects;
  for (const auto& [name, value] : values) objects.emplace_back(name, value->object);
  Object environment = calling_environment(caller);
  if (b.host.call(closure->object, objects, environment, Purity::Proved).varies) return result;
  start.restore();
  for (const auto& arg : args) e.promises.force(arg.second);
  return from_helper(b, fold(closure->object, values, Purity::Proved, environment));
}

}  // namespace clmonte::compiler
