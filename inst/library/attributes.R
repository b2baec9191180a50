# Names, dimensions and classes. An attribute is a value like any other, so it may depend on the
# task, and costs nothing unless it is used.

.either <- function(a, b) if (is.null(a)) b else a

.nrow <- function(x) .extent(.item(.attr(x, "dim"), 1L))
.ncol <- function(x) .extent(.item(.attr(x, "dim"), 2L))
.item <- function(x, k) if (.known(x) && .known(k)) x[[k]] else .at(x, k)
.pick <- function(x, at) if (.known(x) && .known(at)) x[at] else .take(x, at)

.margin_names <- function(x, margin) {
  labels <- .attr(x, "dimnames")
  if (!.absent(labels)) .field(labels, margin)
}

.matrix <- function(data, rows, columns, row_names = NULL, column_names = NULL) {
  named <- !is.null(row_names) || !is.null(column_names)
  .set(.bare(data),
    dim = c(.count(rows), .count(columns)),
    dimnames = if (named) list(row_names, column_names)
  )
}

# A one-way table becomes a vector when it grows, so only the run may tell.
.may_be_1d <- function(x) {
  rank <- .size(.attr(x, "dim"))
  labels <- .attr(x, "dimnames")
  if (.known(rank)) rank == 1L else !.absent(labels) && .field_count(labels) == 1L
}
.is_1d <- function(x) .may_be_1d(x) && .size(.attr(x, "dim")) == 1L

# The attributes beyond names and dimensions, in a list.
.other_attributes <- function(x) .attributes(.set(x, names = NULL, dim = NULL, dimnames = NULL))
.with_others <- function(x, model) .add_attributes(x, model, "names", "dim", "dimnames")

declare(names, levels, unclass, attr, dim, effects = "none", classes = "any", dims = Inf)
declare(nlevels, nrow, ncol, NROW, NCOL, effects = "none", classes = objects, dims = Inf)
names <- function(x) {
  if (.is_1d(x)) {
    .margin_names(x, 1L)
  } else if (.has_order(x)) {
    .pick(.attr(x, "names"), .attr(x, ".order"))
  } else if (.type(x) != "list" || .absent(.attr(x, "names")) || !.is_null(x)) {
    .attr(x, "names")
  }
}

declare(
  `names<-`, setNames, unname, `levels<-`, `dim<-`,
  effects = "none", classes = objects, dims = Inf
)
`names<-` <- function(x, value) {
  if (.has_order(x) || !.absent(.attr(x, ".state"))) x <- .set(.laid_out(x), .state = NULL)
  if (.size(value) > .size(x)) {
    n <- length(x)
    stop("'names' attribute [", length(value), "] must be the same length as the vector [", n, "]")
  }
  if (.type(x) == "list" && !.is_open(x) && !.known(value)) {
    .refuse("The names of a list must be the same in every task.")
  }
  labels <- if (!is.null(value)) as.character(value)
  if (!.holds(is.null(value) | .size(value) == .size(x))) {
    labels <- if (!is.null(value)) .pick(labels, seq_len(.size(x)))
  }
  if (.is_1d(x)) .set(x, dimnames = list(labels)) else .set(x, names = labels)
}

setNames <- function(object = nm, nm) `names<-`(object, nm)
unname <- function(obj) .set(.laid_out(obj), names = NULL, dimnames = NULL, .state = NULL)
unclass <- function(x) .set(x, class = NULL)
levels <- function(x) .attr(x, "levels")
nlevels <- function(x) length(levels(x))

`levels<-` <- function(x, value) {
  if (.type(value) == "list") .refuse("The levels must be a vector.")
  if (.size(value) < nlevels(x)) stop("number of levels differs")
  labels <- as.character(value)
  levels <- unique(labels[!is.na(labels)])
  if (!is.factor(x)) .refuse("It needs a factor.")
  .copy_attributes(.take(match(labels, levels), .bare(x)), .set(x, levels = levels))
}

.hidden_attributes <- function() c(".items", ".extra", ".state", ".order", ".im", ".rows")

attr <- function(x, which, exact = FALSE) {
  if (!.known(which) || !.known(exact)) .refuse("The name must be the same in every task.")
  own <- setdiff(names(.attributes(x)), .hidden_attributes())
  if (!exact && !is.na(pmatch(which, own))) which <- own[[pmatch(which, own)]]
  if (which == "names") {
    names(x)
  } else if (which == "row.names" && is.data.frame(x)) {
    .needed_row_names(x)
  } else if (which %in% own) {
    .attr(x, which)
  }
}

declare(structure, `attr<-`, effects = "none", classes = "any", dims = Inf)
`attr<-` <- function(x, which, value) {
  if (!.known(which)) .refuse("The name must be the same in every task.")
  if (which == "class") {
    return(`class<-`(x, value))
  }
  # R checks these, or gives them a meaning.
  special <- c("levels", "tsp", "row.names", "comment", "contrasts", "na.action")
  if (which %in% special || startsWith(which, ".") || .is_null(x)) {
    .refuse(paste0("A task can't set the attribute `", which, "` here."))
  }
  if (which == "names" && is.factor(value)) .refuse("Use `as.character()` on the names.")
  switch(which,
    names = `names<-`(x, value),
    dim = .set(`dim<-`(x, value), names = .attr(x, "names")),
    dimnames = `dimnames<-`(x, value),
    do.call(.set, c(list(x), .set(list(value), names = which)))
  )
}

