#pragma once

namespace team {

extern __shared__ double shared_memory[];

constexpr unsigned whole_warp = 0xffffffffu;

__device__ __forceinline__ double warp_sum(double x) {
  for (int distance = 16; distance > 0; distance /= 2) x += __shfl_xor_sync(whole_warp, x, distance);
  return x;
}

// Only the first warp adds the warps' sums, while the others wait.
__device__ __noinline__ double block_sum(double x) {
  x = warp_sum(x);
  if (threadIdx.x % 32 == 0) shared_memory[threadIdx.x / 32] = x;
  __syncthreads();
  if (threadIdx.x < 32) {
    x = warp_sum(threadIdx.x < blockDim.x / 32 ? shared_memory[threadIdx.x] : 0);
    __syncwarp();
    if (threadIdx.x == 0) shared_memory[0] = x;
  }
  __syncthreads();
  return shared_memory[0];
}

}  // namespace team
