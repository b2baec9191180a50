// The one-sided Jacobi method, whose rotations give a singular value decomposition.
#pragma once

#include "linalg/matrix.h"

namespace clmonte::linalg {

// Rotates pairs of columns of `a` until their first `rows` rows, whose values are at most about 1
// in size, are orthogonal (Demmel and Veselic 1992, doi:10.1137/0613074).
void orthogonalize_columns(const Matrix& a, size_t rows);

}  // namespace clmonte::linalg
