"""Peers for tasks.R."""

from harness import peers

LENGTH = 1_000_000
works = {count: f"means of 1e6 normals, {count} tasks" for count in (10, peers.sizes["many"])}

if torch := peers.torch():
    for count, work in works.items():
        peers.measure(work, "PyTorch", lambda: torch.randn(count, LENGTH).mean(1).cpu())

if jax := peers.jax():
    means = jax.jit(jax.vmap(lambda key: jax.random.normal(key, (LENGTH,)).mean()))
    for count, work in works.items():
        keys = jax.random.split(jax.random.key(1), count)
        peers.measure(work, "JAX", lambda: means(keys))

# The game of tasks.R as one would write it by hand: a thread for each game, with cuRAND.
RUIN = """
#include <curand_kernel.h>
extern "C" __global__ void ruin(int* result, int games, double p) {
  const int game = blockIdx.x * blockDim.x + threadIdx.x;
  if (game >= games) return;
  STATE state;
  curand_init(1, game, 0, &state);
  int cash = 50, bets = 0;
  while (cash > 0 && cash < 100) {
    cash += UNIFORM(&state) < p ? 1 : -1;
    ++bets;
  }
  result[game] = bets;
}
"""

if cupy := peers.cupy():
    games = peers.sizes["games"]
    result = cupy.empty(games, dtype="int32")
    for who, state, uniform in [
        ("CuPy cuRAND MRG32k3a", "curandStateMRG32k3a_t", "curand_uniform_double"),
        ("CuPy cuRAND Philox", "curandStatePhilox4_32_10_t", "curand_uniform"),
    ]:
        source = RUIN.replace("STATE", state).replace("UNIFORM", uniform)
        kernel = cupy.RawKernel(source, "ruin", backend="nvcc")
        arguments = (result, cupy.int32(games), cupy.float64(0.49))
        blocks = (games + 127) // 128
        peers.measure("gambler's ruin", who, lambda: kernel((blocks,), (128,), arguments), games)
