// T follows straight segments.
#pragma once
#include "term_isothermal.cuh"

struct TemperatureProfile : Isothermal {
  // Keeps the steps' errors in T from adding up.
  INLINE static void follow(const Reactor& reactor, double time, double* y) {
    const Segment& segment = launch.segments[reactor.segment];
    if (owns(TEMPERATURE)) y[TEMPERATURE] = segment.c[0] + (time - segment.start) * segment.c[1];
  }

  INLINE static void add_rates(Workspace&, const Reactor& reactor, Gas&, double* f) {
    if (owns(TEMPERATURE)) f[TEMPERATURE] = launch.segments[reactor.segment].c[1];
  }
};
