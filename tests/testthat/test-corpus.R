source(system.file("bench", "harness", "corpus.R", package = "clmonte"), local = TRUE)

for (name in names(corpus)) {
  test_that(paste(name, "agrees with its replay, and is distributed as in R"), {
    skip_without_device()
    skip_on_cran()
    task <- corpus[[name]]
    expect_as_replayed(task$X, task$FUN, c(1, 77))

    on_device <- withr::with_seed(2, sapplyGpu(task$X, task$FUN))
    in_r <- withr::with_seed(2, sapply(task$X, task$FUN))
    expect_identical(attributes(on_device), attributes(in_r))
    expect_identical(typeof(on_device), typeof(in_r))
    gaps <- matrix(on_device - in_r, ncol = length(task$X))
    limits <- 4.5 * apply(gaps, 1, stats::sd) / sqrt(ncol(gaps)) + 1e-12
    expect_true(all(abs(rowMeans(gaps)) <= limits))
  })
}
