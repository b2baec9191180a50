// On a CPU device, doubles go to R's own BLAS and LAPACK, which work on the device's memory in
// place. Each function returns false, with nothing done, for another device or type, or for a view
// that those routines can't address.
#pragma once

#include "linalg/matrix.h"
#include "linalg/triangular.h"

namespace clmonte::linalg {

// c = a b, or c -= a b. No operand is empty.
bool host_multiply(const Matrix& c, const Matrix& a, const Matrix& b, bool subtracts);

// As solve_triangular(), for a `b` that is not empty.
bool host_solve_triangular(const Matrix& t, const Matrix& b, Triangle triangle, Diagonal diagonal);

// The factorisations overwrite `a`.

// The upper triangle only. If `a` is not positive definite, the pivot that shows it becomes 0.
bool host_cholesky(const Matrix& a);

// Row i was exchanged with row exchanges[i], from 0.
bool host_lu(const Matrix& a, std::vector<cl_int>& exchanges);

// Without pivoting, in the storage of struct Qr. `a` is a whole array. Also false if it would
// overflow.
bool host_qr(const Matrix& a, const Matrix& heads);

}  // namespace clmonte::linalg
