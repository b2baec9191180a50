skip_without_device()

test_that("devices are numbered from 0", {
  devices <- listDevices()
  expect_identical(devices$deviceNo[devices$currentDevice != ""], getDevice())
  expect_identical(setDevice(getDevice(), silent = TRUE), currentContext() - 1L)
  expect_identical(device(g(1)), getDevice())
  expect_error(setDevice(nrow(devices)), "`device`", class = "clmonte_argument")
})

test_that("arrays move between devices, and don't mix across them", {
  result <- in_new_process(env = c(POCL_DEVICES = "pthread basic"), {
    if (nrow(listDevices()) > 1) {
      x <- g(c(a = 1L))
      y <- gdup(x, 1)
      mixed <- tryCatch(x + y, clmonte_device = function(e) "refused")
      device(x) <- 1
      list(mixed, device(x + y), h(x + y))
    }
  })
  skip_if(is.null(result), "only one device")
  expect_identical(result, list("refused", 1L, c(a = 2L)))
})

test_that("ggc() frees and reports memory", {
  x <- gvector(1e6, "i")
  expect_message(before <- ggc(), "MiB")
  rm(x)
  expect_gte(before[["used"]] - ggc(silent = TRUE)[["used"]], 4e6)
})

test_that("the self-test passes", {
  expect_message(expect_true(gtest()), "agrees with R")
})
