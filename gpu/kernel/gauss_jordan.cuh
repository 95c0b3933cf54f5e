// Inverts a Tile in place, by Gauss–Jordan elimination without exchanges.
//
// A step takes some pivots, whose square of the matrix is D. X is their columns with −I in D's
// place, and Y their rows with I there. Those are cleared, and the matrix loses X D⁻¹ Y.
#pragma once
#include "arithmetic.cuh"
#include "tile.cuh"

constexpr int PIVOTS_AT_ONCE = TENSOR_CORES ? 4 : 1;

// D and Y on their way to all the lanes. Steps use two of these in turns.
struct Panel {
  Fragment square[4][2], rows[TILE_COLUMNS][16];

  // Keeps both the writers and the readers out of each other's banks.
  INLINE Fragment& of(int b, int row, int pair) { return rows[b][4 * pair + (row ^ (pair & 2))]; }
};

// Sets X and the panel for the pivots from row first on. They are in the first column of blocks,
// and in a warp's first row. It ends with a barrier.
INLINE void take_pivots(Tile& tile, int first, int half, double (&x)[TILE_ROWS], Panel& panel) {
  const int i = lane() / 4 % 4, j = lane() % 4;
  const bool in_column = j / PIVOTS_AT_ONCE == first % 4 / PIVOTS_AT_ONCE;
#pragma unroll
  for (int a = 0; a < TILE_ROWS; a++) {
    double& element = tile.blocks[0][a].at[half];
    x[a] = TENSOR_CORES ? element : __shfl_sync(WHOLE_WARP, element, first % 4, 4);
    if (in_column) element = 0;
  }
  if (Tile::row(0) / PIVOTS_AT_ONCE == first / PIVOTS_AT_ONCE) {
    if (in_column) panel.square[i][j / 2].at[j % 2] = x[0], tile.blocks[0][0].at[half] = i == j;
    x[0] = i == j || !TENSOR_CORES ? -1 : 0;
#pragma unroll
    for (int b = 0; b < TILE_COLUMNS; b++) panel.of(b, i, j) = tile.blocks[b][0], tile.blocks[b][0] = {};
  }
  team_sync();
}

// Subtracts X D⁻¹ Y for the one pivot in row i of the panel. The result is negative if that is positive.
INLINE int eliminate_one(Tile& tile, int i, const double (&x)[TILE_ROWS], Panel& panel) {
  const double inverse = reciprocal(panel.square[i][i / 2].at[i % 2]);
  tile.each_element([&](double& element, int a, int b, int half) INLINED {
    const Fragment y = panel.of(b, i, lane() % 4);
    element -= x[a] * inverse * y.at[half];
  });
  return ~__double2hiint(inverse);
}

// The lane's elements of −U⁻¹ and of L⁻ᵀ as a B operand, with every column twice, where D = L U.
struct InverseFactors {
  double upper = 0, lower = 0;
  int signs = 0;  // negative if an odd number of pivots is positive
};

// Every lane factors all of D, which is quicker than to pass the parts around. The second pivot
// of a pair comes from their determinant, so that its reciprocal need not wait for the first's.
INLINE InverseFactors invert_factors(const Panel& panel) {
  double d[4][4], upper[4], lower[4], inverses[4];
#pragma unroll
  for (int i = 0; i < 4; i++) {
    const Fragment left = panel.square[i][0], right = panel.square[i][1];
    d[i][0] = left.at[0], d[i][1] = left.at[1], d[i][2] = right.at[0], d[i][3] = right.at[1];
    lower[i] = i == lane() % 4, upper[i] = -lower[i];
  }
  InverseFactors factors;
#pragma unroll
  for (int p = 0; p < 4; p++) {
    if (p % 2 == 0) {
      const double determinant = d[p][p] * d[p + 1][p + 1] - d[p + 1][p] * d[p][p + 1];
      inverses[p] = reciprocal(d[p][p]), inverses[p + 1] = d[p][p] * reciprocal(determinant);
      factors.signs ^= __double2hiint(determinant);
    }
    upper[p] *= inverses[p];
    if (p <= lane() % WARP / 8) factors.upper = upper[p], factors.lower = lower[p];
#pragma unroll
    for (int i = p + 1; i < 4; i++) {
      const double multiple = d[i][p] * inverses[p];
      upper[i] -= upper[p] * d[p][i], lower[i] -= lower[p] * multiple;
#pragma unroll
      for (int j = p + 1; j < 4; j++) d[i][j] -= multiple * d[p][j];
    }
  }
  return factors;
}

// The same for four, as (X U⁻¹)(L⁻¹ Y). D⁻¹ itself would square the rounding error where
// a fast reaction makes D nearly singular.
INLINE int eliminate_four(Tile& tile, const double (&x)[TILE_ROWS], Panel& panel) {
  const InverseFactors factors = invert_factors(panel);
  double y[TILE_COLUMNS], multiples[TILE_ROWS];
#pragma unroll
  for (int b = 0; b < TILE_COLUMNS; b++) y[b] = panel.of(b, lane() % 4, lane() % WARP / 8).at[lane() / 4 % 2];
  Fragment left[TILE_ROWS] = {}, right[TILE_COLUMNS] = {};
  add_products(left, x, factors.upper);
  add_products(right, y, factors.lower);
#pragma unroll
  for (int a = 0; a < TILE_ROWS; a++) multiples[a] = left[a].at[0];
#pragma unroll
  for (int b = 0; b < TILE_COLUMNS; b++) add_products(tile.blocks[b], multiples, right[b].at[0]);
  return factors.signs;
}

// Takes the eight pivots of a warp's first block.
INLINE int eliminate_block(Tile& tile, int warp, Panel* panels) {
  int signs = 0;
  static_for<0, 2>([&](int half) INLINED {
#pragma unroll 1
    for (int taken = 0; taken < 4; taken += PIVOTS_AT_ONCE) {
      Panel& panel = panels[TENSOR_CORES ? half : taken % 2];
      double x[TILE_ROWS];
      take_pivots(tile, 8 * warp + 4 * half + taken, half, x, panel);
      signs ^= TENSOR_CORES ? eliminate_four(tile, x, panel) : eliminate_one(tile, taken, x, panel);
    }
  });
  return signs;
}

// Reports whether an odd number of pivots is positive. The tile makes a whole turn either way,
// so that the pivots are always in the same registers. Only a Rosenbrock method leaves room in the instruction
// cache to unroll the turn of the rows, which then costs nothing.
INLINE bool gauss_jordan(Tile& tile, Panel* panels) {
  int signs = 0;
#pragma unroll(KRYLOV ? 1 : TILE_ROWS)
  for (int done = 0; done < TILE_COLUMNS; done += WARPS) {
#pragma unroll 1
    for (int warp = 0; warp < min(WARPS, TILE_COLUMNS - done); warp++) {
      signs ^= eliminate_block(tile, warp, panels);
      tile.rotate_columns();
    }
    tile.rotate_rows();
  }
  return signs < 0;
}
