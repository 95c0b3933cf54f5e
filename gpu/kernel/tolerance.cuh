// Weighs changes of state by their tolerances; Go's package job gives the rule.
#pragma once
#include "reactor.cuh"

constexpr double ERROR_SHARE = 1.0 / (SPECIES + 1);

INLINE double unit_of(int i) { return i < SPECIES ? weights[i] : 1; }

// The atol of a step that moves the species by some tolerances.
INLINE double atol_at(double motion) {
  return motion < RESOLVED_MOTION ? fmax(launch.atol * motion * (1 / RESOLVED_MOTION), launch.least_atol) : launch.atol;
}

// One over the tolerance of component i of the state, between y0 and y. signal is that of the event.
INLINE double error_weight(const Workspace& ws, int i, double y, double atol, int signal) {
  const double unit = unit_of(i);
  double size = ws.y0[i], rtol = launch.temperature_rtol;
  if (i < SPECIES) {
    size = fmin(unit * fmax(size, y), 1.0), rtol = launch.rtol;
    if ((HAS_POWER_LAW && sublinear[i]) || (INTERPOLATES && i == signal)) atol = fmin(atol, launch.trace_rtol * size + TRACE_FLOOR);
  }
  return unit * reciprocal(atol + rtol * size);
}

// Sets error_metric, which gives the mean square of an error over its tolerance, and
// metric, for inner products, with the tolerance to the first power only. It returns
// the weighted norm of f0.
INLINE double weigh(Workspace& ws, double atol, int signal) {
  double square = 0;
  each<SPECIES + 1>([&](int i) INLINED {
    double weight = error_weight(ws, i, ws.y0[i], atol, signal);
    ws.metric[i] = unit_of(i) * weight, ws.error_metric[i] = ERROR_SHARE * weight * weight;
    square += ws.error_metric[i] * ws.f0[i] * ws.f0[i];
  });
  return sqrt(ws.exchange.sum(square));
}

// The weighted mean squares over a step from y0 to y1.
enum Square { MOTION, NEGATIVE, FIRST_ERROR, SQUARES = 4 };

template <int COUNT>
INLINE void weigh_step(Workspace& ws, const double* const (&errors)[COUNT], double atol, int signal, double (&squares)[SQUARES]) {
#pragma unroll
  for (int s = 0; s < SQUARES; s++) squares[s] = 0;
  each_moving([&](int i) INLINED {
    const double y = ws.y1[i], weight = error_weight(ws, i, y, atol, signal);
    const double metric = i > TEMPERATURE ? ws.error_metric[i] : ERROR_SHARE * weight * weight;
    if (i < SPECIES) {
      const double change = y - ws.y0[i], negative = y < 0 ? y : 0;
      squares[MOTION] += metric * change * change, squares[NEGATIVE] += metric * negative * negative;
    }
#pragma unroll
    for (int e = 0; e < COUNT; e++) squares[FIRST_ERROR + e] += metric * errors[e][i] * errors[e][i];
  });
  ws.exchange.sum(squares);
}
