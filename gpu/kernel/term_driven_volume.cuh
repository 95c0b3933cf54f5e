// ρ = ρ0 V0/V, for a V that follows the clock. The gas loses the work T Σ z·V′/V.
#pragma once
#include "term_constant_volume.cuh"

struct DrivenVolume : ConstantVolume {
  // The clock counts from the start of the segment.
  INLINE static void follow(const Reactor& reactor, double time, double* y) {
    if (owns(CLOCK)) y[SIZE - 1] = time - launch.segments[reactor.segment].start;
  }

  INLINE static void add_rates(Workspace&, const Reactor&, Gas&, double* f) {
    if (owns(CLOCK)) f[SIZE - 1] = 1;
  }

  INLINE static void set_gas(Gas& gas, const Reactor& reactor, const double* y) {
    const Volume volume = reactor.volume(y);
    gas.inverse_density = volume.v * reciprocal(reactor.held);
    gas.expansion = volume.slope / volume.v;
    const double expansion_slope = volume.curvature / volume.v - gas.expansion * gas.expansion;
    gas.loss += gas.moles * gas.expansion, gas.loss_slopes.by_T += gas.moles * gas.expansion;
    gas.loss_slopes.by_clock += gas.t.T * gas.moles * expansion_slope, gas.loss_slopes.by_moles += gas.t.T * gas.expansion;
  }

  INLINE static void chain_density(const Gas& gas, double by_density, Slopes& slopes) { slopes.by_clock -= by_density * gas.expansion; }
};
