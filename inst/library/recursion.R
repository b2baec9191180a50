# The loop that a recursive function becomes: see src/compiler/recursion.h. A call and a result are
# lists. The results that the call at each depth has been given lie after its entry in `bases`.

.recursively <- function(first) {
  calls <- .holding(list(), 1L, first)
  results <- list()
  bases <- .entered(NULL, 1L, 0L)
  depth <- 1L
  top <- 0L
  taken <- 0L
  recur <- function(call, restart) {
    taken <<- taken + 1L
    if (.is_open(results) && taken <= top) .held(results, taken) else .invoke(restart, call)
  }
  descend <- function(call) {
    if (depth >= 5000L) .refuse_task("a function may call itself at most 5,000 deep")
    depth <<- depth + 1L
    calls <<- .on_top(calls, depth, call)
    bases <<- .entered(bases, depth, top)
    NULL
  }
  finish <- function(result) {
    top <<- .at(bases, depth) + 1L
    results <<- .on_top(results, top, result)
    depth <<- depth - 1L
    NULL
  }
  repeat {
    taken <- .at(bases, depth)
    .activation(.held(calls, depth), recur, descend, finish)
    if (depth == 0L) break
  }
  if (!.is_open(results)) .refuse_task("the function calls itself for ever")
  .held(results, 1L)
}

# A copy, so that the stack can change while it is in use.
.held <- function(holder, at) .copied(.stacked_element(.attr(holder, ".items"), at))

.copied <- function(x) {
  if (.known(x) || .type(x) == "list" && !.known(.size(x)) || .type(x) != "list" && .is_single(x)) {
    return(x)
  }
  if (.type(x) != "list") {
    return(.copy_attributes(.retag(.stored(.bare(x)), .tag(x)), x))
  }
  for (k in as.list(seq_len(.size(x)))) {
    if (!.is_withheld(x, k)) x <- .set_field(x, k, .copied(.field(x, k)))
  }
  x
}

# As .holding(), where the elements from `at` on are no longer needed.
.on_top <- function(holder, at, value) {
  if (.is_open(holder)) holder <- .set(holder, .items = .cut_stack(.attr(holder, ".items"), at))
  .holding(holder, at, value)
}

.cut_stack <- function(stack, at) {
  if (!stack$kind %in% c("vector", "list")) {
    return(stack)
  }
  stack$attributes <- lapply(stack$attributes, .cut_stack, at)
  if (stack$kind == "list") {
    return(.set_field(stack, match("fields", names(stack)), lapply(stack$fields, .cut_stack, at)))
  }
  end <- if (at > 1L) .at(stack$starts, at - 1L) + .at(stack$lengths, at - 1L) else 0L
  .set_field(stack, match("data", names(stack)), .grow(stack$data, end))
}
