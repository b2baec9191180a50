# What R works out for tidy code while a task is compiled, mostly by rewriting the user's code.

.called_name <- function(code) {
  head <- if (is.call(code)) code[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

# Code that gives the function of a call, past any other variable of its name.
.head_function <- function(code) {
  if (is.name(code[[1]])) bquote(base::match.fun(.(as.character(code[[1]])))) else code[[1]]
}

.as_symbol <- function(name) as.name(name)
.is_symbol <- function(code, name) identical(code, as.name(name))

# The right side of `%>%` as a call, which takes the left side from `.piped()` if it needs it.
.piped_code <- function(left, step) {
  name <- .called_name(step)
  if (identical(left, quote(.)) || !is.language(step) || name %in% c("function", "::")) {
    return(NULL)
  }
  if (is.name(step) || name == "(") {
    step <- as.call(list(step, quote(.)))
  } else if (name != "{" && !any(vapply(as.list(step)[-1], identical, NA, quote(.)))) {
    step <- as.call(append(as.list(step), quote(.), 1))
  }
  as.call(list(call("function", formals(function(.) NULL), step), call(".piped")))
}

.is_lambda_code <- function(code) .called_name(code) == "~" && length(code) == 2

.lambda_code <- function(formula) {
  call("function", formals(function(..., .x = ..1, .y = ..2, . = ..1) NULL), formula[[2]])
}

.formula_sides <- function(code) {
  if (.called_name(code) == "~" && length(code) == 3) as.list(code)[-1]
}

# Whether the code has `!!`, `{{ }}` or `:=`, which mean something else to R's own evaluator.
.injects_code <- function(code) {
  if (!is.call(code)) {
    return(FALSE)
  }
  name <- .called_name(code)
  doubled <- name %in% c("!", "{") && length(code) == 2 && .called_name(code[[2]]) == name
  doubled || name == ":=" || any(vapply(as.list(code), .injects_code, NA))
}

# The code with what only a data mask can answer turned into calls of the functions of masks.R.
.masked_code <- function(code) {
  if (!is.call(code)) {
    return(code)
  }
  name <- .called_name(code)
  if (name %in% c("n", "row_number", "cur_group_id") && length(code) == 1) {
    return(call(".in_group", .head_function(code)))
  }
  pronoun <- if (name %in% c("$", "[[") && length(code) == 3 && is.name(code[[2]])) code[[2]]
  reader <- c(.data = ".from_data", .env = ".from_scope")[as.character(pronoun)]
  if (isTRUE(!is.na(reader)) && !is.call(code[[3]])) {
    key <- as.character(code[[3]])
    return(call(reader, if (name == "[[" && is.name(code[[3]])) call(".from_scope", key) else key))
  }
  for (k in which(vapply(as.list(code), is.call, NA))) code[[k]] <- .masked_code(code[[k]])
  code
}

.has_pronoun <- function(code) any(c(".data", ".env") %in% all.names(code))

.tidy_label <- function(code) getExportedValue("rlang", "as_label")(code)

# The argument of a call of desc(), or NULL.
.descending_code <- function(code) if (.called_name(code) == "desc" && length(code) == 2) code[[2]]

.is_recent_dplyr <- function() package_version(getNamespaceVersion("dplyr")) >= "1.1.0"

# Releases of dplyr differ in how they order strings, so it is asked.
.dplyr_ranks <- function(strings, for_groups) {
  distinct <- dplyr::tibble(key = unique(strings[!is.na(strings)]))
  key <- as.name("key")
  sorted <- if (for_groups) dplyr::count(distinct, !!key) else dplyr::arrange(distinct, !!key)
  match(strings, sorted$key)
}

# The variables outside the data frame that a selection of columns reads. NA among them stands for
# something that is not supported.
.selection_variables <- function(code, columns) {
  name <- .called_name(code)
  within <- function(columns) unlist(lapply(as.list(code)[-1], .selection_variables, columns))
  helpers <- c(
    "everything", "last_col", "starts_with", "ends_with", "contains", "matches", "num_range",
    "all_of", "any_of", "paste", "paste0"
  )
  tests <- paste0("is.", c("numeric", "double", "integer", "logical", "character", "factor"))
  if (!is.call(code)) {
    if (is.name(code)) setdiff(as.character(code), c(columns, ""))
  } else if (name %in% c("c", ":", "-", "!", "&", "|", "(") && !.injects_code(code)) {
    within(columns)
  } else if (name %in% helpers) {
    within(NULL)
  } else if (name != "where" || length(code) != 2 || !deparse1(code[[2]]) %in% tests) {
    NA_character_
  }
}

# The positions that dplyr's `verb` picks, with their new names. It runs on a frame with no rows,
# whose columns are of these `kinds`, and sees the variables in `values`.
.selected_positions <- function(verb, codes, kinds, values) {
  if (anyNA(kinds) && any(vapply(codes, function(code) "where" %in% all.names(code), NA))) {
    return(NULL)
  }
  column <- function(kind, k) {
    empty <- if (kind %in% "factor") factor() else vector(if (is.na(kind)) "double" else kind)
    structure(empty, position = k)
  }
  frame <- list2DF(Map(column, kinds, seq_along(kinds)))
  scope <- list2env(as.list(values), parent = baseenv())
  result <- eval(as.call(c(getExportedValue("dplyr", verb), list(frame), codes)), scope)
  vapply(if (is.list(result)) result else list(result), attr, 0L, "position")
}

# The parts of a call of across(), or NULL unless it has a form that is supported.
.across_parts <- function(code) {
  signature <- function(.cols, .fns, ..., .names, .unpack) NULL
  parts <- as.list(match.call(signature, code, expand.dots = FALSE))[-1]
  pattern <- parts[[".names"]]
  if (!".unpack" %in% names(parts) && (is.null(pattern) || is.character(pattern))) {
    if (is.null(parts[[".cols"]])) parts[[".cols"]] <- quote(everything())
    parts
  }
}

# The code for each column that across() makes of these `columns`, by name. NULL if that can't be.
.across_codes <- function(parts, columns) {
  listed <- .called_name(parts[[".fns"]]) == "list"
  functions <- if (listed) as.list(parts[[".fns"]])[-1] else list(parts[[".fns"]])
  tags <- if (is.null(names(functions))) character(length(functions)) else names(functions)
  tags <- ifelse(tags == "", seq_along(tags), tags)
  pattern <- c(parts[[".names"]], if (listed) "{.col}_{.fn}" else "{.col}")[[1]]
  filled <- function(text, key, value) {
    for (form in sprintf(c("{.%s}", "{%s}"), key)) text <- gsub(form, value, text, fixed = TRUE)
    text
  }
  codes <- list()
  for (j in seq_along(columns)) {
    for (k in seq_along(functions)) {
      f <- functions[[k]]
      if (is.name(f)) f <- call(".from_scope", as.character(f))
      code <- call(".from_data", columns[[j]])
      if (!is.null(f)) code <- as.call(c(call(".as_function", f), code, parts[["..."]]))
      label <- filled(filled(pattern, "col", names(columns)[[j]]), "fn", tags[[k]])
      codes <- c(codes, stats::setNames(list(code), label))
    }
  }
  if (!any(grepl("{", names(codes), fixed = TRUE)) && !anyDuplicated(names(codes))) codes
}

.parameter_columns <- function(labels) sub("denom", "den", make.names(labels), fixed = TRUE)
