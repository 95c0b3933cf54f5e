// Chebyshev rates.
#pragma once
#include "arrhenius.cuh"

// Steps through the Chebyshev polynomials at x and their derivatives.
struct ChebyshevPolynomial {
  double x, value, slope, last_value, last_slope;

  INLINE static ChebyshevPolynomial first(double x) { return {x, 1, 0, x, 1}; }
  INLINE ChebyshevPolynomial next() const { return {x, 2 * x * value - last_value, 2 * value + 2 * x * slope - last_slope, value, slope}; }
};

INLINE LogCoefficient chebyshev(const Chebyshev& c, const Temperature& t, double log_pressure) {
  LogCoefficient sum = {0, 0, 0};
  ChebyshevPolynomial in_T = ChebyshevPolynomial::first(c.t_scale * t.inverse + c.t_shift);
#pragma unroll 1
  for (int row = c.coefficients.first; row < c.coefficients.end; row += c.columns, in_T = in_T.next()) {
    ChebyshevPolynomial in_P = ChebyshevPolynomial::first(c.p_scale * log_pressure + c.p_shift);
#pragma unroll 1
    for (int i = row; i < row + c.columns; i++, in_P = in_P.next()) {
      sum.value += coefficients[i] * in_T.value * in_P.value;
      sum.by_T += coefficients[i] * in_T.slope * in_P.value;
      sum.by_log_P += coefficients[i] * in_T.value * in_P.slope;
    }
  }
  return {sum.value, -sum.by_T * c.t_scale * t.inverse * t.inverse, sum.by_log_P * c.p_scale};
}
