# SPDX-License-Identifier: GPL-3.0-or-later
"""With each solver, thermo type and way of stepping, the heat release is the stock solver's."""

from pathlib import Path

import pytest
from cases import CHEMISTRY, THERMO, Case, counterflow, difference


def compare_with_stock(case: Case, solver: str, steps: int = 2, dt: float = 1e-6) -> None:
    stock = case.copy(case.path.with_name("stock")).with_stock(1e-5)
    for each in (stock, case.with_exp4()):
        each.steps(steps, dt).run(solver)
    assert difference(case, stock, "Qdot") < 0.01 * max(stock.field("Qdot"))


def with_thermo(case: Case, entries: str) -> Case:
    case.add("system/fvSchemes", "divSchemes { div(phiv,p) Gauss linear; }")
    case.add("system/fvSolution", 'solvers { "e|eFinal" { solver PBiCGStab; preconditioner DILU; tolerance 1e-9; } }')
    return case.add(THERMO, f"thermoType {{ {entries} }}")


@pytest.mark.parametrize(
    "solver, thermo",
    [
        ("reactingFoam", "energy sensibleInternalEnergy;"),
        ("rhoReactingFoam", "type heRhoThermo;"),
        ("rhoReactingFoam", "type heRhoThermo; energy sensibleInternalEnergy;"),
    ],
)
def test_thermo_types(case: Case, solver: str, thermo: str) -> None:
    compare_with_stock(with_thermo(case, thermo), solver)


def premixed(path: Path, entries: str = "") -> Case:
    """The one-step tutorial, with a mixture that burns in a few milliseconds, and more entries in each species' thermo data."""
    case = counterflow(path, variant="", mesh="8 4 1")
    for name, value in {"CH4": 0.05, "O2": 0.22, "N2": 0.73}.items():
        case.set_field(name, [value] * 32)
    case.set_field("T", [500 + 2 * cell for cell in range(32)])
    for species in ("CH4", "O2", "N2", "CO2", "H2O"):
        case.add("constant/thermo.compressibleGas", f"{species} {{ {entries} }}")
    return case


@pytest.mark.parametrize("energy", ["sensibleEnthalpy", "sensibleInternalEnergy"])
def test_density_of_a_reference_pressure(tmp_path: Path, energy: str) -> None:
    case = premixed(tmp_path / "case", "equationOfState { pRef 1.5e5; }")
    with_thermo(case, f"type heRhoThermo; equationOfState incompressiblePerfectGas; energy {energy};")
    compare_with_stock(case, "rhoReactingFoam", dt=1e-8)


def test_constant_heat_capacity(tmp_path: Path) -> None:
    case = premixed(tmp_path / "case", "thermodynamics { Cp 1200; Hf 0; } transport { mu 2e-5; Pr 0.7; }")
    case.add("constant/thermo.compressibleGas", "CO2 { thermodynamics { Hf -9e6; } }")
    compare_with_stock(with_thermo(case, "thermo hConst; transport const;"), "reactingFoam", dt=1e-8)


def test_directives_and_other_forms(tmp_path: Path) -> None:
    """exp4 gets the mechanism from OpenFOAM's memory, so it need not know #eval. The orders need all their digits."""
    rate = "A #eval{ 2*sqrt(1e24) }; beta 0.1; Ta 12000;"
    reaction = 'reaction "CH4^0.77777777777 + 2O2^1.3 = CO2 + 2H2O";'
    both = f"type nonEquilibriumReversibleArrheniusReaction; {reaction} forward {{ {rate} }} reverse {{ A 1e9; beta 0; Ta 9000; }}"
    case = premixed(tmp_path / "case").add("constant/reactions", f"reactions {{ second {{ {both} }} }}")
    compare_with_stock(case, "reactingFoam", dt=1e-8)


def test_local_time_steps(case: Case) -> None:
    case.add("system/fvSchemes", "ddtSchemes { default localEuler; }")
    case.add("system/fvSolution", "PIMPLE { maxCo 1e-4; maxDeltaT 1e-5; alphaTemp 1; rDeltaTSmoothingCoeff 1; }")
    compare_with_stock(case, "reactingFoam", dt=1)
    assert max(case.field("rDeltaT")) > 3 * min(case.field("rDeltaT"))


def test_treact(case: Case) -> None:
    threshold = 1600
    T = case.field("T")
    compare_with_stock(case.add(CHEMISTRY, f"Treact {threshold};"), "reactingFoam", steps=1)
    assert [heat != 0 for heat in case.field("Qdot")] == [value > threshold for value in T]


def test_no_cell_reacts(case: Case) -> None:
    case.with_exp4().add(CHEMISTRY, "Treact 5000;").steps(2, 1e-5).run("reactingFoam")
    assert case.field("Qdot") == [0]


def test_mesh_refinement(tmp_path: Path) -> None:
    """reactingFoam's mesh is fixed, so this takes a solver of its family, without parcels."""
    case = with_thermo(premixed(tmp_path / "case"), "type heRhoThermo;")
    case.write("constant/g", "dimensions [0 1 -2 0 0 0 0]; value (0 0 0);", kind="uniformDimensionedVectorField")
    case.write("constant/reactingCloud1Properties", "solution { active false; }")
    case.write("constant/surfaceFilmProperties", "surfaceFilmModel none; active false;")
    case.write(
        "constant/dynamicMeshDict",
        "dynamicFvMesh dynamicRefineFvMesh; refineInterval 2; field T; lowerRefineLevel 540; upperRefineLevel 3000; unrefineLevel 0;"
        "nBufferLayers 1; maxRefinement 1; maxCells 10000; correctFluxes ((phi none)); dumpLevel false;",
    )
    (case.path / "0/p_rgh").write_text((case.path / "0/p").read_text())
    case.add("system/fvSolution", 'solvers { "p_rgh.*" { solver PCG; preconditioner DIC; } } PIMPLE { correctPhi no; }')
    compare_with_stock(case, "reactingParcelFoam", steps=4, dt=1e-8)
    assert len(case.field("Qdot")) > 32
