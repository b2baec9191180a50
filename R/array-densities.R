#' Densities and normal probabilities on the device
#'
#' These compute [dnorm()] and its kin elementwise, and are fused like any
#' [other operation][garray-operators]. Each argument may be on the host or on a device.
#'
#' @param x,q,p,mean,sd,min,max,shape,rate,scale,shape1,shape2,size,prob,lambda As in R. As in
#'   gmatrix, `gpnorm()` also calls its first argument `p`, and `gqnorm()` calls it `q`.
#' @param log,log.p,lower.tail As in R.
#' @param ncp Must be 0.
#' @param warn Ignored: the tails are as accurate as the rest.
#' @param type `"double"` or `"single"`, or a first letter.
#' @return A [gvector or gmatrix][garray-class].
#' @examplesIf nrow(listContexts()) > 0
#' sum(gdnorm(grnorm(1000), log = TRUE))
#' gqnorm(c(0.025, 0.975))
#' @export
gdnorm <- function(x, mean = 0, sd = 1, log = FALSE, type = "d") {
  distribution("dnorm", list(x, mean, sd), list(log = log), type)
}

#' @rdname gdnorm
#' @export
gpnorm <- function(q, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE, warn = TRUE, type = "d",
                   p) {
  if (!missing(p)) {
    return(call_renamed("p", "q"))
  }
  distribution("pnorm", list(q, mean, sd), list(lower.tail = lower.tail, log.p = log.p), type)
}

#' @rdname gdnorm
#' @export
gqnorm <- function(p, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE, warn = TRUE, type = "d",
                   q) {
  if (!missing(q)) {
    return(call_renamed("q", "p"))
  }
  distribution("qnorm", list(p, mean, sd), list(lower.tail = lower.tail, log.p = log.p), type)
}

#' @rdname gdnorm
#' @export
gdunif <- function(x, min = 0, max = 1, log = FALSE, type = "d") {
  distribution("dunif", list(x, min, max), list(log = log), type)
}

#' @rdname gdnorm
#' @export
gdgamma <- function(x, shape, rate = 1, scale = 1 / rate, log = FALSE, type = "d") {
  check_rate_or_scale(!missing(rate), !missing(scale))
  distribution("dgamma", list(x, shape, scale), list(log = log), type)
}

#' @rdname gdnorm
#' @export
gdbeta <- function(x, shape1, shape2, ncp = 0, log = FALSE, type = "d") {
  check_central(ncp)
  distribution("dbeta", list(x, shape1, shape2), list(log = log), type)
}

#' @rdname gdnorm
#' @export
gdbinom <- function(x, size, prob, log = FALSE, type = "d") {
  distribution("dbinom", list(x, size, prob), list(log = log), type)
}

#' @rdname gdnorm
#' @export
gdpois <- function(x, lambda, log = FALSE, type = "d") {
  distribution("dpois", list(x, lambda), list(log = log), type)
}

distribution <- function(name, operands, flags, type) {
  type <- match_real_type(type)
  for (flag in names(flags)) {
    check_flag(flags[[flag]], flag)
  }
  if (!any_garray(operands)) {
    operands[[1]] <- to_device(operands[[1]], "x", type)
  }
  operands <- lapply(operands, function(x) if (is_garray(x)) convertType(x, type) else x)
  apply_function(name, c(operands, flags))
}

# Calls the calling function again, with one argument under another name. None may have been used.
call_renamed <- function(from, to) {
  caller <- parent.frame(2)
  call <- match.call(function(...) NULL, sys.call(sys.parent()), envir = caller)
  names(call)[names(call) == from] <- to
  eval(call, caller)
}
