// Streams and the draws that they make, for R.
#include "ops/streams.h"
#include "exports_arrays.h"
#include "glue/arrays/garray.h"
#include "ops/draws.h"
#include "runtime/includes.h"

using namespace clmonte;

namespace {

Extent extent_of(const Rcpp::NumericVector& sides) {
  return {static_cast<uint64_t>(sides[0]), static_cast<uint64_t>(sides[1])};
}

Distribution distribution_named(const std::string& name) {
  if (name == "uniform") return Distribution::kUniform;
  return name == "normal" ? Distribution::kNormal : Distribution::kExponential;
}

}  // namespace

// The matrix of `count` streams from the state `first`, and the state of the stream after them.
Rcpp::List consecutive_streams(const Rcpp::IntegerVector& first, int count) {
  Rcpp::IntegerMatrix streams(Rcpp::no_init(count, kStreamColumns));
  const StreamState state = create_streams(state_of(first.begin()), count, streams.begin());
  return Rcpp::List::create(
      Rcpp::Named("streams") = streams,
      Rcpp::Named("following") = Rcpp::IntegerVector(state.begin(), state.end()));
}

// Returns a new array of the given shape, or fills `target` if that is not NULL.
SEXP draw_array(const std::string& distribution, const std::string& type,
                const Rcpp::NumericVector& matrix, const Rcpp::NumericVector& tile, double rate,
                SEXP streams, SEXP shape, SEXP target, bool show_kernel) {
  const Context& context = array_of(streams).context();
  const DrawRequest request{distribution_named(distribution),
                            supported_type(context, element_type_named(type)), extent_of(matrix),
                            extent_of(tile), rate};
  if (show_kernel) Rprintf("%s", expand_includes(draw_source(context, request)).c_str());
  Array drawn = draw(request, array_for_writing(streams));
  if (target == R_NilValue) return new_garray(std::move(drawn), shape);
  array_for_writing(target) = std::move(drawn);
  return target;
}
