// Streams as R holds them: an integer matrix with one row each. The first six columns are the
// current state, and the last six the state that the stream started from.
#ifndef CLMONTE_STREAMS_CL
#define CLMONTE_STREAMS_CL

#include <clmonte/generator.cl>

INLINE Stream load_stream(__global const uint* streams, ulong rows, ulong row) {
  __global const uint* p = streams + row;
  return stream_of(p[0], p[rows], p[2 * rows], p[3 * rows], p[4 * rows], p[5 * rows]);
}

INLINE void store_stream(Stream s, __global uint* streams, ulong rows, ulong row) {
  __global uint* p = streams + row;
  p[0] = s.x0;
  p[rows] = s.x1;
  p[2 * rows] = s.x2;
  p[3 * rows] = s.y0;
  p[4 * rows] = s.y1;
  p[5 * rows] = s.y2;
}

INLINE bool is_valid_stream(Stream s) {
  const uint first = max(s.x0, max(s.x1, s.x2));
  const uint second = max(s.y0, max(s.y1, s.y2));
  return first > 0 && first < MRG_M1 && second > 0 && second < MRG_M2;
}

#endif
