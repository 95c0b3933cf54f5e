// Weighs changes of state by their tolerances; Go's package engine gives the rule.
#pragma once
#include "reactor.cuh"

constexpr double ERROR_SHARE = 1.0 / (SPECIES + 1);

INLINE double unit_of(int i) { return i < SPECIES ? weights[i] : 1; }

// One over the tolerance of component i of the state, between y0 and y. signal is that of the event.
INLINE double error_weight(const Workspace& ws, int i, double y, double atol, int signal) {
  const double unit = unit_of(i);
  double size = ws.y0[i], rtol = launch.temperature_rtol;
  if (i < SPECIES) {
    // The larger of the two, but at most 1, or a wild step would set its own tolerance. The high words are quicker to compare.
    size = unit * __hiloint2double(min(max(__double2hiint(size), __double2hiint(y)), __double2hiint(1.0)), 0), rtol = launch.rtol;
    if (HAS_POWER_LAW && sublinear[i]) atol = fmin(atol, launch.trace_rtol * size + TRACE_FLOOR);
    else if (INTERPOLATES && i == signal && atol > TRACE_FLOOR) atol = TRACE_FLOOR;
  }
  return unit * reciprocal(atol + rtol * size);
}

// Sets error_metric, which gives the mean square of an error over its tolerance, and
// metric, for inner products, with the tolerance to the first power only. It returns
// the weighted norm of f0.
INLINE double set_weights(Workspace& ws, double atol, int signal) {
  double square = 0;
  each<SPECIES + 1>([&](int i) INLINED {
    double weight = error_weight(ws, i, ws.y0[i], atol, signal);
    ws.metric[i] = unit_of(i) * weight, ws.error_metric[i] = ERROR_SHARE * weight * weight;
    square += ws.error_metric[i] * ws.f0[i] * ws.f0[i];
  });
  return sqrt(ws.exchange.sum(square));
}

// The factor of a component's square in the mean square of an error over its tolerance, between y0 and y1.
INLINE double step_metric(const Workspace& ws, int i, double atol, int signal) {
  const double weight = error_weight(ws, i, ws.y1[i], atol, signal);
  return i > TEMPERATURE ? ws.error_metric[i] : ERROR_SHARE * weight * weight;
}

// Sets squares to the weighted mean squares of the species' change from y0 to y1, and of an error
// times a factor. The solution has no negative species, so those of y1 add to the error.
INLINE void step_norms(Workspace& ws, const Reactor& reactor, double factor, const double* error, double atol, int signal, double (&squares)[2]) {
  double negative = squares[0] = squares[1] = 0;
  each_active([&](int i) INLINED {
    const double y = ws.y1[i], metric = step_metric(ws, i, atol, signal);
    if (i < SPECIES) {
      const double change = y - ws.y0[i], below = reactor.may_be_negative(i) ? 0 : __hiloint2double(min(__double2hiint(y), 0), 0);
      squares[0] += metric * change * change, negative += metric * below * below;
    }
    squares[1] += metric * error[i] * error[i];
  });
  squares[1] = factor * factor * squares[1] + negative;
  ws.exchange.sum(squares);
}
