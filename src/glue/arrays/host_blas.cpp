// This is with the glue because it needs the headers of R.
#include "linalg/host_blas.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>

#include "runtime/hooks.h"

#define USE_FC_LEN_T
#include <Rconfig.h>
// These three come after the configuration.
#include <R_ext/BLAS.h>
#include <R_ext/Lapack.h>
#include <R_ext/Linpack.h>

namespace clmonte::linalg {
namespace {

// Ctrl-C is seen between strips of columns, of about this many multiplications. A tuned BLAS needs
// the least width for its speed.
constexpr double kStripWork = 1 << 30;
constexpr size_t kLeastStrip = 512;

// How BLAS addresses a view: by columns `stride` apart, either of the view or of its transpose.
struct Form {
  explicit Form(const Matrix& a) {
    const Layout& is = a.layout();
    const auto by_columns = [](size_t rows, size_t cols, size_t row_step, size_t col_step) {
      const size_t step = cols == 1 ? rows : col_step;
      const bool fits =
          (row_step == 1 || rows == 1) && step >= rows && std::max(step, cols) <= INT_MAX;
      return fits ? static_cast<int>(step) : 0;
    };
    stride = by_columns(is.rows, is.cols, is.row_step, is.col_step);
    is_turned = stride == 0;
    if (is_turned) stride = by_columns(is.cols, is.rows, is.col_step, is.row_step);
    rows = static_cast<int>(is.rows);
    cols = static_cast<int>(is.cols);
  }

  const char* operation() const { return is_turned ? "T" : "N"; }

  int rows, cols;
  int stride;  // 0 if neither way will do
  bool is_turned;
};

bool is_readable(const Matrix& a) {
  return !a.context().device().is_gpu && a.array().type() == ElementType::kDouble &&
         Form(a).stride > 0;
}

bool is_writable(const Matrix& a) { return is_readable(a) && !Form(a).is_turned; }

// Lends the host the memory of matrices while it lasts. Views may share a buffer, which is mapped
// once.
class Mapping {
 public:
  explicit Mapping(Context& context) : queue_(context.queue().get()) { context.finish(); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    for (const auto& [memory, start] : starts_)
      clEnqueueUnmapMemObject(queue_, memory, start, 0, nullptr, nullptr);
  }

  // The first cell.
  double* operator()(const Matrix& a) {
    cl_mem memory = a.array().buffer()->memory.get();
    if (starts_.count(memory) == 0) {
      cl_int status = CL_SUCCESS;
      void* start = clEnqueueMapBuffer(queue_, memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       a.array().bytes(), 0, nullptr, nullptr, &status);
      check(status, "lend its memory");
      starts_[memory] = static_cast<double*>(start);
    }
    return starts_[memory] + a.layout().offset;
  }

