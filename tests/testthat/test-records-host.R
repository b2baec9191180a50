test_that("data frames of any size make the trip unchanged", {
  skip_without_device()
  set.seed(1)
  for (count in c(0, 1, 33, 1001)) {
    host <- data.frame(
      on = sample(c(TRUE, FALSE, NA), count, TRUE), x = rnorm(count),
      level = ordered(sample(3, count, TRUE), 1:3)
    )
    host$one <- matrix(rpois(count, 3), count, 1)
    expect_identical(h(g(host)), host)
  }
})

test_that("a list of records comes back as one", {
  skip_without_device()
  records <- list(a = list(id = 1L, w = c(0.5, 2)), b = list(w = c(3, 4), id = 2L))
  expect_identical(h(g(records)), lapply(records, `[`, c("id", "w")))
  expect_identical(as.data.frame(g(records))$w, rbind(c(0.5, 2), c(3, 4)))
  cells <- lapply(1:5, function(i) list(valuex = i, valuey = 3, valuez = 0))
  expect_identical(vapply(test_kernel("multiply")(cells)$c, `[[`, 1L, "valuez"), 3L * 1:5)
})

test_that("what can't be records is named", {
  skip_without_device()
  refuses <- function(x, pattern) expect_error(g(x), pattern, class = "clmonte_argument")
  refuses(data.frame(id = 1, label = "a"), "field `label`")
  refuses(data.frame(day = Sys.Date()), "field `day`")
  refuses(data.frame(), "one or more fields")
  refuses(data.frame(a = 1, a = 2, check.names = FALSE), "distinct")
  refuses(list(a = 1:3, b = 1:3), "list of records")
  refuses(list(list(a = 1), list(b = 1)), "records 1 and 2 of `x` differ in `a`, `b`")
  refuses(list(list(a = 1), list(a = 1:2)), "field `a` of `x` differs in length")
  refuses(list(list(a = list(1))), "field `a`")
  expect_error(g(new_cells(), "float"), "`type`", class = "clmonte_argument")
})
