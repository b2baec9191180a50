# Code that sees the columns of a frame as variables. A *step* is one argument of a verb, from
# .thunks(): its code with the place where it was written, or else its value.

# The value of `code` among the `columns`. `group` has the `size` and the `id` that n() and its kin
# give, if the verb has those.
.in_mask <- function(code, step, columns, group = NULL) {
  if (.type(step) != "closure") {
    return(step)
  }
  if (.injects_code(code)) .refuse("`!!`, `{{ }}` and `:=` are not supported.")
  code <- .masked_code(code)
  if (.has_pronoun(code)) .refuse("`.data` and `.env` must be followed by a name.")
  mask <- .with_all_named(columns, list(
    .from_data = function(name) {
      if (!.known(name) || !isTRUE(name %in% names(columns))) .refuse("There is no such column.")
      columns[[name]]
    },
    .from_scope = function(name) .outside_mask(name, step),
    .as_function = function(f) .mapper(f),
    .in_group = function(f) {
      switch(if (.absent(group)) "" else .name_of(f),
        `dplyr::n` = group$size,
        `dplyr::row_number` = seq_len(group$size),
        `dplyr::cur_group_id` = group$id,
        f()
      )
    }
  ))
  .evaluate(code, mask, step)
}

.outside_mask <- function(name, step) .evaluate(.as_symbol(name), NULL, step)

declare(`dplyr::n`, `dplyr::cur_group_id`, package = "dplyr", effects = "calls")
`dplyr::n` <- function() .refuse("It must be written within the call of a verb, as in `mutate()`.")
`dplyr::cur_group_id` <- `dplyr::n`

declare(`dplyr::across`, package = "dplyr", effects = "calls", classes = "any", lazy = "...")
`dplyr::across` <- function(...) .refuse("It must be a whole argument of a verb, without a name.")

.step_name <- function(steps, k) if (is.null(names(steps))) "" else names(steps)[[k]]

# The named list of what step k makes, by `compute(code, step)`. across() chooses among `columns`.
.step_columns <- function(steps, k, columns, compute) {
  .columns_from(.field(steps, k), .step_name(steps, k), columns, compute)
}

.columns_from <- function(step, name, columns, compute) {
  code <- .code(step)
  if (name == "" && !.known(code)) .refuse("Name every column.")
  if (name == "" && !.absent(columns) && .is_across(code, step)) {
    parts <- .across_parts(code)
    at <- if (!.absent(parts)) .column_selection("select", list(parts$.cols), list(step), columns)
    codes <- if (!.absent(at)) .across_codes(parts, setNames(names(columns)[at], names(at)))
    if (.absent(codes)) .refuse("That form of `across()` is not supported.")
    values <- lapply(.unrolled(length(codes)), function(j) compute(codes[[j]], step))
    return(.set(values, names = names(codes)))
  }
  value <- compute(code, step)
  if (name == "" && is.data.frame(value)) {
    return(.columns_of(value))
  }
  .set(list(value), names = if (name == "") .tidy_label(code) else name)
}

.is_across <- function(code, step) {
  .called_name(code) == "across" &&
    .name_of(.evaluate(.head_function(code), NULL, step)) == "dplyr::across"
}

# The positions of the `columns` that dplyr's `verb` takes for these `codes`, with their new names.
.column_selection <- function(verb, codes, steps, columns) {
  fixed <- "The columns must be the same in every task."
  values <- list()
  for (k in .unrolled(length(steps))) {
    if (!.known(.field(codes, k))) .refuse(fixed)
    variables <- .selection_variables(.field(codes, k), names(columns))
    if (anyNA(variables)) .refuse("That way to select columns is not supported.")
    for (name in as.list(variables)) {
      values <- .with_named(values, name, .outside_mask(name, .field(steps, k)))
    }
  }
  kinds <- lapply(columns, function(column) {
    if (is.factor(column)) "factor" else if (.known(.tag(column))) typeof(column) else NA_character_
  })
  values <- do.call(list, values)
  at <- if (.known(values)) .selected_positions(verb, do.call(list, codes), unlist(kinds), values)
  if (.absent(at)) .refuse(fixed)
  at
}

.selected_by <- function(verb, steps, x) {
  .column_selection(verb, lapply(steps, function(step) .code(step)), steps, .columns_of(x))
}
