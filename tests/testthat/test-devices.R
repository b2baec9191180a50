test_that("contexts are listed with GPUs first", {
  contexts <- listContexts()
  expect_named(
    contexts,
    c("context", "platform", "device", "device_type", "double", "compute_units", "memory")
  )
  expect_identical(contexts$context, seq_len(nrow(contexts)))
  expect_identical(
    contexts$device_type,
    rep(c("gpu", "cpu"), c(detectGPUs(), nrow(contexts) - detectGPUs()))
  )
})

test_that("a context is chosen by number, kind or name, and arrays remember theirs", {
  skip_without_device()
  start <- currentContext()
  withr::defer(setContext(start))
  x <- g(1:3)
  last <- utils::tail(listContexts(), 1)
  expect_identical(setContext(last$context), last$context)
  expect_identical(garray_context(g(1L)), last$context)
  expect_identical(garray_context(x), start)
  expect_identical(h(x), 1:3)

  setContext(toupper(last$device))
  expect_identical(currentDevice()$device, last$device)
  setContext(last$device_type)
  expect_identical(currentDevice()$device_type, last$device_type)
  for (id in list(0, 99, 1.5, NA, "", "no such card", 1:2, NULL)) {
    expect_error(setContext(id), "`id` must name a device", class = "clmonte_argument")
  }
})

test_that("the option overrides the environment variable", {
  skip_without_device()
  outcome <- in_new_process(env = c(CLMONTE_DEVICE = "no such card"), {
    refusal <- tryCatch(g(1), clmonte_argument = conditionMessage)
    options(clmonte.device = nrow(listContexts()))
    list(refusal, currentContext())
  })
  expect_match(outcome[[1]], "CLMONTE_DEVICE must name a device")
  expect_identical(outcome[[2]], nrow(listContexts()))
})

test_that("without a driver the package loads, and says what to install", {
  skip_on_os(c("mac", "windows"))
  env <- c(OCL_ICD_VENDORS = withr::local_tempdir(), OCL_ICD_FILENAMES = "")
  outcome <- in_new_process(env = env, list(
    counts = c(nrow(listContexts()), detectGPUs(), nrow(createStreamsCpu(2))),
    gpus = get_system_info()$`3. GPU`,
    refusal = tryCatch(g(1), clmonte_no_device = conditionMessage)
  ))
  expect_identical(outcome$counts, c(0L, 0L, 2L))
  expect_identical(outcome$gpus, character())
  expect_match(outcome$refusal, "apt-get install pocl-opencl-icd")
})
