// A row's rate of progress, q = k·(forward − reverse), and its derivatives.
#pragma once
#include "coefficient.cuh"

// What multiplies a row's k.
struct MassAction {
  double forward, reverse;  // reverse includes 1/Kc
  double by_density;        // the derivative of their difference by ln ρ
  double energy;            // Δu/RT, which is −T·d ln(1/Kc)/dT
};

// Turns a product of Gibbs factors into 1/Kc, short of overflow.
INLINE double fourth_power(double root) {
  root = __hiloint2double(min(__double2hiint(root), __double2hiint(MAX_ROOT)), __double2loint(root));
  return (root * root) * (root * root);
}

// Clears the high word, which takes one instruction where zero takes two.
INLINE double nearly_zero(double x) { return __hiloint2double(0, __double2loint(x)); }

// Stores q and, with DERIVATIVES, what q/ρ adds to the columns after the species, times ρ.
template <bool DERIVATIVES, RowKind KIND>
INLINE void store_progress(Workspace& ws, const Gas& gas, int i, const RowCoefficient& k, const MassAction& action) {
  const double net = action.forward - action.reverse, q = k.k * net;
  double* progress = ws.progress(DERIVATIVES);
  progress[i] = q;
  if constexpr (DERIVATIVES) {
    Slopes slopes = {k.by_T * net + k.k * action.reverse * action.energy * gas.t.inverse};
    double by_density = k.k * action.by_density - q;
    if (KIND > ARRHENIUS) by_density += k.by_density * net, slopes.by_moles = k.by_total * net * gas.density;
    each_term([&](auto term) INLINED { term.chain_density(gas, by_density, slopes); });
    if (HAS_CLOCK) progress[2 * ROWS + i] = slopes.by_clock;
    progress[ROWS + i] = slopes.by_T, progress[BORDER * ROWS + i] = slopes.by_moles;
  }
}

// The molecules on one side of a row, which has up to MAX_COUNT.
template <int MAX_COUNT>
struct Side {
  double C[SLOTS], gibbs = 1, energy = -0.0, mask;
  int molecules = 0;

  INLINE Side(const Workspace& ws, const Molecule* table, const unsigned short* slots) {
#pragma unroll
    for (int s = 0; s < SLOTS; s++) {
      C[s] = 1;
      if (s >= MAX_COUNT || (UNROLLED && slots[s] == SPECIES)) continue;
      const Molecule molecule = table[slots[s]];
      C[s] = molecule.concentration, gibbs *= molecule.gibbs, energy += ws.energy[slots[s]];
      molecules += slots[s] != SPECIES;
    }
  }

  // Gives open·∏ C. The mask is zero for two negative concentrations, whose positive
  // product would drive both further down.
  INLINE double product(double open) {
    const int a = __double2hiint(C[0]), b = __double2hiint(C[1]), c = __double2hiint(C[2]);
    mask = (!UNROLLED || molecules > 1) && ((a & b) | (c & (a | b))) < 0 ? nearly_zero(open) : open;
    return C[0] * C[1] * C[2] * mask;
  }

  INLINE void differentiate(Workspace& ws, int partial, double k) const {
#pragma unroll
    for (int s = 0; s < MAX_COUNT; s++) {
      if (s < molecules) ws.partial(partial + s) = C[(s + 1) % SLOTS] * C[(s + 2) % SLOTS] * (k * mask);
    }
  }
};

template <bool DERIVATIVES, RowKind KIND>
INLINE void mass_action(Workspace& ws, const Gas& gas, int i, const Row& row) {
  Side<KIND == PAIR ? 2 : SLOTS> reactants(ws, ws.as_reactant, row.reactants), products(ws, ws.as_product, row.products);
  const double inverse_Kc = row.reversible ? fourth_power(products.gibbs * reactants.gibbs) : 0;
  MassAction action = {reactants.product(1), products.product(inverse_Kc), 0, products.energy - reactants.energy};
  action.by_density = reactants.molecules * action.forward - products.molecules * action.reverse;
  int partial = row.first_partial;
  const RowCoefficient k = coefficient<DERIVATIVES, KIND>(ws, gas, row, action.forward - action.reverse, partial);
  if constexpr (DERIVATIVES) {
    reactants.differentiate(ws, partial, k.k);
    products.differentiate(ws, partial + reactants.molecules, -k.k);
  }
  store_progress<DERIVATIVES, KIND>(ws, gas, i, k, action);
}

