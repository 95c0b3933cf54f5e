// Inverts one matrix in place.
#include "gauss_jordan.cuh"

extern __shared__ double shared_memory[];

extern "C" {
__device__ double matrix[TAIL_SIZE][TAIL_SIZE];
__device__ int odd;
}

extern "C" __global__ void __launch_bounds__(BLOCK) invert() {
  Tile tile;
  tile.each_element([](double& element, int a, int b, int half) {
    element = Tile::row(a) < TAIL_SIZE ? matrix[Tile::row(a)][Tile::column(b, half)] : 0;
  });
  const bool found = gauss_jordan(tile, (Panel*)shared_memory);
  if (leader()) odd = found;
  tile.each_element([](double element, int a, int b, int half) {
    if (Tile::row(a) < TAIL_SIZE) matrix[Tile::row(a)][Tile::column(b, half)] = element;
  });
}
