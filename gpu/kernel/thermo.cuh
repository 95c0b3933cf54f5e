// NASA polynomials. The terms that only nine-coefficient fits have are compiled in
// where the mechanism has any.
#pragma once
#include "tables.cuh"

struct Temperature {
  double T, inverse, log;
};

INLINE Temperature temperature_of(double T) { return {T, reciprocal(T), natural_log(T)}; }

INLINE int fit_index(int species, double T) {
  int chosen = species;
#pragma unroll
  for (int i = 0; i < FITS_PER_SPECIES - 1; i++) chosen += T > fit_limits[i * SPECIES + species] ? SPECIES : 0;
  return chosen;
}

INLINE Fit fit_at(int species, double T) { return fetch(fits, fit_index(species, T)); }

// cp/R
INLINE double heat_capacity(const Fit& fit, const Temperature& t) {
  const double *a = fit.a, x = t.T, r = t.inverse;
  double cp = a[2] + x * (a[3] + x * (a[4] + x * (a[5] + x * a[6])));
  return HAS_NASA9 ? cp + r * (a[1] + r * a[0]) : cp;
}

INLINE double heat_capacity_slope(const Fit& fit, const Temperature& t) {
  const double *a = fit.a, x = t.T, r = t.inverse;
  double slope = a[3] + a[4] * (2 * x) + a[5] * (3 * x * x) + a[6] * (4 * x * x * x);
  return HAS_NASA9 ? slope - r * r * (a[1] + 2 * r * a[0]) : slope;
}

// h/RT
INLINE double enthalpy(const Fit& fit, const Temperature& t) {
  const double *a = fit.a, x = t.T, r = t.inverse, xx = x * x;
  double h = a[2] + a[3] * (x * 0.5) + a[4] * (xx * (1. / 3)) + a[5] * (xx * x * 0.25) + a[6] * (xx * xx * 0.2) + a[7] * r;
  return HAS_NASA9 ? h + r * (a[1] * t.log - r * a[0]) : h;
}

// s/R at the reference pressure
INLINE double entropy(const Fit& fit, const Temperature& t) {
  const double *a = fit.a, x = t.T, r = t.inverse, xx = x * x;
  double s = a[8] + a[2] * t.log + a[3] * x + a[4] * (xx * 0.5) + a[5] * (xx * x * (1. / 3)) + a[6] * (xx * xx * 0.25);
  return HAS_NASA9 ? s - r * (a[1] + r * a[0] * 0.5) : s;
}
