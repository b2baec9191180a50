// Interval arithmetic for the rows of the operation table. Rounding is monotonic, so the bounds
// hold for floating-point results too.
#pragma once

#include <cmath>
#include <vector>

#include "ir/types.h"

namespace clmonte::ir::ranges {

using Operands = const std::vector<Range>&;

inline bool any_na(Operands x) {
  return std::any_of(x.begin(), x.end(), [](const Range& r) { return r.maybe_na; });
}

inline bool has_zero(const Range& x) { return x.lo <= 0 && x.hi >= 0; }
inline bool unbounded(const Range& x) { return std::isinf(x.lo) || std::isinf(x.hi); }

inline Range truth(bool can_fail, bool can_hold, bool maybe_na) {
  return {can_fail ? 0.0 : 1.0, can_hold ? 1.0 : 0.0, maybe_na};
}

inline Range same(Operands x) { return x[0]; }
inline Range negate(Operands x) { return {-x[0].hi, -x[0].lo, x[0].maybe_na}; }
inline Range predicate(Operands /*x*/) { return {0, 1, false}; }
inline Range is_na(Operands x) { return truth(true, x[0].maybe_na, false); }
inline Range is_finite(Operands x) { return truth(any_na(x) || unbounded(x[0]), true, false); }
inline Range total(Operands x) { return {-kInfinity, kInfinity, any_na(x)}; }

inline Range add(Operands x) {
  if (std::isnan(x[0].lo + x[1].hi) || std::isnan(x[0].hi + x[1].lo)) return {};
  return {x[0].lo + x[1].lo, x[0].hi + x[1].hi, any_na(x)};
}

inline Range subtract(Operands x) { return add({x[0], negate({x[1]})}); }

template <typename Combine>
Range corners(Operands x, Combine combine) {
  Range result = Range::nothing();
  for (const double a : {x[0].lo, x[0].hi}) {
    for (const double b : {x[1].lo, x[1].hi}) result = result.hull(Range::of(combine(a, b)));
  }
  return result.maybe_na ? Range{} : Range{result.lo, result.hi, any_na(x)};
}

inline Range multiply(Operands x) {
  if ((has_zero(x[0]) && unbounded(x[1])) || (has_zero(x[1]) && unbounded(x[0]))) return {};
  return corners(x, [](double a, double b) { return a * b; });
}

inline Range divide(Operands x) {
  return has_zero(x[1]) ? Range{} : corners(x, [](double a, double b) { return a / b; });
}

inline Range quotient(Operands x) {
  const Range ratio = divide(x);
  return {std::floor(ratio.lo), std::floor(ratio.hi), ratio.maybe_na};
}

inline Range remainder(Operands x) {
  if (x[1].lo <= 0) return {};
  if (x[0].is_point() && x[1].is_point() && x[0].lo >= 0) {
    return Range::of(std::fmod(x[0].lo, x[1].lo));
  }
  return {0, x[1].hi - 1, any_na(x)};
}

inline Range absolute(Operands x) {
  const double least = has_zero(x[0]) ? 0 : std::min(std::abs(x[0].lo), std::abs(x[0].hi));
  return {least, std::max(std::abs(x[0].lo), std::abs(x[0].hi)), any_na(x)};
}

inline Range square(Operands x) {
  const Range size = absolute(x);
  return {size.lo * size.lo, size.hi * size.hi, size.maybe_na};
}

inline Range smaller(Operands x) {
  return {std::min(x[0].lo, x[1].lo), std::min(x[0].hi, x[1].hi), any_na(x)};
}

inline Range larger(Operands x) {
  return {std::max(x[0].lo, x[1].lo), std::max(x[0].hi, x[1].hi), any_na(x)};
}

inline Range floor(Operands x) { return {std::floor(x[0].lo), std::floor(x[0].hi), any_na(x)}; }
inline Range ceiling(Operands x) { return {std::ceil(x[0].lo), std::ceil(x[0].hi), any_na(x)}; }
inline Range truncate(Operands x) { return {std::trunc(x[0].lo), std::trunc(x[0].hi), any_na(x)}; }
inline Range non_negative(Operands x) { return {0, kInfinity, any_na(x)}; }
inline Range root(Operands x) { return {0, kInfinity, any_na(x) || x[0].lo < 0}; }
inline Range logarithm(Operands x) { return {-kInfinity, kInfinity, any_na(x) || x[0].lo < 0}; }
inline Range wave(Operands x) { return {-1, 1, any_na(x) || unbounded(x[0])}; }

// The last operand says whether the result is a logarithm.
inline Range density(Operands x) { return x.back().within(0, 0) ? Range{0, kInfinity} : Range{}; }
inline Range chance(Operands x) { return x.back().within(0, 0) ? Range{0, 1} : Range{}; }

// NA becomes a position that no vector has.
inline Range position(Operands x) {
  const Range whole = truncate(x);
  return {whole.maybe_na ? -kInfinity : whole.lo, std::max(whole.hi, whole.maybe_na ? 0 : whole.lo),
          false};
}

inline Range less(Operands x) { return truth(x[0].hi >= x[1].lo, x[0].lo < x[1].hi, any_na(x)); }
inline Range at_most(Operands x) { return truth(x[0].hi > x[1].lo, x[0].lo <= x[1].hi, any_na(x)); }
inline Range greater(Operands x) { return less({x[1], x[0]}); }
inline Range at_least(Operands x) { return at_most({x[1], x[0]}); }
inline Range logical_not(Operands x) { return {1 - x[0].hi, 1 - x[0].lo, any_na(x)}; }

inline Range equal(Operands x) {
  const bool always = x[0].lo == x[1].hi && x[0].hi == x[1].lo;
  return truth(!always, x[0].lo <= x[1].hi && x[1].lo <= x[0].hi, any_na(x));
}

inline Range unequal(Operands x) { return logical_not({equal(x)}); }
inline Range nonzero(Operands x) { return unequal({x[0], Range::of(0)}); }
inline Range is_true(Operands x) { return truth(any_na(x) || x[0].lo < 1, x[0].hi >= 1, false); }

inline Range logical_and(Operands x) {
  return x[0].within(0, 0) || x[1].within(0, 0)
             ? Range::of(0)
             : truth(x[0].lo < 1 || x[1].lo < 1, x[0].hi >= 1 && x[1].hi >= 1, any_na(x));
}

inline Range logical_or(Operands x) {
  return logical_not({logical_and({logical_not({x[0]}), logical_not({x[1]})})});
}

// Reductions, from the ranges of an element and of the length.

inline Range whole_total(Range x, Range n) {
  return {std::min(x.lo, 0.0) * n.hi, std::max(x.hi, 0.0) * n.hi, x.maybe_na, Wholeness::Whole};
}

inline Range real_total(Range x, Range /*n*/) {
  return {x.lo >= 0 ? 0 : -kInfinity, kInfinity, x.maybe_na || (x.lo < 0 && unbounded(x)),
          std::min(x.wholeness, Wholeness::Whole)};
}

inline Range average(Range x, Range n) { return real_total(x, n).hull({0, 0, n.lo < 1}); }
inline Range extreme(Range x, Range n) {
  return n.lo >= 1 ? x : Range{-kInfinity, kInfinity, x.maybe_na, x.wholeness};
}

inline Range verdict(Range x, Range /*n*/) { return {0, 1, x.maybe_na}; }

inline Range integer_extreme(Range x, Range n) {
  return extreme(x, n).meet({-kMaxInteger, kMaxInteger, true});
}

}  // namespace clmonte::ir::ranges
