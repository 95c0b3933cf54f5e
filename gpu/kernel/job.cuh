// What passes between the host and the kernel. Go's packages job, volume, ignition
// and gpu define and describe these types under the same names.
#pragma once
#include "tables.cuh"

struct Outcome {
  int status, steps, rejected, krylov[3];
  double time, step_size;
};

struct Diagnostics {
  double element_drift, energy_drift, lowest_y;
};

struct Segment {
  double start, end, c[4];
};

struct Event {
  int kind, signal;
  double rise;
};

struct Target {
  Event event;
  double level, until;
};

struct Multiplier {
  long long reaction;
  double factor;
};

struct Finding {
  double delay, first_stage, peak;
};

struct StepRecord {
  double t, h, err;
  int system, krylov[3], accepted, padding;
};

struct Arc {
  double start, h, end, cubic[4][SIZE], last[SIZE];
};

struct Parked;

// The arguments of a launch. An array that the job does not use is null.
struct Launch {
  double *T, *P, *Y;
  const Segment* segments;
  const int* first_segment;
  const double* common_factors;
  const Multiplier* multipliers;
  const double *factors, *step_sizes;
  const Target* targets;
  const unsigned char* logged;
  Outcome* outcomes;
  Finding* findings;
  Diagnostics* diagnostics;
  Arc* arcs;
  Parked* parked;
  double* solver_memory;

  Event event;
  double until, rtol, trace_rtol, temperature_rtol, atol, least_atol, power_floor, fixed_step;
  long long slice;
  int count, max_steps, overwrite, log_capacity, arc_capacity, resumes, more, padding, scaled, reactions;
};

struct Counters {
  unsigned long long taken, unsettled, worst[3];
  unsigned finished, logged, arcs, padding;
};

extern "C" {
__constant__ Launch launch;
__device__ Counters counters;
__device__ StepRecord step_log[LOG_RECORDS];
}
