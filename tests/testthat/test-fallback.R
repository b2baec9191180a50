skip_without_device()

test_that("what is left to R has the value that R gives it", {
  as_in_r <- function(code) {
    code <- substitute(code)
    ours <- code
    ours[[1]] <- as.name(paste0(code[[1]], "Gpu"))
    expect_identical(observed(eval(ours))$value, eval(code), label = deparse1(code))
  }
  as_in_r(sapply(c(a = 1, b = 2), function(i) through_r(i)))
  as_in_r(sapply(1:3, function(i) if (i > 2) list(through_r("late"), NULL) else if (i > 1) i))
  as_in_r(sapply(c("a", "b"), function(s) through_r(matrix(s, 2, 2)), simplify = "array"))
  as_in_r(sapply(as.Date("2020-01-30") + 0:2, through_r))
  as_in_r(sapply(as.raw(1:2), through_r))
  as_in_r(sapply(expression(a, b + 1), through_r))
  as_in_r(lapply(list(sum, rnorm, NULL), function(f) if (through_r(TRUE)) f))
  as_in_r(vapply(c(a = 1, b = 2), function(i) through_r(c(x = i, y = 1)), numeric(2)))
  as_in_r(vapply(1:2, function(i) through_r(list(i:3)), list(0)))
  as_in_r(vapply(1:2, function(i) through_r(i), 1i))
  as_in_r(mapply(function(x, y, z) through_r(x + y + z), c(a = 1, b = 2), 1:4, MoreArgs = list(3)))
  as_in_r(replicate(2, through_r(list(1, "a"))))
  expect_identical(h(observed(sapplyGpu(g(1:3), through_r, .output = "device"))$value), 1:3)
  note <- observed(sapplyGpu(1:2, function(i) through_r(i) + 1))$notes[[1]]
  expect_match(conditionMessage(note), "Whole tasks")
  expect_error(sapplyGpu(1:2, through_r), class = "clmonte_unsupported")
  expect_error(sapplyGpu(1:2, sqrt, .fallback = NA), "`.fallback`", class = "clmonte_argument")
})

test_that("effects happen once each, in order, and stop at an error", {
  file <- withr::local_tempfile()
  seen <- NULL
  note <- function(i) seen <<- c(seen, i)
  task <- function(i) {
    note(i + 0 * runif(1))
    cat(i, "\n", file = file, append = TRUE)
    if (i == 4) stop(errorCondition("no luck", class = "mine", detail = 7))
    warning("odd")
  }
  run <- observed(sapplyGpu(1:6, task))
  expect_equal(seen, 1:4)
  expect_equal(scan(file, quiet = TRUE), 1:4)
  expect_s3_class(run$value, c("mine", "clmonte_task", "clmonte_error", "error", "condition"), TRUE)
  expect_identical(conditionMessage(run$value), "no luck")
  expect_identical(unclass(run$value)[c("detail", "task")], list(detail = 7, task = 4))
  expect_identical(run$warnings[[1]]$tasks, 3)
})

test_that("draws don't depend on where a task runs", {
  helper <- function(n) rnorm(n) + stats::rexp(1)
  drawn <- function(i) c(helper(i), sample(5), replace(runif(3), sample(3, 1), rpois(1, 4)))
  on_device <- withr::with_seed(1, lapplyGpu(1:5, drawn))
  expect_equal(observed(lapplyGpu(1:5, function(i) through_r(drawn(i))))$value, on_device)
  job <- withr::with_seed(1, with_fallback(task_job(drawn, 5), TRUE))
  expect_equal(tasks_in_r(job, c(4, 2, 3)), on_device[c(4, 2, 3)])
  expect_identical(tasks_in_r(job, integer()), list())
})

test_that("a package's R code draws from the task's stream", {
  skip_if_not_installed("MASS")
  by_package <- wholly_in_r(1:3, function(i) MASS::rnegbin(4, mu = 3, theta = 2))
  by_hand <- withr::with_seed(1, lapplyGpu(1:3, function(i) rpois(4, 3 * rgamma(4, 2) / 2)))
  expect_identical(by_package, by_hand)
})

