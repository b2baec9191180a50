#include "compiler/whole_numbers.h"

#include "compiler/elementwise.h"

namespace clmonte::compiler {
namespace {

using ir::Type;
using ir::Wholeness;

bool may_be_rounded(const ir::Range& range) {
  return range.wholeness == Wholeness::Whole &&
         (range.lo <= -ir::kFloatWholeLimit || range.hi >= ir::kFloatWholeLimit);
}

bool is_suspect(Ref x) {
  return x->kind == Value::Atomic && x->type() == Type::Real && may_be_rounded(x->range());
}

// The limit itself is also what the next whole number rounds to. Beyond 2^53, R rounds too.
Expr is_large(Builder& b, Expr x) {
  Expr size = b.call("abs", {b.program.convert(x, Type::Real)});
  const auto compare = [&](const char* name, double limit) {
    return b.call(".is_true", {b.call(name, {size, b.program.constant(Type::Real, limit)})});
  };
  return b.call("&", {compare(">=", ir::kFloatWholeLimit), compare("<=", ir::kDoubleWholeLimit)});
}

void refuse_where(Builder& b, const std::vector<Ref>& operands, const Combine& test) {
  Ref found = combine(b, operands, test);
  Expr any = found->scalar != nullptr ? found->scalar : b.reduce(found->vector, "any");
  b.check(b.call("!", {any}),
          {"it needs every digit of a whole number of 2^24 or more, which single precision may "
           "have rounded. Keep such numbers as integers, as in `n + 1L`, or use double precision.",
           {},
           "unsupported"});
}

void refuse_if_large(Builder& b, Ref x) {
  refuse_where(b, {x}, [&](const std::vector<Expr>& item) { return is_large(b, item[0]); });
}

// Otherwise their sum is at least as large as either, and is checked in its turn.
bool may_cancel(const ir::Range& x, const ir::Range& y) {
  return (x.lo < 0 || y.lo < 0) && (x.hi > 0 || y.hi > 0);
}

}  // namespace

Ref require_exact(Builder& b, Ref x) {
  if (is_suspect(x)) refuse_if_large(b, x);
  return x;
}

void require_exact_counters(Builder& b, Ref x) {
  if (x->scalar != nullptr) require_exact(b, x);
  for (Ref field : x->fields) require_exact_counters(b, field);
}

void require_exact_operands(Builder& b, const std::string& name, const Named<Ref>& args) {
  static const std::set<std::string> arithmetic = {"+", "-", "%%", "%/%"};
  static const std::set<std::string> comparisons = {"==", "!=", "<", "<=", ">", ">="};
  const bool compares = comparisons.count(name) != 0;
  if (b.program.uses_double() || args.size() != 2 || (!compares && arithmetic.count(name) == 0)) {
    return;
  }
  std::vector<Ref> operands;
  for (const auto& arg : args) {
    if (b.mode(arg.second) > Mode::Real) return;
    operands.push_back(b.atomic(arg.second));
  }
  const ir::Range x = operands[0]->range();
  const ir::Range y = operands[1]->range();
  const bool in_floats = operands[0]->type() == Type::Real || operands[1]->type() == Type::Real;
  if (!in_floats || std::min(x.wholeness, y.wholeness) == Wholeness::Fraction) return;
  if ((name == "+" && !may_cancel(x, y)) || (name == "-" && !may_cancel(x, {-y.hi, -y.lo}))) return;
  if (!compares) {
    for (Ref operand : operands) {
      if (may_be_rounded(operand->range())) refuse_if_large(b, operand);
    }
  } else if (may_be_rounded(x) || may_be_rounded(y)) {
    // Rounding keeps the order of numbers, so it can only make a false tie.
    refuse_where(b, operands, [&](const std::vector<Expr>& items) {
      return b.call("&", {b.call(".is_true", {b.call("==", items)}), is_large(b, items[0])});
    });
  }
}

}  // namespace clmonte::compiler
