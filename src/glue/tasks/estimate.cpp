// Moments for estimateGpu(). R holds them as a list. `n` has the rows of every part. `used`,
// `mean`, `squares` and `others` are the fields of Moments, for every column of every part.
#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "exports_tasks.h"
#include "glue/arrays/garray.h"
#include "ops/moments.h"

using namespace clmonte;

namespace {

Rcpp::List to_list(const std::vector<Moments>& moments, const std::vector<double>& rows) {
  const auto field = [&](double Moments::*member) {
    Rcpp::NumericVector values(moments.size());
    std::transform(moments.begin(), moments.end(), values.begin(), std::mem_fn(member));
    return values;
  };
  return Rcpp::List::create(Rcpp::Named("n") = rows, Rcpp::Named("used") = field(&Moments::count),
                            Rcpp::Named("mean") = field(&Moments::mean),
                            Rcpp::Named("squares") = field(&Moments::squares),
                            Rcpp::Named("others") = field(&Moments::others));
}

}  // namespace

// Leaves `table` empty, so that the next batch gets its memory without a garbage collection.
Rcpp::List take_part_moments(SEXP table, int columns, int part_rows, bool in_double) {
  Array& held = array_for_writing(table);
  const Array taken = std::exchange(held, Array(held.context(), held.type(), 0));
  const ElementType precision = in_double ? ElementType::kDouble : ElementType::kFloat;
  const size_t rows = taken.length() / columns;
  std::vector<double> sizes(rows / part_rows, part_rows);
  if (rows % part_rows > 0) sizes.push_back(static_cast<double>(rows % part_rows));
  return to_list(part_moments(taken, columns, part_rows, precision), sizes);
}

// Merges the parts of all `groups`, in order, into one part.
Rcpp::List merged_moments(const Rcpp::List& groups, int columns) {
  std::vector<Moments> total(columns);
  double rows = 0;
  for (const Rcpp::List group : groups) {
    const Rcpp::NumericVector sizes = group["n"], used = group["used"], means = group["mean"],
                              squares = group["squares"], others = group["others"];
    rows = std::accumulate(sizes.begin(), sizes.end(), rows);
    for (R_xlen_t i = 0; i < means.size(); ++i) {
      total[i % columns].merge({used[i], means[i], squares[i], others[i]});
    }
  }
  return to_list(total, {rows});
}
