# Values that a task hands over in a form of its own.

# The strings that these numbers stand for. A negative one is an interval, packed as
# inst/library/intervals.R describes.
spelled_strings <- function(codes, strings) {
  intervals <- if (is.double(codes)) which(codes < 0)
  if (length(intervals) == 0) {
    return(strings[codes])
  }
  replace(strings[replace(codes, intervals, NA)], intervals, spelled_intervals(-codes[intervals]))
}

spelled_intervals <- function(codes) {
  distinct <- unique(codes)
  brackets <- distinct %/% 2^48
  if (any(brackets == 0)) {
    abort("unsupported", "can't spell the labels of `cut()` that a task returns.", c(
      "They need more than five digits or double precision, or are part of a longer name.",
      "Give `labels`, or use `unname()`."
    ))
  }
  ends <- paste0(spelled_end(distinct %/% 2^24 %% 2^24), ",", spelled_end(distinct %% 2^24))
  paste0(c("(", "[", "[")[brackets], ends, c("]", ")", "]")[brackets])[match(codes, distinct)]
}

spelled_end <- function(code) {
  digits <- code %% 2e5 - 1e5
  form <- code %/% 2e5
  exponent <- form %/% 2 - 18
  value <- digits * 10^(exponent - 4)
  # A number that fits five digits, but not the fewer that it was given, has an exponent too.
  with_exponent <- sub("\\.?0*e", "e", sprintf("%.4e", value))
  text <- ifelse(form %% 2 == 1, with_exponent, sprintf("%.5g", value))
  text <- sub(".", getOption("OutDec"), text, fixed = TRUE)
  infinite <- match(digits, c(-1, 2, 1))
  ifelse(is.na(infinite), text, c(formatC(c(-Inf, Inf), width = 1), "Inf")[infinite])
}

# `parts` has the real parts, with all the attributes, and the imaginary parts or NULL.
complex_value <- function(parts) {
  if (is.null(parts[[2]])) {
    return(parts[[1]])
  }
  `attributes<-`(complex(real = parts[[1]], imaginary = parts[[2]]), attributes(parts[[1]]))
}

# A task gives only the names of the keys: see inst/library/tidy/groups.R. dplyr takes milliseconds
# to make a table of groups, so tasks with the same keys share one.
grouped_tibbles <- function(values) {
  tables <- utils::hashtab()
  lapply(values, function(x) {
    keys <- unclass(x)[intersect(attr(x, ".group_keys"), names(x))]
    attr(x, ".group_keys") <- NULL
    if (length(keys) == 0) {
      return(`oldClass<-`(x, setdiff(oldClass(x), "grouped_df")))
    }
    if (is.null(utils::gethash(tables, keys))) {
      utils::sethash(tables, keys, attr(dplyr::grouped_df(list2DF(keys), names(keys)), "groups"))
    }
    `attr<-`(x, "groups", utils::gethash(tables, keys))
  })
}
