// Each kernel gives one number per thread. Those named faulty_* are for the emulator alone.
#include "team.cuh"

using namespace team;

extern "C" __constant__ long long argument;
extern "C" __device__ unsigned tickets;

extern "C" {

__constant__ double *output;
__device__ unsigned long long totals[2];

static __device__ void give(double value) {
  double *__restrict__ block_output = output + blockIdx.x * blockDim.x;
  block_output[threadIdx.x] = value;
}

__global__ void __launch_bounds__(256, 1) sum() { give(block_sum(threadIdx.x + blockIdx.x) * gridDim.x); }

__global__ void shuffle_integers() {
  long long wide = __shfl_sync(whole_warp, (long long)threadIdx.x << 40, threadIdx.x + 1);
  give((wide >> 40) + 1000 * __shfl_sync(whole_warp, -int(threadIdx.x), 3, 8));
}

// The threads from argument on return before the barrier.
__global__ void reverse() {
  if (threadIdx.x >= argument) return give(-1);
  shared_memory[threadIdx.x] = threadIdx.x;
  __syncthreads();
  give(shared_memory[argument - 1 - threadIdx.x]);
}

__global__ void use_shared() {
  shared_memory[argument] = 7;
  __syncthreads();
  give(shared_memory[argument]);
}

__global__ void count() {
  unsigned ticket = atomicAdd(&tickets, 1u);
  atomicAdd(&totals[0], 1ull << 33);
  atomicMax(&totals[1], (unsigned long long)ticket << 33);
  output[ticket] = ticket;
}

__global__ void arithmetic() {
  double x = -1.1 * (threadIdx.x + 1);
  double halves = __hiloint2double(__double2hiint(x), __double2loint(x));
  double doubled = __longlong_as_double(__double_as_longlong(x) + (1ll << 52));
  give(doubled / halves + rint(100 * rsqrt(argument / 4.0) + exp10(double(argument - 1))) + min(3, 4) * max(-5, -6));
}

__global__ void tick() {
  long long start = clock64();
  __syncthreads();
  give(clock64() - start);
}

__global__ void faulty_write() { output[argument] = 0; }

__global__ void faulty_read() {
  give(shared_memory[0]);
  shared_memory[0] = 0;
}

// Lacks a barrier for the block between its write and its read.
__global__ void faulty_race() {
  shared_memory[threadIdx.x] = 1;
  if (argument % 32 == 0) __syncwarp();
  long long source = threadIdx.x + argument;
  give(source >= 0 && source < blockDim.x ? shared_memory[source] : 1);
}

__global__ void faulty_shuffle() {
  if (threadIdx.x != 5) give(__shfl_sync(whole_warp, 1.0, 5));
}

__global__ void faulty_deadlock() { threadIdx.x == 40 ? __syncwarp() : __syncthreads(); }

__global__ void faulty_mask() { __syncwarp(0xffff); }

}  // extern "C"
