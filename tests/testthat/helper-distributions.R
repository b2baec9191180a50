laws <- c(
  "unif", "norm", "exp", "lnorm", "gamma", "beta", "chisq", "t", "f", "binom", "pois", "geom",
  "nbinom", "nbinom_mu", "weibull", "cauchy", "logis"
)
count_laws <- c("binom", "pois", "geom", "nbinom", "nbinom_mu")

# The call of a law's r, d, p or q function, with parameters `a` and, if it has two, `b`.
law_call <- function(letter, law, first, ...) {
  parameters <- switch(law,
    exp = , chisq = , t = , pois = , geom = alist(a),
    gamma = alist(a, scale = b),
    nbinom_mu = alist(a, mu = b),
    alist(a, b)
  )
  as.call(c(as.name(paste0(letter, sub("_mu", "", law))), first, parameters, ...))
}

# Runs calls[[law]] on the device for each row of `cases`, whose other columns the calls refer to.
# An `if` chain lets a single kernel serve every law.
run_cases <- function(calls, cases) {
  branch <- function(k, otherwise) call("if", call("==", quote(law), k), calls[[k]], otherwise)
  chain <- Reduce(branch, seq_along(calls)[-length(calls)], calls[[length(calls)]], right = TRUE)
  reads <- lapply(names(cases), function(name) bquote(.(as.name(name)) <- cases[[.(name)]][i]))
  task <- function(i) NULL
  body(task) <- as.call(c(quote(`{`), reads, chain))
  # Kernels are specialised to the ranges of their data, so padding gives all cases the same range.
  n <- nrow(cases)
  cases <- lapply(cases, function(column) {
    padding <- switch(typeof(column),
      double = c(NA, -Inf, Inf, 0.5), logical = c(TRUE, FALSE), integer = seq_along(calls)
    )
    c(column, rep_len(padding, 300))
  })
  suppressWarnings(sapplyGpu(seq_len(n + 300), task))[seq_len(n)]
}

# A law's d, p or q function in R.
on_host <- function(letter, law, x, a, b, lower = TRUE, log = FALSE) {
  flags <- if (letter == "d") list(log = log) else list(lower.tail = lower, log.p = log)
  suppressWarnings(eval(law_call(letter, law, quote(x), flags)))
}
