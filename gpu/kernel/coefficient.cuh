// A row's rate coefficient, with its colliders.
#pragma once
#include "pressure.cuh"
#include "workspace.cuh"

// The gas at the state that is being evaluated.
struct Gas {
  Temperature t;
  double density, inverse_density, moles, total;  // moles is Σ z, and total the concentration
  double expansion, expansion_slope;              // V′/V and its derivative
};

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
    double efficiency = evaluate(collider.efficiency, gas.t), C = ws.concentration[collider.species];
    M += (efficiency - 1) * C, M_by_T += efficiency * log_slope(collider.efficiency, gas.t) * C;
    if (DERIVATIVES) ws.partials[offset + j] = 0;
  }
  const Coefficient reference = pressure_dependent(extra.rate, gas.t, M);
  Coefficient k = reference;
  UNROLL_TABLE
  for (int j = span.first; j < span.end; j++) {
    const BurkeCollider& collider = burke_colliders[j];
    if (collider.rate.form == ELEMENTARY) continue;
    double efficiency = evaluate(collider.efficiency, gas.t);
    if (efficiency == 0) continue;
    Coefficient own = pressure_dependent(collider.rate, gas.t, M / efficiency);
    double excess = own.k - reference.k, share = efficiency * ws.concentration[collider.species] / M;
    k.k += share * excess;
    k.by_T += share * (own.by_T - reference.by_T + log_slope(collider.efficiency, gas.t) * (excess - own.by_M * M / efficiency));
    k.by_M += share * (own.by_M / efficiency - reference.by_M - excess / M);
    if (DERIVATIVES) ws.partials[offset + j] = net * excess * efficiency / M;
  }
  if (DERIVATIVES) {
    UNROLL_TABLE
    for (int j = span.first; j < span.end; j++) {
      ws.partials[offset + j] += net * k.by_M * (evaluate(burke_colliders[j].efficiency, gas.t) - 1);
    }
  }
  return {k.k, k.by_T + k.by_M * M_by_T, M * k.by_M + k.k - reference.k, k.by_M};
}

// Stores the derivatives of k·net by the row's colliders from partial on, and moves
// partial past them.
template <bool DERIVATIVES>
INLINE RowCoefficient coefficient(Workspace& ws, const Gas& gas, const Row& row, double net, int& partial) {
  double rate = evaluate(row.rate, gas.t), slope = rate * log_slope(row.rate, gas.t);
  if (row.extra == NO_EXTRA) return {rate, slope, 0, 0};
  const Extra& extra = extras[row.extra];
  if (HAS_POWER_LAW && extra.rate.form == ELEMENTARY) return {rate, slope, 0, 0};
  if (HAS_BURKE && extra.burke.end > extra.burke.first) {
    partial += extra.burke.end - extra.burke.first;
    return linear_burke<DERIVATIVES>(ws, gas, extra, net, row.first_partial);
  }
  const Span span = extra.efficiencies;
  double M = extra.default_efficiency * gas.total;
  UNROLL_TABLE
  for (int j = span.first; j < span.end; j++) M += terms[j].value * ws.concentration[terms[j].index];
  Coefficient k = {rate * M, slope * M, rate};
  if (extra.rate.form != THREE_BODY) k = pressure_dependent(extra.rate, gas.t, M);
  if (DERIVATIVES) {
    UNROLL_TABLE
    for (int j = span.first; j < span.end; j++) ws.partials[partial++] = terms[j].value * (k.by_M * net);
  }
  return {k.k, k.by_T, M * k.by_M, extra.default_efficiency * k.by_M};
}
