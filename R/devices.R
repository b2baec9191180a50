#' List and choose OpenCL devices
#'
#' Every device has one context, which is known by its row in `listContexts()`. New arrays and
#' tasks go to the current context. Arrays that exist stay where they are.
#'
#' Until `setContext()` is called, the current context is the strongest GPU, or else the CPU. To
#' start on another, set option `clmonte.device` or the environment variable `CLMONTE_DEVICE` to
#' any value that `id` takes, before the first use of a device.
#'
#' @param id A context's number, `"gpu"`, `"cpu"`, or part of a device's or platform's name.
#' @return
#' * `listContexts()`: a data frame with a row for each device, strongest first, and none if there
#'   is no OpenCL driver. The columns are `context`, `platform`, `device`, `device_type` (`"gpu"`,
#'   `"cpu"` or `"accelerator"`), `double`, `compute_units` and `memory` (bytes).
#' * `detectGPUs()`: the number of GPUs.
#' * `currentContext()`: the current context's number. `setContext()` returns the new one,
#'   invisibly.
#' @seealso [gpuInfo()] for more about a device.
#' @examples
#' listContexts()
#' if (detectGPUs() > 0) setContext("gpu")
#' @export
listContexts <- function() {
  devices <- device_table()
  list2DF(c(
    list(context = seq_along(devices$device)),
    devices[c("platform", "device")],
    list(device_type = device_types(devices)),
    devices[c("double", "compute_units", "memory")]
  ))
}

device_types <- function(devices) {
  replace(c("cpu", "gpu")[devices$is_gpu + 1], devices$is_accelerator, "accelerator")
}

#' @rdname listContexts
#' @export
detectGPUs <- function() {
  sum(listContexts()$device_type == "gpu")
}

#' @rdname listContexts
#' @export
currentContext <- function() {
  current_context_number()
}

#' @rdname listContexts
#' @export
setContext <- function(id = 1L) {
  number <- match_context(id, "`id`")
  select_context(number)
  invisible(number)
}

# The number of the first context that `choice` names: by number, kind, or part of a name.
match_context <- function(choice, what) {
  require_device()
  contexts <- listContexts()
  is_single <- is.atomic(choice) && length(choice) == 1 && !is.na(choice)
  found <- if (is_single) which(is_named_by(contexts, choice))
  if (length(found) == 0) {
    abort(
      "argument",
      sprintf("%s must name a device, not %s.", what, describe(choice)),
      sprintf("Context %d is %s (%s).", contexts$context, contexts$device, contexts$device_type)
    )
  }
  found[1]
}

is_named_by <- function(contexts, choice) {
  text <- tolower(choice)
  if (!is.character(choice) || grepl("^[0-9]*$", text)) {
    contexts$context == text
  } else if (text %in% c("gpu", "cpu", "accelerator")) {
    contexts$device_type == text
  } else {
    grepl(text, tolower(paste(contexts$platform, contexts$device)), fixed = TRUE)
  }
}
