"""Pairs of states, a microsecond apart, along random ignitions of hydrogen in air.

    python training_set.py pairs.npz
"""

import sys

import numpy as np

import exp4

TRAJECTORIES, DT = 200, 1e-6

(output_file,) = sys.argv[1:]
mechanism = exp4.Mechanism("h2o2")
random = np.random.default_rng(1)
T = random.uniform(1100, 1600, TRAJECTORIES)
P = random.uniform(1e5, 3e5, TRAJECTORIES)
Y = mechanism.mass_fractions(phi=random.uniform(0.5, 2, TRAJECTORIES), fuel="H2")

with exp4.Solver(mechanism, method="rodas5p", rtol=1e-8) as solver:
    now = solver.run((T, P, Y), np.geomspace(1e-6, 1e-3, 50))
    then = solver.advance(now, DT)

# Each array is trajectories by times, so that a test set can be split off by whole trajectories.
np.savez(output_file, species=mechanism.species, dt=DT, T=now.T, P=now.P, Y=now.Y, next_T=then.T, next_Y=then.Y)
print(f"{now.T.size} pairs, from {now.T.min():.0f} to {now.T.max():.0f} K; the largest step heats by {(then.T - now.T).max():.0f} K")
