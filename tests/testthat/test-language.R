library_files <- list.files(system.file("library", package = "clmonte"), full.names = TRUE)

test_that("no function is defined twice, since the second would be ignored", {
  defined <- unlist(lapply(library_files, function(file) {
    vapply(parse(file, keep.source = FALSE), function(code) as.character(code[[2]]), "")
  }))
  expect_equal(defined[duplicated(defined)], character())
  expect_equal(intersect(host_functions, c(defined, native_functions())), character())
})

test_that("every public name is a function of R, and the special lists have no strays", {
  table <- language()$table
  expect_equal(table$name[lengths(table$own) == 0 & !startsWith(table$name, ".")], character())
  special <- c(random_functions, lazy_functions, labelling_functions, acting_functions)
  expect_equal(setdiff(special, table$name), character())
})

test_that("the library calls no helper that does not exist", {
  used <- unique(unlist(lapply(library_files, function(file) {
    tokens <- utils::getParseData(parse(file, keep.source = TRUE))
    tokens$text[tokens$token == "SYMBOL_FUNCTION_CALL"]
  })))
  helpers <- setdiff(used[startsWith(used, ".")], ls(baseenv(), all.names = TRUE))
  expect_equal(setdiff(helpers, language()$table$name), character())
})
