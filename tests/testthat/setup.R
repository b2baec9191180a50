# A test of device code must fail if it was left to R. Tests of the fallback ask for it.
withr::local_options(clmonte.fallback = FALSE, .local_envir = testthat::teardown_env())
