skip_without_device()

test_that("assignment to a vector follows R", {
  expect_as_on_host(
    array_data,
    replace(x, 2, 9), `[<-`(x, 2, 9), replace(i, 2, 0.5), replace(x, 9, 1), replace(x, -1, 1:2),
    replace(x, p, c(1, 2, 3)), replace(x, c("z", "a", "z"), c(1, 2, 3)), replace(x, x > 1, 0),
    replace(x, c(1, NA), 5), replace(x, 0, empty), replace(m, 14, 0), `[[<-`(x, "z", value = 1),
    replace(m, m > 4, -m[m > 4]), replace(m, cbind(1:2, 2:3), 0)
  )
})

test_that("and to a matrix", {
  expect_as_on_host(
    array_data,
    `[<-`(m, 2, , value = 1:4), `[<-`(m, p, q, value = k), `[<-`(m, -1, "B", value = NA),
    `[<-`(m, 0, , 1), `[<-`(m, , value = 1:2), `[[<-`(k, 1, 2, value = 2.5)
  )
})

test_that("the last of several assignments to an element wins", {
  data <- list(x = numeric(7), i = 1:50001 %% 7L + 1L, values = as.double(1:50001))
  in_both_layouts(expect_as_on_host(data, replace(x, i, values)))
})

test_that("bad assignments are refused", {
  expect_refused(
    array_data, "clmonte_error",
    replace(x, l, 1:2), replace(x, 1, empty), `[<-`(m, , 1, value = 1:2), `[<-`(m, , 5, value = 0)
  )
  expect_warning(replace(g(c(1, 2, 3)), 1:3, 1:2), "not a multiple")
})

test_that("arrays are values", {
  x <- g(c(1, 2))
  y <- x
  earlier <- y * 2
  y[1] <- 0
  expect_identical(lapply(list(x, y, earlier), h), list(c(1, 2), c(0, 2), c(2, 4)))
})

random_subscript <- function(extent) {
  some <- function(values) values[sample.int(length(values), sample(0:4, 1), replace = TRUE)]
  switch(sample(5, 1),
    some(c(0:(extent + 1), NA)),
    -some(0:(extent + 1)),
    some(c(TRUE, FALSE, NA)),
    sample(extent, 1) + seq_len(sample(0:2, 1)) - 1L,
    some(letters[seq_len(extent + 1)])
  )
}

test_that("random subscripts extract and replace as in R, or are refused as in R", {
  withr::local_seed(5)
  forms <- alist(
    x[i], m[i], m[i, j], m[i, j, drop = FALSE], replace(x, i, v), `[<-`(m, i, j, value = v)
  )
  outcome <- function(form, data) {
    tryCatch(h(suppressWarnings(eval(form, data))), error = function(e) "refused")
  }
  for (trial in seq_len(as.integer(Sys.getenv("CLMONTE_TRIALS", 20)))) {
    data <- list(
      x = c(a = 1, b = 2, c = 3), m = matrix(1:12 / 2, 3, dimnames = list(letters[1:3], NULL)),
      i = random_subscript(3), j = random_subscript(4), v = -as.double(seq_len(sample(2, 1)))
    )
    on_device <- lapply(data, function(x) if (is.character(x)) x else g(x))
    on_device$j <- data$j
    for (form in forms) {
      label <- paste(deparse1(form), "with", deparse1(data[c("i", "j", "v")]))
      expect_identical(outcome(form, on_device), outcome(form, data), label = label)
    }
  }
})
