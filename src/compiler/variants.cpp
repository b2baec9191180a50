#include "base/error.h"
#include "compiler/evaluator.h"

namespace clmonte::compiler {
namespace {

// What a single logical may be. Anything else may be all that.
ir::Range truths(Builder& b, Ref x) {
  if (b.mode(x) != Mode::Logical) return {};
  if (x->kind != Value::Host) return x->range();
  return b.host.length(x->object) == 1 ? ir::Range::of(b.host.number(x->object, 0)) : ir::Range{};
}

}  // namespace

void Variants::allow() { e.decisions.variants = b.variants = true; }

unsigned Variants::possible(Expr selector) const {
  const auto found = b.state.possible.find(selector);
  return found == b.state.possible.end() ? ~0U : found->second;
}

Ref Variants::narrowed(Ref x) const {
  if (x->kind != Value::Either) return x;
  const unsigned left = possible(x->selector) & ((1U << x->fields.size()) - 1);
  for (size_t k = 0; k < x->fields.size(); ++k) {
    if (left == 1U << k) return x->fields[k];
  }
  return x;
}

// An alternative that can't be compiled is refused only in the tasks that have it.
Ref Variants::split(Ref x, const std::function<Ref(Ref)>& use) {
  x = narrowed(x);
  if (x->kind != Value::Either) return use(x);
  const unsigned all = (1U << x->fields.size()) - 1;
  const unsigned left = possible(x->selector) & all;
  Fact fact{x->selector};
  std::exception_ptr refusal;
  const auto arm = [&](size_t k) {
    b.state.possible[x->selector] = 1U << k;
    const Checkpoint start(b, e.paths);
    try {
      b.refuse_if_withheld(x->fields[k]);
      Ref value = use(x->fields[k]);
      const ir::Range range = truths(b, value);
      if (range.maybe_na || range.hi > 0) fact.if_true |= 1U << k;
      if (range.maybe_na || range.lo < 1) fact.if_false |= 1U << k;
      return value;
    } catch (const Error& error) {
      // A short loop is written out after a refusal, which may well mend it.
      if (error.kind() != "unsupported" || e.loops.in_short_loop()) throw;
      start.restore();
      if (!refusal) refusal = std::current_exception();
      b.fail({error.hints().empty() ? error.what() : error.hints()[0], {}, "unsupported"});
    }
  };
  const std::function<Ref(unsigned)> among = [&](unsigned these) {
    size_t k = 0;
    while ((these >> k & 1U) == 0) ++k;
    if (these == 1U << k) return arm(k);
    Expr number = b.program.constant(ir::Type::Integer, static_cast<double>(k));
    return e.paths.branch(
        b.call("==", {x->selector, number}), [&] { return arm(k); },
        [&] { return among(these & ~(1U << k)); });
  };
  try {
    Ref value = among(left != 0 ? left : all);
    if (value->scalar != nullptr && value->type() == ir::Type::Logical)
      facts_.emplace(value->scalar, fact);
    return value;
  } catch (const Unreachable&) {
    if (refusal) std::rethrow_exception(refusal);
    throw;
  }
}

Ref Variants::split(const Named<Ref>& args, size_t end,
                    const std::function<Ref(Named<Ref>)>& call) {
  for (size_t a = 0; a < std::min(end, args.size()); ++a) {
    if (args[a].second->kind != Value::Either) continue;
    return split(args[a].second, [&](Ref alternative) {
      Named<Ref> chosen = args;
      chosen[a].second = alternative;
      return call(std::move(chosen));
    });
  }
  return nullptr;
}

void Variants::equate(Expr test, Expr meaning) {
  if (!facts_.empty() && test != meaning) meanings_[test] = meaning;
}

void Variants::narrow(Expr test, bool value) {
  if (facts_.empty()) return;
  if (const auto found = meanings_.find(test); found != meanings_.end()) test = found->second;
  if (const auto found = facts_.find(test); found != facts_.end()) {
    const Fact& fact = found->second;
    const unsigned left = possible(fact.selector) & (value ? fact.if_true : fact.if_false);
    b.state.possible[fact.selector] = left;
  }
  if (test->kind != ir::Node::Call) return;
  const std::string& name = test->operation->name;
  if (name != "!" && name != ".is_true" && name != (value ? "&" : "|")) return;
  for (Expr operand : test->args) narrow(operand, name == "!" ? !value : value);
}

}  // namespace clmonte::compiler
