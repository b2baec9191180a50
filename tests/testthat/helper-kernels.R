# One source holds most kernels of the tests, since each build takes time.
test_kernel <- function(name) {
  kernelGpu(testthat::test_path("fixtures", "kernels.cl"), name)
}

new_cells <- function(count = 5) {
  data.frame(valuex = seq_len(count), valuey = rep(2L, count), valuez = integer(count))
}

write_source <- function(folder, name, ..., sep = "\n") {
  path <- file.path(folder, name)
  dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
  writeBin(charToRaw(paste0(c(...), sep, collapse = "")), path)
  path
}
