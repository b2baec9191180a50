# mvrnorm() takes one root of a covariance that is the same in every task, and another of any other
# (inst/library/multivariate/draws.R). R's interpreter can't tell the two kinds apart, so the
# compiler notes the first kind, and a replay compiles the job to get those notes.

noted_covariances <- new.env()

forget_covariances <- function() noted_covariances$all <- list()

# A function that says whether a covariance was noted. All count if the job can't be compiled.
fixed_covariance_test <- function(job, reach) {
  drawing <- lapply(reach$nodes, function(x) if (x$kind == "random") random_function_name(x$value))
  noted <- if ("mvrnorm" %in% drawing) fixed_covariances(job)
  function(Sigma) is.null(noted) || any(vapply(noted, identical, NA, Sigma))
}

fixed_covariances <- function(job) {
  forget_covariances()
  tryCatch(
    {
      explain_task_job(job, language()$pointer)
      noted_covariances$all
    },
    clmonte_error = function(e) NULL
  )
}
