# Simulations in the styles of courses and question sites, beyond those of the benchmark.
task <- function(X, FUN) list(X = X, FUN = FUN)

everyday <- list(
  residual_bootstrap = task(1:3, local({
    fit <- lm(mpg ~ wt, datasets::mtcars)
    function(i) {
      boot <- datasets::mtcars
      boot$mpg <- fitted(fit) + sample(resid(fit), replace = TRUE)
      coef(lm(mpg ~ wt, data = boot))
    }
  })),
  ancova_power = task(c(8, 12, 20), function(n) {
    d <- data.frame(arm = rep(c("control", "drug"), each = n), before = rnorm(2 * n))
    d$after <- 0.5 * d$before + 0.4 * (d$arm == "drug") + rnorm(2 * n)
    summary(lm(after ~ before + arm, data = d))$coefficients["armdrug", "Pr(>|t|)"]
  }),
  slope_coverage = task(1:3, function(i) {
    x <- runif(20)
    y <- 1 + 2 * x + rexp(20)
    limits <- confint(lm(y ~ x))["x", ]
    limits[1] < 2 && 2 < limits[2]
  }),
  holdout_error = task(1:3, function(i) {
    train <- sample(50, 35)
    fit <- lm(dist ~ speed, data = datasets::cars[train, ])
    mean((datasets::cars$dist[-train] - predict(fit, newdata = datasets::cars[-train, ]))^2)
  }),
  anova_permutation = task(1:3, function(i) {
    shuffled <- datasets::PlantGrowth
    shuffled$group <- sample(shuffled$group)
    anova(lm(weight ~ group, data = shuffled))$`F value`[1]
  }),
  group_means = task(1:3, function(i) {
    means <- tapply(sample(datasets::sleep$extra), datasets::sleep$group, mean)
    means[2] - means[1]
  }),
  welch_by_formula = task(1:3, function(i) {
    d <- rbind(data.frame(group = "a", y = rnorm(8)), data.frame(group = "b", y = rnorm(12, 1, 3)))
    t.test(y ~ group, data = d)$p.value
  }),
  poker_hand = task(1:3, local({
    deck <- expand.grid(rank = c(2:10, "J", "Q", "K", "A"), suit = c("C", "D", "H", "S"))
    function(i) {
      hand <- deck[sample(nrow(deck), 5), ]
      counts <- sort(table(hand$rank), decreasing = TRUE)
      c(
        pair = counts[[1]] == 2, full = all(counts[1:2] == c(3, 2)),
        flush = length(unique(hand$suit)) == 1
      )
    }
  })),
  urn_mode = task(1:3, function(i) {
    drawn <- sample(rep(c("red", "green", "blue"), c(5, 3, 2)), 4)
    names(which.max(table(drawn)))
  }),
  yahtzee = task(1:3, function(i) {
    dice <- sample(6, 5, replace = TRUE)
    for (roll in 1:2) {
      counts <- table(dice)
      best <- as.numeric(names(counts)[which.max(counts)])
      dice[dice != best] <- sample(6, sum(dice != best), replace = TRUE)
    }
    max(table(dice))
  }),
  weather_chain = task(1:3, local({
    states <- c("sun", "rain")
    P <- matrix(c(0.8, 0.4, 0.2, 0.6), 2, dimnames = list(states, states))
    function(i) {
      path <- character(12)
      path[1] <- "sun"
      for (t in 2:12) path[t] <- sample(states, 1, prob = P[path[t - 1], ])
      days <- factor(path, levels = states)
      prop.table(table(days[-12], days[-1]) + 1, 1)["sun", "rain"]
    }
  })),
  gibbs_rows = task(1:3, function(i) {
    draws <- NULL
    x <- y <- 0
    for (step in 1:6) {
      x <- rnorm(1, 0.8 * y, 0.6)
      y <- rnorm(1, 0.8 * x, 0.6)
      draws <- rbind(draws, c(x = x, y = y))
    }
    c(colMeans(draws), r = cor(draws)[1, 2])
  })
)

for (name in names(everyday)) {
  test_that(paste(name, "agrees with its replay"), {
    skip_without_device()
    skip_on_cran()
    expect_as_replayed(everyday[[name]]$X, everyday[[name]]$FUN, tasks = 2)
  })
}
