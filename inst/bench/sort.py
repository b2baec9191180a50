"""Peers for sort.R. PyTorch's sort always finds the order too."""

from harness import peers

n = peers.sizes["n"]

if torch := peers.torch():
    x = torch.randn(n)
    positive = x > 0
    peers.measure("cumsum", "PyTorch", lambda: x.cumsum(0))
    peers.measure("which", "PyTorch", positive.nonzero)
    peers.measure("sort", "PyTorch", x.sort)
    peers.measure("order", "PyTorch", lambda: x.argsort(stable=True))

if cupy := peers.cupy():
    x = cupy.random.randn(n)
    positive = x > 0
    peers.measure("cumsum", "CuPy", x.cumsum)
    peers.measure("which", "CuPy", positive.nonzero)
    peers.measure("sort", "CuPy", lambda: cupy.sort(x))
    peers.measure("order", "CuPy", x.argsort)
