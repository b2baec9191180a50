test_that("headers are found as in C, and an edit to any file is seen", {
  skip_without_device()
  folder <- file.path(withr::local_tempdir(), "my kernels")
  write_source(folder, "lib dir/b.h", "#define B 20")
  write_source(folder, "sub/a.h", "#pragma once", "#include <b.h>", "enum { A = 1 };")
  source <- function(value) {
    write_source(
      folder, "k 1.cl", "\ufeff#include \"sub/a.h\" // once", "#include \"sub/../sub/a.h\"",
      "/*", "#include \"k 1.cl\"", "*/", "#define SUM A /* goes", "on */ + B + C",
      sprintf("__kernel void k(__global int* x) { *x = SUM + %d; }", value),
      sep = "\r\n"
    )
  }
  k <- kernelGpu(source(0), options = c("-DC=300", sprintf("-I \"%s/lib dir\"", folder)))
  expect_equal(k(0)$x, 321)
  write_source(folder, "lib dir/b.h", "#define B 50")
  expect_equal(k(0)$x, 351)
  source(4000)
  expect_equal(k(0)$x, 4351)
  unlink(folder, recursive = TRUE)
  expect_equal(k(0)$x, 4351)
})

test_that("a build error has the user's file and line", {
  skip_without_device()
  folder <- withr::local_tempdir()
  write_source(folder, "bad.h", "// one", "/* two", "three */", "constant int a = unknown_a;")
  path <- write_source(
    folder, "main.cl", "#include <clmonte/base.cl>", "#if 0", "#include \"bad.h\"", "#endif",
    "constant int b = unknown_b;", "#include \"bad.h\"", "constant int c = unknown_c;"
  )
  expect_error(
    kernelGpu(path), "main.cl:5:18.*unknown_b.*bad.h:4:18.*unknown_a.*main.cl:7:18.*unknown_c",
    class = "clmonte_build"
  )
  expect_error(kernelGpu(code = "\n#include \"absent.h\""), "code:2.*absent.h")
})

test_that("a kernel whose arguments were edited asks to be made again", {
  skip_without_device()
  folder <- withr::local_tempdir()
  k <- kernelGpu(write_source(folder, "k.cl", "__kernel void k(int a) {}"))
  expect_error(k(1), "`.global` is needed", class = "clmonte_argument")
  Sys.setFileTime(write_source(folder, "k.cl", "__kernel void k(int b) {}"), Sys.time() + 5)
  expect_error(k(1), "have changed", class = "clmonte_argument")
})

test_that("a web page's spaces are read as spaces, and a wide encoding is named", {
  code <- "\u00a0__kernel\u2003void k(__global int* x) {\n\u00a0\u200b x[0] = 1;\n}"
  expect_identical(kernelGpu(code = code)(0L)$x, 1L)
  path <- withr::local_tempfile(fileext = ".cl")
  writeBin(iconv(code, "UTF-8", "UTF-16LE", toRaw = TRUE)[[1]], path)
  expect_error(kernelGpu(path), "UTF-16", class = "clmonte_argument")
})
