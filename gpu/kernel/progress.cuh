// A row's rate of progress, q = k·(forward − reverse), and its derivatives.
#pragma once
#include "coefficient.cuh"

// What multiplies a row's k.
struct Drive {
  double forward, reverse;  // reverse includes 1/Kc
  double by_density;        // the derivative of their difference by ln ρ
  double energy;            // Δu/RT, which is −T·d ln(1/Kc)/dT
};

// Turns a product of affinities into 1/Kc, short of overflow.
INLINE double fourth_power(double root) {
  root = root > LARGEST_ROOT ? LARGEST_ROOT : root;
  return (root * root) * (root * root);
}

// Stores q and, with DERIVATIVES, what q/ρ adds to the columns after the species, times ρ.
template <bool DERIVATIVES>
INLINE void store_progress(Workspace& ws, const Gas& gas, int i, const RowCoefficient& k, const Drive& drive) {
  double net = drive.forward - drive.reverse, q = k.k * net;
  ws.progress[i] = q;
  if constexpr (DERIVATIVES) {
    double by_T = k.by_T * net + k.k * drive.reverse * drive.energy * gas.t.inverse;
    double by_density = k.by_density * net + k.k * drive.by_density - q, by_moles = k.by_total * net * gas.density;
    if (DRIVEN) ws.border[ROWS + i] = -by_density * gas.expansion;
    if (!CONSTANT_VOLUME) by_T -= by_density * gas.t.inverse, by_moles -= by_density * reciprocal(gas.moles);
    ws.border[i] = by_T, ws.border[(BORDER - 1) * ROWS + i] = by_moles;
  }
}

// The molecules on one side of a row.
struct Side {
  double C[SLOTS], gate;
  int molecules;

  // The gate shuts on two negative concentrations, whose positive product would
  // drive both further down.
  INLINE Side(const Workspace& ws, const unsigned short* slots, double open) : molecules(0) {
#pragma unroll
    for (int s = 0; s < SLOTS; s++) {
      C[s] = ws.concentration[slots[s]];
      molecules += slots[s] != SPECIES;
    }
    int a = __double2hiint(C[0]), b = __double2hiint(C[1]), c = __double2hiint(C[2]);
    gate = (!UNROLLED || molecules > 1) && ((a & b) | (c & (a | b))) < 0 ? 0 : open;
  }

  INLINE double collisions() const { return C[0] * C[1] * C[2] * gate; }

  INLINE void differentiate(Workspace& ws, int partial, double k) const {
#pragma unroll
    for (int s = 0; s < SLOTS; s++) {
      if (s < molecules) ws.partials[partial + s] = C[(s + 1) % SLOTS] * C[(s + 2) % SLOTS] * (k * gate);
    }
  }
};

template <bool DERIVATIVES>
INLINE void mass_action(Workspace& ws, const Gas& gas, int i, const Row& row) {
  double root = 1, energy = 0;
#pragma unroll
  for (int s = 0; s < SLOTS; s++) {
    root *= ws.affinity[row.products[s]] * ws.inverse_affinity[row.reactants[s]];
    if (DERIVATIVES) energy += ws.energy[row.products[s]] - ws.energy[row.reactants[s]];
  }
  const Side reactants(ws, row.reactants, 1), products(ws, row.products, row.reversible ? fourth_power(root) : 0);
  Drive drive = {reactants.collisions(), products.collisions(), 0, energy};
  drive.by_density = reactants.molecules * drive.forward - products.molecules * drive.reverse;
  int partial = row.first_partial;
  RowCoefficient k = coefficient<DERIVATIVES>(ws, gas, row, drive.forward - drive.reverse, partial);
  if (DERIVATIVES) {
    reactants.differentiate(ws, partial, k.k);
    products.differentiate(ws, partial + reactants.molecules, -k.k);
  }
  store_progress<DERIVATIVES>(ws, gas, i, k, drive);
}

struct Power {
  double value, slope;
};

// C to an order; Go's kinetics.Power gives the reasons.
__device__ __noinline__ Power power(double C, double order, double floor) {
  if (order == 1) return {C, 1};
  if (order < 1 && fabs(C) < floor) {
    double slope = pow(floor, order - 1);
    return {slope * C, slope};
  }
  if (C > 0) {
    double value = pow(C, order);
    return {value, order * value / C};
  }
  return {order == 0 && floor == 0 ? 1.0 : 0.0, 0};
}

// ∏ Cᵒʳᵈᵉʳ, or its derivative by the C of term number by. As on a Side, two
// negative factors give zero.
INLINE double powers(const Workspace& ws, const Gas& gas, Span orders, int by) {
  double product = 1;
  int negatives = 0;
  UNROLL_TABLE
  for (int j = orders.first; j < orders.end; j++) {
    Power factor = power(ws.concentration[terms[j].index], terms[j].value, FLOOR_TOLERANCES * launch.atol * gas.total);
    negatives += factor.value < 0;
    product *= j == by ? factor.slope : factor.value;
  }
  return negatives > 1 ? 0 : product;
}

// Stores the derivatives of k·factor·∏ Cᵒʳᵈᵉʳ from partial on, and moves partial past them.
INLINE void differentiate_powers(Workspace& ws, const Gas& gas, Span orders, double k, double factor, Drive& drive, int& partial) {
  UNROLL_TABLE
  for (int j = orders.first; j < orders.end; j++) {
    double slope = factor * powers(ws, gas, orders, j);
    ws.partials[partial++] = k * slope;
    drive.by_density += slope * ws.concentration[terms[j].index];
  }
}

template <bool DERIVATIVES>
INLINE void power_law(Workspace& ws, const Gas& gas, int i, const Row& row) {
  const Extra& extra = extras[row.extra];
  Drive drive = {powers(ws, gas, extra.forward, -1), 0, 0, 0};
  double inverse_Kc = 0;
  if (row.reversible) {
    double root = 1;
    UNROLL_TABLE
    for (int j = extra.net.first; j < extra.net.end; j++) {
      root *= power(ws.affinity[terms[j].index], terms[j].value, 0).value;
      drive.energy += terms[j].value * ws.energy[terms[j].index];
    }
    inverse_Kc = fourth_power(root);
    drive.reverse = inverse_Kc * powers(ws, gas, extra.reverse, -1);
  }
  int partial = row.first_partial;
  RowCoefficient k = coefficient<DERIVATIVES>(ws, gas, row, drive.forward - drive.reverse, partial);
  if (DERIVATIVES) {
    differentiate_powers(ws, gas, extra.forward, k.k, 1, drive, partial);
    differentiate_powers(ws, gas, extra.reverse, k.k, -inverse_Kc, drive, partial);
  }
  store_progress<DERIVATIVES>(ws, gas, i, k, drive);
}

template <bool DERIVATIVES>
INLINE void evaluate_row(Workspace& ws, const Gas& gas, int i) {
  const Row& row = rows[i];
  if (HAS_POWER_LAW && row.extra != NO_EXTRA && extras[row.extra].power_law) power_law<DERIVATIVES>(ws, gas, i, row);
  else mass_action<DERIVATIVES>(ws, gas, i, row);
}
