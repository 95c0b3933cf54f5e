// The life of a system in a team: started, parked between launches, and finished.
#pragma once
#include "control.cuh"
#include "diagnostics.cuh"
#include "ignition.cuh"

struct System {
  bool logged;
  int signal;  // of its event; negative if that is no species
  double until;
  double atol;  // of the last attempt, which the next one's Krylov spaces aim at
  Reactor reactor;
  Control control;
  EnergyBalance balance;

  INLINE int index() const { return reactor.system; }
};

static_assert(sizeof(System) <= 8 * SYSTEM_DOUBLES, "the workspace must hold more");

// What a team keeps in device memory.
struct Parked {
  bool occupied;
  System system;
  Tracker tracker;  // always here, as the leader needs it only once a step
  double lowest_y;
  double reserve, trace, initial[SPECIES];  // of the mixture at t = 0, for its progress
  double y[SIZE];
};
static_assert(sizeof(Parked) <= PARKED_BYTES, "the host must allocate more");

INLINE Parked& parked() { return *(Parked*)((char*)launch.parked + (long long)team_index() * PARKED_BYTES); }

INLINE bool watching() { return INTERPOLATES && launch.event.kind != UNWATCHED; }

INLINE void start_tracker(Workspace& ws, System& system) {
  double sums[4] = {};
  each<SPECIES>([&](int k) INLINED {
    parked().initial[k] = ws.y0[k];
    sums[0] += ws.y0[k], sums[1] += fmax(valences[k], 0.0) * ws.y0[k], sums[2] += fmax(-valences[k], 0.0) * ws.y0[k];
  });
  ws.exchange.sum(sums);
  const Target target = launch.targets ? launch.targets[system.index()] : Target{launch.event, 0, launch.until};
  system.until = target.until, system.signal = target.event.signal;
  if (!leader()) return;
  const Mixture mixture = {launch.T[system.index()], sums[0], sums[1], sums[2]};
  parked().tracker = Tracker::at_start(mixture, target);
  parked().reserve = mixture.reserve(), parked().trace = LEAST_RESERVE * mixture.moles;
}

INLINE void start(Workspace& ws, System& system, int index) {
  system = {launch.logged && launch.logged[index], TEMPERATURE_SIGNAL, launch.until, launch.atol, load_system(ws, index, ws.y0), {}, {}};
  if (launch.step_sizes && launch.step_sizes[index] >= SMALLEST_STEP) system.control.step_size = launch.step_sizes[index];
  if (launch.diagnostics && leader()) parked().lowest_y = 1;
  if (watching()) start_tracker(ws, system);
}

INLINE void park(const Workspace& ws, const System& system) {
  each<SIZE>([&](int i) INLINED { parked().y[i] = ws.y0[i]; });
  if (!leader()) return;
  parked().occupied = true, parked().system = system;
  atomicMax(&counters.unsettled, (unsigned long long)(launch.count - system.index()));
}

// Reports whether the last launch left this team a system.
INLINE bool resume(Workspace& ws, System& system) {
  const bool occupied = launch.resumes && parked().occupied;
  if (occupied) {
    system = parked().system;
    // What never changes in this kernel then needs no register.
    system.control.status = OK;
    if (!INTERPOLATES) system.signal = TEMPERATURE_SIGNAL, system.until = launch.until;
    if (!DRIVEN) system.reactor.segment = 0;
    if (RODAS4) system.atol = launch.atol, system.control.krylov[0] = system.control.krylov[1] = system.control.krylov[2] = 0;
    each<SIZE>([&](int i) INLINED { ws.y0[i] = parked().y[i]; });
  }
  team_sync();
  if (leader()) parked().occupied = false;
  return occupied;
}

INLINE void store_state(Workspace& ws, const System& system, const double* Y) {
  double moles = -0.0;
  each<SPECIES>([&](int k) INLINED { fractions_of(system.index())[k] = Y[k], moles += Y[k] * inverse_weights[k]; });
  if (CONSTANT_VOLUME) moles = ws.exchange.sum(moles);
  if (!leader()) return;
  const double T = launch.T[system.index()] = ws.y0[TEMPERATURE];
  if (CONSTANT_VOLUME) launch.P[system.index()] = system.reactor.held / system.reactor.volume(ws.y0).v * moles * GAS_CONSTANT * T;
}

INLINE void finish(Workspace& ws, const System& system) {
  const bool failed = system.control.failed();
  double* Y = ws.y0;
  each<SPECIES>([&](int k) INLINED { Y[k] *= weights[k]; });
  if (BALANCED) repair(ws, Y, fractions_of(system.index()));
  else team_sync();
  if (launch.diagnostics) {
    const Diagnostics diagnostics = diagnose(ws, system.index(), ws.y0[TEMPERATURE], Y, parked().lowest_y);
    if (leader()) launch.diagnostics[system.index()] = diagnostics;
    if (leader() && !failed) reduce_worst(diagnostics);
  }
  if (launch.overwrite && !failed) store_state(ws, system, Y);
  if (!leader()) return;
  Outcome outcome = system.control;
  if (watching()) {
    const Finding found = launch.findings[system.index()] = parked().tracker.finding();
    if (!failed && is_nan(found.delay)) outcome.status = parked().tracker.status_without_delay();
  }
  launch.outcomes[system.index()] = outcome;
  atomicAdd(&counters.finished, 1u);
}
