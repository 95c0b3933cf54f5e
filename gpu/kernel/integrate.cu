// The whole adaptive integration. Teams take systems from a counter, in one flat loop
// of attempts, so that a team that finishes refills without waiting for its block.
//
// A launch ends when its slice of time is up, a buffer is full, or the host has more systems
// to give. Each team then parks its system, and the next launch goes on.
#include "observe.cuh"

constexpr int PAUSE = -1, UNLOGGED = -2;

// The counter is slow to read, so only some rounds look at it.
INLINE bool must_end(long long deadline, unsigned round) {
  if (round > 0 && clock64() > deadline) return true;
  return launch.more && round % 4 == 3 && team_count() + *(volatile unsigned long long*)&counters.taken >= (unsigned)launch.count;
}

// Gives the next attempt's place in the log, UNLOGGED, or PAUSE if it must wait.
INLINE int reserve_attempt(const System& system, bool late) {
  if (late) return PAUSE;
  if (INTERPOLATES && launch.arcs && counters.arcs == (unsigned)launch.arc_capacity) return PAUSE;
  if (!system.logged) return UNLOGGED;
  const unsigned place = atomicAdd(&counters.logged, 1u);
  return place < (unsigned)launch.log_capacity ? (int)place : PAUSE;
}

// Makes y1 the next y0, with no species below zero, in the next segment of the volume if one has ended.
INLINE void commit(Workspace& ws, System& system) {
  each<SPECIES + 1>([&](int i) INLINED {
    const double y = ws.y1[i];
    ws.y0[i] = i == TEMPERATURE ? y - system.balance.excess : __double2hiint(y) < 0 ? -REBOUND * y : y;
  });
  if constexpr (DRIVEN) {
    const double time = system.control.time;
    int& segment = system.reactor.segment;
    while (time >= launch.segments[segment].end && time < system.until) segment++;
    if (owns(CLOCK)) ws.y0[SIZE - 1] = time - launch.segments[segment].start;
  }
}

// Makes one attempt, and reports whether the system is done.
INLINE bool advance(Workspace& ws, System& system, int log_place) {
  Control& control = system.control;
  const bool records = log_place >= 0 && leader();
  const Energy energy = linearise(ws, system.reactor);
  if (!ISOTHERMAL && !DRIVEN) system.balance.measure(control.steps == 0, energy);
  // Rodas4 needs the weights at y0 only to size its first step.
  const double speed = !RODAS4 || control.step_size == 0 ? weigh(ws, system.atol, system.signal) : 0;
  if (!energy.finite || !(speed < infinity())) {
    control.status = NOT_FINITE;
    if (records) step_log[log_place].system = NO_SYSTEM;
    return true;
  }
  control.plan(DRIVEN ? fmin(system.until, launch.segments[system.reactor.segment].end) : system.until, speed);
  // A team's registers are needed for the attempt.
  if (TEAM > 1 && leader()) *(System*)ws.system = system;
  Estimate estimate = attempt(ws, system.reactor, control.h, system.signal);
  if (TEAM > 1) system = *(System*)ws.system;
  if (!RODAS4) system.atol = estimate.atol;
  estimate.require(ws.y1[TEMPERATURE] > 0);
  const double start = control.time;
  const bool accepted = control.judge(estimate);
  const int* m = estimate.krylov;
  if (records) step_log[log_place] = {start, control.h, estimate.error, system.index(), {m[0], m[1], m[2]}, accepted, 0};
  if (!accepted) return control.stuck();
  const bool done = observe(ws, system, start) || control.time >= system.until;
  commit(ws, system);
  return done || control.stuck();
}

// Reports whether there was a system left to start. The first ones are dealt out over
// the blocks, so that a small batch uses every multiprocessor.
INLINE bool refill(Workspace& ws, System& system, bool first) {
  int index = 0;
  if (leader()) {
    const unsigned long long next = first ? threadIdx.x * gridDim.x + blockIdx.x : team_count() + atomicAdd(&counters.taken, 1ULL);
    index = next < (unsigned long long)launch.count ? (int)next : NO_SYSTEM;
  }
  index = ws.exchange.from_leader(index);
  if (index != NO_SYSTEM) start(ws, system, index);
  return index != NO_SYSTEM;
}

extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS) integrate() {
  with_workspace([](Workspace ws) INLINED {
    const long long deadline = clock64() + launch.slice;
    System system = {false, TEMPERATURE_SIGNAL, launch.until, launch.atol};
    bool busy = resume(ws, system), alive = true;
#pragma unroll 1
    for (unsigned round = 0;; round++) {
      int place = UNLOGGED;
      if (alive && !busy) alive = busy = refill(ws, system, round == 0 && !launch.resumes);
      if (alive) place = ws.exchange.from_leader(leader() ? reserve_attempt(system, must_end(deadline, round)) : 0);
      if (place == PAUSE) park(ws, system), alive = false;
      if (!any_alive(alive)) return;
      if (alive && advance(ws, system, place)) finish(ws, system), busy = false;
    }
  });
}
