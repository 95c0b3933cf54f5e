// The right-hand side, for the state z = Y/W, T and a clock if the volume is driven:
//
//   z′ = ω/ρ,   T′ = −T (Σ e z′ + Σ z·V′/V) / Σ z c,   clock′ = 1,
//
// with e = h/RT and c = cp/R at constant pressure, and u/RT and cv/R otherwise.
#pragma once
#include "elements.cuh"
#include "production.cuh"

constexpr int TEMPERATURE = SPECIES, CLOCK = SPECIES + 1, MOLES = SIZE, UNKNOWNS = SIZE + 1;

// What e and c have beyond u/RT and cv/R.
constexpr double FLOW_WORK = CONSTANT_VOLUME ? 0 : 1;

struct Volume {
  double v, slope, curvature;
};

INLINE Volume volume_at(const Segment& segment, double clock) {
  const double* c = segment.c;
  return {c[0] + clock * (c[1] + clock * (c[2] + clock * c[3])), c[1] + clock * (2 * c[2] + 3 * clock * c[3]),
          2 * c[2] + 6 * clock * c[3]};
}

struct Reactor {
  double held;  // P/R at constant pressure, and the density at t = 0 otherwise
  int segment, system;

  INLINE Volume volume(const double* y) const {
    if constexpr (DRIVEN) return volume_at(launch.segments[segment], y[CLOCK]);
    else return {1, 0, 0};
  }
};

// Sets y to a system's input, and returns its reactor. It ends with a barrier.
INLINE Reactor load_system(Workspace& ws, int system, double* y) {
  double moles = 0, T = launch.T[system];
  load_fractions(ws, system, y);
  each<SPECIES>([&](int k) INLINED { moles += y[k] *= inverse_weights[k]; });
  if (owns(TEMPERATURE)) y[TEMPERATURE] = T;
  if (DRIVEN && owns(CLOCK)) y[SIZE - 1] = 0;
  moles = ws.exchange.sum(moles);
  double held = launch.P[system] / (CONSTANT_VOLUME ? GAS_CONSTANT * T * moles : GAS_CONSTANT);
  return {held, DRIVEN ? launch.first_segment[system] : 0, system};
}

// It is a barrier too. Each warp of a team sums a short vector for itself, after the barrier,
// so that the compiler can fill the waits with other work.
INLINE double total_moles(Workspace& ws, const double* y) {
  double moles = -0.0;
  if constexpr (TEAM > 1 && SPECIES <= 4 * WARP) {
    team_sync();
#pragma unroll
    for (int first = 0; first < SPECIES; first += WARP) moles += first + lane() % WARP < SPECIES ? y[first + lane() % WARP] : 0;
    return warp_sum<1>(&moles);
  } else {
    each<SPECIES>([&](int k) INLINED { moles += y[k]; });
    return ws.exchange.sum(moles);
  }
}

// Fills the arrays by species, with a neutral entry after the last for empty slots.
INLINE Gas set_state(Workspace& ws, const Reactor& reactor, const double* y) {
  Gas gas;
  gas.system = reactor.system;
  gas.moles = total_moles(ws, y);
  gas.t = temperature_of(y[TEMPERATURE]);
  Volume volume = reactor.volume(y);
  gas.inverse_density = (CONSTANT_VOLUME ? volume.v : gas.t.T * gas.moles) * reciprocal(reactor.held);
  gas.density = reciprocal(gas.inverse_density), gas.inverse_moles = reciprocal(gas.moles), gas.total = gas.density * gas.moles;
  gas.expansion = volume.slope / volume.v;
  gas.expansion_slope = volume.curvature / volume.v - gas.expansion * gas.expansion;
  each_padded<SPECIES>([&](int k, bool own) INLINED {
    const Fit fit = fit_at(k, gas.t.T);
    const double h = enthalpy(fit, gas.t), C = gas.density * y[k];
    const double affinity = two_to_the((h - entropy(fit, gas.t) + (gas.t.log + LOG_STANDARD_VOLUME)) * (LOG2_E / 4));
    const double capacity = heat_capacity(fit, gas.t) + (FLOW_WORK - 1), inverse = reciprocal(affinity);
    if (own) ws.energy[k] = h - 1, ws.capacity[k] = capacity, ws.as_product[k] = {C, affinity}, ws.as_reactant[k] = {C, inverse};
  });
  if (owns(SPECIES)) ws.as_product[SPECIES] = ws.as_reactant[SPECIES] = {1, 1}, ws.energy[SPECIES] = 0;
  team_sync();
  return gas;
}

// What the temperature's row of the Jacobian needs from derive.
struct Heating {
  double rate, inverse_capacity;  // T′ and 1/Σ z c
};

// Where an entry on the diagonal or in the border of the Jacobian is kept; Go's matrix.go
// places the others after these.
INLINE constexpr int entry(int row, int column) {
  if (row >= SPECIES) return (BORDER + 1) * SPECIES + (row - SPECIES) * UNKNOWNS + column;
  return (column >= SPECIES ? column - SPECIES + 1 : 0) * SPECIES + row;
}

// Sets f = y′ and, with DERIVATIVES, the Jacobian's columns after the species. It ends
// with a barrier, though T′ and the clock's rate are only ready for their owners.
template <bool DERIVATIVES>
INLINE Heating derive(Workspace& ws, const Gas& gas, const double* y, double* f) {
  double sums[2] = {-0.0, -0.0};
  each<SPECIES>([&](int k) INLINED { sums[0] += y[k] * ws.capacity[k]; });
  produce<DERIVATIVES>(ws, gas, [&](int k, const double* production) INLINED {
    const double rate = f[k] = production[0] * gas.inverse_density;
    sums[1] += rate * (ws.energy[k] + FLOW_WORK);
    if constexpr (DERIVATIVES) {
#pragma unroll
      for (int c = 0; c < BORDER; c++) ws.invA[entry(0, SPECIES + c) + k] = production[1 + c] * gas.inverse_density;
    }
  });
  ws.exchange.sum(sums);
  Heating heating = {0, reciprocal(sums[0])};
  if (!ISOTHERMAL) heating.rate = -gas.t.T * (DRIVEN ? sums[1] + gas.moles * gas.expansion : sums[1]) * heating.inverse_capacity;
  if (owns(TEMPERATURE)) f[TEMPERATURE] = heating.rate;
  if (DRIVEN && owns(CLOCK)) f[SIZE - 1] = 1;
  return heating;
}
