skip_without_device()

cases <- cases_of(
  z = list(c(a = 1 + 2i, b = -3 + 0.5i, c = 0, d = -2 - 1i), c(p = 2i, q = -4)),
  x = list(sin(1:12), cos(1:35)), k = 2:3
)

test_that("complex numbers have R's arithmetic and functions", {
  expect_cases_as_in_r(
    cases,
    z * k + 1i, z / (k + 1i), z^2, z^-k, z^(k / 2 + 1i), z == 2i, Mod(z), Arg(z), sqrt(z), exp(z),
    log(z + 1), tan(z), mean(z), cumprod(z), outer(z, z) %*% z, complex(modulus = x, argument = k)
  )
  expect_case_error(cases, z < 1, "invalid comparison with complex values")
})

test_that("complex vectors are subscripted, combined and carried through loops", {
  expect_cases_as_in_r(
    cases,
    z[-k], c(k, z), replace(x, k, 1i), cbind(z, k)[1, ], typeof(z), is.numeric(z),
    (if (k == 2) 1L else 1i) * 2L, sapply(1:k, function(j) exp(1i * j)),
    unlist(lapply(1:k, function(j) z * j)), {
      total <- 0
      for (w in z) total <- total + w
      total
    }
  )
})

test_that("a function that is not written for complex numbers never loses their imaginary parts", {
  expect_case_refused(cases, var(z), "no complex numbers")
  expect_case_refused(cases, optimize(function(u) u * z[[1]], 0:1)$minimum, "complex")
  expect_case_refused(cases, tapply(x, x > 0, function(v) sum(v) * 1i), "no complex numbers")
})

test_that("fft() and convolve() take any length", {
  expect_cases_as_in_r(
    cases,
    fft(x), fft(z, inverse = TRUE), fft(array(x[1:12], c(k, 6 / k, 2))), mvfft(matrix(x[1:12], k)),
    convolve(x, rev(x)), convolve(x, 1:k, type = "open"), nextn(x * 100)
  )
})
