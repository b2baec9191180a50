# Fits and tests. Each is a *record*: a list with R's fields in R's order, made by .record(). A
# field that is not computed is *withheld*: it keeps its place, and reading it is refused.
#
# Two attributes, which R's objects lack, go with some records.
#   .state  what the methods of a fit need. It is lost when a field is replaced, removed or renamed.
#   .order  the places of the fields that R's object has, in R's order. Which fields a fit has
#           depends on the model and the data. Each kind of fit is stored with all that it can have,
#           so that paths with different models can meet.

# In `layout`, strings name the fields that are always there, and `name = flag` one that may be.
.varying_record <- function(layout, ...) {
  labels <- present <- NULL
  for (k in .unrolled(length(layout))) {
    part <- .field(layout, k)
    tag <- names(layout)[[k]]
    labels <- c(labels, if (tag == "") part else tag)
    present <- c(present, if (tag == "") nzchar(part) else part)
  }
  fields <- unique(labels, fromLast = TRUE)
  at <- match(labels, fields)
  .set(.record(fields, ...), .order = if (.known(present)) at[present] else .keep(at, present))
}

.has_order <- function(x) !.absent(.attr(x, ".order"))

# The fields at known places, which are not read. NA gives NULL.
.fields_at <- function(x, at) {
  fields <- list()
  for (k in .unrolled(length(at))) {
    fields <- .set_field(fields, k, if (!is.na(at[[k]])) .peek(x, at[[k]]))
  }
  .set(fields, names = .attr(x, "names")[at])
}

# The list with its fields where R has them.
.laid_out <- function(x) {
  order <- .attr(x, ".order")
  if (.absent(order)) {
    return(x)
  }
  if (!.known(order)) .refuse("Its fields depend on the task. Take each by name, with `$`.")
  .add_attributes(.fields_at(x, order), x, ".order")
}

# A form of the list in which the subscript `i` means what it does in R.
.ready_for <- function(x, i) {
  order <- .attr(x, ".order")
  if (.absent(order) || !.known(i)) {
    return(.laid_out(x))
  }
  same <- if (is.character(i)) {
    .holds(match(i, .attr(x, "names")) %in% order)
  } else {
    is.numeric(i) && isTRUE(all(i >= 1)) && .holds(.pick(order, i) == i)
  }
  if (same) x else .laid_out(x)
}

# A new field leaves a fit as it was, unless it is one that R's methods would use.
.after_adding <- function(x, name) {
  used <- c("weights", "offset", "na.action", "contrasts", "xlevels")
  if (is.character(name) && any(startsWith(name, used))) .set(x, .state = NULL) else x
}

# What the methods of a fit need.
.state_of <- function(object) {
  if (!.has_state(object)) {
    .refuse("It works only on a model that is fitted within the task, and not changed.")
  }
  .attr(object, ".state")
}

.has_state <- function(object) {
  state <- .attr(object, ".state")
  !.absent(state) && .holds(!is.null(state))
}
