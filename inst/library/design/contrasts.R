# How a categorical variable becomes columns (Chambers and Hastie 1992, Statistical Models in S,
# section 2.3).

declare(
  contr.treatment, contr.sum, contr.helmert, contr.poly, contr.SAS, contrasts,
  effects = "none"
)

# The levels that occur in a categorical variable, or NULL for a numeric one.
.model_levels <- function(variable, drop = TRUE) {
  if (.type(variable) == "logical") {
    return(c("FALSE", "TRUE"))
  }
  if (!is.factor(variable) && .type(variable) != "character") {
    return(NULL)
  }
  keeps <- is.factor(variable) && (!drop || .holds(tabulate(variable, nlevels(variable)) > 0L))
  if (keeps) levels(variable) else levels(factor(variable))
}

# A contrast as a matrix, or as the name of one of R's functions.
.checked_contrast <- function(contrast, levels) {
  if (.type(contrast) == "closure") {
    name <- .name_of(contrast)
    contrast <- if (startsWith(name, "contr.")) name else contrast(length(levels))
  }
  own <- c("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")
  if (!.known(contrast) || is.character(contrast) && !contrast %in% own) {
    .refuse("The contrasts must be R's own, or a matrix that is the same in every task.")
  }
  contrast
}

# The `levels` of a variable and its `contrast`, or NULL if it is numeric. `whole` is the variable
# before any observations were left out, and `chosen` the contrast that an argument gives it.
.coding <- function(variable, whole, chosen, drop) {
  levels <- .model_levels(variable, drop)
  if (.absent(levels)) {
    if (!.absent(chosen)) stop("contrasts apply only to factors")
    return(NULL)
  }
  own <- .attr(whole, "contrasts")
  if (.absent(chosen) && !.absent(own)) {
    if (.size(levels) != nlevels(whole)) .refuse_task("a factor with contrasts has an empty level")
    levels <- levels(whole)
  }
  contrast <- .either(chosen, .either(own, .default_contrast(is.ordered(whole))))
  list(levels = levels, contrast = .checked_contrast(contrast, levels), declared = levels(whole))
}

# The contrasts of a factor whose levels only the task knows, at each of the `codes`.
.varying_contrasts <- function(codes, coding) {
  if (!is.character(coding$contrast)) .refuse("A matrix of contrasts needs levels that all occur.")
  fixed <- .known(coding$declared) && !.absent(coding$declared)
  most <- if (fixed) max(length(coding$declared), 2L) else 20L
  k <- .size(coding$levels)
  if (k > most) .refuse_task("so many levels must be fixed, with `factor(x, levels = )`")
  table <- .contrast_table(coding$contrast, most)
  grid <- .grid(.size(codes), k - 1L)
  at <- .at(table$starts, k) + .at(codes, grid$row) + (grid$column - 1L) * k
  list(data = .take(table$values, at), labels = .at(table$labels, .positions(k - 1L)))
}

# The columns of a categorical variable, one after another, and what their `labels` end in.
.contrast_columns <- function(codes, coding, all_levels) {
  levels <- coding$levels
  contrast <- coding$contrast
  if (all_levels || is.character(contrast) && contrast %in% c("contr.treatment", "contr.SAS")) {
    used <- seq_along(levels)
    if (!all_levels) used <- seq_len(length(levels) - 1L) + (contrast == "contr.treatment")
    list(data = .real(.bare(outer(codes, used, "=="))), labels = levels[used])
  } else if (.known(levels)) {
    matrix <- .contrast_matrix(contrast, levels)
    list(data = .bare(matrix$values[codes, , drop = FALSE]), labels = matrix$labels)
  } else {
    .varying_contrasts(codes, coding)
  }
}

declare(`contrasts<-`, effects = "calls", classes = factors, dims = 2)
`contrasts<-` <- function(x, value) {
  if (!is.factor(x) || !.known(levels(x))) .refuse("It needs a factor with fixed levels.")
  if (.type(value) == "closure") value <- value(nlevels(x))
  if (!.known(value)) .refuse("The contrasts must be the same in every task.")
  if (.known(x)) {
    .with_known_contrasts(x, value)
  } else {
    .set(x, contrasts = .contrasts_attribute(levels(x), value))
  }
}

declare(C, effects = "calls", classes = factors, dims = 2, lazy = "contr")
C <- function(object, contr) {
  name <- .symbol_name(.code(.thunk(contr)))
  is_short <- name %in% c("treatment", "sum", "helmert", "poly", "SAS")
  `contrasts<-`(object, if (is_short) paste0("contr.", name) else contr)
}
