# Copies between ordinary host memory and the device. A fetch includes allocating its result.

n <- scaled(1e8, 2e7)
x <- runif(n)
on_device <- g(x)
small <- g(1:10)

measure("to the device", "clmonte", g(x), 8 * n, "GB/s")
measure("back to the host", "clmonte", h(on_device), 8 * n, "GB/s")
measure("10 values to the device", "clmonte", g(1:10), unit = "us")
measure("10 values back", "clmonte", h(small), unit = "us")

python_peers(n = n)