// Side::product for two molecules.
INLINE double product(const Molecule& a, const Molecule& b, double open) {
  const bool shut = (__double2hiint(a.concentration) & __double2hiint(b.concentration)) < 0;
  return a.concentration * b.concentration * (shut ? nearly_zero(open) : open);
}

// q/k, for the commonest shape of row.
INLINE double mass_action_of(const Workspace& ws, const Pair& pair) {
  constexpr unsigned NO_MOLECULES = (unsigned)SPECIES << 16 | SPECIES;
  const Molecule a = ws.as_reactant[pair.reactants & 0xffff], b = ws.as_reactant[pair.reactants >> 16];
  const Molecule x = ws.as_product[pair.products & 0xffff], y = ws.as_product[pair.products >> 16];
  const double inverse_Kc = fourth_power((x.gibbs * y.gibbs) * (a.gibbs * b.gibbs));
  return product(a, b, 1) - product(x, y, pair.products == NO_MOLECULES ? 0 : inverse_Kc);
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
    // Most such rows have whole orders, and only more molecules than a Row has slots.
    const double value = order == 2 ? C * C : order == -1 ? 1 / C : order == -2 ? 1 / (C * C) : pow(C, order);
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
    Power factor = power(ws.concentration(terms[j].index), terms[j].value, launch.power_floor * gas.total);
    negatives += factor.value < 0;
    product *= j == by ? factor.slope : factor.value;
  }
  return negatives > 1 ? 0 : product;
}

// Stores the derivatives of k·factor·∏ Cᵒʳᵈᵉʳ from partial on, and moves partial past them.
INLINE void differentiate_powers(Workspace& ws, const Gas& gas, Span orders, double k, double factor, MassAction& action, int& partial) {
  UNROLL_TABLE
  for (int j = orders.first; j < orders.end; j++) {
    double slope = factor * powers(ws, gas, orders, j);
    ws.partial(partial++) = k * slope;
    action.by_density += slope * ws.concentration(terms[j].index);
  }
}

template <bool DERIVATIVES, RowKind KIND>
INLINE void power_law(Workspace& ws, const Gas& gas, int i, const Row& row, const Extra& extra) {
  MassAction action = {powers(ws, gas, extra.forward, -1), 0, 0, 0};
  double inverse_Kc = 0;
  if (row.reversible) {
    double root = 1;
    UNROLL_TABLE
    for (int j = extra.net.first; j < extra.net.end; j++) {
      root *= power(ws.as_product[terms[j].index].gibbs, terms[j].value, 0).value;
      action.energy += terms[j].value * ws.energy[terms[j].index];
    }
    inverse_Kc = fourth_power(root);
    action.reverse = inverse_Kc * powers(ws, gas, extra.reverse, -1);
  }
  int partial = row.first_partial;
  RowCoefficient k = coefficient<DERIVATIVES, KIND>(ws, gas, row, action.forward - action.reverse, partial);
  if (DERIVATIVES) {
    differentiate_powers(ws, gas, extra.forward, k.k, 1, action, partial);
    differentiate_powers(ws, gas, extra.reverse, k.k, -inverse_Kc, action, partial);
  }
  store_progress<DERIVATIVES, KIND>(ws, gas, i, k, action);
}

template <bool DERIVATIVES, RowKind KIND>
INLINE void evaluate_row(Workspace& ws, const Gas& gas, int i, const Row& row) {
  if constexpr (HAS_POWER_LAW && KIND > ARRHENIUS) {
    const Extra extra = fetch(extras, row.extra);
    if (extra.power_law) return power_law<DERIVATIVES, KIND>(ws, gas, i, row, extra);
  }
  mass_action<DERIVATIVES, KIND>(ws, gas, i, row);
}
