// A population of leaky integrate-and-fire neurons. Each listens to INPUTS others.
#include <clmonte/random.cl>

#ifndef INPUTS
#define INPUTS 8
#endif

typedef struct {
  float potential;
  float weight[INPUTS];
  int source[INPUTS];  // the neurons that it listens to, counted from 1 as in R
  int spikes;
} neuron;

typedef struct {
  float leak, drive, noise, threshold;
} model;

// Work items run in no fixed order, so a step reads the last step's spikes and writes new ones.
__kernel void step_neurons(__global neuron* cells, __global const int* fired, __global int* fires,
                           __global Stream* streams, model m) {
  const size_t i = get_global_id(0);
  __global neuron* cell = cells + i;
  float input = m.drive + m.noise * random_norm(streams + i);
  for (int k = 0; k < INPUTS; ++k) input += cell->weight[k] * fired[cell->source[k] - 1];

  const float potential = (1 - m.leak) * cell->potential + input;
  fires[i] = potential > m.threshold;
  cell->spikes += fires[i];
  cell->potential = fires[i] ? 0 : potential;
}
