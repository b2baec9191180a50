skip_without_device()

test_that("row and column sums and means agree with R", {
  expect_as_on_host(
    array_data,
    rowSums(m), colSums(k), rowMeans(m * l, na.rm = TRUE), colMeans(m)
  )
  expect_refused(array_data, "clmonte_argument", rowSums(x), colSums(m, dims = 2))
})

test_that("they are right for every shape", {
  shapes <- rbind(cbind(edge_sizes, rev(edge_sizes)), c(3, 70001), c(70001, 3), c(300, 700))
  in_both_layouts(for (row in seq_len(nrow(shapes))) {
    m <- array(cos(seq_len(prod(shapes[row, ]))) + 1, unname(shapes[row, ]))
    expect_as_on_host(list(m = m), rowSums(m), colSums(m))
  })
})

test_that("gsumby() adds ranges that overlap, differ in length or are empty", {
  v <- 1:200000 %% 1000L
  starts <- c(a = 1, b = 6, c = 4, d = 3)
  stops <- c(5, 200000, 3, 40)
  sums <- mapply(function(from, to) sum(v[seq_len(to - from + 1) + from - 1]), starts, stops)
  in_both_layouts(expect_identical(h(gsumby(g(v), starts, stops)), sums))
  expect_error(gsumby(1:3, 0, 2), "`startPos`", class = "clmonte_argument")
  expect_error(gsumby(1:3, 1, 4), "`stopPos`", class = "clmonte_argument")
})

test_that("gRowLogSums() neither overflows nor loses infinities", {
  x <- rbind(c(1, 2, 3), 1000, -Inf, c(0, Inf, 0))
  sums <- c(log(sum(exp(1:3))), 1000 + log(3), -Inf, Inf)
  expect_equal(h(gRowLogSums(x)), sums, tolerance = 1e-6)
  expect_equal(h(gRowLogSums(x, 3, 3)), x[, 3])
})
