// Each kg of gas loses the heat H (T − Tw)/ρ.
#pragma once
#include "term.cuh"

struct Wall : ReactorTerm {
  INLINE static double per_kelvin(const Gas& gas) { return launch.heat_loss * (1 / GAS_CONSTANT) * gas.inverse_density; }
  INLINE static double heat(const Gas& gas) { return per_kelvin(gas) * (gas.t.T - launch.wall_temperatures[gas.system]); }

  INLINE static void add_rates(Workspace&, const Reactor&, Gas& gas, double*) { gas.loss += heat(gas) * gas.t.inverse; }

  INLINE static void add_jacobian(Workspace&, const Reactor&, Gas& gas) {
    gas.loss_slopes.by_T += per_kelvin(gas);
    gas.loss_slopes.add(-heat(gas), gas.log_density_slopes);
  }
};
