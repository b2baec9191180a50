# Fused expressions, sums and dot products on device arrays.

# An elementwise result is computed only when it is needed.
computed <- clmonte:::garray_store

n <- scaled(1e8, 1e7)

y <- grnorm(n)
measure("sum(exp(-y * y / 2) * sin(y) + 1)", "clmonte", sum(exp(-y * y / 2) * sin(y) + 1))
measure("y * 2 + 1, stored", "clmonte", computed(y * 2 + 1))
measure("var(y)", "clmonte", var(y))
measure("y[y > 0]", "clmonte", computed(y[y > 0]))
square <- gmatrix(y[seq_len(floor(sqrt(n))^2)], floor(sqrt(n)))
invisible(computed(square))
measure("t() of a square matrix", "clmonte", computed(t(square)))
measure("its rowSums()", "clmonte", rowSums(square))
measure("its colSums()", "clmonte", colSums(square))
if (!scaled(TRUE, FALSE)) {
  y <- h(y)
  square <- h(square)
  measure("sum(exp(-y * y / 2) * sin(y) + 1)", "base R", sum(exp(-y * y / 2) * sin(y) + 1))
  measure("y * 2 + 1, stored", "base R", y * 2 + 1)
  measure("var(y)", "base R", var(y))
  measure("y[y > 0]", "base R", y[y > 0])
  measure("t() of a square matrix", "base R", t(square))
  measure("its rowSums()", "base R", rowSums(square))
  measure("its colSums()", "base R", colSums(square))
}
rm(square)

for (type in c("double", "single")) {
  y <- grnorm(5 * n, type = type)
  measure(paste("sum(y),", type), "clmonte", sum(y), 5 * n, "G/s")
}
rm(y)

count <- scaled(1e8, 2e6)
a <- gmatrix(grnorm(4 * count), ncol = 4)
b <- gmatrix(grnorm(4 * count), ncol = 4)
measure("dot products of rows", "clmonte", dotGpu(a, b))
measure("the same as rowSums(a * b)", "clmonte", rowSums(a * b))
dim(a) <- dim(b) <- c(4, count)
measure("dot products of columns", "clmonte", dotGpu(a, b, 2))

a <- h(a[, seq_len(count / 10)])
b <- h(b[, seq_len(count / 10)])
measure("a tenth of them, from the host and back", "clmonte", dotGpu(a, b, 2))
measure("a tenth of them, from the host and back", "base R", colSums(a * b))
rm(a, b)

x <- grnorm(100)
measure("x + 1 on 100 values", "clmonte", computed(x + 1), unit = "us")
measure("the same, copied to the host", "clmonte", h(x + 1), unit = "us")
measure("sum(x) of 100 values", "clmonte", sum(x), unit = "us")

python_peers(n = n, count = count)
