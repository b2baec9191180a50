# Queues, games and agents in the styles of courses and question sites.
skip_without_device()

roll <- function(n = 1) sample(6, n, replace = TRUE)

everyday <- list(
  bank_queue = function(i) {
    arrivals <- cumsum(runif(20))
    queue <- waits <- c()
    clock <- 0
    k <- 1
    while (k <= 20 || length(queue) > 0) {
      while (k <= 20 && arrivals[k] <= clock) {
        queue <- c(queue, k)
        k <- k + 1
      }
      if (length(queue) == 0) {
        clock <- arrivals[k]
        next
      }
      waits <- append(waits, clock - arrivals[queue[1]])
      queue <- queue[-1]
      clock <- clock + runif(1)
    }
    c(mean = mean(waits), longest = max(waits))
  },
  penneys_game = function(i) {
    flips <- character()
    repeat {
      flips <- c(flips, if (runif(1) < 0.5) "H" else "T")
      last <- paste(tail(flips, 3), collapse = "")
      if (last %in% c("HTH", "HHT")) break
    }
    last
  },
  craps = function(i) {
    point <- roll() + roll()
    switch(as.character(point),
      "7" = ,
      "11" = "win",
      "2" = ,
      "3" = ,
      "12" = "lose",
      {
        repeat {
          total <- roll() + roll()
          if (total %in% c(7, point)) break
        }
        ifelse(total == 7, "lose", "win")
      }
    )
  },
  compound_claims = function(i) {
    claims <- lapply(1:roll(), function(k) 1 / runif(roll() - 1))
    c(total = sum(unlist(claims)), busiest = max(sapply(claims, length)))
  },
  rows_in_a_loop = function(i) {
    res <- NULL
    for (k in 1:roll()) {
      x <- runif(20)
      res <- rbind(res, c(mean = mean(x), top = max(x)))
    }
    colMeans(res)
  },
  coverage_frame = function(i) {
    out <- do.call(rbind, lapply(1:25, function(r) {
      x <- runif(20)
      data.frame(rep = r, est = mean(x), se = sd(x) / sqrt(20))
    }))
    with(out, mean(abs(est - 0.5) < 1.96 * se))
  },
  lists_of_results = function(i) {
    trial <- function() {
      x <- runif(20)
      list(est = mean(x), reject = mean(x) > 0.55)
    }
    sims <- replicate(15, trial(), simplify = FALSE)
    c(mean(sapply(sims, `[[`, "est")), mean(unlist(replicate(15, trial())["reject", ])))
  },
  forest_fire = function(i) {
    grid <- matrix(as.numeric(runif(20) < 0.7), 5)
    grid[1, grid[1, ] == 1] <- 2
    while (any(grid == 2)) {
      burning <- which(grid == 2, arr.ind = TRUE)[1, ]
      grid[burning["row"], burning["col"]] <- 3
      for (step in list(c(1, 0), c(0, 1), c(0, -1))) {
        p <- burning + step
        if (all(p >= 1 & p <= dim(grid)) && grid[p[1], p[2]] == 1) grid[p[1], p[2]] <- 2
      }
    }
    sum(grid == 3)
  },
  knockout = function(i) {
    strength <- c(A = 1, B = 2, C = 3, D = 4, E = 2, G = 1, H = 5, J = 2)
    teams <- names(strength)
    while (length(teams) > 1) {
      a <- teams[c(TRUE, FALSE)]
      b <- teams[c(FALSE, TRUE)]
      teams <- ifelse(runif(length(a)) < strength[a] / (strength[a] + strength[b]), a, b)
    }
    teams
  },
  plane_walk = function(i) {
    moves <- list(north = c(0, 1), south = c(0, -1), east = c(1, 0), west = c(-1, 0))
    path <- Reduce(`+`, moves[ceiling(4 * runif(20))], accumulate = TRUE)
    max(sapply(path, function(p) sqrt(sum(p^2))))
  },
  inventory = function(i) {
    stock <- 20
    orders <- list()
    for (day in 1:20) {
      for (order in orders) if (order$due == day) stock <- stock + order$size
      stock <- max(stock - roll(), 0)
      if (stock < 8) orders[[length(orders) + 1]] <- list(due = day + roll(), size = 10)
    }
    c(stock, length(orders))
  },
  wealth_exchange = function(i) {
    agents <- lapply(1:15, function(k) list(id = k, wealth = 2))
    for (round in 1:20) {
      from <- roll()
      to <- from + roll()
      if (agents[[from]]$wealth > 0) {
        agents[[from]]$wealth <- agents[[from]]$wealth - 1
        agents[[to]]$wealth <- agents[[to]]$wealth + 1
      }
    }
    sapply(agents, function(agent) agent$wealth)
  }
)

for (name in names(everyday)) {
  test_that(paste(name, "agrees with its replay"), {
    local_quick_builds()
    expect_as_replayed(1:4, everyday[[name]])
  })
}
