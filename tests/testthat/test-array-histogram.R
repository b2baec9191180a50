skip_without_device()

test_that("histograms are R's", {
  data <- list(x = c(round(sin(1:5000) * 3, 1), NA, Inf))
  in_both_layouts(expect_as_on_host(data, hist(x, plot = FALSE)))
  expect_as_on_host(
    data,
    hist(x, 200, plot = FALSE), hist(x, "FD", plot = FALSE),
    hist(x, c(-3, 0, 0.3, 3), right = FALSE, plot = FALSE)
  )
  expect_refused(data, "clmonte_argument", hist(x, 0:3, plot = FALSE), hist(x, 0, plot = FALSE))
})

test_that("it draws", {
  withr::local_pdf(NULL)
  expect_identical(hist(g(c(1, 2, 2)), 0:2, col = "red", main = "")$counts, 1:2)
})
