"""Peers for studies.R. The amount beside a first call is the mean of its results."""

import time

from harness import peers

if jax := peers.jax():
    import numpy as np
    from harness.studies import STUDIES

    jax.numpy.zeros(1).block_until_ready()
    key = jax.random.PRNGKey(1)
    for name, (task, items) in STUDIES.items():
        if name not in peers.sizes:
            continue
        run = jax.jit(lambda key, x, task=task: jax.vmap(task)(jax.random.split(key, len(x)), x))
        start = time.perf_counter()
        result = np.asarray(run(key, items))
        peers.record(name, "JAX, first", time.perf_counter() - start, result.mean())
        peers.measure(name, "JAX", lambda: np.asarray(run(key, items)))
