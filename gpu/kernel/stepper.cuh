// What every method works on: a reactor, linearised at y0.
#pragma once
#include "resolvent.cuh"
#include "tolerance.cuh"

// What an attempt says about itself.
struct Estimate {
  double error;   // over the tolerance; infinite if the step is invalid
  double motion;  // the change of the species, in tolerances
  double growth;  // the most that the next step may grow by
  int krylov[3];

  INLINE void require(bool valid) {
    if (!valid) error = infinity();
  }
};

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
  Estimate estimate = {0, 0, MOST_GROWTH, {0, 0, 0}};
  bool unstable;  // a mode grows too fast for h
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
    unstable = resolvent.factor(ws, reciprocal(gamma * h));
  }

  INLINE void derive_at_y1(double* f) { derive<false>(ws, set_state(ws, reactor, ws.y1), ws.y1, f); }

  // Completes the estimate, from the least of some errors times a factor. The solution has no
  // negative species, so those of y1 are errors too.
  template <int COUNT>
  INLINE Estimate estimate_error(double factor, const double* const (&errors)[COUNT], int signal) {
    double squares[SQUARES], atol = launch.atol;
#pragma unroll 1
    for (bool lowered = false;; lowered = true) {
      weigh_step(ws, errors, atol, signal, squares);
      if (!lowered) estimate.motion = sqrt(squares[MOTION]);
      if (lowered || !(estimate.motion < RESOLVED_MOTION)) break;
      atol = atol_at(estimate.motion);
    }
    const double least = fmin(squares[FIRST_ERROR], squares[FIRST_ERROR + COUNT - 1]);
    estimate.error = fmax(estimate.error, sqrt(fmax(factor * factor * least, squares[NEGATIVE])));
    estimate.require(!is_nan(least + estimate.motion) && (!unstable || estimate.motion == 0));  // nothing grows out of a state at rest
    return estimate;
  }
};
