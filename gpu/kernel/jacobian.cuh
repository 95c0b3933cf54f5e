// The analytic Jacobian. Σ z is one more unknown, after the state, whose row says
// that it is the sum; that keeps the block of species sparse.
//
// T′ is −Σ heating[k]·z′[k] and a rest. So the matrix that is factored is E (A − shift),
// where E adds heating[k] times each species' row to the row of T. That leaves only the
// derivatives of the rest there, and a solve applies E to its right-hand side.
#pragma once
#include "reactor.cuh"

// T Σ z e, with one over its derivative by T.
struct Energy {
  double energy, inverse_capacity, temperature;
  bool finite;  // are all the rates
};

// Sets heating, and the rows after the species.
INLINE Energy border_rows(Workspace& ws, const Gas& gas, const Heating& heating) {
  double sums[2] = {-0.0, -0.0}, &by_T = sums[0], &energy = sums[1];
  each<SPECIES>([&](int k) INLINED {
    energy += ws.y0[k] * (ws.energy[k] + FLOW_WORK);
    by_T += ws.capacity[k] * ws.f0[k] + heating.rate * ws.y0[k] * heat_capacity_slope(fit_at(k, gas.t.T), gas.t);
    ws.heating[k] = ISOTHERMAL ? 0 : gas.t.T * (ws.energy[k] + FLOW_WORK) * heating.inverse_capacity;
  });
  ws.exchange.sum(sums);
  each<UNKNOWNS>([&](int j) INLINED {
    double direct = j < SPECIES        ? heating.rate * ws.capacity[j]
                    : j == TEMPERATURE ? (DRIVEN ? by_T + gas.moles * gas.expansion : by_T)
                    : !DRIVEN          ? 0
                    : j == CLOCK       ? gas.t.T * gas.moles * gas.expansion_slope
                                       : gas.t.T * gas.expansion;
    ws.invA[entry(TEMPERATURE, j)] = ISOTHERMAL ? 0 : -direct * heating.inverse_capacity;
    if (DRIVEN) ws.invA[entry(CLOCK, j)] = 0;
    ws.invA[entry(MOLES, j)] = j < SPECIES ? 1 : j == MOLES ? -1 : 0;
  });
  return {gas.t.T * energy, heating.inverse_capacity, gas.t.T, fabs(by_T) < infinity()};
}

// Sets f0, and E A in invA, at y0.
INLINE Energy linearise(Workspace& ws, const Reactor& reactor) {
  const Gas gas = set_state(ws, reactor, ws.y0);
  const Heating heating = derive<true>(ws, gas, ws.y0, ws.f0);
  forget_shared_memory();
#if UNROLLED
  const Split partials = {ws.partials, ws.near, near_partials};
#else
  const double* partials = ws.partials;
#endif
  gather<JACOBIAN_ROUNDS, JACOBIAN_SPELLED, 1, 0>(jacobian_rounds, jacobian_addends, jacobian_targets, partials,
                                                  [&](int at, const double* sum) INLINED { ws.invA[at] = sum[0]; });
  return border_rows(ws, gas, heating);
}

// Makes invA hold E (A − shift). It ends with a barrier.
INLINE void subtract_shift(Workspace& ws, double shift) {
  if (leader()) ws.invA[MATRIX_ENTRIES] = 0;  // for what is outside the pattern
  each<SIZE>([&](int i) INLINED {
    ws.invA[entry(i, i)] -= shift;
    if (i < SPECIES) ws.invA[entry(TEMPERATURE, i)] -= shift * ws.heating[i];
  });
  team_sync();
}
