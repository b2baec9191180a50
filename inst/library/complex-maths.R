# Elementwise functions of complex numbers, which work on the pairs of complex.R.

.complex_operator <- function(name, x, y) {
  if (missing(y)) {
    if (!name %in% c("+", "-")) stop("invalid unary operator")
    return(if (name == "+") x else .complex(-.re(x), -.im(x)))
  }
  if (name %in% c("<", "<=", ">", ">=")) stop("invalid comparison with complex values")
  if (name %in% c("%%", "%/%")) stop("invalid operation on complex numbers")
  a <- .as_pair(x)
  b <- .as_pair(y)
  .warn_if_recycled(list(x, y), "longer object length is not a multiple of shorter object length")
  finished <- function(values) .with_operand_attributes(name, values, .re(x), .re(y))
  if (name %in% c("==", "!=")) {
    equal <- .select(.is_na_pair(a) | .is_na_pair(b), NA, a$re == b$re & a$im == b$im)
    return(finished(if (name == "==") equal else !equal))
  }
  z <- switch(name,
    `+` = .pair(a$re + b$re, a$im + b$im),
    `-` = .pair(a$re - b$re, a$im - b$im),
    `*` = if (!.may_be_complex(x)) {
      .pair(a$re * b$re, a$re * b$im)
    } else if (!.may_be_complex(y)) {
      .pair(a$re * b$re, a$im * b$re)
    } else {
      .pair_product(a, b)
    },
    `/` = if (.may_be_complex(y)) .pair_quotient(a, b) else .pair(a$re / b$re, a$im / b$re),
    `^` = .pair_power(a, b, y)
  )
  .complex(finished(z$re), z$im)
}

.is_na_pair <- function(z) is.na(z$re) | is.na(z$im)
.pair_product <- function(a, b) .pair(a$re * b$re - a$im * b$im, a$re * b$im + a$im * b$re)
.pair_choice <- function(test, a, b) .pair(.select(test, a$re, b$re), .select(test, a$im, b$im))

# Dividing by the larger part of `b` avoids overflow (Smith 1962, doi:10.1145/368637.368661).
.pair_quotient <- function(a, b) {
  flat <- abs(b$re) > abs(b$im)
  ratio <- .select(flat, b$im / b$re, .select(b$im == 0, 0, b$re / b$im))
  flat <- flat | b$im == 0
  scale <- .select(flat, b$re + b$im * ratio, b$re * ratio + b$im)
  .pair(
    .select(flat, a$re + a$im * ratio, a$re * ratio + a$im) / scale,
    .select(flat, a$im - a$re * ratio, a$im * ratio - a$re) / scale
  )
}

# A whole power is a product, so that 1i^2 is exactly -1. `exponent` is what `b` was made from.
.pair_power <- function(a, b, exponent) {
  if (.known(exponent) && is.numeric(exponent) && length(exponent) == 1L && exponent %in% 1:64) {
    return(.known_power(a, exponent))
  }
  n <- .size(a$re + b$re)
  a <- lapply(a, .cycle, n)
  b <- lapply(b, .cycle, n)
  whole <- .is_true(b$im == 0 & b$re == trunc(b$re) & abs(b$re) <= 65536)
  left <- .as(.select(whole, abs(b$re), 0), "integer")
  product <- .pair(.cycle(1, n), .cycle(0, n))
  square <- a
  while (any(left > 0L)) {
    product <- .pair_choice(left %% 2L == 1L, .pair_product(product, square), product)
    square <- .pair_product(square, square)
    left <- left %/% 2L
  }
  product <- .pair_choice(b$re < 0, .pair_quotient(.pair(1, 0), product), product)
  power <- .pair_choice(whole, product, .pair_exp(.pair_product(b, .pair_log(a))))
  of_zero <- .pair_choice(b$im == 0, .pair(0^b$re, 0), .pair(NaN, NaN))
  .pair_choice(a$re == 0 & a$im == 0, of_zero, power)
}

.known_power <- function(z, k) {
  if (k == 1L) {
    return(z)
  }
  half <- .known_power(.pair_product(z, z), k %/% 2L)
  if (k %% 2L == 1L) .pair_product(z, half) else half
}

# Scaling by a power of two, where the squares would overflow or vanish, changes no digit.
.pair_modulus <- function(z) {
  largest <- .pmax(abs(z$re), abs(z$im))
  unit <- .select(largest > 2^500, 2^-600, .select(largest < 2^-500, 2^600, 1))
  unit <- .select(unit > 0 & is.finite(unit), unit, 1)
  modulus <- sqrt((z$re * unit)^2 + (z$im * unit)^2) / unit
  .select(is.infinite(z$re) | is.infinite(z$im), Inf, modulus)
}

.pair_exp <- function(z) {
  radius <- exp(z$re)
  .pair(radius * cos(z$im), .select(z$im == 0, z$im, radius * sin(z$im)))
}

.pair_log <- function(z) .pair(log(.pair_modulus(z)), atan2(z$im, z$re))

# The larger part comes from a sum, and the other from that, so nothing cancels.
.pair_sqrt <- function(z) {
  large <- sqrt(.pair_modulus(z) / 2 + abs(z$re) / 2)
  small <- .select(large == 0, 0, abs(z$im) / (2 * large))
  side <- .select(z$im < 0 | 1 / z$im < 0, -1, 1)
  .pair(.select(z$re >= 0, large, small), side * .select(z$re >= 0, small, large))
}

.pair_tanh <- function(z) {
  far <- abs(z$re) > 25
  below <- sinh(z$re)^2 + cos(z$im)^2
  .pair(.select(far, sign(z$re), sinh(z$re) * cosh(z$re) / below), sin(z$im) * cos(z$im) / below)
}

.complex_elementwise <- function(name, x, ...) {
  z <- .as_pair(x)
  if (.argument_count(...) > 0L && !name %in% c("round", "log")) stop("unused argument")
  swapped <- function(z) .pair(z$im, z$re)
  value <- switch(name,
    Re = z$re,
    Im = z$im,
    abs = ,
    Mod = .pair_modulus(z),
    Arg = atan2(z$im, z$re),
    is.na = .is_na_pair(z),
    is.nan = is.nan(z$re) | is.nan(z$im),
    is.finite = is.finite(z$re) & is.finite(z$im),
    is.infinite = is.infinite(z$re) | is.infinite(z$im),
    Conj = .pair(z$re, -z$im),
    round = .pair(round(z$re, ...), round(z$im, ...)),
    sqrt = .pair_sqrt(z),
    exp = .pair_exp(z),
    log = .logarithm_to(.pair_log(z), ...),
    log2 = .logarithm_to(.pair_log(z), 2),
    log10 = .logarithm_to(.pair_log(z), 10),
    sin = .pair(sin(z$re) * cosh(z$im), cos(z$re) * sinh(z$im)),
    cos = .pair(cos(z$re) * cosh(z$im), -sin(z$re) * sinh(z$im)),
    tan = swapped(.pair_tanh(swapped(z))),
    sinh = .pair(sinh(z$re) * cos(z$im), cosh(z$re) * sin(z$im)),
    cosh = .pair(cosh(z$re) * cos(z$im), sinh(z$re) * sin(z$im)),
    tanh = .pair_tanh(z)
  )
  finished <- function(values) .with_operand_attributes(name, values, .re(x))
  if (.type(value) == "list") .complex(finished(value$re), value$im) else finished(value)
}

.logarithm_to <- function(z, base) {
  if (missing(base)) z else .pair_quotient(z, .pair_log(.as_pair(base)))
}
