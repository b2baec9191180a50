// All that the package asks of CLBlast. Only its general product is used, because each routine is
// a program of its own that takes seconds to build.
#pragma once

#include "linalg/matrix.h"

namespace clmonte::linalg {

bool has_clblast();

// Throws an error that says what to install unless has_clblast().
void require_clblast();

// c = a b, or c -= a b. No operand is empty, and `c` is not transposed.
void blas_multiply(const Matrix& c, const Matrix& a, const Matrix& b, bool subtracts);

// Puts side by side in `c` the products of the first `count` pieces of the inner dimension.
void blas_multiply_pieces(const Matrix& c, const Matrix& a, const Matrix& b, size_t piece,
                          size_t count);

}  // namespace clmonte::linalg
