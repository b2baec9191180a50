draw_functions <- list(unif = runifGpu, norm = rnormGpu, exp = rexpGpu)

fresh_streams <- function(n = 128) {
  setBaseCreator()
  createStreamsGpu(n)
}

# The largest difference from the reference, or Inf if the shape or the streams are wrong.
reference_gap <- function(kind, n, Nglobal, type = "double") {
  streams <- fresh_streams(prod(Nglobal) + 1)
  expected <- ref_draw(kind, n, unname(h(streams)), Nglobal)
  got <- h(draw_functions[[kind]](n, streams = streams, Nglobal = Nglobal, type = type))
  shape <- if (length(n) == 2) as.integer(n)
  fits <- identical(dim(got), shape) && length(got) == prod(n)
  if (!fits || any(h(streams) != expected$streams)) {
    return(Inf)
  }
  max(0, abs(as.vector(got) - as.vector(expected$values)))
}

skip_without_doubles <- function() {
  skip_without_device()
  skip_if_not(deviceHasDouble(), "no double precision")
}

test_that("clrng's published values come out", {
  skip_without_doubles()
  streams <- fresh_streams(4)
  expect_equal(
    round(as.vector(runifGpu(8, streams, c(2, 2))), 3),
    c(0.735, 0.842, 0.614, 0.216, 0.110, 0.870, 0.649, 0.170)
  )
  expect_equal(
    round(as.matrix(rexpGpu(c(2, 4), 1, streams, c(2, 2)))[, 2:4], 3),
    matrix(c(0.689, 1.205, 2.218, 0.406, 1.167, 0.241), 2)
  )

  fresh_streams(1038)
  withr::local_options(clrng.Nglobal = c(16, 64))
  streams <- createStreamsGpu()
  runifGpu(10, streams)
  expect_equal(
    signif(unname(quantile(as.vector(runifGpu(c(100, 100), streams)))), 7),
    c(4.066154e-06, 2.527364e-01, 5.037022e-01, 7.535758e-01, 9.999677e-01)
  )
})

test_that("values and streams equal the reference for every shape and layout", {
  skip_without_doubles()
  withr::local_seed(1)
  edges <- list(0, 1, 31, 33, 127, 129, 1001, c(0, 3), c(1, 301), c(700, 1), c(430, 9), c(17, 215))
  cases <- c(
    lapply(edges, function(n) list(n = n, Nglobal = c(16, 8))),
    replicate(25, simplify = FALSE, list(
      n = ceiling(c(60, 60)^runif(2)),
      Nglobal = sample(c(2 * sample(4, 1), sample(9, 1)))
    ))
  )
  for (case in cases) {
    label <- deparse1(case)
    expect_identical(reference_gap("unif", case$n, case$Nglobal), 0, label = label)
    expect_lt(reference_gap("norm", case$n, case$Nglobal), 1e-13, label = label)
    expect_lt(reference_gap("exp", case$n, case$Nglobal), 1e-13, label = label)
  }
  expect_identical(reference_gap("unif", c(7, 30), c(1, 1)), 0)
})

test_that("a draw that takes several launches equals the same draw in pieces", {
  skip_without_device()
  # Whole rows of tiles continue each other.
  pieces <- fresh_streams()
  whole <- fresh_streams()
  all <- runifGpu(2^25, whole, type = "integer")
  for (start in 0:7 * 2^22) {
    piece <- runifGpu(2^22, pieces, type = "integer")
    expect_true(identical(garray_runs(all, start, 2^22), h(piece)))
  }
  expect_identical(h(whole), h(pieces))
})

test_that("lengths beyond 2^31 work", {
  skip_without_device()
  skip_if(gpuInfo()$maxAllocatableMem < 2^34, "needs 16 GB in one array")
  skip_if(currentDevice()$device_type != "gpu", "needs a GPU")
  pieces <- fresh_streams()
  all <- runifGpu(2^31 + 100, fresh_streams(), type = "integer")
  runifGpu(2^31 - 16, pieces, type = "integer")
  expect_identical(length(all), 2^31 + 100)
  expect_identical(garray_runs(all, 2^31 - 16, 116), h(runifGpu(116, pieces, type = "integer")))
})

