#' @export
c.garray <- function(..., recursive = FALSE, use.names = TRUE) {
  parts <- list(...)
  labels <- NULL
  if (use.names && length(c(names(parts), unlist(lapply(parts, names)))) > 0) {
    stand_in <- function(x) stats::setNames(logical(length(x)), names(x))
    labels <- names(unlist(lapply(parts, stand_in)))
  }
  garray_reshaped(garray_concatenate(parts), NULL, labels)
}

#' @export
cbind.garray <- function(..., deparse.level = generic_deparse_level()) {
  bind_columns(list(...), argument_labels(substitute(list(...)), deparse.level), "rows")
}

#' @export
rbind.garray <- function(..., deparse.level = generic_deparse_level()) {
  parts <- lapply(list(...), function(x) if (length(dim(x)) == 2) t(x) else x)
  t(bind_columns(parts, argument_labels(substitute(list(...)), deparse.level), "columns"))
}

# Older versions of R don't pass `deparse.level` on to methods.
generic_deparse_level <- function() {
  get0("deparse.level", sys.frame(sys.parent() - 1), inherits = FALSE, ifnotfound = 1)
}

# What each argument of `call` names its column or row.
argument_labels <- function(call, deparse.level) {
  arguments <- as.list(call)[-1]
  labels <- pad_names(names(arguments), length(arguments))
  is_shown <- vapply(arguments, function(x) deparse.level >= 2 - is.name(x), NA) & labels == ""
  replace(labels, is_shown, vapply(arguments[is_shown], deparse1, ""))
}

# `shared` is what to call the dimension in which the parts must agree.
bind_columns <- function(parts, labels, shared) {
  is_matrix <- vapply(parts, function(x) length(dim(x)) == 2, NA)
  sizes <- vapply(parts, length, 0)
  height <- if (any(is_matrix)) unique(vapply(parts[is_matrix], nrow, 0L)) else max(sizes)
  if (length(height) > 1) {
    abort("shape", sprintf("number of %s of matrices must match: %s.", shared, toString(height)))
  }
  check_count(height, paste("number of", shared))
  if (any(!is_matrix & sizes > 0 & (sizes > height | height %% sizes != 0))) {
    warning("number of ", shared, " of result is not a multiple of vector length", call. = FALSE)
  }
  # An empty vector adds nothing, unless everything is empty.
  widths <- as.integer(sizes > 0 | (height == 0 & all(sizes == 0)))
  widths[is_matrix] <- vapply(parts[is_matrix], ncol, 0L)
  beside <- Find(is_garray, parts)
  columns <- parts
  for (k in which(!is_matrix & sizes > 0)) {
    columns[[k]] <- recycle(as_garray(parts[[k]], "...", beside), height)
  }
  shape <- as.integer(c(height, sum(widths)))
  garray_reshaped(garray_concatenate(columns), shape, dimnames_if_any(
    bound_row_names(parts, is_matrix, height), bound_column_names(parts, is_matrix, labels, widths)
  ))
}

bound_row_names <- function(parts, is_matrix, height) {
  candidates <- c(lapply(parts[is_matrix], rownames), lapply(parts[!is_matrix], names))
  Find(function(labels) length(labels) == height, candidates)
}

bound_column_names <- function(parts, is_matrix, labels, widths) {
  labels <- lapply(labels, setdiff, "")
  labels[is_matrix] <- lapply(parts[is_matrix], colnames)
  labels[widths == 0] <- list(NULL)
  if (any(lengths(labels) > 0)) unlist(Map(pad_names, labels, widths), use.names = FALSE)
}
