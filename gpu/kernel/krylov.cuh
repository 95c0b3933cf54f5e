// φ(τA) b in a Krylov space of B = (I − GAMMA·hA)⁻¹, with B Vm[:m] = Vm[:m+1] Hm.
// Go's packages krylov and phi give the formulas.
#pragma once
#include "stepper.cuh"

constexpr int SHIFTS = POLES + PROBES;

INLINE double* basis(const Workspace& ws, int i) { return ws.Vm + i * SIZE; }

// Hm is packed by columns, each down to its subdiagonal.
INLINE double* hessenberg_column(const Workspace& ws, int j) { return ws.Hm + j * (j + 3) / 2; }

// Fills column m of Hm above the subdiagonal, a group of lanes to each product.
INLINE void project(Workspace& ws, int m) {
  constexpr int GROUP = TEAM == 1 ? 1 : TEAM / 8, SHARE = (SIZE + GROUP - 1) / GROUP;
  const double* w = basis(ws, m);
#pragma unroll 1
  for (int done = 0; done < m; done += TEAM / GROUP) {
    const int j = done + lane() / GROUP;
    const double* v = basis(ws, min(j, m - 1));
    double sum = 0;
#pragma unroll(SHARE <= 32 ? SHARE : 4)
    for (int n = 0; n < SHARE; n++) {
      const int i = n * GROUP + lane() % GROUP;
      if (i < SIZE) sum += ws.metric[i] * w[i] * v[i];
    }
    sum = fold<1, GROUP>(&sum);
    if (j < m && lane() % GROUP == 0) hessenberg_column(ws, m - 1)[j] = sum;
  }
  team_sync();
}

// Appends to one shift's recurrence h(m+1,m) pₘ = σ pₘ₋₁ − Σ h(i,m) pᵢ₋₁. It stores and
// returns pₘ before the division by h(m+1,m), which the next call makes.
INLINE Complex extend_residual(Workspace& ws, int which, Complex shift, int m, double last_inverse) {
  Complex* p = ws.residuals + which;
  const double* column = hessenberg_column(ws, m - 1);
  const Complex last = m == 1 ? Complex{1, 0} : p[(m - 1) * SHIFTS] * last_inverse;
  Complex next = less_product(shift * last, column[m - 1], last);
#pragma unroll 1
  for (int i = 0; i < m - 1; i++) next = less_product(next, column[i], p[i * SHIFTS]);
  p[(m - 1) * SHIFTS] = last, p[m * SHIFTS] = next;
  return next;
}

struct Space {
  int size;
  double beta;
  bool converged;
};

// Runs Arnoldi's process on b until the error of φ(thirds·hA/3) b is within tolerance.
// The first space of a step also aims at a RELATIVE error, and follows the growth probes.
INLINE Space build_space(Stepper& s, const double* b, int thirds, bool first) {
  static_assert(SAMPLES == 2, "one exchange carries two norms and the samples");
  Workspace& ws = s.ws;
  const double tolerance = KRYLOV_TOLERANCE * reciprocal(s.h);
  double square = 0, first_square = 0;
  each<SIZE>([&](int i) INLINED { square += ws.metric[i] * b[i] * b[i]; });
  square = ws.exchange.sum(square);
  double inverse = square == 0 ? 0 : rsqrt(square);
  const double beta = square * inverse;
  each<SIZE>([&](int i) INLINED { basis(ws, 0)[i] = b[i] * inverse; });
  team_sync();

#pragma unroll 1
  for (int m = 1;; m++) {
    double *w = basis(ws, m), *column = hessenberg_column(ws, m - 1);
    s.resolvent.apply(ws, w, basis(ws, m - 1));
    project(ws, m);
    double sums[4] = {};
    combine<1, 0>(ws.Vm, column, m, [&](int i, const double* projection) INLINED {
      const double x = w[i] -= projection[0];
      sums[0] += ws.metric[i] * x * x, sums[1] += ws.error_metric[i] * x * x;
    });
    each<SHIFTS>([&](int j) INLINED {
      if (j >= POLES && !first) return;
      const Pole& pole = poles[(thirds - 1) * SHIFTS + j];
      const Complex residual = extend_residual(ws, j, pole.shift, m, inverse);
      if (j >= POLES) return;
      const Complex share = reciprocal(residual);
      sums[2] += real_product(pole.error[0], share), sums[3] += real_product(pole.error[1], share);
    });
    ws.exchange.sum(sums);

    inverse = sums[0] == 0 ? 0 : rsqrt(sums[0]);
    each<SIZE>([&](int i) INLINED { w[i] *= inverse; });
    if (leader()) column[m] = sums[0] * inverse, ws.subdiagonal_inverse[m - 1] = inverse;
    if (m == 1) first_square = column[0] * column[0] + sums[0];
    team_sync();

    // Written so that a NaN ends the space, unconverged.
    const double factor = fmax(sums[2] * sums[2], sums[3] * sums[3]), error = square * factor * sums[1];
    const bool wanting = error > tolerance * tolerance || (first && factor * sums[0] > RELATIVE * RELATIVE * first_square);
    if (!wanting || m == KRYLOV_LIMIT) return {m, beta, error <= tolerance * tolerance || m == SIZE};
  }
}

