#' Devices and their memory, as gmatrix names them
#'
#' gmatrix numbers devices from 0, so its device `i` is [context][listContexts] `i + 1`.
#'
#' `device<-` and `gdup()` move an array to another device. `gdup()` also gives a copy that
#' [in-place functions][garray-in-place] on `x` leave alone; no other use needs one.
#'
#' `ggc()` collects garbage, gives idle memory back to the driver and reports what is in use.
#' Memory is also collected whenever it runs short. `gtest()` compares a few results from the
#' current device with R's.
#'
#' @param device,dev,value A number in the column `deviceNo` of `listDevices()`.
#' @param force,... Ignored.
#' @param silent Whether to leave out the message.
#' @param x A [gvector or gmatrix][garray-class].
#' @return `listDevices()` returns a data frame, `getDevice()` and `device()` a number, and `ggc()`
#'   the bytes `used` by arrays and the `total`, invisibly. `gtest()` returns `TRUE` invisibly, or
#'   stops and lists the differences.
#' @examplesIf nrow(listContexts()) > 0
#' listDevices()
#' device(gdup(g(1:3))) == getDevice()
#' ggc()
#' @export
listDevices <- function() {
  contexts <- listContexts()
  is_current <- if (nrow(contexts) > 0) contexts$context == currentContext()
  data.frame(
    deviceNo = contexts$context - 1L, contexts[-1],
    currentDevice = c("", "Current Device")[is_current + 1]
  )
}

#' @rdname listDevices
#' @export
setDevice <- function(device, force = FALSE, silent = FALSE, ...) {
  setContext(context_of_device(device, "device"))
  if (!silent) {
    cli::cli_alert_info("Now using device {device}: {currentDevice()$device}.")
  }
  invisible(getDevice())
}

#' @rdname listDevices
#' @export
getDevice <- function() {
  currentContext() - 1L
}

#' @rdname listDevices
#' @export
device <- function(x) {
  check_garray(x, "x")
  garray_context(x) - 1L
}

#' @rdname listDevices
#' @export
`device<-` <- function(x, value) {
  move_to(x, context_of_device(value, "value"))
}

#' @rdname listDevices
#' @export
gdup <- function(x, dev = getDevice()) {
  move_to(x, context_of_device(dev, "dev"))
}

context_of_device <- function(device, name) {
  require_device()
  check_count(device, name, max = length(device_table()$device) - 1)
  device + 1
}

move_to <- function(x, context) {
  check_garray(x, "x")
  if (garray_context(x) == context) g(x) else to_device(h(x), "x", garray_type(x), context)
}

#' @rdname listDevices
#' @export
ggc <- function(silent = FALSE) {
  gc(verbose = FALSE)
  trim_pool()
  bytes <- c(used = bytes_in_use(), total = gpuInfo()$deviceMemory)
  if (!silent) {
    sizes <- format_count(round(bytes / 2^20, 1))
    cli::cli_alert_info(sprintf("Device arrays hold %s of %s MiB.", sizes[1], sizes[2]))
  }
  invisible(bytes)
}

#' @rdname listDevices
#' @export
gtest <- function() {
  x <- sin(1:1001)
  m <- matrix(c(1:98, NA), 9)
  expected <- sample_results(x, m)
  results <- lapply(sample_results(g(x), g(m)), h)
  verdict <- all.equal(results, expected, tolerance = if (deviceHasDouble()) 1e-12 else 1e-4)
  if (!isTRUE(verdict)) {
    abort("device", "the device's results differ from R's.", verdict)
  }
  cli::cli_alert_success("{currentDevice()$device} agrees with R in {names(expected)}.")
  invisible(TRUE)
}

sample_results <- function(x, m) {
  list(
    arithmetic = exp(-x * x / 2) + (x > 0),
    integers = m %/% 7L - 1:9,
    indexing = t(m)[-1, c(3, 1)],
    sums = c(sum(x^2), mean(m, na.rm = TRUE)),
    margins = rowSums(m),
    sorting = cumsum(sort(x))
  )
}
