"""Holds each call's table to the command's, to the bit."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import exp4

DT = 1e-5
HISTORY = [0, 2e-5, 1e-3], [3, 1, 1.1]

# Each is the keywords of a Solver, and the same as flags.
REACTORS = {
    "plain": ({}, []),
    "volume": ({"reactor": "volume", "method": "rodas4", "rtol": 1e-4}, ["--reactor=volume", "--method=rodas4", "--rtol=1e-4"]),
    "isothermal": ({"isothermal": True, "atol": 1e-8, "threads": 1}, ["--isothermal", "--atol=1e-8"]),
    "pressure rise": ({"pressure_rise": 2000, "method": "rodas5p"}, ["--pressure-rise=2000", "--method=rodas5p"]),
    "volume history": ({"volume_history": HISTORY}, ["--volume-history=history.csv"]),
    "heat loss": ({"heat_loss": 1e4, "wall_temperature": 400}, ["--heat-loss=1e4", "--wall-temperature=400"]),
    "scaled": ({"multipliers": {10: 2, 2: 0}}, ["--scale=11=2,3=0"]),
}


def save(path, columns):
    np.savetxt(path, np.column_stack(list(columns.values())), "%.17g", ",", header=",".join(columns), comments="")


@pytest.fixture
def command(exp4_table, h2o2, solver, tmp_path, monkeypatch):
    """Runs a command on some states, to whose table the keywords add columns."""
    monkeypatch.chdir(tmp_path)
    save("history.csv", dict(zip("tV", HISTORY, strict=True)))

    def run(name, states, *flags, code=0, **columns):
        T, P, Y = states
        save("states.csv", {"T": T, "P": P} | {f"Y_{species}": Y[:, k] for k, species in enumerate(solver.species)} | columns)
        return exp4_table(name, h2o2, "--states=states.csv", *flags, code=code)

    return run


@pytest.fixture(params=REACTORS.values(), ids=REACTORS)
def reactor(request, h2o2):
    options, flags = request.param
    with exp4.Solver(h2o2, device="cpu", diagnostics=True, **options) as solver:
        yield solver, flags


@pytest.fixture
def mixtures(unburnt):
    return np.array([300.0, 1100, 1400]), np.full(3, 1e5), np.tile(unburnt, (3, 1))


def assert_same(got, want, but=()):
    """The command may have some more columns."""
    assert list(got) == [name for name in want if not name.startswith(tuple(but))]
    for name, values in got.items():
        assert_array_equal(values, want[name], name)


def test_advance(command, reactor, cells):
    solver, flags = reactor
    assert_same(solver.advance(cells, DT).columns(), command("advance", cells, "--dt", DT, "--diagnostics", *flags))


def test_advance_by_each_systems_time(command, solver, cells):
    dt = DT * np.arange(4)
    assert_same(solver.advance(cells, dt).columns(), command("advance", cells, dt=dt), but=["dt"])


def test_advance_with_sources(command, solver, cells):
    N2, energy = 1e3 * np.arange(4), -1e8
    want = command("advance", cells, "--dt", DT, "--sources", source_H2=np.full(4, 50), source_N2=N2, source_energy=np.full(4, energy))
    assert_same(solver.advance(cells, DT, sources={"h2": 50, "N2": N2}, energy_sources=energy).columns(), want, but=["source_"])
    rows = np.zeros((10, 4)).T
    rows[:, 0], rows[:, 9] = 50, N2
    assert_same(solver.advance(cells, DT, sources=rows, energy_sources=energy).columns(), want, but=["source_"])


def without_inlet(table):
    return {name: values for name, values in table.items() if not (name.startswith("Y_") and name.endswith("_in"))}


@pytest.mark.parametrize("hold", ["HP", "TP", "UV"])
def test_equilibrate(command, solver, mixtures, hold):
    assert_same(solver.equilibrate(mixtures, hold).columns(), without_inlet(command("equilibrate", mixtures, "--hold", hold)))


@pytest.fixture(params=["plain", "isothermal", "heat loss", "scaled"])
def open_reactor(request, h2o2):
    options, flags = REACTORS[request.param]
    with exp4.Solver(h2o2, device="cpu", **options) as solver:
        yield solver, flags


def test_stir(command, open_reactor, mixtures):
    solver, flags = open_reactor
    assert_same(solver.stir(mixtures, 1e-3).columns(), without_inlet(command("stir", mixtures, "--tau=1e-3", *flags)))


def test_extinction(command, solver, mixtures):
    got = solver.extinction(mixtures, multipliers={10: 2})
    assert_same(got.columns(), without_inlet(command("stir", mixtures, "--extinction", "--scale=11=2")))
    assert got.status[0] == exp4.Status.OK and np.isnan(got.T[2])


def test_flow(command, open_reactor, mixtures):
    solver, flags = open_reactor
    assert_same(solver.flow(mixtures, 10, [1e-3, 0.02]).columns(), command("flow", mixtures, "--velocity=10", "--at=1mm,2cm", *flags))


def test_flow_along_a_profile(command, solver, mixtures):
    profile = [0, 0.01, 0.02], [300, 1200, 800]
    save("profile.csv", dict(zip("xT", profile, strict=True)))
    flows = solver.flow(mixtures, 10, length=0.02, every=3e-3, temperature_profile=profile, multipliers={10: 2})
    flags = "--velocity=10", "--length=2cm", "--every=3mm", "--temperature-profile=profile.csv", "--scale=11=2"
    assert_same(flows.columns(), command("flow", mixtures, *flags))
    assert_same(solver.evaluate(flows, "D,X_OH").columns(), command("flow", mixtures, *flags, "--columns=D,X_OH"))


def test_flow_step_by_step(exp4_table, h2o2, solver):
    got = solver.flow((1200, 1e5, exp4.Moles("H2:2,O2:1,AR:7")), 10, length=1e-3, log=True)
    assert_same(got.columns(), exp4_table("flow", h2o2, "-T", 1200, "-P", 1e5, "-X", "H2:2,O2:1,AR:7", "--velocity=10", "--length=1mm"))
    assert_array_equal(got.log.t[got.log.accepted], got.x[:-1])


def test_ignite(command, reactor, mixtures):
    solver, flags = reactor
    got = solver.ignite(mixtures, "peak:OH", until=0.002)
    assert_same(got.columns(), command("sweep", mixtures, "--ignition=peak:OH", "--time=0.002", "--diagnostics", *flags), but=["Y_"])
    assert got.status[0] == exp4.Status.NO_IGNITION and exp4.Status.OK in got.status


def test_run_at_times(command, reactor, cells):
    solver, flags = reactor
    assert_same(solver.run(cells, [2e-6, 3e-5]).columns(), command("run", cells, "--at=2e-6,3e-5", *flags))


def test_run_at_even_times_with_multipliers(command, solver, cells):
    paths = solver.run(cells, until=DT, every=3e-6, multipliers={10: 2})
    flags = "--time", DT, "--every=3e-6", "--scale=11=2"
    assert_same(paths.columns(), command("run", cells, *flags))
    assert_same(solver.evaluate(paths, "X_OH,rop_*", multipliers={10: 2}).columns(), command("run", cells, *flags, "--columns=X_OH,rop_*"))


def test_run_step_by_step(exp4_table, h2o2, solver):
    got = solver.run((1200, 1e5, exp4.Moles("H2:2,O2:1,AR:7")), until=1e-4)
    assert_same(got.columns(), exp4_table("run", h2o2, "-T", 1200, "-P", 1e5, "-X", "H2:2,O2:1,AR:7", "--time=1e-4"))


def test_mole_fractions(command, solver, cells):
    got, want = solver.advance(cells, DT).columns("mole"), command("advance", cells, "--dt", DT, "--basis=mole")
    assert list(got) == list(want) and got["X_OH"] == pytest.approx(want["X_OH"], rel=1e-14)


def test_a_failed_trajectory(command, h2o2, mixtures):
    with exp4.Solver(h2o2, device="cpu", max_steps=40) as solver, pytest.raises(exp4.SystemsFailed) as caught:
        solver.run(mixtures, [0, 1e-9, 1e-3])
    assert_same(caught.value.result.columns(), command("run", mixtures, "--at=0,1e-9,1e-3", "--max-steps=40", code=1))


def test_quantities(command, solver, cells):
    names = ["T", "P", "D", "h", "u", "cp", "W", "Y_*", "X_*", "C_*", "wdot_*", "rop_*", "heat_release"]
    want, scaled = command("rates", cells, "--columns", ",".join(names), "--scale=11=2"), {"multipliers": {10: 2}}
    assert_same(solver.evaluate(cells, names, **scaled).columns(), want)
    assert_same(solver.properties(cells).columns(), {name: want[name] for name in names[2:7]})
    for got, start in [
        (solver.production_rates(cells, **scaled), "wdot_"),
        (solver.rates_of_progress(cells, **scaled), "rop_"),
        (solver.heat_release(cells, **scaled)[:, None], "heat_release"),
    ]:
        assert_array_equal(got.T, [values for name, values in want.items() if name.startswith(start)])


def test_step_logs(command, solver, mixtures):
    command("advance", mixtures, "--dt=1e-3", "--log-dir=logs", "--log-systems=1,3")
    log = solver.advance(mixtures, 1e-3, log=[True, False, True]).log.columns()
    accepted = log.pop("accepted")
    for file, rows in ("steps", accepted), ("rejects", ~accepted):
        want = np.genfromtxt(f"logs/{file}.csv", delimiter=",", names=True, ndmin=1)
        assert rows.any()
        assert_same({name: values[rows] for name, values in log.items()}, {name: want[name] for name in want.dtype.names})
