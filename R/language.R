# The functions that tasks may call. Each is written in C++, or in R in inst/library, where the
# compiler inlines it like a user's helper. ?gpu_language is generated from the same table.

# R's own function of that name, or else this package's, or NULL.
own_function <- function(name) {
  for (package in c("base", "stats", "utils", "clmonte")) {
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
  library <- read_library(files[!on_host])
  declarations <- library$declarations
  declarations[names(helpers)] <- list(declaration(effects = "none"))
  name <- unique(c(names(library$definitions), native_functions(), sort(names(declarations))))
  declarations[setdiff(name, names(declarations))] <- list(declaration())
  exported <- getNamespaceExports(topenv())
  list(
    name = name,
    own = lapply(name, function(x) if (startsWith(x, ".")) helpers[[x]] else own_function(x)),
    masking = lapply(name, function(x) if (x %in% exported) get(x)),
    definition = unname(library$definitions[name]),
    declaration = unname(declarations[name])
  )
}

# A library file declares and assigns functions. They see only base R's constants.
read_library <- function(files) {
  definitions <- declarations <- list()
  for (code in do.call(c, lapply(files, parse, keep.source = FALSE))) {
    if (identical(code[[1]], quote(declare))) {
      declared <- read_declaration(code)
      declarations[declared$names] <- list(declared$declaration)
    } else {
      value <- code[[3]]
      definitions[[as.character(code[[2]])]] <-
        if (is.name(value)) definitions[[as.character(value)]] else eval(value, baseenv())
    }
  }
  list(definitions = definitions, declarations = declarations)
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

# A definition of inst/library/rules.R, as a function that R can run.
library_rule <- local({
  rules <- NULL
  function(name) {
    if (is.null(rules)) {
      rules <<- list2env(list(.select = select_on_host), parent = topenv())
      sys.source(system.file("library", "rules.R", package = "clmonte"), rules, keep.source = FALSE)
    }
    rules[[name]]
  }
})

# One field of every function's declaration.
declared <- function(field, table = language()$table) lapply(table$declaration, `[[`, field)

# The names of the functions that have these effects.
functions_with <- function(effects, table = language()$table) {
  table$name[unlist(declared("effects", table)) %in% effects]
}

# All that the compiler knows of the function in a row of the table.
describe_function <- function(table, row) {
  name <- table$name[[row]]
  own <- table$own[[row]]
  declaration <- table$declaration[[row]]
  generic <- generic_of(name, own)
  list(
    own = own,
    definition = table$definition[[row]],
    signature = if (!startsWith(name, ".")) signature_of(own, generic$name, declaration$like),
    declaration = declaration,
    generic = generic$name,
    group = generic$group,
    needs_class = generic$needs_class
  )
}

# The closure whose formals R matches a call against. NULL for a primitive.
signature_of <- function(own, generic, like) {
  if (typeof(own) != "closure") {
    return(NULL)
  }
  if (!"UseMethod" %in% all.names(body(own))) {
    return(own)
  }
  method <- utils::getS3method(generic, like, optional = TRUE, envir = environment(own))
  if (is.null(method)) own else method
}
