// The analytic Jacobian. Σ z is one more unknown, after the state, whose row says
// that it is the sum; that keeps the block of species sparse.
#pragma once
#include "reactor.cuh"

constexpr int MOLES = SIZE, UNKNOWNS = SIZE + 1;

// Where an entry on the diagonal or in the border is kept; Go's matrix.go places
// the others after these.
INLINE constexpr int entry(int row, int column) {
  if (row >= SPECIES) return (BORDER + 1) * SPECIES + (row - SPECIES) * UNKNOWNS + column;
  return (column >= SPECIES ? column - SPECIES + 1 : 0) * SPECIES + row;
}

// Sets the rows after the species, except for what T′ gains through each z′.
INLINE void border_rows(Workspace& ws, const Gas& gas, const Heating& heating) {
  double by_T = 0;
  each<SPECIES>([&](int k) INLINED {
    by_T += ws.capacity[k] * ws.f0[k] + heating.rate * ws.y0[k] * heat_capacity_slope(fit_at(k, gas.t.T), gas.t);
    ws.work[k] = gas.t.T * (ws.energy[k] + FLOW_WORK) * heating.inverse_capacity;
  });
  by_T = ws.exchange.sum(by_T);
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
}

// Sets f0, and A in invA, at y0. It ends with a barrier.
INLINE void linearise(Workspace& ws, const Reactor& reactor) {
  const Gas gas = set_state(ws, reactor, ws.y0);
  const Heating heating = derive<true>(ws, gas, ws.y0, ws.f0);
  gather<JACOBIAN_DEPTH, 1, 0, 0>(jacobian_program, ws.invA, ws.partials);
  each<SPECIES>([&](int k) INLINED {
#pragma unroll
    for (int c = 0; c < BORDER; c++) {
      ws.invA[entry(k, SPECIES + c)] = join_pieces(ws.border_pieces + c * PIECES, k) * gas.inverse_density;
    }
  });
  border_rows(ws, gas, heating);
  team_sync();
  if (!ISOTHERMAL) sweep(TEMPERATURE_STAGE, ws.invA, ws.invA, ws.work);
}

// Makes invA hold A − shift. It ends with a barrier.
INLINE void subtract_shift(Workspace& ws, double shift) {
  each<SIZE>([&](int i) INLINED { ws.invA[entry(i, i)] -= shift; });
  team_sync();
}
