# SPDX-License-Identifier: GPL-3.0-or-later
"""The tests need OpenFOAM, the plug-in and the command exp4 in their environment, as .ci/run provides them."""

from pathlib import Path

import pytest
from cases import Case, burning_flame


@pytest.fixture(scope="session")
def flame(tmp_path_factory: pytest.TempPathFactory) -> Case:
    """Tests copy it, and must not change it."""
    return burning_flame(tmp_path_factory.mktemp("flame") / "case")


@pytest.fixture
def case(flame: Case, tmp_path: Path) -> Case:
    return flame.copy(tmp_path / "case")
