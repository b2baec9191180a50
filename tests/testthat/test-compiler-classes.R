numbers <- cases_of(x = c(-2, 0.5, 3), k = 1:3)

test_that("UseMethod() and NextMethod() go through the user's classes", {
  size <- function(shape, ...) UseMethod("size")
  size.default <- function(shape, scale = 1, ...) scale
  size.square <- function(shape, ...) shape$side^2 * NextMethod()
  size.frame <- function(shape, ...) NextMethod(scale = 2) - shape$hole
  size.numeric <- function(shape, ...) -NextMethod()
  framed <- function(side) structure(list(side = side, hole = 0.5), class = c("frame", "square"))
  captured <- framed(7)
  expect_cases_as_in_r(
    numbers,
    size(framed(x)), size(x, scale = k), size(captured) + x, framed(x), unclass(framed(k)),
    size(if (k > 1) framed(x) else x), sapply(list(framed(x), k), function(one) size(one)),
    {
      shape <- list(side = x)
      class(shape) <- "square"
      shape$side <- shape$side + 1
      list(size(shape), inherits(shape, "square"), is.object(shape), names(shape), length(shape))
    }
  )
})

test_that("the user's methods for R's generics and operators run", {
  money <- function(amount) structure(amount, class = "money")
  Ops.money <- function(e1, e2) {
    value <- get(.Generic)(unclass(e1), unclass(e2))
    if (.Generic %in% c("+", "-", "*")) money(value) else value
  }
  Math.money <- function(x, ...) money(10 * unclass(NextMethod()))
  Summary.money <- function(..., na.rm = FALSE) switch(.Generic, max = 1, sum = 2, 3)
  `[.money` <- function(x, i) money(unclass(NextMethod()) + 100)
  length.stack <- function(x) x$top
  `$<-.counter` <- function(x, name, value) NextMethod(value = 2 * value)
  mean.sample <- function(x, ...) NextMethod() + 1
  summary.sample <- function(object, ...) c(top = max(unclass(object)))
  expect_cases_as_in_r(
    numbers,
    money(x) + money(k), 2 * money(x), money(x) > 0, money(1) + money(2), abs(money(x)),
    c(max(money(x)), sum(money(x))), money(c(x, 1, 2))[k],
    length(structure(list(top = k), class = "stack")),
    mean(structure(c(x, k), class = "sample")), summary(structure(c(x, k), class = "sample")),
    {
      `-.local` <- function(e1, e2) if (missing(e2)) "unary" else "binary"
      y <- structure(x, class = "local")
      c(-y, y - 1)
    }
  )
})

test_that("a class without methods is kept and dropped as in R", {
  tagged <- function(x) structure(x, class = "tagged")
  expect_cases_as_in_r(
    cases_of(x = list(c(3, 1, 2), c(5, 4, NA, 4))),
    tagged(x) * 2, tagged(x) > 1, tagged(x)[2:3], tagged(x)[[1]], sqrt(tagged(x)), sum(tagged(x)),
    rev(tagged(x)), sort(tagged(x)), unique(tagged(x)), c(tagged(x), 1), rep(tagged(x), 2),
    cumsum(tagged(x)), mean(tagged(x)), median(tagged(x)), var(tagged(x)), sd(tagged(x)),
    order(tagged(x)), which.max(tagged(x)), tail(tagged(x), 2), paste(tagged(x)),
    grepl("4", tagged(x)), range(tagged(x)),
    as.numeric(tagged(x)), head(tagged(x), 2),
    round(tagged(x)), ifelse(tagged(x) > 2, 1, 0), is.na(tagged(x)),
    tagged(list(a = x, b = 1))["a"], lapply(tagged(list(a = x)), sum), unlist(tagged(list(a = x)))
  )
})

test_that("a class that R's code would treat in its own way is refused", {
  `[.odd` <- function(x, i) 0
  length.odd <- function(x) 7L
  expect_case_refused(numbers, NROW(structure(list(x), class = "odd")), "class \"odd\"")
  expect_case_refused(numbers, lengths(list(structure(x, class = "odd"))), "class \"odd\"")
  expect_case_refused(numbers, structure(x, class = "Date"), "the class \"Date\"")
  expect_case_refused(numbers, structure(list(x), class = "lm"), "the class \"lm\"")
  expect_case_refused(numbers, diff(structure(c(x, k), class = "mine")), "class \"mine\"")
  expect_case_refused(numbers, rev(structure(c(x, k), class = "odd")), "class \"odd\"")
})

test_that("a package's function may give its result the package's class", {
  skip_if_not_installed("MASS")
  expect_cases_as_in_r(numbers, coef(MASS::fitdistr(c(1, 2, k), "exponential")))
})
