// The Rosenbrock method RODAS of Hairer and Wanner; Go's package rodas has its tableau.
#pragma once
#include "stepper.cuh"

constexpr int EARLIER = RODAS_STAGES - 1;

// Copies d to a stage's k, by constant indices. The compiler can then give k the registers and
// the stack that the Jacobian has left, which keeps all threads' stacks within the L2 cache.
INLINE void keep_stage(Workspace& ws, int stage) {
  spell_out<1, RODAS_STAGES>([&](int number) INLINED {
    if (number != stage) return;
    each_moving([&](int i) INLINED { ws.k(number)[i] = ws.d[i]; });
    forget_shared_memory();  // keeps this a branch
  });
}

// Sets y1, from f0 and A at y0. Each stage solves (1/γh − A) kₛ = f(y0 + Σ a k) + Σ c k/h.
INLINE Estimate attempt(Workspace& ws, const Reactor& reactor, double h, int signal) {
  double *y0 = ws.y0, *y1 = ws.y1, *d = ws.d, *carried = ws.hAw;
  Stepper s(ws, reactor, h, RODAS_GAMMA);
  each_moving([&](int i) INLINED { d[i] = RODAS_GAMMA * h * ws.f0[i]; });
  if constexpr (UNROLLED) each<EARLIER * SIZE>([&](int i) INLINED { ws.k(1)[i] = 0; });
#pragma unroll 1
  for (int stage = 1;; stage++) {
    team_sync();
    s.resolvent.apply(ws, UNROLLED ? d : ws.k(stage), d);
    if (stage == RODAS_STAGES) break;
    if constexpr (UNROLLED) keep_stage(ws, stage);
    const double* rows = rodas_rows + 2 * RODAS_STAGES * stage;
    combine<2, RODAS_STAGES, EARLIER>(ws.k(1), rows, UNROLLED ? EARLIER : stage, [&](int i, const double* sums) INLINED {
      y1[i] = y0[i] + sums[0], carried[i] = sums[1];
    });
    s.derive_at_y1(d);
    each_moving([&](int i) INLINED { d[i] = RODAS_GAMMA * (h * d[i] + carried[i]); });
  }

  // The last stage's argument is the embedded solution of order 3.
  const double* last = UNROLLED ? d : ws.k(RODAS_STAGES);
  each_moving([&](int i) INLINED {
    if (UNROLLED) ws.k(RODAS_STAGES)[i] = last[i];
    y1[i] += last[i];
  });
  return s.estimate_error<1>(1, {last}, signal);
}

// The terms in θ of component i over the last attempt, to order 3.
INLINE void interpolate(const Workspace& ws, double, int i, double (&cubic)[4]) {
#pragma unroll
  for (int c = 1; c < 4; c++) {
    cubic[c] = -0.0;
#pragma unroll
    for (int j = 0; j < RODAS_STAGES; j++) cubic[c] += rodas_dense[(c - 1) * RODAS_STAGES + j] * ws.k(j + 1)[i];
  }
}
