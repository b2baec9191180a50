# Lists that are long, or whose length depends on the task. Such an open list keeps the fields that
# it had before it was opened, and has two attributes: `.extra`, the number of elements beyond those
# fields, and `.items`, a `stack` (see stacks.R) that overrides the positions marked as `filled`.

.is_open <- function(x) .type(x) == "list" && !.absent(.attr(x, ".extra"))

.own_fields <- function(x) do.call(list, .set(x, .items = NULL, .extra = NULL, names = NULL))

.open_list <- function(stack, n) {
  .set(list(), .extra = .count(n), .items = list(stack = stack, filled = .cycle(TRUE, n)))
}

# The list of f(1), ..., f(n).
.open_map <- function(n, f) {
  holder <- list()
  for (k in .positions(n)) holder <- .holding(holder, k, f(.count(k)))
  if (.is_open(holder)) .open_list(.attr(holder, ".items"), n) else holder
}

# Carries a stack through a loop. As `.items`, its known parts stay known where paths meet.
.holding <- function(holder, at, value) {
  .set(holder, .extra = 0L, .items = .stacked(.attr(holder, ".items"), at, value))
}

# The same list with fixed fields.
.fixed <- function(x) {
  if (!.is_open(x)) {
    return(x)
  }
  if (!.known(.size(x)) || .size(x) > 100L || !.known(names(x))) {
    .refuse("Here a list must have the same length in every task, and at most 100 elements.")
  }
  fields <- lapply(.unrolled(.size(x)), function(k) .open_element(x, k))
  .add_attributes(fields, x, ".items", ".extra")
}

.open_element <- function(x, at) {
  items <- .attr(x, ".items")
  stored <- !.absent(items) && .is_true(.take(items$filled, at))
  if (.assume(stored) || stored) {
    .stacked_element(items$stack, at)
  } else if (at <= length(.own_fields(x))) {
    .element_at(.own_fields(x), at)
  }
}

.with_open_element <- function(x, at, value) {
  fields <- .own_fields(x)
  items <- .attr(x, ".items")
  n <- .size(x)
  if (!.absent(names(x)) && !.holds(at <= n)) {
    .refuse("A list with names must have the same length in every task.")
  }
  # A list that was made with its full length keeps a known one.
  within <- .size(fields) > 0L && .known(n) && .holds(at <= n)
  extra <- (if (within) n else .count(.pmax(n, at))) - length(fields)
  marked <- .pmin(.size(items$filled), n)
  filled <- if (.absent(items)) logical() else items$filled
  filled <- .grow(filled, .pmax(marked, at))
  for (k in .positions(at - marked)) filled <- .put(filled, marked + k, FALSE)
  items <- list(stack = .stacked(items$stack, at, value), filled = .put(filled, at, TRUE))
  .set(fields, names = names(x), .extra = extra, .items = items)
}

# c(x, more), for lists without names.
.open_join <- function(x, more) {
  for (item in more) x <- .with_open_element(x, .as(.size(x), "index") + 1L, item)
  x
}

# c(f(1), ..., f(n)), for vectors.
.concatenated <- function(n, f) {
  data <- labels <- NULL
  named <- FALSE
  last <- .nothing()
  for (k in .positions(n)) {
    last <- f(k)
    if (.type(last) == "list") .refuse(.unlike_elements())
    data <- .appended(data, last)
    if (!.absent(names(last))) {
      named <- named || !is.null(names(last))
      labels <- .appended(labels, .part_names(last, ""))
    }
  }
  if (.absent(data) || !.assume(n > 0L)) {
    return(.set(data, names = if (named) labels))
  }
  if (.known(.size(last))) data <- .at(data, .positions(.product(n, .size(last))))
  if (.known(.tag(last))) data <- .retag(data, .tag(last))
  .like_factors(.set(data, names = if (!.absent(labels) && (.assume(named) || named)) labels), last)
}

# `codes` come from many factors like `model`.
.like_factors <- function(codes, model) {
  if (!.known(levels(model))) .refuse("The factors must have the same levels in every task.")
  .like_factor(codes, model)
}

.unlist_open <- function(x, use_names) {
  tags <- if (use_names) names(x)
  element <- function(k) unlist(.open_element(x, k), use.names = use_names)
  flat <- .concatenated(.size(x), function(k) {
    part <- .re(element(k))
    labels <- if (.is_null(tags)) names(part) else .tagged(.at(tags, k), part)
    .like_factor(.set(.bare(part), names = if (use_names) labels), part)
  })
  if (!.holds_complex(.attr(x, ".items")$stack) && !.holds_complex(.own_fields(x))) {
    return(flat)
  }
  if (!any(vapply(seq_along(x), function(k) is.complex(element(k)), NA))) {
    return(flat)
  }
  .complex(flat, .concatenated(.size(x), function(k) .im(element(k))))
}

# Whether a list or a stack may have a complex number anywhere within it.
.holds_complex <- function(x) {
  if (.type(x) != "list" || .is_open(x)) {
    return(.may_be_complex(x))
  }
  if (.known(x)) {
    return(is.complex(unlist(x)))
  }
  found <- ".im" %in% .attr(x, "names")
  for (k in .unrolled(.field_count(x))) found <- found || .holds_complex(.peek(x, k))
  found
}

