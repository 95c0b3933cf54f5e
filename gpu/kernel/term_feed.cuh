// Species and energy are added at constant rates, which adds nothing to the Jacobian.
#pragma once
#include "term.cuh"

// rate_of gives that of each z, and power is over R.
template <class Rate>
INLINE void add_feed(Workspace& ws, Gas& gas, double* f, double power, const Rate& rate_of) {
  double heat = -0.0;
  each<SPECIES>([&](int k) INLINED {
    const double rate = rate_of(k);
    f[k] += rate, heat += rate * (ws.energy[k] + FLOW_WORK);
  });
  gas.reaction_heat += ws.exchange.sum(heat), gas.loss -= power * gas.t.inverse;
}

// The feed of a cell. Its z is per starting mass, so the equations of the density and of the
// energy hold as they are while the mass grows.
struct Sources : ReactorTerm {
  INLINE static void add_rates(Workspace& ws, const Reactor& reactor, Gas& gas, double* f) {
    const double power = launch.energy_sources ? launch.energy_sources[reactor.system] * (1 / GAS_CONSTANT) : 0;
    add_feed(ws, gas, f, power, [&](int k) INLINED { return reactor.source(k) * inverse_weights[k]; });
  }
};

// The feed of a stirred reactor: its inlet over the residence time.
struct Inflow : ReactorTerm {
  INLINE static void add_rates(Workspace& ws, const Reactor& reactor, Gas& gas, double* f) {
    const double *inlet = launch.inlets + (long long)reactor.system * (SPECIES + 1), rate = reciprocal(launch.residence_times[reactor.system]);
    add_feed(ws, gas, f, rate * inlet[SPECIES], [&](int k) INLINED { return rate * inlet[k]; });
  }
};
