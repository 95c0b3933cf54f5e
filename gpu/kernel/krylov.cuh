// φ(τA) b in a Krylov space of B = (I − GAMMA·hA)⁻¹, with B Vm[:m] = Vm[:m+1] Hm.
// Go's packages krylov and phi give the formulas.
#pragma once
#include "stepper.cuh"

// The poles for each τ are followed by the growth probes.
constexpr int SHIFTS = POLES + PROBES;

// phiHm has three rows of this length, and after them their images under Hm.
constexpr int COORDINATES = KRYLOV_LIMIT + 1;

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

// Makes Vm[m] orthogonal to the others, fills column m of Hm above the subdiagonal, and
// calls body(i, x) with each element x of the result. An unrolled kernel has that vector
// in d, and uses modified Gram–Schmidt, which reads each of the others once.
template <class Body>
INLINE void orthogonalise(Workspace& ws, int m, const Body& body) {
  double *w = basis(ws, m), *column = hessenberg_column(ws, m - 1);
  if constexpr (UNROLLED) {
    double x[SIZE];
    each_moving([&](int i) INLINED { x[i] = ws.d[i]; });
#pragma unroll 1
    for (int j = 0; j < m; j++) {
      double v[SIZE], halves[2] = {-0.0, -0.0};
      each_moving([&](int i) INLINED { halves[i % 2] += ws.metric[i] * (v[i] = basis(ws, j)[i]) * x[i]; });
      const double product = halves[0] + halves[1];
      each_moving([&](int i) INLINED { x[i] -= product * v[i]; });
      column[j] = product;
    }
    each_moving([&](int i) INLINED { body(i, x[i]); });
  } else {
    project(ws, m);
    combine<1, 0>(ws.Vm, column, m, [&](int i, const double* projection) INLINED { body(i, w[i] - projection[0]); });
  }
}

// h(m+1,m) pₘ from the recurrence h(m+1,m) pₘ = σ pₘ₋₁ − Σ h(i,m) pᵢ₋₁, p₀ = 1. A lone thread
// runs through it again in registers, which is quicker than to keep it in memory.
INLINE Complex residual(const Workspace& ws, Complex shift, int m) {
  Complex p[KRYLOV_LIMIT], next;
#pragma unroll
  for (int j = 0; j < KRYLOV_LIMIT; j++) {
    const double* column = hessenberg_column(ws, j);
    if (j == 0) {
      next = {shift.re - column[0], shift.im};
    } else {
      p[j] = next * ws.subdiagonal_inverse[j - 1];
      next = {-column[0], -0.0};
#pragma unroll
      for (int i = 1; i < j; i++) next = less_product(next, column[i], p[i]);
      next = plus_product(next, {shift.re - column[j], shift.im}, p[j]);
    }
    if (j + 1 == m) break;
  }
  return next;
}

// The same for a team, which keeps each shift's p, since its lanes would wait for one
// that ran through it again. The last is kept before its division by h(m+1,m).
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

// Calls body for each index below COUNT, in the lane that it belongs to, and never unrolls.
template <int COUNT, class Body>
INLINE void each_shift(const Body& body) {
#pragma unroll 1
  for (int j = lane(); j < COUNT; j += TEAM) body(j);
}

struct Space {
  int size;
  double beta;
  bool converged;
};

