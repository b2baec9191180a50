#include "compiler/evaluator.h"

namespace clmonte::compiler {
namespace {

// These keep the compiler within its stack, and the driver within its patience.
constexpr size_t kMaxDepth = 600;
constexpr size_t kMaxNodes = 2000000;
constexpr int kMaxFrames = 500000;
constexpr size_t kCallsBetweenInterrupts = 8192;

}  // namespace

Evaluator::Evaluator(Builder& builder, Decisions& learnt, double max_steps, Sharing sharing)
    : b(builder), decisions(learnt), loops(*this, builder, max_steps, sharing) {
  b.interceptor = &conditions;
  b.variants = decisions.variants;
}

Ref Evaluator::eval(const Syntax* syntax, Frame& frame, bool wanted) {
  if (syntax->kind == Syntax::Empty) return b.marker(Value::Missing);
  if (syntax->kind == Syntax::Constant) return b.from_host(syntax->object, true);
  if (syntax->kind == Syntax::Symbol && syntax->name == "...")
    b.refuse("`...` can only be passed on to a function.");
  if (syntax->kind == Syntax::Symbol) return variables.read(syntax->name, frame);
  const Temporarily<size_t> deeper(depth_, depth_ + 1);
  std::optional<Pushed<std::pair<const Syntax*, Frame*>>> on_trail;
  if (!frame.in_library) on_trail.emplace(b.trail, std::make_pair(syntax, &frame));
  if (depth_ > kMaxDepth) {
    b.refuse("Calls are nested more than " + std::to_string(kMaxDepth) + " deep.");
  }
  if (b.program.node_count() > kMaxNodes || variables.frame_count() > kMaxFrames) {
    // No call is to blame, so none is tried in R.
    throw Refusal({{"FUN", "", "The task is too large once its calls are inlined."}});
  }
  if (++calls_seen_ % kCallsBetweenInterrupts == 0) b.host.check_interrupt();
  const Promises::Mark start = promises.mark();
  Ref value = calls.eval_call(syntax, frame, wanted);
  if (value->newest_frame <= start.frames) promises.forget_since(start);
  if (wanted && value->kind == Value::Clash) {
    b.refuse("Its value is of a different kind on different paths, such as a list and a number.");
  }
  return value;
}

}  // namespace clmonte::compiler
