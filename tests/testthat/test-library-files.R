# The library has one name space, in which a later definition would silently replace an earlier one.
test_that("no name is defined twice in the library", {
  folder <- system.file("library", package = "clmonte")
  code <- do.call(c, lapply(list.files(folder, full.names = TRUE, recursive = TRUE), parse))
  definitions <- Filter(function(line) identical(line[[1]], quote(`<-`)), code)
  defined <- vapply(definitions, function(line) as.character(line[[2]]), "")
  expect_identical(defined[duplicated(defined)], character())
})