# The compiler calls this for do.call() on an open list. `name` is "" for a user's function.
.call_on_open <- function(name, f, x) {
  if (name %in% c("sum", "prod", "min", "max", "range", "any", "all") && .absent(names(x))) {
    f(unlist(x, use.names = FALSE))
  } else if (name %in% c("pmin", "pmax") && .absent(names(x))) {
    Reduce(f, x)
  } else if (name == "c" && .type(.any_element(x)) != "list") {
    unlist(x)
  } else if (name == "rbind" && is.data.frame(.any_element(x)) ||
    name == "rbind.data.frame" && !.absent(.attr(.any_element(x), "fields"))) {
    .bind_open_frames(x)
  } else if (name %in% c("rbind", "cbind") && .type(.any_element(x)) != "list") {
    .bind_open(x, if (name == "rbind") t else identity)
  } else {
    do.call(f, .fixed(x))
  }
}

# Only for what is known of it now: there may be no such element.
.any_element <- function(x) {
  stack <- .attr(x, ".items")$stack
  if (identical(stack$kind, "list")) {
    known <- Filter(function(attribute) attribute$kind == "same", stack$attributes)
    .set(list(), class = known$class$value, fields = known$names$value)
  } else if (identical(stack$kind, "columns")) {
    list()
  }
}

.bind_open_frames <- function(x) {
  keys <- .attr(.any_element(x), "fields")
  columns <- lapply(as.list(setNames(keys, keys)), function(key) {
    .concatenated(.size(x), function(k) .vector_column(.open_element(x, k)[[key]]))
  })
  if (!.assume(.size(.field(columns, 1L)) > 0L)) {
    if (.size(.field(columns, 1L)) == 0L) .refuse_task("rbind() needs at least one row")
  }
  .frame(columns)
}

# cbind() of the elements, or rbind() if `turn` is t().
.bind_open <- function(x, turn) {
  data <- row_names <- column_names <- NULL
  rows <- -1L
  columns <- 0L
  named <- FALSE
  block <- .nothing()
  for (k in .positions(.size(x))) {
    block <- .as_block(.open_element(x, k), turn, if (!.absent(names(x))) .at(names(x), k))
    if (block$width > 0L) {
      if (rows >= 0L && block$height != rows) .refuse_task("the parts must have one length")
      rows <- block$height
      columns <- columns + block$width
      data <- .appended(data, block$data)
      if (!.known(block$row_names) && is.null(row_names)) row_names <- block$row_names
      if (!.absent(block$labels)) named <- named || !is.null(block$labels)
      column_names <- .appended(column_names, .either(block$labels, .cycle("", block$width)))
    }
  }
  if (!.holds(columns > 0L) && columns == 0L) {
    return(NULL)
  }
  if (.known(block$height)) rows <- block$height
  if (.known(block$width)) columns <- length(x) * block$width
  if (.known(block$row_names)) row_names <- block$row_names
  if (.known(.tag(block$data))) data <- .retag(data, .tag(block$data))
  data <- .at(data, .positions(.product(.extent(rows), .extent(columns))))
  turn(.matrix(data, rows, columns, row_names, if (named) column_names))
}

.as_block <- function(part, turn, tag) {
  if (is.matrix(part)) {
    part <- turn(part)
    return(list(
      data = .bare(part), height = nrow(part), width = ncol(part),
      row_names = rownames(part), labels = colnames(part)
    ))
  }
  list(
    data = .bare(part), height = length(part), width = as.integer(.size(part) > 0L),
    row_names = names(part), labels = tag
  )
}

# What sapply() makes of n lists with the same fields, which are in `stack`.
.list_matrix <- function(stack, n, labels) {
  height <- .size(stack$fields)
  if (height < 2L) .refuse("Return the list's only field itself.")
  if (!.holds(.at(stack$tags, .positions(n)) != 0L)) .refuse(.unlike_elements())
  cells <- .open_list(list(kind = "columns", of = stack, height = height), .product(height, n))
  fields <- stack$attributes$names$value
  named <- !is.null(fields) || !is.null(labels)
  .set(cells, dim = c(height, .count(n)), dimnames = if (named) list(fields, labels))
}

.list_matrix_subset <- function(x, i, j, drop) {
  rows <- .margin_subscript(i, x, 1L)
  columns <- .margin_subscript(j, x, 2L)
  stack <- .attr(x, ".items")$stack
  if (!identical(stack$kind, "columns") || !drop || !.known(rows) ||
    !.is_single(rows) && !.is_single(columns) || !.holds(!is.na(columns))) {
    .refuse("Take one row or one column at a time from a matrix of lists.")
  }
  column <- function(k) .stacked_element(stack$of, .as(.at(columns, k), "index"))
  if (.is_single(columns)) {
    labelled <- length(rows) > 1L || is.null(colnames(x))
    return(.set(column(1L)[rows], class = NULL, names = if (labelled) rownames(x)[rows]))
  }
  row <- .open_map(.size(columns), function(k) .field(column(k), rows))
  alone <- .is_one(.size(columns))
  labels <- if (!alone) colnames(x)[columns] else if (is.null(colnames(x))) rownames(x)[rows]
  .set(row, names = labels)
}
