// The types of the mechanism's tables, which Go's packages kinetics, phi and gpu
// define and describe under the same names. tables.h declares the tables.
#pragma once
#include "arithmetic.cuh"

struct Arrhenius {
  double A, b, Ta;
};

struct Span {
  int first, end;
};

struct alignas(16) Term {
  double value;
  int index, padding;
};

struct alignas(16) Fit {
  double t_max, a[9];
};

struct alignas(16) Row {
  Arrhenius rate;
  unsigned short reactants[SLOTS], products[SLOTS];
  int reversible, extra, first_partial;
};

struct Rate {
  int form, index;
};

struct alignas(16) Extra {
  double default_efficiency;
  Rate rate;
  Span efficiencies, burke, forward, reverse, net;
  int power_law, padding;
};

struct alignas(16) Falloff {
  Arrhenius low, high;
  double parameters[5];
  int broadening, activated;
};

struct alignas(16) PlogLevel {
  double log_pressure;
  Span rates;
};

struct Chebyshev {
  double t_scale, t_shift, p_scale, p_shift;
  Span coefficients;
  int columns, padding;
};

struct BurkeCollider {
  Arrhenius efficiency;
  Rate rate;
  int species, padding;
};

struct Pole {
  Complex shift, weight, error[SAMPLES];
};

// One instruction of a program: add weight·in[source] to the running sum and,
// unless target is NO_TARGET, store the sum there and start anew.
template <class Weight, class Index>
struct alignas(sizeof(Weight) + 2 * sizeof(Index)) Addend {
  static constexpr Index NO_TARGET = Index(-1);
  Weight weight;
  Index source, target;
};

// The same with matrix[entry] as the weight; the sum is subtracted from its target.
template <class Index>
struct alignas(4 * sizeof(Index)) Product {
  static constexpr Index NO_TARGET = Index(-1);
  Index entry, source, target, padding;
};

// The instructions between two barriers: depth for each of width lanes, interleaved.
struct alignas(16) Stage {
  int first, width, depth, padding;
};

#include "tables.h"
