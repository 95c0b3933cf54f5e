"""Recovers three rate factors from ignition delays of hydrogen, by least squares with the adjoint's derivatives.

    python fit_rates.py
"""

import numpy as np
from scipy.optimize import least_squares

import exp4

TRUE_FACTORS = {"H + O2 <=> O + OH": 1.3, "H2 + O <=> H + OH": 0.6, "H + O2 + M <=> HO2 + M": 1.5}

mechanism = exp4.Mechanism("h2o2")
reactions = [mechanism.equations.index(equation) for equation in TRUE_FACTORS]
T = np.array([1100, 1200, 1400, 1700])
P = np.array([1e5, 3e5])[:, None]
Y = mechanism.mass_fractions(phi=np.array([0.3, 1, 3])[:, None, None], fuel="H2")

with exp4.Solver(mechanism, reactor="volume", method="rodas5p") as solver:
    measured = solver.ignite((T, P, Y), multipliers=TRUE_FACTORS).delay

    def residuals(ln_factors):
        delay = solver.ignite((T, P, Y), multipliers=dict(zip(reactions, np.exp(ln_factors), strict=True))).delay
        return np.log(delay / measured).ravel()

    def jacobian(ln_factors):
        found = solver.delay_gradients((T, P, Y), multipliers=dict(zip(reactions, np.exp(ln_factors), strict=True)))
        return found.by_ln_k[..., reactions].reshape(-1, len(reactions)) / found.value.reshape(-1, 1)

    fit = least_squares(residuals, np.zeros(len(reactions)), jacobian, xtol=1e-5)

for equation, factor in zip(TRUE_FACTORS, np.exp(fit.x), strict=True):
    print(f"{equation}: {factor:.3f}")
print(f"from {measured.size} delays, with {fit.njev} Jacobians")
