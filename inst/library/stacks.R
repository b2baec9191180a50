# A stack holds values of one kind in flat vectors, so that a task can choose among them. .stack()
# in host.R makes one of a captured list, and .stacked() fills one within a task. By its `kind`:
#   same     every element is `value`
#   vector   element k is `lengths[k]` values of `data` after `starts[k]`, of the type `tags[k]`
#   list     each of `fields` is a stack, and `tags` tells a list from NULL
#   columns  the cells of a matrix whose columns are the lists in the stack `of`
#   withheld every element is the withheld field `value` (see records.R)
#   mixed    the elements have nothing in common
# The `attributes` of vectors and lists are stacks too.

.stacked_element <- function(stack, at) {
  switch(.field(stack, 1L),
    same = stack$value,
    vector = .stacked_vector(stack, at),
    list = .stacked_list(stack, at),
    columns = .choose_field(
      .stacked_element(stack$of, (at - 1L) %/% stack$height + 1L),
      (at - 1L) %% stack$height + 1L
    ),
    .refuse("The elements of the list are not all of one kind.")
  )
}

.stacked_vector <- function(stack, at) {
  offsets <- .positions(.stack_entry(stack$lengths, at))
  data <- .at(stack$data, .as(.at(stack$starts, at), "index") + offsets)
  .with_stacked_attributes(.retag(data, .stack_entry(stack$tags, at)), stack, at)
}

.stacked_list <- function(stack, at) {
  if (.stack_entry(stack$tags, at) != 0L) {
    fields <- list()
    for (one in stack$fields) {
      field_number <- .size(fields) + 1L
      fields <- if (one$kind == "withheld") {
        .set_field(fields, field_number, .peek(one, 2L))
      } else {
        .set_field(fields, field_number, .stacked_element(one, at))
      }
    }
    .with_stacked_attributes(fields, stack, at)
  }
}

# .stack() gives a single entry where all are equal.
.stack_entry <- function(entries, at) {
  if (.known(entries) && length(entries) == 1L) entries else .at(entries, at)
}

.with_stacked_attributes <- function(value, stack, at) {
  attributes <- lapply(stack$attributes, .stacked_element, at)
  if (.size(attributes) == 0L) value else do.call(.set, c(list(value), attributes))
}

# `stack`, which may be NULL at first, with `value` as its element `at`.
.stacked <- function(stack, at, value) {
  kind <- if (.type(value) == "list") "list" else "vector"
  if (.type(value) %in% c("closure", "other") || .is_open(value)) .refuse(.unlike_elements())
  if (!.absent(stack) && stack$kind != kind) .refuse(.unlike_elements())
  tags <- .entered(stack$tags, at, .tag(value))
  attributes <- .stacked_attributes(stack$attributes, at, .attributes(.set(value, .rows = NULL)))
  if (kind == "list") {
    fields <- .stacked_fields(stack$fields, at, do.call(list, value))
    return(list(kind = kind, tags = tags, attributes = attributes, fields = fields))
  }
  list(
    kind = kind, tags = tags, attributes = attributes,
    starts = .entered(stack$starts, at, length(stack$data)),
    lengths = .entered(stack$lengths, at, length(value)),
    data = .appended(stack$data, .re(value))
  )
}

.unlike_elements <- function() {
  "The elements of a long or growing list must be alike: vectors, or lists with the same fields."
}

.stacked_fields <- function(stacks, at, fields) {
  if (!.absent(stacks) && .size(stacks) != .size(fields)) .refuse(.unlike_elements())
  lapply(.unrolled(.size(fields)), function(k) {
    if (!.is_withheld(fields, k)) {
      return(.stacked(stacks[[k]], at, .field(fields, k)))
    }
    if (!.absent(stacks) && stacks[[k]]$kind != "withheld") .refuse(.unlike_elements())
    list(kind = "withheld", value = .peek(fields, k))
  })
}

# Labels that are known stay known, since fields and methods are chosen by them.
.stacked_attributes <- function(stacks, at, attributes) {
  if (!.absent(stacks) && !all(names(attributes) %in% names(stacks))) .refuse(.unlike_elements())
  keys <- if (.absent(stacks)) names(attributes) else names(stacks)
  lapply(as.list(setNames(keys, keys)), function(key) {
    old <- stacks[[key]]
    value <- attributes[[key]]
    if (identical(old$kind, "same")) {
      if (!.known(value) || !identical(value, old$value)) .refuse(.unlike_elements())
      old
    } else if (.absent(old) && .known(value) && !key %in% c("dim", "row.names", ".order", ".im")) {
      list(kind = "same", value = value)
    } else {
      .stacked(old, at, value)
    }
  })
}

# Starting from none of the entry, and not from NULL, lets the compiler see that all are equal.
.entered <- function(entries, at, entry) {
  if (.absent(entries)) entries <- .cycle(entry, 0L)
  .put(.grow(entries, .pmax(.size(entries), .as(at, "index"))), at, entry)
}

# c(x, values) without attributes, in the place of `x`.
.appended <- function(x, values) {
  if (.absent(x)) x <- .cycle(values, 0L)
  if (!.can_share_storage(x, values)) .refuse("Strings can't be mixed with numbers here.")
  n <- .size(x)
  tag <- .pmax(.tag(x), .tag(values))
  x <- .grow(x, n + .as(.size(values), "index"))
  for (k in .positions(.size(values))) x <- .put(x, n + k, .at(values, k))
  .retag(x, tag)
}

.can_share_storage <- function(x, y) {
  is_blank <- function(part) .type(part) %in% c("NULL", "logical") && .proven(is.na(part))
  is_blank(x) || is_blank(y) ||
    (.type(x) == "character") == (.type(y) == "character") && .is_numeral(x) == .is_numeral(y)
}
