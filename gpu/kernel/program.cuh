// Runs the sparse sums that Go's gather.go and sweeps.go have shared out among the lanes.
#pragma once
#include "tables.cuh"

// A lane's share of a round of a gather. A target's top byte counts the lanes from this one to its group's end.
template <int CHANNELS>
struct Share {
  double sums[CHANNELS];
  unsigned target;

  INLINE int place() const { return target & NO_SUM; }
  INLINE bool has_target() const { return place() != NO_SUM; }

  INLINE void join_neighbours(int largest_group) {
#pragma unroll
    for (int step = 1; step < min(TEAM, WARP); step *= 2) {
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

// Calls body with the index of each of a round's addends. The WHOLE loop is unrolled with no count:
// the compiler for sm_100 and later would make that many copies before it learns the depth.
template <bool WHOLE, class Body>
INLINE void each_addend(const Round& round, const Body& body) {
  if constexpr (WHOLE) {
#pragma unroll
    for (int i = 0; i < round.depth; i++) body(round.first + i);
  } else {
#pragma unroll 4
    for (int i = 0; i < round.depth; i++) body(round.first + i);
  }
}

// Calls emit(target, sums) with sums[c] = Σ weight·in[c·STRIDE + source], for each of a
// program's sums, in some lane. A short program is SPELLED out, and a team then takes
// all its rounds before it emits, since no load can pass a store.
template <int ROUNDS, bool SPELLED, int CHANNELS, int STRIDE, class Instruction, class Array, class Emit>
INLINE void gather(const Round* rounds, const Instruction* addends, const unsigned* targets, const Array& in, const Emit& emit) {
  auto take = [&](int r) INLINED {
    const Round& round = rounds[r];
    Share<CHANNELS> share = {{}, targets[r * TEAM + lane()]};
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) share.sums[c] = -0.0;  // which, unlike 0, adds nothing to any number
    each_addend<SPELLED>(round, [&](int i) INLINED {
      const auto addend = own_addend(addends, i);
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) share.sums[c] += addend.factor() * addend.operand(in, c * STRIDE);
    });
    return share;
  };
  auto give = [&](const Share<CHANNELS>& share) INLINED {
    if (share.has_target()) emit(share.place(), share.sums);
  };
  if constexpr (UNROLLED) {
    spell_out<0, ROUNDS>([&](int r) INLINED { give(take(r)); });
  } else if constexpr (SPELLED) {
    Share<CHANNELS> shares[ROUNDS];
    spell_out<0, ROUNDS>([&](int r) INLINED { shares[r] = take(r); });
    spell_out<0, ROUNDS>([&](int r) INLINED { shares[r].join_neighbours(rounds[r].group); });
    spell_out<0, ROUNDS>([&](int r) INLINED { give(shares[r]); });
  } else {
#pragma unroll 1
    for (int r = 0; r < ROUNDS; r++) {
      Share<CHANNELS> share = take(r);
      share.join_neighbours(rounds[r].group);
      give(share);
    }
  }
}

// Calls body(round, target) for the rounds of a stage that this lane's warp has a part in.
// It ends with a barrier.
template <class Stage, class Body>
INLINE void each_round(Stage stage, const Body& body) {
  auto take = [&](int r) INLINED {
    if (lane() < sweep_rounds[r].width) body(sweep_rounds[r], sweep_targets[r * TEAM + lane()]);
  };
#if UNROLLED
  spell_out<first_rounds[Stage::value], first_rounds[Stage::value + 1]>(take);
#else
#pragma unroll 1
  for (int r = first_rounds[stage]; r < first_rounds[stage + 1]; r++) take(r);
#endif
  team_sync();
}

// out[target] −= Σ matrix[entry]·in[source] over a stage. In a SOLVE, in has the unknowns in
// the order of their elimination.
template <bool SOLVE, class Stage, class Matrix>
INLINE void sweep(Stage stage, double* out, const Matrix& matrix, const double* in) {
  each_round(stage, [&](const Round& round, unsigned target) INLINED {
    Share<1> share = {{-0.0}, target};
    if (share.has_target()) share.sums[0] = out[share.place()];
    each_addend<UNROLLED>(round, [&](int i) INLINED {
      const auto product = products[i * TEAM + lane()];
      if (!(SOLVE && UNROLLED) || moves(order[product.source]) && moves(order[share.place()])) share.sums[0] -= matrix[product.entry] * in[product.source];
    });
    share.join_neighbours(round.group);
    if (share.has_target()) out[share.place()] = share.sums[0];
  });
}

// matrix[target] /= matrix[entry] over a stage.
template <class Stage>
INLINE void divide(Stage stage, double* matrix) {
  each_round(stage, [&](const Round& round, unsigned target) INLINED {
    const Share<1> share = {{reciprocal(matrix[products[round.first * TEAM + lane()].entry])}, target};
    if (share.has_target()) matrix[share.place()] *= share.sums[0];
  });
}
