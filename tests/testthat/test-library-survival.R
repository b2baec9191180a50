skip_without_device()
skip_if_not_installed("survival")
withr::local_package("survival")

sets <- trial_sets()

test_that("a Cox model and its accessors agree with survival", {
  shown <- c("coefficients", "conf.int", "logtest", "sctest", "waldtest", "concordance")
  expect_fits_as_in_r(
    sets, fit <- coxph(Surv(time, status) ~ age + centre, d),
    summary(fit)[shown], vcov(fit), logLik(fit), AIC(fit), confint(fit), fit$iter, fit$means,
    residuals(fit), residuals(fit, "dfbeta"), predict(fit), cox.zph(fit)$table,
    predict(fit, data.frame(age = 1, centre = "b"), type = "risk"), as.matrix(anova(fit))
  )
})

test_that("strata, late entry, weights, clusters and Breslow's ties agree with survival", {
  parts <- function(fit) list(summary(fit)$coefficients, fit$loglik, fit$score)
  expect_fits_as_in_r(
    sets, NULL,
    parts(coxph(Surv(time, status) ~ arm + strata(centre), d, ties = "breslow")),
    parts(coxph(Surv(entry, time, status) ~ arm * age, d, weights = w, cluster = pair))
  )
})

test_that("a Cox model without events has no estimate, and a repeated column none either", {
  small <- data.frame(time = c(2, 3, 5, 7, 8, 11), x = c(0, 1), status = c(1, 1, 1, 0, 1, 1))
  expect_fits_as_in_r(
    list(small, transform(small, status = 0)), fit <- coxph(Surv(time, status) ~ x + I(2 * x), d),
    coef(fit), fit$loglik, fit$var
  )
})

test_that("log-rank tests agree with survival", {
  parts <- function(test) test[c("n", "obs", "exp", "var", "chisq", "pvalue")]
  expect_fits_as_in_r(
    sets, NULL,
    parts(survdiff(Surv(time, status) ~ centre, d)),
    parts(survdiff(Surv(time, status) ~ arm + strata(centre), d, rho = 1))
  )
})

test_that("survival curves and their summaries agree with survival", {
  fields <- c("time", "n.risk", "n.event", "n.censor", "surv", "std.err", "lower", "upper")
  expect_fits_as_in_r(
    sets,
    {
      all <- survfit(Surv(time, status) ~ 1, d, conf.type = "log-log")
      arms <- survfit(Surv(time, status) ~ arm, d)
    },
    unclass(all)[fields], arms$strata, arms$cumhaz, summary(all)$table, summary(arms)$table,
    summary(arms, times = c(0.5, 1))[c(fields, "strata")], quantile(all), median(arms)
  )
})

test_that("parametric models agree with survreg()", {
  parts <- function(fit) list(summary(fit)$table, fit$loglik, fit$scale)
  new <- data.frame(age = 0:1, centre = "b")
  expect_fits_as_in_r(
    sets, fit <- survreg(Surv(time, status) ~ age + centre, d, weights = w),
    parts(fit), vcov(fit), logLik(fit), AIC(fit), confint(fit), fitted(fit), residuals(fit),
    predict(fit, new, type = "quantile", se.fit = TRUE), predict(fit, new, type = "lp"),
    parts(survreg(Surv(time, status) ~ arm + I(2 * arm), d, dist = "exponential")),
    parts(survreg(Surv(entry, time, 3 * status, type = "interval") ~ age, d, dist = "lognormal")),
    parts(survreg(Surv(time, status, type = "left") ~ offset(w), d, dist = "logistic")),
    tolerance = 1e-6
  )
})

test_that("an arm without events gives survival's warning", {
  hard <- list(sets[[1]], transform(sets[[1]], status = status * arm))
  expect_conditions_as_in_r(
    hard, function(d) coef(coxph(Surv(time, status) ~ arm, d)), c("^$", "may be infinite")
  )
})
