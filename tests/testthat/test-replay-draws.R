skip_without_device()

# Calls of every random function, in terms of a task's count `n` and parameters `a`, `b` and `p`.
drawing_calls <- alist(
  runif(1), runif(n, a, b), rnorm(1), rnorm(n, sd = b, a), rexp(n), rexp(1, a), rlnorm(n, a, p),
  rweibull(n, a, b), rcauchy(n, a, b), rlogis(n, a, b), rgamma(n, a, b), rgamma(1, sc = b, a),
  rbeta(n, a, b), rchisq(n, a), rt(n, a), rf(n, a, b), rbinom(n, round(10 * a), p), rpois(n, a),
  rgeom(n, p), rnbinom(n, a, p), rnbinom(n, a, mu = b), rhyper(n, 20 * a, 20 * b, 10 * a),
  rnorm(c(7, 7, 7), rnorm(2), rexp(1)), rpois(2, numeric()), rpois(1, 3e9),
  sample(n + 1), sample(letters, n %% 27), sample(c(x = 2, y = 5), n, TRUE), sample.int(2e9, n),
  sample(1.5e9, n, replace = TRUE), sample(50, 1), sample(3, n, TRUE, c(1, 0, n)),
  sample(n + 9, 4, prob = seq_len(n + 9)), rmultinom(n %% 3, n, c(u = 1, v = 0, w = n, z = 2)),
  set.seed(n), runif(2)
)

# The stream's next uniform follows each call, to show that it stands in the same place.
drawing_task <- function(calls) {
  values <- lapply(calls, function(call) bquote(list(.(call), runif(1))))
  eval(bquote(function(case) with(case, list(..(values))), splice = TRUE), new.env())
}

drawing_cases <- function(count, a, b, p) {
  withr::with_seed(1, lapply(seq_len(count), function(i) {
    list(n = sample(c(0:3, 64, 65, 131), 1), a = a(2), b = b(1), p = p(3))
  }))
}

# All the calls at once would give a result more parts than it may have.
expect_same_draws <- function(...) {
  for (calls in split(drawing_calls, seq_along(drawing_calls) > 22)) expect_same_calls(calls, ...)
}

expect_same_calls <- function(calls, cases, tolerance, ...) {
  FUN <- drawing_task(calls)
  compiled <- withr::with_seed(1, suppressWarnings(lapplyGpu(cases, FUN, ...)))
  replayed <- withr::with_seed(1, suppressWarnings(
    lapplyGpu(cases, FUN, ..., .replay = seq_along(cases))
  ))
  for (k in seq_along(calls)) {
    on_device <- lapply(compiled, `[[`, k)
    on_host <- lapply(replayed, `[[`, k)
    label <- deparse1(calls[[k]])
    shape <- function(x) list(typeof(x[[1]]), attributes(x[[1]]), is.na(x[[1]]))
    expect_identical(lapply(on_host, shape), lapply(on_device, shape), label = label)
    expect_identical(lapply(on_host, `[[`, 2), lapply(on_device, `[[`, 2), label = label)
    x <- unlist(lapply(on_host, `[[`, 1))
    y <- unlist(lapply(on_device, `[[`, 1))
    differs <- if (is.double(y)) x != y & !(abs(x / y - 1) < tolerance) else x != y
    expect_identical(x[which(differs)], y[which(differs)], label = label)
  }
}

spread <- function(n) exp(runif(n, -1, 6))

test_that("the calls here cover every random function", {
  called <- vapply(drawing_calls, function(call) deparse(call[[1]]), "")
  # These are built on the others. test-library-draws.R and test-library-arima.R replay them.
  composite <- c("arima.sim", "rWishart", "mvrnorm", "simulate.lm")
  expect_setequal(called, setdiff(functions_with("draws"), composite))
})

test_that("the host draws what the device draws, for valid and invalid parameters", {
  skip_if_not(deviceHasDouble())
  local_quick_builds()
  awkward <- function(n) sample(c(NA, NaN, Inf, -Inf, -1, 0, 0.5, 1, 2), n, TRUE)
  valid <- drawing_cases(100, spread, spread, runif)
  expect_same_draws(c(valid, drawing_cases(100, awkward, awkward, awkward)), 1e-10)
})

test_that("the host draws what the device draws in single precision", {
  local_quick_builds()
  expect_same_draws(drawing_cases(20, spread, spread, runif), 1e-3, .type = "float")
})

