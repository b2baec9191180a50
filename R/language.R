# The functions that tasks may call. Each is written in C++, or in R in inst/library, where the
# compiler inlines it like a user's helper. ?gpu_language is generated from the same table.

# What draws numbers. R never computes these ahead, and a replay redirects them to the device.
random_functions <- c(
  "runif", "rnorm", "rexp", "rlnorm", "rgamma", "rbeta", "rchisq", "rt", "rf", "rbinom", "rpois",
  "rgeom", "rnbinom", "rweibull", "rcauchy", "rlogis", "sample", "sample.int", "set.seed",
  "rmultinom"
)

# Their definitions decide which arguments to evaluate, and how often.
lazy_functions <- c("ifelse", "replicate", "with", "local", "match.arg", "lm")

# They name an argument after the variable that it is.
labelling_functions <- c("cbind", "rbind", "table", "data.frame")

# They call other functions or have an effect, so R can't be left to compute them.
acting_functions <- c(
  "stop", "lapply", "sapply", "vapply", "mapply", "apply", "tapply", "Reduce", "do.call",
  "match.fun", "outer", "sweep", "lm", "aov", "ave", "ecdf", "rank", "chisq.test", "glm"
)

# Functions without effects that work only on values that are the same in every task.
host_functions <- c(
  "all.equal", "approx", "attr", "attributes", "attributes<-", "besselI", "besselJ", "besselK",
  "bitwAnd", "bitwOr", "bitwXor", "class", "complete.cases", "dhyper", "dmultinom",
  "dist", "eigen", "endsWith", "expand.grid", "format", "gl", "grepl", "gsub",
  "is.atomic", "kronecker", "make.names", "mode", "nchar", "paste", "paste0", "phyper",
  "pmatch", "poly", "ppoints", "ptukey", "qhyper", "qr", "qtukey", "sequence", "sprintf",
  "startsWith", "strsplit", "sub", "substr", "substring", "svd", "toeplitz", "tolower", "toupper",
  "utf8ToInt", "binomial", "poisson"
)

# R's own function of that name, or NULL.
own_function <- function(name) {
  for (package in c("base", "stats", "utils")) {
    if (exists(name, asNamespace(package), mode = "function", inherits = FALSE)) {
      return(get(name, asNamespace(package)))
    }
  }
}

language_table <- function() {
  files <- list.files(system.file("library", package = "clmonte"), full.names = TRUE)
  on_host <- basename(files) == "host.R"
  helpers <- new.env(parent = baseenv())
  sys.source(files[on_host], helpers, keep.source = FALSE)
  definitions <- do.call(c, lapply(files[!on_host], read_definitions))
  name <- unique(c(names(definitions), native_functions(), host_functions, ls(helpers, all.names = TRUE)))
  own <- lapply(name, function(x) if (startsWith(x, ".")) helpers[[x]] else own_function(x))
  exported <- getNamespaceExports(topenv())
  list(
    name = name,
    own = own,
    masking = lapply(name, function(x) if (x %in% exported) get(x)),
    definition = lapply(name, function(x) definitions[[x]]),
    signature = lapply(own, function(f) if (is.primitive(f)) args(f) else f),
    pure = lengths(own) > 0 & !name %in% c(random_functions, acting_functions, control_words),
    labels = name %in% labelling_functions,
    lazy = name %in% lazy_functions
  )
}

control_words <- c("for", "while", "repeat", "function", "<-", "=", "<<-", "return", "break", "next")

# A library file only assigns functions. They are never called by R, and see only its constants.
read_definitions <- function(file) {
  definitions <- list()
  for (assignment in parse(file, keep.source = FALSE)) {
    value <- assignment[[3]]
    definitions[[as.character(assignment[[2]])]] <-
      if (is.name(value)) definitions[[as.character(value)]] else eval(value, baseenv())
  }
  definitions
}

# Read at first use, so that loading the package stays quick.
language <- local({
  loaded <- NULL
  function() {
    if (is.null(loaded)) {
      table <- language_table()
      loaded <<- list(table = table, pointer = language_from_table(table))
    }
    loaded
  }
})

# What the compiler asks of R. src/session.cpp calls these by name, with code wrapped in a list.

is_part_of_r <- function(namespace) {
  getNamespaceName(namespace) %in% c(
    "base", "stats", "utils", "methods", "graphics", "grDevices", "tools", "parallel", "clmonte"
  )
}

quote_code <- function(wrapped) {
  lines <- deparse(wrapped[[1]], width.cutoff = 80L, nlines = 2L)
  paste0(trimws(lines[1]), if (length(lines) > 1) " ...")
}

failure_of <- function(wrapped) {
  tryCatch(
    {
      eval(wrapped[[1]], globalenv())
      "interrupted"
    },
    error = conditionMessage
  )
}
