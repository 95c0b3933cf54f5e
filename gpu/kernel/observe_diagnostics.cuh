// Measures what an exact solution would conserve.
#pragma once
#include "energy.cuh"
#include "observer.cuh"

// Sets sums to the energy and the heat capacity per mass.
INLINE void energy_of(Workspace& ws, double T, const double* Y, double (&sums)[2]) {
  const Temperature t = temperature_of(T);
  sums[0] = sums[1] = 0;
  each<SPECIES>([&](int k) INLINED { add_energy(k, Y[k] * inverse_weights[k], t, sums[0], sums[1]); });
  ws.exchange.sum(sums);
}

struct DiagnosticsObserver : Observer {
  INLINE static bool wanted() { return launch.diagnostics; }

  INLINE static void start(Workspace&, System&) {
    if (leader()) saved().lowest_y = 1;
  }

  INLINE static bool observe(Workspace& ws, System&, double) {
    double lowest = 1;
    each<SPECIES>([&](int k) INLINED { lowest = fmin(lowest, ws.y1[k] * weights[k]); });
    lowest = ws.exchange.least(lowest);
    if (leader()) saved().lowest_y = fmin(saved().lowest_y, lowest);
    return false;
  }

  // Compares the last state with the input, which it loads into y1.
  INLINE static void finish(Workspace& ws, System& system) {
    const double* input = fractions_of(system.index());
    load_fractions(ws, system.index(), ws.y1);
    double before[2], after[2], drift = 0;
    energy_of(ws, launch.T[system.index()], ws.y1, before);
    energy_of(ws, ws.y0[TEMPERATURE], ws.y0, after);
    const double scale = reciprocal(total(ws.exchange, input));
#pragma unroll 1
    for (int e = 0; e < ELEMENTS; e++) drift = fmax(drift, fabs(element_drift(ws.exchange, e, ws.y0, input, scale)));
    if (leader()) launch.diagnostics[system.index()] = {drift, fabs(after[0] - before[0]) / (before[1] * launch.T[system.index()]), saved().lowest_y};
  }
};
