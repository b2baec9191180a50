// A task's draws for R's interpreter. Loops call these for one number at a time, so they use R's C
// interface, which is quicker than Rcpp's vectors.
#include "host/draws.h"

#include <cmath>
#include <optional>

#include "exports_replay.h"
#include "host/plain_draws.h"

namespace {

using clmonte::StreamState;
using Protected = Rcpp::Shield<SEXP>;

// That of the task which R is running.
StreamState stream = {1, 1, 1, 1, 1, 1};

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

// The argument for each of the `formals`, or null. Nothing unless all are plain numbers and match.
std::optional<std::array<SEXP, 3>> matched(const std::array<std::string_view, 3>& formals,
                                           SEXP arguments) {
  std::array<SEXP, 3> given = {};
  const Protected names(Rf_getAttrib(arguments, R_NamesSymbol));
  // As in R, those with names are matched first.
  for (const bool by_name : {true, false}) {
    for (R_xlen_t k = 0; k < Rf_xlength(arguments); ++k) {
      const std::string_view name = names == R_NilValue ? "" : CHAR(STRING_ELT(names, k));
      if (name.empty() == by_name) continue;
      size_t at = 0;
      while (at < 3 && (given[at] != nullptr || (by_name && formals[at] != name))) ++at;
      SEXP value = VECTOR_ELT(arguments, k);
      const bool is_plain = Rf_isNumeric(value) != FALSE && Rf_isObject(value) == FALSE;
      if (at == 3 || formals[at].empty() || !is_plain) return {};
      given[at] = value;
    }
  }
  return given;
}

// NaN unless it is one number.
double single(SEXP value, double if_absent = NAN) {
  if (value == nullptr) return if_absent;
  return Rf_xlength(value) == 1 ? Rf_asReal(value) : NAN;
}

SEXP plain_multinomial(SEXP arguments) {
  const auto given = matched({"n", "size", "prob"}, arguments);
  if (!given) return R_NilValue;
  const auto [n, size, prob] = *given;
  if (single(n) != 1 || prob == nullptr || Rf_isArray(prob) != FALSE) return R_NilValue;
  const Protected weights(Rf_coerceVector(prob, REALSXP));
  const Protected counts(Rf_allocMatrix(INTSXP, Rf_length(prob), 1));
  if (!clmonte::host::draw_multinomial(stream, single(size), REAL(weights), INTEGER(counts),
                                       static_cast<size_t>(Rf_length(prob)))) {
    return R_NilValue;
  }
  const Protected margins(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(margins, 0, Rf_getAttrib(prob, R_NamesSymbol));
  if (VECTOR_ELT(margins, 0) != R_NilValue) Rf_setAttrib(counts, R_DimNamesSymbol, margins);
  return counts;
}

}  // namespace

SEXP task_stream() { return to_integers(stream); }

void set_task_stream(SEXP state) { stream = read_state(state); }

SEXP draw_on_host(SEXP name, SEXP count, SEXP a, SEXP b, SEXP in_double) {
  const Protected first(Rf_coerceVector(a, REALSXP));
  const Protected second(Rf_coerceVector(b, REALSXP));
  const auto length = static_cast<R_xlen_t>(std::min(Rf_asReal(count), 0x1p62));
  const Protected values(allocate(REALSXP, length));
  clmonte::host::draw(stream, CHAR(Rf_asChar(name)), Rf_asLogical(in_double) != FALSE,
                      read_parameter(first), read_parameter(second), REAL(values),
                      static_cast<size_t>(length));
  return values;
}

SEXP draw_plainly_on_host(SEXP name, SEXP arguments) {
  // The longer the vector, the less the short cut saves.
  constexpr double kMostDraws = 1e6;
  const std::string_view function = CHAR(Rf_asChar(name));
  if (function == "rmultinom") return plain_multinomial(arguments);
  for (const clmonte::host::PlainForm& form : clmonte::host::plain_forms()) {
    const auto given = form.function == function ? matched(form.formals, arguments) : std::nullopt;
    if (!given) continue;
    const double count = single((*given)[0]);
    const double a = single((*given)[1], form.defaults[0]);
    const double b = single((*given)[2], form.defaults[1]);
    if (!(count >= 1 && count <= kMostDraws)) break;
    const auto length = static_cast<R_xlen_t>(count);
    const Protected values(allocate(REALSXP, length));
    if (!draw_plainly(stream, form, a, b, REAL(values), static_cast<size_t>(length))) break;
    return form.gives_counts ? Rf_coerceVector(values, INTSXP) : SEXP(values);
  }
  return R_NilValue;
}

SEXP deal_on_host(int cards, int count) {
  const Protected dealt(allocate(INTSXP, count));
  clmonte::host::deal(stream, cards, INTEGER(dealt), count);
  return dealt;
}

SEXP state_from_seed(int seed) { return to_integers(clmonte::host::seeded_state(seed)); }

SEXP state_from_fork(SEXP state) {
  return to_integers(clmonte::host::forked_state(read_state(state)));
}

void start_streams(SEXP first, double task) {
  // Tasks mostly come in order, and the jump to the next stream is far quicker than a long one.
  static StreamState last_first{}, last_start{};
  static double last_task = 0;
  const StreamState origin = read_state(first);
  last_start = origin == last_first && task == last_task + 1
                   ? clmonte::Jump::one_stream()(last_start)
                   : clmonte::advance_streams(origin, static_cast<uint64_t>(task - 1));
  last_first = origin;
  last_task = task;
  stream = last_start;

  // See ?RNGkind for the layout: the kinds, the position in the table, and the table.
  constexpr int kDefaultKinds = 10403, kWords = 624;
  const Protected seed(Rf_allocVector(INTSXP, 2 + kWords));
  INTEGER(seed)[0] = kDefaultKinds;
  INTEGER(seed)[1] = kWords;
  clmonte::host::expand_state(stream, INTEGER(seed) + 2, kWords);
  Rf_defineVar(Rf_install(".Random.seed"), seed, R_GlobalEnv);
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
