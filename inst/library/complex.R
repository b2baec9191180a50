# Complex numbers. A complex vector is its real parts, with the imaginary parts in the attribute
# `.im`. Where paths meet that may be NULL in some tasks, whose vector is then real. The primitives
# refuse such a vector, and the compiler hands every call that has one to .on_complex().

.may_be_complex <- function(x) !.absent(.attr(x, ".im"))

# The real parts, with the other attributes.
.re <- function(x) if (!.may_be_complex(x)) x else if (.known(x)) Re(x) else .set(x, .im = NULL)

# The imaginary parts, without attributes. That of a real NA depends on the version of R.
.im <- function(x) {
  own <- .attr(x, ".im")
  if (!is.null(own)) {
    return(.real(own))
  }
  values <- .numeric(.re(x))
  .select(is.na(values) & !is.nan(values), Im(as.complex(NA_real_)), 0)
}

# It has the attributes of `re`.
.complex <- function(re, im) .set(.copy_attributes(.real(.bare(re)), re), .im = .real(.bare(im)))

# Doubles or complex numbers, without attributes.
.plain_numbers <- function(x) if (.may_be_complex(x)) as.vector(x) else .real(.numeric(x))

# Arithmetic works on *pairs* of plain vectors of one length.
.pair <- function(re, im) list(re = re, im = im)
.as_pair <- function(x) .pair(.real(.numeric(.re(x))), .cycle(.im(x), .size(x)))

declare(is.complex, effects = "none", classes = "any", dims = Inf)
is.complex <- function(x) !is.null(.attr(x, ".im"))

declare(
  complex, as.complex, Re, Im, Mod, Arg, Conj,
  effects = "none", classes = numbers, dims = Inf
)
complex <- function(length.out = 0L, real = numeric(), imaginary = numeric(), modulus = 1,
                    argument = 0) {
  polar <- !missing(modulus) || !missing(argument)
  if (polar && !isTRUE(length.out >= 0L)) .refuse_task("`length.out` must be a size")
  n <- .size_argument(length.out, "length")
  if (polar) {
    n <- .pmax(n, .pmax(.size(modulus), .size(argument)))
    radius <- .cycle(.numeric(modulus), n)
    angle <- .cycle(.numeric(argument), n)
    return(.complex(radius * cos(angle), radius * sin(angle)))
  }
  n <- .longer(.longer(.size(real), .size(imaginary)), n)
  part <- function(x) .cycle(if (.size(x) > 0L) .real(.numeric(x)) else 0, n)
  .complex(part(real), part(imaginary))
}

as.complex <- function(x) .complex(.numeric(x), .im(x))

.real_operand <- function(z) {
  if (is.null(z) || is.character(z)) stop("non-numeric argument to function")
  .real_matrix(z)
}
Re <- function(z) .real_operand(z)
Conj <- Re
Im <- function(z) .copy_attributes(.cycle(0, .size(z)), .real_operand(z))
Mod <- function(z) abs(.real_operand(z))
Arg <- function(z) .copy_attributes(pi * (.bare(.real_operand(z)) < 0), z)

# The call of `.f`, which is R's function `.name`, on arguments of which some may be complex.
.on_complex <- function(.name, .f, ...) {
  args <- list(...)
  complex <- FALSE
  for (k in .unrolled(.size(args))) complex <- complex || is.complex(.peek(args, k))
  if (!.holds(complex) && !complex) {
    return(do.call(.f, .parts_at(args, .complex_places(args), .re)))
  }
  data <- .data_places(.name, .either(names(args), character(.size(args))))
  if (length(data) > 0L) {
    return(.by_parts(.name, .f, args, data))
  }
  # The functions below call their first argument `x`.
  if (isTRUE(names(args)[1L] %in% c("z", "target", "X"))) {
    return(do.call(.f, .set(args, names = replace(names(args), 1L, ""))))
  }
  switch(.complex_kind(.name),
    shape = do.call(.f, .parts_at(args, 1L, .re)),
    operator = .complex_operator(.name, ...),
    elementwise = .complex_elementwise(.name, ...),
    .complex_summary(.name, .f, ...)
  )
}

.complex_places <- function(args) {
  which(do.call(c, lapply(.unrolled(.size(args)), function(k) .may_be_complex(.peek(args, k)))))
}

