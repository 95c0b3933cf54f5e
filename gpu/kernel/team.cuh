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

constexpr int WARP = 32, WARPS = (TEAM + WARP - 1) / WARP;
constexpr int WIDTH = TEAM < WARP ? TEAM : WARP;  // the lanes that a team has in a warp
constexpr unsigned WHOLE_WARP = 0xffffffffu;

INLINE int lane() {
#ifdef __CUDA_ARCH__
  __builtin_assume(threadIdx.x < BLOCK);  // which the launch bounds do not tell the optimiser
#endif
  return TEAM == 1 ? 0 : (int)threadIdx.x;
}

// The shuffle tells the compiler that a whole warp has the same value, so that branches on it need no care.
INLINE int warp_index() { return WARPS == 1 ? 0 : __shfl_sync(WHOLE_WARP, lane() / WARP, 0); }

INLINE bool leader() { return lane() == 0; }
INLINE int team_index() { return TEAM == 1 ? blockIdx.x * BLOCK + threadIdx.x : blockIdx.x; }
INLINE int team_count() { return gridDim.x * (BLOCK / TEAM); }

// The lane that element i belongs to.
INLINE bool owns(int i) { return lane() == i % TEAM; }

INLINE void team_sync() {
  if constexpr (TEAM > WARP) __syncthreads();
  else if constexpr (TEAM > 1) __syncwarp();
}

// The same, for warps that come to it by different paths.
INLINE void team_sync_apart() {
#ifdef __CUDA_ARCH__
  if constexpr (TEAM > WARP) return __barrier_sync(0);
#endif
  team_sync();
}

// Keeps the compiler from holding shared memory in registers, which it would then spill.
INLINE void compiler_barrier() {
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
struct Constant {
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
  (body(Constant<INDICES>()), ...);
}

// A loop whose body sees constants from the start.
template <int FROM, int TO, class Body>
INLINE void static_for(const Body& body) {
  call_each(body, decltype(indices<FROM, TO>())());
}

// Calls body with a value of each type, in order.
template <class... Types, class Body>
INLINE void each_type(const Body& body) {
  (body(Types()), ...);
}

// A short body should take this many rounds AT_ONCE, so that their loads overlap.
constexpr int ROUNDS_AT_ONCE = 5;

// Calls body for each index below COUNT, in the lane that it belongs to.
template <int COUNT, int AT_ONCE = 1, class Body>
INLINE void each(const Body& body) {
  if constexpr (UNROLLED) {
    static_for<0, COUNT>(body);
  } else if constexpr (COUNT <= TEAM) {
    if (lane() < COUNT) body(lane());
  } else {
    // All lanes make every round. If some left early, CUDA 13.0 might not rejoin them before a barrier.
#pragma unroll(AT_ONCE)
    for (int first = 0; first < COUNT; first += TEAM) {
      if (first + lane() < COUNT) body(first + lane());
    }
  }
}

// The same, but where one round is enough the spare lanes repeat the last index, as not their
// own. That leaves no branch to keep the body from mixing with the work before it.
template <int COUNT, class Body>
INLINE void each_padded(const Body& body) {
  if constexpr (TEAM > 1 && COUNT <= TEAM) body(min(lane(), COUNT - 1), lane() < COUNT);
  else each<COUNT>([&](int i) INLINED { body(i, true); });
}
