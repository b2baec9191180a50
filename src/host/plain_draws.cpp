#include "host/plain_draws.h"

#include <cfloat>
#include <climits>
#include <cmath>

namespace clmonte::host {
namespace {

constexpr double kPi = 3.141592653589793;

double as_drawn(double value, double /*a*/, double /*b*/) { return value; }
double uniform(double u, double min, double max) { return max < min ? NAN : min + (max - min) * u; }
double shifted(double z, double centre, double scale) {
  return scale < 0 ? NAN : centre + scale * z;
}
double log_normal(double z, double mean, double sd) { return std::exp(shifted(z, mean, sd)); }
double exponential(double e, double rate, double /*b*/) { return rate > 0 ? 1 / rate * e : NAN; }

double weibull(double e, double shape, double scale) {
  return shape > 0 && scale > 0 ? scale * std::exp(std::log(e) / shape) : NAN;
}

double cauchy(double u, double location, double scale) {
  return shifted(std::tan(kPi * u), location, scale);
}

double logistic(double u, double location, double scale) {
  return location + scale * std::log(u / (1 - u));
}

}  // namespace

const std::vector<PlainForm>& plain_forms() {
  static const std::vector<PlainForm> table = {
      {"runif", {"n", "min", "max"}, {0, 1}, "unif", uniform},
      {"rnorm", {"n", "mean", "sd"}, {0, 1}, "norm", shifted},
      {"rexp", {"n", "rate"}, {1, 0}, "exp", exponential},
      {"rbinom", {"n", "size", "prob"}, {NAN, NAN}, "binom", as_drawn, true},
      {"rpois", {"n", "lambda"}, {NAN, 0}, "pois", as_drawn, true},
      {"rgamma", {"n", "shape", "rate"}, {NAN, 1}, "gamma", as_drawn, false, true},
      {"rgamma", {"n", "shape", "scale"}, {NAN, NAN}, "gamma", as_drawn},
      {"rbeta", {"n", "shape1", "shape2"}, {NAN, NAN}, "beta", as_drawn},
      {"rchisq", {"n", "df"}, {NAN, 0}, "chisq", as_drawn},
      {"rt", {"n", "df"}, {NAN, 0}, "t", as_drawn},
      {"rf", {"n", "df1", "df2"}, {NAN, NAN}, "f", as_drawn},
      {"rgeom", {"n", "prob"}, {NAN, 0}, "geom", as_drawn, true},
      {"rnbinom", {"n", "size", "prob"}, {NAN, NAN}, "nbinom", as_drawn, true},
      {"rnbinom", {"n", "size", "mu"}, {NAN, NAN}, "nbinom_mu", as_drawn},
      {"rlnorm", {"n", "meanlog", "sdlog"}, {0, 1}, "norm", log_normal},
      {"rweibull", {"n", "shape", "scale"}, {NAN, 1}, "exp", weibull},
      {"rcauchy", {"n", "location", "scale"}, {0, 1}, "unif", cauchy},
      {"rlogis", {"n", "location", "scale"}, {0, 1}, "unif", logistic}};
  return table;
}

bool draw_plainly(StreamState& stream, const PlainForm& form, double a, double b, double* values,
                  size_t count) {
  if (!std::isfinite(a) || !std::isfinite(b)) return false;
  const double second = form.takes_rate ? 1 / b : b;
  StreamState moved = stream;
  draw(moved, form.sampler, true, {&a, 1}, {&second, 1}, values, count);
  for (size_t i = 0; i < count; ++i) {
    values[i] = form.transform(values[i], a, b);
    if (!std::isfinite(values[i]) || (form.gives_counts && values[i] > INT_MAX)) return false;
  }
  stream = moved;
  return true;
}

bool draw_multinomial(StreamState& stream, double size, const double* weights, int* counts,
                      size_t kinds) {
  std::vector<double> shares(kinds);
  long double remaining = 0;
  for (size_t k = kinds; k-- > 0;) {
    if (!(weights[k] >= 0)) return false;
    remaining += weights[k];
    shares[k] = weights[k] == 0 ? 0 : weights[k] / static_cast<double>(remaining);
  }
  if (!(size >= 0 && size <= INT_MAX && remaining > 0 && remaining <= DBL_MAX)) return false;
  double left = std::trunc(size);
  for (size_t k = 0; k < kinds; ++k) {
    double count = left;
    if (k + 1 < kinds) draw(stream, "binom", true, {&left, 1}, {&shares[k], 1}, &count, 1);
    counts[k] = static_cast<int>(count);
    left -= count;
  }
  return true;
}

}  // namespace clmonte::host
