#include "linalg/qr.h"

#include <algorithm>

#include "linalg/host_blas.h"
#include "linalg/kernels.h"
#include "linalg/product.h"
#include "linalg/triangular.h"

namespace clmonte::linalg {
namespace {

// The last row has nothing below it to clear.
size_t count_reflections(const Matrix& a) {
  return a.empty() ? 0 : std::min(a.rows() - 1, a.cols());
}

// Applies the block of reflections that starts at `first` to `b`, all at once: their product is
// I - V inverse(T) V', where T is the upper triangle of V'V with half its diagonal (Joffrain and
// others 2006, doi:10.1145/1141885.1141886).
void apply_block(const Qr& qr, size_t first, const Matrix& b, bool transposed) {
  if (b.empty()) return;
  const size_t rows = b.rows(), end = std::min(first + kBlock, count_reflections(qr.packed));
  const Kernels kernels(b, "matrix_qr.cl");
  const Matrix heads = qr.heads.row_range(first, end);
  const Matrix v = b.alike(rows - first, end - first);
  kernels.on_cells("unpack_reflections", v, qr.packed.row_range(first, rows).col_range(first, end),
                   heads);
  const Matrix t = product(v.transposed(), v);
  kernels.on_cells("set_divisors", t.diagonal(), heads);

  const Matrix reached = b.row_range(first, rows);
  const Matrix weights = product(v.transposed(), reached);
  solve_triangular(t, weights, transposed ? Triangle::kLower : Triangle::kUpper);
  subtract_product(reached, v, weights);
}

// Clears the first column of `panel` below its first row, and reflects its other columns too.
void reflect(const Kernels& kernels, const Matrix& panel, const Matrix& head) {
  const Matrix column = panel.col_range(0, 1);
  const Matrix dots = product(panel.transposed(), column);
  const Matrix factors = panel.alike(panel.cols(), 1);
  kernels.in_groups("start_reflection", 1, panel, dots, factors, head);
  kernels.on_cells("finish_reflection", column.row_range(1, panel.rows()), cl_ulong{panel.cols()},
                   factors);
}

void reflect_in_blocks(const Kernels& kernels, const Qr& qr) {
  const Matrix& a = qr.packed;
  const size_t count = count_reflections(a);
  for (size_t first = 0; first < count; first += kBlock) {
    const size_t end = std::min(first + kBlock, count);
    for (size_t col = first; col < end; ++col) {
      reflect(kernels, a.row_range(col, a.rows()).col_range(col, end),
              qr.heads.row_range(col, col + 1));
    }
    apply_block(qr, first, a.col_range(end, a.cols()), true);
  }
}

}  // namespace

Qr factor_qr(const Matrix& a, const Matrix& norms) {
  Qr qr{a.copy(), a.constant(a.cols(), 1, 0)};
  const Kernels kernels(a, "matrix_qr.cl");
  const size_t count = count_reflections(a);
  kernels.on_cells("scale_columns", qr.packed, norms);
  if (!host_qr(qr.packed, qr.heads)) reflect_in_blocks(kernels, qr);
  kernels.on_cells("finish_triangle", qr.packed.row_range(0, std::min(a.rows(), a.cols())), norms,
                   qr.heads, cl_ulong{count});
  return qr;
}

void apply_q(const Qr& qr, const Matrix& b) {
  for (size_t block = divide_up(count_reflections(qr.packed), kBlock); block-- > 0;) {
    apply_block(qr, block * kBlock, b, false);
  }
}

void apply_transposed_q(const Qr& qr, const Matrix& b) {
  for (size_t first = 0; first < count_reflections(qr.packed); first += kBlock) {
    apply_block(qr, first, b, true);
  }
}

}  // namespace clmonte::linalg
