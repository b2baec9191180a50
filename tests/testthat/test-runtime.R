# The C++ runtime: memory, programs, and living inside an R process.

probe <- function(body, head = "") {
  paste0(
    "#include <clmonte/base.cl>\n", head,
    "__kernel void probe(__global real* out, __global const uint* jumps, ulong n) {", body, "}"
  )
}

test_that("garbage on the device is collected without being asked", {
  skip_without_device()
  # Twice the device's memory in all, in arrays that are never written.
  memory <- gpuInfo()$deviceMemory
  before <- trim_pool()
  size <- min(memory / 40, 2^28)
  for (i in seq_len(2 * memory / size)) x <- unwritten_array(size / 4)
  expect_identical(length(x), as.integer(size / 4))
  rm(x)
  gc()
  expect_lte(trim_pool(), before)
})

test_that("an array that is too large is an error with the sizes, and the next call works", {
  skip_without_device()
  expect_error(
    vclVector(0L, 2^50), "4503599627370496 bytes.*[0-9]+ bytes available",
    class = "clmonte_memory"
  )
  expect_identical(h(g(1:3)), 1:3)
})

test_that("under a cap on memory, what does not fit is an error, and R goes on", {
  skip_without_device()
  skip_if_not(Sys.info()[["sysname"]] == "Linux", "only Linux enforces `ulimit -v`")
  skip_if_not(grepl("Portable", currentPlatform()$platform), "a card's driver needs more to start")
  script <- withr::local_tempfile(lines = deparse(quote({
    suppressMessages(library(clmonte))
    options(clmonte.fallback = FALSE)
    kind <- function(code) tryCatch(is.null(code), error = function(e) class(e)[1])
    task <- kind(sapplyGpu(1:2, function(i) median(runif(4e8))))
    array <- kind(clmonte:::unwritten_array(1e9))
    # Arrays that fit one by one must not leave the compiler without room.
    kept <- list()
    many <- kind(for (k in 1:1000) kept[[k]] <- clmonte:::unwritten_array(2e6))
    when_full <- sapplyGpu(1:2, function(i) i + 1)
    rm(kept)
    cat(task, array, many, when_full, sum(h(vclVector(1L, 1e7))), "\n")
  })))
  rscript <- file.path(R.home("bin"), "Rscript")
  # Each thread reserves memory of its own.
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = ":"), POCL_MAX_PTHREAD_COUNT = 2,
    OPENBLAS_NUM_THREADS = 1, POCL_CACHE_DIR = withr::local_tempdir()
  )
  command <- paste("ulimit -v 3000000 &&", shQuote(rscript), shQuote(script))
  expect_identical(
    trimws(system(command, intern = TRUE, timeout = 120)),
    "clmonte_memory clmonte_memory clmonte_memory 2 3 10000000"
  )
})

test_that("a program is built once, and again only for another source", {
  skip_without_device()
  source <- probe("out[0] = n + CLMONTE_LANES;", "// built once\n")
  source <- paste0("#define CLMONTE_LANES 2\n", source)
  built <- programs_built()
  expect_identical(c(run_probe(source, 1, 5), run_probe(source, 1, 6)), c(7, 8))
  expect_identical(programs_built(), built + 1)
})

test_that("a build error holds the log, with the source's own line numbers", {
  skip_without_device()
  expect_error(
    run_probe(probe("\nout[0] = not_declared;"), 1), "kernel:3:.*not_declared",
    class = "clmonte_build"
  )
  expect_error(run_probe("#include <clmonte/absent.cl>", 1), "absent.cl", class = "clmonte_build")
})

test_that("loading starts no driver, and using one leaves R's signal handlers alone", {
  skip_without_device()
  skip_if_not(file.exists("/proc/self/status"))
  seen <- in_new_process({
    status <- function(field) grep(field, readLines("/proc/self/status"), value = TRUE)
    # The last 8 digits of the mask are the standard signals.
    caught <- function() sub(".*(.{8})$", "\\1", status("^SigCgt"))
    drivers <- grep("libpocl|nvidia-opencl", readLines("/proc/self/maps"))
    before <- caught()
    h(runifGpu(1))
    list(drivers = drivers, before = before, after = caught())
  })
  expect_length(seen$drivers, 0)
  expect_identical(seen$after, seen$before)
})

test_that("a forked child works before the parent starts OpenCL, and is refused after", {
  skip_without_device()
  skip_on_os("windows")
  outcome <- in_new_process({
    in_child <- function(expr) parallel::mccollect(parallel::mcparallel(expr))[[1]]
    made_in_child <- in_child(g(1:3))
    list(h(made_in_child), in_child(tryCatch(h(made_in_child), clmonte_fork = conditionMessage)))
  })
  expect_identical(outcome[[1]], 1:3)
  expect_match(outcome[[2]], "forked.*parLapply")
})

test_that("an interrupted draw leaves its streams as they were", {
  skip_without_device()
  skip_on_os("windows")
  outcome <- in_new_process({
    streams <- createStreamsGpu()
    runifGpu(1, streams)
    before <- h(streams)
    # R takes the signal at its next check, which is the draw's.
    interrupted <- tryCatch(interrupt = function(condition) TRUE, {
      runifGpu(1e6, streams, verbose = !tools::pskill(Sys.getpid(), tools::SIGINT))
      FALSE
    })
    c(interrupted, identical(h(streams), before), length(runifGpu(5, streams)) == 5)
  })
  expect_identical(outcome, c(TRUE, TRUE, TRUE))
})

test_that("the package unloads and loads again, and R exits with work pending", {
  skip_without_device()
  outcome <- in_new_process({
    x <- g(1:3)
    unloadNamespace("clmonte")
    gc()
    pending <- clmonte::vclVector(1L, 1e7)
    clmonte::h(x)
  })
  expect_identical(outcome, 1:3)
})
