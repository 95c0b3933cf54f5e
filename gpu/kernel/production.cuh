// Evaluates all rows, and sums them into each species' net production.
#pragma once
#include "gather.cuh"
#if !UNROLLED
#include "stream.cuh"
#endif
#include "mass_action.cuh"

// The twin of Go's Job.Factor.
INLINE double multiplier(int system, int reaction) {
  double factor = launch.common_factors ? launch.common_factors[reaction] : 1;
  if (launch.multipliers && launch.multipliers[system].reaction == reaction) factor *= launch.multipliers[system].factor;
  return launch.factors ? factor * launch.factors[(long long)system * REACTIONS + reaction] : factor;
}

// Multiplies what a row has stored by its reaction's factor.
template <int CHANNELS>
INLINE void scale_row(Workspace& ws, const Gas& gas, int i) {
  const RowSource source = row_sources[i];
  const double factor = multiplier(gas.system, source.reaction);
#pragma unroll
  for (int c = 0; c < CHANNELS; c++) ws.progress(CHANNELS > 1)[c * ROWS + i] *= factor;
  if (CHANNELS == 1) return;
  UNROLL_TABLE
  for (int p = source.partials.first; p < source.partials.end; p++) ws.partial(p) *= factor;
}

#if UNROLLED

// Adds each row to the sums at once, so that it needs no register meanwhile.
template <int CHANNELS, class Emit>
INLINE void sum_rows(Workspace& ws, const Gas& gas, const Emit& emit) {
  double sums[SPECIES][CHANNELS];
  each<SPECIES * CHANNELS>([&](int i) INLINED { sums[i / CHANNELS][i % CHANNELS] = -0.0; });
  each<ROWS>([&](auto known) INLINED {
    constexpr int i = decltype(known)::value;
    evaluate_row<(CHANNELS > 1), i < PRESSURE_ROWS ? ANYTHING : i < EXTRAS ? COLLIDER : ARRHENIUS>(ws, gas, i, rows[i]);
    if constexpr (SCALABLE) scale_row<CHANNELS>(ws, gas, i);
    static_for<net_rounds[i].first, net_rounds[i].first + net_rounds[i].depth>([&](int j) INLINED {
#pragma unroll
      for (int c = 0; c < CHANNELS; c++) sums[net_addends[j].source][c] += net_addends[j].weight * ws.progress(CHANNELS > 1)[c * ROWS + i];
    });
  });
  each<SPECIES>([&](int k) INLINED { emit(k, sums[k]); });
}

#else

// The lane's first row of its warp's span.
INLINE Span own_rows(const int* firsts) { return {firsts[lane() / WARP] + lane() % WARP, firsts[lane() / WARP + 1]}; }

// Each row is fetched while the one before is evaluated.
template <bool DERIVATIVES, RowKind KIND>
INLINE void evaluate_plain_rows(Workspace& ws, const Gas& gas, Span own) {
  if (own.first >= own.end) return;
  Row next = fetch(rows, own.first);
#pragma unroll 1
  for (int i = own.first; i < own.end; i += WIDTH) {
    const Row row = next;
    next = fetch(rows, min(i + WIDTH, ROWS - 1));
    evaluate_row<DERIVATIVES, KIND>(ws, gas, i, row);
  }
}

// A lane takes several pairs at once, so that their waits overlap. Those after the last row do no harm.
INLINE void evaluate_pairs(Workspace& ws, const Gas& gas, Span own) {
#pragma unroll 1
  for (int first = own.first; first < own.end; first += PAIRS_AT_ONCE * WIDTH) {
    Pair taken[PAIRS_AT_ONCE];
    double powers[PAIRS_AT_ONCE], actions[PAIRS_AT_ONCE];
    static_for<0, PAIRS_AT_ONCE>([&](int j) INLINED { taken[j] = fetch(pairs, first + j * WIDTH - FIRST_PAIR); });
    static_for<0, PAIRS_AT_ONCE>([&](int j) INLINED { powers[j] = exponent_of(taken[j].rate, gas.t); });
    static_for<0, PAIRS_AT_ONCE>([&](int j) INLINED { actions[j] = taken[j].rate.A * mass_action_of(ws, taken[j]); });
    two_to_the(powers);
    static_for<0, PAIRS_AT_ONCE>([&](int j) INLINED { ws.progress(false)[first + j * WIDTH] = powers[j] * actions[j]; });
  }
}

// The rows that need an Extra go round the team. The plain ones are then shared out
// so that every warp has about the same work.
template <bool DERIVATIVES>
INLINE void evaluate_rows(Workspace& ws, const Gas& gas) {
  each<EXTRAS>([&](int i) INLINED {
    Row row = fetch(rows, i);
    row.extra = i;  // as it is, but known before it has arrived
    evaluate_row<DERIVATIVES, ANYTHING>(ws, gas, i, row);
  });
  evaluate_plain_rows<DERIVATIVES, ARRHENIUS>(ws, gas, own_rows(first_triples));
  if constexpr (DERIVATIVES) evaluate_plain_rows<true, PAIR>(ws, gas, own_rows(first_derived_pairs));
  else evaluate_pairs(ws, gas, own_rows(first_pairs));
  team_sync();
}

template <int CHANNELS, class Emit>
INLINE void sum_rows(Workspace& ws, const Gas& gas, const Emit& emit) {
  evaluate_rows<(CHANNELS > 1)>(ws, gas);
  if (SCALABLE && launch.scaled) {
    each<ROWS>([&](int i) INLINED { scale_row<CHANNELS>(ws, gas, i); });
    team_sync();
  }
  if constexpr (NET_ROUNDS > 0) gather<NET_ROUNDS, CHANNELS, ROWS>(net_rounds, net_addends, net_targets, ws.progress(CHANNELS > 1), emit);
  else stream_sums<CHANNELS, ROWS>(NET_SUMS, ws.progress(CHANNELS > 1), emit);
}

#endif

// Calls emit(species, sums) with its net production and, with DERIVATIVES, its border.
template <bool DERIVATIVES, class Emit>
INLINE void production_rates(Workspace& ws, const Gas& gas, const Emit& emit) {
  sum_rows<DERIVATIVES ? 1 + BORDER : 1>(ws, gas, emit);
}
