// ρ = P/(R T Σ z).
#pragma once
#include "term.cuh"

struct ConstantPressure : ReactorTerm {
  INLINE static void start(Reactor& reactor, double, double) { reactor.held = launch.P[reactor.system] / GAS_CONSTANT; }

  INLINE static void set_gas(Gas& gas, const Reactor& reactor, const double*) {
    gas.inverse_density = gas.t.T * gas.moles * reciprocal(reactor.held);
  }

  INLINE static void chain_density(const Gas& gas, double by_density, Slopes& slopes) {
    slopes.by_T -= by_density * gas.t.inverse, slopes.by_moles -= by_density * gas.inverse_moles;
  }
};
