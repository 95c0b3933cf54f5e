// Solves with I − A/shift through the sparse factors L D U, for mechanisms that are
// small enough to unroll or too large for a dense inverse.
#pragma once
#include "jacobian.cuh"

struct Resolvent {
  double shift;

  // Reports whether the determinant shows a real eigenvalue beyond the shift.
  INLINE bool factor(Workspace& ws, double new_shift) {
    subtract_shift(ws, shift = new_shift);
    in_order<0, FORWARD_STAGE / 2>([&](int level) INLINED {
      divide(2 * level, ws.invA);
      sweep<false>(2 * level + 1, ws.invA, ws.invA, ws.invA);
    });
    divide(FORWARD_STAGE - 1, ws.invA);
    int positive = 0;
    each<UNKNOWNS>([&](int i) INLINED {
      double& pivot = ws.invA[entry(i, i)];
      positive += pivot > 0;
      pivot = reciprocal(pivot);
    });
    return (int)ws.exchange.sum(positive) % 2;
  }

  // out = (I − A/shift)⁻¹ in. It ends with a barrier.
  INLINE void apply(Workspace& ws, double* out, const double* in) const {
    double* x = ws.work;
    double heat = -0.0;
    each<SPECIES>([&](int k) INLINED {
      if (moves(k)) heat += ws.heating[k] * in[k];
    });
    heat = ws.exchange.sum(heat);
    each<UNKNOWNS>([&](int i) INLINED { x[i] = i < SIZE && moves(i) ? -shift * (i == TEMPERATURE ? in[i] + heat : in[i]) : 0; });
    team_sync();
    in_order<FORWARD_STAGE, BACKWARD_STAGE>([&](int stage) INLINED { sweep<true>(stage, x, ws.invA, x); });
    each<UNKNOWNS>([&](int i) INLINED { x[i] *= ws.invA[entry(i, i)]; });
    team_sync();
    in_order<BACKWARD_STAGE, STAGES>([&](int stage) INLINED { sweep<true>(stage, x, ws.invA, x); });
    each_moving([&](int i) INLINED { out[i] = x[i]; });
    team_sync();
  }
};
