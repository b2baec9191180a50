#include "compiler/evaluator.h"

namespace clmonte::compiler {

Ref Ahead::fold(Object function, const Named<Ref>& args) {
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

// A function from outside the task is left to R if its arguments are known, once compiling it has
// shown that it draws nothing, has no effect and ends.
Ref Ahead::call_helper(Ref closure, const Named<Ref>& args, Site site) {
  const size_t statements = b.block->size();
  const auto failures = static_cast<std::ptrdiff_t>(b.failures.size());
  const int draws = b.draws;
  Ref result = e.calls.call_closure(closure, args, site);
  const auto may_not_end = [](const Failure& failure) { return failure.kind == "step_limit"; };
  if (result->kind == Value::Host || result->newest_frame != 0 || b.draws != draws ||
      result->attributes.count("class") != 0 ||
      std::any_of(b.failures.begin() + failures, b.failures.end(), may_not_end)) {
    return result;
  }
  Named<Ref> values;
  for (const auto& [name, argument] : args) {
    const Promise* promise = argument->promise;
    Ref value = Promises::settled(argument, b.state);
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

}  // namespace clmonte::compiler
