library(testthat)
library(clmonte)

# A CPU driver takes about a second to build each kernel, so unless NOT_CRAN is set this runs a part
# that lasts about a minute. tools/test runs everything.
quick <- c(
  "apply", "devices", "errors", "garray", "parallel-packing", "pitfalls", "records", "streams",
  "transfer", "vcl"
)
everything <- identical(Sys.getenv("NOT_CRAN"), "true")
test_check("clmonte", filter = if (!everything) paste0("^(", paste(quick, collapse = "|"), ")$"))
