// Replaces each system's mass fractions with its net production rates.
#include "reactor.cuh"

extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS) rates() {
  with_workspace([](Workspace ws) INLINED {
    for (int system = team_index(); system < launch.count; system += team_count()) {
      const Reactor reactor = load_system(ws, system, ws.y0);
      produce<false>(ws, set_state(ws, reactor, ws.y0), [&](int k, const double* production) INLINED {
        launch.Y[(long long)system * SPECIES + k] = production[0];
      });
      team_sync();
    }
  });
}