 private:
  cl_command_queue queue_;
  std::map<cl_mem, double*> starts_;
};

// Calls `body(first, end)` for strips of `cols` columns, each of which takes `work`
// multiplications.
template <typename Body>
void in_strips(size_t cols, size_t work, Body body) {
  const size_t width =
      std::max(kLeastStrip, static_cast<size_t>(kStripWork / static_cast<double>(work)));
  for (size_t first = 0; first < cols; first += width) {
    check_interrupt();
    body(first, std::min(first + width, cols));
  }
}

// Whether a b is symmetric because `b` is the transpose of `a`, which is a whole array. The routine
// for that skips zeros, and so would lose a NaN.
bool is_finite_square(Mapping& cells, const Matrix& a, const Matrix& b) {
  const Layout &x = a.layout(), &y = b.layout();
  const size_t count = a.array().length();
  return cells(a) == cells(b) && x.rows == y.cols && x.row_step == y.col_step &&
         x.col_step == y.row_step && x.rows * x.cols == count &&
         std::all_of(cells(a), cells(a) + count, [](double value) { return std::isfinite(value); });
}

// c = a a', in half the work of a general product.
void square(Mapping& cells, const Matrix& c, const Matrix& a) {
  const Form x(a), z(c);
  const double one = 1, zero = 0;
  double* out = cells(c);
  F77_CALL(dsyrk)
  ("U", x.operation(), &z.rows, &x.cols, &one, cells(a), &x.stride, &zero, out,
   &z.stride FCONE FCONE);
  for (size_t col = 0; col < c.cols(); ++col) {
    for (size_t row = 0; row < col; ++row) out[col + row * z.stride] = out[row + col * z.stride];
  }
}

}  // namespace

bool host_multiply(const Matrix& c, const Matrix& a, const Matrix& b, bool subtracts) {
  if (!is_writable(c) || !is_readable(a) || !is_readable(b)) return false;
  Mapping cells(c.context());
  if (!subtracts && is_finite_square(cells, a, b)) {
    square(cells, c, a);
    return true;
  }
  const Form x(a), y(b), z(c);
  const double alpha = subtracts ? -1 : 1, beta = subtracts ? 1 : 0;
  in_strips(c.cols(), a.rows() * a.cols(), [&](size_t first, size_t end) {
    const auto width = static_cast<int>(end - first);
    F77_CALL(dgemm)
    (x.operation(), y.operation(), &z.rows, &width, &x.cols, &alpha, cells(a), &x.stride,
     cells(b.col_range(first, end)), &y.stride, &beta, cells(c.col_range(first, end)),
     &z.stride FCONE FCONE);
  });
  return true;
}

bool host_solve_triangular(const Matrix& t, const Matrix& b, Triangle triangle, Diagonal diagonal) {
  if (!is_readable(t) || !is_writable(b)) return false;
  Mapping cells(b.context());
  const Form x(t), y(b);
  const char* stored = (triangle == Triangle::kUpper) != x.is_turned ? "U" : "L";
  const double one = 1;
  in_strips(b.cols(), t.rows() * t.rows(), [&](size_t first, size_t end) {
    const auto width = static_cast<int>(end - first);
    F77_CALL(dtrsm)
    ("L", stored, x.operation(), diagonal == Diagonal::kUnit ? "U" : "N", &y.rows, &width, &one,
     cells(t), &x.stride, cells(b.col_range(first, end)), &y.stride FCONE FCONE FCONE FCONE);
  });
  return true;
}

bool host_cholesky(const Matrix& a) {
  if (!is_writable(a)) return false;
  Mapping cells(a.context());
  const Form x(a);
  int bad = 0;
  F77_CALL(dpotrf)("U", &x.rows, cells(a), &x.stride, &bad FCONE);
  if (bad > 0) *cells(a.block(bad - 1, bad - 1, 1, 1)) = 0;
  return true;
}

bool host_lu(const Matrix& a, std::vector<cl_int>& exchanges) {
  if (!is_writable(a)) return false;
  Mapping cells(a.context());
  const Form x(a);
  int first_zero = 0;
  F77_CALL(dgetrf)(&x.rows, &x.cols, cells(a), &x.stride, exchanges.data(), &first_zero);
  for (cl_int& row : exchanges) --row;
  return true;
}

bool host_qr(const Matrix& a, const Matrix& heads) {
  if (a.empty() || !is_writable(a)) return false;
  Mapping cells(a.context());
  Form x(a);
  const std::vector<double> before(cells(a), cells(a) + a.array().length());
  int pivots = 0;
  F77_CALL(dqrdc)(cells(a), &x.stride, &x.rows, &x.cols, cells(heads), nullptr, nullptr, &pivots);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (std::all_of(cells(a), cells(a) + before.size(), is_finite)) return true;
  // The routine divides by the norm of what is left of a column, however tiny that is.
  std::copy(before.begin(), before.end(), cells(a));
  std::fill_n(cells(heads), a.cols(), 0);
  return false;
}

}  // namespace clmonte::linalg