# The arguments with `part()` of those at the `places`. Others may be empty, as in z[1, ].
.parts_at <- function(args, places, part) {
  for (k in as.list(places)) args <- .set_field(args, k, part(.field(args, k)))
  args
}

# A function that only moves or adds up its `data` treats the two parts alike.
.by_parts <- function(name, f, args, data) {
  if (!all(.complex_places(args) %in% data)) .refuse("Only its data may be complex.")
  for (x in .fields_at(args, data)) {
    if (.type(x) == "list" && !is.data.frame(x)) {
      return(do.call(f, .parts_at(args, .complex_places(args), as.list)))
    }
  }
  if (name %in% c("diag", "as.vector", "mean") && .size(args) > 1L + ("na.rm" %in% names(args)) ||
    name == "diag" && !.holds(is.matrix(.field(args, 1L)))) {
    .refuse("That form of it takes no complex numbers.")
  }
  # `na.rm` must leave a number out of both totals.
  known <- function(part, x) if ("na.rm" %in% names(args)) .select(is.na(x), NA, part) else part
  part <- function(values, x) if (!.absent(x)) .copy_attributes(known(values, x), .re(x))
  real <- function(x) if ("na.rm" %in% names(args)) part(.as_pair(x)$re, x) else .re(x)
  .complex(
    do.call(f, .parts_at(args, data, real)),
    do.call(f, .parts_at(args, data, function(x) part(.im(x), x)))
  )
}

.complex_summary <- function(name, f, x, ...) {
  if (missing(x)) .refuse("Give its first argument without a name.")
  switch(name,
    is.numeric = FALSE,
    unlist = x,
    as.list = lapply(x, identity),
    as.complex = .complex(.bare(.re(x)), .im(x)),
    as.numeric = ,
    as.double = ,
    as.integer = {
      .warn_if(.im(x) != 0, "imaginary parts discarded in coercion")
      f(.re(x))
    },
    append = .appended_to(x, ...),
    all.equal = .all_equal(x, ...),
    zapsmall = .zapped(x, ...),
    anyNA = any(is.na(x)),
    identical = is.complex(x) && is.complex(..1) && f(.re(x), .re(..1)) && f(.im(x), .im(..1)),
    prod = .complex_products(.complex_factors(x, ...), FALSE),
    cumprod = .set(.complex_products(x, TRUE), names = names(x)),
    `%*%` = ,
    `%o%` = ,
    crossprod = ,
    tcrossprod = .complex_bilinear(f, x, if (.argument_count(...) > 0L) .either(..1, x) else x),
    fft = .array_transform(x, ...),
    mvfft = .column_transform(x, ...),
    convolve = .convolution(x, ...),
    min = ,
    max = ,
    range = stop("invalid 'type' (complex) of argument"),
    .refuse("It takes no complex numbers.")
  )
}

.complex_factors <- function(..., na.rm = FALSE) {
  x <- c(..., use.names = FALSE)
  if (na.rm) x[!is.na(x)] else x
}

# The product, or all the `running` products.
.complex_products <- function(x, running) {
  z <- .as_pair(x)
  total <- .pair(1, 0)
  re <- im <- .unfilled(0, if (running) .size(x) else 0L)
  for (k in .positions(.size(x))) {
    total <- .pair_product(total, .pair(.at(z$re, k), .at(z$im, k)))
    if (running) re <- .put(re, k, total$re)
    if (running) im <- .put(im, k, total$im)
  }
  if (running) .complex(re, im) else .complex(total$re, total$im)
}

# For a product `f` of matrices.
.complex_bilinear <- function(f, x, y) {
  im <- function(z) .copy_attributes(.im(z), .re(z))
  if (!.may_be_complex(x)) {
    .complex(f(x, .re(y)), f(x, im(y)))
  } else if (!.may_be_complex(y)) {
    .complex(f(.re(x), y), f(im(x), y))
  } else {
    .complex(f(.re(x), .re(y)) - f(im(x), im(y)), f(.re(x), im(y)) + f(im(x), .re(y)))
  }
}

# The compiler calls this on a result that is a data frame or may be complex. R/task-spelling.R puts
# the two parts together.
.as_result <- function(x) {
  if (.may_be_complex(x)) {
    .set(list(.re(x), .attr(x, ".im")), .complex = TRUE)
  } else {
    .set(x, row.names = .either(.row_names(x), .attr(x, "row.names")), .rows = NULL)
  }
}
