// Glue for linear algebra. R has checked the shapes, and given all operands one real type and one
// device. A vector counts as a column.
#include <algorithm>
#include <cmath>

#include "exports_arrays.h"
#include "glue/arrays/garray.h"
#include "linalg/blas.h"
#include "linalg/jacobi.h"
#include "linalg/lu.h"
#include "linalg/product.h"
#include "linalg/qr.h"
#include "linalg/triangular.h"

using namespace clmonte;
using linalg::Matrix;

namespace {

Matrix matrix_of(SEXP x) {
  linalg::require_clblast();
  const Array& array = array_of(x);
  array.buffer();  // computed here once, not in each view
  SEXP shape = shape_of(x);
  if (shape == R_NilValue) return {array, array.length(), 1};
  return {array, static_cast<size_t>(INTEGER(shape)[0]), static_cast<size_t>(INTEGER(shape)[1])};
}

// `a` is a whole matrix, not a view of part of one.
SEXP new_gmatrix(const Matrix& a, SEXP labels = R_NilValue) {
  const Rcpp::IntegerVector shape{static_cast<int>(a.rows()), static_cast<int>(a.cols())};
  return new_garray(a.array(), shape, labels);
}

}  // namespace

bool has_clblast() { return linalg::has_clblast(); }

// `shape` is the rows, the inner dimension and the columns. An operand that is `turned` is stored
// as the transpose of what is multiplied.
SEXP linalg_product(SEXP x, SEXP y, const std::vector<double>& shape, bool x_turned, bool y_turned,
                    SEXP labels) {
  const auto view = [&](SEXP operand, size_t first, bool turned) {
    const Array array = matrix_of(operand).array();
    const auto rows = static_cast<size_t>(shape[first]),
               cols = static_cast<size_t>(shape[first + 1]);
    return turned ? Matrix(array, cols, rows).transposed() : Matrix(array, rows, cols);
  };
  return new_gmatrix(linalg::product(view(x, 0, x_turned), view(y, 1, y_turned)), labels);
}

SEXP linalg_cholesky(SEXP x) { return new_gmatrix(linalg::cholesky(matrix_of(x)), labels_of(x)); }

// Uses the first `size` rows of both.
SEXP linalg_backsolve(SEXP triangle, SEXP right, int size, bool upper, bool transpose) {
  const Matrix t = matrix_of(triangle).block(0, 0, size, size);
  if (const size_t zero = linalg::first_zero_on_diagonal(t)) {
    throw Error("singular", "singular matrix in 'backsolve'. First zero in diagonal [" +
                                std::to_string(zero) + "]");
  }
  const Matrix x = matrix_of(right).row_range(0, size).copy();
  linalg::solve_triangular(
      transpose ? t.transposed() : t, x,
      upper != transpose ? linalg::Triangle::kUpper : linalg::Triangle::kLower);
  return new_gmatrix(x);
}

// A `right` of NULL is the identity.
SEXP linalg_solve(SEXP x, SEXP right, double tolerance, SEXP labels) {
  const Matrix a = matrix_of(x);
  const Matrix b = right == R_NilValue ? a.identity(a.rows(), a.rows()) : matrix_of(right);
  return new_gmatrix(linalg::Lu(a).solve(b, tolerance), labels);
}

// Numbers whose product is the determinant.
std::vector<double> linalg_determinant_factors(SEXP x) {
  const Matrix a = matrix_of(x);
  if (a.empty()) return {};
  const linalg::Lu lu(a);
  std::vector<double> factors = lu.pivots();
  factors.push_back(lu.permutation_sign());
  return factors;
}

// NULL if `x` has missing or infinite values.
SEXP linalg_qr(SEXP x) {
  const Matrix a = matrix_of(x);
  const Matrix norms = linalg::column_norms(a);
  const std::vector<double> sizes = norms.to_host();
  if (!std::all_of(sizes.begin(), sizes.end(), [](double size) { return std::isfinite(size); })) {
    return R_NilValue;
  }
  const linalg::Qr qr = linalg::factor_qr(a, norms);
  const Rcpp::RObject packed = new_gmatrix(qr.packed, labels_of(x));
  const Rcpp::RObject heads = new_garray(qr.heads.array());
  return Rcpp::List::create(Rcpp::Named("qr") = packed, Rcpp::Named("qraux") = heads,
                            Rcpp::Named("norms") = sizes,
                            Rcpp::Named("diagonal") = qr.packed.diagonal().to_host());
}

// The first `rows` rows, with zeros below the diagonal.
SEXP linalg_upper_triangle(SEXP x, int rows, SEXP labels) {
  const Matrix r = matrix_of(x).row_range(0, rows).copy();
  linalg::clear_below_diagonal(r);
  return new_gmatrix(r, labels);
}

// Q'y.
SEXP linalg_apply_transposed_q(SEXP packed, SEXP heads, SEXP y) {
  const Matrix b = matrix_of(y).copy();
  linalg::apply_transposed_q({matrix_of(packed), matrix_of(heads)}, b);
  return new_gmatrix(b);
}

// Q times the first `cols` columns of an identity whose leading block is `corner`, if not NULL.
SEXP linalg_expand_q(SEXP packed, SEXP heads, int cols, SEXP corner) {
  const linalg::Qr qr{matrix_of(packed), matrix_of(heads)};
  const Matrix b = qr.packed.identity(qr.packed.rows(), cols);
  if (corner != R_NilValue) {
    const Matrix given = matrix_of(corner);
    linalg::copy_rows(b.block(0, 0, given.rows(), std::min(given.cols(), b.cols())), given);
  }
  linalg::apply_q(qr, b);
  return new_gmatrix(b);
}

SEXP linalg_orthogonalize(SEXP x, int rows) {
  const Matrix a = matrix_of(x).copy();
  linalg::orthogonalize_columns(a, rows);
  return new_gmatrix(a);
}
