// What every method works on: a reactor, linearised at y0.
#pragma once
#include "resolvent.cuh"
#include "tolerance.cuh"

// What an attempt says about itself.
struct Estimate {
  double error;   // over the tolerance; infinite if the step is invalid
  double atol;    // what it was held to
  double growth;  // the most that the next step may grow by
  int krylov[3];
  bool moves;  // by over HEADWAY tolerances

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
  Estimate estimate = {0, launch.atol, MOST_GROWTH, {0, 0, 0}, true};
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

  // Completes the estimate, from the least of some errors times a factor.
  template <int COUNT>
  INLINE Estimate estimate_error(double factor, const double* const (&errors)[COUNT], int signal) {
    double squares[2 * COUNT];
#pragma unroll 1
    for (bool lowered = false;; lowered = true) {
      weigh_step(ws, factor, errors, estimate.atol, signal, squares);
      if (lowered || squares[0] >= RESOLVED_MOTION * RESOLVED_MOTION) break;
      const double motion = sqrt(squares[0]);
      estimate.atol = fmax(launch.atol * motion * (1 / RESOLVED_MOTION), launch.least_atol);
      estimate.moves = motion > HEADWAY, unstable = unstable && motion != 0;  // nothing grows out of a state at rest
    }
    const double least = squares[1] < squares[COUNT] ? squares[1] : squares[COUNT];
    estimate.error += sqrt(least);
    estimate.require(!is_nan(least + squares[0]) && !unstable);
    return estimate;
  }
};
