// Replaces the input of each system that has not failed with its last state.
#pragma once
#include "observer.cuh"

struct StateObserver : Observer {
  INLINE static bool wanted() { return launch.overwrite; }

  INLINE static void finish(Workspace& ws, System& system) {
    const int index = system.index();
    if (system.control.failed()) return;
    if (DURATIONS && system.until == 0) return lose_negatives(ws, fractions_of(index));
    store_state(ws, system, ws.y0, launch.T[index], launch.P[index], fractions_of(index));
  }

  // A system with no time to go keeps its bits, unless it needs that repair.
  INLINE static void lose_negatives(Workspace& ws, double* Y) {
    double negatives = 0;
    each<SPECIES>([&](int k) INLINED { negatives += Y[k] < 0; });
    if (ws.exchange.sum(negatives) > 0) each<SPECIES>([&](int k) INLINED { Y[k] = ws.y0[k]; });
  }
};
