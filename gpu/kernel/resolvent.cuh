// Solves with I − A/shift. The unknowns of the matrix's head are eliminated by sparse
// factors L D U, and a team inverts the tail that is left. A lone thread has no tail, and
// a mechanism of moderate size no head.
#pragma once
#include "jacobian.cuh"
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
    in_order<0, FORWARD_STAGE>([&](auto stage) INLINED {
      if (stage % 2) sweep<false>(stage, ws.invA, ws.invA, ws.invA);
      else divide(stage, ws.invA);
    });
    int positive = 0;
    each<HEAD_SIZE>([&](int position) INLINED {
      double& pivot = ws.invA[entry(order[position], order[position])];
      positive += pivot > 0;
      pivot = reciprocal(pivot);
    });
    if constexpr (UNROLLED) each<MATRIX_ENTRIES>([&](int i) INLINED { ws.factors()[i] = ws.invA[i]; });
    return (int)ws.exchange.sum(positive) % 2;
  }

  // out = (I − A/shift)⁻¹ in. It ends with a barrier.
  INLINE void apply(Workspace& ws, double* out, const double* in) {
#if DENSE
    tail.multiply(out, in);
#else
    forget_shared_memory();
    double *x = ws.work, heat = -0.0;
    each<SPECIES>([&](int k) INLINED {
      if (moves(k)) heat += ws.heating[k] * in[k];
    });
    heat = ws.exchange.sum(heat);
    each<UNKNOWNS>([&](int i) INLINED {
      x[positions[i]] = i < SIZE && moves(i) ? -shift * (i == TEMPERATURE ? in[i] + heat : in[i]) : 0;
    });
    team_sync();
    in_order<FORWARD_STAGE, BACKWARD_STAGE>([&](auto stage) INLINED { sweep<true>(stage, x, ws.factors(), x); });
    each<HEAD_SIZE>([&](int position) INLINED {
      if (moves(order[position])) x[position] *= ws.factors()[entry(order[position], order[position])];
    });
#if HAS_TAIL
    tail.multiply(x + HEAD_SIZE, x + HEAD_SIZE);
#endif
    in_order<BACKWARD_STAGE, STAGES>([&](auto stage) INLINED { sweep<true>(stage, x, ws.factors(), x); });
    each_moving([&](int i) INLINED { out[i] = x[positions[i]]; });
    team_sync();
#endif
  }
};
