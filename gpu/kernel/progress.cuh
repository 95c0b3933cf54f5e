// A row's rate of progress, q = k·(forward − reverse), and its derivatives.
#pragma once
#include "coefficient.cuh"

// What multiplies a row's k.
struct Drive {
  double forward, reverse;  // reverse includes 1/Kc
  double by_density;        // the derivative of their difference by ln ρ
  double energy;            // Δu/RT, which is −T·d ln(1/Kc)/dT
};

// The factor on both directions of row i; the twin of Go's job.Scaling.
INLINE double multiplier(const Gas& gas, int i) {
  if (!SCALABLE || !launch.scaled) return 1;
  const int reaction = row_reactions[i];
  double factor = launch.common_factors ? launch.common_factors[reaction] : 1;
  if (launch.multipliers && launch.multipliers[gas.system].reaction == reaction) factor *= launch.multipliers[gas.system].factor;
  return launch.factors ? factor * launch.factors[(long long)gas.system * launch.reactions + reaction] : factor;
}

// Turns a product of affinities into 1/Kc, short of overflow.
INLINE double fourth_power(double root) {
  root = root > LARGEST_ROOT ? LARGEST_ROOT : root;
  return (root * root) * (root * root);
}

// Stores q and, with DERIVATIVES, what q/ρ adds to the columns after the species, times ρ.
template <bool DERIVATIVES, Needs NEEDS>
INLINE void store_progress(Workspace& ws, const Gas& gas, int i, const RowCoefficient& k, const Drive& drive) {
  const double net = drive.forward - drive.reverse, q = k.k * net;
  ws.progress[i] = q;
  if constexpr (DERIVATIVES) {
    double by_T = k.by_T * net + k.k * drive.reverse * drive.energy * gas.t.inverse;
    double by_density = k.k * drive.by_density - q, by_moles = -0.0;
    if (NEEDS != ARRHENIUS) by_density += k.by_density * net, by_moles = k.by_total * net * gas.density;
    if (DRIVEN) ws.progress[2 * ROWS + i] = -by_density * gas.expansion;
    if (!CONSTANT_VOLUME) by_T -= by_density * gas.t.inverse, by_moles -= by_density * gas.inverse_moles;
    ws.progress[ROWS + i] = by_T, ws.progress[BORDER * ROWS + i] = by_moles;
  }
}

// The molecules on one side of a row.
struct Side {
  double C[SLOTS], affinity = 1, energy = -0.0, gate;
  int molecules = 0;

  INLINE Side(const Workspace& ws, const Molecule* table, const unsigned short* slots) {
#pragma unroll
    for (int s = 0; s < SLOTS; s++) {
      C[s] = 1;
      if (UNROLLED && slots[s] == SPECIES) continue;
      const Molecule molecule = table[slots[s]];
      C[s] = molecule.concentration, affinity *= molecule.affinity, energy += ws.energy[slots[s]];
      molecules += slots[s] != SPECIES;
    }
  }

  // Gives open·∏ C. The gate shuts on two negative concentrations, whose positive
  // product would drive both further down.
  INLINE double collide(double open) {
    const int a = __double2hiint(C[0]), b = __double2hiint(C[1]), c = __double2hiint(C[2]);
    gate = (!UNROLLED || molecules > 1) && ((a & b) | (c & (a | b))) < 0 ? 0 : open;
    return C[0] * C[1] * C[2] * gate;
  }

  INLINE void differentiate(Workspace& ws, int partial, double k) const {
#pragma unroll
    for (int s = 0; s < SLOTS; s++) {
      if (s < molecules) ws.partials[partial + s] = C[(s + 1) % SLOTS] * C[(s + 2) % SLOTS] * (k * gate);
    }
  }
};

