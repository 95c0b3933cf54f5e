# SPDX-License-Identifier: GPL-3.0-or-later
"""The ranks of a node share out its GPUs and its cores."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from cases import Case, counterflow


@pytest.fixture(scope="module")
def driver(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    """The variables that give a process four mock GPUs, which can be opened but run no kernel."""
    folder = tmp_path_factory.mktemp("driver")
    subprocess.run(["g++", "-shared", "-fPIC", "-o", folder / "libcuda.so.1", Path(__file__).with_name("four_gpus.cpp")], check=True)
    return {"LD_LIBRARY_PATH": f"{folder}:{os.environ['LD_LIBRARY_PATH']}", "XDG_CACHE_HOME": str(folder), "CUDA_VISIBLE_DEVICES": "0,1,2,3"}


def devices(path: Path, ranks: int, device: str, prefix: str = "", **variables: str) -> list[str]:
    """What each rank runs on. The prefix of a rank's command may use its number, $PMI_RANK."""
    case = counterflow(path / "case", variant="", mesh="6 2 1").with_exp4(device=device)
    if ranks:
        case.decompose(range(ranks), ranks)
    log = case.steps(0, 1e-6).run("sh", "-c", f'{prefix} reactingFoam "$@"', "sh", ranks=ranks, **variables)
    return re.findall(r"(?m)^exp4: (?:rank \d+ )?runs on (.*)", log)


@pytest.mark.parametrize(
    "ranks, device, prefix, expected",
    [
        (0, "auto", "", ["0,1,2,3"]),
        (2, "gpu", "", ["0,2", "1,3"]),
        (3, "gpu:3,1", "", ["3", "1", "3"]),
        (2, "auto", "CUDA_VISIBLE_DEVICES=$PMI_RANK", ["0,1,2,3", "0,1,2,3"]),
    ],
)
def test_gpus(tmp_path: Path, driver: dict[str, str], ranks: int, device: str, prefix: str, expected: list[str]) -> None:
    assert [line.split()[0] for line in devices(tmp_path, ranks, device, prefix, **driver)] == [f"gpu:{gpus}" for gpus in expected]


@pytest.mark.parametrize("fault", [{"FAKE_VERSION": "9000"}, {"FAKE_MAJOR": "3"}])
def test_auto_says_why_it_passed_over_a_gpu(tmp_path: Path, driver: dict[str, str], fault: dict[str, str]) -> None:
    (line,) = devices(tmp_path, 0, "auto", **driver, **fault)
    assert re.fullmatch(r"cpu .*, and not on a GPU: .+", line)


def test_gpu_that_fails_gives_no_result(case: Case, driver: dict[str, str]) -> None:
    assert "CUDA_ERROR_FAKE" in case.with_exp4(device="gpu:0").stops(0, **driver)


@pytest.mark.parametrize("ranks", [2, 3])
def test_cores(tmp_path: Path, ranks: int) -> None:
    threads = [int(re.findall(r"\d+", line)[0]) for line in devices(tmp_path, ranks, "cpu")]
    assert threads == [max(len(os.sched_getaffinity(0)) // ranks, 1)] * ranks
