# What R itself works out for complex.R.

# The places of the arguments that are data, if the function `name` only moves its data or adds them
# up. `tags` has the names of all the arguments.
.data_places <- function(name, tags) {
  of_one <- c(
    "[", "[[", "rev", "rep", "rep_len", "rep.int", "head", "tail", "t", "matrix", "array", "aperm",
    "as.array", "as.matrix", "as.vector", "drop", "diag", "length<-", "names<-", "setNames",
    "unname", "dim<-", "dimnames<-", "rownames<-", "colnames<-", "structure", "attr<-", "mean",
    "cumsum", "diff", "rowSums", "colSums", "rowMeans", "colMeans"
  )
  first <- which(tags %in% c("x", "data", "a", "object", "obj", ".Data"))
  first <- c(first, which(tags == ""))[1]
  value <- c(which(tags %in% c("value", "values")), length(tags))[1]
  if (name %in% of_one) {
    first
  } else if (name %in% c("[<-", "replace", "diag<-")) {
    c(first, value)
  } else if (name %in% c("c", "cbind", "rbind", "sum")) {
    which(!tags %in% c("use.names", "recursive", "deparse.level", "na.rm"))
  }
}

.complex_kind <- function(name) {
  kinds <- list(
    shape = c(
      "length", "lengths", "seq_along", "dimnames", "rownames", "colnames", "row", "col",
      "upper.tri", "lower.tri"
    ),
    operator = c("+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">="),
    elementwise = c(
      "Re", "Im", "Mod", "Arg", "Conj", "abs", "is.na", "is.nan", "is.finite", "is.infinite",
      "round", "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "sinh", "cosh", "tanh"
    )
  )
  c(names(Filter(function(members) name %in% members, kinds)), "other")[[1]]
}
