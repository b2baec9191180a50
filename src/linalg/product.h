// Matrix products. The operands have one type and one device, and shapes that fit.
#pragma once

#include "linalg/matrix.h"

namespace clmonte::linalg {

Matrix product(const Matrix& a, const Matrix& b);

// c -= a b. No cell of `c` is one of `a` or `b`.
void subtract_product(const Matrix& c, const Matrix& a, const Matrix& b);

}  // namespace clmonte::linalg
