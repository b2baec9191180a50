test_that("the main job gives means of a million normals, under either plan", {
  skip_without_device()
  aaa <- function(x) mean(rnorm(1000000))
  expect_identical(explainGpu(1:10, aaa)$plan, "stages")
  staged <- withr::with_seed(1, sapplyGpu(1:10, aaa))
  expect_lt(max(abs(staged)), 4.5e-3)
  expect_gt(sd(staged), 4e-4)
  expect_identical(withr::with_seed(1, sapplyGpu(1:10, aaa)), staged)
  withr::local_options(clmonte.plan = "tasks")
  expect_equal(withr::with_seed(1, sapplyGpu(1:10, aaa)), staged, tolerance = 1e-10)
})

test_that("task i draws from stream i, however many tasks there are", {
  skip_without_device()
  draws <- function(i) c(runif(1), runif(300))
  seed <- withr::with_seed(3, random_state())
  state <- ref_streams(5, seed)[, 1:6]
  expected <- t(vapply(1:301, FUN.VALUE = numeric(5), function(step) {
    drawn <- ref_step(state)
    state <<- drawn$state
    drawn$z / 2^31
  }))
  for_each_plan(expect_identical(withr::with_seed(3, sapplyGpu(1:5, draws)), expected))
  expect_identical(withr::with_seed(3, sapplyGpu(1:999, draws))[, 1:5], expected)
})

test_that("a draw that is only reduced takes no memory, whatever its length", {
  skip_without_device()
  summaries <- function(n) {
    x <- rnorm(n, 1, 2) * runif(n) + rexp(n)
    c(mean(x), sd(x), max(x), sum(x > 0), mean(x[x > 1]), length(x))
  }
  expect_identical(explainGpu(c(1e9, 1e10), summaries)$scratch_bytes, 0)
  for_each_plan(expect_as_replayed(c(20001, 5, 1, 2, 9000), summaries))
})

test_that("results have the type, shape and names that base R gives", {
  skip_without_device()
  X <- c(a = 1, b = 2, c = 4)
  shapes <- list(
    function(x) x > 1,
    function(x) c(low = x - 1, high = x + 1),
    function(x) c(one = x),
    function(x) matrix(x * 1:4, 2, dimnames = list(c("p", "q"), NULL)),
    function(x) seq_len(x),
    function(x) if (x > 1) x,
    function(x) if (x > 4) 0.5 else 1L,
    function(x) list(size = x, kind = if (x > 1) "big" else "small"),
    function(x) c(u = 1L, v = 2L)[1 + (x > 1)],
    function(x) 1:2
  )
  for (f in shapes) {
    expect_identical(sapplyGpu(X, f), sapply(X, f))
    expect_identical(sapplyGpu(unname(X), f), sapply(unname(X), f))
    expect_identical(sapplyGpu(X, f, simplify = "array"), sapply(X, f, simplify = "array"))
    expect_identical(lapplyGpu(X, f), lapply(X, f))
  }
})

test_that("X may be empty, a factor, strings, a list or on the device", {
  skip_without_device()
  expect_identical(sapplyGpu(numeric(), sqrt), list())
  expect_identical(replicateGpu(0, 1), list())
  words <- c("x", "y", "x")
  is_x <- function(word) word == "x"
  expect_identical(sapplyGpu(words, is_x), sapply(words, is_x))
  expect_identical(sapplyGpu(factor(words), identity), sapply(factor(words), identity))
  groups <- list(p = c(1, 5), q = c(2, NA, 9), r = 7)
  expect_identical(sapplyGpu(groups, mean, na.rm = TRUE), sapply(groups, mean, na.rm = TRUE))
  weights <- g(c(1, 10))
  scaled <- sapplyGpu(g(c(a = 1, b = 2)), function(x) x * weights, .output = "device")
  expect_s4_class(scaled, "gmatrix")
  expect_identical(h(scaled), cbind(a = c(1, 10), b = c(2, 20)))
})

test_that("vapplyGpu() and mapplyGpu() follow base R", {
  skip_without_device()
  X <- c(a = 1L, b = 2L)
  pair <- function(x) c(x, x * 2L)
  for (template in list(c(u = 0, v = 0), integer(2), matrix(0, 1, 2))) {
    expect_identical(vapplyGpu(X, pair, template), vapply(X, pair, template))
  }
  expect_identical(vapplyGpu(integer(), pair, integer(2)), vapply(integer(), pair, integer(2)))
  expect_error(vapplyGpu(X, pair, 0), "must be length 1", class = "clmonte_task")
  expect_error(vapplyGpu(X, sqrt, 0L), "must be type 'integer'", class = "clmonte_task")
  line <- function(x, slope, shift) slope * x + shift
  expect_identical(
    mapplyGpu(line, slope = c(p = 1, q = 2, r = 3, s = 4), 1:2, MoreArgs = list(shift = 0.5)),
    mapply(line, slope = c(p = 1, q = 2, r = 3, s = 4), 1:2, MoreArgs = list(shift = 0.5))
  )
})

test_that("a repeated call sees every change to its data and helpers, and builds no kernel", {
  skip_without_device()
  shift <- 2
  data <- c(3, 1, 4, 1, 5, 9)
  helper <- function(x) x + shift
  f <- function(i, by) helper(sum(data) * i) * by
  check <- function(by = 3) expect_identical(sapplyGpu(1:5, f, by), sapply(1:5, f, by))
  check()
  check()
  built <- programs_built()
  shift <- 7
  check()
  data[8] <- 0.5
  data[7] <- 2
  check()
  check(by = 5)
  expect_identical(programs_built(), built)
  helper <- function(x) x - shift
  check()
  sum <- function(x) 100
  check()
})

test_that("a finished call keeps none of the caller's variables alive", {
  skip_without_device()
  freed <- FALSE
  note <- function(frame) freed <<- TRUE
  local({
    reg.finalizer(environment(), note)
    sapplyGpu(1:3, function(x) x + 1)
  })
  gc()
  expect_true(freed)
})

test_that("bad arguments are named, and draw nothing", {
  skip_without_device()
  withr::local_seed(1)
  seed <- .Random.seed
  expect_error(sapplyGpu(quote(a), sqrt), "`X`", class = "clmonte_argument")
  expect_error(sapplyGpu(1, sqrt, .output = "gpu"), "`.output`", class = "clmonte_argument")
  expect_error(sapplyGpu(1, sqrt, .type = "half"), "`.type`", class = "clmonte_argument")
  expect_error(sapplyGpu(1:2, sqrt, .replay = 3), "`.replay`", class = "clmonte_argument")
  expect_error(replicateGpu(-1, 1), "`n`", class = "clmonte_argument")
  expect_identical(.Random.seed, seed)
})
