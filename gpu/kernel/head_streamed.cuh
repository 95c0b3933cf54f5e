// The sparse factors L D U of the matrix's head, for a kernel that reads them as streams.
#pragma once
#include "jacobian.cuh"

// Leaves L, D and U in invA, and the tail's Schur complement.
INLINE void eliminate_head(Workspace& ws) {
  double* matrix = ws.invA;
  double before = 0;  // the target, which is read along with the operands
  auto add = [&](const Slice& slice, double* sum) INLINED {
    if (PartialSum<1> share(slice.control.target); share.has_target()) before = matrix[share.place()];
    if (slice.control.flags & SLICE_DIVIDES) *sum = reciprocal(matrix[slice.products.entry(0)]);
    else static_for<0, 4>([&](int i) INLINED { *sum += matrix[slice.products.entry(i)] * matrix[slice.products.source(i)]; });
  };
  Stream<false>(FACTORISATION).run<1>(add, [&](int target, const double* sum, unsigned flags) INLINED {
    matrix[target] = flags & SLICE_DIVIDES ? before * *sum : before - *sum;
  });
}

// Copies L and U to where the substitutions will read them.
INLINE void keep_factors(Workspace& ws) {
  Fragment* pairs = (Fragment*)ws.packed_factors;
  each<FACTOR_PAIRS, ROUNDS_AT_ONCE>([&](int place) INLINED {
    const Products products = Products::load(place);
    static_for<0, 2>([&](int half) INLINED {
      pairs[half * FACTOR_PAIRS + place] = {{ws.invA[products.entry(2 * half)], ws.invA[products.entry(2 * half + 1)]}};
    });
  });
}

INLINE double& inverse_pivot(Workspace& ws, int position) { return ws.inverse_pivots[position]; }

// A solve with L or U. It starts to read its factors when it is made.
template <bool FORWARD>
struct Substitution : Stream<true> {
  INLINE explicit Substitution(Workspace& ws) : Stream(FORWARD ? FORWARD_SUBSTITUTION : BACKWARD_SUBSTITUTION, ws.packed_factors) {}

  // x has the unknowns in the order of their elimination. It ends with a barrier, unless there is nothing to do.
  INLINE void solve(Workspace&, double* x) {
    auto add = [&](const Slice& slice, double* sum) INLINED {
      static_for<0, 4>([&](int i) INLINED { *sum += slice.factors[i / 2].at[i % 2] * x[slice.products.source(i)]; });
    };
    run<1>(add, [&](int target, const double* sum, unsigned) INLINED { x[target] -= *sum; });
  }
};
