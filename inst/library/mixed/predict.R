# Predictions of mixed models.

# The groups of a term for other data, with NA for one that the fit lacks.
.new_codes <- function(frame, term, newdata) {
  model <- frame$model
  old <- new <- 0
  for (k in .unrolled(length(term$labels))) {
    f <- term$factors[[k]]
    code <- model$expressions[[match(term$labels[[k]], model$names)]]
    value <- .evaluate(code, newdata, model$formula)
    old <- old * nlevels(f) + (as.integer(f) - 1)
    new <- new * nlevels(f) + (match(value, levels(f)) - 1)
  }
  .take(term$codes, match(new, old))
}

# What the frame's term `number` adds to each prediction. A new group adds `unknown()`.
.term_predictions <- function(state, number, newdata, unknown) {
  frame <- state$frame
  term <- frame$random[[number]]
  z <- term$z
  codes <- term$codes
  if (!.absent(newdata)) {
    new <- .new_variables(frame$model, term$layout$used, newdata)
    z <- .design(term$layout, new$variables, term$codings, new$n)$x
    codes <- .new_codes(frame, term, newdata)
  }
  effects <- .term_effects(state, number)
  total <- 0
  for (k in .unrolled(length(effects))) total <- total + .col(z, k) * .take(effects[[k]], codes)
  .select(is.na(codes), if (anyNA(codes)) unknown() else 0, total)
}

# The linear predictor with the terms of these `numbers`, and the design `at` which it is.
.mixed_predictor <- function(state, newdata, numbers, unknown) {
  at <- if (.absent(newdata)) state$frame else .new_design(state$frame, newdata)
  values <- .plus_offset(.linear_predictor(state$found$fit, at$x), at$offset)
  for (number in as.list(numbers)) {
    values <- values + .term_predictions(state, number, newdata, unknown)
  }
  list(values = values, at = at)
}

declare(predict.merMod, effects = "none", classes = c(fits, frames, "formula"))
predict.merMod <- function(object, newdata = NULL, re.form = NULL, type = "link",
                           allow.new.levels = FALSE) {
  state <- .state_of(object)
  without <- !.absent(re.form)
  if (without && !.has_no_effects(if (.is_formula(re.form) || .known(re.form)) .code(re.form))) {
    .refuse("`re.form` must be NULL, NA or `~0`.")
  }
  if ((without || !.absent(newdata)) && !.absent(state$frame$model$offset)) {
    .refuse("Write the offset in the formula.")
  }
  numbers <- if (!without) seq_along(state$frame$random)
  found <- .mixed_predictor(state, newdata, numbers, function() {
    if (!allow.new.levels) stop("new levels detected in newdata")
    0
  })
  as_mean <- .choice(type, c("link", "response")) == "response"
  .by_observation(found$at, if (as_mean) .mixed_mean(state, found$values) else found$values)
}
