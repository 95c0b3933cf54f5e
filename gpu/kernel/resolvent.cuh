// Solves with I − A/shift. The unknowns of the matrix's head are eliminated by sparse
// factors L D U, and a team inverts the tail that is left. A team of one has no tail, and
// a mechanism of moderate size no head.
#pragma once
#include "jacobian.cuh"
#if UNROLLED
#include "head_unrolled.cuh"
#else
#include "head_streamed.cuh"
#endif
#if HAS_TAIL
#include "dense.cuh"
#endif

constexpr int HEAD_SIZE = UNKNOWNS - TAIL_SIZE;

struct Resolvent {
#if HAS_TAIL
  DenseInverse tail;
#endif
  double shift;

  // Reports whether the determinant shows a real eigenvalue beyond the shift.
  INLINE bool factor(Workspace& ws, double new_shift) {
    subtract_shift(ws, shift = new_shift);
    bool beyond = !DENSE && factor_head(ws);
#if HAS_TAIL
    beyond ^= tail.invert(ws, DENSE ? -shift : 1);
#endif
    return beyond;
  }

  // Reports whether an odd number of its pivots is positive.
  INLINE static bool factor_head(Workspace& ws) {
    eliminate_head(ws);
    keep_factors(ws);
    int positive = 0;
    each<HEAD_SIZE>([&](int position) INLINED {
      const double pivot = ws.invA[entry(order[position], order[position])];
      positive += pivot > 0;
      inverse_pivot(ws, position) = reciprocal(pivot);
    });
    return (int)ws.exchange.sum(positive) % 2;
  }

  // out = (I − A/shift)⁻¹ in. It ends with a barrier.
  INLINE void apply(Workspace& ws, double* out, const double* in) {
#if DENSE
    tail.multiply(out, in);
#else
    compiler_barrier();
    Substitution<true> forward(ws);
    double *x = ws.work, heat = -0.0;
    each<SPECIES, ROUNDS_AT_ONCE>([&](int k) INLINED {
      if (is_active(k)) heat += ws.heating[k] * in[k];
    });
    heat = ws.exchange.sum(heat);
    each<UNKNOWNS, ROUNDS_AT_ONCE>([&](int i) INLINED {
      x[positions[i]] = i < SIZE && is_active(i) ? -shift * (i == TEMPERATURE ? in[i] + heat : in[i]) : 0;
    });
    team_sync();
    forward.solve(ws, x);
    Substitution<false> backward(ws);
    each<HEAD_SIZE, ROUNDS_AT_ONCE>([&](int position) INLINED {
      if (is_active(order[position])) x[position] *= inverse_pivot(ws, position);
    });
#if HAS_TAIL
    tail.multiply(x + HEAD_SIZE, x + HEAD_SIZE);
#endif
    backward.solve(ws, x);
    each_active([&](int i) INLINED { out[i] = x[positions[i]]; });
    team_sync();
#endif
  }
};
