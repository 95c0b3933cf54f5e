// What passes between the host and the kernel. Go's packages engine, volume, ignition
// and gpu define and describe these types under the same names.
#pragma once
#include "outcome.cuh"
#include "tables.cuh"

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

struct EventResult {
  double delay, first_stage, peak;
};

struct Quantity {
  double coefficient, sign;
  int kind, index, reverse_row, padding;
};

struct StepRecord {
  double t, h, err;
  int system, krylov[3], accepted, padding;
};

struct Interpolant {
  double start, h, end, coefficients[DENSE_ORDER + 1][SIZE], last[SIZE];
};

struct Saved;

// Columns has a pointer for each of Go's engine.Columns, which is null if the job lacks it.
#include "columns.h"

// The arguments of a launch.
struct Launch : Columns {
  const Segment* segments;
  const double *common_factors, *sample_times;
  const Quantity* quantities;
  Interpolant* interpolants;
  Saved* saved;
  double* solver_memory;

  Event event;
  double until, rtol, trace_rtol, temperature_rtol, atol, min_atol, power_floor, fixed_step, undamped_share, max_excess, heat_loss, first_sample;
  long long slice;
  int count, max_steps, overwrite, log_capacity, interpolant_capacity, resumes, more, scaled, samples, quantity_count;
};

extern "C" {
__constant__ Launch launch;
__device__ Counters counters;
__device__ StepRecord step_log[LOG_RECORDS];
}
