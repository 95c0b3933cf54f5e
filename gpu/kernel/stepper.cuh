// What every method works on: a reactor, linearised at y0, and its error norms.
#pragma once
#include "resolvent.cuh"

// What an attempt says about itself.
struct Verdict {
  double err;     // over the tolerance; infinite if the step is invalid
  double growth;  // the most that the next step may grow by
  int krylov[3];

  INLINE void require(bool valid) {
    if (!valid) err = infinity();
  }

  INLINE void estimate(double estimated) {
    err = fmax(err, estimated);
    require(!is_nan(estimated));
  }
};

constexpr double ERROR_SHARE = 1.0 / (SPECIES + 1);

INLINE double unit_of(int i) { return i < SPECIES ? weights[i] : 1; }

// One over the tolerance of component i of the state, at a magnitude.
INLINE double error_weight(int i, double magnitude) {
  return unit_of(i) * reciprocal(launch.atol + launch.rtol * unit_of(i) * magnitude);
}

// Sets error_metric, which gives the mean square of an error over its tolerance, and
// metric, for inner products, with the tolerance to the first power only. It returns
// the weighted norm of f0.
INLINE double weigh(Workspace& ws) {
  double square = 0;
  each<SPECIES + 1>([&](int i) INLINED {
    double weight = error_weight(i, fabs(ws.y0[i]));
    ws.metric[i] = unit_of(i) * weight, ws.error_metric[i] = ERROR_SHARE * weight * weight;
    square += ws.error_metric[i] * ws.f0[i] * ws.f0[i];
  });
  return sqrt(ws.exchange.sum(square));
}

// The weight of a squared error, with the tolerance at the larger of y0 and y1.
INLINE double final_metric(const Workspace& ws, int i) {
  if (i > TEMPERATURE) return ws.error_metric[i];
  double weight = error_weight(i, fmax(fabs(ws.y0[i]), fabs(ws.y1[i])));
  return ERROR_SHARE * weight * weight;
}

// Calls body(i, sums) with sums[c] = Σ coordinates[c·STRIDE + j]·vectors[j][i] over j < count.
// With the MOST that count can be, it asks for all the vectors before it waits for one.
template <int COUNT, int STRIDE, int MOST = 0, class Body>
INLINE void combine(const double* vectors, const double* coordinates, int count, const Body& body) {
  each_moving([&](int i) INLINED {
    double sums[COUNT];
#pragma unroll
    for (int c = 0; c < COUNT; c++) sums[c] = -0.0;
#pragma unroll(MOST > 0 ? MOST : 1)
    for (int j = 0; j < (MOST > 0 ? MOST : count); j++) {
      const double element = j < count ? vectors[j * SIZE + i] : 0;
#pragma unroll
      for (int c = 0; c < COUNT; c++) sums[c] += coordinates[c * STRIDE + j] * element;
    }
    body(i, sums);
  });
}

struct Stepper {
  Workspace& ws;
  const Reactor& reactor;
  const double h;
  Verdict verdict = {0, MOST_GROWTH, {0, 0, 0}};
  Resolvent resolvent;

  // Prepares to solve with I − gamma·hA.
  INLINE Stepper(Workspace& ws, const Reactor& reactor, double h, double gamma) : ws(ws), reactor(reactor), h(h) {
    if (DRIVEN && owns(CLOCK)) {  // the clock is measured against the step
      ws.metric[SIZE - 1] = 1 / (launch.rtol * h * h);
      ws.error_metric[SIZE - 1] = ws.metric[SIZE - 1] * ERROR_SHARE / launch.rtol;
    }
    each<SPECIES>([&](int k) INLINED {
      if (!moves(k)) ws.y1[k] = ws.y0[k];
    });
    verdict.require(!resolvent.factor(ws, reciprocal(gamma * h)));
  }

  INLINE void derive_at_y1(double* f) { derive<false>(ws, set_state(ws, reactor, ws.y1), ws.y1, f); }
};
