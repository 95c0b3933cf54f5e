// The analytic Jacobian. Σ z is one more unknown, after the state, whose row says
// that it is the sum; that keeps the block of species sparse.
//
// T′ is −Σ heating[k]·z′[k] and a rest. So the matrix that is factored is E (A − shift),
// where E adds heating[k] times each species' row to the row of T. That leaves only the
// derivatives of the rest there, and a solve applies E to its right-hand side.
#pragma once
#include "reactor.cuh"

// Sets f0, and E A in invA, at y0.
INLINE Gas linearise(Workspace& ws, const Reactor& reactor) {
  Gas gas = right_hand_side<true>(ws, reactor, ws.y0, ws.f0);
  compiler_barrier();
  auto store = [&](int at, const double* sum) INLINED { ws.invA[at] = sum[0]; };
#if UNROLLED
  gather<JACOBIAN_ROUNDS, 1, 0>(jacobian_rounds, jacobian_addends, jacobian_targets, SplitArray{ws.partials, ws.on_chip, on_chip_partials}, store);
#else
  if constexpr (JACOBIAN_ROUNDS > 0) gather<JACOBIAN_ROUNDS, 1, 0>(jacobian_rounds, jacobian_addends, jacobian_targets, ws.partials, store);
  else stream_sums<1, 0>(JACOBIAN_SUMS, ws.partials, store);
#endif
  if constexpr (HAS_CLOCK) each<UNKNOWNS>([&](int j) INLINED { ws.invA[entry(CLOCK, j)] = 0; });
  each_term([&](auto term) INLINED { term.chain_density(gas, 1, gas.log_density_slopes); });
  each_term([&](auto term) INLINED { term.add_jacobian(ws, reactor, gas); });
  each<UNKNOWNS>([&](int j) INLINED { ws.invA[entry(MOLES, j)] = j < SPECIES ? 1 : j == MOLES ? -1 : 0; });
  return gas;
}

// Makes invA hold E (A − shift). It ends with a barrier.
INLINE void subtract_shift(Workspace& ws, double shift) {
  if (leader()) ws.invA[MATRIX_ENTRIES] = 0;  // for what is outside the pattern
  subtract_diagonal<SIZE>(ws, shift);
  team_sync();
}
