// The right-hand side: the chemistry, z′ = ω/ρ, and the reactor's terms.
#pragma once
#include "elements.cuh"
#include "production.cuh"

// Sets y to a system's input, and returns its reactor. It ends with a barrier.
INLINE Reactor load_system(Workspace& ws, int system, double* y) {
  double moles = 0, T = launch.T[system];
  load_fractions(ws, system, y);
  each<SPECIES>([&](int k) INLINED { moles += y[k] *= inverse_weights[k]; });
  if (owns(TEMPERATURE)) y[TEMPERATURE] = T;
  if (HAS_CLOCK && owns(CLOCK)) y[SIZE - 1] = 0;
  moles = ws.exchange.sum(moles);
  Reactor reactor = {0, HAS_PATH && launch.first_segments ? launch.first_segments[system] : 0, system};
  each_term([&](auto term) INLINED { term.start(reactor, T, moles); });
  return reactor;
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
  each_term([&](auto term) INLINED { term.set_gas(gas, reactor, y); });
  gas.density = reciprocal(gas.inverse_density), gas.inverse_moles = reciprocal(gas.moles), gas.total = gas.density * gas.moles;
  each_padded<SPECIES>([&](int k, bool own) INLINED {
    const Fit fit = fit_at(k, gas.t.T);
    const double h = enthalpy(fit, gas.t), C = gas.density * y[k];
    const double gibbs = two_to_the((h - entropy(fit, gas.t) + (gas.t.log + LOG_STANDARD_VOLUME)) * (LOG2_E / 4));
    const double capacity = heat_capacity(fit, gas.t) + (FLOW_WORK - 1), inverse = reciprocal(gibbs);
    if (own) ws.energy[k] = h - 1, ws.capacity[k] = capacity, ws.as_product[k] = {C, gibbs}, ws.as_reactant[k] = {C, inverse};
  });
  if (owns(SPECIES)) ws.as_product[SPECIES] = ws.as_reactant[SPECIES] = {1, 1}, ws.energy[SPECIES] = 0;
  team_sync();
  return gas;
}

// Sets f = y′ and, with DERIVATIVES, the Jacobian's columns after the species. It ends
// with a barrier, though T′ and the clock's rate are only ready for their owners.
template <bool DERIVATIVES>
INLINE Gas right_hand_side(Workspace& ws, const Reactor& reactor, const double* y, double* f) {
  Gas gas = set_state(ws, reactor, y);
  double sums[2] = {-0.0, -0.0};
  each<SPECIES, ROUNDS_AT_ONCE>([&](int k) INLINED { sums[0] += y[k] * ws.capacity[k]; });
  production_rates<DERIVATIVES>(ws, gas, [&](int k, const double* production) INLINED {
    const double rate = f[k] = production[0] * gas.inverse_density;
    sums[1] += rate * (ws.energy[k] + FLOW_WORK);
    if constexpr (DERIVATIVES) {
#pragma unroll
      for (int c = 0; c < BORDER; c++) ws.invA[entry(0, SPECIES + c) + k] = production[1 + c] * gas.inverse_density;
    }
  });
  ws.exchange.sum(sums);
  gas.inverse_capacity = reciprocal(sums[0]), gas.reaction_heat = sums[1];
  each_term([&](auto term) INLINED { term.add_rates(ws, reactor, gas, f); });
  return gas;
}
