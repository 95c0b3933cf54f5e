// Measures what an exact solution would conserve.
#pragma once
#include "reactor.cuh"

// Sets sums to h/R and cp·T/R per mass, or u/R and cv·T/R at constant volume.
INLINE void energy_of(Workspace& ws, const double* y, double (&sums)[2]) {
  const Temperature t = temperature_of(y[TEMPERATURE]);
  sums[0] = sums[1] = 0;
  each<SPECIES>([&](int k) INLINED {
    const Fit fit = fit_at(k, t.T);
    sums[0] += y[k] * t.T * (enthalpy(fit, t) + FLOW_WORK - 1), sums[1] += y[k] * t.T * (heat_capacity(fit, t) + FLOW_WORK - 1);
  });
  ws.exchange.sum(sums);
}

// Compares y0 with the system's input, which it loads into y1.
INLINE Diagnostics diagnose(Workspace& ws, int system, double lowest_y) {
  load_system(ws, system, ws.y1);
  double before[2], after[2], element_drift = 0;
  energy_of(ws, ws.y1, before);
  energy_of(ws, ws.y0, after);
#pragma unroll 1
  for (int e = 0; e < ELEMENTS; e++) {
    double drift = 0;
    each<SPECIES>([&](int k) INLINED { drift += element_masses[e * SPECIES + k] * (ws.y0[k] - ws.y1[k]); });
    element_drift = fmax(element_drift, fabs(ws.exchange.sum(drift)));
  }
  return {element_drift, fabs(after[0] - before[0]) / before[1], lowest_y};
}

// An integer that sorts as the number does.
INLINE unsigned long long rank_of(double x) {
  const long long bits = __double_as_longlong(x);
  return bits < 0 ? ~bits : bits | (1ULL << 63);
}

INLINE void reduce_worst(const Diagnostics& d) {
  atomicMax(&counters.worst[0], rank_of(d.element_drift));
  atomicMax(&counters.worst[1], rank_of(d.energy_drift));
  atomicMax(&counters.worst[2], rank_of(-d.lowest_y));
}
