test_that("the system is described in clean strings", {
  info <- get_system_info()
  expect_named(info, c("1. Operating System", "2. CPU", "3. GPU", "4. OpenCL Version"))
  expect_match(unlist(info), "^[[:graph:]]([[:print:]]*[[:graph:]])?$")
  expect_length(info$`3. GPU`, detectGPUs())
})

test_that("every description of the current device agrees", {
  skip_without_device()
  context <- listContexts()[currentContext(), ]
  expect_identical(gpuInfo()$deviceName, context$device)
  expect_identical(gpuInfo()$deviceMemory, context$memory)
  expect_identical(currentDevice()$device, context$device)
  expect_identical(currentPlatform()$platform, context$platform)
  withr::local_options(clmonte.fp64 = TRUE)
  expect_identical(deviceHasDouble(), context$double)
  withr::local_options(clmonte.fp64 = FALSE)
  expect_false(deviceHasDouble())
})

test_that("single precision is announced once", {
  skip_without_device()
  heard <- in_new_process({
    options(clmonte.fp64 = FALSE)
    lapply(1:2, function(i) tryCatch(h(g(0.5)), message = conditionMessage))
  })
  expect_match(heard[[1]], "single precision")
  expect_identical(heard[[2]], 0.5)
})
