// The terms that a reactor can have. Go lists those of this kernel's reactor in TERMS.
#pragma once
#include "term_constant_pressure.cuh"
#include "term_constant_volume.cuh"
#include "term_driven_volume.cuh"
#include "term_energy_equation.cuh"
#include "term_feed.cuh"
#include "term_isothermal.cuh"
#include "term_outflow.cuh"
#include "term_plug_flow.cuh"
#include "term_temperature_profile.cuh"
#include "term_wall.cuh"

template <class Body>
INLINE void each_term(const Body& body) {
  each_type<TERMS>(body);
}
