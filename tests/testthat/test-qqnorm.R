# What plot() was given, and the result.
plotted <- function(...) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  result <- qqnormGpu(...)
  calls <- lapply(grDevices::recordPlot()[[1]], `[[`, 2)
  points <- Find(function(call) identical(call[[1]]$name, "C_plotXY"), calls)
  list(result = result, x = points[[2]]$x, y = points[[2]]$y, col = points[[6]])
}

test_that("the result is that of qqnorm()", {
  skip_without_device()
  set.seed(1)
  tolerance <- if (deviceHasDouble()) 1e-12 else 1e-5
  samples <- list(
    3, sample(10), sample(11), c(a = 2, b = NA, c = NaN, d = -Inf, e = 2), rpois(1001, 3),
    matrix(c(NA, 5:1), 2), c(TRUE, FALSE, TRUE)
  )
  for (y in samples) {
    expected <- stats::qqnorm(y, plot.it = FALSE)
    expect_equal(plotted(y)$result, expected, tolerance = tolerance)
    expect_equal(plotted(g(y))$result, expected, tolerance = tolerance)
  }
  y <- sample(20)
  expect_equal(
    plotted(y, mu = 3, sigma = 2, lower.tail = 0, type = "float")$x,
    qnorm(ppoints(20), 3, 2, lower.tail = FALSE)[y],
    tolerance = 1e-5
  )
  expect_equal(plotted(y, mu = 3, sigma = 0)$x, rep(3, 20))
  expect_equal(plotted(y, datax = TRUE)$x, y)
  expect_invisible(qqnormGpu(y, plot.it = FALSE))
})

test_that("a large sample is thinned, but not its tails or lone values", {
  skip_without_device()
  set.seed(2)
  y <- sample(c(1:5e4, 1e6, 2e6 + 1:5e4, NA))
  drawn <- plotted(y, col = 1 + (y > 1e6))
  expect_lt(length(drawn$y), 1e4)
  expect_true(all(c(1:1000, 1e6, 2e6 + 49001:5e4) %in% drawn$y))
  expect_equal(drawn$x, drawn$result$x[match(drawn$y, y)])
  expect_equal(drawn$col, 1 + (drawn$y > 1e6))
  expect_equal(drawn$result, stats::qqnorm(y, plot.it = FALSE), tolerance = 1e-6)
})

test_that("bad input is named", {
  skip_without_device()
  refuses <- function(call, pattern) expect_error(call, pattern, class = "clmonte_argument")
  refuses(qqnormGpu(c(NA, NaN)), "only `NA`")
  refuses(qqnormGpu("a"), "`y`")
  refuses(qqnormGpu(1:3, sigma = -1), "`sigma`")
  refuses(qqnormGpu(1:3, mu = NA), "`mu`")
  refuses(qqnormGpu(1:3, lower.tail = 2), "`lower.tail`")
})
