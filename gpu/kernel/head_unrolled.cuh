// The sparse factors L D U of the whole matrix, for an unrolled kernel.
#pragma once
#include "jacobian.cuh"

// Calls body(stage, operation) for some stages.
template <int FIRST, int COUNT, class Body>
INLINE void each_operation(const Body& body) {
  static_for<FIRST, FIRST + COUNT>([&](auto stage) INLINED {
    constexpr int first = first_operations[decltype(stage)::value], end = first_operations[decltype(stage)::value + 1];
#pragma unroll
    for (int i = first; i < end; i++) body(stage, operations[i]);
  });
}

// Leaves L, D and U in invA. Every other stage divides.
INLINE void eliminate_head(Workspace& ws) {
  each_operation<0, FACTOR_STAGES>([&](int stage, const Operation& o) INLINED {
    if (stage % 2) ws.invA[o.target] -= ws.invA[o.entry] * ws.invA[o.source];
    else ws.invA[o.target] *= reciprocal(ws.invA[o.entry]);
  });
}

INLINE void keep_factors(Workspace& ws) {
  each<MATRIX_ENTRIES>([&](int i) INLINED { ws.factors()[i] = ws.invA[i]; });
}

INLINE double& inverse_pivot(Workspace& ws, int position) { return ws.factors()[entry(order[position], order[position])]; }

// A solve with L or U.
template <bool FORWARD>
struct Substitution {
  INLINE explicit Substitution(Workspace&) {}

  // x has the unknowns in the order of their elimination.
  INLINE void solve(Workspace& ws, double* x) {
    each_operation<FACTOR_STAGES + (FORWARD ? 0 : FORWARD_STAGES), FORWARD ? FORWARD_STAGES : BACKWARD_STAGES>([&](int, const Operation& o) INLINED {
      if (is_active(order[o.source]) && is_active(order[o.target])) x[o.target] -= ws.factors()[o.entry] * x[o.source];
    });
  }
};
