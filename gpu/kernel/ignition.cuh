// Finds ignition delays on the dense output. This is the twin of Go's package
// ignition, which explains each field; a team's leader runs it alone.
#pragma once
#include "cubic.cuh"
#include "job.cuh"

struct Mixture {
  double temperature, moles, fuel, oxidiser;

  INLINE double limiting() const { return fmin(fuel, oxidiser) > MIN_REACTANT * moles ? fmin(fuel, oxidiser) : 0; }
};

struct Step {
  double start, h;
  Cubic temperature, moles, species, progress, volume;
  double heating;
  bool hot_wall;

  INLINE double time_at(double theta) const { return start + theta * h; }
  INLINE bool heated_from_outside() const {
    return ((DRIVEN && volume.change(1) < 0) || (HAS_WALL && hot_wall)) && heating < MIN_HEATING * temperature.change(1);
  }

  INLINE Cubic signal(int which) const {
    if (which == TEMPERATURE_SIGNAL) return temperature;
    return which == PRESSURE_SIGNAL ? temperature * moles / volume : species / moles;
  }
};

// The highest point of some quantity, of those that it has risen to.
struct Peak {
  double time, height, low;
  bool preliminary;

  INLINE static Peak none() { return {not_a_number(), not_a_number(), infinity(), true}; }

  // Returns the θ of a new peak, or NaN.
  INLINE double update(const Step& step, const Cubic& quantity, double floor, double margin, bool early) {
    const double theta = quantity.argmax(), reached = quantity.at(theta);
    low = fmin(low, quantity.c[0]);
    const bool higher = reached > height && (preliminary || !early);
    const bool later = preliminary && low < (1 - margin) * reached && !(reached < NEGLIGIBLE_PEAK * height);
    if (reached > floor && (higher || later)) {
      *this = {step.time_at(theta), reached, quantity.at(1), early};
      return theta;
    }
    low = fmin(low, quantity.at(1));
    return not_a_number();
  }

  INLINE bool past(double margin) const { return low < (1 - margin) * height; }
};

// Splits a burn at the troughs of its rate.
struct Stages {
  double cool_progress, progress, rate, peak_rate, trough_time, trough_rate, pending, first;
  Peak fastest_heating;
  bool cool, reacted, slowing, early;

  // Reports whether the step shows that a later stage follows a cool flame.
  INLINE bool observe_stages(const Step& step) {
    const double temperature = step.temperature.at(1), end = step.time_at(1);
    progress = step.progress.at(1), rate = step.progress.change(1) * reciprocal(step.h);
    const double hotness = fmin(fmax((temperature - UNDISSOCIATED) * (1 / (DISSOCIATED - UNDISSOCIATED)), 0.0), 1.0);
    const bool smoulders = cool && slowing && trough_rate <= BURN_TAIL * peak_rate && progress < BURNT_OUT;
    reacted = reacted || (!smoulders && progress >= cool_progress + hotness * (HOT_PROGRESS - cool_progress));
    if (rate > peak_rate && !slowing) cool = temperature < COOL_FLAME;
    peak_rate = fmax(peak_rate, rate);
    fastest_heating.update(step, (ISOTHERMAL ? step.progress : step.temperature).slope(step.h), 0, SLOPE_MARGIN, preliminary(step, !ISOTHERMAL));

    bool after_cool_flame = false;
    if (slowing ? rate < trough_rate : rate < (1 - STAGE_DIP) * peak_rate) {
      slowing = true, early = !reacted, trough_time = end, trough_rate = rate;
      const bool cool_flame = cool && progress >= MIN_STAGE && !fastest_heating.preliminary && fastest_heating.time < step.start;
      pending = cool_flame ? fastest_heating.time : not_a_number();
    } else if (slowing && early && rate > (1 + STAGE_DIP) * trough_rate && rate * end > UNBURNT) {
      if (is_nan(first)) first = pending;
      after_cool_flame = cool;
      slowing = false, peak_rate = rate, cool = temperature < COOL_FLAME, fastest_heating.preliminary = true;
    }
    return after_cool_flame;
  }

  INLINE bool preliminary(const Step& step, bool compressible) const { return progress < UNBURNT || (compressible && step.heated_from_outside()); }
  INLINE bool died_down() const { return reacted && rate <= BURN_TAIL * peak_rate; }
};

INLINE double peak_margin() { return PEAK_MARGIN + PEAK_NOISE * launch.rtol; }

struct Tracker : Stages {
  bool moved, warmed, preheated, past, steepening, flat;
  Event event;
  double level, volume, baseline, at_best, crossed, onset, cool_time;
  Peak best, candidate;

  INLINE bool driven() const { return DRIVEN && moved; }
  INLINE bool of_state() const { return event.signal < 0; }

  INLINE static Tracker at_start(const Mixture& start, const Target& target) {
    Tracker t = {};
    t.event = target.event;
    t.pending = t.first = t.crossed = not_a_number(), t.fastest_heating = t.best = t.candidate = Peak::none();
    t.level = t.event.kind == RISE ? start.temperature + t.event.rise : target.level;
    t.cool_progress = start.limiting() > 0 ? fmin(COOL_FUEL * start.fuel * reciprocal(start.limiting()), COOL_PROGRESS) : HOT_PROGRESS;
    return t;
  }

