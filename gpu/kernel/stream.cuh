// Runs the long sparse sums that Go's stream.go has cut into slices. Each warp reads its own
// slices ahead, since it would otherwise spend most of its time waiting for them.
#pragma once
#include "gather.cuh"
#include "tensor.cuh"

enum Program { FORWARD_SUBSTITUTION, BACKWARD_SUBSTITUTION, FACTORISATION, NET_SUMS, JACOBIAN_SUMS };

// Loads what is read only once, and so should be the first to leave the cache.
template <class Value>
INLINE Value load_once(const Value* address) {
#ifdef __CUDA_ARCH__
  const uint4 words = __ldcs((const uint4*)address);
  Value value;
  memcpy(&value, &words, sizeof value);
  return value;
#else
  return *address;
#endif
}

// A lane's four products of a slice, factors[entry]·in[source]. Short indices go two to a word.
struct Products {
  static constexpr int PIECES = SHORT_INDICES ? 1 : 2;
  Four<unsigned> pieces[PIECES];

  // own counts the lanes of all slices.
  INLINE static Products load(int own) {
    Products products;
    static_for<0, PIECES>([&](int i) INLINED { products.pieces[i] = load_once(slice_products + own * PIECES + i); });
    return products;
  }

  INLINE unsigned entry(int i) const { return SHORT_INDICES ? pieces[0].elements[i] >> 16 : pieces[PIECES - 1].elements[i]; }
  INLINE unsigned source(int i) const { return SHORT_INDICES ? pieces[0].elements[i] & 0xffff : pieces[0].elements[i]; }
};

// A lane's part of a slice. A substitution has its factors too.
struct Slice {
  Products products;
  Fragment factors[2];
  SliceControl control;
};

// The lanes of all slices that a lane has in a program, WIDTH apart.
INLINE Span own_slices(int program) {
  const int* starts = stream_starts + program * (WARPS + 1) + warp_index();
  return {starts[0] * WIDTH + lane() % WIDTH, starts[1] * WIDTH};
}

template <bool WITH_FACTORS>
struct Stream {
  const Fragment* factors;
  Span own;
  Slice ahead[SLICES_AHEAD];

  // Starts to read a program.
  INLINE explicit Stream(Program program, const double* packed = nullptr) : factors((const Fragment*)packed), own(own_slices(program)) {
    read_ahead();
  }

  // A warp can only wait for all its loads together, so it reads a batch while it works on the one before.
  // The tables are padded, so this needs no branch. One would make the compiler copy what it loads, and so wait for it.
  INLINE void read_ahead() {
    static_for<0, SLICES_AHEAD>([&](int i) INLINED {
      const int place = own.first + i * WIDTH;
      ahead[i].products = Products::load(place), ahead[i].control = slice_controls[place];
      if constexpr (WITH_FACTORS) ahead[i].factors[0] = load_once(factors + place), ahead[i].factors[1] = load_once(factors + FACTOR_PAIRS + place);
    });
  }

  // Calls add(slice, sums) for each slice, and emit(target, sums, flags) in one lane for each whole sum.
  template <int CHANNELS, class Add, class Emit>
  INLINE void run(const Add& add, const Emit& emit) {
    PartialSum<CHANNELS> sum;
#pragma unroll 1
    for (int rounds = (own.end - own.first + WIDTH - 1) / (SLICES_AHEAD * WIDTH); rounds > 0; rounds--) {
      Slice now[SLICES_AHEAD];
      static_for<0, SLICES_AHEAD>([&](int i) INLINED { now[i] = ahead[i]; });
      own.first += SLICES_AHEAD * WIDTH;
      read_ahead();
      static_for<0, SLICES_AHEAD>([&](int i) INLINED {
        const unsigned flags = now[i].control.flags;
        if (flags & SLICE_ADDS) add(now[i], sum.sums);
        if (flags & SLICE_ENDS) {
          sum.target = now[i].control.target;
          sum.join_neighbours(flags & 0xff);
          if (sum.has_target()) emit(sum.place(), sum.sums, flags);
          sum = PartialSum<CHANNELS>();
        }
#pragma unroll 1
        for (int barriers = flags / SLICE_BARRIER; barriers > 0; barriers--) team_sync_apart();
      });
    }
  }
};

// As gather, for a program of weighted sums.
template <int CHANNELS, int STRIDE, class Emit>
INLINE void stream_sums(Program program, const double* in, const Emit& emit) {
  auto add = [&](const Slice& slice, double* sums) INLINED {
    static_for<0, 4 * CHANNELS>([&](int i) INLINED {
      sums[i / 4] += stream_weights[slice.products.entry(i % 4)] * in[i / 4 * STRIDE + slice.products.source(i % 4)];
    });
  };
  Stream<false>(program).run<CHANNELS>(add, [&](int target, const double* sums, unsigned) INLINED { emit(target, sums); });
}
