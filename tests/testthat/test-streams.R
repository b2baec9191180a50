test_that("streams equal the reference, with clrng's columns", {
  setBaseCreator()
  streams <- createStreamsCpu(5)
  expect_type(streams, "integer")
  expect_equal(unname(streams), ref_streams(5), tolerance = 0)
  expect_identical(
    unname(streams[2, 1:6]),
    c(336690377L, 597094797L, 1245771585L, 85196284L, 523477687L, 2094976052L)
  )
  expect_identical(
    colnames(streams)[c(1, 3, 4, 7, 12)],
    c("current.g1.1", "current.g1.3", "current.g2.1", "initial.g1.1", "initial.g2.3")
  )
})

test_that("setBaseCreator() restarts the sequence at any time", {
  seed <- c(0, 0, m1 - 1, m2 - 1, 0, 0)
  createStreamsCpu(1)
  setBaseCreator(seed)
  expect_equal(unname(createStreamsCpu(3)), ref_streams(3, seed), tolerance = 0)
})

test_that("the host and device functions continue one sequence", {
  skip_without_device()
  setBaseCreator()
  streams <- rbind(createStreamsCpu(2), as.matrix(createStreamsGpu(3)), createStreamsCpu(1))
  expect_equal(unname(streams), ref_streams(6), tolerance = 0)
  expect_identical(dim(createStreamsGpu()), c(128L, 12L))
  withr::local_options(clrng.Nglobal = c(2, 3))
  expect_identical(dim(createStreamsCpu()), c(6L, 12L))
})

test_that("a bad seed or count is refused and the sequence stays where it was", {
  setBaseCreator()
  bad_seeds <- list(
    1:5, c(0, 0, 0, 1, 1, 1), c(1, 1, 1, 0, 0, 0), c(m1, 1:5), c(1:5, m2), c(-1, 1:5), c(NA, 1:5),
    c(1.5, 1:5), letters[1:6], NULL
  )
  for (seed in bad_seeds) {
    expect_error(setBaseCreator(seed), "`initial`", class = "clmonte_argument")
  }
  for (n in list(0, -1, 1.5, NA, "2", 1:2, Inf)) {
    expect_error(createStreamsCpu(n), "`n`", class = "clmonte_argument")
  }
  expect_identical(unname(createStreamsCpu(1)[1, ]), rep(12345L, 12))
})
