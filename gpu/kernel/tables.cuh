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

// What a lane adds to its sum: weight·in[source].
struct alignas(16) Addend {
  double weight;
  int source, padding;

  INLINE double factor() const { return weight; }
  INLINE double operand(const double* in) const { return in[source]; }
};

// The same in one word: the top half of the weight's, and the source's offset in bytes.
struct ShortAddend {
  unsigned word;

  INLINE double factor() const { return __hiloint2double(word & 0xffff0000u, 0); }
  INLINE double operand(const double* in) const { return *(const double*)((const char*)in + (word & 0xffffu)); }
};

// The same for a sweep: matrix[entry]·in[source].
template <class Index>
struct alignas(2 * sizeof(Index)) Product {
  Index entry, source;
};

// Each of width lanes takes depth addends, and then joins the sums of up to group neighbours.
struct alignas(16) Round {
  int first, depth, group, width;
};

// Reads a table that is stored as columns of 16 bytes, so that a warp's loads of
// neighbouring entries coalesce. An unrolled kernel has it as it is.
template <class Entry, int COUNT>
INLINE Entry fetch(const Entry (&table)[COUNT], int i) {
  if constexpr (UNROLLED) {
    return table[i];
  } else {
    struct alignas(16) Piece {
      long long low, high;
    } pieces[sizeof(Entry) / 16];
#pragma unroll
    for (int p = 0; p < (int)sizeof(Entry) / 16; p++) pieces[p] = ((const Piece*)table)[p * COUNT + i];
    Entry entry;
    memcpy(&entry, pieces, sizeof entry);
    return entry;
  }
}

#include "tables.h"

// No reaction changes an inert species, so it is zero in every vector that a step works
// on. An unrolled kernel leaves it out of them.
INLINE bool moves(int i) { return !UNROLLED || i >= SPECIES || net_rounds[i].depth > 0; }

template <class Body>
INLINE void each_moving(const Body& body) {
  each<SIZE>([&](int i) INLINED {
    if (moves(i)) body(i);
  });
}
