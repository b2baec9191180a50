# Long work is cut into launches by the clock. With no time allowed, every possible cut is made.

skip_without_device()

# `code` gives the same bits in the smallest pieces, of which there are more.
expect_same_in_pieces <- function(code) {
  code <- substitute(code)
  env <- parent.frame()
  run <- function(seconds) {
    usual <- swap_piece_seconds(seconds)
    on.exit(swap_piece_seconds(usual))
    before <- pieces_launched()
    list(value = h(withr::with_seed(1, eval(code, env))), pieces = pieces_launched() - before)
  }
  whole <- run(1e6)
  cut <- run(0)
  testthat::expect_true(identical(cut$value, whole$value), label = deparse1(code))
  testthat::expect_gt(cut$pieces, whole$pieces, label = deparse1(code))
}

# Enough elements for several work-groups on each compute unit, whatever the layout.
long_length <- function() gpuInfo()$numberOfCores * 2e5 + 1

test_that("formulas, reductions and draws are the same however they are cut", {
  x <- rnormGpu(long_length())
  in_both_layouts({
    expect_same_in_pieces(x * 2 + 1)
    expect_same_in_pieces(sum(x))
  })
  expect_same_in_pieces(hist(x, -10:10, plot = FALSE)$counts)
  expect_same_in_pieces(grgamma(long_length(), 3))
  expect_same_in_pieces(grnorm(long_length()))
})

test_that("Fisher's test counts the same tables, and moves its streams as far", {
  streams <- createStreamsGpu()
  expect_same_in_pieces({
    own <- gdup(streams)
    list(fisher.sim(matrix(c(3, 1, 1, 3), 2), long_length() %/% 20, own)$counts, h(own))
  })
})

test_that("products and factorisations are the same however they are cut", {
  skip_without_linalg()
  # A GPU has another kernel for products of up to several billion terms, and those are never cut.
  side <- if (currentDevice()$device_type == "gpu") 4099 else 523
  # On a CPU, doubles go to R's BLAS, whose strips depend only on the sizes.
  type <- if (side > 523) "double" else "float"
  a <- rnormGpu(c(side, side), type = type)
  tall <- rnormGpu(c(side^2 %/% 25, 50), type = type)
  expect_same_in_pieces(a %*% a)
  expect_same_in_pieces(crossprod(a, a[, 1:300]))
  expect_same_in_pieces(if (side > 523) crossprod(tall) else tall %*% a[1:50, 1:50])
  expect_same_in_pieces(solve(a, a[, 1:300]))
})

test_that("short work is one launch", {
  x <- g(c(1, 2, 3))
  before <- pieces_launched()
  expect_identical(h(x * 2 + 1), c(3, 5, 7))
  expect_identical(pieces_launched() - before, 1)
})

test_that("Ctrl-C between two pieces leaves arrays, and their formulas, as they were", {
  skip_on_os("windows")
  outcome <- in_new_process({
    x <- runifGpu(gpuInfo()$numberOfCores * 1e5)
    before <- h(x)
    later <- x * 2 + 1
    absIp(changed <- -x)
    clmonte:::swap_piece_seconds(0)
    # R takes the signal at its next check, which follows the first piece.
    signalled <- function(x) if (tools::pskill(Sys.getpid(), tools::SIGINT)) x
    stopped <- vapply(list(later, changed), FUN.VALUE = NA, function(y) {
      tryCatch(is.null(clmonte:::garray_store(signalled(y))), interrupt = function(condition) TRUE)
    })
    c(stopped, mapply(identical, lapply(list(x, later, changed), h), list(
      before, before * 2 + 1, before
    )))
  })
  expect_identical(outcome, rep(TRUE, 5))
})
