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

// Each limit's k/A, and the three exponentials of Troe's Fcent, which a team takes side by side.
struct Exponentials {
  double low, high, troe[3];
};

INLINE Exponentials exponentials_of(const Falloff& f, const Temperature& t) {
  const double *p = f.parameters, T = t.T * LOG2_E;
  double x[] = {exponent_of(f.low, t), exponent_of(f.high, t), -T * p[1], -T * p[3], -p[4] * (t.inverse * LOG2_E)};
  two_to_the(x);
  return {x[0], x[1], {x[2], x[3], p[4] == 0 ? 0 : x[4]}};
}

// ln F at log₁₀ Pr.
INLINE LogCoefficient broadening(const Falloff& f, const Exponentials& e, const Temperature& t, double reduced) {
  const double* p = f.parameters;
  if (HAS_TSANG && f.broadening == TSANG) return troe(logarithm(p[0] + p[1] * t.T, p[1]), reduced);
  if (HAS_SRI && f.broadening == SRI) {
    double first = p[0] * exponential(-p[1] * t.inverse), second = exponential(-t.T * p[2]);
    LogCoefficient base = logarithm(first + second, first * p[1] * t.inverse * t.inverse - second * p[2]);
    double x = reciprocal(1 + reduced * reduced);
    return {x * base.value, x * base.by_T, -2 * LOG10_E * reduced * x * x * base.value};
  }
  if (UNROLLED && f.broadening != TROE) return {0, 0, 0};
  // A team's Lindemann rows come this way too, since a branch would hold Troe's back.
  double first = p[0] * e.troe[0], second = p[2] * e.troe[1], third = e.troe[2];
  double by_T = third * p[4] * t.inverse * t.inverse - first * p[1] - second * p[3];
  return troe(logarithm(f.broadening == TROE ? first + second + third : 1, f.broadening == TROE ? by_T : 0), reduced);
}

// k = Low·F/(1 + Pr), times M unless the reaction is chemically activated.
INLINE Coefficient falloff(const Falloff& f, const Temperature& t, double M, double total) {
  const Exponentials e = exponentials_of(f, t);
  double low = f.low.A * e.low, low_slope = log_slope(f.low, t);
  double reduced = fmin(low * M * reciprocal(f.high.A * e.high + TINY), 1 / TINY);
  LogCoefficient F = broadening(f, e, t, natural_log(fmax(reduced, TINY)) * LOG10_E);
  double share = reciprocal(1 + reduced);
  double k = low * exponential(F.value) * share, by_log_M = F.by_log_P - reduced * share;
  double by_T = k * (low_slope + by_log_M * (low_slope - log_slope(f.high, t)) + F.by_T);
  if (!HAS_ACTIVATED || !f.activated) return {k * M, by_T * M, k * (1 + by_log_M)};
  return {k, by_T, M < TRACE_COLLIDER * total ? 0 : k * by_log_M / M};
}
