skip_without_device()

test_that("fields are read, set and removed as in R", {
  expect_cases_as_in_r(
    cases_of(x = list(c(p = 1, q = 2), 3L), k = 1:2, key = c("alpha", "b")),
    list(alpha = x, b = k)$al, list(alpha = x, b = k)[[key]], list(x, 5, NULL)[[k + 1]],
    rev(list(a = x, b = "s")), list(a = x, b = k)[c("b", "none")], list(a = x, b = k)[-1],
    unlist(list(a = x, b = list(c = k, d = 2))), lengths(list(a = x, b = NULL)),
    modifyList(list(a = 1, b = 2), list(b = x)),
    {
      state <- list(n = 0)
      state$inner$v <- x
      state$inner$v[2] <- k
      state[["m"]] <- k
      state[c("u", "w")] <- list(NULL, k)
      state$n <- NULL
      state
    },
    {
      groups <- list(0, 0, 0)
      for (i in 1:20) groups[[k + i %% 2]] <- c(groups[[k + i %% 2]], i)
      groups
    }
  )
})

test_that("a task chooses among captured lists", {
  designs <- list(list(n = 2L, p = c(0.1, 0.9), name = "a"), list(n = 5L, p = 1, name = "b"))
  ragged <- list(u = 1:3, v = NULL, w = c(k = 0.5))
  many <- as.list(1:500)
  expect_cases_as_in_r(
    cases_of(k = 1:2, key = c("w", "none")),
    designs[[k]], designs[[k]]$p[2], ragged[[k]], ragged[[key]], unlist(ragged[c(k, 3)]),
    sapply(designs, function(d) d$n * k), sum(sapply(many, function(v) v * k)),
    {
      total <- 0
      for (v in many) total <- total + v %% (k + 1)
      total
    }
  )
  mixed <- list(1, "a")
  expect_case_refused(cases_of(k = 1:2), mixed[[k]], "not all of one kind")
  expect_case_refused(cases_of(k = 1:2), unlist(list(a = list(b = k, 2))), "Name all")
  expect_case_error(cases_of(k = 2:3), designs[[k]], "out of bounds")
})

test_that("a recursive subscript goes down a level for each element, and a mask stretches a list", {
  nested <- function(k) list(a = list(b = k, c = c(7, 8)), d = 1)
  expect_cases_as_in_r(
    cases_of(k = 1:2), nested(k)[[c("a", "b")]], nested(0)[[c(1, 2, k)]], nested(k)[[c("a", "z")]],
    `[[<-`(nested(k), c("a", "e"), value = 3), `[[<-`(nested(k), c(1, 2, 1), value = k),
    replace(list(k, 2), c(TRUE, FALSE, FALSE), 0)
  )
  expect_case_error(cases_of(k = 1:2), nested(k)[[c("z", "b")]], "no such index")
})
