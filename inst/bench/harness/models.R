# Models that simulation studies fit in every replicate. Model-written.
# In model(make, fit), make() draws a data set and fit(d) gives numbers. ../models.R times
# fit(make()), and tools/agreement compares fit(d) with R's, to the tolerance.

model <- function(make, fit, tolerance = 1e-6) list(make = make, fit = fit, tolerance = tolerance)

trial <- function(n = 120) {
  arm <- rep(0:1, length.out = n)
  age <- rnorm(n)
  event <- rweibull(n, 1.3, exp(0.4 * arm - 0.3 * age))
  leave <- runif(n, 0, 4)
  data.frame(
    time = ceiling(20 * pmin(event, leave)) / 20, status = as.integer(event <= leave), arm, age
  )
}

clusters <- function(k = 20, m = 6) {
  id <- rep(seq_len(k), each = m)
  visit <- rep(seq_len(m) - 1, k)
  arm <- id %% 2
  y <- 0.4 * arm + rnorm(k)[id] + (0.3 + rnorm(k, sd = 0.4)[id]) * visit + rnorm(k * m)
  data.frame(y, id = factor(id), visit, arm)
}

survey <- function(n = 150) {
  x <- rnorm(n)
  group <- factor(rep(c("a", "b", "c"), length.out = n))
  eta <- 0.2 + 0.6 * x + 0.4 * (group == "b")
  data.frame(x, group,
    yes = rbinom(n, 1, plogis(eta)), cost = rgamma(n, 3, 3 / exp(eta)),
    visits = rnbinom(n, 2, mu = exp(eta)), score = eta + rnorm(n) * exp(x / 3)
  )
}

saturation <- function() {
  x <- 1:30
  data.frame(x, y = 10 * x / (4 + x) + rnorm(30, sd = 0.3))
}

arma <- function() data.frame(y = as.numeric(arima.sim(list(ar = 0.6, ma = 0.3), 200)))

models <- list(
  likelihood = model(survey, function(d) {
    minus_log <- function(p) -sum(dgamma(d$cost, exp(p[1]), exp(p[2]), log = TRUE))
    fit <- optim(c(0, 0), minus_log, method = "BFGS", hessian = TRUE)
    c(fit$par, fit$value, sqrt(diag(solve(fit$hessian))), fit$convergence)
  }, 1e-4),
  simplex = model(survey, function(d) {
    optim(c(0, 1), function(p) sum(log(cosh(d$score - p[1] - p[2] * d$x))))$par
  }, 2e-3),
  bounded = model(survey, function(d) {
    minus_log <- function(p) -sum(dweibull(d$cost, p[1], p[2], log = TRUE))
    optim(c(1, 1), minus_log, method = "L-BFGS-B", lower = 0.01)$par
  }, 1e-4),
  curve = model(saturation, function(d) {
    coef(summary(nls(y ~ top * x / (half + x), d, start = list(top = 8, half = 3))))[, 1:2]
  }, 1e-4),
  integral = model(survey, function(d) {
    integrate(function(t) plogis(t) * dnorm(t, mean(d$x), sd(d$score)), -Inf, Inf)$value
  }),
  probit = model(survey, function(d) coef(summary(glm(yes ~ x + group, binomial("probit"), d)))),
  gamma = model(survey, function(d) {
    fit <- glm(cost ~ x, Gamma("log"), d)
    c(vcov(fit), AIC(fit), residuals(fit, "pearson")[1:3])
  }),
  likelihood_ratio = model(survey, function(d) {
    small <- glm(visits ~ x, poisson, d)
    large <- update(small, . ~ . + group)
    c(anova(small, large, test = "Chisq")$`Pr(>Chi)`[2], logLik(large), confint.default(large))
  }),
  negative_binomial = model(survey, function(d) {
    fit <- MASS::glm.nb(visits ~ x, d)
    c(coef(fit), fit$theta)
  }, 1e-4),
  robust_errors = model(survey, function(d) {
    fit <- lm(score ~ x * group, d)
    c(diag(sandwich::vcovHC(fit)), max(cooks.distance(fit)))
  }),
  log_rank = model(trial, function(d) {
    survival::survdiff(survival::Surv(time, status) ~ arm, d)$chisq
  }),
  cox = model(trial, function(d) {
    summary(survival::coxph(survival::Surv(time, status) ~ arm + age, d))$coefficients
  }),
  kaplan_meier = model(trial, function(d) {
    summary(survival::survfit(survival::Surv(time, status) ~ 1, d), times = c(0.5, 1))$surv
  }),
  random_intercept = model(clusters, function(d) {
    coef(summary(lme4::lmer(y ~ arm + visit + (1 | id), d)))
  }, 1e-4),
  random_slope = model(clusters, function(d) {
    coef(summary(lmerTest::lmer(y ~ arm * visit + (visit | id), d)))
  }, 5e-3),
  repeated_measures = model(clusters, function(d) {
    summary(aov(y ~ factor(visit) + Error(id), d))[[2]][[1]]$`F value`[1]
  }),
  autoregression = model(arma, function(d) {
    fit <- arima(d$y, c(1, 0, 1))
    c(coef(fit), Box.test(residuals(fit), 10, "Ljung-Box")$statistic)
  }, 5e-3),
  normality = model(survey, function(d) {
    c(shapiro.test(d$score)$p.value, ks.test(d$x, "pnorm")$p.value)
  }),
  components = model(survey, function(d) {
    abs(prcomp(d[c("x", "cost", "score")], scale. = TRUE)$rotation)
  }),
  pairwise = model(survey, function(d) TukeyHSD(aov(score ~ group, d))$group)
)