template <bool DERIVATIVES, Needs NEEDS>
INLINE void mass_action(Workspace& ws, const Gas& gas, int i, const Row& row, double factor) {
  Side reactants(ws, ws.as_reactant, row.reactants), products(ws, ws.as_product, row.products);
  const double inverse_Kc = row.reversible ? fourth_power(products.affinity * reactants.affinity) : 0;
  Drive drive = {reactants.collide(factor), products.collide(factor * inverse_Kc), 0, products.energy - reactants.energy};
  drive.by_density = reactants.molecules * drive.forward - products.molecules * drive.reverse;
  int partial = row.first_partial;
  const RowCoefficient k = coefficient<DERIVATIVES, NEEDS>(ws, gas, row, drive.forward - drive.reverse, partial);
  if constexpr (DERIVATIVES) {
    reactants.differentiate(ws, partial, k.k);
    products.differentiate(ws, partial + reactants.molecules, -k.k);
  }
  store_progress<DERIVATIVES, NEEDS>(ws, gas, i, k, drive);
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
    Power factor = power(ws.concentration(terms[j].index), terms[j].value, FLOOR_TOLERANCES * launch.atol * gas.total);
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
    drive.by_density += slope * ws.concentration(terms[j].index);
  }
}

template <bool DERIVATIVES, Needs NEEDS>
INLINE void power_law(Workspace& ws, const Gas& gas, int i, const Row& row, const Extra& extra, double factor) {
  Drive drive = {factor * powers(ws, gas, extra.forward, -1), 0, 0, 0};
  double inverse_Kc = 0;
  if (row.reversible) {
    double root = 1;
    UNROLL_TABLE
    for (int j = extra.net.first; j < extra.net.end; j++) {
      root *= power(ws.as_product[terms[j].index].affinity, terms[j].value, 0).value;
      drive.energy += terms[j].value * ws.energy[terms[j].index];
    }
    inverse_Kc = factor * fourth_power(root);
    drive.reverse = inverse_Kc * powers(ws, gas, extra.reverse, -1);
  }
  int partial = row.first_partial;
  RowCoefficient k = coefficient<DERIVATIVES, NEEDS>(ws, gas, row, drive.forward - drive.reverse, partial);
  if (DERIVATIVES) {
    differentiate_powers(ws, gas, extra.forward, k.k, factor, drive, partial);
    differentiate_powers(ws, gas, extra.reverse, k.k, -inverse_Kc, drive, partial);
  }
  store_progress<DERIVATIVES, NEEDS>(ws, gas, i, k, drive);
}

template <bool DERIVATIVES, Needs NEEDS>
INLINE void evaluate_row(Workspace& ws, const Gas& gas, int i, const Row& row) {
  const double factor = multiplier(gas, i);
  if constexpr (HAS_POWER_LAW && NEEDS != ARRHENIUS) {
    const Extra extra = fetch(extras, row.extra);
    if (extra.power_law) return power_law<DERIVATIVES, NEEDS>(ws, gas, i, row, extra, factor);
  }
  mass_action<DERIVATIVES, NEEDS>(ws, gas, i, row, factor);
}

// The rows that need an Extra go round the team. The plain ones are then shared out
// so that every warp has about the same work.
template <bool DERIVATIVES>
INLINE void evaluate_rows(Workspace& ws, const Gas& gas) {
  if constexpr (UNROLLED) {
    spell_out<0, PRESSURE_ROWS>([&](int i) INLINED { evaluate_row<DERIVATIVES, ANYTHING>(ws, gas, i, rows[i]); });
    spell_out<PRESSURE_ROWS, EXTRAS>([&](int i) INLINED { evaluate_row<DERIVATIVES, COLLIDER>(ws, gas, i, rows[i]); });
    spell_out<EXTRAS, ROWS>([&](int i) INLINED { evaluate_row<DERIVATIVES, ARRHENIUS>(ws, gas, i, rows[i]); });
  } else {
    // Each row is fetched while the one before is evaluated.
    constexpr int WIDTH = TEAM < WARP ? TEAM : WARP;
    const int first = first_plain_row[lane() / WARP] + lane() % WARP, end = first_plain_row[lane() / WARP + 1];
    each<EXTRAS>([&](int i) INLINED {
      Row row = fetch(rows, i);
      row.extra = i;  // as it is, but known before it has arrived
      evaluate_row<DERIVATIVES, ANYTHING>(ws, gas, i, row);
    });
    Row next = fetch(rows, max(min(first, ROWS - 1), 0));
#pragma unroll 1
    for (int i = first; i < end; i += WIDTH) {
      const Row row = next;
      next = fetch(rows, min(i + WIDTH, ROWS - 1));
      evaluate_row<DERIVATIVES, ARRHENIUS>(ws, gas, i, row);
    }
  }
}
