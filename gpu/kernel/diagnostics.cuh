// Measures what an exact solution would conserve.
#pragma once
#include "reactor.cuh"

// Sets sums to h/R and cp·T/R per mass, or u/R and cv·T/R at constant volume.
INLINE void energy_of(Workspace& ws, double T, const double* Y, double (&sums)[2]) {
  const Temperature t = temperature_of(T);
  sums[0] = sums[1] = 0;
  each<SPECIES>([&](int k) INLINED {
    const Fit fit = fit_at(k, T);
    const double scale = Y[k] * T * inverse_weights[k];
    sums[0] += scale * (enthalpy(fit, t) + FLOW_WORK - 1), sums[1] += scale * (heat_capacity(fit, t) + FLOW_WORK - 1);
  });
  ws.exchange.sum(sums);
}

// Compares a system's last T and Y with its input, which it loads into y1.
INLINE Diagnostics diagnose(Workspace& ws, int system, double T, const double* Y, double lowest_y) {
  load_fractions(ws, system, ws.y1);
  double before[2], after[2], drift = 0;
  energy_of(ws, launch.T[system], ws.y1, before);
  energy_of(ws, T, Y, after);
  const double scale = reciprocal(total(ws.exchange, fractions_of(system)));
#pragma unroll 1
  for (int e = 0; e < ELEMENTS; e++) drift = fmax(drift, fabs(element_drift(ws.exchange, e, Y, fractions_of(system), scale)));
  return {drift, fabs(after[0] - before[0]) / before[1], lowest_y};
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
