"""Peers for arrays.R."""

import math

from harness import peers

n, count = peers.sizes["n"], peers.sizes["count"]
side = math.isqrt(n)


def run(who, xp, normal, transposed):
    def measure(work, function, *amount):
        peers.measure(work, who, function, *amount)

    y = normal(n, xp.float64)
    work = "sum(exp(-y * y / 2) * sin(y) + 1)"
    measure(work, lambda: (xp.exp(-y * y / 2) * xp.sin(y) + 1).sum())
    measure("y * 2 + 1, stored", lambda: y * 2 + 1)
    measure("var(y)", y.var)
    measure("y[y > 0]", lambda: y[y > 0])
    # These libraries store by row, so their rows are R's columns.
    square = y[: side * side].reshape(side, side)
    measure("t() of a square matrix", lambda: transposed(square))
    measure("its rowSums()", lambda: square.sum(0))
    measure("its colSums()", lambda: square.sum(1))

    for label, dtype in {"double": xp.float64, "single": xp.float32}.items():
        measure(f"sum(y), {label}", normal(5 * n, dtype).sum, 5 * n)

    a, b = normal(4 * count, xp.float64), normal(4 * count, xp.float64)
    measure("dot products of rows", lambda: (a.reshape(4, -1) * b.reshape(4, -1)).sum(0))
    measure("dot products of columns", lambda: (a.reshape(-1, 4) * b.reshape(-1, 4)).sum(1))

    x = normal(100, xp.float64)
    measure("x + 1 on 100 values", lambda: x + 1)
    measure("sum(x) of 100 values", lambda: float(x.sum()))


if torch := peers.torch():
    run("PyTorch", torch, lambda n, dtype: torch.randn(n, dtype=dtype), lambda m: m.T.contiguous())

if cupy := peers.cupy():
    run("CuPy", cupy, lambda n, dtype: cupy.random.randn(n, dtype=dtype), lambda m: m.T.copy("C"))
