// Shows an accepted step to all who asked for it.
#pragma once
#include "system.cuh"
#if RODAS4
#include "rodas4.cuh"
#else
#include "exp4.cuh"
#endif

INLINE void dense_output(const Workspace& ws, double h, int i, double (&cubic)[4]) {
  cubic[0] = ws.y0[i], cubic[1] = cubic[2] = cubic[3] = 0;
  if (moves(i)) interpolate(ws, h, i, cubic);
}

INLINE void follow_lowest(Workspace& ws, System& system) {
  double lowest = system.lowest_y;
  each<SPECIES>([&](int k) INLINED { lowest = fmin(lowest, ws.y1[k] * weights[k]); });
  system.lowest_y = ws.exchange.least(lowest);
}

// A job with arcs has one system, so no other team writes them.
INLINE void store_arc(Workspace& ws, const Control& control, double start) {
  Arc& arc = launch.arcs[ws.exchange.from_leader(leader() ? counters.arcs++ : 0)];
  if (leader()) arc.start = start, arc.h = control.h, arc.end = control.time;
  each<SIZE>([&](int i) INLINED {
    double cubic[4];
    dense_output(ws, control.h, i, cubic);
#pragma unroll
    for (int c = 0; c < 4; c++) arc.cubic[c][i] = cubic[c];
    arc.last[i] = ws.y1[i];
  });
}

// Reports whether the system's event is certain.
INLINE bool watch(Workspace& ws, const System& system, double start) {
  const double h = system.control.h;
  Step step = {start, h};
  each<SPECIES>([&](int k) INLINED {
    double cubic[4];
    dense_output(ws, h, k, cubic);
#pragma unroll
    for (int c = 0; c < 4; c++) {
      step.moles.c[c] += cubic[c];
      if (valences[k] < 0) step.oxidiser.c[c] -= valences[k] * cubic[c];
      if (k == system.signal) step.species.c[c] = cubic[c];
    }
  });
  ws.exchange.sum(step.oxidiser.c);
  if (system.signal != TEMPERATURE_SIGNAL) ws.exchange.sum(step.moles.c), ws.exchange.sum(step.species.c);
  bool certain = false;
  if (leader()) {
    dense_output(ws, h, TEMPERATURE, step.temperature.c);
    const Volume volume = system.reactor.volume(ws.y0);
    const double third = DRIVEN ? launch.segments[system.reactor.segment].c[3] : 0;
    step.volume = {{volume.v, volume.slope * h, volume.curvature * h * h / 2, third * h * h * h}};
    Tracker tracker = parked().tracker;
    certain = tracker.observe(step);
    parked().tracker = tracker;
  }
  return ws.exchange.from_leader(certain);
}

INLINE bool observe(Workspace& ws, System& system, double start) {
  if (launch.diagnostics) follow_lowest(ws, system);
  if (INTERPOLATES && launch.arcs) store_arc(ws, system.control, start);
  return watching() && watch(ws, system, start);
}
