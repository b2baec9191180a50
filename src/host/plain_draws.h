// A short cut for the commonest calls of the random functions: single parameters, and nothing that
// needs a check. It gives what inst/library/distributions.R gives, which R runs three times slower.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "host/draws.h"

namespace clmonte::host {

// One way to call a random function. A default of NaN is that of a parameter that must be given.
struct PlainForm {
  std::string_view function;
  std::array<std::string_view, 3> formals;
  std::array<double, 2> defaults;
  const char* sampler;
  // From the sampler's value and the parameters to the draw, which is NaN where they are invalid.
  double (*transform)(double value, double a, double b);
  bool gives_counts = false;
  // Whether the sampler takes the reciprocal of the second parameter.
  bool takes_rate = false;
};

const std::vector<PlainForm>& plain_forms();

// False, with `stream` as it was, unless all draws are finite and all counts fit an integer.
bool draw_plainly(StreamState& stream, const PlainForm& form, double a, double b, double* values,
                  size_t count);

// One column of rmultinom(), as in inst/library/sampling.R. False, with no draw, if that would
// stop.
bool draw_multinomial(StreamState& stream, double size, const double* weights, int* counts,
                      size_t kinds);

}  // namespace clmonte::host
