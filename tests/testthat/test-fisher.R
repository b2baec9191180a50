tea <- matrix(c(3, 1, 1, 3), 2)
job <- matrix(c(1, 2, 1, 0, 3, 3, 6, 1, 10, 10, 14, 9, 6, 7, 12, 11), 4)

expect_p_value <- function(x, exact, type = "double", N = 4e4) {
  result <- fisher.sim(x, N, type = type)
  expect_lt(abs(result$p.value - exact), 4.5 * sqrt(exact * (1 - exact) / N) + 2 / N)
}

# The statistic of one table from the uniforms `u`: each cell takes the values around its mode in
# the order 0, +1, -1, +2, ...
reference_statistic <- function(rows, columns, u) {
  table <- matrix(0, length(rows), length(columns))
  for (i in seq_along(rows)) {
    for (j in seq_along(columns)) {
      row <- rows[i] - sum(table[i, ])
      corner <- sum(columns[j:length(columns)])
      if (i < length(rows) && j < length(columns)) {
        values <- ((row + 1) * (columns[j] + 1)) %/% (corner + 2) + c(0, rbind(1:60, -(1:60)))
        mass <- cumsum(dhyper(values, columns[j], corner - columns[j], row))
        table[i, j] <- values[which.max(mass >= u[1])]
        u <- u[-1]
      } else {
        table[i, j] <- min(row, columns[j])
      }
    }
    columns <- columns - table[i, ]
  }
  -sum(lfactorial(table))
}

test_that("p-values agree with the exact test, ties included", {
  skip_without_device()
  set.seed(1)
  random <- replicate(6, matrix(rpois(12, runif(12, 0, 5)), sample(2:4, 1)), simplify = FALSE)
  for (type in c("double", "float")) {
    # 6! 1! = 5! 3!, so the third ties with a table of other cells.
    for (x in c(list(tea, job, matrix(c(6, 1, 3, 5), 2), diag(4), 5 * diag(2)), random)) {
      expect_p_value(x, fisher.test(x, workspace = 2e6)$p.value, type)
    }
    large <- matrix(c(50200, 49800, 49900, 50100), 2)
    expect_p_value(large, fisher.test(large)$p.value, type)
  }
})

test_that("each stream gives its tables in turn, and advances by their draws", {
  skip_without_device()
  start <- ref_streams(7)
  streams <- g(start, "integer")
  result <- fisher.sim(job[, 1:3], 1195, streams, c(2, 3), returnStatistics = TRUE)
  draws <- ref_draw("unif", c(1200, 6), start, c(1, 6))
  expected <- outer(1:6, 1:200, Vectorize(function(stream, round) {
    u <- draws$values[6 * (round - 1) + 1:6, stream]
    reference_statistic(rowSums(job[, 1:3]), colSums(job[, 1:3]), u)
  }))
  expect_equal(h(result$sim), c(expected), tolerance = if (deviceHasDouble()) 1e-12 else 1e-6)
  expect_equal(h(streams), draws$streams)
  expect_equal(h(result$streams), draws$streams)
  expect_s3_class(result, "htest")
  expect_equal(result$simNum, 1200)
  expect_equal(result$threshold, -sum(lfactorial(job[, 1:3])))
  expect_equal(result$counts, sum(expected <= result$threshold + 1e-9))
  expect_equal(result$p.value, (1 + result$counts) / 1201)
})

test_that("every form of a table gives the same test", {
  skip_without_device()
  p_value <- function(x) withr::with_seed(2, fisher.sim(x, 2000)$p.value)
  forms <- list(
    as.table(job), as.data.frame(job), g(job), g(job, "integer"), rbind(0, cbind(job, 0))
  )
  expect_equal(vapply(forms, p_value, 1), rep(p_value(job), 5))
  expect_output(print(fisher.sim(job, 1)), "128 tables.*data:  job")
  expect_false("sim" %in% names(fisher.sim(job, 1)))
  expect_message(fisher.sim(job, 1, verbose = TRUE), "128 tables")
})

test_that("bad input is named, and no stream advances", {
  skip_without_device()
  streams <- g(ref_streams(4), "integer")
  refuses <- function(pattern, x = tea, N = 10, Nglobal = c(2, 2), ...) {
    expect_error(fisher.sim(x, N, streams, Nglobal, ...), pattern, class = "clmonte_argument")
  }
  refuses("negative count, -1, in row 2, column 1", replace(tea, 2, -1))
  refuses("missing count, NA, in row 1, column 2", replace(tea, 3, NA))
  refuses("fractional count, 0.5", replace(tea, 3, 0.5))
  refuses("finite", replace(tea, 3, Inf))
  refuses("not empty", cbind(1:2, 0))
  refuses("two-way", 1:4)
  refuses("two-way", Titanic)
  refuses("column `month`", data.frame(month = c("Jan", "Feb"), a = 1:2, b = 3:4))
  refuses("`N`", N = 0)
  refuses("`type`", type = "integer")
  refuses("`streams` has 4 rows", Nglobal = c(2, 4))
  expect_equal(h(streams), ref_streams(4))
})

test_that("logfactSum() sums log-factorials", {
  skip_without_device()
  tolerance <- if (deviceHasDouble()) 1e-12 else 1e-6
  for (x in list(job, as.table(job), as.data.frame(job), g(job), g(job, "integer"))) {
    expect_equal(logfactSum(x, c(2, 2)), sum(lfactorial(job)), tolerance = tolerance)
  }
  expect_equal(logfactSum(.Machine$integer.max), lfactorial(2^31 - 1), tolerance = tolerance)
  expect_identical(logfactSum(c(1, NA)), NA_real_)
  expect_warning(rounded <- logfactSum(c(3.2, 0.1)), class = "clmonte_rounded")
  expect_equal(rounded, log(6), tolerance = tolerance)
  expect_error(logfactSum(-1), "negative", class = "clmonte_argument")
  expect_error(logfactSum("a"), "`x`", class = "clmonte_argument")
})
