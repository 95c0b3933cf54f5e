// Keeps mass fractions physical; the twin of elements.go in Go's package kinetics.
#pragma once
#include "workspace.cuh"

INLINE double share_of(int element, int species) { return element_shares[element * SPECIES + species]; }

INLINE double total(Exchange& exchange, const double* Y) {
  double sum = -0.0;
  each<SPECIES>([&](int k) INLINED { sum += Y[k]; });
  return exchange.sum(sum);
}

// An element's mass fraction in Y less that in start times scale.
INLINE double element_drift(Exchange& exchange, int element, const double* Y, const double* start, double scale) {
  double drift = -0.0;
  each<SPECIES>([&](int k) INLINED {
    if (share_of(element, k) != 0) drift += share_of(element, k) * (Y[k] - scale * start[k]);
  });
  return exchange.sum(drift);
}

// Replaces the drifts by the multipliers λ that undo them. Each row is eliminated as it is made.
INLINE void find_multipliers(Exchange& exchange, const double* Y, double damping, double (&x)[ELEMENTS]) {
  double matrix[ELEMENTS][ELEMENTS];  // its upper triangle, with the diagonal inverted
  UNROLL_TABLE
  for (int e = 0; e < ELEMENTS; e++) {
    UNROLL_TABLE
    for (int f = e; f < ELEMENTS; f++) {
      double entry = -0.0;
      each<SPECIES>([&](int k) INLINED {
        if (share_of(e, k) * share_of(f, k) != 0) entry += share_of(e, k) * share_of(f, k) * Y[k];
      });
      entry = exchange.sum(entry);
      UNROLL_TABLE
      for (int above = 0; above < e; above++) {
        const double factor = matrix[above][e] * matrix[above][above];
        entry -= factor * matrix[above][f];
        if (f == e) x[e] -= factor * x[above];
      }
      matrix[e][f] = f == e ? reciprocal(entry + damping) : entry;
    }
  }
  UNROLL_TABLE
  for (int e = ELEMENTS - 1; e >= 0; e--) {
    UNROLL_TABLE
    for (int f = e + 1; f < ELEMENTS; f++) x[e] -= matrix[e][f] * x[f];
    x[e] *= matrix[e][e];
  }
}

// Gives Y the elements of start. This is rare, so it stays out of the steps' code and registers.
__device__ __noinline__ Exchange restore_elements(Exchange exchange, double* Y, const double* start) {
  double scale = reciprocal(total(exchange, start)), last = infinity();
#pragma unroll 1
  for (int round = 0; round < MAX_RESTORATIONS; round++) {
    double multipliers[ELEMENTS], drift = 0;
    UNROLL_TABLE
    for (int e = 0; e < ELEMENTS; e++) drift += fabs(multipliers[e] = element_drift(exchange, e, Y, start, scale));
    if (drift <= ROUNDING_DRIFT || drift > UNRESTORABLE * last) break;
    find_multipliers(exchange, Y, last = drift, multipliers);
    each<SPECIES>([&](int k) INLINED {
      double factor = 1;
      UNROLL_TABLE
      for (int e = 0; e < ELEMENTS; e++) factor -= share_of(e, k) * multipliers[e];
      Y[k] *= fmax(factor, 0.0);
    });
  }
  scale = reciprocal(total(exchange, Y));
  each<SPECIES>([&](int k) INLINED { Y[k] *= scale; });
  return exchange;
}

// Sets negative fractions to zero, and restores the elements if the mass has drifted.
INLINE void repair(Workspace& ws, double* Y, const double* start) {
  each<SPECIES>([&](int k) INLINED { Y[k] = __double2hiint(Y[k]) < 0 ? 0 : Y[k]; });
  if (fabs(total(ws.exchange, Y) - 1) <= ROUNDING_DRIFT) return;
  if constexpr (UNROLLED) {  // Y is in registers, which have no address
    double copy[SPECIES];
    each<SPECIES>([&](int k) INLINED { copy[k] = Y[k]; });
    restore_elements({}, copy, start);
    each<SPECIES>([&](int k) INLINED { Y[k] = copy[k]; });
  } else {
    ws.exchange.side = restore_elements(ws.exchange, Y, start).side;
  }
}

INLINE double* fractions_of(int system) { return launch.Y + (long long)system * SPECIES; }

// Sets Y to a system's input, divided by its sum and repaired.
INLINE void load_fractions(Workspace& ws, int system, double* Y) {
  double sums[2] = {-0.0, 0}, &mass = sums[0], &negatives = sums[1];
  each<SPECIES>([&](int k) INLINED {
    mass += Y[k] = fractions_of(system)[k];
    if (__double2hiint(Y[k]) < 0) negatives = 1;
  });
  ws.exchange.sum(sums);
  const double scale = reciprocal(mass);
  each<SPECIES>([&](int k) INLINED { Y[k] *= scale; });
  if (negatives > 0) repair(ws, Y, fractions_of(system));
}
