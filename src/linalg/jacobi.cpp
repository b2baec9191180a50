#include "linalg/jacobi.h"

#include <cfloat>
#include <cmath>

#include "linalg/kernels.h"

namespace clmonte::linalg {
namespace {

// Most matrices need 10 to 20.
constexpr int kMostSweeps = 100;

}  // namespace

void orthogonalize_columns(const Matrix& a, size_t rows) {
  const Kernels kernels(a, "matrix_jacobi.cl");
  const size_t pairs = divide_up(a.cols(), 2);
  const auto players = static_cast<cl_int>(2 * pairs);
  const double epsilon = a.array().type() == ElementType::kDouble ? DBL_EPSILON : FLT_EPSILON;
  const auto tolerance = static_cast<cl_float>(epsilon * std::sqrt(static_cast<double>(rows)));
  const Buffer flag = a.context().allocate(sizeof(cl_int));
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    cl_int rotated = 0;
    a.context().write(flag, 0, &rotated, sizeof rotated);
    for (cl_int round = 0; round < players - 1; ++round) {
      kernels.in_groups("rotate_pairs", pairs, a, cl_ulong{rows}, players, round, tolerance, flag);
    }
    a.context().read(flag, 0, &rotated, sizeof rotated);
    if (rotated == 0) return;
  }
  throw Error("convergence", "the singular value decomposition did not converge.",
              {"Try `svd(h(x))` on the host."});
}

}  // namespace clmonte::linalg
