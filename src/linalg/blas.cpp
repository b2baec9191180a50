#include "linalg/blas.h"

#include <climits>

#include "linalg/blas_tuning.h"
#include "ops/spans.h"

namespace clmonte::linalg {

void require_clblast() {
  if (has_clblast()) return;
#if defined(_WIN32)
  const std::string source = "from its releases, with CLBLAST_CFLAGS and CLBLAST_LIBS set";
#elif defined(__APPLE__)
  const std::string source = "`brew install clblast`";
#else
  const std::string source = "libclblast-dev on Debian and Ubuntu, clblast-devel on Fedora";
#endif
  throw Error("no_clblast", "linear algebra on the device needs CLBlast, and this build has none.",
              {"Install it (" + source + "), and then install clmonte again.",
               "Until then, compute on the host with `h()`."});
}

#ifdef HAVE_CLBLAST

namespace {

// CLBlast indexes with 32 bits.
constexpr size_t kMostElements = INT_MAX;

// CLBlast walks the whole inner dimension for each tile, which would overflow a CPU's cache.
constexpr size_t kMostCpuTerms = 256;

// CLBlast pads each dimension to whole tiles, and none is larger than this.
constexpr size_t kTile = 128;

void check_blas(clblast::StatusCode status) { check(static_cast<cl_int>(status), "multiply"); }

clblast::Precision precision_of(const Matrix& a) {
  return a.array().type() == ElementType::kDouble ? clblast::Precision::kDouble
                                                  : clblast::Precision::kSingle;
}

// A matrix as the BLAS describes one.
struct Operand {
  explicit Operand(const Matrix& a)
      : memory(a.array().buffer()->memory.get()),
        offset(a.layout().offset),
        stride(std::max(a.layout().row_step, a.layout().col_step)),
        transpose(a.layout().row_step == 1 && a.layout().col_step >= a.rows()
                      ? clblast::Transpose::kNo
                      : clblast::Transpose::kYes) {
    if (a.array().length() > kMostElements) {
      throw Error("limit", "can't multiply with a matrix of more than 2147483647 elements.",
                  {"That is CLBlast's limit. Work on the matrix in pieces."});
    }
  }