structure <- function(.Data, ...) {
  values <- list(...)
  if (.size(values) > 0L && (is.null(names(values)) || "" %in% names(values))) {
    stop("attributes must be named")
  }
  if ("dim" %in% names(values)) {
    labels <- .attr(.Data, "dimnames")
    .Data <- `attr<-`(.Data, "dim", values[["dim"]])
    if (!"dimnames" %in% names(values)) .Data <- `dimnames<-`(.Data, labels)
  }
  for (name in as.list(setdiff(names(values), "dim"))) {
    .Data <- `attr<-`(.Data, name, values[[name]])
  }
  .Data
}

declare(attributes, `attributes<-`, effects = "none", classes = vectors, dims = Inf)
attributes <- function(x) {
  own <- setdiff(names(.attributes(x)), .hidden_attributes())
  values <- list()
  # In the order in which they are usually set.
  for (key in as.list(union(intersect(c("names", "dim", "dimnames", "tsp", "levels"), own), own))) {
    value <- .attr(x, key)
    if (.holds(!is.null(value))) {
      values[[key]] <- value
    } else if (!.holds(is.null(value))) {
      .refuse("It must have the same attributes in every task.")
    }
  }
  if (.size(values) > 0L) values
}

`attributes<-` <- function(x, value) {
  if (!is.null(value) && !is.list(value)) stop("attributes must be a list or NULL")
  if (.absent(value)) .bare(x) else do.call(structure, c(list(.bare(x)), value))
}

dim <- function(x) {
  if (!is.data.frame(x)) {
    .attr(x, "dim")
  } else if (!is.null(x)) {
    c(.row_count(x), .field_count(x))
  }
}
nrow <- function(x) dim(x)[1L]
ncol <- function(x) dim(x)[2L]
NROW <- function(x) if (is.null(dim(x))) length(x) else nrow(x)
NCOL <- function(x) if (.size(dim(x)) > 1L) ncol(x) else 1L

.stop_for_dims <- function(cells, n) {
  stop("dims [product ", .count(.extent(cells)), "] do not match the length of object [", n, "]")
}

`dim<-` <- function(x, value) {
  if (anyNA(value)) stop("the dims contain missing values")
  if (any(as.integer(value) < 0L, na.rm = TRUE)) stop("the dims contain negative values")
  if (!is.null(value) && prod(as.integer(value)) != .size(x)) {
    .stop_for_dims(prod(as.integer(value)), .size(x))
  }
  if (.type(x) == "list") .refuse("A matrix can't hold a list.")
  labels <- if (is.null(value)) .attr(x, "names")
  .set(x, dim = if (!is.null(value)) as.integer(value), names = labels, dimnames = NULL)
}

declare(dimnames, rownames, colnames, effects = "none", classes = objects, dims = Inf)
dimnames <- function(x) {
  if (is.data.frame(x)) list(.needed_row_names(x), names(x)) else .attr(x, "dimnames")
}
rownames <- function(x) dimnames(x)[[1L]]
colnames <- function(x) if (is.data.frame(x)) names(x) else .margin_names(x, 2L)

.checked_labels <- function(labels, extent, margin) {
  if (.size(labels) != 0L) {
    if (.size(labels) != extent) {
      stop("length of 'dimnames' [", margin, "] not equal to array extent")
    }
    as.character(labels)
  }
}

declare(`dimnames<-`, `rownames<-`, `colnames<-`, effects = "none", classes = objects, dims = Inf)
`dimnames<-` <- function(x, value) {
  if (is.data.frame(x)) {
    if (!is.list(value) || .size(value) != 2L) stop("invalid 'dimnames' given for data frame")
    return(`names<-`(`row.names<-`(x, as.character(value[[1L]])), value[[2L]]))
  }
  if (.absent(value)) {
    return(.set(x, dimnames = NULL))
  }
  if (!is.array(x)) stop("'dimnames' applied to non-array")
  if (.type(value) != "list") stop("'dimnames' must be a list")
  rank <- if (.may_be_1d(x)) 1L else .rank(x)
  given <- .field_count(value)
  if (given > rank) {
    stop("length of 'dimnames' [", given, "] must match that of 'dims' [", rank, "]")
  }
  labels <- lapply(.unrolled(rank), function(k) {
    if (k <= given) .checked_labels(value[[k]], .extent_of(x, k), k)
  })
  titles <- .attr(value, "names")
  if (!.absent(titles)) titles <- c(titles, character(rank - given))
  .set(x, dimnames = if (given > 0L && !is.null(value)) .titled(labels, titles))
}

.with_margin_names <- function(x, margin, value) {
  labels <- .attr(x, "dimnames")
  if (.absent(value) && is.null(labels)) {
    return(x)
  }
  if (.is_1d(x)) {
    if (margin == 2L) stop("attempt to set 'colnames' on an object with less than two dimensions")
    return(`dimnames<-`(x, .set(list(value), names = names(labels))))
  }
  if (!is.array(x)) stop("attempt to set 'rownames' on an object with no dimensions")
  labels <- .titled(lapply(.unrolled(.rank(x)), .margin_names, x = x), names(labels))
  `dimnames<-`(x, .set_field(labels, margin, value))
}
`rownames<-` <- function(x, value) {
  if (is.data.frame(x)) `row.names<-`(x, value) else .with_margin_names(x, 1L, value)
}
`colnames<-` <- function(x, value) {
  if (is.data.frame(x)) `names<-`(x, value) else .with_margin_names(x, 2L, value)
}