test_that("a draw that fails on the device gives R's own error in a replay", {
  local_quick_builds()
  calls <- alist(
    runif(-x), rnorm(x / 0), sample(x, 3), sample(x, 1, prob = 1), sample.int(x - 2, 1),
    sample(x, prob = c(1, -x)), sample(x, prob = c(0, x)), sample(x, 1, prob = c(x, NA)),
    rmultinom(1, x * 2e9, 1:2), rmultinom(1, 1, c(0, x - 2)), set.seed(x * 2e9), rgamma(1, x, 2, 3),
    rnbinom(1, x)
  )
  FUN <- eval(bquote(splice = TRUE, function(k, x) {
    switch(k, ..(lapply(calls, function(call) call("length", call))))
  }))
  message_of <- function(code, ...) conditionMessage(expect_error(suppressWarnings(code), ...))
  for (k in seq_along(calls)) {
    expect_error(mapplyGpu(FUN, c(k, 99L), 2:3), class = "clmonte_task")
    replayed <- message_of(mapplyGpu(FUN, c(k, 99L), 2:3, .replay = 1), class = "clmonte_task")
    expect_identical(replayed, message_of(FUN(k, 2L)))
  }
})

test_that("a draw that the device lacks is R's own", {
  replayed <- function(f) withr::with_seed(1, sapplyGpu(1:300, f, .replay = 1:300))
  expect_gt(mean(replayed(function(i) rt(1, 20, ncp = 5))), 4.5)
  expect_gt(max(replayed(function(i) sample.int(4e9, 1))), 2^31)
  expect_error(replayed(function(i) rt(1, "2")), "invalid arguments")
})

test_that("arguments may be missing, or on the device", {
  local_quick_builds()
  weights <- g(c(1, 2, 5))
  shuffled <- function(x, size) sample(x, size)
  expect_as_replayed(1:3, function(i) {
    c(shuffled(4), sample(3, , TRUE), sample(weights, 2, prob = weights), rnorm(3, weights))
  })
})

test_that("a replay's draws launch nothing, and leave R's generator alone", {
  job <- task_job(function(i) rgamma(3, 2), 2)
  withr::local_seed(1)
  before <- list(.Random.seed, programs_built())
  draws <- replay_tasks(job, c(1, 2, 1))
  expect_false(identical(draws[[1]], draws[[2]]))
  expect_identical(draws[[1]], draws[[3]])
  expect_identical(list(.Random.seed, programs_built()), before)
})

test_that("the host has every primitive that the random functions can reach", {
  library <- host_library(TRUE)
  reached <- character()
  visit <- function(name) {
    reached <<- c(reached, name)
    if (!identical(environment(library[[name]]), library)) {
      return()
    }
    used <- setdiff(grep("^[.][a-z]", all.names(body(library[[name]])), value = TRUE), ".x")
    for (helper in used) if (!helper %in% reached) visit(helper)
  }
  for (name in functions_with("draws")) visit(name)
  expect_identical(setdiff(reached, names(library)), character())
})

test_that("the short cut for plain arguments gives what the definitions give", {
  library <- host_library(TRUE)
  grid <- expand.grid(a = c(NA, -Inf, -1, 0, 0.3, 1, 40, 3e9), b = c(NaN, -1, 0, 0.3, 2, Inf))
  calls <- alist(
    runif(3, a, b), rnorm(sd = b, 3, a), rexp(1L, a), rbinom(2.5, a, b), rpois(1, a), rgamma(1, a),
    rgamma(2, a, b), rgamma(1, scale = b, a), rbeta(1, a, b), rchisq(1, a), rt(1, a), rf(1, a, b),
    rgeom(1, a), rnbinom(1, a, b), rnbinom(1, mu = b, a), rlnorm(1, a, b), rweibull(1, a, b),
    rweibull(1, a), rcauchy(1, a, b), rlogis(1, a, b), runif(2), rnorm(1), rexp(1), rlogis(1),
    rmultinom(1, a, c(u = b, v = 1, w = 0)), rmultinom(1, 9, prob = c(a, b))
  )
  drawn <- function(code) {
    set_task_stream(1:6)
    list(code, task_stream())
  }
  for (call in calls) {
    name <- deparse(call[[1]])
    all <- lapply(split(grid, seq_len(nrow(grid))), function(row) lapply(call[-1], eval, row))
    short <- lapply(all, function(arguments) drawn(draw_plainly_on_host(name, arguments)))
    taken <- lengths(lapply(short, `[[`, 1)) > 0
    full <- lapply(all[taken], function(arguments) drawn(do.call(library[[name]], arguments)))
    expect_true(any(taken), label = deparse(call))
    expect_equal(described(short[taken]), described(full), tolerance = 1e-14, label = deparse(call))
    expect_identical(lapply(short[taken], lapply, attributes), lapply(full, lapply, attributes))
    expect_true(all(vapply(short[!taken], identical, NA, list(NULL, 1:6))))
  }
  expect_null(draw_plainly_on_host("rt", list(1, 3, 2)))
  expect_null(draw_plainly_on_host("rgamma", list(1, 3, 2, scale = 2)))
  expect_null(draw_plainly_on_host("rnorm", list(1, mean = 3, mean = 2)))
  expect_null(draw_plainly_on_host("rnorm", list(1, factor(2))))
})
