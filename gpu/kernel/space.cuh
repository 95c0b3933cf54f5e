// A Krylov space of B = (I − GAMMA·hA)⁻¹, with B Vm[:m] = Vm[:m+1] Hm.
#pragma once
#include "stepper.cuh"

// The poles for each τ are followed by the growth probes.
constexpr int SHIFTS = POLES + PROBES;

struct Space {
  int size;
  double beta;
  bool converged;
};

// Element i of a vector of Vm, which has only those that move.
INLINE double& basis(const Workspace& ws, int vector, int i) { return ws.Vm[vector * ACTIVE + (UNROLLED ? active_places[i] : i)]; }

// Hm is packed by columns, each down to its subdiagonal.
INLINE double* hessenberg_column(const Workspace& ws, int j) { return ws.Hm + j * (j + 3) / 2; }

// For each of COUNT poles, adds β Re weight·(Hm − σ)⁻¹ e₁ to y. Hyman's method solves the
// system by recurring upward from xₘ = 1 and then scaling by what the first row gives.
template <int COUNT>
INLINE void add_poles(const Workspace& ws, const Space& space, const Pole* some, double (&y)[KRYLOV_LIMIT]) {
  // Before column j is taken, x[i] is what row i of (σ − Hm) x has so far, for i ≤ j.
  Complex x[COUNT][KRYLOV_LIMIT] = {}, row[COUNT], shift[COUNT];
#pragma unroll
  for (int p = 0; p < COUNT; p++) row[p] = {1, 0}, shift[p] = some[p].shift;
#pragma unroll
  for (int j = KRYLOV_LIMIT - 1; j >= 0; j--) {
    if (j >= space.size) continue;
    const double *column = hessenberg_column(ws, j), inverse = j == space.size - 1 ? 1 : ws.subdiagonal_inverse[j];
#pragma unroll
    for (int p = 0; p < COUNT; p++) {
      const Complex value = row[p] * inverse;
      row[p] = plus_product(x[p][j], {shift[p].re - column[j], shift[p].im}, value);
      x[p][j] = value;
#pragma unroll
      for (int i = 0; i < j; i++) x[p][i] = less_product(x[p][i], column[i], value);
    }
  }
#pragma unroll
  for (int p = 0; p < COUNT; p++) {
    const Complex scale = some[p].weight * reciprocal(row[p]) * -space.beta;
#pragma unroll
    for (int j = 0; j < KRYLOV_LIMIT; j++) y[j] = fma(scale.re, x[p][j].re, fma(-scale.im, x[p][j].im, y[j]));
  }
}

// Adds a pole's part of the error at the two samples, from its residual.
INLINE void add_error(const Pole& pole, Complex residual, double* errors) {
  const Complex share = reciprocal(residual);
  errors[0] += real_product(pole.error[0], share), errors[1] += real_product(pole.error[1], share);
}

// Stores element i of φ((third+1)·hA/3) b = B u, and of hA times it. That needs no A, since
// hA·B u = (B u − u)/GAMMA.
INLINE void store_product(Workspace& ws, double* k, int third, int i, double u, double Bu) {
  k[third * SIZE + i] = Bu, ws.hAk[third * SIZE + i] = (Bu - u) * (1 / GAMMA);
}
