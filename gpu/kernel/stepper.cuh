// What every method works on: a reactor, linearised at y0.
#pragma once
#include "resolvent.cuh"
#include "tolerance.cuh"

// What an attempt says about itself.
struct StepResult {
  double error;   // over the tolerance; infinite if the step is invalid
  double atol;    // what it was held to
  double growth;  // the most that the next step may grow by
  int krylov[3];
  bool moves;  // by over HEADWAY tolerances

  INLINE void require(bool valid) {
    if (!valid) error = infinity();
  }
};

// One component of the dense output, by power of θ.
using Polynomial = double[DENSE_ORDER + 1];

// The method defines this.
INLINE void interpolate(const Workspace& ws, double h, int i, Polynomial& dense);

// Calls body(i, sums) with sums[c] = Σ coordinates[c·STRIDE + j]·vectors[j][i] over j < count.
// With the MAX_COUNT that count can be, it asks for all the vectors before it waits for one.
template <int COUNT, int STRIDE, int MAX_COUNT = 0, class Body>
INLINE void combine(const double* vectors, const double* coordinates, int count, const Body& body) {
  each_active([&](int i) INLINED {
    double sums[COUNT];
#pragma unroll
    for (int c = 0; c < COUNT; c++) sums[c] = -0.0;
#pragma unroll(MAX_COUNT > 0 ? MAX_COUNT : 1)
    for (int j = 0; j < (MAX_COUNT > 0 ? MAX_COUNT : count); j++) {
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
  const double h, gamma;
  StepResult result = {0, launch.atol, MAX_GROWTH, {0, 0, 0}, true};
  bool unstable;  // a mode grows too fast for h
  Resolvent resolvent;

  // Prepares to solve with I − gamma·hA.
  INLINE Stepper(Workspace& ws, const Reactor& reactor, double h, double gamma) : ws(ws), reactor(reactor), h(h), gamma(gamma) {
    if (HAS_CLOCK && owns(CLOCK)) {  // the clock is measured against the step
      ws.metric[SIZE - 1] = 1 / (launch.rtol * h * h);
      ws.error_metric[SIZE - 1] = ws.metric[SIZE - 1] * ERROR_SHARE / launch.rtol;
    }
    each<SPECIES>([&](int k) INLINED {
      if (!is_active(k)) ws.y1[k] = ws.y0[k];
    });
    unstable = resolvent.factor(ws, reciprocal(gamma * h));
  }

  INLINE void right_hand_side_at_y1(double* f) { right_hand_side<false>(ws, reactor, ws.y1, f); }

  // Sets d, which holds an error, to what later steps leave of it, and at least a share of the whole.
  // For a species whose traces matter, that share is all.
  INLINE void damp(const double* whole, int signal, bool read) {
    static_assert(DAMPING_SOLVES % 2 == 0, "a team solves from d to hAw and back");
    team_sync();
#pragma unroll 1
    for (int solve = 0; solve < DAMPING_SOLVES; solve++) {
      resolvent.apply(ws, PER_THREAD || solve % 2 ? ws.d : ws.hAw, PER_THREAD || solve % 2 == 0 ? ws.d : ws.hAw);
    }
    each_active([&](int i) INLINED {
      const bool trace = (INTERPOLATES && i == signal) || (HAS_POWER_LAW && i < SPECIES && sublinear[i]);
      const double least = (read ? fmax(launch.undamped_share, READ_SHARE) : launch.undamped_share) * whole[i];
      ws.d[i] = trace ? whole[i] : fabs(ws.d[i]) < fabs(least) ? least : ws.d[i];
    });
  }

  // Holds the attempt to MAX_TRANSIENT, for which Go's package engine gives the rule.
  INLINE void check_dense_output(int signal) {
    each_active([&](int i) INLINED {
      Polynomial dense;
      interpolate(ws, h, i, dense);
      ws.d[i] = gamma / MAX_TRANSIENT * (dense[1] - h * ws.f0[i]);
    });
    team_sync();
    double *transient = PER_THREAD ? ws.d : ws.hAw, square = 0;
    resolvent.apply(ws, transient, ws.d);
    each_active([&](int i) INLINED { square += step_metric(ws, i, result.atol, signal) * transient[i] * transient[i]; });
    square = ws.exchange.sum(square);
    result.error = fmax(result.error, sqrt(square));
    result.require(square <= 1);
  }

  // Completes the result, from an estimate of the error times a factor. d holds a copy of it.
  // read says that the species are read within the step.
  INLINE StepResult estimate_error(double factor, const double* estimate, int signal, bool damped, bool read) {
    if (damped && launch.undamped_share < 1) damp(estimate, signal, read);
    double squares[2];
#pragma unroll 1
    for (bool lowered = false;; lowered = true) {
      step_norms(ws, reactor, factor, ws.d, result.atol, signal, squares);
      if (lowered || squares[0] >= RESOLVED_CHANGE * RESOLVED_CHANGE) break;
      const double change = sqrt(squares[0]);
      result.atol = fmax(launch.atol * change * (1 / RESOLVED_CHANGE), launch.min_atol);
      result.moves = change > HEADWAY, unstable = unstable && change != 0;  // nothing grows out of a state at rest
    }
    result.error += sqrt(squares[1]);
    result.require(!is_nan(squares[0] + squares[1]) && !unstable);
    if (read) check_dense_output(signal);
    return result;
  }
};
