# How many of 1e12 normals lie beyond 6.6. A normal made from 31 random bits never does.

tasks <- scaled(1000, 1)
set.seed(1)
seconds <- system.time(
  counts <- sapplyGpu(seq_len(tasks), function(i) sum(abs(rnorm(1e9)) > 6.6))
)[["elapsed"]]
work <- sprintf("%g normals", tasks * 1e9)
record(work, "beyond 6.6", 1, sum(counts), "count")
record(work, "expected", 1, tasks * 1e9 * 2 * pnorm(-6.6), "count")
record(work, "seconds", seconds, unit = "s")
