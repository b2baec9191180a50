# The streams of a script's rounds and of a study's replicates. R/loop-streams.R has R's versions.

declare(enter_stream, stream_mark, effects = "control")
enter_stream <- function(a, b, c, d, e, f, hashed) {
  .seed(a, b, c, d, e, f)
  if (hashed) .set_stream(.stream(), 1L)
  NULL
}

stream_mark <- function() {
  place <- .stream()
  mark <- .draw("unif", 1L)[[1L]]
  .set_stream(place)
  mark
}
