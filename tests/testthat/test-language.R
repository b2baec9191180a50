library_files <- list.files(
  system.file("library", package = "clmonte"),
  full.names = TRUE, recursive = TRUE
)

test_that("no function is defined twice, since the second would be ignored", {
  defined <- unlist(lapply(library_files, function(file) {
    code <- Filter(function(code) code[[1]] == "<-", parse(file, keep.source = FALSE))
    vapply(code, function(code) as.character(code[[2]]), "")
  }))
  expect_equal(defined[duplicated(defined)], character())
  expect_setequal(intersect(defined, native_functions()), c("$", ".real"))
})

test_that("every public function is declared once", {
  code <- do.call(c, lapply(library_files, parse, keep.source = FALSE))
  calls <- Filter(function(code) code[[1]] == "declare", code)
  declared_in <- function(code) vapply(as.list(code)[!nzchar(names(code))][-1], as.character, "")
  names <- unlist(lapply(calls, declared_in), use.names = FALSE)
  expect_equal(names[duplicated(names)], character())
  expect_equal(grep("^[^.]", functions_with("unknown"), value = TRUE), character())
})

test_that("a lazy argument is one that the definition has", {
  table <- language()$table
  for (row in which(lengths(declared("lazy")) > 0 & lengths(table$definition) > 0)) {
    formals <- names(formals(table$definition[[row]]))
    expect_equal(setdiff(table$declaration[[row]]$lazy, formals), character())
  }
})

test_that("every public name is a function of R or of a package, or a method", {
  table <- language()$table
  rows <- setdiff(which(lengths(table$own) == 0 & !startsWith(table$name, ".")), table$in_package)
  is_method <- function(row) {
    any(endsWith(table$name[row], paste0(".", table$declaration[[row]]$classes)))
  }
  expect_equal(table$name[Filter(Negate(is_method), rows)], character())
})

test_that("the library calls no helper that does not exist", {
  used <- unique(unlist(lapply(library_files, function(file) {
    tokens <- utils::getParseData(parse(file, keep.source = TRUE))
    tokens$text[tokens$token == "SYMBOL_FUNCTION_CALL"]
  })))
  helpers <- setdiff(used[grepl("^[.].", used)], ls(baseenv(), all.names = TRUE))
  expect_equal(setdiff(helpers, language()$table$name), character())
})