// Runs Arnoldi's process on d, which it uses up, until the error of φ(thirds·hA/3) b is within tolerance.
// The first space of a step also aims at a RELATIVE error.
INLINE Space build_space(Stepper& s, int thirds, bool first) {
  static_assert(SAMPLES == 2, "one exchange carries two norms and the samples");
  Workspace& ws = s.ws;
  const double tolerance = KRYLOV_TOLERANCE * reciprocal(s.h);
  const double* b = ws.d;
  double square = 0, first_square = 0;
  each_moving([&](int i) INLINED { square += ws.metric[i] * b[i] * b[i]; });
  square = ws.exchange.sum(square);
  double inverse = square == 0 ? 0 : rsqrt(square);
  const double beta = square * inverse;
  each_moving([&](int i) INLINED { basis(ws, 0)[i] = b[i] * inverse; });
  team_sync();

#pragma unroll 1
  for (int m = 1;; m++) {
    double *w = basis(ws, m), *column = hessenberg_column(ws, m - 1);
    s.resolvent.apply(ws, UNROLLED ? ws.d : w, basis(ws, m - 1));
    double sums[4] = {};
    orthogonalise(ws, m, [&](int i, double x) INLINED {
      ws.d[i] = x;
      sums[0] += ws.metric[i] * x * x, sums[1] += ws.error_metric[i] * x * x;
    });
    each_shift<TEAM == 1 ? POLES : SHIFTS>([&](int j) INLINED {
      const Pole& pole = poles[(thirds - 1) * SHIFTS + j];
      const Complex share = reciprocal(TEAM == 1 ? residual(ws, pole.shift, m) : extend_residual(ws, j, pole.shift, m));
      if (j < POLES) sums[2] += real_product(pole.error[0], share), sums[3] += real_product(pole.error[1], share);
    });
    ws.exchange.sum(sums);

    inverse = sums[0] == 0 ? 0 : rsqrt(sums[0]);
    each_moving([&](int i) INLINED { w[i] = ws.d[i] * inverse; });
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
#pragma unroll(TEAM == 1 ? 1 : PROBES)
  for (int j = SHIFTS - 1; j >= POLES; j--) {
    const Complex p = TEAM == 1 ? residual(ws, poles[j].shift, space.size) : ws.residuals[space.size * SHIFTS + j];
    if (p.re < 0) room = headrooms[j - POLES];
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
    row = plus_product(x[j], {shift.re - column[j], shift.im}, value);
    x[j] = value;
#pragma unroll
    for (int i = 0; i < j; i++) x[i] = less_product(x[i], column[i], value);
  }
  const Complex scale = pole.weight * reciprocal(row) * -space.beta;
#pragma unroll
  for (int j = 0; j < KRYLOV_LIMIT; j++) y[j] += real_product(scale, x[j]);
}

// Sets a row's image Hm y, the coordinates of the product itself, and pads the row to its length.
INLINE void take_image(Workspace& ws, int m, int third, const double (&y)[KRYLOV_LIMIT]) {
  double image[COORDINATES] = {};
#pragma unroll
  for (int j = 0; j < KRYLOV_LIMIT; j++) {
    if (j >= m) break;
#pragma unroll
    for (int i = 0; i < j + 2; i++) image[i] += hessenberg_column(ws, j)[i] * y[j];
  }
#pragma unroll
  for (int i = 0; i < COORDINATES; i++) {
    if (i <= m) ws.phiHm[(3 + third) * COORDINATES + i] = image[i];
  }
  ws.phiHm[third * COORDINATES + m] = 0;
}

// Does what take_image does, for a team and all rows.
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
        if (third < thirds && j < KRYLOV_LIMIT) ws.phiHm[third * COORDINATES + j] = sum;
      }
      if constexpr (TEAM == 1) take_image(ws, space.size, third, y);
    }
    if constexpr (TEAM > 1) __syncwarp(), take_images(ws, space.size);
  }
  team_sync();
}

// Sets the vectors from k on to φ(hA/3) d, φ(2hA/3) d and φ(hA) d, and hAk to hA times
// each, which needs no A, since hA·B x = (B x − x)/GAMMA. The last of a step's three
// spaces only gives the first product.
INLINE void phi_products(Stepper& s, int number, double* k) {
  Workspace& ws = s.ws;
  const int thirds = number == 2 ? 1 : 3;
  const Space space = build_space(s, thirds, number == 0);
#pragma unroll
  for (int i = 0; i < 3; i++) s.verdict.krylov[i] += i == number ? space.size : 0;
  s.verdict.require(space.converged);
  if (number == 0) s.verdict.require((s.verdict.growth = headroom(ws, space)) > 0);
  evaluate_phi(ws, space, thirds);
  combine<6, COORDINATES>(ws.Vm, ws.phiHm, space.size + 1, [&](int i, const double* sums) INLINED {
#pragma unroll
    for (int t = 0; t < 3; t++) {
      if (t < thirds) k[t * SIZE + i] = sums[3 + t];
      ws.hAk[t][i] = (sums[3 + t] - sums[t]) * (1 / GAMMA);
    }
  });
}
