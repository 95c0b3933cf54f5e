"""Holds a flame example to the command: one more step of it must be diffusion, then `exp4 advance`.

  python3 compare_flame.py EXP4 MECH DEVICE EXAMPLE...
"""

import csv
import subprocess
import sys

STEPS = 150
FOURIER = 0.08  # the examples' diffusivity, times dt, over dx squared
Table = dict[str, list[float]]


def table(*command: str, stdin: str | None = None) -> Table:
    text = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout
    columns = zip(*csv.reader(text.splitlines()), strict=True)
    return {name: [float(cell) for cell in cells] for name, *cells in columns if name != "status"}


def diffused(values: list[float]) -> list[float]:
    padded = [values[0], *values, values[-1]]
    return [here + FOURIER * (left - 2 * here + right) for left, here, right in zip(padded, padded[1:], padded[2:], strict=False)]


def main() -> None:
    exp4, mechanism, device, *example = sys.argv[1:]
    before, after = (table(*example, mechanism, str(steps), device) for steps in (STEPS, STEPS + 1))
    rows = zip(*map(diffused, before.values()), strict=True)
    states = "".join(",".join(map(str, row)) + "\n" for row in (before, *rows))
    wanted = table(exp4, "advance", mechanism, "--states", "-", "--dt", "1us", "--rtol", "1e-8", "--device", device, stdin=states)
    # Kept step sizes make other steps, so the two agree to five digits and not to the bit.
    errors = [abs(got - want) / (1e-12 + 1e-8 * abs(want)) for name in after for got, want in zip(after[name], wanted[name], strict=True)]
    hottest = max(after["T"])
    print(f"{example[-1]} burns to {hottest:.0f} K, within {max(errors):.2g} tolerances of exp4 advance")
    sys.exit(0 if all(error < 1000 for error in errors) and hottest > 2500 else 1)


if __name__ == "__main__":
    main()
