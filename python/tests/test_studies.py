"""Holds each study to its command."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import exp4

pytestmark = pytest.mark.filterwarnings("ignore:.*OH stands in for it")

GAS = "H2:2,O2:1,AR:7"
STATES = [1100, 1400], [[1e5], [3e5]], exp4.Moles(GAS)
GRID = "-T", "1100,1400", "-P", "1e5,3e5", "-X", GAS


def assert_same_table(columns, table, but=()):
    assert list(columns)[: len(table)] == list(table)
    for name in table.keys() - but:
        if table[name].dtype.kind == "f":
            assert_allclose(columns[name], table[name], rtol=1e-9, err_msg=name)
        else:
            assert_array_equal(columns[name], table[name], name)


@pytest.fixture
def experiments(testdata):
    return [testdata / "chemked/Chaumeix_2007_st_p221kPa.yaml"]


def test_sensitivities(solver, h2o2, exp4_table):
    found = solver.sensitivity(STATES)
    assert found.values.shape == (2, 2, 29) and found.ignites.all() and not found.jumps.any() and (found.noise < 1e-3).all()
    assert_same_table(found.columns(), exp4_table("sensitivity", h2o2, *GRID))


def test_sensitivities_with_every_option(h2o2, exp4_table):
    with exp4.Solver(h2o2, device="cpu", method="rodas4", pressure_rise=20, rtol=1e-7, multipliers={10: 2}) as solver:
        found = solver.sensitivity(STATES, "max-slope:OH", until=0.01, step=0.1)
    assert np.isfinite(found.values).all()
    flags = "--method rodas4 --pressure-rise 20 --rtol 1e-7 --scale 11=2 --ignition max-slope:OH --time 0.01 --step 0.1 --top 3"
    assert_same_table(found.columns(top=3), exp4_table("sensitivity", h2o2, *GRID, *flags.split()))


def test_a_condition_without_a_delay_is_named(solver):
    with pytest.warns(exp4.StudyWarning, match=r"condition 2: no ignition within 0.001 s.*until") as raised:
        found = solver.sensitivity(([1400, 500], 1e5, exp4.Moles(GAS)), until=1e-3)
    assert raised[0].filename == __file__
    assert_array_equal(found.ignites, [True, False])
    assert_array_equal(np.isnan(found.values).all(axis=-1), [False, True])


@pytest.mark.parametrize(("options", "flags"), [
    ({}, ""),
    ({"definition": "rise:200", "factor": 3, "seed": 2**64 - 1}, "--ignition rise:200 --factor 3 --seed 18446744073709551615"),
    ({"factors": {10: 1.5, "H2 + O <=> H + OH": 4}, "seed": 0}, "--factors FILE --seed 0"),
    ({"factors": {10: 1.5, 2: 4}, "factor": 1.2}, "--factors FILE --factor 1.2"),
    ({"factors": np.full(29, 3)}, "--factor 3"),
])
def test_uncertainties(solver, h2o2, exp4_table, tmp_path, options, flags):
    (tmp_path / "factors.csv").write_text("reaction,factor\n11,1.5\n3,4\n")
    flags = [tmp_path / "factors.csv" if word == "FILE" else word for word in flags.split()]
    found = solver.uncertainty(STATES, samples=20, **options)
    assert found.q50.shape == (2, 2)
    assert_same_table(found.columns(), exp4_table("uncertainty", h2o2, *GRID, "--samples", 20, *flags))


def test_samples_without_a_delay_are_counted(solver):
    found = solver.uncertainty((400, 1e5, exp4.Moles(GAS)), until=1e-6)
    assert (found.no_ignition, found.failed, found.q025) == (1000, 0, np.inf)


def test_accuracy(solver, h2o2, testdata, exp4_table):
    path = testdata / "cells/h2o2.csv"
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    cells = rows[:, 0], rows[:, 1], rows[:, 2:]
    command = "accuracy", h2o2, "--states", path, "--dt", 1e-6
    assert_same_table(solver.accuracy(cells, 1e-6).columns(), exp4_table(*command), but=["seconds"])
    found = solver.accuracy(cells, 1e-6, tolerances=[1e-4, 1e-5], reference=(*cells[:2], 100 * cells[2]))
    assert_same_table(found.columns(), exp4_table(*command, "--tolerances", "1e-4,1e-5", "--reference", path), but=["seconds"])


def test_validation(solver, h2o2, experiments, exp4_table, exp4_command):
    with pytest.warns(exp4.StudyWarning, match="no OHEX"):
        found = solver.validate(experiments[0])
    assert_same_table(found.columns(), exp4_table("validate", h2o2, *experiments))
    score = found.score
    assert found.scores == {str(experiments[0]): score}
    said = exp4_command("validate", h2o2, *experiments, "--device", "cpu").stderr
    assert f"{score.compared} of {score.points} points compared" in said
    assert f"mean {score.mean:+.3f}, rms {score.rms:.3f}" in said and f"worst {score.worst:+.3f}" in said


def test_validation_with_every_option(solver, h2o2, experiments, exp4_table):
    with pytest.warns(exp4.StudyWarning, match=r"point \d: no-ignition.*until"):
        found = solver.validate(2 * experiments, "peak:OH", until=5e-4, species={"ar": "N2"})
    assert set(found.status) == {"ok", "no-ignition"}
    flags = "--ignition", "peak:OH", "--time", 5e-4, "--species", "ar=N2"
    assert_same_table(found.columns(), exp4_table("validate", h2o2, *2 * experiments, *flags))


def test_failures_come_with_the_result(h2o2, experiments):
    with exp4.Solver(h2o2, device="cpu", max_steps=2) as solver:
        for study, failed in [
            (lambda: solver.sensitivity(STATES), lambda found: found.failed),
            (lambda: solver.uncertainty(STATES, samples=3), lambda found: found.failed),
            (lambda: solver.accuracy(STATES, 1e-4, tolerances=1e-4), lambda found: found.failed),
            (lambda: solver.validate(experiments), lambda found: found.status == "too-many-steps"),
        ]:
            with pytest.raises(exp4.SystemsFailed, match="too-many-steps") as raised:
                study()
            assert failed(raised.value.result).all()


def test_ctrl_c_ends_a_study_whose_progress_is_shown(python):
    program = f"""
        import signal, exp4, exp4._progress
        def interrupt(bar, finished):
            if finished:
                print(bar.total)
                signal.raise_signal(signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        exp4._progress.ProgressBar.show = interrupt
        try:
            exp4.Solver("h2o2", device="cpu").uncertainty(([1100, 1400], 1e5, exp4.Moles("{GAS}")), samples=10**7)
        except KeyboardInterrupt:
            print("interrupted")"""
    assert python(program).split() == ["20000000", "interrupted"]


def test_no_conditions_give_empty_tables(solver):
    none = [], [], exp4.Moles(GAS)
    assert solver.sensitivity(none).columns()["equation"].shape == solver.uncertainty(none).columns()["q50"].shape == (0,)


@pytest.mark.parametrize(("study", "options", "message"), [
    ("sensitivity", {"step": 0}, "step must be positive"),
    ("sensitivity", {"step": 5}, "step in ln k"),
    ("sensitivity", {"until": -1}, "not positive"),
    ("sensitivity", {"definition": "peak:XX"}, "XX"),
    ("uncertainty", {"factor": 0.3}, "not a ratio"),
    ("uncertainty", {"factors": [2, 2]}, "29 reactions"),
    ("uncertainty", {"factors": {29: 2}}, "no reaction 29"),
    ("uncertainty", {"factors": {2: 2, "H2 + O <=> H + OH": 3}}, "twice"),
    ("uncertainty", {"samples": 10**8}, "number of samples"),
    ("uncertainty", {"seed": -1}, "seed -1"),
    ("accuracy", {"dt": 1e-6, "tolerances": [0.5]}, "must not exceed"),
    ("accuracy", {"dt": 1e-6, "tolerances": [1e-13]}, "needs a reference"),
    ("accuracy", {"dt": 1e-6, "reference": (1000, 1e5, exp4.Moles(GAS))}, "shape"),
    ("accuracy", {"dt": 1e-6, "reference": (np.full((2, 2), np.nan), 1e5, exp4.Moles(GAS))}, "reference"),
])
def test_a_bad_option_is_refused(solver, study, options, message):
    with pytest.raises(exp4.InputError, match=message):
        getattr(solver, study)(STATES, **options)


def test_bad_experiments_are_refused(solver, h2o2, testdata, experiments):
    for files, options, message in [
        ([], {}, "no file"),
        (["absent.yaml", h2o2], {}, r"(?s)absent\.yaml.*h2o2\.yaml"),
        (testdata / "chemked/Aul_2013_st.yaml", {}, "CH4"),
        (experiments, {"species": {"ar": "N2", "AR": "AR"}}, "twice"),
    ]:
        with pytest.raises(exp4.InputError, match=message):
            solver.validate(files, **options)
    with exp4.Solver(h2o2, device="cpu", isothermal=True) as held, pytest.raises(exp4.InputError, match="describe the reactor"):
        held.validate(experiments)


def test_results_convert_to_pandas(solver, experiments):
    pytest.importorskip("pandas")
    frame = solver.sensitivity(STATES, "rise:200").to_pandas(top=1)
    assert list(frame.equation) == 4 * ["H + O2 <=> O + OH"] and list(frame.P) == [1e5, 1e5, 3e5, 3e5]
    assert solver.uncertainty(STATES, samples=3).to_pandas().shape == (4, 9)
    assert list(solver.accuracy(STATES, 1e-6, tolerances=[1e-3, 1e-4]).to_pandas().rtol) == [1e-3, 1e-4]
    assert len(solver.validate(experiments).to_pandas().query("status == 'ok'")) == 5
