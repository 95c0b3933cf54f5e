// Records every attempt of the systems that are logged. Unlike other observers, the log sees
// rejected attempts too, and each must have its place before it begins.
#pragma once
#include "system.cuh"

constexpr int PAUSE = -1, UNLOGGED = -2;

// Gives the next attempt's place in the log, UNLOGGED, or PAUSE if the log is full. Only the leader calls it.
INLINE int reserve_record(const System& system) {
  if (!system.logged) return UNLOGGED;
  const unsigned place = atomicAdd(&counters.logged, 1u);
  return place < (unsigned)launch.log_capacity ? (int)place : PAUSE;
}

INLINE void cancel_record(int place) {
  if (place >= 0 && leader()) step_log[place].system = NO_SYSTEM;
}

INLINE void record(int place, const System& system, double start, const StepResult& result, bool accepted) {
  const int* m = result.krylov;
  if (place >= 0 && leader()) step_log[place] = {start, system.control.h, result.error, system.index(), {m[0], m[1], m[2]}, accepted, 0};
}
