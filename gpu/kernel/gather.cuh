// Runs the short sparse sums that Go's gather.go has shared out among the lanes.
#pragma once
#include "tables.cuh"

// A lane's share of a round of a gather. A target's top byte counts the lanes from this one to its group's end.
template <int CHANNELS>
struct PartialSum {
  double sums[CHANNELS];
  unsigned target;

  INLINE explicit PartialSum(unsigned target = NO_SUM) : target(target) {
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) sums[c] = -0.0;  // which, unlike 0, adds nothing to any number
  }

  INLINE int place() const { return target & NO_SUM; }
  INLINE bool has_target() const { return place() != NO_SUM; }

  INLINE void join_neighbours(int largest_group) {
#pragma unroll
    for (int step = 1; step < WIDTH; step *= 2) {
      if (step >= largest_group) break;
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) {
        const double other = __shfl_down_sync(WHOLE_WARP, sums[c], step);
        if (step < (int)(target >> 24)) sums[c] += other;
      }
    }
  }
};

template <class Instruction>
INLINE Instruction own_addend(const Instruction* addends, int i) {
  return addends[i * TEAM + lane()];
}

template <class Instruction>
INLINE Instruction own_addend(const Four<Instruction>* addends, int i) {
  const Four<Instruction> four = addends[i / 4 * TEAM + lane()];
  return four.elements[i % 4];
}

// Calls emit(target, sums) with sums[c] = Σ weight·in[c·STRIDE + source], for each of a program's
// sums, in some lane. A team takes all its rounds before it
// emits, since no load can pass a store.
template <int ROUNDS, int CHANNELS, int STRIDE, class Instruction, class Array, class Emit>
INLINE void gather(const Round* rounds, const Instruction* addends, const unsigned* targets, const Array& in, const Emit& emit) {
  auto take = [&](int r) INLINED {
    PartialSum<CHANNELS> share(targets[r * TEAM + lane()]);
    // With a count, the compiler for sm_100 and later would make that many copies before it learns the depth.
#pragma unroll
    for (int i = 0; i < rounds[r].depth; i++) {
      const auto addend = own_addend(addends, rounds[r].first + i);
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) share.sums[c] += addend.factor() * addend.operand(in, c * STRIDE);
    }
    return share;
  };
  auto give = [&](const PartialSum<CHANNELS>& share) INLINED {
    if (share.has_target()) emit(share.place(), share.sums);
  };
  if constexpr (UNROLLED) {
    static_for<0, ROUNDS>([&](int r) INLINED { give(take(r)); });
  } else {
    PartialSum<CHANNELS> shares[ROUNDS];
    static_for<0, ROUNDS>([&](int r) INLINED { shares[r] = take(r); });
    static_for<0, ROUNDS>([&](int r) INLINED { shares[r].join_neighbours(rounds[r].group); });
    static_for<0, ROUNDS>([&](int r) INLINED { give(shares[r]); });
  }
}
