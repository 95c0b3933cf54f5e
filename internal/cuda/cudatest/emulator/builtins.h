// The part of CUDA C++ that exp4's kernels use, for g++. It is included ahead of
// the kernel's source.
#pragma once

#include <math.h>
#include <string.h>

#include "runtime.h"

#define __device__
#define __global__
#define __constant__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
// Other fibers write through their own pointers while one waits at a barrier.
#define __restrict__
// Gives `extern __shared__ double shared_memory[]` one name in every namespace,
// and makes static shared memory, which is not emulated, a compile error.
#define __shared__ "C"

extern "C" int printf(const char *format, ...);

inline void __syncthreads() { emulator::sync_block(); }
inline void __syncwarp(unsigned mask = ~0u) { emulator::sync_warp(mask); }
inline long long clock64() { return emulator::clock(); }

namespace emulator {

template <class To, class From>
To same_bits(From from) {
  To to = 0;
  __builtin_memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

}  // namespace emulator

template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int width = emulator::warp_size) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8);
  int first = threadIdx.x % emulator::warp_size & -width;
  auto bits = emulator::same_bits<unsigned long long>(value);
  return emulator::same_bits<T>(emulator::shuffle(mask, bits, first + (lane & (width - 1))));
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = emulator::warp_size) {
  int lane = threadIdx.x % emulator::warp_size, source = lane ^ lane_mask;
  return __shfl_sync(mask, value, source > (lane | (width - 1)) ? lane : source);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, int delta) {
  int lane = threadIdx.x % emulator::warp_size;
  return __shfl_sync(mask, value, lane + delta < emulator::warp_size ? lane + delta : lane);
}

// Fibers change only at barriers, so plain updates are atomic.
inline unsigned atomicAdd(unsigned *address, unsigned value) { return (*address += value) - value; }
inline unsigned long long atomicAdd(unsigned long long *address, unsigned long long value) {
  return (*address += value) - value;
}
inline unsigned long long atomicMax(unsigned long long *address, unsigned long long value) {
  unsigned long long old = *address;
  if (value > old) *address = value;
  return old;
}

inline long long __double_as_longlong(double x) { return emulator::same_bits<long long>(x); }
inline double __longlong_as_double(long long bits) { return emulator::same_bits<double>(bits); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return emulator::same_bits<double>((unsigned long long)unsigned(high) << 32 | unsigned(low));
}

inline double rsqrt(double x) { return 1 / sqrt(x); }

inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
// CUDA overloads these for every type; without more, g++ would truncate to int.
inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
inline unsigned max(unsigned a, unsigned b) { return a > b ? a : b; }
inline long long min(long long a, long long b) { return a < b ? a : b; }
inline long long max(long long a, long long b) { return a > b ? a : b; }
inline double min(double a, double b) { return fmin(a, b); }
inline double max(double a, double b) { return fmax(a, b); }
