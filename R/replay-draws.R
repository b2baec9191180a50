# The random functions of tasks, for R's interpreter. They are the definitions of inst/library, run
# over the device's samplers as src/host builds them, so they check, draw and recycle as tasks do.

# The random function called `name`, which draws from `stream` and moves it on. That is an
# environment with the `state` of a task's stream, and whether the task computes in `double`.
host_random_function <- function(name, stream) {
  force(name)
  delayedAssign("library", host_library(stream$double))
  function(...) {
    # As in a compiled task, the arguments make their own draws first, from left to right. No
    # random function has more than four.
    has_s4 <- (!missing(..1) && isS4(..1)) | (!missing(..2) && isS4(..2)) |
      (!missing(..3) && isS4(..3)) | (!missing(..4) && isS4(..4))
    library$stream <- stream
    if (has_s4) {
      return(do.call(library[[name]], lapply(list(...), array_on_host), quote = TRUE))
    }
    library[[name]](...)
  }
}

# replicateGpu() within a task, whose rounds draw from substreams as in inst/library/apply.R.
host_replicate <- function(stream) {
  function(n, expr, simplify = "array", ...) {
    check_count(n, "n", max = max_length)
    check_simplify(simplify, "simplify")
    task <- expression_task(substitute(expr), parent.frame())
    parent <- draw_on_host(stream$state, "unif", 1, 0, 0, TRUE)[[2L]]
    on.exit(stream$state <- parent)
    fork <- state_from_fork(parent)
    values <- lapply(seq_len(n), function(round) {
      stream$state <- later_stream(fork, round - 1)
      task(round)
    })
    simplified_list(values, simplify)
  }
}

array_on_host <- function(x) if (is_garray(x)) as.vector(x) else x

# An environment with the library's random functions and their helpers, for each precision.
host_library <- local({
  in_double <- in_float <- NULL
  function(double) {
    if (double) {
      if (is.null(in_double)) in_double <<- new_host_library(TRUE)
      in_double
    } else {
      if (is.null(in_float)) in_float <<- new_host_library(FALSE)
      in_float
    }
  }
})

# Any other name in a definition means R's own function. Each is translated at its first use.
new_host_library <- function(double) {
  library <- new.env(parent = asNamespace("stats"))
  list2env(host_primitives(library, double), library)
  table <- language()$table
  wanted <- lengths(table$definition) > 0 & !table$name %in% names(library) &
    (startsWith(table$name, ".") | table$name %in% functions_with("draws"))
  bind <- function(name, definition) {
    force(definition)
    delayedAssign(name, host_definition(definition, library, double), assign.env = library)
  }
  Map(bind, table$name[wanted], table$definition[wanted])
  library
}

# The primitives that are too long to be written into their callers, as `inline_forms` are.
host_primitives <- function(library, double) {
  draw <- function(name, n, a = 0, b = 0) {
    stream <- library$stream
    drawn <- draw_on_host(stream$state, name, n, a, b, double)
    stream$state <- drawn[[2L]]
    drawn[[1L]]
  }
  list(
    .draw = draw,
    .seed = function(seed) {
      library$stream$state <- state_from_seed(as.integer(seed))
      invisible()
    },
    .extent = function(n) if (n <= .Machine$integer.max) as.integer(n) else trunc(n),
    .retag = function(x, tag) if (tag == 2L) as.integer(x) else x,
    .set = function(x, ...) `attributes<-`(x, list(...)),
    .select = select_on_host,
    .refuse = function(reason) abort("unsupported", paste("a task can't make this draw.", reason)),
    .refuse_task = function(...) abort(c("unsupported", "task"), paste0(...)),
    stop = function(...) abort("task", paste0(...)),
    pi = if (double) pi else rounded_to_float(pi),

    # These two take the place of helpers that loop over single elements, which is slow in R.
    .uniform_positions = function(n, size, independent) {
      if (independent) {
        return(as.integer(draw("index", size, n)))
      }
      dealt <- deal_on_host(library$stream$state, n, size)
      library$stream$state <- dealt[[2L]]
      dealt[[1L]]
    },
    .weighted_positions = function(totals, n, size) {
      targets <- draw("unif", size) * totals[[n]]
      if (!double) targets <- rounded_to_float(targets)
      if (size == 1L) {
        return(1L + sum(totals < targets))
      }
      1L + findInterval(targets, totals, left.open = TRUE)
    }
  )
}

select_on_host <- function(test, yes, no) {
  sizes <- c(length(test), length(yes), length(no))
  if (all(sizes == 1L)) {
    return(if (!is.na(test) && test) yes else no)
  }
  n <- if (min(sizes) == 0L) 0L else max(sizes)
  value <- rep(yes, length.out = n)
  if (anyNA(test) || !all(test)) {
    others <- rep(is.na(test) | !test, length.out = n)
    value[others] <- rep(no, length.out = n)[others]
  }
  value
}
