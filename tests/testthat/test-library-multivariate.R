skip_without_device()

test_that("eigen() gives R's values, and its vectors where they are determined", {
  local_quick_builds()
  matrices <- withr::with_seed(1, lapply(c(1, 2, 2, 3, 8), function(n) {
    crossprod(matrix(stats::rnorm(n * n), n))
  }))
  repeated <- list(diag(2), matrix(1, 3, 3), matrix(0, 3, 3))
  expect_as_in_r(c(matrices, repeated), tolerance = 1e-9, function(x) {
    parts <- eigen(x)
    v <- parts$vectors
    list(parts$values + 1, v %*% (t(v) * parts$values) + 1, if (x[[1]] %% 1 != 0) abs(v))
  })
  expect_case_error(cases_of(n = 2:3), eigen(matrix(1, 2, n))$values, "non-square")
})

shapes <- withr::with_seed(1, lapply(list(c(5, 3), c(3, 3), c(2, 4), c(6, 1)), function(d) {
  matrix(stats::rnorm(prod(d)), d[1], dimnames = list(letters[1:d[1]], LETTERS[1:d[2]]))
}))
deficient <- `colnames<-`(cbind(shapes[[1]][, c(1, 1, 2)], 0), LETTERS[1:4])

test_that("svd() factorises tall, wide and singular matrices", {
  local_quick_builds()
  expect_as_in_r(c(shapes, list(deficient)), tolerance = 1e-9, function(x) {
    s <- svd(x)
    list(s$d + 1, s$u %*% (t(s$v) * s$d) + 1, colSums(s$u^2), colSums(s$v^2))
  })
})

test_that("qr() has R's form, and moves the columns that others explain", {
  local_quick_builds()
  expect_as_in_r(c(shapes, list(deficient)), tolerance = 1e-9, function(x) {
    q <- qr(x)
    y <- seq_len(nrow(x))^2
    list(q$rank, q$pivot, qr.Q(q), qr.R(q) + 1, qr.coef(q, y), qr.resid(q, y) + 1)
  })
  made_by_r <- qr(deficient)
  expect_cases_as_in_r(cases_of(k = 1:2), qr.fitted(made_by_r, (1:5)^k))
})

test_that("prcomp() agrees with R up to signs", {
  local_quick_builds()
  x <- withr::with_seed(1, matrix(stats::rnorm(24), 8))
  expect_as_in_r(1:2, tolerance = 1e-9, function(k) {
    fit <- prcomp(data.frame(a = x[, 1]^k, b = x[, 2], c = x[, 3]), scale. = TRUE, rank. = 2)
    list(fit$sdev, abs(fit$rotation), abs(unname(fit$x)), fit$scale, summary(fit)$importance)
  })
  expect_case_error(cases_of(k = 1:0), prcomp(x^k, scale. = TRUE)$sdev, "cannot rescale")
})

test_that("eigen() ends on matrices with repeated eigenvalues", {
  skip_without_device()
  local_quick_builds()
  rho <- withr::with_seed(1, stats::runif(2000))
  values <- sapplyGpu(rho, function(r) eigen(diag(1 - r, 4) + r)$values)
  expect_equal(values, rbind(1 + 3 * rho, 1 - rho, 1 - rho, 1 - rho), tolerance = 1e-13)
})
