// Included by generator.cl, once for scalars and once for lanes.

// The value in 1..m1 that the components' newest words give.
INLINE V(uint) V(stream_value)(V(uint) x, V(uint) y) {
  const V(uint) below = x - y - 1U;  // wraps around where x <= y
  return min(below, below + MRG_M1) + 1U;
}

// Takes one step and returns a value in 1..m1. Unroll loops by 3 and the state never has to move.
INLINE V(uint) V(stream_next)(V(Stream) * s) {
  const V(uint) x = V(next_first)(s->x1, s->x2);
  const V(uint) y = V(next_second)(s->y0, s->y2);
  s->x2 = s->x1;
  s->x1 = s->x0;
  s->x0 = x;
  s->y2 = s->y1;
  s->y1 = s->y0;
  s->y0 = y;
  return V(stream_value)(x, y);
}
