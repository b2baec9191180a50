# Turns a user's files into one source text. Headers are copied in, because drivers cache a build by
# its text and would miss a changed header, and because few take a folder with a space in its name.

# The text, the files that it came from, and the options that are left for the compiler.
read_kernel_source <- function(file, code, options, folder) {
  options <- with_plain_spaces(options)
  include_option <- "(^|\\s)-I\\s*(?|\"([^\"]*)\"|'([^']*)'|(\\S+))"
  found <- regmatches(options, gregexpr(include_option, options, perl = TRUE))[[1]]
  folders <- sub(include_option, "\\2", found, perl = TRUE)
  reader <- new.env()
  reader$folders <- vapply(folders, path_from, "", folder = folder)
  reader$files <- character()
  text <- if (is.null(file)) {
    lines <- strsplit(paste0(as_utf8(code), "\n"), "\r?\n", useBytes = TRUE)
    inline_headers(unlist(lines), "code", folder, reader)
  } else {
    inline_file(file, reader)
  }
  list(text = text, files = reader$files, options = gsub(include_option, "", options, perl = TRUE))
}

path_from <- function(path, folder) {
  path <- path.expand(path)
  if (grepl("^([A-Za-z]:)?[/\\\\]", path)) path else file.path(folder, path)
}

is_file <- function(path) {
  utils::file_test("-f", path)
}

# `open` holds the files that are being included. Where one comes again, its guard leaves nothing.
inline_file <- function(path, reader, open = character()) {
  path <- normalizePath(path, winslash = "/")
  if (path %in% open) {
    return("")
  }
  reader$files <- union(reader$files, path)
  guard <- paste0("CLMONTE_READ_", match(path, reader$files))
  check_narrow_encoding(path)
  lines <- readLines(path, warn = FALSE)
  text <- inline_headers(lines, basename(path), dirname(path), reader, c(open, path))
  once <- "(?m)^[ \t]*#[ \t]*pragma[ \t]+once\\b"
  text <- gsub(once, paste("#define", guard), text, perl = TRUE, useBytes = TRUE)
  paste0("#ifndef ", guard, "\n", text, "\n#endif\n")
}

# In UTF-16 and UTF-32, with or without a byte-order mark, ASCII characters have zero bytes.
check_narrow_encoding <- function(path) {
  if (any(readBin(path, "raw", 1024) == 0)) {
    abort(
      "argument", sprintf("`%s` is in UTF-16 or UTF-32, or is not text.", path),
      "Save it with the encoding UTF-8."
    )
  }
}

# What is not UTF-8 is taken for Latin-1.
as_utf8 <- function(text) {
  is_latin1 <- !validUTF8(text)
  text[is_latin1] <- iconv(text[is_latin1], "latin1", "UTF-8")
  Encoding(text) <- "UTF-8"
  text
}

# Web pages and word processors put in spaces that a compiler doesn't know, some of them invisible.
# Those in string literals stay.
with_plain_spaces <- function(text) {
  outside_strings <- "\"(?:\\\\.|[^\"\\\\])*\"(*SKIP)(*FAIL)|"
  text <- gsub(paste0(outside_strings, "\\p{Cf}"), "", as_utf8(text), perl = TRUE)
  gsub(paste0(outside_strings, "\\p{Z}"), " ", text, perl = TRUE)
}

inline_headers <- function(lines, name, folder, reader, open = character()) {
  lines <- without_comments(with_plain_spaces(lines))
  mark <- function(line) sprintf("#line %d \"%s\"", line, gsub("[\"\\\\[:cntrl:]]", "_", name))
  include <- "^\\s*#\\s*include\\s*[\"<]([^\">]+)[\">].*"
  for (i in grep(include, lines, useBytes = TRUE)) {
    header <- sub(include, "\\1", lines[i], useBytes = TRUE)
    paths <- Filter(is_file, vapply(c(folder, reader$folders), path_from, "", path = header))
    # The compiler deals with the rest: the package's own, and those that are missing.
    if (length(paths) > 0 && !startsWith(header, "clmonte/")) {
      lines[i] <- paste0(inline_file(paths[[1]], reader, open), mark(i + 1))
    } else if (startsWith(header, "clmonte/")) {
      lines[i] <- sprintf("#include <%s>", header)
    }
  }
  # A branch that is skipped takes the marks inside it along.
  ends <- grep("^\\s*#\\s*(else|elif|endif)\\b(.*[^\\\\])?$", lines, useBytes = TRUE)
  lines[ends] <- paste(lines[ends], mark(ends + 1), sep = "\n")
  paste(c(mark(1), lines), collapse = "\n")
}

# Blanks comments, which may hold directives. Lines and columns stay.
without_comments <- function(lines) {
  text <- paste(lines, collapse = "\n")
  literal <- "\"(?:\\\\.|[^\"\\\\\n])*\"|'(?:\\\\.|[^'\\\\\n])*'"
  comment <- sprintf("(?s)(?:%s)(*SKIP)(*FAIL)|//(?:\\\\\n|[^\n])*+|/\\*.*?\\*/", literal)
  found <- gregexpr(comment, text, perl = TRUE, useBytes = TRUE)
  # A comment inside a directive does not end it, so its line ends become continuations.
  regmatches(text, found) <- lapply(regmatches(text, found), function(comments) {
    gsub("\n", "\\\n", gsub("[^\n]", " ", comments, useBytes = TRUE), fixed = TRUE)
  })
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  Encoding(lines) <- "unknown"
  lines
}
