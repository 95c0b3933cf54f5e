// Arithmetic that CUDA's library lacks, or does with care that is not needed here.
#pragma once
#include "team.cuh"

INLINE double infinity() { return __longlong_as_double(0x7ff0000000000000LL); }
INLINE double not_a_number() { return __longlong_as_double(0x7ff8000000000000LL); }
INLINE bool is_nan(double x) { return x != x; }

// 1/x to an ulp or two for a normal x; NaN or infinite for 0, a subnormal or infinity.
INLINE double reciprocal(double x) {
#ifdef __CUDA_ARCH__
  double r;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(r) : "d"(x));
  double e = fma(-x, r, 1.0);
  return fma(r, fma(e, e, e), r);
#else
  return 1 / x;
#endif
}

struct alignas(16) Complex {
  double re, im;
};

INLINE Complex operator*(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
INLINE Complex operator*(Complex a, double b) { return {a.re * b, a.im * b}; }

// a − b·c
INLINE Complex less_product(Complex a, double b, Complex c) { return {a.re - b * c.re, a.im - b * c.im}; }

INLINE Complex reciprocal(Complex a) { return Complex{a.re, -a.im} * reciprocal(a.re * a.re + a.im * a.im); }

INLINE double real_product(Complex a, Complex b) { return a.re * b.re - a.im * b.im; }
