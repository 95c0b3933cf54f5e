// The work on a Krylov space for a team.
#pragma once
#include "space.cuh"

// phiHm has three rows of this length, and after them their images under Hm.
constexpr int COORDINATES = KRYLOV_LIMIT + 1;

// Fills column m of Hm above the subdiagonal, a group of lanes to each product.
INLINE void project(Workspace& ws, int m) {
  constexpr int GROUP = TEAM / 8, SHARE = (SIZE + GROUP - 1) / GROUP;
  const double* w = &basis(ws, m, 0);
#pragma unroll 1
  for (int done = 0; done < m; done += TEAM / GROUP) {
    const int j = done + lane() / GROUP;
    const double* v = &basis(ws, min(j, m - 1), 0);
    double sum = 0;
#pragma unroll(SHARE <= 32 ? SHARE : 4)
    for (int n = 0; n < SHARE; n++) {
      const int i = n * GROUP + lane() % GROUP;
      if (i < SIZE) sum += ws.metric[i] * w[i] * v[i];
    }
    sum = reduce_lanes<1, GROUP>(&sum);
    if (j < m && lane() % GROUP == 0) hessenberg_column(ws, m - 1)[j] = sum;
  }
  team_sync();
}

// Sets d to B times the last vector, less its parts along the m vectors so far. Fills column m
// of Hm above the subdiagonal, and calls body(i, x) with each element of d.
template <class Body>
INLINE void extend(Stepper& s, int m, const Body& body) {
  Workspace& ws = s.ws;
  s.resolvent.apply(ws, &basis(ws, m, 0), &basis(ws, m - 1, 0));
  project(ws, m);
  combine<1, 0>(ws.Vm, hessenberg_column(ws, m - 1), m, [&](int i, const double* projection) INLINED {
    body(i, ws.d[i] = basis(ws, m, i) - projection[0]);
  });
}

// Takes a shift's recurrence h(m+1,m) pₘ = σ pₘ₋₁ − Σ h(i,m) pᵢ₋₁, p₀ = 1, one step on, and gives
// h(m+1,m) pₘ. The last p is kept before its division by h(m+1,m).
INLINE Complex extend_residual(Workspace& ws, int which, Complex shift, int m) {
  Complex* p = ws.residuals + which;
  const double* column = hessenberg_column(ws, m - 1);
  const Complex last = m == 1 ? Complex{1, 0} : p[(m - 1) * SHIFTS] * ws.subdiagonal_inverse[m - 2];
  Complex next = Complex{shift.re - column[m - 1], shift.im} * last;
#pragma unroll 1
  for (int i = 0; i < m - 1; i++) next = less_product(next, column[i], p[i * SHIFTS]);
  p[(m - 1) * SHIFTS] = last, p[m * SHIFTS] = next;
  return next;
}

INLINE void estimate_errors(Workspace& ws, const Pole* shifts, int m, double* errors) {
  each<SHIFTS>([&](int j) INLINED {
    const Complex residual = extend_residual(ws, j, shifts[j].shift, m);
    if (j < POLES) add_error(shifts[j], residual, errors);
  });
}

INLINE void probe_residuals(const Workspace& ws, int m, Complex (&residuals)[PROBES]) {
#pragma unroll
  for (int j = 0; j < PROBES; j++) residuals[j] = ws.residuals[m * SHIFTS + POLES + j];
}

// Sets the image Hm y of each row y of phiHm, and pads the row to its length.
INLINE void take_images(Workspace& ws, int m) {
  if (const int i = lane(); i <= m) {
    double sums[3] = {};
#pragma unroll 1
    for (int j = max(i - 1, 0); j < m; j++) {
#pragma unroll
      for (int t = 0; t < 3; t++) sums[t] += hessenberg_column(ws, j)[i] * ws.phiHm[t * COORDINATES + j];
    }
#pragma unroll
    for (int t = 0; t < 3; t++) {
      ws.phiHm[(3 + t) * COORDINATES + i] = sums[t];
      if (i == m) ws.phiHm[t * COORDINATES + m] = 0;
    }
  }
}

// Sets phiHm, so that φ((t+1)·hA/3) b = B Vm phiHm[t], with eight lanes for each t.
INLINE void evaluate_phi(Workspace& ws, const Space& space, int thirds) {
  constexpr int GROUP = 8;
  static_assert(POLES <= GROUP, "a lane for each pole");
  if (lane() < WARP) {
    const int third = lane() / GROUP, pole = lane() % GROUP;
    double y[KRYLOV_LIMIT] = {};
    if (pole < POLES && third < thirds) add_poles<1>(ws, space, poles + third * SHIFTS + pole, y);
#pragma unroll
    for (int first = 0; first < KRYLOV_LIMIT; first += GROUP) {
      if (first >= space.size) break;
      double batch[GROUP];
#pragma unroll
      for (int j = 0; j < GROUP; j++) batch[j] = first + j < KRYLOV_LIMIT ? y[first + j] : 0;
      const double sum = reduce_lanes<GROUP, GROUP>(batch);
      if (third < thirds && first + pole < KRYLOV_LIMIT) ws.phiHm[third * COORDINATES + first + pole] = sum;
    }
    __syncwarp();
    take_images(ws, space.size);
  }
  team_sync();
}

INLINE void store_products(Workspace& ws, const Space& space, int thirds, double* k) {
  evaluate_phi(ws, space, thirds);
  combine<6, COORDINATES>(ws.Vm, ws.phiHm, space.size + 1, [&](int i, const double* sums) INLINED {
#pragma unroll
    for (int t = 0; t < 3; t++) {
      if (t < thirds) store_product(ws, k, t, i, sums[t], sums[3 + t]);
    }
  });
}
