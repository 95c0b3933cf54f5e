// Finds ignition delays on the dense output. This is the twin of Go's package
// ignition, which explains each field; a team's leader runs it alone.
#pragma once
#include "cubic.cuh"
#include "job.cuh"

struct Mixture {
  double temperature, moles, fuel, oxidiser;
};

struct Step {
  double start, h;
  Cubic temperature, moles, species, oxidiser, volume;

  INLINE double time_at(double theta) const { return start + theta * h; }

  INLINE Cubic signal(int which) const {
    if (which == TEMPERATURE_SIGNAL) return temperature;
    return which == PRESSURE_SIGNAL ? temperature * moles / volume : species / moles;
  }
};

// The highest point of some quantity in the current stage.
struct Summit {
  double time, height;
  bool stale;

  // Returns the θ of a new summit, or NaN.
  INLINE double climb(const Step& step, const Cubic& quantity, double floor, bool unburnt) {
    const double theta = quantity.top(), reached = quantity.at(theta);
    if (!(reached > floor && (reached > height || (stale && theta > 0)))) return not_a_number();
    *this = {step.time_at(theta), reached, unburnt};
    return theta;
  }
};

// Splits a burn at the troughs of its rate.
struct Stages {
  double cool_main, progress, rate, peak_rate, trough_time, trough_rate, pending, first;
  Summit warmest;
  bool main, slowing, trough_is_early;

  INLINE double main_progress(double temperature) const {
    const double hotness = fmin(fmax((temperature - COOL_FLAME) * (1 / (DISSOCIATED - COOL_FLAME)), 0.0), 1.0);
    return cool_main + hotness * (HOT_MAIN - cool_main);
  }

  // Reports whether the step shows that all before the last trough was preliminary.
  INLINE bool observe_stages(const Step& step, const Cubic& burnt) {
    const double temperature = step.temperature.at(1);
    progress = burnt.at(1), rate = burnt.change(1) * reciprocal(step.h);
    const bool died_down = slowing && trough_rate <= TAIL * peak_rate;
    main = main || (!died_down && progress >= main_progress(temperature));
    peak_rate = fmax(peak_rate, rate);
    warmest.climb(step, (ISOTHERMAL ? burnt : step.temperature).slope(step.h), 0, unburnt());

    if (slowing ? rate < trough_rate : rate < (1 - DIP) * peak_rate) {
      slowing = true, trough_is_early = !main;
      trough_time = step.time_at(1), trough_rate = rate;
      const bool cool_flame = progress >= LEAST_STAGE && temperature < COOL_FLAME;
      pending = cool_flame && !warmest.stale && warmest.time < step.start ? warmest.time : not_a_number();
    } else if (slowing && trough_is_early && rate > (1 + DIP) * fmax(trough_rate, 0.0)) {
      if (is_nan(first)) first = pending;
      slowing = false, peak_rate = rate, warmest.stale = true;
      return true;
    }
    return false;
  }

  INLINE bool unburnt() const { return progress < UNBURNT; }
  INLINE bool over(double share) const { return main && rate <= share * peak_rate; }
};

INLINE double noise(double share, double signal) { return share * fabs(signal) + launch.atol; }

struct Tracker : Stages {
  bool moved, compressed, past;
  Event event;
  double start_temperature, start_oxidiser, reserve, level, volume, baseline, at_best;
  Summit best, mark;

  INLINE bool driven() const { return DRIVEN && moved; }
  INLINE bool of_state() const { return event.signal < 0; }

  INLINE static Tracker at_start(const Mixture& start, const Target& target) {
    Tracker t = {};
    t.event = target.event;
    t.pending = t.first = t.warmest.time = t.best.time = t.mark.time = not_a_number();
    t.start_temperature = start.temperature, t.start_oxidiser = start.oxidiser, t.cool_main = COOL_FUEL;
    t.level = t.event.kind == RISE ? start.temperature + t.event.rise : target.level;
    const double reserve = fmin(start.fuel, start.oxidiser);
    if (reserve > LEAST_RESERVE * start.moles) {
      t.reserve = reserve, t.cool_main = fmin(COOL_FUEL * start.fuel * reciprocal(reserve), COOL_MAIN);
    }
    return t;
  }

  // Reports whether the finding is now certain.
  INLINE bool observe(const Step& step) {
    const int kind = event.kind;
    moved = moved || step.volume.c[1] != 0;
    const Cubic burnt = progress_in(step);
    if (observe_stages(step, burnt) && best.time < trough_time && kind != TROUGH) best.stale = true;
    if (kind == RISE) return find_rise(step, burnt);
    Cubic signal = watched(step, burnt);
    if (kind == CHANGE) level = baseline * (1 + fabs(event.rise));
    if (kind == LAST_CROSSING && of_state()) signal = signal.scaled(-baseline, 1);
    if (kind == CHANGE || kind == LAST_CROSSING) {
      const bool may_cross = kind == CHANGE ? baseline > 0 : signal.c[0] < level;
      return may_cross && find_crossing(step, signal) && kind == CHANGE;
    }
    const bool certain = kind == PEAK || kind == HEIGHT ? find_peak(step, signal)
                         : kind == TROUGH               ? find_trough(step, signal)
                                                        : find_slope(step, signal);
    return (driven() && squeezed(step)) || certain;
  }

