// The inverse of the matrix's tail, or of all of it, which a team holds in registers.
// Its lanes form a grid, and each has every GRID_ROWS-th row and GRID_COLUMNS-th column.
#pragma once
#include "jacobian.cuh"

constexpr int GRID_ROWS = TEAM / GRID_COLUMNS;
constexpr int TILE_ROWS = (TAIL_SIZE + GRID_ROWS - 1) / GRID_ROWS, TILE_COLUMNS = (TAIL_SIZE + GRID_COLUMNS - 1) / GRID_COLUMNS;

// A lane's part of a row or a column of the matrix, in memory. Pairs of its elements
// are neighbours there, so that one instruction loads two.
template <int COUNT, int LANES>
struct Strip {
  static constexpr int DOUBLES = (COUNT + 1) / 2 * 2 * LANES;
  Complex* pairs;

  INLINE Strip(double* memory, int position) : pairs((Complex*)memory + position) {}

  template <class Element>
  INLINE void store(const Element& element) const {
#pragma unroll
    for (int i = 0; i < COUNT; i++) ((volatile double*)&pairs[i / 2 * LANES])[i % 2] = element(i);  // a wide store would need moves
  }

  INLINE double operator[](int i) const {
    if (COUNT % 2 && i == COUNT - 1) return pairs[i / 2 * LANES].re;
    const Complex pair = pairs[i / 2 * LANES];
    return i % 2 ? pair.im : pair.re;
  }
};

using RowStrip = Strip<TILE_COLUMNS, GRID_COLUMNS>;
using ColumnStrip = Strip<TILE_ROWS, GRID_ROWS>;

struct DenseInverse {
  // A whole inverse works on vectors as they are, without the unknown Σ z.
  static constexpr int LENGTH = DENSE ? SIZE : TAIL_SIZE;
  static constexpr int SUMS = TILE_ROWS > 8 ? 16 : TILE_ROWS > 4 ? 8 : 4;
  double tile[TILE_ROWS][TILE_COLUMNS];
  double scale;  // of the row whose sum this lane gets in multiply

  INLINE static int grid_row() { return lane() / GRID_COLUMNS; }
  INLINE static int grid_column() { return lane() % GRID_COLUMNS; }
  INLINE static int summed_row() { return grid_column() / (GRID_COLUMNS / SUMS) * GRID_ROWS + grid_row(); }

  // work holds two pairs of strips, used in turns, and then the pivots' reciprocals.
  INLINE static double* strips(const Workspace& ws, int k) { return ws.work + k % 2 * (RowStrip::DOUBLES + ColumnStrip::DOUBLES); }
  INLINE static double* inverses(const Workspace& ws) { return ws.work + 2 * (RowStrip::DOUBLES + ColumnStrip::DOUBLES); }

  // Holds factor times the inverse, and reports whether an odd number of pivots is positive.
  INLINE bool invert(Workspace& ws, double factor) {
#pragma unroll
    for (int i = 0; i < TILE_ROWS * TILE_COLUMNS; i++) {
      unsigned offset = tile_offsets[(SHORT_OFFSETS ? i / 2 : i) * TEAM + lane()];
      if (SHORT_OFFSETS) offset = i % 2 ? offset >> 16 : offset & 0xffff;
      tile[i / TILE_COLUMNS][i % TILE_COLUMNS] = *(const double*)((const char*)ws.invA + offset);
    }
    team_sync();
    int signs = 0;
    Update update = {};
    spell_out<0, TILE_ROWS>([&](int a) INLINED {
#pragma unroll 1
      for (int k = a * GRID_ROWS; k < min((a + 1) * GRID_ROWS, TAIL_SIZE); k++) {
        signs ^= ~__double2hiint(eliminate(ws, update, k, a, a * GRID_ROWS / GRID_COLUMNS));
      }
    });
    subtract(update, [](int, int) { return true; });
    finish_inverse(ws, factor);
    return signs < 0;
  }

  // The change of rank one that a pivot makes.
  struct Update {
    double multiple[TILE_ROWS], scaled[TILE_COLUMNS];
  };

