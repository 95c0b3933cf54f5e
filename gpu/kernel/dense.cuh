// Solves with I − A/shift through its inverse, which the team holds in registers.
// Its lanes form a grid, and each has every GRID_ROWS-th row and GRID_COLUMNS-th column.
#pragma once
#include "jacobian.cuh"

constexpr int GRID_ROWS = TEAM / GRID_COLUMNS;
constexpr int TILE_ROWS = (UNKNOWNS + GRID_ROWS - 1) / GRID_ROWS, TILE_COLUMNS = (UNKNOWNS + GRID_COLUMNS - 1) / GRID_COLUMNS;

struct Resolvent {
  double tile[TILE_ROWS][TILE_COLUMNS], shift;

  INLINE static int grid_row() { return lane() / GRID_COLUMNS; }
  INLINE static int grid_column() { return lane() % GRID_COLUMNS; }

  // Reports whether the determinant shows a real eigenvalue beyond the shift.
  INLINE bool factor(Workspace& ws, double new_shift) {
    subtract_shift(ws, shift = new_shift);
#pragma unroll
    for (int a = 0; a < TILE_ROWS; a++) {
#pragma unroll
      for (int b = 0; b < TILE_COLUMNS; b++) {
        int at = tile_entries[(a * TILE_COLUMNS + b) * TEAM + lane()];
        tile[a][b] = at < MATRIX_ENTRIES ? ws.invA[at] : 0;
      }
    }
    bool beyond = false;
    spell_out<0, TILE_ROWS>([&](int a) INLINED {
#pragma unroll 1
      for (int k = a * GRID_ROWS; k < min((a + 1) * GRID_ROWS, UNKNOWNS); k++) {
        beyond ^= eliminate(ws, k, a, a * GRID_ROWS / GRID_COLUMNS) > 0;
      }
    });
    return beyond;
  }

  // One step of Gauss–Jordan elimination in place, on the pivot k, which is at (a, b)
  // in its lane's tile. With the pivot's row and column taken out, and 1 and −1 in its
  // place there, one update serves all entries. It returns the pivot.
  INLINE double eliminate(Workspace& ws, int k, int a, int b) {
    double* row = ws.work + k % 2 * PIVOT_BUFFER;
    double* column = row + TILE_COLUMNS * GRID_COLUMNS;
    double* pivot = column + TILE_ROWS * GRID_ROWS;
    const bool in_row = grid_row() == k % GRID_ROWS, in_column = grid_column() == k % GRID_COLUMNS;
    if (in_row && in_column) *pivot = tile[a][b], tile[a][b] = 1;
    if (in_row) {
#pragma unroll
      for (int j = 0; j < TILE_COLUMNS; j++) row[j * GRID_COLUMNS + grid_column()] = tile[a][j], tile[a][j] = 0;
      if (in_column) tile[a][b] = -1;
    }
    if (in_column) {
#pragma unroll
      for (int i = 0; i < TILE_ROWS; i++) column[i * GRID_ROWS + grid_row()] = tile[i][b], tile[i][b] = 0;
    }
    team_sync();
    const double value = *pivot, inverse = reciprocal(value);
    double scaled[TILE_COLUMNS];
#pragma unroll
    for (int j = 0; j < TILE_COLUMNS; j++) scaled[j] = row[j * GRID_COLUMNS + grid_column()] * inverse;
#pragma unroll
    for (int i = 0; i < TILE_ROWS; i++) {
      const double multiple = column[i * GRID_ROWS + grid_row()];
#pragma unroll
      for (int j = 0; j < TILE_COLUMNS; j++) tile[i][j] -= multiple * scaled[j];
    }
    return value;
  }

  // out = (I − A/shift)⁻¹ in. It ends with a barrier.
  INLINE void apply(Workspace&, double* out, const double* in) const {
    constexpr int SUMS = TILE_ROWS > 8 ? 16 : TILE_ROWS > 4 ? 8 : 4;
    double sums[SUMS] = {};
#pragma unroll
    for (int b = 0; b < TILE_COLUMNS; b++) {
      const int j = b * GRID_COLUMNS + grid_column();
      const double x = j < SIZE ? in[j] : 0;
#pragma unroll
      for (int a = 0; a < TILE_ROWS; a++) sums[a] += tile[a][b] * x;
    }
    const double sum = fold<SUMS, GRID_COLUMNS>(sums);
    const int i = grid_column() / (GRID_COLUMNS / SUMS) * GRID_ROWS + grid_row();
    if (i < SIZE && grid_column() % (GRID_COLUMNS / SUMS) == 0) out[i] = -shift * sum;
    team_sync();
  }
};
