# Models of survival, for tools/agreement.

Surv <- survival::Surv
strata <- survival::strata

# Some data sets have no events, or none in one arm.
few_events <- function() transform(trial(12), status = status * rbinom(12, 1, 0.3))

centres <- function() {
  transform(trial(), centre = gl(3, 40), entry = time * runif(120, 0, 0.5), w = runif(120, 1, 2))
}

survreg_model <- function(make, dist) {
  model(make, function(d) {
    fit <- survival::survreg(Surv(time, status) ~ arm + age, d, dist = dist)
    c(summary(fit)$table, fit$loglik)
  }, 1e-4)
}

list(
  cox_strata = model(centres, function(d) {
    formula <- Surv(entry, time, status) ~ arm + age + strata(centre)
    summary(survival::coxph(formula, d, weights = w, ties = "breslow"))$coefficients
  }),
  cox_few_events = model(few_events, function(d) {
    fit <- survival::coxph(Surv(time, status) ~ arm, d)
    c(coef(fit), fit$loglik)
  }, 1e-4),
  log_rank_few_events = model(few_events, function(d) {
    survival::survdiff(Surv(time, status) ~ arm, d)$chisq
  }, 1e-8),
  median_survival = model(function() trial(30), function(d) {
    summary(survival::survfit(Surv(time, status) ~ arm, d))$table
  }, 1e-8),
  weibull = survreg_model(trial, "weibull"),
  lognormal = survreg_model(function() trial(40), "lognormal")
)
