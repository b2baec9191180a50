numbers <- cases_of(x = c(-2, 0.5, 3), k = 1:3)

test_that("closures and environments keep state within a task", {
  account <- function(balance) {
    list(add = function(amount) balance <<- balance + amount, show = function() balance)
  }
  bump <- function(state, by) state$n <- state$n + by
  expect_cases_as_in_r(
    numbers,
    {
      a <- account(x)
      b <- account(0)
      for (j in seq_len(k)) a$add(j)
      b$add(1)
      c(a$show(), b$show())
    },
    {
      state <- new.env()
      state$n <- 0
      for (j in seq_len(k)) bump(state, x)
      if (k > 1) state[["late"]] <- k
      list(state$n, state$late, state$none, exists("late", envir = state), is.environment(state))
    },
    {
      assign("y", x + 1)
      c(get("y"), get0("absent", ifnotfound = k), exists("y"), exists("absent"), exists("pi"))
    },
    (function() (function() parent.frame()$x2)())(),
    get("sum", mode = "function")(x, k)
  )
})

test_that("a function sees its own call and its arguments' code", {
  label <- function(value) deparse(substitute(value))
  labels <- function(...) as.character(substitute(list(...)))[-1]
  called <- function(first, second = 2, ...) match.call()
  twice <- function(code) eval(substitute(code + code), parent.frame())
  expect_cases_as_in_r(
    numbers,
    label(x + log(k)), label(3), labels(x, k * 2), deparse(called(sec = x, k, 7)),
    names(called(x))[-1], deparse((function(...) sys.call())(x, a = k)), twice(x * k),
    eval(parse(text = "x + k")),
    eval(quote(a * k), list(a = x)), (function(...) ...length())(x, k), is.call(x),
    (function(...) ...names())(x, b = k), (function(...) ...elt(2))(x, k),
    (function(a, ...) c(methods::hasArg(a), methods::hasArg("b"), methods::hasArg(z)))(x, b = 1),
    {
      inner <- function(first, second) first - second
      outer <- function(first, second) {
        call <- match.call()
        call[[1]] <- quote(inner)
        eval(call, parent.frame())
      }
      outer(second = k, x)
    }
  )
})

test_that("a task can't change an environment from outside", {
  outside <- new.env()
  expect_case_refused(numbers, assign("y", x, envir = outside), "that the task has made")
  expect_case_refused(numbers, eval(quote(y <- 1), outside), "outside itself")
  expect_length(ls(outside), 0)
})

test_that("a task may ask for a package that is attached", {
  attaching <- function(i) {
    library(stats)
    i + require("utils")
  }
  expect_as_in_r(1:2, attaching)
  expect_case_refused(numbers, library(splines), "Attach the package")
})
