#include <utility>

#include "compiler/evaluator.h"

namespace clmonte::compiler {
namespace {

const std::string kTracked = "value";

bool reads_the_same(const Promise& promise, const State& state) {
  return std::all_of(promise.reads.begin(), promise.reads.end(), [&](const auto& read) {
    const auto found = state.variables.find(read.first);
    return (found != state.variables.end() ? found->second : nullptr) == read.second;
  });
}

const Forced* find_forced(const Promise& promise, const State& state) {
  const auto found = state.forced.find(promise.id);
  return found == state.forced.end() ? nullptr : &found->second;
}

}  // namespace

Ref Promises::defer(const Syntax* syntax, Frame& frame) {
  if (syntax->kind == Syntax::Constant || syntax->kind == Syntax::Empty)
    return e.eval(syntax, frame);
  Promise& promise = promises_.emplace_back();
  promise.id = static_cast<int>(promises_.size());
  promise.syntax = syntax;
  promise.frame = &frame;
  promise.site = within(frame.site, syntax);
  promise.loop_depth = e.loops.depth();
  promise.frames_before = e.variables.frame_count();
  if (e.decisions.tracked.count(promise.site) != 0) {
    promise.cell = &e.variables.hidden_frame(promise.site);
    e.variables.declare_unset(*promise.cell, kTracked);
  } else if (e.decisions.early.count(promise.site) != 0) {
    early_.push_back(&promise);
  }
  Value value;
  value.kind = Value::Deferred;
  value.promise = &promise;
  return b.keep(std::move(value));
}

void Promises::track(const Promise& promise) {
  e.decisions.tracked.insert(promise.site);
  throw Restart{};
}

void Promises::hoist(const Promise& promise) {
  if (!e.decisions.early.insert(promise.site).second) track(promise);
  throw Restart{};
}

Ref Promises::compute(Promise& promise) {
  if (promise.is_running) b.fail({"promise already under evaluation: an argument needs itself"});
  const Temporarily<bool> running(promise.is_running, true);
  const int draws = b.draws;
  const size_t statements = b.block->size();
  const auto failures = static_cast<std::ptrdiff_t>(b.failures.size());
  const Pushed<std::pair<Promise*, int>> watching(watched_, {&promise, e.variables.frame_count()});
  Ref value = e.eval(promise.syntax, *promise.frame);
  promise.has_code = promise.has_code || b.block->size() != statements;
  promise.has_effect = promise.has_effect || b.draws != draws;
  promise.may_fail = std::any_of(b.failures.begin() + failures, b.failures.end(),
                                 [](const Failure& failure) { return !failure.assumption; });
  if (value->newest_frame > promise.frames_before) keep_all_so_far();
  return value;
}

void Promises::note_read(const Frame& frame, const std::string& name, Ref value) {
  for (auto at = watched_.rbegin(); at != watched_.rend() && frame.id <= at->second; ++at) {
    at->first->reads.push_back({{frame.id, name}, value});
  }
}

void Promises::note_effect(const Frame& frame) {
  for (auto at = watched_.rbegin(); at != watched_.rend() && frame.id <= at->second; ++at) {
    at->first->has_effect = true;
  }
}

Ref Promises::force(Ref x) {
  if (x->kind != Value::Deferred) return x;
  Promise& promise = *x->promise;
  if (promise.cell != nullptr) {
    return e.variables.assign_once(*promise.cell, kTracked, [&] { return compute(promise); });
  }
  const Forced* earlier = find_forced(promise, b.state);
  if (earlier != nullptr && earlier->certain) return earlier->value;
  const bool again = earlier != nullptr || promise.was_in_loop;
  if (again && (promise.has_effect || !reads_the_same(promise, b.state))) track(promise);

  const size_t statements = b.block->size();
  Ref value = earlier != nullptr && earlier->value != nullptr ? earlier->value : compute(promise);
  if (e.loops.depth() > promise.loop_depth) {
    promise.was_in_loop = true;
    const State& entry = e.loops.state_before(promise.loop_depth);
    if (promise.has_effect || !reads_the_same(promise, entry)) track(promise);
    if (b.block->size() != statements) promise.may_fail ? track(promise) : hoist(promise);
  }
  b.state.forced[promise.id] = {value, true};
  return value;
}

void Promises::force_early() {
  for (Promise* promise : std::exchange(early_, {})) {
    if (promise->is_running || find_forced(*promise, b.state) != nullptr) continue;
    if (e.loops.depth() > promise->loop_depth) track(*promise);
    try {
      Ref value = compute(*promise);
      b.state.forced[promise->id] = {value, false};
    } catch (const Unreachable&) {
      track(*promise);
    }
    if (promise->has_effect || promise->may_fail) track(*promise);
  }
}

Ref Promises::settled(Ref x, const State& state) {
  if (x == nullptr || x->kind == Value::Unset || x->kind == Value::Missing) return nullptr;
  if (x->kind != Value::Deferred) return x;
  const Forced* forced = find_forced(*x->promise, state);
  return forced != nullptr && forced->certain ? forced->value : nullptr;
}

Ref Promises::settled_for_loop(Ref x, const State& entry) {
  if (Ref value = settled(x, entry)) return value;
  if (x == nullptr || x->kind != Value::Deferred || x->promise->cell != nullptr) return nullptr;
  const Promise& promise = *x->promise;
  const Forced* ahead = find_forced(promise, entry);
  if (ahead == nullptr || ahead->value == nullptr) hoist(promise);
  if (!reads_the_same(promise, entry) || !reads_the_same(promise, b.state)) track(promise);
  return ahead->value;
}

Promises::Mark Promises::mark() const {
  return {e.variables.frame_count(), static_cast<int>(promises_.size())};
}

// Each branch copies the state, so it must not hold on to every call that has been compiled.
void Promises::forget_since(Mark start) {
  auto& variables = b.state.variables;
  auto& forced = b.state.forced;
  const int promises = std::max(start.promises, lasting_.promises);
  variables.erase(variables.lower_bound({std::max(start.frames, lasting_.frames) + 1, ""}),
                  variables.end());
  forced.erase(forced.upper_bound(promises), forced.end());
  while (!early_.empty() && early_.back()->id > promises) early_.pop_back();
}

}  // namespace clmonte::compiler
