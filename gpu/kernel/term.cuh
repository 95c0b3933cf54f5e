// What the terms of a reactor work on. The state is z = Y/W, T, and a clock if a term needs one.
#pragma once
#include "thermo.cuh"
#include "workspace.cuh"

constexpr int TEMPERATURE = SPECIES, CLOCK = SPECIES + 1, MOLES = SIZE, UNKNOWNS = SIZE + 1;

// What e and c have beyond u/RT and cv/R: they are h/RT and cp/R at constant pressure.
constexpr double FLOW_WORK = ISOBARIC ? 1 : 0;

// Where an entry on the diagonal or in the border of the Jacobian is kept; Go's matrix.go
// places the others after these.
INLINE constexpr int entry(int row, int column) {
  if (row >= SPECIES) return (BORDER + 1) * SPECIES + (row - SPECIES) * UNKNOWNS + column;
  return (column >= SPECIES ? column - SPECIES + 1 : 0) * SPECIES + row;
}

// Takes shift·E from the first rows of the matrix; jacobian.cuh describes E.
template <int COUNT>
INLINE void subtract_diagonal(Workspace& ws, double shift) {
  each<COUNT>([&](int i) INLINED {
    ws.invA[entry(i, i)] -= shift;
    if (i < SPECIES) ws.invA[entry(TEMPERATURE, i)] -= shift * ws.heating[i];
  });
}

// V/V0 and its derivatives by time.
struct Volume {
  double v, slope, curvature, third;
};

struct Reactor {
  double held;  // P/R at constant pressure, and the density at t = 0 otherwise
  int segment, system;
  bool overdrawn;  // a drained species has been negative

  INLINE double source(int k) const { return HAS_SOURCES && launch.sources ? launch.sources[(long long)system * SPECIES + k] : 0; }
  INLINE bool is_drained(int i) const { return HAS_SOURCES && i < SPECIES && source(i) < 0; }
  INLINE bool may_be_negative(int i) const { return (HAS_SOURCES && i < SPECIES && overdrawn) || is_drained(i); }

  // No step crosses the end of a segment of the path.
  INLINE double next_stop(double until) const { return HAS_PATH ? fmin(until, launch.segments[segment].end) : until; }

  // The volume that is imposed at a state.
  INLINE Volume volume(const double* y) const {
    if constexpr (!DRIVEN) return {1, 0, 0, 0};
    const double *c = launch.segments[segment].c, t = y[SIZE - 1];
    return {c[0] + t * (c[1] + t * (c[2] + t * c[3])), c[1] + t * (2 * c[2] + 3 * t * c[3]), 2 * c[2] + 6 * t * c[3], 6 * c[3]};
  }
};

// Derivatives by the unknowns after the species. To add −0.0, unlike 0, takes no instruction.
struct Slopes {
  double by_T = -0.0, by_clock = -0.0, by_moles = -0.0;

  INLINE void add(double factor, const Slopes& other) {
    by_T += factor * other.by_T, by_clock += factor * other.by_clock, by_moles += factor * other.by_moles;
  }
};

// The gas at the state that is being evaluated.
struct Gas {
  Temperature t;
  double density, inverse_density;
  double moles, inverse_moles, total;  // moles is Σ z, and total the concentration
  double expansion;                    // V′/V
  double loss = -0.0;                  // the heat and work that it gives off, over R T and per mass
  Slopes loss_slopes;                  // of T·loss
  Slopes log_density_slopes;           // only for the Jacobian
  int system;

  // The chemistry sets these: Σ e z′ and 1/Σ z c.
  double reaction_heat, inverse_capacity;
  // The energy equation sets these: T′ and, with the Jacobian, T Σ z e.
  double temperature_rate, energy;
};

// One part of a reactor's equations. A term hides the functions that it has a use for.
struct ReactorTerm {
  // Takes a system at t = 0, whose Σ z is moles.
  INLINE static void start(Reactor& reactor, double T, double moles) {}
  // Sets what the path fixes of y, after each accepted step that ends at a time.
  INLINE static void follow(const Reactor& reactor, double time, double* y) {}
  // Sets what the term fixes of the gas at y, such as its inverse density, before the chemistry.
  INLINE static void set_gas(Gas& gas, const Reactor& reactor, const double* y) {}
  // Adds to the slopes of a rate what comes through the density, from its derivative by ln ρ.
  INLINE static void chain_density(const Gas& gas, double by_density, Slopes& slopes) {}
  // Adds the term's part to f. Only its owner may write an element, and a barrier must follow those of the species.
  INLINE static void add_rates(Workspace& ws, const Reactor& reactor, Gas& gas, double* f) {}
  // Adds its part to the Jacobian at y0.
  INLINE static void add_jacobian(Workspace& ws, const Reactor& reactor, Gas& gas) {}
};
