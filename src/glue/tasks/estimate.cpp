// Moments for estimateGpu(). R holds them as a list of `n`, `mean` and `squares`, in which each of
// the last two has a value for every column of every part, and `n` has one for every part.
#include <utility>

#include "exports_tasks.h"
#include "glue/arrays/garray.h"
#include "ops/moments.h"

using namespace clmonte;

namespace {

Rcpp::List to_list(const std::vector<Moments>& moments, size_t columns) {
  std::vector<double> counts, means, squares;
  for (size_t i = 0; i < moments.size(); ++i) {
    if (i % columns == 0) counts.push_back(moments[i].count);
    means.push_back(moments[i].mean);
    squares.push_back(moments[i].squares);
  }
  return Rcpp::List::create(Rcpp::Named("n") = counts, Rcpp::Named("mean") = means,
                            Rcpp::Named("squares") = squares);
}

}  // namespace

// Leaves `table` empty, so that the next batch gets its memory without a garbage collection.
Rcpp::List take_part_moments(SEXP table, int columns, int part_rows, bool in_double) {
  Array& held = array_for_writing(table);
  const Array taken = std::exchange(held, Array(held.context(), held.type(), 0));
  const ElementType precision = in_double ? ElementType::kDouble : ElementType::kFloat;
  return to_list(part_moments(taken, columns, part_rows, precision), columns);
}

// Merges the parts of all `groups`, in order, into one part.
Rcpp::List merged_moments(const Rcpp::List& groups, int columns) {
  std::vector<Moments> total(columns);
  for (const Rcpp::List group : groups) {
    const Rcpp::NumericVector counts = group["n"], means = group["mean"],
                              squares = group["squares"];
    for (R_xlen_t i = 0; i < means.size(); ++i) {
      total[i % columns].merge({counts[i / columns], means[i], squares[i]});
    }
  }
  return to_list(total, columns);
}
