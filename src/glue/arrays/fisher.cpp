#include "ops/fisher.h"

#include "exports_arrays.h"
#include "glue/arrays/garray.h"

using namespace clmonte;

Rcpp::List fisher_tables(const std::vector<int>& cells, int rows, SEXP streams, int stream_count,
                         double rounds, const std::string& type, bool keep_statistics) {
  const FisherRequest request{cells,
                              static_cast<size_t>(rows),
                              static_cast<size_t>(stream_count),
                              static_cast<uint64_t>(rounds),
                              supported_type(array_of(streams).context(), element_type_named(type)),
                              keep_statistics};
  const FisherResult result = simulate_fisher(request, array_for_writing(streams));
  const Rcpp::RObject statistics = result.statistics ? new_garray(*result.statistics) : R_NilValue;
  return Rcpp::List::create(Rcpp::Named("extreme") = static_cast<double>(result.extreme),
                            Rcpp::Named("statistics") = statistics);
}
