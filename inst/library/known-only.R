# Functions that have no definition for tasks. R computes them where their arguments are the same in
# every task.

declare(
  attributes, `attributes<-`, besselI, besselJ, besselK, binomial, chartr, data.matrix, dmultinom,
  dsignrank, dwilcox, expand.grid, format, formatC, formula, gl, gsub, intToUtf8, make.names,
  make.unique, merge, pbirthday, pmatch, poisson, poly, polyroot, ppoints, psignrank, ptukey,
  pwilcox, qbirthday, qhyper, qr, qsignrank, qtukey, qwilcox, rowsum, spline, sprintf, strrep,
  strsplit, strtoi, sub, substring, svd, toeplitz, toString, trimws, utf8ToInt,
  effects = "none"
)