  cl_mem memory;
  size_t offset, stride;
  clblast::Transpose transpose;
};

// `scratch` comes from the pool, where it is counted and reused. CLBlast would allocate each time.
template <typename Real>
void launch_gemm(const Matrix& c, const Matrix& a, const Matrix& b, Real alpha, Real beta,
                 Buffer& scratch) {
  const Operand x(a), y(b), z(c);
  const size_t m = c.rows(), n = c.cols(), k = a.cols();
  cl_command_queue queue = c.context().queue().get();
  size_t bytes = 0;
  check_blas(clblast::GemmTempBufferSize<Real>(clblast::Layout::kColMajor, x.transpose, y.transpose,
                                               m, n, k, x.offset, x.stride, y.offset, y.stride,
                                               z.offset, z.stride, &queue, bytes));
  if (!scratch || scratch->capacity < bytes) scratch = c.context().allocate(bytes);
  check_blas(clblast::Gemm<Real>(clblast::Layout::kColMajor, x.transpose, y.transpose, m, n, k,
                                 alpha, x.memory, x.offset, x.stride, y.memory, y.offset, y.stride,
                                 beta, z.memory, z.offset, z.stride, &queue, nullptr,
                                 scratch->memory.get()));
}

// Cuts the longer side of `c` into strips, which leaves the terms of each cell in their order. Even
// one strip gets the kernel that the whole would, so the cuts can't change any rounding.
template <typename Real>
void gemm_in_strips(const Matrix& c, const Matrix& a, const Matrix& b, Real alpha, Real beta) {
  Context& context = c.context();
  const bool by_rows = c.rows() > c.cols();
  const size_t side = std::max(c.rows(), c.cols());
  const size_t line_work = std::min(c.rows(), c.cols()) * a.cols();
  const size_t width =
      kTile * divide_up(least_padded_work(context.device(), precision_of(c)), kTile * line_work);
  const size_t strips = std::max<size_t>(side / width, 1);
  Buffer scratch;
  const auto launch = [&](size_t strip, size_t count) {
    const size_t first = strip * width,
                 end = strip + count == strips ? side : first + count * width;
    if (by_rows) {
      launch_gemm(c.row_range(first, end), a.row_range(first, end), b, alpha, beta, scratch);
    } else {
      launch_gemm(c.col_range(first, end), a, b.col_range(first, end), alpha, beta, scratch);
    }
  };
  context.pacer().run({strips, static_cast<double>(line_work * divide_up(side, strips))}, launch);
}

// Halves the product until the scratch, which may hold padded copies of all three matrices, has the
// limits of any one buffer. Unlike strips, these cuts depend only on the sizes.
template <typename Real>
void gemm(const Matrix& c, const Matrix& a, const Matrix& b, Real alpha, Real beta) {
  const size_t m = c.rows(), n = c.cols(), k = a.cols();
  const DeviceInfo& device = c.context().device();
  const size_t padded = (m + kTile) * (n + kTile) + (m + n + 2 * kTile) * (k + kTile);
  const bool too_large = padded > std::min(device.max_allocation / sizeof(Real), kMostElements);
  const bool too_deep = !device.is_gpu && k > kMostCpuTerms;
  if (!too_large && !too_deep) {
    gemm_in_strips(c, a, b, alpha, beta);
  } else if (too_deep || k >= std::max(m, n)) {
    gemm<Real>(c, a.col_range(0, k / 2), b.row_range(0, k / 2), alpha, beta);
    gemm<Real>(c, a.col_range(k / 2, k), b.row_range(k / 2, k), alpha, 1);
  } else if (m >= n) {
    gemm<Real>(c.row_range(0, m / 2), a.row_range(0, m / 2), b, alpha, beta);
    gemm<Real>(c.row_range(m / 2, m), a.row_range(m / 2, m), b, alpha, beta);
  } else {
    gemm<Real>(c.col_range(0, n / 2), a, b.col_range(0, n / 2), alpha, beta);
    gemm<Real>(c.col_range(n / 2, n), a, b.col_range(n / 2, n), alpha, beta);
  }
}

// Calls `body` with a zero of the C++ type of the elements of `a`.
template <typename Body>
void with_real_type(const Matrix& a, Body body) {
  tune_blas(a.context().device(), precision_of(a));
  precision_of(a) == clblast::Precision::kDouble ? body(0.0) : body(0.0F);
}

}  // namespace

bool has_clblast() { return true; }

void blas_multiply(const Matrix& c, const Matrix& a, const Matrix& b, bool subtracts) {
  with_real_type(
      c, [&](auto zero) { gemm<decltype(zero)>(c, a, b, subtracts ? -1 : 1, subtracts ? 1 : 0); });
}

void blas_multiply_pieces(const Matrix& c, const Matrix& a, const Matrix& b, size_t piece,
                          size_t count) {
  const Operand x(a), y(b), z(c);
  cl_command_queue queue = c.context().queue().get();
  const size_t a_step = piece * a.layout().col_step, b_step = piece * b.layout().row_step;
  const size_t cells = a.rows() * b.cols();
  const auto launch = [&](size_t first, size_t at_once) {
    with_real_type(c, [&](auto zero) {
      check_blas(clblast::GemmStridedBatched<decltype(zero)>(
          clblast::Layout::kColMajor, x.transpose, y.transpose, a.rows(), b.cols(), piece, 1,
          x.memory, x.offset + first * a_step, x.stride, a_step, y.memory,
          y.offset + first * b_step, y.stride, b_step, 0, z.memory, z.offset + first * cells,
          z.stride, cells, at_once, &queue));
    });
  };
  c.context().pacer().run({count, static_cast<double>(cells * piece)}, launch);
}

#else

bool has_clblast() { return false; }

void blas_multiply(const Matrix&, const Matrix&, const Matrix&, bool) { require_clblast(); }

void blas_multiply_pieces(const Matrix&, const Matrix&, const Matrix&, size_t, size_t) {
  require_clblast();
}

#endif

}  // namespace clmonte::linalg
