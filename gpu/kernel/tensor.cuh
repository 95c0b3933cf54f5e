// A warp's products of small matrices, on tensor cores of double precision. In D = A B + C,
// A is 8×4 and B is 4×8. Lane 4i + j holds A(i, j), B(j, i), and C(i, 2j) with C(i, 2j + 1).
#pragma once
#include "team.cuh"

// A lane's part of C.
struct alignas(16) Fragment {
  double at[2];
};

// Only a kernel with TENSOR_CORES may reach this.
INLINE void add_product(Fragment& c, double a, double b) {
#ifndef __CUDA_ARCH__
  emulator::add_product(c.at, a, b);
#elif TENSOR_CORES
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(c.at[0]), "+d"(c.at[1])
               : "d"(a), "d"(b));
#endif
}

// The same for several A and C. From sm_90 on, two take the time of one.
template <int COUNT>
INLINE void add_products(Fragment (&c)[COUNT], const double (&a)[COUNT], double b) {
#if TENSOR_CORES && __CUDA_ARCH__ >= 900
  constexpr int PAIRED = COUNT / 2 * 2;
#pragma unroll
  for (int i = 0; i < PAIRED; i += 2) {
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(c[i].at[0]), "+d"(c[i].at[1]), "+d"(c[i + 1].at[0]), "+d"(c[i + 1].at[1])
                 : "d"(a[i]), "d"(a[i + 1]), "d"(b));
  }
#else
  constexpr int PAIRED = 0;
#endif
#pragma unroll
  for (int i = PAIRED; i < COUNT; i++) add_product(c[i], a[i], b);
}
