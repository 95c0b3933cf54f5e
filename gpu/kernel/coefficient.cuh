// A row's rate coefficient, with its colliders.
#pragma once
#include "rate_chebyshev.cuh"
#include "rate_falloff.cuh"
#include "rate_plog.cuh"
#include "terms.cuh"

// PLOG and Chebyshev rates take the pressure to be M R T.
INLINE double log_pressure(const Gas& gas, double M) { return natural_log(M * GAS_CONSTANT * gas.t.T); }

INLINE Coefficient from_logarithm(const LogCoefficient& l, const Gas& gas, double M) {
  const double k = exponential(l.value);
  return {k, k * (l.by_T + l.by_log_P * gas.t.inverse), k * l.by_log_P * reciprocal(M)};
}

INLINE Coefficient pressure_dependent(Rate rate, const Gas& gas, double M) {
  if (HAS_PLOG && rate.form == PLOG_FORM) return from_logarithm(plog(plogs[rate.index], gas.t, log_pressure(gas, M)), gas, M);
  if (HAS_CHEBYSHEV && rate.form == CHEBYSHEV_FORM) return from_logarithm(chebyshev(chebyshevs[rate.index], gas.t, log_pressure(gas, M)), gas, M);
  return falloff(fetch(falloffs, rate.index), gas.t, M, gas.total);
}

// k with its derivatives by T, by ln ρ at a fixed composition, and by the total
// concentration as a collider.
struct RowCoefficient {
  double k, by_T, by_density, by_total;
};

// k = kM(M) + Σ (kᵢ(M/εᵢ) − kM(M))·εᵢCᵢ/M over the colliders with a rate of their
// own, where M = Σ εC over all species.
template <bool DERIVATIVES>
INLINE RowCoefficient linear_burke(Workspace& ws, const Gas& gas, const Extra& extra, double net, int first_partial) {
  const Span span = extra.burke;
  const int offset = first_partial - span.first;
  double M = gas.total, M_by_T = 0;
  UNROLL_TABLE
  for (int j = span.first; j < span.end; j++) {
    const BurkeCollider& collider = burke_colliders[j];
    double efficiency = evaluate(collider.efficiency, gas.t), C = ws.concentration(collider.species);
    M += (efficiency - 1) * C, M_by_T += efficiency * log_slope(collider.efficiency, gas.t) * C;
    if (DERIVATIVES) ws.partial(offset + j) = 0;
  }
  const Coefficient reference = pressure_dependent(extra.rate, gas, M);
  Coefficient k = reference;
  UNROLL_TABLE
  for (int j = span.first; j < span.end; j++) {
    const BurkeCollider& collider = burke_colliders[j];
    if (collider.rate.form == ELEMENTARY) continue;
    double efficiency = evaluate(collider.efficiency, gas.t);
    if (efficiency == 0) continue;
    Coefficient own = pressure_dependent(collider.rate, gas, M / efficiency);
    double excess = own.k - reference.k, share = efficiency * ws.concentration(collider.species) / M;
    k.k += share * excess;
    k.by_T += share * (own.by_T - reference.by_T + log_slope(collider.efficiency, gas.t) * (excess - own.by_M * M / efficiency));
    k.by_M += share * (own.by_M / efficiency - reference.by_M - excess / M);
    if (DERIVATIVES) ws.partial(offset + j) = net * excess * efficiency / M;
  }
  if (DERIVATIVES) {
    UNROLL_TABLE
    for (int j = span.first; j < span.end; j++) {
      ws.partial(offset + j) += net * k.by_M * (evaluate(burke_colliders[j].efficiency, gas.t) - 1);
    }
  }
  return {k.k, k.by_T + k.by_M * M_by_T, M * k.by_M + k.k - reference.k, k.by_M};
}

// Calls body(j, term) for a row's efficiencies. A team takes a batch at a time, some of them zeros.
template <class Body>
INLINE void each_efficiency(int extra, int count, const Body& body) {
  constexpr int AT_ONCE = UNROLLED ? 1 : EFFICIENCY_BATCH;
  UNROLL_TABLE
  for (int done = 0; done < (UNROLLED || MAX_EFFICIENCIES > AT_ONCE ? count : MAX_EFFICIENCIES); done += AT_ONCE) {
#pragma unroll
    for (int j = 0; j < AT_ONCE; j++) body(done + j, efficiencies[(done + j) * EXTRAS + extra]);
  }
}

// What a row may need, at most. The rows are sorted by it, dearest first.
enum RowKind { PAIR, ARRHENIUS, COLLIDER, ANYTHING };

// Stores the derivatives of k·net by the row's colliders from partial on, and moves
// partial past them.
template <bool DERIVATIVES, RowKind KIND>
INLINE RowCoefficient coefficient(Workspace& ws, const Gas& gas, const Row& row, double net, int& partial) {
  const double rate = evaluate(row.rate, gas.t), slope = rate * log_slope(row.rate, gas.t);
  if constexpr (KIND <= ARRHENIUS) {
    return {rate, slope, -0.0, -0.0};
  } else {
    const Extra extra = fetch(extras, row.extra);
    if (HAS_POWER_LAW && extra.rate.form == ELEMENTARY) return {rate, slope, 0, 0};
    if constexpr (HAS_BURKE && KIND == ANYTHING) {
      partial += extra.burke.end - extra.burke.first;
      if (partial > row.first_partial) return linear_burke<DERIVATIVES>(ws, gas, extra, net, row.first_partial);
    }
    const int count = extra.efficiencies.end - extra.efficiencies.first;
    double M = extra.default_efficiency * gas.total;
    each_efficiency(row.extra, count, [&](int, const Term term) INLINED { M += term.value * ws.concentration(term.index); });
    Coefficient k = {rate * M, slope * M, rate};
    if constexpr (KIND == ANYTHING) {
      if (extra.rate.form != THREE_BODY) k = pressure_dependent(extra.rate, gas, M);
    }
    if constexpr (DERIVATIVES) {
      each_efficiency(row.extra, count, [&](int j, const Term term) INLINED {
        if (j < count) ws.partial(partial + j) = term.value * (k.by_M * net);
      });
      partial += count;
    }
    return {k.k, k.by_T, M * k.by_M, extra.default_efficiency * k.by_M};
  }
}
