#' R's functions that the package masks for device arrays
#'
#' These functions of base R and stats can't be given methods, so the package exports functions
#' with their names and arguments. Without a device array they call R's, and give its results. A
#' call with a prefix, such as `stats::pnorm(x)`, or one inside another package, gets R's own.
#'
#' @section Elementwise functions:
#' The density, probability and quantile functions of stats, [atan2()], [beta()], [lbeta()],
#' [choose()], [lchoose()], [bitwAnd()], [bitwOr()] and [bitwXor()] give a device array if any
#' argument is one. See [elementwiseGpu()] for how they run. What neither an array nor a task can
#' compute, R computes on a copy.
#'
#' @section Other functions:
#' * [match()] and `%in%` give a device array if `x` is one.
#' * [apply()] runs `FUN` on the rows or columns of a `gmatrix` as [tasks][sapplyGpu], if it
#'   compiles and draws no random numbers, and otherwise on a copy. The result is on the host.
#' * [fft()] and [mvfft()] work on a copy, since there are no complex device arrays.
#' * [is.logical()], [is.integer()], [is.double()] and [is.vector()] answer as for `h(x)`.
#'
#' @return As in R.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(c(-1, 0, 2))
#' plogis(x, scale = 2)
#' x %in% 0:1
#' @name garray-masks
#' @eval c(
#'   paste("@aliases", paste(names(masks), collapse = " ")),
#'   paste("@rawNamespace", paste0("export(\"", names(masks), "\")", collapse = "\n"))
#' )
NULL

masked_laws <- c(
  "beta", "binom", "cauchy", "chisq", "exp", "f", "gamma", "geom", "hyper", "lnorm", "logis",
  "nbinom", "norm", "pois", "signrank", "t", "unif", "weibull", "wilcox"
)

masked_elementwise <- c(
  paste0(c("d", "p", "q"), rep(masked_laws, each = 3)), "ptukey", "qtukey",
  "atan2", "beta", "lbeta", "choose", "lchoose", "bitwAnd", "bitwOr", "bitwXor"
)

# The arguments of R's distribution functions that hold options and not data.
distribution_flags <- c("log", "lower.tail", "log.p")

# A function with the arguments of R's function `name`. If one of its `data` has a class, the call
# goes to call_masked(). The body is written out, so that other calls lose very little time.
new_mask <- function(name, method, data = NULL, ordinary = NULL) {
  package <- if (base::exists(name, baseenv(), inherits = FALSE)) "base" else "stats"
  arguments <- formals(args(getExportedValue(package, name)))
  test <- function(x) bquote(is.object(.(x)))
  if (is.null(data)) {
    data <- setdiff(names(arguments), distribution_flags)
    test <- function(x) bquote(!missing(.(x)) && is.object(.(x)))
  }
  tests <- lapply(lapply(data, as.name), test)
  if (is.null(ordinary)) {
    own <- call("::", as.name(package), as.name(name))
    ordinary <- forwarding_call(own, names(arguments), tested_for_missing(names(arguments)))
  }
  has_class <- Reduce(function(a, b) call("||", a, b), tests)
  values <- as.call(c(quote(list), lapply(data, given_or_null)))
  body <- bquote({
    if (.(has_class) && needs_method(.(name), .(values))) {
      return(call_masked(.(name), .(as.name(method)), environment()))
    }
    .(ordinary)
  })
  as.function(c(arguments, body), topenv())
}

given_or_null <- function(name) bquote(if (!missing(.(as.name(name)))) .(as.name(name)))

# Another package that the mask hides may have methods for the class, as bit64 has for match().
needs_method <- function(name, values) {
  for (x in values) {
    if (isS4(x) || is_uncommon(x) && is_hiding(name)) {
      return(TRUE)
    }
  }
  FALSE
}

is_uncommon <- function(x) is.object(x) && !inherits(x, c("factor", "data.frame", "table", "Date"))

is_hiding <- function(name) !identical(hidden_function(name), own_function(name))

# R's functions treat these differently when they are given, even with their default value.
tested_for_missing <- function(arguments) {
  both <- c("rate", "scale")
  intersect(arguments, c("ncp", if (setequal(intersect(arguments, both), both)) both))
}

# A call of `f` that passes on the `arguments`, except those of `optional` that are missing.
forwarding_call <- function(f, arguments, optional) {
  if (length(optional) == 0) {
    return(as.call(c(f, sapply(arguments, as.name))))
  }
  call(
    "if", call("missing", as.name(optional[1])),
    forwarding_call(f, setdiff(arguments, optional[1]), optional[-1]),
    forwarding_call(f, arguments, optional[-1])
  )
}

# Calls `method(name, given)` with the arguments that the mask in `frame` was given. An object
# of another package goes to the function that the mask hides.
call_masked <- function(name, method, frame) {
  is_given <- function(argument) !eval(call("missing", as.name(argument)), frame)
  given <- mget(Filter(is_given, names(formals(get(name, topenv())))), frame)
  if (any_garray(given)) method(name, given) else do.call(hidden_function(name), given, TRUE)
}

hidden_function <- function(name) {
  place <- base::match("package:clmonte", search())
  below <- if (!is.na(place)) get0(name, as.environment(place + 1), "function")
  if (is.null(below)) own_function(name) else below
}

# The methods that take such a name and list.

on_copies <- function(name, given) {
  do.call(own_function(name), lapply(given, h), TRUE)
}

on_sample <- function(name, given) {
  on_copies(name, replace(given, "x", list(empty_like(given$x))))
}

# A host object of no elements with the type of `x`, which is a matrix if `x` is.
empty_like <- function(x) {
  values <- vector(sub("single", "double", garray_type(x)))
  if (is.null(x@shape)) values else matrix(values, 0, 0)
}

masks <- c(
  sapply(masked_elementwise, new_mask, "elementwise_anyhow"),
  sapply(c("fft", "mvfft"), new_mask, "on_copies", "z"),
  sapply(c("is.logical", "is.integer", "is.double", "is.vector"), new_mask, "on_sample", "x"),
  match = new_mask("match", "match_arrays", c("x", "table")),
  `%in%` = new_mask("%in%", "match_arrays", c("x", "table"), quote(base::match(x, table, 0L) > 0L)),
  apply = function(X, MARGIN, FUN, ..., simplify = TRUE) {
    FUN <- match.fun(FUN)
    if (isS4(X) && is_garray(X)) {
      return(apply_on_device(X, MARGIN, FUN, ..., simplify = simplify))
    }
    own <- if (isS4(X)) hidden_function("apply") else base::apply
    if (missing(simplify)) {
      return(own(X, MARGIN, FUN, ...))
    }
    own(X, MARGIN, FUN, ..., simplify = simplify)
  }
)

list2env(masks, environment())
