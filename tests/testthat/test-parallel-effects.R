test_that("code that acts outside itself is told from code that doesn't", {
  reason <- function(code) reason_in_function(eval(call("function", NULL, substitute(code))))
  expect_null(reason({
    n <- 0
    sapply(1:2, function(k) n[k] <<- cat(k))
  }))
  expect_match(reason(n <- sapply(1:2, function(k) total$x <<- k)), "`total`")
  expect_match(reason(n <- n <<- 1), "`n`")
  expect_match(reason(cat(1, file = "a")), "cat")
  expect_match(reason(utils::write.csv(x, "a")), "write.csv")
  expect_match(reason(do.call(paste0("f", 1), list())), "do.call")
  expect_null(reason(do.call(rbind, list(hist(x, plot = FALSE)))))
})

test_that("only the code that the tasks may run keeps them at home", {
  reason <- function(fun) unpack_job(pack_job(task_job(fun, 1)))$stay
  family <- binomial()
  plot.mine <- function(x) points(x)
  summary.mine <- function(object) saveRDS(object, "a")
  expect_null(reason(function(i) family$linkinv(i)))
  expect_match(reason(function(i) summary(i)), "saveRDS")
})

skip_without_device()

test_that("workers share the tasks that are left to R", {
  local_workers(2)
  local_globals(power = 2, twice = function(x) 2 * x, fit = lm(dist ~ speed, cars))
  withr::local_options(my.offset = 5)
  # Workers have the real namespace, without the helpers.
  through_r <- through_r
  task <- function(i) {
    rm(list = character())
    if (i %% 2 == 0) warning("even")
    cat(i, "")
    model <- as.formula(paste("dist ~", "poly(speed, power) + twice(rnorm(50))"))
    c(
      coef(lm(model, cars)), rsignrank(1, 99), getOption("my.offset"), coef(update(fit, . ~ 1)),
      process = Sys.getpid()
    )
  }
  environment(task) <- globalenv()
  expect_output(spread <- observed(sapplyGpu(1:6, task, .parallel = TRUE)), "^1 2 3 4 5 6 $")
  expect_output(alone <- observed(sapplyGpu(1:6, task)))
  expect_identical(head(spread$value, -1), head(alone$value, -1))
  expect_length(setdiff(spread$value["process", ], Sys.getpid()), 2)
  expect_length(spread$notes, 1)
  expect_identical(lapply(spread$warnings, conditionMessage), list("even (in 3 tasks)"))

  estimate <- function(...) observed(estimateGpu(through_r(runif(1)), n = 1500, ...))$value
  expect_identical(estimate(.parallel = TRUE), estimate())

  failing <- function(i) if (through_r(i) > 3) stop("no luck at ", i)
  failure <- observed(sapplyGpu(1:6, failing, .parallel = TRUE))$value
  expect_identical(list(conditionMessage(failure), failure$task), list("no luck at 4", 4))

  seen <- NULL
  counting <- observed(sapplyGpu(1:6, function(i) length(seen <<- c(seen, i)), .parallel = TRUE))
  expect_identical(list(counting$value, seen), list(1:6, 1:6))
  expect_match(conditionMessage(counting$notes[[1]]), "not on workers, as they change `seen`")
})

test_that("what the device prints on workers comes in the order of the tasks", {
  local_quick_builds()
  local_workers(2)
  task <- function(i) {
    cat(i, "")
    if (i %% 2 == 0) message("even ", i)
    if (i > 2) warning("late")
    i
  }
  said <- NULL
  keep <- function(m) {
    said <<- c(said, conditionMessage(m))
    invokeRestart("muffleMessage")
  }
  expect_output(
    run <- withCallingHandlers(observed(sapplyGpu(1:6, task, .parallel = TRUE)), message = keep),
    "^1 2 3 4 5 6 $"
  )
  expect_identical(grep("even", said, value = TRUE), paste0("even ", c(2, 4, 6), "\n"))
  expect_identical(lapply(run$warnings, conditionMessage), list("late (in 4 tasks)"))
  expect_length(run$notes, 0)
})
