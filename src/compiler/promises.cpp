// R computes an argument once, when it is first used. The code for it goes where the compiler first
// meets a use, which is right unless that use is in a loop, or is reached on only some paths. Then
// the argument is, from the cheapest to the most general,
// - computed at each such use, if that draws nothing, assigns nothing and reads the same values;
// - computed ahead of the loop, if besides it can't fail; or
// - tracked: kept in a variable, with a flag that tells at run time whether it has been computed.
#include <utility>

#include "compiler/evaluator.h"

namespace clmonte::compiler {
namespace {

const std::string kTracked = "value";

bool reads_the_same(const Promise& promise, const State& state) {
  return std::all_of(promise.reads.begin(), promise.reads.end(), [&](const auto& read) {
    const auto found = state.variables.find(read.first);
    return found != state.variables.end() && found->second == read.second;
  });
}

const Forced* find_forced(const Promise& promise, const State& state) {
  const auto found = state.forced.find(promise.id);
  return found == state.forced.end() ? nullptr : &found->second;
}

}  // namespace

Ref Evaluator::defer(const Syntax* syntax, Frame& frame) {
  if (syntax->kind == Syntax::Constant || syntax->kind == Syntax::Empty) return eval(syntax, frame);
  Promise& promise = promises_.emplace_back();
  promise.id = static_cast<int>(promises_.size());
  promise.syntax = syntax;
  promise.frame = &frame;
  promise.site = within(frame.site, syntax);
  promise.loop_depth = loops_.size();
  promise.frames_before = frame_count();
  if (decisions_.tracked.count(promise.site) != 0) {
    promise.cell = &frames_.emplace_back();
    promise.cell->id = frame_count();
    promise.cell->site = promise.site;
    declare_unset(*promise.cell, kTracked);
  } else if (decisions_.early.count(promise.site) != 0) {
    early_.push_back(&promise);
  }
  Value value;
  value.kind = Value::Deferred;
  value.promise = &promise;
  return b.keep(std::move(value));
}

void Evaluator::track(const Promise& promise) {
  decisions_.tracked.insert(promise.site);
  throw Restart{};
}

void Evaluator::hoist(const Promise& promise) {
  if (!decisions_.early.insert(promise.site).second) track(promise);
  throw Restart{};
}

Ref Evaluator::compute(Promise& promise) {
  if (promise.is_running) b.fail({"promise already under evaluation: an argument needs itself"});
  const Temporarily<bool> running(promise.is_running, true);
  const int draws = b.draws;
  const size_t statements = b.block->size();
  const auto failures = static_cast<std::ptrdiff_t>(b.failures.size());
  const Pushed<std::pair<Promise*, int>> watching(watched_, {&promise, frame_count()});
  Ref value = eval(promise.syntax, *promise.frame);
  promise.has_code = promise.has_code || b.block->size() != statements;
  promise.has_effect = promise.has_effect || b.draws != draws;
  promise.may_fail = std::any_of(b.failures.begin() + failures, b.failures.end(),
                                 [](const Failure& failure) { return !failure.assumption; });
  if (value->newest_frame > promise.frames_before) lasting_ = mark();
  return value;
}

void Evaluator::note_read(const Frame& frame, const std::string& name, Ref value) {
  for (auto at = watched_.rbegin(); at != watched_.rend() && frame.id <= at->second; ++at) {
    at->first->reads.push_back({{frame.id, name}, value});
  }
}

void Evaluator::note_effect(const Frame& frame) {
  for (auto at = watched_.rbegin(); at != watched_.rend() && frame.id <= at->second; ++at) {
    at->first->has_effect = true;
  }
}

Ref Evaluator::force(Ref x) {
  if (x->kind != Value::Deferred) return x;
  Promise& promise = *x->promise;
  if (promise.cell != nullptr) {
    return assign_once(*promise.cell, kTracked, [&] { return compute(promise); });
  }
  const Forced* earlier = find_forced(promise, b.state);
  if (earlier != nullptr && earlier->certain) return earlier->value;
  const bool again = earlier != nullptr || promise.was_in_loop;
  if (again && (promise.has_effect || !reads_the_same(promise, b.state))) track(promise);

  const size_t statements = b.block->size();
  Ref value = earlier != nullptr && earlier->value != nullptr ? earlier->value : compute(promise);
  if (loops_.size() > promise.loop_depth) {
    promise.was_in_loop = true;
    const State& entry = *loops_[promise.loop_depth].entry;
    if (promise.has_effect || !reads_the_same(promise, entry)) track(promise);
    if (b.block->size() != statements) promise.may_fail ? track(promise) : hoist(promise);
  }
  b.state.forced[promise.id] = {value, true};
  return value;
}

void Evaluator::force_early() {
  for (Promise* promise : std::exchange(early_, {})) {
    if (promise->is_running || find_forced(*promise, b.state) != nullptr) continue;
    if (loops_.size() > promise->loop_depth) track(*promise);
    try {
      Ref value = compute(*promise);
      b.state.forced[promise->id] = {value, false};
    } catch (const Unreachable&) {
      track(*promise);
    }
    if (promise->has_effect || promise->may_fail) track(*promise);
  }
}

Ref Evaluator::settled(Ref x, const State& state) {
  if (x == nullptr || x->kind == Value::Unset || x->kind == Value::Missing) return nullptr;
  if (x->kind != Value::Deferred) return x;
  const Forced* forced = find_forced(*x->promise, state);
  return forced != nullptr && forced->certain ? forced->value : nullptr;
}

Ref Evaluator::settled_for_loop(Ref x, const State& entry) {
  if (Ref value = settled(x, entry)) return value;
  if (x == nullptr || x->kind != Value::Deferred || x->promise->cell != nullptr) return nullptr;
  const Promise& promise = *x->promise;
  const Forced* ahead = find_forced(promise, entry);
  if (ahead == nullptr || ahead->value == nullptr) hoist(promise);
  if (!reads_the_same(promise, entry) || !reads_the_same(promise, b.state)) track(promise);
  return ahead->value;
}

// Each branch copies the state, so it must not hold on to every call that has been compiled.
void Evaluator::forget_since(Mark start) {
  auto& variables = b.state.variables;
  auto& forced = b.state.forced;
  const int promises = std::max(start.promises, lasting_.promises);
  variables.erase(variables.lower_bound({std::max(start.frames, lasting_.frames) + 1, ""}),
                  variables.end());
  forced.erase(forced.upper_bound(promises), forced.end());
  while (!early_.empty() && early_.back()->id > promises) early_.pop_back();
}

}  // namespace clmonte::compiler
