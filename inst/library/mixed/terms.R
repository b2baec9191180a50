# The random terms of a mixed model. Each has:
#
#   name, text   of its grouping, and of the whole term
#   z, effects   its design, and the names of the columns
#   codes        the group of each observation, from 1 to `count`. `used` says which groups occur.
#   factors      the factors whose combinations the groups are. Their code is in `labels`, and in
#                one string in `key`.
#   layout, codings   of its design, as in a frame

.combined_codes <- function(factors) {
  first <- .field(factors, 1L)
  if (.size(factors) == 1L) {
    return(list(codes = as.integer(first), count = nlevels(first)))
  }
  cells <- 0
  for (f in factors) cells <- cells * nlevels(f) + (as.integer(f) - 1)
  distinct <- .distinct(cells)
  list(codes = match(cells, distinct), count = length(distinct))
}

.random_design <- function(model, term) {
  design <- .design_for(model, term$effects)
  z <- design$x
  if (!.known(colnames(z)) || .absent(colnames(z))) {
    .refuse("A random term needs effects that are the same in every task.")
  }
  factors <- lapply(model$variables[match(term$labels, model$names)], as.factor)
  groups <- .combined_codes(factors)
  list(
    name = term$name, text = term$text, key = toString(term$labels), z = z, effects = colnames(z),
    codes = groups$codes, count = groups$count, used = tabulate(groups$codes, groups$count) > 0L,
    factors = factors, labels = term$labels, layout = design$layout, codings = design$codings
  )
}

# The frame of the fixed effects, with the `random` terms. `parts` comes from .mixed_model().
.mixed_frame <- function(formula, data, given, parts) {
  if (.absent(parts)) .refuse("That form of random term is not supported.")
  if (identical(given$na.action, "na.pass")) .refuse("A mixed model can't keep missing values.")
  model <- .model_data(formula, data, given, parts$all)
  if (model$n == 0L) stop("0 (non-NA) cases")
  frame <- .frame_from(model, parts$fixed, .design_for(model, parts$fixed, given$contrasts))
  if (length(frame$layout$terms) == 0L && !frame$layout$intercept) {
    .refuse("The model needs a fixed effect.")
  }
  frame$random <- lapply(.unrolled(length(parts$random)), function(k) {
    .random_design(model, parts$random[[k]])
  })
  frame$fixed <- parts$fixed
  frame
}

.each_term <- function(terms, f) unlist(lapply(terms, f))
.term_widths <- function(terms) .each_term(terms, function(term) length(term$effects))
.group_counts <- function(terms) .each_term(terms, function(term) sum(term$used))

# The names of the groups of some `factors`, at the observations `rows`.
.group_names <- function(factors, rows, sep) {
  labels <- lapply(factors, function(f) as.character(f[rows]))
  if (.size(labels) == 1L) .field(labels, 1L) else do.call(paste, c(labels, sep = sep))
}

# The names of the groups of a term that occur.
.level_names <- function(term, sep) {
  used <- .usually(term$used)
  if (.size(term$factors) == 1L) {
    .where(levels(.field(term$factors, 1L)), used)
  } else {
    .group_names(term$factors, match(seq_len(term$count), term$codes), sep)
  }
}
