# The functions that tasks may call. Each is written in C++, or in R in inst/library, where the
# compiler inlines it like a user's helper. ?gpu_language is generated from the same table.

# What draws numbers. R never computes these ahead, and a replay redirects them to the device.
random_functions <- c(
  "runif", "rnorm", "rexp", "rlnorm", "rgamma", "rbeta", "rchisq", "rt", "rf", "rbinom", "rpois",
  "rgeom", "rnbinom", "rweibull", "rcauchy", "rlogis", "sample", "sample.int", "set.seed",
  "rmultinom", "rhyper"
)

# Their definitions decide which arguments to evaluate, and how often.
lazy_functions <- c(
  "ifelse", "replicate", "with", "local", "subset", "match.arg", "lm", "stop", "warning"
)

# They name an argument after the variable that it is.
labelling_functions <- c("cbind", "rbind", "table", "data.frame")

# They call other functions or have an effect, so R can't be left to compute them.
acting_functions <- c(
  "for", "while", "repeat", "function", "<-", "=", "<<-", "return", "break", "next", "stop",
  "warning", "lapply", "sapply", "vapply", "mapply", "apply", "tapply", "Reduce", "Map", "Filter",
  "Position", "Find", "Negate", "Vectorize", "do.call", "match.fun", "outer", "sweep", "lm", "aov",
  "ave", "ecdf", "rank", "chisq.test", "glm", "optimize", "optimise", "uniroot", "combn"
)

# Functions without effects, which R computes if their arguments are the same in every task.
host_functions <- c(
  "aperm", "attributes", "attributes<-", "besselI", "besselJ", "besselK", "binomial", "chartr",
  "convolve", "data.matrix", "dmultinom", "dsignrank", "dwilcox", "expand.grid", "format",
  "formatC", "gl", "gsub", "intToUtf8", "kronecker", "make.names", "make.unique", "merge",
  "pbirthday", "pmatch", "poisson", "poly", "ppoints", "psignrank", "ptukey", "pwilcox",
  "qbirthday", "qhyper", "qr", "qsignrank", "qtukey", "qwilcox", "rowsum", "spline", "sprintf",
  "strrep", "strsplit", "strtoi", "sub", "substring", "svd", "toString", "toeplitz", "trimws",
  "utf8ToInt"
)

# R's own function of that name, or NULL.
own_function <- function(name) {
  for (package in c("base", "stats", "utils")) {
    if (exists(name, asNamespace(package), mode = "function", inherits = FALSE)) {
      return(get(name, asNamespace(package)))
    }
  }
}

# A row for each function. `own` is what R runs where all the arguments are known, `definition` what
# the compiler inlines otherwise, and `masking` this package's export of the same name.
language_table <- function() {
  files <- list.files(system.file("library", package = "clmonte"), full.names = TRUE)
  on_host <- basename(files) == "host.R"
  helpers <- new.env(parent = baseenv())
  sys.source(files[on_host], helpers, keep.source = FALSE)
  definitions <- do.call(c, lapply(files[!on_host], read_definitions))
  name <- unique(c(names(definitions), native_functions(), host_functions, sort(names(helpers))))
  own <- lapply(name, function(x) if (startsWith(x, ".")) helpers[[x]] else own_function(x))
  exported <- getNamespaceExports(topenv())
  list(
    name = name,
    own = own,
    masking = lapply(name, function(x) if (x %in% exported) get(x)),
    definition = unname(definitions[name]),
    signature = lapply(own, function(f) if (is.primitive(f)) args(f) else f),
    pure = lengths(own) > 0 & !name %in% c(random_functions, acting_functions),
    labels = name %in% labelling_functions,
    lazy = name %in% lazy_functions
  )
}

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

# What the compiler asks of R. src/glue/tasks/session.cpp calls these by name, with code wrapped in a list.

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
