"""Ignition delays of n-dodecane in air, which grow with temperature in the middle of the range.

    python ntc.py testdata/ndodecane-reitz.yaml ntc.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import exp4

ATM = 101325.0

mechanism_file, plot_file = sys.argv[1:]
mechanism = exp4.Mechanism(mechanism_file, phase="nDodecane_IG")
T = 1000 / np.linspace(0.8, 1.5, 29)
P = np.array([10, 40]) * ATM
Y = mechanism.mass_fractions(phi=1, fuel="c12h26")

with exp4.Solver(mechanism, reactor="volume", method="rodas5p") as solver:
    found = solver.ignite((T, P[:, None], Y))  # a row of delays for each pressure

figure, axes = plt.subplots(layout="constrained")
for pressure, delay, first_stage in zip(P, found.delay, found.first_stage, strict=True):
    (curve,) = axes.semilogy(1000 / T, 1e3 * delay, label=f"{pressure / ATM:g} atm")
    axes.semilogy(1000 / T, 1e3 * first_stage, "--", color=curve.get_color(), label="its first stage")
    hotter_is_slower = T[:-1][np.diff(delay) < 0]
    print(f"{pressure / ATM:g} atm: the delay grows with temperature up to {hotter_is_slower.max():.0f} K")
axes.set(xlabel="1000 K / T", ylabel="Ignition delay (ms)", title="n-Dodecane in air, φ = 1")
axes.legend()
figure.savefig(plot_file)
