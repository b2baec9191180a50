skip_without_device()

sets <- survey_sets(n = 12)
holed <- sets
holed[[1]]$x[3] <- NA
holed[[2]]$score[c(1, 8)] <- NA

test_that("designs have R's columns, contrasts and attributes", {
  expect_fits_as_in_r(
    sets, NULL,
    model.matrix(~ x * group + half, d),
    model.matrix(~ 0 + group + x:half + I(x > 0), d),
    model.matrix(score ~ group / x, d, list(group = "contr.sum")),
    model.matrix(~ factor(group, ordered = TRUE) + C(half, helmert), d)[, -1],
    model.matrix(~., d[c("x", "half")]),
    model.matrix(lm(score ~ poly(x, 2) + poly(w, 2, raw = TRUE), d)),
    poly(d$x, 3)
  )
})

test_that("subset and na.action choose R's observations", {
  expect_fits_as_in_r(
    holed,
    {
      padded <- lm(score ~ x, d, na.action = na.exclude)
      frame <- model.frame(score ~ log(w) + x, d, subset = w > 0.7)
    },
    residuals(padded), fitted(padded), hatvalues(padded), nobs(padded), frame$`log(w)`,
    names(frame), model.response(frame), coef(lm(score ~ x, d, subset = -2))
  )
  expect_error(lapplyGpu(holed, function(d) coef(lm(score ~ x, d, na.action = na.fail))), "missing")
})

test_that("formulas are made and updated, and new data gets the fit's transformations", {
  terms <- c("x", "w")
  expect_fits_as_in_r(
    sets, fit <- lm(score ~ poly(x, 2) + scale(w) + offset(cost), d),
    predict(fit, data.frame(x = 0:1, w = 1, cost = 2)), coef(update(fit, . ~ . - scale(w))),
    coef(lm(reformulate(terms, "score"), d)), coef(lm(as.formula("cost ~ x"), d))
  )
})

test_that("a level that no observation has gets no column", {
  sets[[2]]$group[sets[[2]]$group == "b"] <- "a"
  expect_fits_as_in_r(
    sets, NULL,
    coef(lm(score ~ group, d)), coef(lm(score ~ factor(group, ordered = TRUE), d))
  )
})
