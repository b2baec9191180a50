// One round of the one-sided Jacobi method: each group makes one pair of columns orthogonal.
#include <clmonte/matrix.cl>

// The first `rows` rows of `a` decide the rotation, and any below them follow it. `players` is the
// number of columns rounded up to even; all pairs meet in players - 1 rounds, as in a league.
KERNEL rotate_pairs(MATRIX(a), long rows, int players, int round, float tolerance,
                    __global int* rotated) {
  __local real shared[GROUP];
  const int pair = get_group_id(0), ring = players - 1;
  const int one = (round + pair) % ring, other = pair == 0 ? ring : (round + ring - pair) % ring;
  const int left = min(one, other), right = max(one, other);
  // A column without a partner still goes through the barriers: PoCL 7 mishandles a return before.
  const long counted = right < a_is.cols ? rows : 0;

  real xx = 0, yy = 0, xy = 0;
  FOR_ITEMS(row, 0, counted) {
    const real x = AT(a, row, left), y = AT(a, row, right);
    xx += x * x;
    yy += y * y;
    xy += x * y;
  }
  xx = group_sum(xx, shared);
  yy = group_sum(yy, shared);
  xy = group_sum(xy, shared);
  if (min(xx, yy) < NEGLIGIBLE_SQUARE || fabs(xy) <= tolerance * sqrt(xx) * sqrt(yy)) return;
  if (get_local_id(0) == 0) atomic_or(rotated, 1);

  const real cotangent = (yy - xx) / (2 * xy);
  const real tangent = copysign((real)1, cotangent) / (fabs(cotangent) + hypot((real)1, cotangent));
  const real secant = sqrt(1 + tangent * tangent);
  // Written as small corrections, since a cosine that rounds to 1 would lengthen the columns.
  const real sine = tangent / secant, half_tangent = tangent / (1 + secant);
  FOR_ITEMS(row, 0, a_is.rows) {
    const real x = AT(a, row, left), y = AT(a, row, right);
    AT(a, row, left) = x - sine * (y + half_tangent * x);
    AT(a, row, right) = y + sine * (x - half_tangent * y);
  }
}
