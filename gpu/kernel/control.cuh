// Chooses the steps of one system; the twin of Go's job.Control.
#pragma once
#include "stepper.cuh"

// Single precision is enough to choose a step.
INLINE double inverse_fourth_root(double x) {
#ifdef __CUDA_ARCH__
  return __powf((float)x, -0.25f);
#else
  return pow(x, -0.25);
#endif
}

struct Control : Outcome {
  double h, end;            // of the current attempt
  double last_h, last_err;  // of the last accepted step
  int stalled;
  short idle_steps;
  bool just_rejected, reaches_stop;

  INLINE bool failed() const { return status != OK; }

  // The attempt must not pass stop. speed, the weighted norm of f, sizes the first one.
  INLINE void plan(double stop, double speed) {
    if (launch.fixed_step > 0) step_size = launch.fixed_step;
    else if (step_size == 0) step_size = fmin(stop, 1 / (sqrt(launch.rtol) * speed));
    h = step_size, end = time + step_size;
    reaches_stop = time + STRETCH * h >= stop;
    if (reaches_stop) h = stop - time, end = stop;
  }

  INLINE bool judge(const Estimate& estimate) {
    const bool accepted = estimate.error <= 1 || launch.fixed_step > 0;
    stalled = accepted && end > time && (reaches_stop || estimate.moves) ? max(stalled - 1, 0) : stalled + 1;
    if (accepted) {
      accept(fmax(estimate.error, 1e-10), estimate.growth);
#pragma unroll
      for (int i = 0; i < 3; i++) krylov[i] += estimate.krylov[i];
    } else {
      reject(estimate.error);
    }
    just_rejected = !accepted;
    return accepted;
  }

  // Uses Gustafsson's predictive rule where that is the more careful one.
  INLINE void accept(double err, double growth) {
    double ratio = SAFETY * inverse_fourth_root(err);
    if (steps > 0 && h >= step_size) ratio *= fmin(1.0, h * reciprocal(last_h) * inverse_fourth_root(err * reciprocal(last_err)));
    double next = h * fmax(MOST_SHRINKAGE, fmin(ratio, just_rejected ? 1 : growth));
    if (h < step_size && ratio >= 1) next = fmax(next, step_size);  // a step cut short says little about the next
    else last_h = h, last_err = fmax(err, 1e-2);
    idle_steps = end > time ? 0 : idle_steps + 1;
    time = end, step_size = next, steps++;
  }

  INLINE void reject(double err) {
    double ratio = just_rejected ? MOST_SHRINKAGE : GUARD_SHRINKAGE;
    const double root = inverse_fourth_root(err);
    if (err < infinity()) ratio = fmax(MOST_SHRINKAGE, SAFETY * (steps == 0 ? root * root * root : root));
    step_size = h * ratio, rejected++;
  }

  // Reports whether an unfinished system must be given up, and sets its status.
  INLINE bool stuck() {
    if (launch.max_steps > 0 ? steps + rejected >= launch.max_steps : steps + rejected >= MOST_STEPS || stalled >= MOST_STALLED) status = TOO_MANY_STEPS;
    else if ((just_rejected && step_size < SMALLEST_STEP) || idle_steps > MOST_IDLE_STEPS) status = STEP_TOO_SMALL;
    return failed();
  }
};

// Keeps the steps' errors in T from adding up; the twin of Go's job.EnergyBalance.
struct EnergyBalance {
  double excess, expected;

  INLINE void measure(bool first, const Energy& now) {
    const double most = MOST_CORRECTION * launch.rtol * now.temperature;
    excess = first ? 0 : (now.energy - expected) * now.inverse_capacity;
    if (!first && fabs(excess) <= most) return;
    excess = fmin(fmax(excess, -most), most), expected = now.energy - excess * reciprocal(now.inverse_capacity);
  }
};
