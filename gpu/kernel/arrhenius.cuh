// What every rate form is built from.
#pragma once
#include "thermo.cuh"

// k with its derivatives by T and by the collider concentration M.
struct Coefficient {
  double k, by_T, by_M;
};

// The logarithm of a factor, with its derivatives by T and by the logarithm of a
// pressure, true or reduced.
struct LogCoefficient {
  double value, by_T, by_log_P;
};

// log₂(k/A)
INLINE double exponent_of(const Arrhenius& rate, const Temperature& t) { return rate.b * (t.log * LOG2_E) - rate.Ta * (t.inverse * LOG2_E); }

INLINE double evaluate(const Arrhenius& rate, const Temperature& t) {
  if (UNROLLED && rate.b == 0 && rate.Ta == 0) return rate.A;
  return rate.A * two_to_the(exponent_of(rate, t));
}

// d ln k/dT
INLINE double log_slope(const Arrhenius& rate, const Temperature& t) { return (rate.b + rate.Ta * t.inverse) * t.inverse; }

// Of a function of T, which counts as TINY where it is less.
INLINE LogCoefficient logarithm(double value, double by_T) {
  bool tiny = value < TINY;
  value = tiny ? TINY : value;
  return {natural_log(value), tiny ? 0 : by_T * reciprocal(value), 0};
}
