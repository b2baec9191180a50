# Scans and sorts of normal doubles.

n <- scaled(1e8, 1e7)
host <- rnorm(n)
x <- g(host)
positive <- g(host > 0)

measure("cumsum", "clmonte", cumsum(x))
measure("which", "clmonte", which(positive))
measure("sort", "clmonte", sort(x))
measure("order", "clmonte", order(x))

measure("cumsum", "base R", cumsum(host))
# At a GPU's size this takes most of a minute.
if (scaled(FALSE, TRUE)) measure("sort", "base R", sort(host))

python_peers(n = n)
