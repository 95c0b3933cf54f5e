// Sums and messages among the lanes of a team.
#pragma once
#include "tensor.cuh"

// Sums COUNT values over each group of LANES neighbours, both powers of two. A
// lane gets sum number (lane % LANES) / (LANES / COUNT): halving the values with
// the lanes takes a third of the shuffles that separate sums would.
template <int COUNT, int LANES>
INLINE double reduce_lanes(const double* values) {
  if constexpr (LANES == 1) {
    return values[0];
  } else if constexpr (COUNT == 1) {
    double sum = values[0] + __shfl_xor_sync(WHOLE_WARP, values[0], LANES / 2);
    return reduce_lanes<1, LANES / 2>(&sum);
  } else {
    bool upper = lane() & (LANES / 2);
    double halves[COUNT / 2];
#pragma unroll
    for (int i = 0; i < COUNT / 2; i++) {
      double low = values[i], high = values[i + COUNT / 2];
      halves[i] = (upper ? high : low) + __shfl_xor_sync(WHOLE_WARP, upper ? low : high, LANES / 2);
    }
    return reduce_lanes<COUNT / 2, LANES / 2>(halves);
  }
}

// The same over a warp. Tensor cores add fours of lanes, and then their eight sums.
template <int COUNT>
INLINE double warp_sum(const double* values) {
  if constexpr (!TENSOR_CORES) return reduce_lanes<COUNT, WARP>(values);
  Fragment total = {};
  double own = 0;
#pragma unroll
  for (int i = 0; i < COUNT; i++) {
    Fragment fours = {};
    add_product(fours, 1, values[i]);
    if (i == 0 || i == lane() % WARP / (WARP / COUNT)) own = fours.at[0] + fours.at[1];
  }
  add_product(total, own, 1);
  return total.at[0];
}

// Passes a few numbers among a team. Each call is a barrier too. It alternates
// between two buffers, so that a fast lane cannot overwrite what a slow one has
// yet to read.
struct Exchange {
  static constexpr int HALF = EXCHANGED * WARPS;
  double* memory;
  int side;

  INLINE double* next() { return memory + (side = HALF - side); }

  // Gives every lane the same sums.
  template <int COUNT>
  INLINE void sum(double (&values)[COUNT]) {
    static_assert(COUNT == 1 || COUNT == 2 || COUNT == 4, "the lanes of a warp are shared equally");
    if constexpr (TEAM > 1) {
      double* buffer = next();
      double part = warp_sum<COUNT>(values);
      if (lane() % (WARP / COUNT) == 0) buffer[lane() / (WARP / COUNT)] = part;
      team_sync();
#pragma unroll
      for (int i = 0; i < COUNT; i++) {
        values[i] = buffer[i];
#pragma unroll
        for (int warp = 1; warp < WARPS; warp++) values[i] += buffer[warp * COUNT + i];
      }
    }
  }

  INLINE double sum(double value) {
    double values[] = {value};
    sum(values);
    return values[0];
  }

  INLINE double least(double value) {
    if constexpr (TEAM > 1) {
      double* buffer = next();
      for (int step = WARP / 2; step > 0; step /= 2) value = fmin(value, __shfl_xor_sync(WHOLE_WARP, value, step));
      if (lane() % WARP == 0) buffer[lane() / WARP] = value;
      team_sync();
      for (int warp = 0; warp < WARPS; warp++) value = fmin(value, buffer[warp]);
    }
    return value;
  }

  INLINE int from_leader(int value) {
    if constexpr (TEAM > 1) {
      double* buffer = next();
      if (leader()) buffer[0] = value;
      team_sync();
      value = (int)buffer[0];
    }
    return value;
  }
};
