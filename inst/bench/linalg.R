# Linear algebra on n x n matrices and on a tall one of 50 columns, in doubles unless stated.

n <- scaled(4096, 1024)
rows <- scaled(1e6, 1e5)
a <- g(matrix(rnorm(n * n), n))
single <- g(h(a), "single")
positive <- g(h(crossprod(a)) + diag(n))
v <- g(rnorm(n))
tall <- g(matrix(rnorm(rows * 50), rows))
y <- g(rnorm(rows))
small <- g(matrix(rnorm(n * n / 16), n / 4))

flops <- scaled("TFLOP/s", "GFLOP/s")
measure("product", "clmonte", a %*% a, 2 * n^3, flops)
measure("product, single", "clmonte", single %*% single, 2 * n^3, flops)
measure("matrix times vector", "clmonte", a %*% v)
measure("chol", "clmonte", chol(positive))
measure("solve for a vector", "clmonte", solve(a, v))
measure("inverse", "clmonte", solve(a))
measure("qr", "clmonte", qr(a))
measure("svd, n / 4", "clmonte", svd(small))
measure("crossprod, tall", "clmonte", crossprod(tall))
measure("least squares, tall", "clmonte", qr.coef(qr(tall), y))

# At a GPU's size R's own BLAS takes minutes.
if (scaled(FALSE, TRUE)) {
  host <- lapply(list(a = a, positive = positive, v = v, tall = tall, y = y), h)
  measure("product", "base R", host$a %*% host$a, 2 * n^3, flops)
  measure("chol", "base R", chol(host$positive))
  measure("solve for a vector", "base R", solve(host$a, host$v))
  measure("qr", "base R", qr(host$a))
  measure("least squares, tall", "base R", qr.coef(qr(host$tall), host$y))
}

python_peers(n = n, rows = rows)
