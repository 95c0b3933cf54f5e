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

INLINE void follow_lowest(Workspace& ws) {
  double lowest = 1;
  each<SPECIES>([&](int k) INLINED { lowest = fmin(lowest, ws.y1[k] * weights[k]); });
  lowest = ws.exchange.least(lowest);
  if (leader()) parked().lowest_y = fmin(parked().lowest_y, lowest);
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

// Reduces the dense output to the sums over species that an event watches.
INLINE void sum_species(Workspace& ws, int signal, Step& step) {
  const double reserve = parked().reserve, trace = parked().trace;
  double sums[2] = {}, &whole = sums[0], &heating = sums[1];
  each<SPECIES>([&](int k) INLINED {
    const double initial = parked().initial[k], used = fmax(initial - ws.y1[k], 0.0);
    const double weight = reserve == 0 ? used : used > 0 ? fmax(-valences[k], 0.0) : pending_valences[k];
    double cubic[4];
    dense_output(ws, step.h, k, cubic);
    whole += used * (initial + trace);
    if (DRIVEN) heating += ws.heating[k] * (ws.y0[k] - ws.y1[k]);
#pragma unroll
    for (int c = 0; c < 4; c++) {
      step.moles.c[c] += cubic[c];
      if (moves(k)) step.progress.c[c] += weight * (c == 0 ? initial - cubic[c] : -cubic[c]);
      if (k == signal) step.species.c[c] = cubic[c];
    }
  });
  ws.exchange.sum(step.progress.c);
  if (DRIVEN || reserve == 0) ws.exchange.sum(sums);
  if (signal != TEMPERATURE_SIGNAL) ws.exchange.sum(step.moles.c), ws.exchange.sum(step.species.c);
  step.progress = step.progress.scaled(0, reciprocal(reserve > 0 ? reserve : fmax(whole, TINY))), step.heating = heating;
}

// Reports whether the system's event is certain.
INLINE bool watch(Workspace& ws, System& system, double start) {
  enum { GO_ON, FLAT_TOP, CERTAIN };
  Control& control = system.control;
  const double h = control.h;
  Step step = {start, h};
  sum_species(ws, system.signal, step);
  int seen = GO_ON;
  if (leader()) {
    dense_output(ws, h, TEMPERATURE, step.temperature.c);
    const Volume volume = system.reactor.volume(ws.y0);
    const double third = DRIVEN ? launch.segments[system.reactor.segment].c[3] : 0;
    step.volume = {{volume.v, volume.slope * h, volume.curvature * h * h / 2, third * h * h * h}};
    Tracker tracker = parked().tracker;
    seen = tracker.observe(step) ? CERTAIN : tracker.flat ? FLAT_TOP : GO_ON;
    parked().tracker = tracker;
  }
  seen = ws.exchange.from_leader(seen);
  if (seen == FLAT_TOP) control.step_size = fmin(control.step_size, FLAT_STEP * control.time);
  return seen == CERTAIN;
}

INLINE bool observe(Workspace& ws, System& system, double start) {
  if (launch.diagnostics) follow_lowest(ws);
  if (INTERPOLATES && launch.arcs) store_arc(ws, system.control, start);
  return watching() && watch(ws, system, start);
}
