// The steps of a Rosenbrock method, for any of Go's engine.Tableau.
#pragma once
#include "stepper.cuh"

constexpr int EARLIER = TABLEAU_STAGES - 1;

// Copies d to a stage's k, by constant indices. The compiler can then give k the registers and
// the stack that the Jacobian has left, which keeps all threads' stacks within the L2 cache.
INLINE void store_stage(Workspace& ws, int stage) {
  static_for<1, TABLEAU_STAGES>([&](int number) INLINED {
    if (number != stage) return;
    each_active([&](int i) INLINED { ws.k(number)[i] = ws.d[i]; });
    compiler_barrier();  // keeps this a branch
  });
}

// Sets y1, from f0 and A at y0. Each stage solves (1/γh − A) kₛ = f(y0 + Σ a k) + Σ c k/h.
INLINE StepResult attempt(Workspace& ws, const Reactor& reactor, double h, int signal, bool damped, bool read) {
  double *y0 = ws.y0, *y1 = ws.y1, *d = ws.d, *coupling = ws.hAw;
  Stepper s(ws, reactor, h, TABLEAU_GAMMA);
  each_active([&](int i) INLINED { d[i] = TABLEAU_GAMMA * h * ws.f0[i]; });
  if constexpr (UNROLLED) each<EARLIER * SIZE>([&](int i) INLINED { ws.k(1)[i] = 0; });
#pragma unroll 1
  for (int stage = 1;; stage++) {
    team_sync();
    s.resolvent.apply(ws, UNROLLED ? d : ws.k(stage), d);
    if (stage == TABLEAU_STAGES) break;
    if constexpr (UNROLLED) store_stage(ws, stage);
    const double* rows = tableau_rows + 2 * TABLEAU_STAGES * stage;
    combine<2, TABLEAU_STAGES, EARLIER>(ws.k(1), rows, UNROLLED ? EARLIER : stage, [&](int i, const double* sums) INLINED {
      y1[i] = y0[i] + sums[0], coupling[i] = sums[1];
    });
    s.right_hand_side_at_y1(d);
    each_active([&](int i) INLINED { d[i] = TABLEAU_GAMMA * (h * d[i] + coupling[i]); });
  }

  // The last stage's argument is the embedded solution.
  each_active([&](int i) INLINED {
    if (UNROLLED) ws.k(TABLEAU_STAGES)[i] = d[i];
    else d[i] = ws.k(TABLEAU_STAGES)[i];
    y1[i] += d[i];
  });
  return s.estimate_error(1, ws.k(TABLEAU_STAGES), signal, damped, read);
}

// The terms in θ of component i over the last attempt.
INLINE void interpolate(const Workspace& ws, double, int i, Polynomial& dense) {
#pragma unroll
  for (int c = 1; c <= DENSE_ORDER; c++) {
    dense[c] = -0.0;
#pragma unroll
    for (int j = 0; j < TABLEAU_STAGES; j++) dense[c] += tableau_powers[(c - 1) * TABLEAU_STAGES + j] * ws.k(j + 1)[i];
  }
}