// The factor by which h could grow before the first space holds a mode that grows too
// fast for the approximant; 0 if it holds one already.
INLINE double headroom(const Workspace& ws, const Space& space) {
  double room = MOST_GROWTH;
#pragma unroll
  for (int probe = PROBES - 1; probe >= 0; probe--) {
    if (ws.residuals[space.size * SHIFTS + POLES + probe].re < 0) room = headrooms[probe];
  }
  return room;
}

// Adds β Re weight·(Hm − σ)⁻¹ e₁ to y. Hyman's method solves the system by recurring
// upward from xₘ = 1 and then scaling by what the first row gives.
INLINE void add_pole(const Workspace& ws, const Space& space, const Pole& pole, double (&y)[KRYLOV_LIMIT]) {
  // Before column j is taken, x[i] is what row i of (σ − Hm) x has so far, for i ≤ j.
  Complex x[KRYLOV_LIMIT] = {}, row = {0, 0};
  const Complex shift = pole.shift;
#pragma unroll
  for (int j = KRYLOV_LIMIT - 1; j >= 0; j--) {
    if (j >= space.size) continue;
    const double* column = hessenberg_column(ws, j);
    const Complex value = j == space.size - 1 ? Complex{1, 0} : row * ws.subdiagonal_inverse[j];
    row = less_product(less_product(x[j], -1, shift * value), column[j], value);
    x[j] = value;
#pragma unroll
    for (int i = 0; i < j; i++) x[i] = less_product(x[i], column[i], value);
  }
  const Complex scale = pole.weight * reciprocal(row) * -space.beta;
#pragma unroll
  for (int j = 0; j < KRYLOV_LIMIT; j++) y[j] += real_product(scale, x[j]);
}

// Sets phiHm, so that φ((t+1)·hA/3) b = B Vm phiHm[t]. A team has eight lanes for each t.
INLINE void evaluate_phi(Workspace& ws, const Space& space, int thirds) {
  constexpr int GROUP = TEAM == 1 ? 1 : 8;
  static_assert(POLES <= 8, "a lane for each pole");
  if (lane() < WARP) {
#pragma unroll 1
    for (int round = 0; round < (TEAM == 1 ? thirds : 1); round++) {
      const int third = round + lane() / GROUP;
      double y[KRYLOV_LIMIT] = {};
#pragma unroll 1
      for (int j = lane() % GROUP; j < POLES && third < thirds; j += GROUP) add_pole(ws, space, poles[third * SHIFTS + j], y);
#pragma unroll
      for (int first = 0; first < KRYLOV_LIMIT; first += GROUP) {
        if (first >= space.size) break;
        double batch[GROUP];
#pragma unroll
        for (int j = 0; j < GROUP; j++) batch[j] = first + j < KRYLOV_LIMIT ? y[first + j] : 0;
        const double sum = fold<GROUP, GROUP>(batch);
        const int j = first + lane() % GROUP;
        if (third < thirds && j < KRYLOV_LIMIT) ws.phiHm[third * KRYLOV_LIMIT + j] = sum;
      }
    }
  }
  team_sync();
}

// Sets image[t] = Hm phiHm[t], the coordinates of the product itself.
INLINE void take_images(Workspace& ws, int m) {
  constexpr int STRIDE = KRYLOV_LIMIT + 1;
#pragma unroll 1
  for (int i = lane(); i <= m; i += TEAM) {
    double sums[3] = {};
#pragma unroll 1
    for (int j = max(i - 1, 0); j < m; j++) {
#pragma unroll
      for (int t = 0; t < 3; t++) sums[t] += hessenberg_column(ws, j)[i] * ws.phiHm[t * KRYLOV_LIMIT + j];
    }
#pragma unroll
    for (int t = 0; t < 3; t++) ws.image[t * STRIDE + i] = sums[t];
  }
  team_sync();
}

// Sets the vectors from k on to φ(hA/3) b, φ(2hA/3) b and φ(hA) b, and hAk to hA times
// each, which needs no A, since hA·B x = (B x − x)/GAMMA. The last of a step's three
// spaces only gives the first product.
INLINE void phi_products(Stepper& s, int number, const double* b, double* k) {
  Workspace& ws = s.ws;
  const int thirds = number == 2 ? 1 : 3;
  const Space space = build_space(s, b, thirds, number == 0);
#pragma unroll
  for (int i = 0; i < 3; i++) s.verdict.krylov[i] += i == number ? space.size : 0;
  s.verdict.require(space.converged);
  if (number == 0) s.verdict.require((s.verdict.growth = headroom(ws, space)) > 0);
  evaluate_phi(ws, space, thirds);
  take_images(ws, space.size);
  combine<3, KRYLOV_LIMIT + 1>(ws.Vm, ws.image, space.size + 1, [&](int i, const double* sums) INLINED {
    k[i] = sums[0];
    if (thirds == 3) k[SIZE + i] = sums[1], k[2 * SIZE + i] = sums[2];
  });
  if (thirds == 1) return;
  combine<3, KRYLOV_LIMIT>(ws.Vm, ws.phiHm, space.size, [&](int i, const double* sums) INLINED {
#pragma unroll
    for (int t = 0; t < 3; t++) ws.hAk[t][i] = (k[t * SIZE + i] - sums[t]) * (1 / GAMMA);
  });
}
