// Rates that depend on pressure: PLOG and Chebyshev, and the choice among them and falloff.
#pragma once
#include "falloff.cuh"

INLINE LogCoefficient plog_level(const PlogLevel& level, const Temperature& t) {
  double sum = 0, slope = 0;
#pragma unroll 1
  for (int i = level.rates.first; i < level.rates.end; i++) {
    double k = evaluate(plog_rates[i], t);
    sum += k, slope += k * log_slope(plog_rates[i], t);
  }
  return logarithm(sum, slope);
}

INLINE LogCoefficient plog(Span levels, const Temperature& t, double log_pressure) {
  int above = levels.first;
  while (above < levels.end && plog_levels[above].log_pressure <= log_pressure) above++;
  const PlogLevel lower = plog_levels[max(above - 1, levels.first)];
  LogCoefficient low = plog_level(lower, t);
  if (above == levels.first || above == levels.end) return low;
  const PlogLevel upper = plog_levels[above];
  LogCoefficient high = plog_level(upper, t);
  double per_log_P = reciprocal(upper.log_pressure - lower.log_pressure);
  double share = (log_pressure - lower.log_pressure) * per_log_P;
  return {low.value + share * (high.value - low.value), low.by_T + share * (high.by_T - low.by_T),
          (high.value - low.value) * per_log_P};
}

// Steps through the Chebyshev polynomials at x and their derivatives.
struct Polynomial {
  double x, value, slope, last_value, last_slope;

  INLINE static Polynomial first(double x) { return {x, 1, 0, x, 1}; }
  INLINE Polynomial next() const { return {x, 2 * x * value - last_value, 2 * value + 2 * x * slope - last_slope, value, slope}; }
};

INLINE LogCoefficient chebyshev(const Chebyshev& c, const Temperature& t, double log_pressure) {
  LogCoefficient sum = {0, 0, 0};
  Polynomial in_T = Polynomial::first(c.t_scale * t.inverse + c.t_shift);
#pragma unroll 1
  for (int row = c.coefficients.first; row < c.coefficients.end; row += c.columns, in_T = in_T.next()) {
    Polynomial in_P = Polynomial::first(c.p_scale * log_pressure + c.p_shift);
#pragma unroll 1
    for (int i = row; i < row + c.columns; i++, in_P = in_P.next()) {
      sum.value += coefficients[i] * in_T.value * in_P.value;
      sum.by_T += coefficients[i] * in_T.slope * in_P.value;
      sum.by_log_P += coefficients[i] * in_T.value * in_P.slope;
    }
  }
  return {sum.value, -sum.by_T * c.t_scale * t.inverse * t.inverse, sum.by_log_P * c.p_scale};
}

// PLOG and Chebyshev rates take the pressure to be M R T.
INLINE Coefficient pressure_dependent(Rate rate, const Temperature& t, double M) {
  if (rate.form == FALLOFF_FORM || !(HAS_PLOG || HAS_CHEBYSHEV)) return falloff(fetch(falloffs, rate.index), t, M);
  double log_pressure = natural_log(M * GAS_CONSTANT * t.T);
  LogCoefficient l = HAS_PLOG && (rate.form == PLOG_FORM || !HAS_CHEBYSHEV) ? plog(plogs[rate.index], t, log_pressure)
                                                                            : chebyshev(chebyshevs[rate.index], t, log_pressure);
  double k = exponential(l.value);
  return {k, k * (l.by_T + l.by_log_P * t.inverse), k * l.by_log_P * reciprocal(M)};
}
