# Streams that depend on given numbers alone. R/seeds.R says what this is for.

declare(restart_stream, effects = "draws")
restart_stream <- function(seed, ...) {
  .seed(seed)
  path <- list(...)
  for (k in .unrolled(length(path))) .set_stream(.stream(), path[[k]])
  NULL
}
