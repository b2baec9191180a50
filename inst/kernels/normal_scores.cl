// The normal quantiles of ppoints(count), each put where the value of its rank is.
#include <clmonte/dist_norm.cl>
#include <clmonte/division.cl>

__kernel void normal_scores(__global REAL_TYPE* scores, __global const int* order, int count,
                            REAL_TYPE mean, REAL_TYPE sd, int lower_tail) {
  if (get_global_id(0) >= count) return;
  // Counting from the nearer end keeps the digits that a probability close to 1 would lose.
  const int rank = get_global_id(0), mirrored = count - 1 - rank;
  const real shift = count <= 10 ? REAL(0.375) : REAL(0.5);
  const real p = real_divide(min(rank, mirrored) + 1 - shift, count + (1 - 2 * shift));
  scores[order[rank] - 1] = q_norm(p, mean, sd, (rank <= mirrored) == lower_tail, 0);
}
