// A task's draws for R's interpreter. Loops call these for one number at a time, so they use R's C
// interface, which is quicker than Rcpp's vectors.
#include "host/draws.h"

#include "exports_replay.h"

namespace {

using clmonte::StreamState;
using Protected = Rcpp::Shield<SEXP>;

StreamState read_state(SEXP state) {
  if (TYPEOF(state) != INTSXP || Rf_xlength(state) != 6) {
    throw clmonte::Error("argument", "the state of a stream must be six integers.");
  }
  return clmonte::state_of(INTEGER(state));
}

SEXP to_integers(const StreamState& state) {
  SEXP words = Rf_allocVector(INTSXP, 6);
  std::copy(state.begin(), state.end(), INTEGER(words));
  return words;
}

SEXP with_state(SEXP values, const StreamState& state) {
  const Protected both(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(both, 0, values);
  SET_VECTOR_ELT(both, 1, to_integers(state));
  return both;
}

// An empty parameter is recycled to NA.
clmonte::host::Parameter read_parameter(SEXP doubles) {
  const auto count = static_cast<size_t>(Rf_xlength(doubles));
  if (count == 0) return {&R_NaReal, 1};
  return {REAL(doubles), count};
}

// R's error, if there is no room, must unwind the callers.
SEXP allocate(SEXPTYPE type, R_xlen_t length) {
  if (length < 1000) return Rf_allocVector(type, length);
  return Rcpp::unwindProtect([&] { return Rf_allocVector(type, length); });
}

}  // namespace

SEXP draw_on_host(SEXP state, const std::string& name, double count, SEXP a, SEXP b,
                  bool in_double) {
  StreamState stream = read_state(state);
  const Protected first(Rf_coerceVector(a, REALSXP));
  const Protected second(Rf_coerceVector(b, REALSXP));
  const Protected values(allocate(REALSXP, static_cast<R_xlen_t>(std::min(count, 0x1p62))));
  clmonte::host::draw(stream, name, in_double, read_parameter(first), read_parameter(second),
                      REAL(values), static_cast<size_t>(Rf_xlength(values)));
  return with_state(values, stream);
}

SEXP deal_on_host(SEXP state, int cards, int count) {
  StreamState stream = read_state(state);
  const Protected dealt(allocate(INTSXP, count));
  clmonte::host::deal(stream, cards, INTEGER(dealt), count);
  return with_state(dealt, stream);
}

SEXP state_from_seed(int seed) { return to_integers(clmonte::host::seeded_state(seed)); }

SEXP state_from_fork(SEXP state) {
  return to_integers(clmonte::host::forked_state(read_state(state)));
}

// Other types than double, and NA, stay as they are.
SEXP rounded_to_float(SEXP x) {
  if (TYPEOF(x) != REALSXP) return x;
  const R_xlen_t length = Rf_xlength(x);
  const Protected rounded(allocate(REALSXP, length));
  std::transform(REAL(x), REAL(x) + length, REAL(rounded), [](double value) {
    return std::isnan(value) ? value : static_cast<float>(value);
  });
  return rounded;
}
