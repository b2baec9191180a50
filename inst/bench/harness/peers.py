"""What a suite's Python file calls: `from harness import peers`.

Peers run on the same kind of device as clmonte. torch(), cupy() and jax() return the module, or
None if it is absent or can't use that kind of device.
"""

import importlib
import os
import statistics
import sys
import time

sizes = {name: int(float(value)) for name, value in (a.split("=") for a in sys.argv[1:])}
on_gpu = bool(sizes["on_gpu"])

# JAX would otherwise take most of the card's memory from the other peers.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
if not on_gpu:
    os.environ["JAX_PLATFORMS"] = "cpu"

# For each peer that is loaded, how to wait until a result is complete.
_waits = {}


def _load(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def torch():
    module = _load("torch")
    if module is None or (on_gpu and not module.cuda.is_available()):
        return None
    module.set_default_device("cuda" if on_gpu else "cpu")
    module.set_default_dtype(module.float64)
    _waits["PyTorch"] = lambda result: on_gpu and module.cuda.synchronize()
    return module


def cupy():
    module = _load("cupy") if on_gpu else None
    if module is None or not module.is_available():
        return None
    _waits["CuPy"] = lambda result: module.cuda.Device().synchronize()
    return module


def jax():
    module = _load("jax")
    if module is None or (on_gpu and module.default_backend() == "cpu"):
        return None
    module.config.update("jax_enable_x64", True)
    _waits["JAX"] = module.block_until_ready
    return module


def measure(work, who, function, amount="nan"):
    """Reports the median of up to 7 warm calls. `who` starts with PyTorch, CuPy or JAX."""
    wait = _waits[who.split()[0]]

    def once():
        start = time.perf_counter()
        wait(function())
        return time.perf_counter() - start

    once()
    runs = max(1, min(7, int(1.5 / once())))
    seconds = statistics.median(once() for _ in range(runs))
    record(work, who, seconds, amount)


def record(work, who, seconds, amount="nan"):
    """Reports a time that was taken some other way."""
    print("result", work, who, seconds, amount, sep="\t", flush=True)
