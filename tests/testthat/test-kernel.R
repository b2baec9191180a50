test_that("a kernel becomes a function with its arguments", {
  skip_without_device()
  axpy <- test_kernel("axpy")
  expect_named(formals(axpy), c("a", "x", "y", "list", ".global", ".local"))
  expect_output(print(axpy), "y: float, writable")
  y <- g(c(1, 2, 3), "float")
  result <- expect_invisible(axpy(list = 10, 2, g(c(1, 1, 2)), y))
  expect_named(result, "y")
  expect_equal(h(y), c(13, 14, 17))
  expect_equal(h(result$y), h(y))
})

test_that("a copy or an expression made earlier does not see the write", {
  skip_without_device()
  y <- g(c(1, 2, 3), "float")
  doubled <- y + y
  axpy <- test_kernel("axpy")
  axpy(1, c(1, 1, 1), y, 0)
  copy <- g(y)
  axpy(1, g(c(1, 1, 1)), y, 0)
  expect_equal(h(y), c(3, 4, 5))
  expect_equal(h(copy), c(2, 3, 4))

  # This one is still to be computed when the kernel gets it.
  lazy <- doubled + doubled
  axpy(1, g(c(1, 1, 1)), lazy, 0)
  expect_equal(h(lazy), c(5, 9, 13))
  expect_equal(h(doubled), c(2, 4, 6))
})

test_that("the global size is the first array's length, or as given", {
  skip_without_device()
  axpy <- test_kernel("axpy")
  expect_equal(axpy(1, rep(1, 3), numeric(5), 0)$y, c(1, 1, 1, 0, 0))
  expect_equal(axpy(1, rep(1, 5), numeric(5), 0, .global = 3)$y, c(1, 1, 1, 0, 0))
  expect_equal(axpy(1, numeric(), 5, 0)$y, 5)
  grid <- test_kernel("grid")
  expect_equal(grid(matrix(0L, 4, 3), .global = c(4, 3))$x, 200 + outer(10 * 0:3, 0:2, "+"))
  reverse <- test_kernel("reverse_groups")
  expect_equal(reverse(1:6, tile = 3, .local = 3)$x, c(3:1, 6:4))
  expect_error(reverse(1:6, 4, .local = 4), "no multiple", class = "clmonte_argument")
  expect_error(reverse(1:6, 4, .local = c(1, 1)), "`.local`", class = "clmonte_argument")
  expect_error(reverse(1:6, 4, .local = 1e6, .global = 1e6), "at most", class = "clmonte_argument")
  expect_error(reverse(1:6, 4, .global = -1), "`.global`", class = "clmonte_argument")
  expect_error(reverse(1:6, 2^30), "__local", class = "clmonte_memory")
  expect_error(reverse(1:6, 0), "`tile`", class = "clmonte_argument")
})

test_that("new values and sizes build nothing, and a saved function still runs", {
  skip_without_device()
  multiply <- test_kernel("multiply")
  multiply(g(new_cells()))
  built <- programs_built()
  expect_equal(multiply(new_cells(33))$c$valuez, 2 * 1:33)
  expect_equal(unserialize(serialize(multiply, NULL))(new_cells())$c$valuez, 2 * 1:5)
  expect_equal(programs_built(), built)
})

test_that("a bad request for a kernel is named", {
  skip_without_device()
  expect_error(test_kernel("decoy"), "`decoy`.*`multiply`", class = "clmonte_argument")
  expect_error(test_kernel(NULL), "`name`", class = "clmonte_argument")
  expect_error(kernelGpu("absent.cl"), "absent.cl", class = "clmonte_argument")
  expect_error(kernelGpu(), "either", class = "clmonte_argument")
  expect_error(kernelGpu(code = "", options = 1), "`options`", class = "clmonte_argument")
})

test_that("kernels draw from the package's streams, which advance", {
  skip_without_device()
  draw <- kernelGpu(code = "
    #include <clmonte/random.cl>
    __kernel void draw(__global Stream* streams, __global real* u) {
      const size_t i = get_global_id(0);
      u[i] = random_unif(streams + i);
    }")
  start <- ref_streams(5)
  streams <- g(start, "integer")
  first <- draw(streams, numeric(4))$u
  second <- draw(streams, numeric(4))$u
  third <- h(runifGpu(4, streams, c(4, 1)))
  fourth <- draw(streams, numeric(4))$u
  expected <- ref_draw("unif", 16, start, c(4, 1))
  expect_equal(c(first, second, third, fourth), expected$values, tolerance = 1e-6)
  expect_error(draw(streams, numeric(6)), "5 streams for 6", class = "clmonte_argument")
  expect_error(draw(start, numeric(4)), "on a device", class = "clmonte_argument")
  expect_error(draw(g(0 * start, "integer"), numeric(4)), "row 1", class = "clmonte_argument")
  expect_equal(h(streams), expected$streams)
})

test_that("each sampler of <clmonte/random.cl> has its distribution", {
  skip_without_device()
  laws <- list(
    unif = NULL, norm = NULL, exp = NULL, beta = 2:3, binom = c(30, 0.25), cauchy = 1:2, chisq = 3,
    f = 4:5, gamma = c(2, 1), geom = 0.25, lnorm = 1:2, logis = 1:2, nbinom = c(3, 0.25), pois = 20,
    t = 4, weibull = 2:3
  )
  calls <- sprintf(
    "random_%s(%s)", names(laws), vapply(laws, function(p) toString(c("&s", sprintf("%ff", p))), "")
  )
  draw <- kernelGpu(code = c(
    "#include <clmonte/random.cl>",
    "__kernel void draw(__global real* out, __global Stream* streams, int n) {",
    "  Stream s = *streams;",
    "  for (int i = 0; i < n; ++i) {",
    sprintf("*out++ = %s;", c(calls, "random_index(&s, 3)")),
    "}}"
  ))
  n <- 4000
  out <- draw(matrix(0, 17, n), g(ref_streams(1), "integer"), n, .global = 1)$out
  for (i in seq_along(laws)) {
    law <- function(letter, x) do.call(paste0(letter, names(laws)[i]), c(list(x), laws[[i]]))
    points <- law("q", 1:9 / 10)
    expect_lt(max(abs(ecdf(out[i, ])(points) - law("p", points))), 2 / sqrt(n), label = calls[i])
  }
  expect_equal(tabulate(out[17, ] + 1) / n, rep(1 / 3, 3), tolerance = 0.08)
})

test_that("the neuron example steps as the same model does in R", {
  skip_without_device()
  step_neurons <- kernelGpu(system.file("examples", "neurons.cl", package = "clmonte"))
  set.seed(1)
  # Multiples of 1/8 and no leak keep floats exact.
  host <- data.frame(spikes = 0L, potential = sample(0:7, 50, TRUE) / 8)
  host$weight <- matrix(sample(-2:2, 400, TRUE) / 8, 50)
  host$source <- matrix(sample(50, 400, TRUE), 50)
  cells <- g(host)
  streams <- g(ref_streams(50), "integer")
  fired <- integer(50)
  on_device <- list(g(fired), g(fired))
  for (step in 1:20) {
    model <- list(leak = 0, drive = 0.25, noise = 0, threshold = 1)
    step_neurons(cells, on_device[[1]], on_device[[2]], streams, model)
    on_device <- rev(on_device)
    potential <- host$potential + 0.25 + rowSums(host$weight * fired[c(host$source)])
    fired <- potential > 1
    host$spikes <- host$spikes + fired
    host$potential <- potential * !fired
  }
  expect_identical(h(cells), host)
})
