#' Singular value decomposition on the device
#'
#' A QR decomposition first reduces the matrix to a square triangle. A GPU decomposes that by
#' Jacobi's method if it has more than 128 columns; otherwise R's LAPACK does. The signs of singular
#' vectors may differ from R's. Types and requirements are those of
#' [matrix products][garray-product].
#'
#' @param x A device array.
#' @param nu,nv How many left and right singular vectors to compute.
#' @param ... Unused.
#' @param object A `gsvd`.
#' @return A `gsvd`: a list of device arrays `d`, `u` and `v`, as from [base::svd()]. As in gmatrix,
#'   they are also in the slots `S`, `U` and, transposed, `VT`.
#' @examplesIf nrow(listContexts()) > 0 && deviceHasLinearAlgebra()
#' svd(g(matrix(1:6, 3)), nu = 0, nv = 0)$d
#' @name gsvd-class
#' @aliases svd
#' @exportClass gsvd
setClass("gsvd", contains = "namedList", slots = c(S = "gvector", U = "ANY", VT = "ANY"))

#' @rdname gsvd-class
#' @export
setMethod("show", "gsvd", function(object) print(stats::setNames(object@.Data, names(object))))

#' @rdname gsvd-class
#' @export
setMethod("svd", "garray", function(x, nu = min(dim(x)), nv = min(dim(x)), ...) {
  x <- gnamestrip(as_column(real_operands(x = x)$x))
  if (length(x) == 0) {
    abort("shape", "a dimension is zero")
  }
  check_count(nu, "nu", max = nrow(x))
  check_count(nv, "nv", max = ncol(x))
  wide <- nrow(x) < ncol(x)
  parts <- if (wide) tall_svd(t(x), nv, nu)[c("d", "v", "u")] else tall_svd(x, nu, nv)
  names(parts) <- c("d", "u", "v")
  given <- parts[c(TRUE, nu > 0, nv > 0)]
  methods::new(
    "gsvd", given,
    names = names(given), S = parts$d, U = given$u, VT = if (nv > 0) t(parts$v)
  )
})

# Up to here, the launches of Jacobi's method take longer than the host does.
most_host_svd_columns <- 128

tall_svd <- function(x, nu, nv) {
  on_gpu <- device_table()$is_gpu[garray_context(x)]
  if (!on_gpu && garray_type(x) == "double" && all(is.finite(values <- h(x)))) {
    parts <- lapply(base::svd(values, nu, nv), as_garray, "x", x)
    return(list(d = parts$d, u = parts$u, v = parts$v))
  }
  reduced <- linalg_qr(x)
  if (is.null(reduced)) {
    abort("argument", "infinite or missing values in 'x'")
  }
  triangle <- linalg_upper_triangle(reduced$qr, ncol(x), NULL)
  decompose <- if (on_gpu && ncol(x) > most_host_svd_columns) jacobi_svd else host_svd
  parts <- decompose(triangle, nu + nv > 0)
  list(
    d = parts$d,
    u = if (nu > 0) linalg_expand_q(reduced$qr, reduced$qraux, nu, parts$u),
    v = if (nv > 0) parts$v[, seq_len(nv), drop = FALSE]
  )
}

host_svd <- function(square, with_vectors) {
  count <- with_vectors * ncol(square)
  lapply(base::svd(h(square), count, count), as_garray, "x", square)
}

# Rotating the columns of the transposed triangle takes fewer sweeps than rotating its own (Drmac
# and Veselic 2008, doi:10.1137/050639193). An identity below it collects the rotations.
jacobi_svd <- function(square, with_vectors) {
  n <- ncol(square)
  top <- seq_len(n)
  scale <- max(abs(square))
  stacked <- t(square) / if (scale > 0) scale else 1
  if (with_vectors) {
    stacked <- rbind(stacked, diag(n))
  }
  rotated <- linalg_orthogonalize(stacked, n)
  lengths <- sqrt(colSums(rotated[top, , drop = FALSE]^2))
  largest_first <- order(lengths, decreasing = TRUE)
  d <- lengths[largest_first] * scale
  if (!with_vectors) {
    return(list(d = d))
  }
  # Unlike dividing by the lengths, a QR also finds directions for the columns of length 0.
  basis <- linalg_qr(rotated[top, largest_first, drop = FALSE])
  v <- linalg_expand_q(basis$qr, basis$qraux, n, NULL)
  list(
    d = d,
    u = rotated[n + top, largest_first, drop = FALSE],
    v = gmatTimesDiagVec(v, ifelse(basis$diagonal < 0, -1, 1))
  )
}
