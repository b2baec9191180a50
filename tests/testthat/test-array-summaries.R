skip_without_device()

test_that("summaries agree with R", {
  expect_as_on_host(
    array_data,
    sum(x), sum(x, na.rm = TRUE), sum(i), sum(i, 2L, NA, na.rm = TRUE), sum(k * 300000000L),
    sum(empty), prod(m), range(x, na.rm = TRUE), range(1 / x, finite = TRUE), max(i), max(empty),
    min(i[2], na.rm = TRUE), any(l), all(l, na.rm = TRUE), anyNA(x),
    mean(x), mean(empty), mean(i, na.rm = TRUE), mean(m, trim = 0.2),
    which.max(x), which.max(empty), summary(x), summary(l), summary(m)
  )
  expect_identical(h(sum(g(1:3), retgpu = TRUE)), 6L)
  expect_identical(sum(g(c(Inf, -Inf, NA)), na.rm = TRUE), NaN)
})

test_that("sums are right at every size", {
  in_both_layouts(for (n in c(edge_sizes, 300001)) {
    expect_as_on_host(list(x = cos(seq_len(n)) + 1, i = seq_len(n)), sum(x), sum(i))
  })
})

test_that("a sum of singles is right to single precision", {
  n <- 3e7
  tenth <- g(0.1, "single")
  in_both_layouts(expect_equal(sum(rep(tenth, n)), n * h(tenth), tolerance = 1e-7))
})
