// φ(τA) b in a Krylov space. Go's packages krylov and phi give the formulas.
#pragma once
#include "stepper.cuh"
#if PER_THREAD
#include "space_thread.cuh"
#else
#include "space_team.cuh"
#endif

// Makes d, times a factor, vector m of the space.
INLINE void append(Workspace& ws, int m, double factor) {
  each_active([&](int i) INLINED {
    basis(ws, m, i) = ws.d[i] * factor;
    if (PER_THREAD) ws.d[i] *= factor;
  });
}

// The square of the relative error that a step's first space aims at, given the square of d.
INLINE double relative_goal(Workspace& ws, double square) {
  if constexpr (!FORCED && !HAS_CLOCK) return RELATIVE * RELATIVE;
  double species = -0.0;
  each_active([&](int i) INLINED { species += i < SPECIES ? ws.metric[i] * ws.d[i] * ws.d[i] : 0; });
  return RELATIVE * RELATIVE * fmax(ws.exchange.sum(species) / fmax(square, TINY), MIN_SHARE * MIN_SHARE);
}

// Runs Arnoldi's process on d, which it uses up, until the error of φ(thirds·hA/3) d is within
// tolerance. The first space of a step also aims at a RELATIVE error.
INLINE Space build_space(Stepper& s, int thirds, bool first) {
  static_assert(SAMPLES == 2, "one exchange carries two norms and the samples");
  Workspace& ws = s.ws;
  const double tolerance = (thirds == 1 ? KRYLOV_TOLERANCE / LAST_WEIGHT : KRYLOV_TOLERANCE) * reciprocal(s.h);
  double square = 0, first_square = 0;
  each_active([&](int i) INLINED { square += ws.metric[i] * ws.d[i] * ws.d[i]; });
  square = ws.exchange.sum(square);
  double inverse = square == 0 ? 0 : rsqrt(square);
  const double beta = square * inverse, relative = relative_goal(ws, square);
  append(ws, 0, inverse);
  team_sync();

#pragma unroll 1
  for (int m = 1;; m++) {
    double sums[4] = {}, *column = hessenberg_column(ws, m - 1);
    extend(s, m, [&](int i, double x) INLINED { sums[0] += ws.metric[i] * x * x, sums[1] += ws.error_metric[i] * x * x; });
    estimate_errors(ws, poles + (thirds - 1) * SHIFTS, m, sums + 2);
    ws.exchange.sum(sums);

    inverse = sums[0] == 0 ? 0 : rsqrt(sums[0]);
    append(ws, m, inverse);
    if (leader()) column[m] = sums[0] * inverse, ws.subdiagonal_inverse[m - 1] = inverse;
    if (m == 1) first_square = column[0] * column[0] + sums[0];
    team_sync();

    // Written so that a NaN ends the space, unconverged.
    const double factor = fmax(sums[2] * sums[2], sums[3] * sums[3]), error = square * factor * sums[1];
    const bool wanting = error > tolerance * tolerance || (first && factor * sums[0] > relative * first_square);
    if (!wanting || m == KRYLOV_LIMIT) return {m, beta, error <= tolerance * tolerance || m == ACTIVE};
  }
}

// The factor by which h could grow before the first space holds a mode that grows too
// fast for the approximant; 0 if it holds one already.
INLINE double growth_limit(const Workspace& ws, const Space& space) {
  Complex residuals[PROBES];
  probe_residuals(ws, space.size, residuals);
  double room = MAX_GROWTH;
#pragma unroll
  for (int j = PROBES - 1; j >= 0; j--) {
    if (residuals[j].re < 0) room = probes[j].growth_limit;
  }
  return room;
}

// Sets the vectors from k on to φ(hA/3) d, φ(2hA/3) d and φ(hA) d, and hAk to hA times each.
// The last of a step's three spaces only gives the first product.
INLINE void phi_products(Stepper& s, int number, double* k) {
  Workspace& ws = s.ws;
  const int thirds = number == 2 ? 1 : 3;
  const Space space = build_space(s, thirds, number == 0);
#pragma unroll
  for (int i = 0; i < 3; i++) s.result.krylov[i] += i == number ? space.size : 0;
  s.result.require(space.converged);
  if (number == 0) s.result.require((s.result.growth = growth_limit(ws, space)) > 0);
  store_products(ws, space, thirds, k);
}
