# This file's name makes it load first, before any method that needs the classes.

#' Vectors and matrices on a device
#'
#' A `gvector` or `gmatrix` holds logical, integer, single or double values in the memory of an
#' OpenCL device. Both extend the virtual class `garray`. Make them with [g()] and fetch them with
#' [h()]. Their memory is freed when they are no longer used.
#'
#' An object stays on the device where it was made, whatever [setContext()] says later. It keeps
#' its data through [saveRDS()], [save()] and [serialize()], and then goes to the device that is
#' current when it is next used.
#'
#' As in gmatrix, a script may read the slots `type` (0 for double, 1 single, 2 integer, 3 logical)
#' and `device`; `length` of a vector; and `nrow`, `ncol`, `rownames` and `colnames` of a matrix.
#' The other slots are internal.
#'
#' @param x,object A `gvector` or `gmatrix`.
#' @examplesIf nrow(listContexts()) > 0
#' x <- g(matrix(1:6, 2, dimnames = list(c("a", "b"), NULL)))
#' dim(x)
#' x
#' @name garray-class
#' @aliases gvector-class gmatrix-class
#' @exportClass garray gvector gmatrix
NULL

# Saved objects hold these slots, so they can't change. `handle` is described in
# src/glue/arrays/handle.h, `shape` is the dim or NULL, and `labels` is the names, the dimnames or
# NULL.
setClass("garray", representation("VIRTUAL", handle = "raw", shape = "ANY", labels = "ANY"))
setClass("gvector", contains = "garray")
setClass("gmatrix", contains = "garray")

# For methods whose second operand alone is on the device.
setClassUnion("host_data", c("numeric", "logical", "array"))
