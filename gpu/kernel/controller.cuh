// Chooses the steps of one system; the twin of Go's engine.Controller.
#pragma once
#include "stepper.cuh"

// The ratio of steps that would bring an error to 1. Single precision is enough to choose a step.
INLINE double inverse_root(double x) {
#ifdef __CUDA_ARCH__
  return __powf((float)x, -1.0f / ORDER);
#else
  return pow(x, -1.0 / ORDER);
#endif
}

// Shortens a step of size h so that a system ends on two short ones.
INLINE double taper(double h, double left) {
  constexpr double BOTH = DAMPING_ROOT + DAMPING_TIME;
  if (left <= STRETCH * DAMPING_TIME * h) return left;
  return left <= STRETCH * BOTH * h ? left * (DAMPING_ROOT / BOTH) : fmin(h, left * (1 / (1 + BOTH)));
}

struct Controller : Outcome {
  double h, end;            // of the current attempt
  double last_h, last_err;  // of the last accepted step
  int stalled;
  short idle_steps;
  bool just_rejected, reaches_stop;

  // Only the leader learns that a system has no delay, so that must not count.
  INLINE bool failed() const { return status != OK && status != NO_IGNITION && status != NO_EVENT; }

  // The attempt must not pass stop, and the system ends at until. speed, the weighted norm of f, sizes the first one.
  INLINE void choose_step(double stop, double until, double speed) {
    if (launch.fixed_step > 0) step_size = launch.fixed_step;
    else if (step_size == 0) step_size = fmin(stop, FIRST_CHANGE / (sqrt(launch.rtol) * speed));
    const double left = stop - time;
    h = (!HAS_PATH || stop == until) && steps > 0 && launch.fixed_step == 0 ? taper(step_size, left) : step_size;
    end = time + h, reaches_stop = left <= STRETCH * h;
    if (reaches_stop) h = left, end = stop;
  }

  // Reports whether enough time follows the attempt to damp its error.
  INLINE bool damped(double until) const { return STRETCH * (until - end) >= DAMPING_TIME * h; }

  // Reports whether the attempt is held to MAX_TRANSIENT.
  INLINE bool read(int signal) const {
    return launch.fixed_step == 0 && (signal >= 0 || (launch.first_sample > 0 && end > launch.first_sample));
  }

  INLINE bool accept_or_reject(const StepResult& result) {
    const bool accepted = result.error <= 1 || launch.fixed_step > 0;
    stalled = accepted && end > time && (reaches_stop || result.moves) ? max(stalled - 1, 0) : stalled + 1;
    if (accepted) {
      accept(fmax(result.error, 1e-10), result.growth);
#pragma unroll
      for (int i = 0; i < 3; i++) krylov[i] += result.krylov[i];
    } else {
      reject(result.error);
    }
    just_rejected = !accepted;
    return accepted;
  }

  // Uses Gustafsson's predictive rule.
  INLINE void accept(double err, double growth) {
    double ratio = SAFETY * inverse_root(err);
    const double max_trend = last_err > MIN_TREND_ERROR ? MAX_TREND : 1;
    if (steps > 0 && h >= step_size) ratio *= fmin(max_trend, h * reciprocal(last_h) * inverse_root(err * reciprocal(last_err)));
    double next = h * fmax(MAX_SHRINKAGE, fmin(ratio, just_rejected ? 1 : growth));
    if (h < step_size && ratio >= 1) next = fmax(next, step_size);  // a step cut short says little about the next
    else last_h = h, last_err = fmax(err, MIN_TREND_ERROR);
    idle_steps = end > time ? 0 : idle_steps + 1;
    time = end, step_size = next, steps++;
  }

  INLINE void reject(double err) {
    double ratio = just_rejected ? MAX_SHRINKAGE : FAILURE_SHRINKAGE;
    const double root = inverse_root(err);
    if (err < infinity()) ratio = fmax(MAX_SHRINKAGE, SAFETY * (steps == 0 ? root * root * root : root));
    step_size = h * ratio, rejected++;
  }

  // Reports whether an unfinished system must be given up, and sets its status.
  INLINE bool give_up() {
    if (launch.max_steps > 0 ? steps + rejected >= launch.max_steps : steps + rejected >= STEP_LIMIT || stalled >= MAX_STALLED) status = TOO_MANY_STEPS;
    else if ((just_rejected && step_size < SMALLEST_STEP) || idle_steps > MAX_IDLE_STEPS) status = STEP_TOO_SMALL;
    return failed();
  }
};
