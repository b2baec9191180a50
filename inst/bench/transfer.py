"""Peers for transfer.R, also from and to ordinary (not pinned) host memory."""

from harness import peers

n = peers.sizes["n"]

if peers.on_gpu and (torch := peers.torch()):
    host = torch.rand(n, device="cpu")
    device = host.cuda()
    peers.measure("to the device", "PyTorch", host.cuda, 8 * n)
    peers.measure("back to the host", "PyTorch", device.cpu, 8 * n)

if cupy := peers.cupy():
    device = cupy.random.rand(n)
    host = device.get()
    peers.measure("to the device", "CuPy", lambda: cupy.asarray(host), 8 * n)
    peers.measure("back to the host", "CuPy", device.get, 8 * n)
