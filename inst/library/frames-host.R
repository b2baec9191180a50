# What R itself works out for data frames and groups: their names, and all that is known.

.in_r_frame <- function(parts, check_names, as_factors) {
  do.call(data.frame, c(parts, list(check.names = check_names, stringsAsFactors = as_factors)))
}

# The name of a column that only has its code.
.column_tag <- function(code) {
  deparse(if (is.call(code) && identical(code[[1]], quote(I))) code[[2]] else code)[[1]]
}

# The text of the first argument of a call of the function `name`. NULL if `code` is another call.
.first_argument_text <- function(code, name) {
  if (.callee(code) == name && !identical(code[[2]], quote(...))) {
    deparse1(match.call(function(x, ...) NULL, code)$x)
  }
}

# The names of the columns that an argument `tag` of data.frame() gives.
.piece_names <- function(tag, own, count) {
  if (count == 1) {
    return(if (is.null(own)) tag else own)
  }
  if (is.null(own)) own <- as.character(seq_len(count))
  if (nzchar(tag)) sprintf("%s.%s", tag, own) else own
}

.column_names <- function(labels, check) {
  labels <- ifelse(nzchar(labels), labels, paste0("Var.", seq_along(labels)))
  if (check) make.names(labels, unique = TRUE) else labels
}

.matrix_column_names <- function(own, count) {
  names(as.data.frame(matrix(NA, 1, count, dimnames = list(NULL, own))))
}

.table_column_names <- function(titles, rank, response) {
  model <- array(0, rep(1, rank), stats::setNames(rep(list("level"), rank), titles))
  names(as.data.frame(as.table(model), responseName = response))
}

.are_distinct_names <- function(labels) {
  is.character(labels) && !anyNA(labels) && anyDuplicated(labels) == 0 && any(nzchar(labels))
}

.row_names_at <- function(labels, at) {
  rownames(data.frame(row = seq_along(labels), row.names = labels)[at, , drop = FALSE])
}

# The variables that `code` has assigned when it ends, after those `made` so far, in their order.
# `unsure` are those that it may not have.
.assigned_variables <- function(code, state = list(made = NULL, unsure = NULL)) {
  if (!is.call(code) || .callee(code) %in% c("function", "~", "local", "quote", "with")) {
    return(state)
  }
  after <- function(parts, state) {
    for (part in Filter(is.call, parts)) state <- .assigned_variables(part, state)
    state
  }
  assigning <- function(target, state) {
    while (is.call(target)) target <- target[[2]]
    name <- as.character(target)
    list(made = union(state$made, name), unsure = setdiff(state$unsure, name))
  }
  parts <- as.list(code)[-1]
  switch(.callee(code),
    `<-` = ,
    `=` = assigning(parts[[1]], after(parts[2], state)),
    `for` = after(parts[3], assigning(parts[[1]], after(parts[2], state))),
    `if` = ,
    `while` = ,
    `&&` = ,
    `||` = ,
    switch = ,
    ifelse = {
      state <- after(parts[1], state)
      arms <- lapply(seq_along(parts)[-1], function(k) after(parts[k], state))
      if (.callee(code) != "if" || length(arms) == 1) arms <- c(arms, list(state))
      made <- unique(unlist(lapply(arms, `[[`, "made")))
      sure <- Reduce(intersect, lapply(arms, function(arm) setdiff(arm$made, arm$unsure)))
      list(made = made, unsure = setdiff(made, sure))
    },
    after(parts, state)
  )
}

# For within(): code that runs `code` and gives a list of the `columns` and of the new variables,
# the latest first. Those that a line removes with rm() are NULL. NULL if that can't be told.
.within_code <- function(code, columns) {
  lines <- if (.callee(code) == "{") as.list(code)[-1] else list(code)
  state <- list(made = columns, unsure = NULL)
  removes <- vapply(lines, .callee, "") %in% c("rm", "remove")
  for (k in seq_along(lines)) {
    if (removes[[k]]) {
      gone <- as.list(lines[[k]])[-1]
      if (!is.null(names(gone)) || any(lengths(gone) > 1)) {
        return(NULL)
      }
      gone <- vapply(gone, as.character, "")
      if (any(gone %in% unlist(lapply(lines[-seq_len(k)], all.names)))) {
        return(NULL)
      }
      state <- lapply(state, setdiff, gone)
    } else {
      state <- .assigned_variables(lines[[k]], state)
    }
  }
  if (length(state$unsure) == 0) {
    all <- c(columns, rev(setdiff(state$made, columns)))
    values <- lapply(stats::setNames(nm = all), function(x) if (x %in% state$made) as.name(x))
    as.call(c(quote(`{`), lines[!removes], as.call(c(quote(base::list), values))))
  }
}

# The places of the columns that an argument `by` of merge() names, or NULL.
.key_places <- function(by, columns) {
  at <- if (is.character(by)) match(by, columns) else seq_along(columns)[by]
  if (!anyNA(at) && length(at) == if (is.logical(by)) sum(by) else length(by)) unique(at)
}

.merged_names <- function(x, y, by_x, by_y, suffixes, no_dups) {
  model <- function(columns) stats::setNames(as.data.frame(t(seq_along(columns) * 0)), columns)
  names(merge(model(x), model(y), by.x = by_x, by.y = by_y, suffixes = suffixes, no.dups = no_dups))
}

# The rows of the two frames that merge() joins, if it knows their keys.
.in_r_merged_rows <- function(x, y, all_x, all_y, sort) {
  keys <- paste0("key", seq_along(x))
  numbered <- function(columns, name) {
    frame <- as.data.frame(stats::setNames(columns, keys))
    frame[[name]] <- seq_len(nrow(frame))
    frame
  }
  rows <- merge(numbered(x, "x"), numbered(y, "y"), keys, all.x = all_x, all.y = all_y, sort = sort)
  list(x = rows$x, y = rows$y)
}

# The formula of aggregate(), with a dot on the left written out as the other `columns`.
.aggregated_code <- function(code, columns) {
  if (identical(code[[2]], quote(.))) {
    others <- setdiff(columns, all.vars(code[[3]]))
    code[[2]] <- as.call(c(quote(base::cbind), lapply(others, as.name)))
  }
  as.call(as.list(code))
}

.key_names <- function(tags, count) {
  ifelse(nzchar(c(tags, character(count))[seq_len(count)]), tags, paste0("Group.", seq_len(count)))
}

# The call that R's `method` of the function `name` would record, from the user's. NULL if that is a
# call of another function.
.recorded_call <- function(code, name, method) {
  if (.callee(code) == name && !any(vapply(as.list(code), identical, NA, quote(...)))) {
    code <- match.call(get(method, asNamespace("stats")), code)
    if (method != name) code[[1]] <- as.name(method)
    code
  }
}

.argument_text <- function(call, name) deparse(call[[name]])[[1]]
