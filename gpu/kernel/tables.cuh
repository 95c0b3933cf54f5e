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

// A plain Row with at most two molecules on a side, each side in a word.
struct alignas(16) Pair {
  Arrhenius rate;
  unsigned reactants, products;
};

struct RowSource {
  int reaction;
  Span partials;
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
  double log_pressure, log_A, b, Ta;
  Span rates;
  double padding;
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

struct Probe {
  double shift, growth_limit;
};

// What a lane adds to its sum: weight·in[source].
struct alignas(16) Addend {
  double weight;
  int source, padding;

  INLINE double factor() const { return weight; }
  template <class Array>
  INLINE double operand(const Array& in, int offset) const { return in[source + offset]; }
};

// The same in one word: the source's offset in bytes, and below it the top half of the weight's.
struct ShortAddend {
  unsigned word;

  INLINE double factor() const { return __hiloint2double(word << 16, 0); }
  INLINE double operand(const double* in, int offset) const { return *(const double*)((const char*)(in + offset) + (word >> 16)); }
};

template <class Element>
struct alignas(16) Four {
  Element elements[4];
};

// What a lane of a stream does with its sum after a slice.
struct alignas(8) SliceControl {
  unsigned target, flags;
};

// A step of an unrolled elimination: its target loses matrix[entry]·in[source].
struct Operation {
  int target, entry, source;
};

// Each lane takes depth addends, and then joins the sums of up to group neighbours.
struct Round {
  int first, depth, group;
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
INLINE bool is_active(int i) { return !UNROLLED || active_places[i] >= 0; }

template <class Body>
INLINE void each_active(const Body& body) {
  each<SIZE, ROUNDS_AT_ONCE>([&](int i) INLINED {
    if (is_active(i)) body(i);
  });
}