test_that("floats are close to the reference, also where doubles are switched off", {
  skip_without_device()
  withr::local_options(clmonte.fp64 = FALSE)
  expect_identical(garray_type(suppressMessages(runifGpu(1))), "single")
  expect_lt(reference_gap("unif", c(50, 50), c(16, 8)), 6e-8)
  expect_lt(reference_gap("norm", 2501, c(16, 8), "float"), 2e-6)
  expect_lt(reference_gap("exp", c(50, 50), c(16, 8), "float"), 2e-6)
})

test_that("integers are the raw values, and the rate scales exponentials", {
  skip_without_doubles()
  expect_identical(
    h(runifGpu(99, fresh_streams(), type = "integer")) / 2^31,
    h(runifGpu(99, fresh_streams()))
  )
  expect_equal(h(rexpGpu(99, 3, fresh_streams())), h(rexpGpu(99, 1, fresh_streams())) / 3)
})

test_that("rnormGpu() fills a device matrix in place, and no copy of it", {
  skip_without_device()
  x <- g(matrix(0, 3, 5))
  copy <- g(x)
  rnormGpu(x, fresh_streams())
  expect_identical(h(x), h(rnormGpu(c(3, 5), fresh_streams())))
  expect_identical(h(copy), matrix(0, 3, 5))
  expect_error(rnormGpu(g(1:2)), "`n` must hold doubles", class = "clmonte_argument")
})

test_that("without streams, set.seed() governs and new sizes build nothing", {
  skip_without_device()
  first <- withr::with_seed(1, list(h(runifGpu(5)), h(runifGpu(5))))
  built <- programs_built()
  expect_identical(withr::with_seed(1, h(runifGpu(5))), first[[1]])
  expect_false(any(first[[1]] == first[[2]]))
  runifGpu(c(70, 3), Nglobal = c(3, 5))
  expect_identical(programs_built(), built)
})

test_that("saved streams resume, from the host copy or from the object", {
  skip_without_device()
  streams <- fresh_streams()
  runifGpu(50, streams)
  saved <- unserialize(serialize(list(as.matrix(streams), streams), NULL))
  expected <- h(runifGpu(50, streams))
  expect_identical(h(runifGpu(50, vclMatrix(saved[[1]]))), expected)
  expect_identical(h(runifGpu(50, saved[[2]])), expected)
  expect_identical(h(saved[[2]]), h(streams))
})

test_that("bad arguments are named, and no stream advances", {
  skip_without_device()
  streams <- fresh_streams()
  before <- h(streams)
  expect_refused <- function(call, text) expect_error(call, text, class = "clmonte_argument")
  for (n in list(-1, 1.5, NA, "1", 1:3, c(2^31, 1), Inf, NULL)) {
    expect_refused(runifGpu(n, streams), "`n`")
  }
  for (Nglobal in list(4, c(0, 2), c(2, NA), c(1.5, 2), c(2^16, 2^16))) {
    expect_refused(runifGpu(1, streams, Nglobal), "`Nglobal`")
  }
  for (rate in list(0, -1, NA_real_, Inf, 1:2, "1", streams)) {
    expect_refused(rexpGpu(1, rate, streams), "`rate`")
  }
  for (bad in list(before, g(before, "double"), g(before[, -1]), g(1:12))) {
    expect_refused(runifGpu(1, bad), "`streams` must be")
  }
  expect_refused(rnormGpu(1, streams, c(3, 3)), "even product")
  expect_refused(rnormGpu(1, streams, type = "integer"), "`type`")
  expect_refused(runifGpu(1, streams, verbose = "yes"), "`verbose`")
  expect_refused(runifGpu(1, streams, c(16, 16)), "128 rows")
  expect_error(runifGpu(c(2e9, 2e9), streams), class = "clmonte_memory")
  expect_identical(h(streams), before)

  for (state in list(c(0L, 0L, 0L, 1:3), c(1:3, -1L, 1:2), c(NA, 1:5), c(1:5, 2147462579L))) {
    broken <- before
    broken[100, 1:6] <- state
    on_device <- g(broken)
    expect_refused(runifGpu(1, on_device), "row 100 of `streams`")
    expect_identical(h(on_device), broken)
  }
})

test_that("verbose describes the draw, and at 2 prints the kernel", {
  skip_without_device()
  expect_message(runifGpu(1200, verbose = TRUE), "1,200 uniform numbers from 128 streams")
  expect_output(suppressMessages(runifGpu(1, verbose = 2)), "__kernel void draw_tiles")
})