  template <class Which>
  INLINE void subtract(const Update& update, const Which& which) {
#pragma unroll
    for (int i = 0; i < TILE_ROWS; i++) {
#pragma unroll
      for (int j = 0; j < TILE_COLUMNS; j++) {
        if (which(i, j)) tile[i][j] -= update.multiple[i] * update.scaled[j];
      }
    }
  }

  // One step of Gauss–Jordan elimination in place, on the pivot k, which is at (a, b) in its
  // lane's tile. It makes the last pivot's update, mostly while this one is on its way, and
  // leaves its own. It returns the pivot. The pivot's row and column are still to be scaled,
  // by its reciprocal and by minus that, which no later step needs.
  INLINE double eliminate(Workspace& ws, Update& update, int k, int a, int b) {
    const RowStrip row(strips(ws, k), grid_column());
    const ColumnStrip column(strips(ws, k) + RowStrip::DOUBLES, grid_row());
    const bool in_row = grid_row() == k % GRID_ROWS, in_column = grid_column() == k % GRID_COLUMNS;
    subtract(update, [&](int i, int j) INLINED { return i == a || j == b; });
    if (in_row) row.store([&](int j) INLINED { return tile[a][j]; });
    if (in_column) column.store([&](int i) INLINED { return tile[i][b]; });
    team_sync();
    const double pivot = strips(ws, k)[(b / 2 * GRID_COLUMNS + k % GRID_COLUMNS) * 2 + b % 2], inverse = reciprocal(pivot);
    subtract(update, [&](int i, int j) INLINED { return i != a && j != b; });
#pragma unroll
    for (int j = 0; j < TILE_COLUMNS; j++) update.scaled[j] = row[j] * (j == b && in_column ? 0 : inverse);
#pragma unroll
    for (int i = 0; i < TILE_ROWS; i++) update.multiple[i] = i == a && in_row ? 0 : column[i];
    if (in_row && in_column) tile[a][b] = -pivot;
    if (leader()) inverses(ws)[k] = inverse;
    return pivot;
  }

  // Scales the columns, and multiplies a whole inverse by E from the right.
  INLINE void finish_inverse(Workspace& ws, double factor) {
    constexpr int HEATED = DENSE ? TEMPERATURE : 0;
    const ColumnStrip column(strips(ws, TAIL_SIZE) + RowStrip::DOUBLES, grid_row());
    if (DENSE && grid_column() == HEATED % GRID_COLUMNS) column.store([&](int i) INLINED { return tile[i][HEATED / GRID_COLUMNS]; });
    team_sync();
#pragma unroll
    for (int b = 0; b < TILE_COLUMNS; b++) {
      const int j = b * GRID_COLUMNS + grid_column();
      const double own = j < LENGTH ? inverses(ws)[j] : 0, heated = j < HEATED ? ws.heating[j] * inverses(ws)[HEATED] : 0;
#pragma unroll
      for (int a = 0; a < TILE_ROWS; a++) tile[a][b] = DENSE ? tile[a][b] * own + column[a] * heated : tile[a][b] * own;
    }
    scale = -factor * inverses(ws)[min(summed_row(), LENGTH - 1)];
    team_sync();
  }

  // Multiplies in by what is held; in place if there is a head. It ends with a barrier.
  INLINE void multiply(double* out, const double* in) const {
    double sums[SUMS] = {};
#pragma unroll
    for (int b = 0; b < TILE_COLUMNS; b++) {
      const int j = b * GRID_COLUMNS + grid_column();
      const double x = j < LENGTH ? in[j] : 0;
#pragma unroll
      for (int a = 0; a < TILE_ROWS; a++) sums[a] += tile[a][b] * x;
    }
    const double sum = fold<SUMS, GRID_COLUMNS>(sums);
    const int i = summed_row();
    if (!DENSE) team_sync();
    if (i < LENGTH && grid_column() % (GRID_COLUMNS / SUMS) == 0) out[i] = scale * sum;
    team_sync();
  }
};
