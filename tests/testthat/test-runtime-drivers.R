# Drivers that are faulty or have small limits. tools/drivers runs real ones.

skip_without_device()
skip_on_cran()

test_that("a device that fails a query hides no other, and an accelerator comes last", {
  skip_if_not(dir.exists("/etc/OpenCL/vendors") && nzchar(Sys.which("cc")))
  skip_if(nzchar(Sys.getenv("OCL_ICD_VENDORS")))
  vendors <- withr::local_tempdir()
  driver <- file.path(vendors, "odd.so")
  source <- test_path("fixtures", "odd-driver.c")
  expect_identical(system2("cc", shQuote(c("-shared", "-fPIC", source, "-o", driver))), 0L)
  writeLines(driver, file.path(vendors, "odd.icd"))
  file.copy(list.files("/etc/OpenCL/vendors", full.names = TRUE), vendors)
  found <- in_new_process(
    list(listContexts()$device_type, detectGPUs()), c(OCL_ICD_VENDORS = vendors)
  )
  expect_identical(found, list(c(listContexts()$device_type, "accelerator"), detectGPUs()))
})

test_that("a device that gives wrong answers is refused by name, from then on", {
  # The fault is put in a copy of the kernels, as a driver's compiler might put it.
  errors_with <- function(file, right, wrong) {
    folder <- withr::local_tempdir()
    file.copy(list.files(kernel_folder(), full.names = TRUE), folder)
    path <- file.path(folder, file)
    writeLines(sub(right, wrong, readLines(path), fixed = TRUE), path)
    in_new_process(env = c(FAULTY_KERNELS = folder), {
      utils::assignInNamespace("kernel_folder", function() Sys.getenv("FAULTY_KERNELS"), "clmonte")
      calls <- alist(rnormGpu(5), sum(g(1:3)))
      vapply(calls, function(call) tryCatch(eval(call), clmonte_driver = conditionMessage), "")
    })
  }
  name <- currentDevice()$device
  expect_match(errors_with("generator.cl", "2U * 129U", "2U * 128U"), name, fixed = TRUE)
  expect_match(errors_with("draw_tiles.cl", ", starts[k])", ", starts[0])"), name, fixed = TRUE)
})

test_that("groups shrink to what each kernel admits", {
  outcome <- in_new_process(env = c(CLMONTE_LIMITS = "gpu 1 kernel_group 8"), {
    options(clmonte.plan = "groups")
    x <- (1:1001 * 7L) %% 13L
    own <- kernelGpu(code = "__kernel void k(__global int* x) {}")
    list(
      identical(h(cumsum(g(x))), cumsum(x)),
      identical(sapplyGpu(1:2, function(i) sum(x * i)), sum(x) * 1:2),
      tryCatch(own(integer(16), .local = 16), clmonte_argument = function(error) TRUE)
    )
  })
  expect_identical(outcome, list(TRUE, TRUE, TRUE))
})

test_that("captured arrays and results beyond the room for arguments still pass", {
  outcome <- in_new_process(env = c(CLMONTE_LIMITS = "parameters 256"), {
    arrays <- lapply(1:6, function(k) if (k %% 2 == 0) k * 1:3 else k * c(0.5, 2, 4))
    task <- function(i) list(a[i], b[i] + s, c[i], d[seq_len(i)], e[i] > 5, f[i])
    run <- function(apply, arrays) {
      environment(task) <- list2env(c(stats::setNames(arrays, letters[1:6]), s = 2))
      apply(1:3, task)
    }
    list(run(lapplyGpu, lapply(arrays, g)), run(lapply, arrays))
  })
  expect_identical(outcome[[1]], outcome[[2]])
})
