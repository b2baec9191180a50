# Each expression gives on the device what it gives in R, attributes and all. The expressions see
# the data set as `d`, and what the `fits` assign. One kernel computes them all, for all the `sets`.
expect_fits_as_in_r <- function(sets, fits, ..., tolerance = 1e-8) {
  local_quick_builds()
  # So few tasks would share their loops, in kernels that take far longer to build.
  withr::local_options(clmonte.plan = "tasks")
  code <- eval(substitute(alist(...)))
  body <- call("{", substitute(fits), as.call(c(quote(list), code)))
  FUN <- eval(bquote(function(d) .(body)), parent.frame())
  actual <- suppressMessages(suppressWarnings(lapplyGpu(sets, FUN)))
  expected <- suppressMessages(suppressWarnings(lapply(sets, FUN)))
  for (k in seq_along(code)) {
    part <- function(results) lapply(results, function(result) with_attributes(result[[k]]))
    testthat::expect_equal(part(actual), part(expected),
      tolerance = tolerance, label = deparse1(code[[k]])
    )
  }
}

with_attributes <- function(x) {
  list(
    type = typeof(x), attributes = attributes(x)[sort(names(attributes(x)))],
    value = if (is.list(x)) lapply(unname(unclass(x)), with_attributes) else as.vector(unclass(x))
  )
}

# The message of the first condition of `fit(d)` is R's for each data set, and matches its
# pattern. It is "" where there is none.
expect_conditions_as_in_r <- function(sets, fit, patterns) {
  local_quick_builds()
  withr::local_options(clmonte.plan = "tasks")
  FUN <- function(d) {
    tryCatch(
      {
        fit(d)
        ""
      },
      condition = function(condition) conditionMessage(condition)
    )
  }
  messages <- sapplyGpu(sets, FUN)
  testthat::expect_identical(messages, sapply(sets, FUN))
  testthat::expect_true(all(mapply(grepl, patterns, messages)))
}

expect_fit_refused <- function(sets, expr, pattern) {
  FUN <- eval(bquote(function(d) .(substitute(expr))), parent.frame())
  testthat::expect_error(explainGpu(sets, FUN), pattern, class = "clmonte_unsupported")
}

survey_sets <- function(count = 2, n = 36) {
  withr::with_seed(1, lapply(seq_len(count), function(i) {
    x <- stats::rnorm(n)
    group <- gl(3, 1, n, c("a", "b", "c"))
    eta <- 0.4 + 0.5 * x + 0.4 * (group == "b")
    data.frame(
      x, group,
      half = gl(2, n / 2), w = stats::runif(n, 0.5, 2), score = eta + stats::rnorm(n),
      yes = stats::rbinom(n, 1, stats::plogis(eta)), cost = stats::rgamma(n, 6, 6 / exp(eta)),
      visits = stats::rnbinom(n, 2, mu = 2 * exp(eta))
    )
  }))
}

# Groups `id` of 6 visits lie within sites, and are crossed with raters.
cluster_sets <- function(count = 2, groups = 12) {
  withr::with_seed(3, lapply(seq_len(count), function(i) {
    id <- rep(seq_len(groups), each = 6)
    visit <- rep(0:5, groups)
    site <- (id - 1) %/% 3 + 1
    rater <- (id + visit) %% 5 + 1
    shift <- function(group, sd = 1) stats::rnorm(max(group), sd = sd)[group]
    x <- stats::rnorm(length(id))
    eta <- 0.4 * x + shift(id)
    y <- eta + 2 * shift(site) + shift(rater) + (0.3 + shift(id, 0.6)) * visit
    data.frame(
      id = factor(id), site = factor(site), rater = factor(rater), visit, x, arm = factor(id %% 2),
      w = stats::runif(length(id), 0.5, 2), y = y + stats::rnorm(length(id)),
      yes = stats::rbinom(length(id), 1, stats::plogis(1.5 * eta)),
      count = stats::rpois(length(id), exp(1 + eta / 2))
    )
  }))
}

# Times are tied, and some observations enter late.
trial_sets <- function(count = 2, n = 40) {
  withr::with_seed(1, lapply(seq_len(count), function(i) {
    arm <- rep(0:1, length.out = n)
    age <- stats::rnorm(n)
    event <- stats::rweibull(n, 1.3, exp(0.4 * arm - 0.3 * age))
    leave <- stats::runif(n, 0, 4)
    time <- ceiling(10 * pmin(event, leave)) / 10
    data.frame(
      time, status = as.integer(event <= leave), arm, age, centre = gl(3, 1, n, c("a", "b", "c")),
      entry = time * stats::runif(n, 0, 0.5), w = stats::runif(n, 0.5, 2), pair = gl(n / 2, 2)
    )
  }))
}
