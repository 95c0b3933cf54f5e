"""Prints and plots error against time on one core, for exp4's methods and Cantera 3.2, as the tolerances tighten.

The plot needs matplotlib.
"""

import gzip
from dataclasses import dataclass, replace
from pathlib import Path

from matplotlib import pyplot, ticker  # type: ignore[import-not-found]  # CI lacks it

from common import METHODS, Bench, figure, main, new_parser, print_header, print_row, rows_of
from turns import best_speeds, cantera_job, sample, size, spread
from workloads import CELL_ATOL, RTOL, Workload, cell_errors, standard

# At each rtol, exp4 is timed on so many copies of a sample. One copy at a loose rtol is over too soon to time.
# At 1e-3, Cantera fails on some cells.
COPIES = {1e-4: 8, 1e-5: 4, 1e-6: 4, 1e-7: 2, 1e-8: 1}
RTOLS = list(COPIES)
SAMPLES = {"H2/O2 cells, dt 1e-06": 2048, "H2/O2 cells, dt 1e-04": 1024, "GRI cells, dt 1e-06": 512, "GRI cells, dt 1e-04": 256}
# The colours are Okabe and Ito's, which colour-blind readers can tell apart.
STYLES = dict(zip(["Cantera", *METHODS], [("#000000", "s"), ("#0072b2", "o"), ("#e69f00", "^"), ("#009e73", "D")], strict=True))


@dataclass(frozen=True)
class Point:
    rtol: float
    microseconds: float
    median: float
    percentile99: float


Curves = dict[str, list[Point]]


def sample_with_reference(workload: Workload, rows: int, scratch: Path) -> Workload:
    part = replace(sample(workload, rows, scratch), reference=scratch / "reference.csv.gz")
    part.reference.write_bytes(gzip.compress(spread(gzip.decompress(workload.reference.read_bytes()), rows)))
    return part


def measure_curves(bench: Bench, workload: Workload) -> Curves:
    """Prints a row for each rtol, and gives each integrator's points."""
    curves: Curves = {name: [] for name in ("Cantera", *bench.methods)}
    ends = bench.scratch / "cantera.csv"
    for rtol in RTOLS:
        jobs = [workload.words(method, rtol) for method in bench.methods]
        speeds = best_speeds(bench, [*cantera_job(workload, rtol), "--output", ends], jobs, COPIES[rtol] * size(workload), bench.rounds)
        results = [rows_of(ends.read_text()), *(bench.table("advance", *job) for job in jobs)]
        row = [workload.title, f"{size(workload):,}", f"{rtol:.0e}"]
        for curve, speed, result in zip(curves.values(), speeds, results, strict=True):
            curve.append(Point(rtol, 1e6 / speed, *cell_errors(result, workload.reference)))
            row += [figure(curve[-1].microseconds), f"{figure(curve[-1].median)} / {figure(curve[-1].percentile99)}"]
        print_row(*row)
    return curves


def plot(panels: dict[str, Curves], file: Path) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "exp4", "font.size": 11})
    page, grid = pyplot.subplots(2, 2, figsize=(9, 7.5), layout="constrained", facecolor="white")
    for axes, (title, curves) in zip(grid.flat, panels.items(), strict=False):
        for name, curve in curves.items():
            color, marker = STYLES[name]
            axes.loglog([p.microseconds for p in curve], [p.percentile99 for p in curve], label=name, color=color, marker=marker,
                        markerfacecolor="white")
            usual = curve[RTOLS.index(RTOL)]
            axes.plot(usual.microseconds, usual.percentile99, color=color, marker=marker)
        axes.set_title(title, fontsize="medium")
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.minorticks_off()
        axes.grid(color="0.9")
        axes.set(xlabel="µs per cell", ylabel="99th-percentile error, in tolerances")
    for axes in grid.flat[len(panels):]:
        axes.remove()
    page.suptitle("Error against time on one core, on evenly spread samples of the cells\n"
                  f"rtol {RTOLS[0]:.0e} to {RTOLS[-1]:.0e}, filled at {RTOL:.0e}; one tolerance is {CELL_ATOL:.0e} + {RTOL:.0e} |y|")
    page.legend(*grid.flat[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(STYLES), frameon=False)
    page.savefig(file, metadata={"Date": None})


def tradeoff(bench: Bench) -> None:
    print_header("µs per cell", "cells", "rtol", *(title for name in ("Cantera", *bench.methods) for title in (name, "error")))
    panels = {}
    for workload in (workload for workload in standard(bench) if workload.dt):
        part = sample_with_reference(workload, bench.sample or SAMPLES[workload.title], bench.scratch)
        panels[f"{workload.title} ({size(part):,} of {size(workload):,})"] = measure_curves(bench, part)
    if panels:
        plot(panels, bench.plot)


if __name__ == "__main__":
    parser = new_parser(__doc__, device="cpu")
    parser.add_argument("--sample", type=int, metavar="CELLS", help="cells of each workload (default: from 256 to all 2,048, by its cost)")
    parser.add_argument("--plot", type=Path, default=Path(__file__).resolve().parents[1] / "docs/img/tradeoff.svg", metavar="FILE",
                        help="its ending chooses the format (default: docs/img/tradeoff.svg)")
    main(parser, tradeoff)
