skip_without_device()

d <- data.frame(y = c(1, 4, 2, 8, 5, 7), x = c(1, 2, 3, 5, 8, 9), g = gl(2, 3))
responses <- list(d$y, c(NA, 3, 1, 4, 1, 5))

expect_refusal <- function(FUN, pattern) {
  testthat::expect_error(lapplyGpu(1:2, FUN), pattern, class = "clmonte_unsupported")
}

test_that("tests have R's fields in R's order", {
  local_quick_builds()
  expect_as_in_r(3:4, function(n) {
    x <- d$x[1:n]
    y <- d$y[1:n]
    results <- list(
      t.test(x), var.test(x, y), cor.test(x, y), wilcox.test(x), kruskal.test(list(x, y)),
      chisq.test(x), prop.test(n, 9), binom.test(n, 9), fisher.test(matrix(c(n, 1:3), 2)),
      uniroot(sin, c(n - 1, 5)), optimize(sin, c(n, 9)), acf(x, plot = FALSE), eigen(diag(x)),
      eigen(diag(x), only.values = TRUE), lm.fit(cbind(x), y)
    )
    list(lapply(results, names), lengths(results), results[[4]][[3]], results[[3]][[4]])
  })
})

test_that("the fields of a fit follow its model and its data", {
  local_quick_builds()
  expect_as_in_r(responses, function(z) {
    fits <- list(lm(z ~ x, d), lm(z ~ g, d, weights = x), lm(z ~ 1, d), glm(z ~ x, poisson, d))
    fits[[1]]$note <- "new"
    c(lapply(fits, names), lapply(fits, function(fit) names(summary(fit))), length(fits[[1]]))
  })
})

test_that("a field is reached by position, and other fields can be added and removed", {
  local_quick_builds()
  expect_as_in_r(1:2, tolerance = 1e-9, function(i) {
    fit <- if (i == 1) lm(y * i ~ x, d) else lm(y * i ~ x + g, d)
    weighted <- lm(y * i ~ x, d, weights = x)
    weighted$note <- i
    test <- t.test(d$y * i)
    test$null.value <- test$method <- test$data.name <- NULL
    list(
      coef(fit), length(fit), summary(weighted)[[5]], weighted[3:2 * 2 - 1], names(weighted), test,
      c(t.test(d$y + i), more = 1)$p.value, anova(weighted), summary(aov(y * i ~ g, d)),
      anova(lm(y * i ~ 1, d), lm(y * i ~ x, d)), as.matrix(anova(weighted))
    )
  })
})

test_that("a long list can hold tests", {
  local_quick_builds()
  expect_as_in_r(1:2, tolerance = 1e-9, function(i) {
    tests <- lapply(1:20, function(k) cor.test(d$y^(k / 9), d$x + i))
    list(sapply(tests, function(test) test$p.value), names(tests[[i]]))
  })
})

test_that("a field that is not computed is refused, however it is reached", {
  expect_refusal(function(i) lm(y * i ~ x, d)[[3]], "`effects`")
  expect_refusal(function(i) is.null(t.test(d$y * i)$data.n), "`data.name`")
  expect_refusal(function(i) with(t.test(d$y * i), data.name), "`data.name`")
  expect_refusal(function(i) sapply(t.test(d$y * i), length), "`null.value`")
  expect_refusal(function(i) rev(integrate(sin, i, 4))[[1]], "`call`")
  expect_refusal(function(i) list(summary(lm(y * i ~ x, d))), "whole fit")
  expect_refusal(function(i) wilcox.test(d$y * i)[3:4], "whole fit")
})

test_that("the methods of a fit refuse one that was changed", {
  changed <- function(edit) function(i) predict(edit(lm(y * i ~ x, d), i), data.frame(x = 5))
  expect_refusal(changed(function(fit, i) `[[<-`(fit, 1, value = c(0, 0))), "not changed")
  expect_refusal(changed(function(fit, i) modifyList(fit, list(rank = NULL))), "not changed")
  expect_refusal(changed(function(fit, i) replace(fit, "offset", list(i))), "not changed")
  expect_refusal(changed(function(fit, i) setNames(fit, rev(names(fit)))), "not changed")
  expect_refusal(changed(function(fit, i) {
    if (i == 2) fit$coefficients[2] <- 0
    fit
  }), "lm|changed|paths")
})

test_that("options(contrasts) and options(na.action) are honoured or refused", {
  local_quick_builds()
  withr::with_options(
    list(contrasts = c("contr.sum", "contr.poly")),
    expect_as_in_r(1:2, function(i) coef(lm(y * i ~ g, d)))
  )
  residual <- function(z) residuals(lm(z ~ x, d))
  withr::local_options(na.action = "na.exclude")
  expect_as_in_r(responses, residual)
  withr::local_options(na.action = stats::na.fail)
  expect_error(lapplyGpu(responses, function(z) t.test(z ~ g, d)$p.value), "missing values")
  withr::local_options(na.action = function(object) object)
  expect_refusal(function(i) residual(d$y * i), "na.action")
})
