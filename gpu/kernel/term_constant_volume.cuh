// The density stays that at t = 0.
#pragma once
#include "term.cuh"

struct ConstantVolume : ReactorTerm {
  INLINE static void start(Reactor& reactor, double T, double moles) { reactor.held = launch.P[reactor.system] / (GAS_CONSTANT * T * moles); }

  INLINE static void set_gas(Gas& gas, const Reactor& reactor, const double*) { gas.inverse_density = reciprocal(reactor.held); }
};
