# What the C++ runtime asks of R. src/glue/hooks.cpp calls these by name.

kernel_folder <- function() {
  system.file("kernels", package = "clmonte", mustWork = TRUE)
}

# Where the drivers that gave known answers are noted. R CMD check allows no such files.
notes_folder <- function() {
  if (nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))) {
    return("")
  }
  folder <- file.path(tools::R_user_dir("clmonte", "cache"), "checked-drivers")
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  path.expand(folder)
}

collect_garbage <- function(full) {
  gc(verbose = FALSE, full = full)
}

announce_float <- function(device) {
  cli::cli_alert_info(
    "Computing in single precision (about 7 digits) on {device}. See {.code ?deviceHasDouble}."
  )
}

# The context to use until setContext() is called. Devices are listed strongest first.
default_context <- function() {
  choice <- getOption("clmonte.device", Sys.getenv("CLMONTE_DEVICE"))
  if (identical(choice, "")) {
    return(context_in_turn())
  }
  match_context(choice, "Option `clmonte.device` or variable CLMONTE_DEVICE")
}
