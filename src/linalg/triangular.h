// Triangular systems, and Cholesky's factorisation.
#pragma once

#include "linalg/matrix.h"

namespace clmonte::linalg {

enum class Triangle : uint8_t { kLower, kUpper };
enum class Diagonal : uint8_t { kStored, kUnit };

// Overwrites `b` with the solution of t x = b. The rest of the square `t` is not read.
void solve_triangular(const Matrix& t, const Matrix& b, Triangle triangle,
                      Diagonal diagonal = Diagonal::kStored);

// The position, from 1, of the first zero on the diagonal, or 0 if there is none.
size_t first_zero_on_diagonal(const Matrix& a);

// The upper triangular u with u'u = a, from the upper triangle of `a`. Throws R's error if `a` is
// not positive definite.
Matrix cholesky(const Matrix& a);

}  // namespace clmonte::linalg
