// A quantity over one step, Σ c[i] θⁱ for θ from 0 to 1; the twin of Go's ignition.Cubic.
#pragma once
#include "arithmetic.cuh"

struct Cubic {
  double c[4];

  // A power above 3 becomes the cubic with its values and slopes at both ends.
  template <int COUNT>
  INLINE static Cubic of(const double (&polynomial)[COUNT]) {
    Cubic cubic = {};
#pragma unroll
    for (int power = 0; power < COUNT; power++) {
      if (power < 4) cubic.c[power] = polynomial[power];
      else cubic.c[2] += (3 - power) * polynomial[power], cubic.c[3] += (power - 2) * polynomial[power];
    }
    return cubic;
  }

  // The value at θ less that at 0, free of cancellation.
  INLINE double change(double theta) const { return theta * (c[1] + theta * (c[2] + theta * c[3])); }
  INLINE double at(double theta) const { return c[0] + change(theta); }

  INLINE Cubic scaled(double shift, double factor) const {
    return {{(c[0] + shift) * factor, c[1] * factor, c[2] * factor, c[3] * factor}};
  }

  // The derivative by time over a step of size h.
  INLINE Cubic slope(double h) const { return Cubic{{c[1], 2 * c[2], 3 * c[3], 0}}.scaled(0, reciprocal(h)); }

  // The θ of the highest value.
  INLINE double argmax() const {
    const double best = change(1) > 0 ? 1 : 0;
    // Of the derivative's roots this one has negative curvature; NaN if there is none.
    const double root = sqrt(c[2] * c[2] - 3 * c[1] * c[3]);
    const double theta = c[2] > 0 ? -(root + c[2]) * reciprocal(3 * c[3]) : c[1] * reciprocal(root - c[2]);
    return theta > 0 && theta < 1 && change(theta) > change(best) ? theta : best;
  }

  // A θ at which the value rises through level, or NaN.
  INLINE double crossing(double level) const {
    double low = 0, high = argmax();
    if (at(high) < level) return not_a_number();
#pragma unroll 1
    for (int i = 0; i < 50; i++) {
      const double middle = (low + high) / 2;
      if (at(middle) < level) low = middle;
      else high = middle;
    }
    return high;
  }
};

// The cubic with the given changes at θ = 1/3, 2/3 and 1.
template <class Change>
INLINE Cubic interpolate_thirds(double start, const Change& change) {
  const double a = change(1. / 3), b = change(2. / 3), c = change(1);
  return {{start, 9 * a - 4.5 * b + c, -22.5 * a + 18 * b - 4.5 * c, 13.5 * a - 13.5 * b + 4.5 * c}};
}

INLINE Cubic operator*(const Cubic& a, const Cubic& b) {
  return interpolate_thirds(a.c[0] * b.c[0], [&](double theta) { return a.change(theta) * b.at(theta) + a.c[0] * b.change(theta); });
}

INLINE Cubic operator/(const Cubic& a, const Cubic& b) {
  const double start = a.c[0] * reciprocal(b.c[0]);
  return interpolate_thirds(start, [&](double theta) { return (a.change(theta) - start * b.change(theta)) * reciprocal(b.at(theta)); });
}
