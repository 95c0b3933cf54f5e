// The inverse of the matrix's tail, or of all of it, which a team holds in registers.
#pragma once
#include "gauss_jordan.cuh"
#include "jacobian.cuh"

struct DenseInverse {
  // A whole inverse works on vectors as they are, without the unknown Σ z.
  static constexpr int LENGTH = DENSE ? SIZE : TAIL_SIZE;
  Tile tile;
  double scale;

  // Holds factor times the inverse, and reports whether an odd number of pivots is positive.
  INLINE bool invert(Workspace& ws, double factor) {
    tile.each_element([&](double& element, int a, int b, int half) INLINED {
      const int pair = b * TILE_ROWS + a;
      unsigned offset = tile_offsets[(SHORT_OFFSETS ? pair : 2 * pair + half) * TEAM + lane()];
      if (SHORT_OFFSETS) offset = half ? offset >> 16 : offset & 0xffff;
      element = *(const double*)((const char*)ws.invA + offset);
      const int j = Tile::column(b, half);
      if (b == TILE_COLUMNS - 1 && j >= TAIL_SIZE && j == Tile::row(a)) element = -1;  // pivots to fill the last block
    });
    team_sync();
    const bool odd = gauss_jordan(tile, (Panel*)ws.work);
    if constexpr (DENSE) apply_heating(ws);
    scale = factor;
    team_sync();
    return odd;
  }

  // Multiplies a whole inverse by E from the right.
  INLINE void apply_heating(const Workspace& ws) {
    constexpr int HEATED = DENSE ? TEMPERATURE : 0;
    double heated[TILE_ROWS];
#pragma unroll
    for (int a = 0; a < TILE_ROWS; a++) heated[a] = __shfl_sync(WHOLE_WARP, tile.blocks[HEATED / 8][a].at[HEATED / 4 % 2], HEATED % 4, 4);
    tile.each_element([&](double& element, int a, int b, int half) INLINED {
      const int j = Tile::column(b, half);
      element += heated[a] * (j < HEATED ? ws.heating[j] : 0);
    });
  }

  // Multiplies in by what is held; in place if there is a head. It ends with a barrier.
  INLINE void multiply(double* out, const double* in) {
    constexpr int SUMS = TILE_ROWS > 2 ? 4 : 2;
    double halves[2][SUMS] = {};
    tile.each_element([&](double element, int a, int b, int half) INLINED {
      const int j = Tile::column(b, half);
      halves[half][a] += element * (j < LENGTH ? in[j] : 0);
    });
#pragma unroll
    for (int a = 0; a < TILE_ROWS; a++) halves[0][a] += halves[1][a];
    const double sum = reduce_lanes<SUMS, 4>(halves[0]);
    const int a = lane() % 4 / (4 / SUMS);
    if (!DENSE) team_sync();
    if (a < TILE_ROWS && Tile::row(a) < LENGTH && lane() % (4 / SUMS) == 0) out[Tile::row(a)] = scale * sum;
    team_sync();
  }
};
