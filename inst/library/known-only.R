# Functions that have no definition for tasks. R computes them where their arguments are the same in
# every task.

declare(
  abbreviate, basename, besselI, besselJ, besselK, casefold, charmatch, chartr, dmultinom,
  dsignrank, dwilcox, file.path, format, formatC, gettext, gettextf, gregexpr, grep, intToUtf8,
  make.names, make.unique, ngettext, pbirthday, pmatch, polyroot, ppoints, pretty, prettyNum,
  psignrank, pwilcox, qbirthday, qhyper, qsignrank, qwilcox, regexec, regexpr, regmatches, shQuote,
  spline, sprintf, strrep, strsplit, strtoi, substring, toString, utf8ToInt,
  effects = "none"
)
declare(dQuote, sQuote, effects = "none", options = "useFancyQuotes")

# These read the state of the session, so R computes them anew for every call.
declare(
  getOption, interactive, isNamespaceLoaded, loadedNamespaces, packageVersion, requireNamespace,
  Sys.getenv,
  effects = "calls"
)
