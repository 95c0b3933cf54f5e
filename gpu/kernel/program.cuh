// Runs the sparse sums that Go's program.go has shared out among the lanes.
#pragma once
#include "tables.cuh"

// Reads what is needed once a step, without pushing the rate tables out of the cache.
template <class T>
INLINE T streamed(const T& value) {
#ifdef __CUDA_ARCH__
  if constexpr (TEAM > 1 && sizeof(T) == sizeof(unsigned)) {
    unsigned word;
    asm("ld.global.nc.L1::no_allocate.u32 %0, [%1];" : "=r"(word) : "l"(&value));
    return T{word};
  }
#endif
  return value;
}

// A lane's share of a round of a gather. A target has its lane's group size in its top byte.
template <int CHANNELS>
struct Share {
  double sums[CHANNELS];
  unsigned target;

  INLINE void join_neighbours(int largest_group) {
#pragma unroll
    for (int step = 1; step < min(TEAM, WARP); step *= 2) {
      if (step >= largest_group) break;
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) {
        const double other = __shfl_xor_sync(WHOLE_WARP, sums[c], step);
        if (step < (int)(target >> 24)) sums[c] += other;
      }
    }
  }
};

// Calls emit(target, sums) with sums[c] = Σ weight·in[c·STRIDE + source], for each of a
// program's sums, in some lane. A short program is SPELLED out, and a team then takes
// all its rounds before it emits, since no load can pass a store.
template <int ROUNDS, bool SPELLED, bool STREAMED, int CHANNELS, int STRIDE, class Instruction, class Emit>
INLINE void gather(const Round* rounds, const Instruction* addends, const unsigned* targets, const double* in, const Emit& emit) {
  auto take = [&](int r) INLINED {
    const Round& round = rounds[r];
    Share<CHANNELS> share = {{}, STREAMED ? streamed(targets[r * TEAM + lane()]) : targets[r * TEAM + lane()]};
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) share.sums[c] = -0.0;  // which, unlike 0, adds nothing to any number
#pragma unroll(SPELLED ? 1024 : 4)
    for (int i = 0; i < round.depth; i++) {
      const Instruction& stored = addends[(round.first + i) * TEAM + lane()];
      const Instruction addend = STREAMED ? streamed(stored) : stored;
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) share.sums[c] += addend.factor() * addend.operand(in + c * STRIDE);
    }
    return share;
  };
  auto give = [&](const Share<CHANNELS>& share) INLINED {
    if ((share.target & NO_SUM) != NO_SUM) emit(share.target & NO_SUM, share.sums);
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

// A sweep fetches its instructions in batches, ahead of the stores that the compiler
// would otherwise have to wait for.
constexpr int BATCH = 4;

// out[target] −= Σ matrix[entry]·in[source] over a stage, whose targets are none of
// its operands. In a SOLVE, in is indexed as the state is. It ends with a barrier.
template <bool SOLVE>
INLINE void sweep(int stage_index, double* out, const double* matrix, const double* in) {
  const Stage& stage = stages[stage_index];
  constexpr int AT_ONCE = UNROLLED ? 1 : BATCH;
  double sum = -0.0;
  if (lane() < stage.width) {
    UNROLL_TABLE
    for (int done = 0; done < stage.depth; done += AT_ONCE) {
      SweepProduct instructions[AT_ONCE];
      double left[AT_ONCE], right[AT_ONCE], before[AT_ONCE];
#pragma unroll
      for (int i = 0; i < AT_ONCE; i++) {
        const SweepProduct& p = products[stage.first + min(done + i, stage.depth - 1) * stage.width + lane()];
        instructions[i] = p, left[i] = matrix[p.entry], right[i] = in[p.source];
        if (done + i >= stage.depth) instructions[i].target = p.NO_TARGET;
        before[i] = instructions[i].target != p.NO_TARGET ? out[p.target] : 0;
      }
#pragma unroll
      for (int i = 0; i < AT_ONCE; i++) {
        if (!SOLVE || moves(instructions[i].source)) sum += left[i] * right[i];
        if (instructions[i].target != SweepProduct::NO_TARGET) {
          out[instructions[i].target] = before[i] - sum;
          sum = -0.0;
        }
      }
    }
  }
  team_sync();
}

// matrix[target] /= matrix[entry] over a stage. It ends with a barrier.
INLINE void divide(int stage_index, double* matrix) {
  const Stage& stage = stages[stage_index];
  if (lane() < stage.width) {
    UNROLL_TABLE
    for (int i = 0; i < stage.depth; i++) {
      const SweepProduct& p = products[stage.first + i * stage.width + lane()];
      if (p.target != p.NO_TARGET) matrix[p.target] *= reciprocal(matrix[p.entry]);
    }
  }
  team_sync();
}
