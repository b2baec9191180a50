#include "linalg/lu.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "linalg/host_blas.h"
#include "linalg/kernels.h"
#include "linalg/product.h"
#include "linalg/triangular.h"

namespace clmonte::linalg {
namespace {

// One group factors a panel, so it is as large as can be.
constexpr size_t kPanelGroup = 1024;

constexpr int kMostEstimateRounds = 4;

// Factors columns `first` to `end` by halves (Toledo 1997, doi:10.1137/S0895479896297744).
void factor_columns(const Matrix& a, size_t first, size_t end, const Buffer& exchanges) {
  const Matrix below = a.row_range(first, a.rows());
  if (end - first <= kBlock) {
    const Kernels kernels(a, "matrix_lu.cl", kPanelGroup);
    const auto corner = static_cast<cl_int>(first);
    kernels.in_groups("factor_panel", 1, below.col_range(first, end), exchanges, corner);
    kernels.on_items("exchange_rows", a.cols(), a, exchanges, corner, static_cast<cl_int>(end));
    return;
  }
  const size_t half = half_in_blocks(end - first), middle = first + half;
  const Matrix left = below.col_range(first, middle), right = below.col_range(middle, end);
  factor_columns(a, first, middle, exchanges);
  solve_triangular(left.row_range(0, half), right.row_range(0, half), Triangle::kLower,
                   Diagonal::kUnit);
  subtract_product(right.row_range(half, below.rows()), left.row_range(half, below.rows()),
                   right.row_range(0, half));
  factor_columns(a, middle, end, exchanges);
}

double sum_of_sizes(const std::vector<double>& x) {
  return std::accumulate(x.begin(), x.end(), 0.0,
                         [](double sum, double term) { return sum + std::abs(term); });
}

}  // namespace

Lu::Lu(const Matrix& a) : column_norms_(column_norms(a)), factors_(a.copy()), rows_(a.rows()) {
  std::vector<cl_int> exchanges(a.rows());
  if (!host_lu(factors_, exchanges)) {
    const size_t bytes = exchanges.size() * sizeof(cl_int);
    const Buffer buffer = a.context().allocate(bytes);
    factor_columns(factors_, 0, a.cols(), buffer);
    a.context().read(buffer, 0, exchanges.data(), bytes);
  }
  std::iota(rows_.begin(), rows_.end(), 0);
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (static_cast<size_t>(exchanges[row]) != row) sign_ = -sign_;
    std::swap(rows_[row], rows_[exchanges[row]]);
  }
}

Matrix Lu::solve(const Matrix& b, double tolerance) const {
  if (const size_t zero = first_zero_on_diagonal(factors_)) {
    const std::string at = std::to_string(zero);
    throw Error("singular",
                "Lapack routine dgesv: system is exactly singular: U[" + at + "," + at + "] = 0");
  }
  if (const double condition = tolerance > 0 ? reciprocal_condition() : 0; condition < tolerance) {
    std::ostringstream message;
    message << "system is computationally singular: reciprocal condition number = " << condition;
    throw Error("singular", message.str());
  }
  Matrix x = b.alike(b.rows(), b.cols());
  copy_rows(x, b, upload(b.context(), ElementType::kInteger, rows_.data(), rows_.size()).buffer());
  apply_inverse(x);
  return x;
}

// These two leave out the permutation, which does not change a norm.
void Lu::apply_inverse(const Matrix& b) const {
  solve_triangular(factors_, b, Triangle::kLower, Diagonal::kUnit);
  solve_triangular(factors_, b, Triangle::kUpper);
}

void Lu::apply_transposed_inverse(const Matrix& b) const {
  solve_triangular(factors_.transposed(), b, Triangle::kLower);
  solve_triangular(factors_.transposed(), b, Triangle::kUpper, Diagonal::kUnit);
}

// Climbs from column to column of the inverse towards the one of largest 1-norm, and also tries a
// vector of alternating signs that catches what the climb misses (Higham 1988,
// doi:10.1145/50063.214386).
double Lu::estimate_inverse_norm() const {
  const size_t n = factors_.rows();
  const auto size = static_cast<double>(n);
  std::vector<double> starts(2 * n, 1 / size);
  for (size_t i = 0; i < n; ++i) {
    const double ramp = 1 + static_cast<double>(i) / std::max(size - 1, 1.0);
    starts[n + i] = (i % 2 == 0 ? ramp : -ramp) * 2 / (3 * size);
  }
  const Matrix both = factors_.from_host(starts, 2);
  apply_inverse(both);
  std::vector<double> y = both.col_range(0, 1).to_host();
  double estimate = sum_of_sizes(y);

  size_t column = n;
  for (int round = 0; round < kMostEstimateRounds && std::isfinite(estimate); ++round) {
    for (double& value : y) value = value < 0 ? -1 : 1;
    const Matrix gradient = factors_.from_host(y);
    apply_transposed_inverse(gradient);
    y = gradient.to_host();
    const auto smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
    const size_t steepest = std::max_element(y.begin(), y.end(), smaller) - y.begin();
    if (steepest == column) break;
    column = steepest;

    std::fill(y.begin(), y.end(), 0);
    y[column] = 1;
    const Matrix unit = factors_.from_host(y);
    apply_inverse(unit);
    y = unit.to_host();
    if (sum_of_sizes(y) <= estimate) break;
    estimate = sum_of_sizes(y);
  }
  return std::max(estimate, sum_of_sizes(both.col_range(1, 2).to_host()));
}

// 0 if the matrix has missing or infinite values.
double Lu::reciprocal_condition() const {
  const std::vector<double> norms = column_norms_.to_host();
  if (!std::all_of(norms.begin(), norms.end(), [](double x) { return std::isfinite(x); })) return 0;
  const double result = 1 / estimate_inverse_norm() / *std::max_element(norms.begin(), norms.end());
  return std::isnan(result) ? 0 : result;
}

}  // namespace clmonte::linalg
