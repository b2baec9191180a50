// The definitions for samplers.h, in the precision that CLMONTE_FP64 selects. They are put in the
// namespace CLMONTE_PRECISION.
#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "host/samplers.h"
// This comes last.
#include "host/opencl_c.h"

// Within the namespace of OpenCL's functions, those hide the C library's.
namespace clmonte::host::opencl_c {
namespace {

#include <clmonte/generator.cl>

// The host has its own way to jump, and so needs no table.
inline void skip_without_table(Stream* stream, ulong steps) {
  *stream = with_bits_of<Stream>(skip_steps(with_bits_of<StreamState>(*stream), steps));
}
#define stream_skip(stream, steps, jumps) skip_without_table(stream, steps)

#include <clmonte/cursor.cl>
#include <clmonte/dist_beta.cl>
#include <clmonte/dist_binom.cl>
#include <clmonte/dist_chisq.cl>
#include <clmonte/dist_f.cl>
#include <clmonte/dist_gamma.cl>
#include <clmonte/dist_geom.cl>
#include <clmonte/dist_nbinom.cl>
#include <clmonte/dist_pois.cl>
#include <clmonte/dist_t.cl>
#include <clmonte/seed.cl>

inline real call(real (*f)(Stream*), Stream* s, real /*a*/, real /*b*/) { return f(s); }
inline real call(real (*f)(Stream*, real), Stream* s, real a, real /*b*/) { return f(s, a); }
inline real call(real (*f)(Stream*, real, real), Stream* s, real a, real b) { return f(s, a, b); }

template <auto device_function>
void sample_real(StreamState& state, double a, double b, double* values) {
  auto stream = with_bits_of<Stream>(state);
  values[0] = call(device_function, &stream, static_cast<real>(a), static_cast<real>(b));
  state = with_bits_of<StreamState>(stream);
}

inline void sample_normals(StreamState& state, double /*a*/, double /*b*/, double* values) {
  auto stream = with_bits_of<Stream>(state);
  real even, odd;
  draw_norm_pair(&stream, &even, &odd);
  values[0] = even;
  values[1] = odd;
  state = with_bits_of<StreamState>(stream);
}

inline void sample_index(StreamState& state, double count, double /*b*/, double* values) {
  auto stream = with_bits_of<Stream>(state);
  values[0] = draw_index(&stream, static_cast<int>(count), nullptr);
  state = with_bits_of<StreamState>(stream);
}

inline Sampler sampler_named(std::string_view name) {
  static const std::map<std::string_view, Sampler> table = {
      {"unif", sample_real<draw_unif>},  {"exp", sample_real<draw_exp>},
      {"norm", sample_normals},          {"index", sample_index},
      {"gamma", sample_real<r_gamma>},   {"beta", sample_real<r_beta>},
      {"chisq", sample_real<r_chisq>},   {"t", sample_real<r_t>},
      {"f", sample_real<r_f>},           {"binom", sample_real<r_binom>},
      {"pois", sample_real<r_pois>},     {"geom", sample_real<r_geom>},
      {"nbinom", sample_real<r_nbinom>}, {"nbinom_mu", sample_real<r_nbinom_mu>}};
  const auto found = table.find(name);
  if (found == table.end()) throw std::logic_error("the host has no sampler " + std::string(name));
  return found->second;
}

}  // namespace
}  // namespace clmonte::host::opencl_c

// NOLINTBEGIN(misc-definitions-in-headers): one source file includes this for each precision.
namespace clmonte::host::CLMONTE_PRECISION {

Sampler find_sampler(std::string_view name) { return opencl_c::sampler_named(name); }

StreamState seeded_state(int seed) {
  return opencl_c::with_bits_of<StreamState>(opencl_c::stream_from_seed(seed));
}

StreamState forked_state(const StreamState& parent) {
  const auto stream = opencl_c::with_bits_of<opencl_c::Stream>(parent);
  return opencl_c::with_bits_of<StreamState>(opencl_c::forked_stream(stream));
}

}  // namespace clmonte::host::CLMONTE_PRECISION
// NOLINTEND(misc-definitions-in-headers)
