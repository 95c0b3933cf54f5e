// PLOG rates: ln k is linear in ln P between levels.
#pragma once
#include "arrhenius.cuh"

INLINE LogCoefficient plog_level(const PlogLevel& level, const Temperature& t) {
  if (level.rates.first == level.rates.end) {
    return {fmax(level.log_A + level.b * t.log - level.Ta * t.inverse, LOG_TINY), (level.b + level.Ta * t.inverse) * t.inverse, 0};
  }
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
  // The levels are counted a batch at a time, so that their loads overlap.
  constexpr int BATCH = UNROLLED ? 1 : 8;
  UNROLL_TABLE
  for (int first = levels.first; first < levels.end; first += BATCH) {
#pragma unroll
    for (int i = first; i < first + BATCH; i++) above += (i < levels.end) & (plog_levels[min(i, levels.end - 1)].log_pressure <= log_pressure);
  }
  const PlogLevel lower = plog_levels[max(above - 1, levels.first)], upper = plog_levels[min(above, levels.end - 1)];
  LogCoefficient low = plog_level(lower, t);
  if (above == levels.first || above == levels.end) return low;
  LogCoefficient high = plog_level(upper, t);
  double per_log_P = reciprocal(upper.log_pressure - lower.log_pressure);
  double share = (log_pressure - lower.log_pressure) * per_log_P;
  return {low.value + share * (high.value - low.value), low.by_T + share * (high.by_T - low.by_T),
          (high.value - low.value) * per_log_P};
}
