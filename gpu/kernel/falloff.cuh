// Falloff and chemically activated rates.
#pragma once
#include "arrhenius.cuh"

// ln F = ln Fcent / (1 + (u/d)²), with u = log₁₀ Pr + c and d = n − 0.14 u.
INLINE LogCoefficient troe(const LogCoefficient& centre, double reduced) {
  double decades = centre.value * LOG10_E;
  double u = reduced - 0.4 - 0.67 * decades, n = 0.75 - 1.27 * decades, d = n - 0.14 * u;
  double scale = reciprocal(d * d + u * u);
  double shape = d * d * scale, common = 2 * decades * u * d * scale * scale;
  return {centre.value * shape, centre.by_T * (shape + common * (0.67 * n - 1.27 * u)), -common * n};
}

// ln F at log₁₀ Pr.
INLINE LogCoefficient broadening(const Falloff& f, const Temperature& t, double reduced) {
  const double* p = f.parameters;
  if (f.broadening == TROE) {
    double first = p[0] * exponential(-t.T * p[1]), second = p[2] * exponential(-t.T * p[3]);
    double third = exponential(-p[4] * t.inverse);
    if (p[4] == 0) third = 0;
    double by_T = third * p[4] * t.inverse * t.inverse - first * p[1] - second * p[3];
    return troe(logarithm(first + second + third, by_T), reduced);
  }
  if (HAS_TSANG && f.broadening == TSANG) return troe(logarithm(p[0] + p[1] * t.T, p[1]), reduced);
  if (HAS_SRI && f.broadening == SRI) {
    double first = p[0] * exponential(-p[1] * t.inverse), second = exponential(-t.T * p[2]);
    LogCoefficient base = logarithm(first + second, first * p[1] * t.inverse * t.inverse - second * p[2]);
    double x = reciprocal(1 + reduced * reduced);
    return {x * base.value + natural_log(p[3]) + p[4] * t.log, x * base.by_T + p[4] * t.inverse,
            -2 * LOG10_E * reduced * x * x * base.value};
  }
  return {0, 0, 0};
}

// k = Low·F/(1 + Pr), times M unless the reaction is chemically activated.
INLINE Coefficient falloff(const Falloff& f, const Temperature& t, double M) {
  double low = evaluate(f.low, t), low_slope = log_slope(f.low, t);
  double reduced = fmin(low * M * reciprocal(evaluate(f.high, t) + TINY), 1 / TINY);
  LogCoefficient F = broadening(f, t, natural_log(fmax(reduced, TINY)) * LOG10_E);
  double share = reciprocal(1 + reduced);
  double k = low * exponential(F.value) * share, by_log_M = F.by_log_P - reduced * share;
  double by_T = k * (low_slope + by_log_M * (low_slope - log_slope(f.high, t)) + F.by_T);
  if (!HAS_ACTIVATED || !f.activated) return {k * M, by_T * M, k * (1 + by_log_M)};
  return {k, by_T, M == 0 ? 0 : k * by_log_M / M};
}
