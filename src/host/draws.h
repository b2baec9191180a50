// A task's draws, made on the host. Each function takes the steps that a compiled task takes, and
// leaves `stream` where that task's would be.
#pragma once

#include <cstddef>
#include <string>

#include "rng/mrg31k3p.h"

namespace clmonte::host {

// The values of a parameter, which are recycled. There is at least one.
struct Parameter {
  const double* values;
  size_t count;

  double operator[](size_t i) const { return values[i < count ? i : i % count]; }
};

// What the library's .draw() gives: `count` variates of the row of ir::samplers() with that name.
void draw(StreamState& stream, const std::string& name, bool in_double, Parameter a, Parameter b,
          double* values, size_t count);

// The first `count` cards of a shuffled deck of 1 to `cards`: sample.int() without replacement.
void deal(StreamState& stream, int cards, int* dealt, int count);

// The state after set.seed(seed) in a task.
StreamState seeded_state(int seed);

// Where the first round of a replicateGpu() starts, in a task whose stream is at `parent`.
StreamState forked_state(const StreamState& parent);

// Fills `words` with well mixed bits that depend on all of `state`, to seed another generator.
void expand_state(const StreamState& state, int* words, size_t count);

}  // namespace clmonte::host
