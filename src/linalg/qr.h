// Householder QR without pivoting, stored as R's qr() stores it.
#pragma once

#include "linalg/matrix.h"

namespace clmonte::linalg {

struct Qr {
  Matrix packed;  // R, and below it the reflections without their heads
  Matrix heads;   // one for each column: R's qraux
};

// `norms` is column_norms(a), and finite. `a` is left as it is.
Qr factor_qr(const Matrix& a, const Matrix& norms);

// Overwrite `b` with Q b and with Q'b.
void apply_q(const Qr& qr, const Matrix& b);
void apply_transposed_q(const Qr& qr, const Matrix& b);

}  // namespace clmonte::linalg
