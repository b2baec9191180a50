# R's generics that have no method on the device, and so get a host copy of their arguments.
# vignette("arrays") lists them.

copying_generics <- list(
  base = c(
    "all.equal", "as.complex", "as.data.frame", "as.Date", "as.POSIXct", "as.POSIXlt", "as.raw",
    "as.table", "by", "cut", "format", "isSymmetric", "merge", "mtfrm", "nchar"
  ),
  graphics = c("barplot", "boxplot", "contour", "image", "pairs", "persp", "stripchart"),
  stats = c(
    "aggregate", "ansari.test", "as.dist", "as.ts", "bartlett.test", "cor.test", "density",
    "diffinv", "fligner.test", "friedman.test", "ftable", "kruskal.test", "ks.test", "lag",
    "mood.test", "na.contiguous", "quade.test", "t.test", "var.test", "wilcox.test", "window"
  ),
  utils = "type.convert"
)

register_copying_methods <- function() {
  for (package in names(copying_generics)) {
    for (name in copying_generics[[package]]) {
      registerS3method(name, "garray", copying_method(name, package), asNamespace(package))
    }
  }
}

# Each argument reaches R's function under a name that is its code, so that `data.name` and the
# labels of plots are as they would be without the copy.
copying_method <- function(name, package) {
  generic <- call("::", as.name(package), as.name(name))
  function(...) {
    arguments <- lapply(list(...), h)
    codes <- vapply(as.list(substitute(list(...)))[-1], code_as_name, "")
    scope <- new.env(parent = parent.frame())
    for (k in which(!duplicated(codes) & !startsWith(codes, ".."))) {
      assign(codes[[k]], arguments[[k]], scope)
      arguments[[k]] <- as.name(codes[[k]])
    }
    eval(as.call(c(generic, arguments)), scope)
  }
}

code_as_name <- function(code) {
  if (is.language(code)) substr(deparse1(code), 1, 500) else "x"
}

#' @importFrom utils str
#' @export
str.garray <- function(object, ...) {
  # Some editors call this for every variable, which must not fetch gigabytes.
  if (length(object) <= 1e6) str(h(object), ...) else cat(" ", headline(object), "\n", sep = "")
}
