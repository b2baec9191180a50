// Householder QR in the storage of R's qr(). A reflection is I - v v' / v[0]. v[0] is kept in
// `heads` (R's qraux), and the rest of v below the diagonal. A head of 0 means no reflection.
#include <clmonte/matrix.cl>

INLINE int exponent_of(real norm) { return norm == 0 ? 0 : ilogb(norm); }

// Scaling by a power of two is exact, and keeps sums of squares in range.
KERNEL scale_columns(MATRIX(a), MATRIX(norms)) {
  FOR_CELLS(a, row, col) AT(a, row, col) = ldexp(AT(a, row, col), -exponent_of(AT(norms, col, 0)));
}

// Undoes the scaling in R. Columns that had no row left to reflect get the head that R gives them.
KERNEL finish_triangle(MATRIX(r), MATRIX(norms), MATRIX(heads), long reflections) {
  FOR_CELLS(r, row, col) {
    if (row > col) continue;
    AT(r, row, col) = ldexp(AT(r, row, col), exponent_of(AT(norms, col, 0)));
    if (row == reflections) AT(heads, col, 0) = fabs(AT(r, row, col));
  }
}

// Run as one group. `dots` has the products of the panel's first column with each of its columns.
// Reflects the first row, and leaves in `factors` the multiples of the first column that the other
// rows take: v itself in the first column, and what to subtract in the others.
KERNEL start_reflection(MATRIX(panel), MATRIX(dots), MATRIX(factors), MATRIX(head)) {
  const real lead = AT(panel, 0, 0), square = AT(dots, 0, 0);
  const bool reflects = square >= NEGLIGIBLE_SQUARE;
  const real norm = lead < 0 ? -sqrt(square) : sqrt(square);
  const real v0 = 1 + lead / norm;
  barrier(CLK_GLOBAL_MEM_FENCE);
  FOR_ITEMS(col, 0, panel_is.cols) {
    if (col == 0) AT(head, 0, 0) = reflects ? v0 : 0;
    if (!reflects) {
      AT(factors, col, 0) = 0;
    } else if (col == 0) {
      AT(factors, 0, 0) = 1 / norm;
      AT(panel, 0, 0) = -norm;
    } else {
      const real along = AT(dots, col, 0) / norm;
      AT(factors, col, 0) = (along + AT(panel, 0, col)) / v0 / norm;
      AT(panel, 0, col) = -along;
    }
  }
}

// `first` is the first of `cols` columns of the panel, without its first row.
KERNEL finish_reflection(MATRIX(first), long cols, MATRIX(factors)) {
  FOR_CELLS(first, row, unused) {
    const real x = AT(first, row, 0);
    for (long col = 1; col < cols; ++col) AT(first, row, col) -= x * AT(factors, col, 0);
    AT(first, row, 0) = x * AT(factors, 0, 0);
  }
}

KERNEL unpack_reflections(MATRIX(v), MATRIX(panel), MATRIX(heads)) {
  FOR_CELLS(v, row, col) {
    AT(v, row, col) = row > col ? AT(panel, row, col) : row == col ? AT(heads, col, 0) : 0;
  }
}

// Any divisor but 0 will do for a reflection that is not there.
KERNEL set_divisors(MATRIX(diagonal), MATRIX(heads)) {
  FOR_CELLS(diagonal, row, col) {
    AT(diagonal, row, 0) = AT(heads, row, 0) == 0 ? 1 : AT(heads, row, 0);
  }
}
