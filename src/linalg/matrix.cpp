#include "linalg/matrix.h"

#include <algorithm>

#include "linalg/kernels.h"

namespace clmonte::linalg {

Matrix Matrix::with(const Layout& layout) const {
  Matrix view = *this;
  view.layout_ = layout;
  return view;
}

Matrix Matrix::block(size_t row, size_t col, size_t rows, size_t cols) const {
  const size_t offset = layout_.offset + row * layout_.row_step + col * layout_.col_step;
  return with({rows, cols, offset, layout_.row_step, layout_.col_step});
}

Matrix Matrix::transposed() const {
  return with({cols(), rows(), layout_.offset, layout_.col_step, layout_.row_step});
}

Matrix Matrix::diagonal() const {
  return with(
      {std::min(rows(), cols()), 1, layout_.offset, layout_.row_step + layout_.col_step, 0});
}

Matrix Matrix::repeated(size_t rows, size_t cols) const {
  return with({rows, cols, layout_.offset, 0, 0});
}

Matrix Matrix::alike(size_t rows, size_t cols) const {
  return {Array(context(), array_.type(), rows * cols), rows, cols};
}

Matrix Matrix::constant(size_t rows, size_t cols, double value) const {
  return {filled(context(), array_.type(), &value, rows * cols), rows, cols};
}

Matrix Matrix::identity(size_t rows, size_t cols) const {
  Matrix result = constant(rows, cols, 0);
  copy_rows(result.diagonal(), constant(1, 1, 1).repeated(rows, 1));
  return result;
}

Matrix Matrix::from_host(const std::vector<double>& values, size_t cols) const {
  return {upload(context(), array_.type(), values.data(), values.size()), values.size() / cols,
          cols};
}

Matrix Matrix::copy() const {
  Matrix result = alike(rows(), cols());
  copy_rows(result, *this);
  return result;
}

std::vector<double> Matrix::to_host() const {
  std::vector<double> values(rows() * cols());
  download(copy().array(), 0, values.size(), values.data());
  return values;
}

void copy_rows(const Matrix& to, const Matrix& from, const Buffer& sources) {
  Kernels(to, "matrix.cl").on_cells("copy_rows", to, from, sources);
}

void clear_below_diagonal(const Matrix& a) {
  Kernels(a, "matrix.cl").on_cells("clear_below_diagonal", a);
}

Matrix column_norms(const Matrix& a) {
  Matrix norms = a.alike(a.cols(), 1);
  Kernels(a, "matrix.cl").in_groups("column_norms", a.cols(), a, norms);
  return norms;
}

}  // namespace clmonte::linalg
