// The work on a Krylov space for a team of one thread. It takes the poles in pairs, since its
// multiprocessor has too few warps to hide the wait for each result.
#pragma once
#include "space.cuh"

constexpr int AT_ONCE = 2;

// Sets d to B times the last vector, which d holds, less its parts along the m vectors so far.
// Fills column m of Hm above the subdiagonal, and calls body(i, x) with each element of d.
template <class Body>
INLINE void extend(Stepper& s, int m, const Body& body) {
  Workspace& ws = s.ws;
  s.resolvent.apply(ws, ws.d, ws.d);
#pragma unroll 1
  for (int j = 0; j < m; j++) {
    double parts[3] = {-0.0, -0.0, -0.0};
    each_active([&](int i) INLINED { parts[i % 3] += ws.metric[i] * basis(ws, j, i) * ws.d[i]; });
    const double product = parts[0] + parts[1] + parts[2];
    each_active([&](int i) INLINED { ws.d[i] -= product * basis(ws, j, i); });
    hessenberg_column(ws, m - 1)[j] = product;
  }
  each_active([&](int i) INLINED { body(i, ws.d[i]); });
}

// Calls body(first, Constant<count>) for the poles of one τ, up to AT_ONCE at a time.
template <class Body>
INLINE void in_batches(const Body& body) {
#pragma unroll 1
  for (int first = 0; first + AT_ONCE <= POLES; first += AT_ONCE) body(first, Constant<AT_ONCE>());
  if constexpr (POLES % AT_ONCE > 0) body(POLES - POLES % AT_ONCE, Constant<POLES % AT_ONCE>());
}

// h(m+1,m) pₘ from the recurrence h(m+1,m) pₘ = σ pₘ₋₁ − Σ h(i,m) pᵢ₋₁, p₀ = 1. To run through it
// again in registers is quicker than to keep it in memory.
template <int COUNT>
INLINE void find_residuals(const Workspace& ws, const Pole* some, int m, Complex (&next)[COUNT]) {
  Complex p[COUNT][KRYLOV_LIMIT], shift[COUNT];
#pragma unroll
  for (int c = 0; c < COUNT; c++) shift[c] = some[c].shift, next[c] = {shift[c].re - ws.Hm[0], shift[c].im};
#pragma unroll
  for (int j = 1; j < KRYLOV_LIMIT; j++) {
    if (j == m) break;
    const double* column = hessenberg_column(ws, j);
#pragma unroll
    for (int c = 0; c < COUNT; c++) {
      p[c][j] = next[c] * ws.subdiagonal_inverse[j - 1];
      next[c] = {-column[0], -0.0};
#pragma unroll
      for (int i = 1; i < j; i++) next[c] = less_product(next[c], column[i], p[c][i]);
      next[c] = plus_product(next[c], {shift[c].re - column[j], shift[c].im}, p[c][j]);
    }
  }
}

INLINE void estimate_errors(Workspace& ws, const Pole* shifts, int m, double* errors) {
  in_batches([&](int first, auto count) INLINED {
    Complex residuals[decltype(count)::value];
    find_residuals(ws, shifts + first, m, residuals);
#pragma unroll
    for (int c = 0; c < count; c++) add_error(shifts[first + c], residuals[c], errors);
  });
}

INLINE void probe_residuals(const Workspace& ws, int m, Complex (&residuals)[PROBES]) { find_residuals(ws, poles + POLES, m, residuals); }

// phiHm, in registers, has the coordinates of u, and image those of B u.
INLINE void store_products(Workspace& ws, const Space& space, int thirds, double* k) {
  constexpr int TOGETHER = UNROLLED ? SIZE : 1;
#pragma unroll 1
  for (int third = 0; third < thirds; third++) {
    double phiHm[KRYLOV_LIMIT] = {}, image[KRYLOV_LIMIT + 1] = {};
    in_batches([&](int first, auto count) INLINED {
      add_poles<decltype(count)::value>(ws, space, poles + third * SHIFTS + first, phiHm);
    });
#pragma unroll
    for (int j = 0; j < KRYLOV_LIMIT; j++) {
      if (j == space.size) break;
#pragma unroll
      for (int i = 0; i < j + 2; i++) image[i] += hessenberg_column(ws, j)[i] * phiHm[j];
    }
    each<SIZE / TOGETHER>([&](int first) INLINED {
      double u[TOGETHER] = {}, Bu[TOGETHER] = {};
#pragma unroll
      for (int j = 0; j <= KRYLOV_LIMIT; j++) {
        if (j > space.size) break;
        static_for<0, TOGETHER>([&](int i) INLINED {
          if (!is_active(first + i)) return;
          if (j < KRYLOV_LIMIT) u[i] += phiHm[j] * basis(ws, j, first + i);
          Bu[i] += image[j] * basis(ws, j, first + i);
        });
      }
      static_for<0, TOGETHER>([&](int i) INLINED {
        if (is_active(first + i)) store_product(ws, k, third, first + i, u[i], Bu[i]);
      });
    });
  }
}
