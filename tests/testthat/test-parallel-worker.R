skip_without_device()

test_that("workers take like devices in turn, and the caller starts no driver", {
  skip_on_cran()
  skip_if_not_installed("future")
  skip_if_not(all(grepl("Portable", listContexts()$platform)), "needs PoCL alone")
  seen <- in_new_process(env = c(POCL_DEVICES = "basic basic", TMPDIR = withr::local_tempdir()), {
    workers <- parallel::makeCluster(2)
    future::plan(future::cluster, workers = workers)
    roots <- sapplyGpu(c(4, 9), sqrt, .parallel = TRUE)
    drivers <- grep("libpocl", readLines("/proc/self/maps"))
    list(roots, unlist(parallel::clusterCall(workers, currentContext)), drivers)
  })
  expect_identical(seen[[1]], c(2, 3))
  expect_setequal(seen[[2]], 1:2)
  expect_length(seen[[3]], 0)
})

test_that("workers report their progress while they run", {
  skip_on_cran()
  local_workers(2)
  reports <- NULL
  # A worker reports between its launches, so each needs about a second of work.
  draws <- if (currentDevice()$device_type == "gpu") 1e9 else 1e6
  parcel <- job_parcel(task_job(function(i) mean(runif(draws)), 1000))
  spread_tasks(parcel, c(0, 500, 1000), "share_results", report = function(done) {
    reports <<- c(reports, done)
  })
  expect_gt(length(unique(reports)), 2)
  expect_false(is.unsorted(reports))
  expect_identical(max(reports), 1000)
})
