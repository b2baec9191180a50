"""Peers for linalg.R. Unlike R's solve(), they estimate no condition number."""

from harness import peers

n, rows = peers.sizes["n"], peers.sizes["rows"]


def measure_all(who, module, normal, to_single, qr):
    a, v = normal(n, n), normal(n)
    single = to_single(a)
    positive = a.T @ a + module.eye(n)
    tall, y, small = normal(rows, 50), normal(rows, 1), normal(n // 4, n // 4)
    linalg = module.linalg
    peers.measure("product", who, lambda: a @ a, 2 * n**3)
    peers.measure("product, single", who, lambda: single @ single, 2 * n**3)
    peers.measure("matrix times vector", who, lambda: a @ v)
    peers.measure("chol", who, lambda: linalg.cholesky(positive))
    peers.measure("solve for a vector", who, lambda: linalg.solve(a, v))
    peers.measure("inverse", who, lambda: linalg.inv(a))
    peers.measure("qr", who, lambda: qr(a))
    peers.measure("svd, n / 4", who, lambda: linalg.svd(small))
    peers.measure("crossprod, tall", who, lambda: tall.T @ tall)
    peers.measure("least squares, tall", who, lambda: linalg.lstsq(tall, y))


if torch := peers.torch():
    measure_all("PyTorch", torch, torch.randn, torch.Tensor.float, torch.geqrf)

if cupy := peers.cupy():
    measure_all(
        "CuPy", cupy, cupy.random.randn, lambda a: a.astype("f"), lambda a: cupy.linalg.qr(a, "r")
    )