test_that("R's generator is seeded for each task, and the user's is put back", {
  task <- function(i) c(rsignrank(3, 1000), rt(1, 3, ncp = 1), RNGkind()[[1]] == "Mersenne-Twister")
  job <- with_fallback(task_job(task, 9), TRUE)
  usual <- tasks_in_r(job, 1:3)
  expect_length(unique(usual), 3)
  withr::local_preserve_seed()
  kinds <- RNGkind("L'Ecuyer-CMRG", "Box-Muller")
  withr::defer(RNGkind(kinds[1], kinds[2]))
  before <- .Random.seed
  expect_identical(tasks_in_r(job, 3:2), usual[3:2])
  job$fun <- function(i) stop(RNGkind("Wichmann-Hill")[[1]])
  expect_error(tasks_in_r(job, 1), "Mersenne")
  expect_identical(.Random.seed, before)
  expect_identical(RNGkind()[1:2], c("L'Ecuyer-CMRG", "Box-Muller"))
})

test_that("the generators of neighbouring tasks are unrelated", {
  job <- withr::with_seed(1, task_job(function(i) .Call(stats:::C_runif, 2, 0, 1), 4000))
  u <- simplify2array(replay_tasks(job, 1:4000))
  expect_gt(ks.test(u[1, ], "punif")$p.value, 0.001)
  expect_lt(max(abs(c(cor(u[1, -1], u[1, -4000]), cor(u[1, ], u[2, ])))), 0.06)
})

test_that("set.seed() and a saved seed govern both generators", {
  both <- function() c(runif(1), rsignrank(1, 1000))
  runs <- wholly_in_r(1:2, function(i) {
    own <- both()
    kept <- withr::with_seed(5, both())
    saved <- .Random.seed
    first <- both()
    assign(".Random.seed", saved, globalenv())
    again <- both()
    set.seed(5)
    list(own = own, kept = kept, same = identical(first, again), seeded = both())
  })
  expect_false(any(runs[[1]]$own == runs[[2]]$own))
  expect_identical(runs[[1]][-1], runs[[2]][-1])
  expect_true(runs[[1]]$same)
  expect_identical(runs[[1]]$kept, runs[[1]]$seeded)
  expect_false(is_seed_watched())
})

test_that("the user's functions and environments stay their own", {
  state <- new.env()
  state$draw <- function() state$calls <- c(state$calls, runif(1))
  counter <- local({
    n <- 0
    function() n <<- n + (runif(1) < 2)
  })
  made <- wholly_in_r(1:3, function(i) {
    state$draw()
    counter()
    list(counter, function() runif(1))
  })
  expect_equal(state$calls, withr::with_seed(1, sapplyGpu(1:3, function(i) runif(1))))
  expect_identical(environment(counter)$n, 3)
  expect_identical(made[[1]][[1]], counter)
  expect_identical(withr::with_seed(2, made[[1]][[2]]()), withr::with_seed(2, runif(1)))
})

test_that("a task in R may call the device itself", {
  inner <- function(k) k + runif(1)
  task <- function(i) c(through_r(runif(1)), sapplyGpu(1:2, inner, .fallback = FALSE), runif(1))
  values <- simplify2array(wholly_in_r(1:2, task))
  expect_equal(values[c(1, 4), ], withr::with_seed(1, sapplyGpu(1:2, function(i) runif(2))))
  expect_identical(floor(values[2:3, ]), matrix(c(1, 2), 2, 2))
  expect_length(unique(values[2, ]), 2)
})

test_that("only the tasks that meet a refusal as they run are left to R", {
  task <- function(i) {
    if (i == 45) stop("no luck")
    list(runif(1), sapply(seq_len(3), function(k) seq_len(if (i %% 7 < 2) k else 1)))
  }
  job <- withr::with_seed(1, with_fallback(task_job(task, 50), TRUE))
  expect_identical(job_values(job, 0, 40), replay_tasks(job, 1:40))
  expect_equal(job$notes$whole, sum(1:40 %% 7 < 2))
  expect_identical(job_values(job, 6, 3), replay_tasks(job, 7:9))
  expect_identical(expect_error(job_values(job), "no luck")$task, 45)
})

test_that("a draw with invalid parameters warns in R as on the device", {
  task <- function(i) tryCatch(rnorm(2, 0, 2 - i), warning = conditionMessage)
  expect_identical(wholly_in_r(3, task), list("NAs produced"))
  counted <- function(i) tryCatch(rpois(1, 2 - i), warning = function(w) -1L)
  expect_identical(wholly_in_r(1:3, counted), withr::with_seed(1, lapplyGpu(1:3, counted)))
})
