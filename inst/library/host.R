# Helpers that R itself runs, on values that are the same in every task.

# A list as flat vectors, from which a task can take the element that it needs. See stacks.R.
.stack <- function(x) {
  if (all(vapply(x, identical, NA, x[[1]]))) {
    return(list(kind = "same", value = x[[1]]))
  }
  complex <- vapply(x, is.complex, NA)
  x[complex] <- lapply(x[complex], function(z) structure(Re(z), .im = as.vector(Im(z))))
  types <- c("NULL", "logical", "integer", "double", "character", "list")
  tags <- match(vapply(x, typeof, ""), types) - 1L
  kind <- unique(pmax(tags[tags != 0], 3L))
  if (anyNA(tags) || length(kind) > 1) {
    return(list(kind = "mixed"))
  }
  # Nothing but its tag is read of a NULL among lists.
  if (kind == 5) x[tags == 0] <- x[match(5, tags)]
  layout <- function(item) list(oldClass(item), if (is.list(item)) list(names(item), length(item)))
  if (length(unique(lapply(x, layout))) > 1) {
    return(list(kind = "mixed"))
  }
  keys <- unique(unlist(lapply(x, function(item) names(attributes(item)))))
  attributes <- lapply(stats::setNames(nm = keys), function(key) .stack(lapply(x, attr, key, TRUE)))
  collapsed <- function(values) if (all(values == values[1])) values[1] else values
  x <- lapply(unname(x), unclass)
  if (kind == 5) {
    fields <- lapply(seq_along(x[[1]]), function(k) .stack(lapply(x, `[[`, k)))
    return(list(kind = "list", attributes = attributes, tags = collapsed(tags), fields = fields))
  }
  sizes <- lengths(x)
  list(
    kind = "vector", attributes = attributes, tags = collapsed(tags), lengths = collapsed(sizes),
    data = unlist(x, use.names = FALSE), starts = cumsum(as.double(sizes)) - sizes
  )
}

# Every sequence of up to `longest` strings, joined: shortest first, the last varying fastest.
.collapsed_strings <- function(strings, longest, collapse) {
  all <- level <- ""
  for (n in seq_len(longest)) {
    level <- paste(rep(level, each = length(strings)), strings, sep = if (n > 1) collapse else "")
    all <- c(all, level)
  }
  all
}

.converted_strings <- function(strings, type) suppressWarnings(as.vector(strings, type))

.spells_no_number <- function(strings) {
  numbers <- .converted_strings(strings, "double")
  is.na(numbers) & !is.nan(numbers) & nzchar(trimws(strings))
}

# What the result of an elementwise operation keeps: "all" the attributes of operands that are as
# long, those of the "first" such operand, only names and dimensions ("shape"), or also the "times"
# of a series.
.attribute_rule <- function(name) {
  if (name %in% c("is.na", "is.nan", "is.finite", "is.infinite", ".is_true")) {
    "shape"
  } else if (name %in% c("==", "!=", "<", "<=", ">", ">=", "&", "|", "!", "xor")) {
    "times"
  } else if (grepl("^([dpq](chisq|exp|geom|pois|t)|atan2|l?beta|l?choose)$", name)) {
    "first of two"
  } else if (grepl("^([dpq]|\\.[dpq]nbinom)", name) && name != "digamma") {
    "first"
  } else {
    "all"
  }
}

# The names that c(<tag> = x) gives n elements whose own names are `inner`.
.tagged_names <- function(tag, inner, n) {
  names(do.call(c, stats::setNames(list(stats::setNames(logical(n), inner)), tag)))
}

.percent_names <- function(probs) names(stats::quantile(0, probs))

.in_r_rank <- function(x, na.last, ties.method) rank(x, na.last, ties.method)

.in_r_combn <- function(x, m, simplify) utils::combn(x, m, simplify = simplify)

.string_ranks <- function(strings) rank(strings, ties.method = "min")

.in_r_ifelse <- function(test, yes, no) ifelse(test, yes, no)

# A string that spells no number equals none, but is not missing either.
.spelled_numbers <- function(strings) {
  numbers <- suppressWarnings(as.numeric(strings))
  ifelse(!is.na(numbers) & as.character(numbers) == strings, numbers, -.Machine$double.xmin)
}

.looks_like_interval <- function(strings) grepl("[[(][^,]*[0-9f], ?[-0-9I][^,]*[])]", strings)

.printed_digits <- function() getOption("digits")

.extends <- function(classes, class2) vapply(classes, methods::extends, NA, class2)

# These depend on the version of R.
.choices_message <- function(choices) tryCatch(match.arg("", choices), error = conditionMessage)
.paired_label <- function() names(stats::t.test(1:2, c(0, 0), paired = TRUE)$estimate)
.several_series_class <- function() class(stats::ts(cbind(1, 1)))
.cut_labels_message <- function() tryCatch(cut(1, 0:1, 1:2), error = conditionMessage)
.error_on_nan <- function(name) tryCatch(is.null(get(name)(matrix(NaN))), error = conditionMessage)
.minor_message <- function() strsplit(tryCatch(chol(-1), error = conditionMessage), "1")[[1]]
.cov2cor_warning <- function() tryCatch(stats::cov2cor(matrix(0)), warning = conditionMessage)
.matrix_warning <- function(n, rows, columns) {
  said <- tryCatch(matrix(raw(n), rows, columns), warning = conditionMessage)
  if (is.character(said)) said
}
.missing_label <- function() names(summary(NA_real_))[7]
.class_of_part <- function(class) oldClass(structure(0, class = class)[1])

# R's Vectorize() leaves alone what goes to `...` or to a primitive.
.names_first_argument <- function(f) isTRUE(names(formals(match.fun(f)))[1] != "...")
