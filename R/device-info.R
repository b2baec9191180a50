#' Describe a device
#'
#' @section Devices without double precision:
#' Many integrated GPUs have no doubles. There the package computes in single precision, and says
#' so once. `options(clmonte.fp64 = FALSE)` imposes this on any device. Streams stay exact.
#'
#' @param context_idx A context, as in [setContext()].
#' @param device_idx,gpu_idx Ignored, since a context has one device. gpuR has these arguments.
#' @return
#' * `currentDevice()`: a list of `device`, `device_index` (its context) and `device_type`.
#' * `currentPlatform()`: a list of `platform` and `platform_index`.
#' * `gpuInfo()`: a list of the device's properties. Sizes are in bytes, and the clock in MHz.
#' * `deviceHasDouble()`: whether the package computes in double precision there.
#' * `get_system_info()`: a list that names the operating system, the CPU, the GPUs and their
#'   OpenCL versions. It needs no device.
#' @examples
#' get_system_info()
#' if (nrow(listContexts()) > 0) str(gpuInfo())
#' @export
gpuInfo <- function(device_idx = NULL, context_idx = currentContext()) {
  device <- device_record(context_idx)
  list(
    deviceName = device$device,
    deviceVendor = device$vendor,
    deviceVersion = device$version,
    driverVersion = device$driver,
    numberOfCores = device$compute_units,
    maxWorkGroupSize = device$max_group_size,
    deviceMemory = device$memory,
    clockFreq = device$clock_mhz,
    localMem = device$local_memory,
    maxAllocatableMem = device$max_allocation,
    double_support = device$double
  )
}

#' @rdname gpuInfo
#' @export
deviceHasDouble <- function(gpu_idx = NULL, context_idx = currentContext()) {
  device_record(context_idx)$double && allows_double()
}

#' @rdname gpuInfo
#' @export
currentDevice <- function() {
  context <- listContexts()[currentContext(), ]
  list(device = context$device, device_index = context$context, device_type = context$device_type)
}

#' @rdname gpuInfo
#' @export
currentPlatform <- function() {
  platforms <- listContexts()$platform
  platform <- platforms[currentContext()]
  list(platform = platform, platform_index = match(platform, unique(platforms)))
}

#' @rdname gpuInfo
#' @export
get_system_info <- function() {
  devices <- device_table()
  list(
    `1. Operating System` = Sys.info()[["sysname"]],
    `2. CPU` = cpu_name(),
    `3. GPU` = devices$device[device_types(devices) == "gpu"],
    `4. OpenCL Version` = unique(devices$version)
  )
}

device_record <- function(context_idx) {
  lapply(device_table(), `[[`, match_context(context_idx, "`context_idx`"))
}

cpu_name <- function() {
  system <- Sys.info()
  reported <- switch(system[["sysname"]],
    Linux = sub("^[^:]*: *", "", grep("^model name", readLines("/proc/cpuinfo"), value = TRUE)),
    Darwin = system2("/usr/sbin/sysctl", c("-n", "machdep.cpu.brand_string"), stdout = TRUE),
    Windows = Sys.getenv("PROCESSOR_IDENTIFIER")
  )
  c(reported, system[["machine"]])[1]
}
