test_that("columns reach fields of every type, through padding and in any order", {
  skip_without_device()
  host <- data.frame(
    ul = c(0, 2^52), ui = c(0, 2^32 - 2), i = c(-5L, 7L), us = c(0L, 65534L), s = c(-32768L, 1L),
    uc = c(254L, 0L), r = c(0.5, NA), c = c(-128L, 126L), l = c(-2^52, 1), on = c(TRUE, FALSE),
    level = 0, pos = data.frame(x = c(1000000L, -3L), tag = 1:2)
  )
  host$w <- matrix(1:8 / 2, 2)
  host$v <- matrix(1:6 / 4, 2, dimnames = list(NULL, c("x", "y", "z")))
  expected <- host
  numbers <- setdiff(names(host), c("on", "w", "v"))
  expected[numbers] <- lapply(host[numbers], `+`, 1L)
  expected$on <- !host$on
  expected$w[, 3] <- host$w[, 3] + 1
  expected$v[, 3] <- host$v[, 3] + 1

  all <- g(host)
  test_kernel("bump")(all)
  expect_identical(h(all), expected)
  for (field in c("on", "ui", "r", "v", "pos.x")) {
    expect_equal(h(all[[field]]), expected[[field]], tolerance = 1e-7)
  }
  expect_error(test_kernel("bump")(transform(host, w = 0)), "`w` of `everything` holds 4 value")
  expect_error(test_kernel("bump")(host[names(host) != "pos.tag"]), "the field `pos.tag`")
})

test_that("columns and fields that don't match are named", {
  skip_without_device()
  refuses <- function(cells, pattern) {
    expect_error(test_kernel("multiply")(cells), pattern, class = "clmonte_argument")
  }
  refuses(new_cells()[-3], "no column for the field `valuez` of `cell`")
  refuses(cbind(new_cells(), colour = 1), "`cell` has no field `colour`")
  refuses(cbind(new_cells(), "x); }" = 1), "no field `x\\); \\}`")
  refuses(transform(new_cells(), valuey = I(matrix(0, 5, 2))), "`valuey` of `cell` holds 1 value")
})

test_that("a field that could pass for padding is missed too", {
  skip_without_device()
  cells <- new_cells()[-2]
  expect_error(test_kernel("add")(cells, cells), "the field `valuey` of `struct narrow_cell`")
})

test_that("a struct may hold an array of structs", {
  cells <- data.frame(sum = c(0, 0))
  cells$links.id <- matrix(1:4, 2)
  cells$links.w <- matrix(c(1, 2, 4, 8), 2)
  weigh <- kernelGpu(code = "
    typedef struct { short id; float w; } link;
    typedef struct { float sum; link links[2]; } cell;
    __kernel void k(__global cell* all) {
      __global cell* c = all + get_global_id(0);
      for (int k = 0; k < 2; k++) c->sum += c->links[k].id++ * c->links[k].w;
    }")
  on_device <- g(cells)
  weigh(on_device)
  expect_identical(h(on_device)$sum, c(13, 36))
  expect_identical(h(on_device$links.id), matrix(2:5, 2))
  expect_identical(h(unserialize(serialize(on_device, NULL))), h(on_device))
  expect_error(weigh(cells[c("sum", "links.w")]), class = "clmonte_argument")
})
