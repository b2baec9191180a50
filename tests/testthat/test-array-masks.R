test_that("without a device array, a mask gives what R's function gives", {
  outcome <- function(code, env) tryCatch(eval(code, env), condition = conditionMessage)
  calls <- alist(
    pnorm(c(a = 1), 2, low = FALSE), dgamma(1, 2, 4), dgamma(1, 2, scale = 4), pt(1, 3, ncp = 1),
    pgamma(1, 2, rate = 2, scale = 2), dnbinom(1, 2, mu = 3), qnbinom(0.3, 2, 0.5), dnbinom(1, 2),
    qchisq(0.3, 2), qbeta(2, 1, 1), dnorm("a"), dt(1), df(1, 2, 3), choose(5, 0:2), fft(1:4),
    match("b", factor(c("a", "b"))), 1:3 %in% 2, match(NA, NA, incomparables = NA),
    is.vector(1, "list"), is.integer(factor(1)), apply(diag(2), 1, "sum"), bitwAnd(5L, 3L),
    apply(diag(2), 2, rev, simplify = FALSE), apply(1:3, 1, sum), ptukey(3, 3, 10)
  )
  for (code in calls) {
    expect_identical(
      outcome(code, asNamespace("clmonte")), outcome(code, asNamespace("stats")),
      label = deparse1(code)
    )
  }
})

test_that("a mask leaves other packages' classes to the function that it hides", {
  outcome <- in_new_process({
    attach(list(match = function(x, table, ...) "theirs"), pos = 3, name = "other")
    list(match(structure(1, class = "odd"), 1), match(1, 1), match(factor("a"), "a"))
  })
  expect_identical(outcome, list("theirs", 1L, 1L))
})

skip_without_device()

test_that("a replay gives a mask's arguments the draws that the device gives them", {
  task <- function(i) pnorm(mean = runif(1), q = rnorm(1))
  expect_equal(
    withr::with_seed(1, sapplyGpu(1:2, task, .replay = 1:2)),
    withr::with_seed(1, sapplyGpu(1:2, task)),
    tolerance = 1e-5
  )
})

test_that("tasks take a mask for R's own function", {
  task <- function(i) {
    c(pnorm(i), apply(matrix(i * 1:4, 2), 1, sum), match(i, 2:3), i %in% 1, is.integer(i))
  }
  expect_equal(sapplyGpu(1:3, task), sapply(1:3, task), tolerance = 1e-5)
})

test_that("distributions and other elementwise functions work on arrays", {
  expect_as_on_host(
    array_data,
    plogis(x, scale = 2), dgamma(3, abs(m), 2, log = TRUE), qnorm(0.2, x, lower.tail = FALSE),
    dnbinom(p, 2, mu = 3), bitwAnd(i, 6L), phyper(k, 7, 6, p + 5), pt(x, 3, ncp = 1), dexp(empty),
    Mod(x) + Arg(i) + Im(x) + atan2(1, x)
  )
  expect_s4_class(pnorm(g(1)), "gvector")
  expect_identical(type(pnorm(g(1, "single"))), "single")
})

test_that("predicates answer about the data", {
  expect_as_on_host(
    array_data,
    c(is.numeric(x), is.numeric(l), is.matrix(m), is.matrix(x), is.array(k), is.logical(l)),
    c(is.integer(i), is.integer(x), is.double(m), is.double(k), is.vector(x), is.vector(m)),
    is.vector(i, "numeric")
  )
})

test_that("generics without a device method get a copy", {
  expect_as_on_host(
    array_data,
    fft(q), mvfft(k), t.test(x, mu = 1), cor.test(x, i), format(x, nsmall = 2), cut(x, 2),
    as.data.frame(m), all.equal(x, x), isSymmetric(k), utils::capture.output(str(i)),
    subset(x, x > 0), subset(m, m[, 1] > 1.5, select = B:C), aperm(m)
  )
})

test_that("apply() gives R's shapes and names", {
  expect_as_on_host(
    array_data,
    apply(m, "k", range), apply(k, 2, function(v, by) c(a = v[1] * by), by = 2L),
    apply(k, 1, function(v) v[v > 1]), apply(m, 1:2, sqrt),
    apply(k, 1, function(v) tools::toTitleCase(toString(v)))
  )
  expect_error(apply(g(diag(2)), 1, function(v) stop("mine")), "^mine$")
})

test_that("apply() runs as tasks unless it draws, and R's generator moves as in R", {
  m <- g(array_data$m)
  set.seed(1)
  before <- programs_built()
  expect_equal(apply(m, 1, function(v) v[[2]] * 7 - 3), array_data$m[, 2] * 7 - 3)
  expect_gt(programs_built(), before)
  drawn <- apply(m, 1, function(v) v[[1]] + runif(1))
  set.seed(1)
  expect_identical(drawn, array_data$m[, 1] + runif(3))
})
