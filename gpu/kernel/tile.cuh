// A dense matrix in a team's registers, in blocks of 8×8. The warps take whole rows of blocks
// in turns, and a lane has two elements of each block, which are four columns apart.
#pragma once
#include "tensor.cuh"

constexpr int TILE_COLUMNS = (TAIL_SIZE + 7) / 8, TILE_ROWS = (TILE_COLUMNS + WARPS - 1) / WARPS;

struct Tile {
  Fragment blocks[TILE_COLUMNS][TILE_ROWS];

  INLINE static int row(int a) { return a * 8 * WARPS + lane() / 4; }
  INLINE static int column(int b, int half) { return 8 * b + 4 * half + lane() % 4; }

  // Calls body(element, a, b, half) for the lane's element at row(a) and column(b, half).
  template <class Body>
  INLINE void each_element(const Body& body) {
#pragma unroll
    for (int i = 0; i < 2 * TILE_ROWS * TILE_COLUMNS; i++) {
      const int a = i / 2 % TILE_ROWS, b = i / 2 / TILE_ROWS;
      body(blocks[b][a].at[i % 2], a, b, i % 2);
    }
  }

  // Moves the first column of blocks to the end.
  INLINE void rotate_columns() {
#pragma unroll
    for (int a = 0; a < TILE_ROWS; a++) {
      const Fragment first = blocks[0][a];
#pragma unroll
      for (int b = 0; b < TILE_COLUMNS; b++) blocks[b][a] = b + 1 < TILE_COLUMNS ? blocks[b + 1][a] : first;
    }
  }

  // Moves each warp's first row of blocks to the end.
  INLINE void rotate_rows() {
#pragma unroll
    for (int b = 0; b < TILE_COLUMNS; b++) {
      const Fragment first = blocks[b][0];
#pragma unroll
      for (int a = 0; a < TILE_ROWS; a++) blocks[b][a] = a + 1 < TILE_ROWS ? blocks[b][a + 1] : first;
    }
  }
};
