# Where values lie in a type of OpenCL C, as the device's compiler reports it.
#
# A layout is a list of the type's `size` in bytes and, for each field, its `name`, scalar `type`,
# `offset` and `width` in scalars. A type that is no struct has one field, named "". Saved records
# hold a layout, so this form can't change.

# In the order of kernels/layout.cl.
scalar_sizes <- c(
  bool = 1L, char = 1L, uchar = 1L, short = 2L, ushort = 2L, int = 4L, uint = 4L, long = 8L,
  ulong = 8L, half = 2L, float = 4L, double = 8L
)

# The types whose values all fit R's integers.
integer_scalars <- c("bool", "char", "uchar", "short", "ushort", "int")

new_layout <- function(size, name, type, offset, width) {
  list(
    size = as.integer(size), name = name, type = unname(type), offset = as.integer(offset),
    width = as.integer(width)
  )
}

# The layout of a C struct of these fields, in this order.
natural_layout <- function(name, type, width) {
  sizes <- scalar_sizes[type]
  round_up <- function(x, unit) ceiling(x / unit) * unit
  offset <- numeric(length(name))
  end <- 0
  for (i in seq_along(name)) {
    offset[i] <- round_up(end, sizes[i])
    end <- offset[i] + sizes[i] * width[i]
  }
  new_layout(round_up(end, max(sizes)), name, type, offset, width)
}

select_fields <- function(layout, which) {
  c(layout[1], lapply(layout[-1], `[`, which))
}

# The layout of `type` as a whole. Its scalar type is NA unless it is a scalar or a vector.
value_layout <- function(build, type) {
  if (type == "void") type <- "uchar"
  if (type %in% names(scalar_sizes)) {
    return(natural_layout("", type, 1))
  }
  probe_layout(build, type, "", sprintf("CLMONTE_DESCRIBE_TYPE(%s)", type))$layout
}

# The layout of the struct `type`, whose fields must be the columns of `records`, in any order.
struct_layout <- function(build, type, records, argument) {
  name <- records$name
  not_c <- !grepl("^[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*$", name, perl = TRUE)
  if (any(not_c)) abort_extra_columns(name[not_c], type, argument)
  probe <- tryCatch(
    probe_layout(build, type, name, struct_statements(type, name, records$width)),
    clmonte_build = function(error) {
      extra <- setdiff(name, fields_among(build, type, name))
      if (length(extra) == 0) stop(error)
      abort_extra_columns(extra, type, argument)
    }
  )
  check_field_shapes(probe$layout, records, type, argument)
  if (probe$has_other_field) abort_missing_columns(build, type, name, argument)
  probe$layout
}

# The statements that describe the fields `name` of a struct, and look for others.
struct_statements <- function(type, name, width) {
  known <- paste(sprintf("CLMONTE_VALUES(%s, %s)", type, name), collapse = " + ")
  zeros <- sum(width) + 2
  c(
    sprintf("CLMONTE_DESCRIBE_FIELD(%s, %s)", type, name),
    sprintf(
      "CLMONTE_HAS_OTHER_FIELD(clmonte_out[1], %s, %s, %d, %s)",
      type, known, zeros, strrep("0,", zeros)
    )
  )
}

# Runs `statements` in a kernel after the user's source.
probe_layout <- function(build, type, name, statements) {
  source <- c(
    build$text,
    "#include <clmonte/layout.cl>",
    "__kernel void clmonte_probe(__global int* clmonte_out) {",
    "  __global int* clmonte_facts = clmonte_out + 2;",
    sprintf("  clmonte_out[0] = sizeof(%s);", type),
    statements,
    "}"
  )
  kernel <- kernel_build(
    paste(source, collapse = "\n"), build$options, "clmonte_probe", character(), build$context
  )
  out <- to_device(integer(2 + 4 * length(name)), "out", context = build$context)
  parameter <- list2env(list(layout = natural_layout("", "int", 1)))
  kernel_call(kernel, list(parameter), list(out), 1, NULL, TRUE)
  out <- h(out)
  facts <- matrix(out[-(1:2)], 4, dimnames = list(c("offset", "size", "code", "is_triple"), NULL))
  scalar <- c(NA, names(scalar_sizes))[facts["code", ] + 1]
  width <- facts["size", ] / scalar_sizes[scalar] - facts["is_triple", ]
  list(
    layout = new_layout(out[1], name, scalar, facts["offset", ], width),
    has_other_field = out[2] == 1
  )
}

# Those of `candidates` that are fields of `type`. C can't ask that without an error, so each gets a
# line of its own and the log says which lines failed. A compiler may stop after some errors.
fields_among <- function(build, type, candidates) {
  repeat {
    tests <- sprintf(
      "#undef %1$s\n#line %2$d \"clmonte_field\"\nenum { clmonte_%2$d = %3$s };",
      sub("[.].*", "", candidates), seq_along(candidates),
      sprintf("__builtin_offsetof(%s, %s)", type, candidates)
    )
    log <- tryCatch(
      program_kernels(paste(c(build$text, tests), collapse = "\n"), build$options, build$context),
      clmonte_build = conditionMessage
    )
    failed <- regmatches(log, gregexpr("(?<=clmonte_field:)[0-9]+", log, perl = TRUE))[[1]]
    if (length(failed) == 0) {
      return(candidates)
    }
    candidates <- candidates[-as.integer(failed)]
  }
}

quoted <- function(names) {
  toString(paste0("`", names, "`"))
}

abort_extra_columns <- function(extra, type, argument) {
  abort(
    "argument", sprintf("`%s` has no field %s, which `%s` holds.", type, quoted(extra), argument),
    "Columns go to the fields of the same name. Rename or drop the others."
  )
}

# Any word of the source might be a field, at the top or inside a struct that has known fields.
abort_missing_columns <- function(build, type, known, argument) {
  words <- regmatches(build$text, gregexpr("\\b[A-Za-z_]\\w*", build$text, useBytes = TRUE))[[1]]
  words <- unique(words)
  inner <- unique(sub("[.]\\w+$", "", grep(".", known, fixed = TRUE, value = TRUE)))
  candidates <- setdiff(c(words, outer(inner, words, paste, sep = ".")), c(known, inner))
  absent <- fields_among(build, type, candidates)
  what <- if (length(absent) > 0) paste("the field", quoted(absent)) else "a field"
  abort(
    "argument", sprintf("`%s` has no column for %s of `%s`.", argument, what, type),
    "Every field needs a column. Fill those that the kernel only writes with 0."
  )
}

check_field_shapes <- function(layout, records, type, argument) {
  for (i in which(is.na(layout$type) | layout$width != records$width)) {
    field <- sprintf("field `%s` of `%s`", layout$name[i], type)
    if (is.na(layout$type[i])) {
      abort(
        "argument", sprintf("%s is no number, vector or array of numbers.", field),
        "For a struct `pos` inside another, name the columns `pos.x`, `pos.y` and so on."
      )
    }
    abort(
      "argument",
      sprintf(
        "%s holds %d value(s), but `%s` has %d for each record.",
        field, layout$width[i], argument, records$width[i]
      ),
      "An array field takes a matrix column, with one row for each record."
    )
  }
  by_offset <- select_fields(layout, order(layout$offset))
  ends <- by_offset$offset + by_offset$width * scalar_sizes[by_offset$type]
  for (i in which(by_offset$offset[-1] < ends[-length(ends)])) {
    abort("argument", sprintf("fields %s of `%s` overlap.", quoted(by_offset$name[i + 0:1]), type))
  }
}
