// What the CUDA built-ins in builtins.h need from the scheduler in runtime.cpp.
#pragma once

#pragma GCC visibility push(hidden)
namespace emulator {

constexpr int warp_size = 32;

struct Index {
  unsigned x, y, z;
};

void sync_block();
void sync_warp(unsigned mask);
// Offers bits to the warp, and returns those that the source lane offered.
unsigned long long shuffle(unsigned mask, unsigned long long bits, int source);
// PTX's mma.m8n8k4 on doubles.
void add_product(double (&c)[2], double a, double b);
long long clock();

}  // namespace emulator

extern emulator::Index threadIdx, blockIdx, blockDim, gridDim;
#pragma GCC visibility pop
