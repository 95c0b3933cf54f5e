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

  INLINE Cubic signal() const {
    if (launch.event.signal == TEMPERATURE_SIGNAL) return temperature;
    return launch.event.signal == PRESSURE_SIGNAL ? temperature * moles / volume : species / moles;
  }
};

struct Summit {
  double time, height;
};

// Splits a burn at the troughs of its rate.
struct Stages {
  double progress, rate, peak_rate, trough_time, trough_rate, pending, first;
  Summit warmest;
  bool main, slowing, trough_is_early;

  INLINE static double main_progress(double temperature) {
    const double hotness = fmin(fmax((temperature - COOL_FLAME) * (1 / (DISSOCIATED - COOL_FLAME)), 0.0), 1.0);
    return COOL_MAIN + hotness * (HOT_MAIN - COOL_MAIN);
  }

  // Reports whether the step shows that all before the last trough was preliminary.
  INLINE bool observe_stages(const Step& step, const Cubic& burnt) {
    const double temperature = step.temperature.at(1);
    progress = burnt.at(1), rate = burnt.change(1) * reciprocal(step.h);
    main = main || progress >= main_progress(temperature);
    peak_rate = fmax(peak_rate, rate);
    follow_heating(step, burnt);

    if (slowing ? rate < trough_rate : rate < (1 - DIP) * peak_rate) {
      slowing = true, trough_is_early = !main;
      trough_time = step.time_at(1), trough_rate = rate;
      const bool cool_flame = !main && progress >= LEAST_STAGE && temperature < COOL_FLAME;
      pending = cool_flame && warmest.height > 0 && warmest.time < step.start ? warmest.time : not_a_number();
    } else if (slowing && trough_is_early && rate > (1 + DIP) * fmax(trough_rate, 0.0)) {
      if (is_nan(first)) first = pending;
      slowing = false, peak_rate = rate, warmest = {0, 0};
      return true;
    }
    return false;
  }

  INLINE void follow_heating(const Step& step, const Cubic& burnt) {
    const Cubic heating = (ISOTHERMAL ? burnt : step.temperature).slope(step.h);
    const double theta = heating.top(), height = heating.at(theta);
    if (height > warmest.height || progress < UNBURNT) warmest = {step.time_at(theta), height};
  }

  INLINE bool over(double share) const { return main && rate <= share * peak_rate; }
};

struct Tracker : Stages {
  Mixture start;
  double reserve, level, baseline, best_base, latest;
  Summit best;
  bool rebased, stale;

  INLINE static Tracker at_start(const Mixture& start, double level) {
    Tracker t = {};
    t.pending = t.first = t.baseline = t.best.time = not_a_number();
    t.start = start, t.level = launch.event.kind == RISE ? start.temperature + launch.event.rise : level;
    const double reserve = fmin(start.fuel, start.oxidiser);
    if (reserve > LEAST_RESERVE * start.moles) t.reserve = reserve;
    return t;
  }

  // Reports whether the finding is now certain.
  INLINE bool observe(const Step& step) {
    if (observe_stages(step, progress_in(step)) && best.time < trough_time) stale = true;
    if (launch.event.kind == RISE) return find_rise(step);
    const Cubic signal = step.signal();
    if (launch.event.kind == LAST_CROSSING) {
      if (signal.c[0] < level) find_crossing(step, signal);
      return false;
    }
    follow_summit(step, signal);
    if (launch.event.kind == PEAK) return over(TAIL) && past();
    return past() && ((over(TAIL) && latest < SLOPE_TAIL * best.height) || over(TAIL * TAIL));
  }

  INLINE Cubic progress_in(const Step& step) const {
    if (reserve > 0) return step.oxidiser.scaled(-start.oxidiser, -reciprocal(reserve));
    return DRIVEN ? Cubic{} : step.temperature.scaled(-start.temperature, 1 / RUNAWAY_HEATING);
  }

  INLINE bool find_crossing(const Step& step, const Cubic& signal) {
    const double theta = signal.crossing(level);
    if (!is_nan(theta)) best.time = step.time_at(theta);
    return !is_nan(theta);
  }

  INLINE bool find_rise(const Step& step) {
    if (!DRIVEN || progress >= UNBURNT) return find_crossing(step, step.temperature);
    const double temperature = step.temperature.at(1);
    rebased = rebased || temperature >= level;
    if (rebased) level = temperature + launch.event.rise;
    return false;
  }

  INLINE void follow_summit(const Step& step, const Cubic& signal) {
    if (is_nan(baseline)) baseline = signal.c[0];
    const bool of_value = launch.event.kind == PEAK;
    const Cubic feature = of_value ? signal : signal.slope(step.h);
    const double theta = feature.top(), height = feature.at(theta);
    latest = feature.at(1);
    const bool rising = of_value ? theta > 0 : height * step.h > launch.rtol * (1 / NOISE) * fabs(signal.c[0]);
    if (rising && (height > best.height || stale)) {
      best = {step.time_at(theta), height}, best_base = signal.at(theta);
      stale = DRIVEN && progress < UNBURNT;
    }
  }

  INLINE bool past() const {
    const double fall = launch.event.kind == PEAK ? NOISE * (launch.rtol * best.height + launch.atol) : (1 - SLOPE_FALL) * best.height;
    return best.time > 0 && latest < best.height - fall;
  }

  INLINE Finding finding() const {
    Finding found = {best.time, first, best_base};
    if (launch.event.kind == RISE || launch.event.kind == LAST_CROSSING) return found;
    if (!main || !past()) found.delay = not_a_number();
    else if (launch.event.kind == EXTRAPOLATED) found.delay -= (best_base - baseline) / best.height;
    return found;
  }
};
