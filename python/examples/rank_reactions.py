"""Ranks the reactions of GRI-Mech 3.0 as candidates for a reduced mechanism, by their sensitivities over a grid of conditions.

    python rank_reactions.py

A small sensitivity does not prove that a reaction can go: one that is fast enough never to limit the rate has none.
So each candidate mechanism is tried, with the other reactions switched off.
"""

import numpy as np

import exp4

mechanism = exp4.Mechanism("gri30")
T = np.array([1200, 1500, 1800])
P = np.array([1e5, 2e6])[:, None]
Y = mechanism.mass_fractions(phi=np.array([0.5, 1.5])[:, None, None], fuel="CH4")

with exp4.Solver(mechanism, method="rodas5p") as solver:
    found = solver.sensitivity((T, P, Y), "rise:400")
    importance = np.abs(found.values).max(axis=(0, 1, 2))
    ranking = np.argsort(-importance)
    for reaction in ranking[:5]:
        print(f"{importance[reaction]:.2f}  {mechanism.equations[reaction]}")

    for size in 40, 60, 80, 120:
        kept = np.isin(np.arange(len(ranking)), ranking[:size]).astype(float)
        delay = solver.ignite((T, P, Y), "rise:400", multipliers=kept).delay
        print(f"{size} reactions: the delays are off by at most {np.abs(delay / found.result - 1).max():.1%}")
