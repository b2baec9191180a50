# magrittr's pipe. As there, the left side is computed when the right side first uses it.

declare(
  `magrittr::%>%`,
  package = "magrittr", effects = "calls", classes = "any", dims = Inf, lazy = c("lhs", "rhs")
)
`magrittr::%>%` <- function(lhs, rhs) {
  code <- .piped_code(.code(.thunk(lhs)), .code(.thunk(rhs)))
  if (.absent(code)) .refuse("A pipe must start with a value, and go on with calls.")
  .evaluate(code, list(.piped = function() lhs), .thunk(rhs))
}
