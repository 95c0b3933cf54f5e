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
  return isnormal(x) ? 1 / x : not_a_number();  // so that no test passes by 1/0 or 1/∞
#endif
}

constexpr double LN_2 = 0.69314718055994530942, LOG2_E = 1.44269504088896340736, LOG10_E = 0.43429448190325182765;

// A Chebyshev fit of 2ˣ for |x| ≤ ½, and the series of ln((1+u)/(1−u))/u in u². As operands
// in constant memory they cost no instruction, where a literal costs two.
__constant__ double exp2_series[] = {
    1.0, 0.6931471805599462, 0.24022650695910075, 0.05550410866465167, 0.009618129107618665, 0.0013333558200794592,
    0.00015403530424776529, 1.5252672924850737e-05, 1.3215451633221434e-06, 1.0205905413765595e-07, 7.070977866508139e-09};
__constant__ double log_series[] = {2.0, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19};

template <int COUNT>
INLINE double horner(const double (&coefficients)[COUNT], double x) {
  // A team has little else to do meanwhile, so it takes the even and odd powers apart.
  constexpr int CHAINS = TEAM == 1 ? 1 : 2;
  const double power = CHAINS == 1 ? x : x * x;
  double sums[CHAINS];
#pragma unroll
  for (int i = COUNT - 1; i >= 0; i--) {
    sums[i % CHAINS] = i >= COUNT - CHAINS ? coefficients[i] : fma(sums[i % CHAINS], power, coefficients[i]);
  }
  return CHAINS == 1 ? sums[0] : fma(sums[CHAINS - 1], x, sums[0]);
}

INLINE double whole_power_of_two(double x) {
#ifdef __CUDA_ARCH__
  const int exponent = min(max(__double2int_rn(x), -1023), 1024);
#else
  const int exponent = (int)fmin(fmax(rint(x), -1023.0), 1024.0);
#endif
  return __hiloint2double((exponent + 1023) << 20, 0);
}

// 2ˣ to 1e-15, without a branch. It is 0 where it would be subnormal.
INLINE double two_to_the(double x) { return horner(exp2_series, x - rint(x)) * whole_power_of_two(x); }

// The same in place, for several side by side; short of registers, the compiler would take them in turn.
template <int COUNT>
INLINE void two_to_the(double (&x)[COUNT]) {
  constexpr int DEGREE = sizeof exp2_series / sizeof(double) - 1;
  double fraction[COUNT], sum[COUNT];
#pragma unroll
  for (int j = 0; j < COUNT; j++) fraction[j] = x[j] - rint(x[j]), x[j] = whole_power_of_two(x[j]), sum[j] = exp2_series[DEGREE];
#pragma unroll
  for (int i = DEGREE - 1; i >= 0; i--) {
#pragma unroll
    for (int j = 0; j < COUNT; j++) sum[j] = fma(sum[j], fraction[j], exp2_series[i]);
  }
#pragma unroll
  for (int j = 0; j < COUNT; j++) x[j] *= sum[j];
}

INLINE double exponential(double x) { return two_to_the(x * LOG2_E); }

// ln x without a branch, for a normal x; NaN unless x is positive and finite.
INLINE double natural_log(double x) {
  constexpr int ROOT_OF_HALF = 0x3fe6a09e;  // the high word of √½
  const int high = __double2hiint(x), exponent = (int)((unsigned)high - ROOT_OF_HALF) >> 20;
  const double mantissa = __hiloint2double((int)((unsigned)high - ((unsigned)exponent << 20)), __double2loint(x));
  const double u = (mantissa - 1) * reciprocal(mantissa + 1);
  const double value = fma(u, horner(log_series, u * u), exponent * LN_2);
  return (unsigned)high - 1 < 0x7ff00000u - 1 ? value : not_a_number();
}

struct alignas(16) Complex {
  double re, im;
};

INLINE Complex operator*(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
INLINE Complex operator*(Complex a, double b) { return {a.re * b, a.im * b}; }

// a − b·c
INLINE Complex less_product(Complex a, double b, Complex c) { return {a.re - b * c.re, a.im - b * c.im}; }

// a + b·c
INLINE Complex plus_product(Complex a, Complex b, Complex c) {
  return {fma(b.re, c.re, fma(-b.im, c.im, a.re)), fma(b.re, c.im, fma(b.im, c.re, a.im))};
}

INLINE Complex reciprocal(Complex a) { return Complex{a.re, -a.im} * reciprocal(a.re * a.re + a.im * a.im); }

INLINE double real_product(Complex a, Complex b) { return a.re * b.re - a.im * b.im; }
