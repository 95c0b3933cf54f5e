// The method of Hochbruck, Lubich and Selhofer, SIAM J. Sci. Comput. 19 (1998).
#pragma once
#include "krylov.cuh"

// Sets y1, from f0 and A at y0. The three rounds are a loop, so that their code fits
// the instruction cache. Each takes the φ-products of d, and then the next d at y0 + h w.
INLINE StepResult attempt(Workspace& ws, const Reactor& reactor, double h, int signal, bool damped, bool read) {
  double *y0 = ws.y0, *y1 = ws.y1, *f0 = ws.f0, *d = ws.d, *hAw = ws.hAw, *hAw7 = ws.hAw7;
  const double* hAk[3] = {ws.hAk, ws.hAk + SIZE, ws.hAk + 2 * SIZE};
  const double *k1 = ws.k(1), *k2 = ws.k(2), *k3 = ws.k(3), *k4 = ws.k(4), *k5 = ws.k(5), *k6 = ws.k(6), *k7 = ws.k(7);
  Stepper s(ws, reactor, h, GAMMA);
  each_active([&](int i) INLINED { d[i] = f0[i]; });
#pragma unroll 1
  for (int round = 0;; round++) {
    phi_products(s, round, ws.k(3 * round + 1));
    if (round == 2) break;
    each_active([&](int i) INLINED {
      if (round == 0) {
        y1[i] = y0[i] + h * (-7. / 300 * k1[i] + 97. / 150 * k2[i] - 37. / 300 * k3[i]);
        hAw[i] = -7. / 300 * hAk[0][i] + 97. / 150 * hAk[1][i] - 37. / 300 * hAk[2][i];
        hAw7[i] = 59. / 300 * hAk[0][i] - 7. / 75 * hAk[1][i] + 269. / 300 * hAk[2][i];
      } else {
        y1[i] = y0[i] + h * (59. / 300 * k1[i] - 7. / 75 * k2[i] + 269. / 300 * k3[i] + 2. / 3 * (k4[i] + k5[i] + k6[i]));
        hAw[i] = hAw7[i] + 2. / 3 * (hAk[0][i] + hAk[1][i] + hAk[2][i]);
      }
    });
    s.right_hand_side_at_y1(d);
    each_active([&](int i) INLINED { d[i] = d[i] - f0[i] - hAw[i]; });
  }

  double* error = hAw7;  // the difference from the embedded solution of order 3.
  each_active([&](int i) INLINED {
    y1[i] = y0[i] + h * (k3[i] + k4[i] - 4. / 3 * k5[i] + k6[i] + 1. / 6 * k7[i]);
    d[i] = error[i] = 3. / 2 * k4[i] - 2. / 3 * k5[i] + 1. / 2 * k6[i] - 1. / 3 * k7[i];
  });
  return s.estimate_error(h, error, signal, damped, read);
}

// The terms in θ of component i over the last attempt, to order 3. The nonlinear part
// grows as θ³ in a slow mode and as θ² in a stiff one, where alone it is 2(k4 − k6).
INLINE void interpolate(const Workspace& ws, double h, int i, Polynomial& dense) {
  const double k1 = ws.k(1)[i], k2 = ws.k(2)[i], k3 = ws.k(3)[i], k4 = ws.k(4)[i];
  const double k5 = ws.k(5)[i], k6 = ws.k(6)[i], k7 = ws.k(7)[i];
  dense[1] = h * (3 * k1 - 3 * k2 + k3);
  dense[2] = h * (-7.5 * k1 + 12 * k2 - 4.5 * k3 + 2 * k4 - 2 * k6);
  dense[3] = h * (4.5 * k1 - 9 * k2 + 4.5 * k3 - k4 - 4. / 3 * k5 + 3 * k6 + 1. / 6 * k7);
}