  INLINE Cubic watched(const Step& step, const Cubic& burnt) {
    const Cubic signal = step.signal(event.signal);
    if (of_state() && event.kind != MAX_SLOPE && burnt.c[0] < UNBURNT) baseline = signal.at(burn_start(burnt));
    else if (step.start == 0) baseline = signal.c[0];
    const bool falls = event.kind == FALL_EXTRAPOLATED || (event.kind == CHANGE && event.rise < 0);
    return falls ? signal.scaled(-2 * baseline, -1) : signal;
  }

  INLINE double burn_start(const Cubic& burnt) const { return unburnt() ? 1 : burnt.crossing(UNBURNT); }

  INLINE Cubic progress_in(const Step& step) const {
    if (reserve > 0) return step.oxidiser.scaled(-start_oxidiser, -reciprocal(reserve));
    return driven() ? Cubic{} : step.temperature.scaled(-start_temperature, 1 / RUNAWAY_HEATING);
  }

  INLINE bool find_crossing(const Step& step, const Cubic& signal) {
    const double theta = signal.crossing(level);
    if (!is_nan(theta)) best.time = step.time_at(theta);
    return !is_nan(theta);
  }

  INLINE bool find_rise(const Step& step, const Cubic& burnt) {
    if (driven() && burnt.c[0] < UNBURNT) {
      const double temperature = step.temperature.at(burn_start(burnt));
      compressed = compressed || temperature >= level;
      if (compressed) level = temperature + event.rise;
    }
    return !(driven() && unburnt()) && find_crossing(step, step.temperature);
  }

  INLINE bool find_peak(const Step& step, const Cubic& signal) {
    best.climb(step, signal, baseline + noise(PEAK_NOISE * launch.rtol, baseline), unburnt());
    at_best = best.height;
    past = signal.at(1) < best.height - noise(PEAK_NOISE * launch.rtol, best.height) ||
           (event.kind == HEIGHT && signal.change(1) * step.time_at(1) < FLAT * best.height * step.h);
    return found() && over(TAIL);
  }

  INLINE bool find_slope(const Step& step, const Cubic& signal) {
    const Cubic slope = signal.slope(step.h);
    const double least = noise(SLOPE_NOISE, signal.c[0]) + PEAK_NOISE * launch.rtol * fmax(baseline - signal.c[0], 0.0);
    const double theta = best.climb(step, slope, least * reciprocal(step.time_at(1)), unburnt());
    if (!is_nan(theta)) at_best = signal.at(theta), mark.time = not_a_number();
    past = slope.at(1) < SLOPE_FALL * best.height;
    if (event.kind == CREST) mark_crest(step, signal, slope);
    return found() && ((over(SLOPE_TAIL) && slope.at(1) < SLOPE_TAIL * best.height) || over(TAIL * TAIL));
  }

  INLINE void mark_crest(const Step& step, const Cubic& signal, const Cubic& slope) {
    if (is_nan(mark.time) && slope.at(1) < TAIL * best.height) {
      const double theta = slope.scaled(0, -1).crossing(-TAIL * best.height);
      mark = {step.time_at(theta), signal.at(theta), false};
    }
    past = !is_nan(mark.time);
  }

  INLINE bool find_trough(const Step& step, const Cubic& signal) {
    level = fmax(level, signal.c[0]);
    const Cubic fall = signal.scaled(-level, -1);
    const double least = noise(PEAK_NOISE * launch.rtol, level);
    mark.climb(step, fall, least, false);
    if (fall.at(1) < mark.height - least) best = mark, past = true;
    level = fmax(level, signal.at(signal.top()));
    return found() && over(TAIL);
  }

  INLINE bool squeezed(const Step& step) {
    if (!over(TAIL)) volume = step.volume.at(1);
    return step.volume.at(1) < SQUEEZE * volume;
  }

  INLINE bool found() const { return main && past && best.height > 0 && !(driven() && best.stale); }

  INLINE Finding finding() const {
    const bool crossing = event.kind == RISE || event.kind == LAST_CROSSING || event.kind == CHANGE;
    if (is_nan(best.time) || !(crossing || found())) return {not_a_number(), not_a_number(), not_a_number()};
    if (event.kind == CREST) return {mark.time, first, mark.height - baseline};
    const bool extrapolated = event.kind == EXTRAPOLATED || event.kind == FALL_EXTRAPOLATED;
    const double foot = extrapolated ? (at_best - baseline) * reciprocal(best.height) : 0;
    return {fmax(best.time - foot, 0.0), first, at_best};
  }
};
