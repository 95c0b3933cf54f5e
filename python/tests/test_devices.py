"""How a GPU is found or passed over, with stand-ins for the driver and NVRTC that g++ builds."""

import ctypes.util
import os
import subprocess
from pathlib import Path

import pytest

STAND_INS = Path(__file__).resolve().parents[2] / "internal/cuda/testdata"
LAYOUTS = {12: "nvidia/cuda_nvrtc/lib", 13: "nvidia/cu13/lib"}


def build(path, *arguments):
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["g++", "-shared", "-fPIC", "-o", path, f"-Wl,-soname,{path.name}", *arguments], check=True)


def install_nvrtc(folder, major):
    build(folder / f"libnvrtc.so.{major}", f"-DMAJOR={major}", STAND_INS / "nvrtc.cpp")
    build(folder / f"libnvrtc-builtins.so.{major}.9", "-xc++", os.devnull)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    """The variables for a GPU that only the stand-in for NVRTC compiles for."""
    folder = tmp_path_factory.mktemp("driver")
    build(folder / "libcuda.so.1", STAND_INS / "driver.cpp")
    return {"LD_LIBRARY_PATH": str(folder), "FAKE_MAJOR": "77", "EXP4_NVRTC": ""}


@pytest.mark.parametrize("major", LAYOUTS)
def test_nvrtc_from_pip_is_found_though_another_package_has_loaded_it(python, driver, tmp_path, major):
    install_nvrtc(tmp_path / LAYOUTS[major], major)
    program = """
        import ctypes, sys, exp4
        sys.path.append(sys.argv[2])
        ctypes.CDLL(sys.argv[3])
        print(exp4.Solver(sys.argv[1], device="gpu").device)"""
    assert python(program, tmp_path, tmp_path / LAYOUTS[major] / f"libnvrtc.so.{major}", **driver) == "gpu:0 (Fake H100)"


def test_each_solver_follows_os_environ_and_warns_of_a_gpu_that_it_passes_over(python, driver, tmp_path):
    install_nvrtc(tmp_path, 13)
    program = """
        import os, sys, warnings, exp4
        def report():
            with warnings.catch_warnings(record=True) as raised:
                warnings.simplefilter("always")
                solver = exp4.Solver(sys.argv[1])
            assert all(w.category is exp4.DeviceWarning and solver.passed_over in str(w.message) for w in raised)
            print(solver.device[:3], len(raised), "absent.so" in (solver.passed_over or ""))
        for value in "absent.so", sys.argv[2], "absent.so":
            os.environ["EXP4_NVRTC"] = value
            report()
        del os.environ["EXP4_NVRTC"]
        sys.path.append(sys.argv[3])
        report()"""
    install_nvrtc(tmp_path / "site" / LAYOUTS[12], 12)
    assert python(program, tmp_path, tmp_path / "site", **driver).splitlines() == ["cpu 1 True", "gpu 0 False"] * 2


@pytest.mark.skipif(ctypes.util.find_library("cuda") or os.path.exists("/proc/driver/nvidia"), reason="needs a machine without a driver")
def test_without_a_driver_only_those_who_ask_are_told(python, h2o2):
    program = """
        import sys, warnings, exp4
        warnings.simplefilter("error")
        print(exp4.Solver(sys.argv[1]).passed_over)"""
    assert python(program) == "None"
    command = os.environ["EXP4"]
    sweep = [command, "sweep", h2o2, "-T", "1200,1300", "-P", "1atm", "--phi", "1", "--fuel", "H2"]
    assert "GPU" not in subprocess.run(sweep, check=True, capture_output=True, text=True).stderr
    assert "libcuda" in subprocess.run([command, "devices"], check=True, capture_output=True, text=True).stdout
