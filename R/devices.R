#' List the OpenCL devices
#'
#' @return A data frame with one row per device, strongest first.
#' @examples
#' listContexts()
#' @export
listContexts <- function() {
  devices <- device_table()
  list2DF(c(
    list(context = seq_along(devices$device)),
    devices[c("platform", "device")],
    list(device_type = c("cpu", "gpu")[devices$is_gpu + 1]),
    devices[c("double", "compute_units", "memory")]
  ))
}

# The number of the first context that `choice` names: by number, kind, or part of a name.
match_context <- function(choice, what) {
  contexts <- listContexts()
  found <- NULL
  if (is.atomic(choice) && length(choice) == 1 && !is.na(choice) && nzchar(choice)) {
    text <- tolower(choice)
    found <- if (grepl("^[0-9]+$", text)) {
      contexts$context == text
    } else if (text %in% c("gpu", "cpu")) {
      contexts$device_type == text
    } else {
      grepl(text, tolower(paste(contexts$platform, contexts$device)), fixed = TRUE) &
        is.character(choice)
    }
  }
  if (!any(found)) {
    abort(
      "argument",
      sprintf("%s must name a device, not %s.", what, deparse(choice, nlines = 1)),
      sprintf("Context %d is %s (%s).", contexts$context, contexts$device, contexts$device_type)
    )
  }
  which(found)[1]
}
