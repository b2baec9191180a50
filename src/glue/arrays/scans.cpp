// Glue for the cumulative functions, which() and sorting.
#include "exports_arrays.h"
#include "glue/arrays/garray.h"
#include "ops/scan.h"
#include "ops/sort.h"

using namespace clmonte;

namespace {

// All but the last `dropped` elements.
Array shortened(const Array& x, size_t dropped) {
  return {x.context(), x.type(), x.length() - dropped, x.buffer()};
}

}  // namespace

// `operation` counts from 0 in the order of Cumulative.
SEXP garray_accumulate(SEXP x, int operation, SEXP names) {
  const Accumulated result = accumulate(static_cast<Cumulative>(operation), array_of(x));
  if (result.overflowed) package_function("warn_cumsum_overflow")();
  return new_garray(result.values, R_NilValue, names);
}

SEXP garray_which(SEXP mask, bool keep_na) { return new_garray(which(array_of(mask), keep_na)); }

// `na_last` is TRUE, FALSE or NA, as in sort().
Rcpp::List garray_sort(SEXP x, bool decreasing, int na_last, bool with_positions) {
  const Sorted sorted = sort(array_of(x), {decreasing, na_last == 0}, with_positions);
  const size_t dropped = na_last == NA_LOGICAL ? sorted.missing : 0;
  const Rcpp::RObject values = new_garray(shortened(sorted.values, dropped));
  const Rcpp::RObject positions =
      with_positions ? new_garray(shortened(sorted.positions, dropped)) : R_NilValue;
  return Rcpp::List::create(Rcpp::Named("values") = values, Rcpp::Named("positions") = positions);
}
