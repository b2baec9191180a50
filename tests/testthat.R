library(testthat)
library(clmonte)

test_check("clmonte")
