// A team is the TEAM threads that share one system. Element i of a vector belongs
// to lane i % TEAM, so work element by element needs no barrier.
#pragma once
#include "constants.h"

#define INLINE __device__ __forceinline__
#define INLINED __attribute__((always_inline))

// An unrolled kernel knows its tables when it is compiled, so every index into
// them is a constant, and its vectors and matrices can live in registers.
#if UNROLLED
#define UNROLL_TABLE _Pragma("unroll")
#else
#define UNROLL_TABLE _Pragma("unroll 1")
#endif

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffffu;

INLINE int lane() { return TEAM == 1 ? 0 : (int)threadIdx.x; }
INLINE bool leader() { return lane() == 0; }
INLINE int team_index() { return TEAM == 1 ? blockIdx.x * BLOCK + threadIdx.x : blockIdx.x; }
INLINE int team_count() { return gridDim.x * (BLOCK / TEAM); }

// The lane that element i belongs to.
INLINE bool owns(int i) { return lane() == i % TEAM; }

INLINE void team_sync() {
  if constexpr (TEAM > WARP) __syncthreads();
  else if constexpr (TEAM > 1) __syncwarp();
}

// Keeps the compiler from holding shared memory in registers, which it would then spill.
INLINE void forget_shared_memory() {
  if constexpr (UNROLLED) asm volatile("" ::: "memory");
}

// Reports whether any team of the block is alive. Teams of one thread so keep in step,
// and a block's warps share each instruction that is fetched.
INLINE bool any_alive(bool alive) {
#ifdef __CUDA_ARCH__
  if constexpr (TEAM == 1) return __syncthreads_or(alive);
#endif
  return alive;
}

// An index that is part of its type.
template <int VALUE>
struct Known {
  static constexpr int value = VALUE;
  INLINE constexpr operator int() const { return VALUE; }
};

template <int... INDICES>
struct Indices {};

template <int FROM, int TO, int... INDICES>
INLINE constexpr auto indices() {
  if constexpr (TO - FROM >= 4) return indices<FROM + 4, TO, INDICES..., FROM, FROM + 1, FROM + 2, FROM + 3>();
  else if constexpr (FROM < TO) return indices<FROM + 1, TO, INDICES..., FROM>();
  else return Indices<INDICES...>();
}

template <class Body, int... INDICES>
INLINE void call_each(const Body& body, Indices<INDICES...>) {
  (body(Known<INDICES>()), ...);
}

// A loop whose body sees constants from the start.
template <int FROM, int TO, class Body>
INLINE void spell_out(const Body& body) {
  call_each(body, decltype(indices<FROM, TO>())());
}

// Calls body for every index from FROM up to TO, in order, in all lanes.
template <int FROM, int TO, class Body>
INLINE void in_order(const Body& body) {
  if constexpr (UNROLLED) {
    spell_out<FROM, TO>(body);
  } else {
#pragma unroll 1
    for (int i = FROM; i < TO; i++) body(i);
  }
}

// Calls body for each index below COUNT, in the lane that it belongs to.
template <int COUNT, class Body>
INLINE void each(const Body& body) {
  if constexpr (TEAM == 1) {
    in_order<0, COUNT>(body);
  } else if constexpr (COUNT <= TEAM) {
    if (lane() < COUNT) body(lane());
  } else {
#pragma unroll 1
    for (int i = lane(); i < COUNT; i += TEAM) body(i);
  }
}

// The same, but where one round is enough the spare lanes repeat the last index, as not their
// own. That leaves no branch to keep the body from mixing with the work before it.
template <int COUNT, class Body>
INLINE void each_padded(const Body& body) {
  if constexpr (TEAM > 1 && COUNT <= TEAM) body(min(lane(), COUNT - 1), lane() < COUNT);
  else each<COUNT>([&](int i) INLINED { body(i, true); });
}

// Sums COUNT values over each group of LANES neighbours, both powers of two. A
// lane gets sum number (lane % LANES) / (LANES / COUNT): halving the values with
// the lanes takes a third of the shuffles that separate sums would.
template <int COUNT, int LANES>
INLINE double fold(const double* values) {
  if constexpr (LANES == 1) {
    return values[0];
  } else if constexpr (COUNT == 1) {
    double sum = values[0] + __shfl_xor_sync(WHOLE_WARP, values[0], LANES / 2);
    return fold<1, LANES / 2>(&sum);
  } else {
    bool upper = lane() & (LANES / 2);
    double kept[COUNT / 2];
#pragma unroll
    for (int i = 0; i < COUNT / 2; i++) {
      double low = values[i], high = values[i + COUNT / 2];
      kept[i] = (upper ? high : low) + __shfl_xor_sync(WHOLE_WARP, upper ? low : high, LANES / 2);
    }
    return fold<COUNT / 2, LANES / 2>(kept);
  }
}

// Passes a few numbers among a team. Each call is a barrier too. It alternates
// between two buffers, so that a fast lane cannot overwrite what a slow one has
// yet to read.
struct Exchange {
  static constexpr int WARPS = (TEAM + WARP - 1) / WARP, HALF = EXCHANGED * WARPS;
  double* memory;
  int side;

  INLINE double* next() { return memory + (side = HALF - side); }

  // Gives every lane the same sums; COUNT is 1, 2 or 4.
  template <int COUNT>
  INLINE void sum(double (&values)[COUNT]) {
    if constexpr (TEAM > 1) {
      double* buffer = next();
      double part = fold<COUNT, WARP>(values);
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
