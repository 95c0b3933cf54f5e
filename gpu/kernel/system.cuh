// A system in a team, and what the team keeps of it in device memory.
#pragma once
#include "controller.cuh"
#include "ignition.cuh"

struct System {
  bool logged;
  int signal;  // of its event; negative if that is no species
  double until;
  double atol;  // of the last attempt, which the next one's Krylov spaces aim at
  Reactor reactor;
  Controller control;
  double energy;  // at y0

  INLINE int index() const { return reactor.system; }
};

static_assert(sizeof(System) <= 8 * SYSTEM_DOUBLES, "the workspace must hold more");

// What a team keeps in device memory: a suspended system, and all that its observers remember.
struct Saved {
  bool occupied;
  int sampled;  // the samples that have been written
  System system;
  Tracker tracker;
  double lowest_y;
  double limiting, trace, initial[SPECIES];  // of the mixture at t = 0, for its progress
  double y[SIZE];
};
static_assert(sizeof(Saved) <= SAVED_BYTES, "the host must allocate more");

INLINE Saved& saved() { return *(Saved*)((char*)launch.saved + (long long)team_index() * SAVED_BYTES); }
