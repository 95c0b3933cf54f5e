// Runs the sparse sums that Go's program.go has shared out among the lanes.
#pragma once
#include "tables.cuh"

// Instructions are fetched in batches, ahead of the stores that the compiler would
// otherwise have to wait for.
constexpr int BATCH = 4;

// out[target] = Σ weight·in[source], for CHANNELS pairs of arrays at the given strides.
template <int DEPTH, int CHANNELS, int OUT_STRIDE, int IN_STRIDE, class Instruction>
INLINE void gather(const Instruction* program, double* out, const double* in) {
  double sums[CHANNELS] = {};
  auto add = [&](const Instruction& addend, const double* values) INLINED {
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
      if ((!UNROLLED && PARTIALS > 0) || addend.weight != 0) sums[c] += addend.weight * values[c];
      if (addend.target != Instruction::NO_TARGET) {
        out[c * OUT_STRIDE + addend.target] = sums[c];
        sums[c] = -0.0;  // which, unlike 0, adds nothing to any number
      }
    }
  };
  constexpr int AT_ONCE = UNROLLED ? 1 : 2 * BATCH;
  in_order<0, DEPTH / AT_ONCE>([&](int batch) INLINED {
    Instruction addends[AT_ONCE];
    double values[AT_ONCE][CHANNELS];
#pragma unroll
    for (int i = 0; i < AT_ONCE; i++) {
      addends[i] = program[(batch * AT_ONCE + i) * TEAM + lane()];
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) values[i][c] = in[c * IN_STRIDE + addends[i].source];
    }
#pragma unroll
    for (int i = 0; i < AT_ONCE; i++) add(addends[i], values[i]);
  });
}

// out[target] −= Σ matrix[entry]·in[source] over a stage, whose targets are none of
// its operands. It ends with a barrier.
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
        sum += left[i] * right[i];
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
