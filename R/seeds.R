# The moduli of the generator's two components, once for each word of a state.
state_moduli <- rep(c(2147483647, 2147462579), each = 3)

# A state for the generator, drawn from R's own so that set.seed() governs it.
random_state <- function() {
  sample.int(min(state_moduli) - 1, 6, replace = TRUE)
}

# The rest is about R's own generator, which a task in R reaches through compiled code and through
# R's functions, such as kmeans(). start_streams() seeds it.

# A function that puts both generators back as they are now.
saved_generators <- function() {
  workspace <- globalenv()
  seed <- workspace$.Random.seed
  watched <- is_seed_watched()
  kinds <- if (is.null(seed)) RNGkind()
  state <- task_stream()
  function() {
    set_task_stream(state)
    # Both of these calls leave R's hidden record of the kinds as the user had it.
    if (is.null(seed)) {
      suppressWarnings(do.call(RNGkind, as.list(kinds)))
      drop_seed()
    } else {
      if (!watched) drop_seed()
      workspace$.Random.seed <- seed
      RNGkind()
    }
  }
}

drop_seed <- function() {
  if (exists(".Random.seed", globalenv(), inherits = FALSE)) rm(".Random.seed", envir = globalenv())
}

is_seed_watched <- function() {
  exists(".Random.seed", globalenv(), inherits = FALSE) &&
    bindingIsActive(".Random.seed", globalenv())
}

# Code that saves `.Random.seed` and puts it back, as withr::with_seed() does, means to repeat or to
# protect all draws. So for such code the variable carries the place of the task's stream too, and
# R's own set.seed() reaches that stream.
watch_seed <- function() {
  held <- globalenv()$.Random.seed
  drop_seed()
  makeActiveBinding(".Random.seed", env = globalenv(), function(value) {
    if (missing(value)) {
      return(`attr<-`(held, "stream", task_stream()))
    }
    held <<- value
    if (!is.null(attr(value, "stream"))) {
      set_task_stream(attr(value, "stream"))
    } else if (identical(sys.function(-1), set.seed)) {
      seed <- sys.frame(-1)$seed
      set_task_stream(state_from_seed(if (is.null(seed)) value[[length(value)]] else seed))
    }
  })
}
