test_that("methods are told from other names with dots", {
  scope <- list2env(parent = globalenv(), list(
    area = function(x) UseMethod("area"), area.default = sum, t.test.mine = sum, Ops.money = sum,
    my.helper = sum, .hidden = sum
  ))
  expect_setequal(method_names(scope), c("area.default", "t.test.mine", "Ops.money"))
})

test_that("a worker is left with the methods that it had", {
  local_globals(median.mine = identity)
  methods <- list(workspace = list(median.mine = sum, rev.mine = sum), base = list())
  expect_identical(with_methods(methods, globalenv()$median.mine), sum)
  expect_identical(globalenv()$median.mine, identity)
  expect_false(exists("rev.mine", globalenv()))
})

test_that("the user's methods and options reach the workers", {
  skip_without_device()
  local_quick_builds()
  local_workers(1)
  local_globals(median.default = function(x, ...) 99)
  registerS3method("predict", "clmonte_test", function(object, ...) 7, asNamespace("stats"))
  withr::defer(rm("predict.clmonte_test", envir = method_homes()$stats))
  task <- local(envir = new.env(parent = globalenv()), {
    model <- structure(list(), class = "clmonte_test")
    area <- function(x) UseMethod("area")
    area.numeric <- function(x) x^2
    function(i) c(median(c(i, 4, 5)), area(i), predict(model))
  })
  expect_equal(lapplyGpu(2, task, .parallel = TRUE), list(c(99, 4, 7)))
  refused <- "clmonte_unsupported"
  expect_error(sapplyGpu(1, function(i) mad(c(i, 4, 9)), .parallel = TRUE), class = refused)
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  fit <- function(i) coef(lm(c(1, 2, 4, 3) * i ~ gl(2, 2)))
  expect_equal(sapplyGpu(1, fit, .parallel = TRUE), sapply(1, fit))
})
