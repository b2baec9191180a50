# Declarations of the functions that are defined in C++.

# The forms of src/compiler/forms.cpp, which get their arguments as code.
declare(
  `{`, `(`, `if`, `&&`, `||`, switch, `for`, `while`, `repeat`, `break`, `next`, return, `<-`, `=`,
  `<<-`, `function`, `~`, `::`, missing, nargs, stopifnot, Recall, UseMethod, NextMethod, on.exit,
  quote, substitute,
  effects = "control"
)

# The primitives of src/compiler/object_primitives.cpp.
declare(list, effects = "none", classes = "any", dims = Inf)
declare(do.call, match.fun, effects = "calls", classes = objects, dims = 2)

# Those of src/compiler/condition_primitives.cpp.
declare(
  stop, warning, .refuse_task, .message, .print, .catch, .try, .calling, .restarts, .finally,
  effects = "control", classes = "any", dims = Inf, lazy = "..."
)

# The rows of src/ir/operations.cpp and distributions.cpp.
declare(
  `==`, `!=`, `<`, `<=`, `>`, `>=`, is.na,
  effects = "none", classes = c(vectors, frames), dims = Inf
)
declare(
  `+`, `-`, `*`, `/`, `^`, `%%`, `%/%`, `!`, `&`, `|`, abs, sign, floor,
  ceiling, trunc, sqrt, exp, expm1, log1p, log2, log10, sin, cos, tan, asin, acos, atan, sinh, cosh,
  tanh, asinh, acosh, atanh, cospi, sinpi, tanpi, gamma, lgamma, digamma, trigamma,
  effects = "none", classes = c(numbers, frames), dims = Inf
)
declare(
  xor, is.nan, is.finite, is.infinite, atan2, factorial, lfactorial, beta, lbeta, choose, lchoose,
  effects = "none", classes = numbers, dims = Inf
)
declare(
  dunif, punif, qunif, dnorm, pnorm, qnorm, dexp, pexp, qexp, dlnorm, plnorm, qlnorm, dgamma,
  pgamma, qgamma, dbeta, pbeta, qbeta, dchisq, pchisq, qchisq, dt, pt, qt, df, pf, qf, dbinom,
  pbinom, qbinom, dpois, ppois, qpois, dgeom, pgeom, qgeom, dweibull, pweibull, qweibull, dcauchy,
  pcauchy, qcauchy, dlogis, plogis, qlogis,
  effects = "none", classes = numbers, dims = Inf
)
