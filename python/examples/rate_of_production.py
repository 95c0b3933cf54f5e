"""The reactions that make and consume OH most while methane ignites in a shock tube.

    python rate_of_production.py production.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import exp4

SPECIES, SHOWN = "OH", 7

(plot_file,) = sys.argv[1:]
mechanism = exp4.Mechanism("gri30")
start = 1800, 2e5, exp4.Moles("CH4:1%,O2:2%,AR:balance")

with exp4.Solver(mechanism, reactor="volume") as solver:
    delay = solver.ignite(start, f"max-slope:{SPECIES}").delay
    history = solver.run(start, np.linspace(0.8, 1.2, 400) * delay)
    production = solver.rates_of_progress(history) * mechanism.net_coefficients(SPECIES)  # times by reactions

figure, axes = plt.subplots(figsize=(8, 4.8), layout="constrained")
for reaction in np.argsort(-abs(production).sum(axis=0))[:SHOWN]:
    axes.plot(1e6 * history.t, production[:, reaction], label=mechanism.equations[reaction])
    print(mechanism.equations[reaction])
axes.plot(1e6 * history.t, production.sum(axis=1), "k--", label="all reactions")
axes.set(xlabel="Time (µs)", ylabel=f"Production of {SPECIES} (kmol/m³/s)", title="1% methane and 2% oxygen in argon, 1800 K")
axes.legend()
figure.savefig(plot_file)