  // Reports whether the result is now certain.
  INLINE bool observe(const Step& step) {
    const int kind = event.kind;
    moved = moved || step.volume.c[1] != 0;
    if (HAS_WALL) warmed = warmed || step.hot_wall;
    if (observe_stages(step) && best.time < trough_time && !best.preliminary && kind != MINIMUM) cool_time = best.time, best.preliminary = true;
    const Cubic signal = signal_over(step);
    if (kind == CHANGE) {
      level = baseline * (1 + fabs(event.rise));
      return baseline > 0 && find_crossing(step, signal);
    }
    if (driven() && compressed_after_burn(step)) return step.heating <= 0;
    if (kind == RISE) return find_rise(step);
    if (kind == MINIMUM) return find_minimum(step, signal);
    if (kind == PEAK || kind == PEAK_HEIGHT) find_peak(step, signal);
    else find_slope(step, signal);
    return false;
  }

  INLINE Cubic signal_over(const Step& step) {
    const Cubic signal = step.signal(event.signal);
    if (of_state() && event.kind != MAX_SLOPE && event.kind != RISE && step.progress.c[0] < UNBURNT) baseline = signal.at(burn_start(step));
    else if (step.start == 0) baseline = signal.c[0];
    const bool falls = event.kind == FALL_EXTRAPOLATED || (event.kind == CHANGE && event.rise < 0);
    return falls ? signal.scaled(-2 * baseline, -1) : signal;
  }

  INLINE double burn_start(const Step& step) const {
    return progress < UNBURNT || step.progress.c[0] >= UNBURNT ? 1 : step.progress.crossing(UNBURNT);
  }

  INLINE bool compressed_after_burn(const Step& step) {
    if (!died_down()) volume = step.volume.at(1);
    return step.volume.at(1) < COMPRESSION * volume;
  }

  INLINE bool find_crossing(const Step& step, const Cubic& signal) {
    best.time = step.time_at(signal.crossing(level));
    return !is_nan(best.time);
  }

  INLINE bool find_rise(const Step& step) {
    const bool forced = driven() || (HAS_WALL && warmed);
    if (forced && (step.progress.c[0] < UNBURNT || step.heated_from_outside())) {
      const double temperature = step.temperature.at(burn_start(step));
      preheated = preheated || temperature >= level;
      if (preheated) level = temperature + event.rise;
    }
    return !(forced && preliminary(step, true)) && find_crossing(step, step.temperature);
  }

  INLINE void follow_level(const Step& step, const Cubic& signal) {
    const double theta = level != 0 && signal.c[0] < level ? signal.crossing(level) : not_a_number();
    if (!is_nan(theta)) crossed = step.time_at(theta);
  }

  INLINE void find_peak(const Step& step, const Cubic& signal) {
    const double margin = peak_margin();
    follow_level(step, signal);
    if (!is_nan(best.update(step, signal, baseline * (1 + margin) + MIN_SIGNAL, margin, preliminary(step, false)))) onset = crossed;
    at_best = best.height;
    past = best.past(margin) || (event.kind == PEAK_HEIGHT && signal.change(1) * step.time_at(1) < FLAT * best.height * step.h);
  }

  INLINE void find_slope(const Step& step, const Cubic& signal) {
    const Cubic slope = signal.slope(step.h);
    const double noise = SLOPE_NOISE * fabs(signal.c[0]) + PEAK_NOISE * launch.rtol * fmax(baseline - signal.c[0], 0.0) + MIN_SIGNAL;
    const double theta = best.update(step, slope, noise * reciprocal(step.time_at(1)), SLOPE_MARGIN, preliminary(step, of_state()));
    if (!is_nan(theta)) at_best = signal.at(theta), candidate = Peak::none();
    past = best.past(SLOPE_MARGIN);
    steepening = !past && !is_nan(best.time);
    flat = steepening && 4 * progress > UNBURNT && slope.c[0] > (1 - FLAT_TOP) * best.height;
    if (event.kind == PLATEAU) find_plateau(step, signal, slope);
  }

  INLINE void find_plateau(const Step& step, const Cubic& signal, const Cubic& slope) {
    follow_level(step, signal.scaled(-baseline, 1));
    if (is_nan(candidate.time) && slope.at(1) < BURN_TAIL * best.height) {
      const double theta = slope.scaled(0, -1).crossing(-BURN_TAIL * best.height);
      candidate.time = step.time_at(theta), candidate.height = signal.at(theta), onset = crossed;
    }
    past = !is_nan(candidate.time);
  }

  INLINE bool find_minimum(const Step& step, const Cubic& signal) {
    level = fmax(level, signal.c[0]);
    const Cubic fall = signal.scaled(-level, -1);
    const double noise = peak_margin() * level + MIN_SIGNAL;
    candidate.update(step, fall, noise, 0, false);
    if (fall.at(1) < candidate.height - noise) best = candidate, past = true;
    level = fmax(level, signal.at(signal.argmax()));
    return found() && died_down();
  }

  INLINE bool found() const { return reacted && past && (!best.preliminary || best.time == cool_time); }

  INLINE int status_without_delay() const { return reacted && !steepening ? NO_EVENT : NO_IGNITION; }

  INLINE EventResult result() const {
    const int kind = event.kind;
    EventResult answer = {best.time, first, at_best};
    if (kind == PLATEAU) answer.delay = candidate.time, answer.peak = candidate.height - baseline;
    if (kind == EXTRAPOLATED || kind == FALL_EXTRAPOLATED) answer.delay -= (at_best - baseline) * reciprocal(best.height);
    if ((kind == PEAK_HEIGHT || kind == PLATEAU) && level != 0) answer.delay = onset;
    return answer.delay > 0 && (kind == RISE || kind == CHANGE || found()) ? answer : EventResult{not_a_number(), not_a_number(), not_a_number()};
  }
};
