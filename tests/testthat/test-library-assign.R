skip_without_device()

# Assignments are written out so that the value of each expression is the variable.
assigned <- function(x, i, value) {
  x[i] <- value
  x
}

vectors <- list(c(a = 1.5, b = NA, c = 3), c(5L, 6L), c(TRUE, NA), numeric(), NULL)

test_that("numeric subscripts replace, grow and widen as in R", {
  grid <- expand.grid(x = vectors, i = list(2, c(3, 1, 1), 0, c(NA, 1), 6, -1, integer(), 1.9))
  values <- rep_len(list(9L, 0.5, NA), nrow(grid))
  expect_cases_as_in_r(cases_of(x = grid$x, i = grid$i, v = values), assigned(x, i, v))
})

test_that("logical and character subscripts replace as in R", {
  grid <- expand.grid(x = vectors, i = list(TRUE, c(FALSE, NA, TRUE), !logical(4), logical()))
  keys <- rep_len(list("a", c("new", "b", "new"), character()), nrow(grid))
  expect_cases_as_in_r(
    cases_of(x = grid$x, i = grid$i, key = keys),
    assigned(x, i, 7L), assigned(x, key, seq_along(key)), assigned(x, is.na(x), 0),
    `length<-`(x, 3), `is.na<-`(x, 1), replace(x, 1:2, c(8, 9))
  )
})

test_that("vectors are built up in loops", {
  expect_cases_as_in_r(
    cases_of(n = c(0, 1, 5)),
    {
      x <- c()
      for (i in seq_len(n)) x[i] <- i^2
      x
    },
    {
      x <- integer()
      while (length(x) < n) x[[length(x) + 1]] <- length(x)
      x
    },
    {
      queue <- seq_len(n)
      served <- NULL
      while (length(queue)) {
        served <- c(served, queue[1])
        queue <- c(queue[-1], if (queue[1] > 3) queue[1] - 3L)
      }
      served
    },
    {
      counts <- c(odd = 0)
      for (i in seq_len(n)) {
        key <- if (i %% 2 == 1) "odd" else "even"
        counts[key] <- sum(counts[key], 1, na.rm = TRUE)
      }
      counts
    },
    {
      x <- y <- seq_len(n) + 0
      x[rev(seq_len(n))] <- x
      x[] <- x + y[1]
      c(x, y)
    },
    {
      words <- character(n)
      for (i in seq_len(n)) words[i] <- if (i > 2) "late" else NA
      words
    }
  )
})

test_that("matrices and factors are assigned to as in R", {
  cases <- cases_of(
    m = list(matrix(1:6, 2, dimnames = list(c("a", "b"), NULL)), matrix(0, 3, 3)),
    i = list(2, -1), f = list(factor(c("u", "v")), factor(c("v", "w", "v")))
  )
  expect_cases_as_in_r(
    cases,
    `[<-`(m, i, , value = 0.5), `[<-`(m, i, 2:3, value = 8:9), `[<-`(m, m > 2, value = NA),
    `[<-`(m, cbind(1:2, 2:1), value = -1L), `[[<-`(m, 2, 2, value = 7L), `[<-`(m, 12, value = 1L),
    `[<-`(m, c(1, NA), 1, value = 5L), assigned(f, 4, "v"), assigned(f, 1, "none")
  )
})

test_that("bad assignments stop the task that makes them", {
  cases <- cases_of(x = list(1:3), i = list(1:2, c(1, NA)), v = list(1, numeric()))
  expect_case_error(cases, assigned(x, i, 1:2), "NAs are not allowed")
  expect_case_error(cases, assigned(x, 1, v), "length zero")
})

test_that("a logical subscript stretches the vector to its own length", {
  cases <- cases_of(x = list(1, c(p = 1), 1:3 + 0, numeric()), i = list(c(TRUE, FALSE), logical(3)))
  expect_cases_as_in_r(cases, replace(x, i, 7), replace(x, c(TRUE, FALSE), 7))
})
