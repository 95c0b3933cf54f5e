"""Builds the C library for the wheel, and takes the wheel's version and platform from it."""

import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

SOURCE = Path(__file__).resolve().parents[1]


def install(prefix: str) -> None:
    subprocess.run(["bash", str(SOURCE / "install.sh"), prefix], check=True)


def python_version(go_version: str) -> str:
    """A tag stays as it is, and 1.2.4-0.DATE-HASH+dirty becomes 1.2.4.devDATE+HASH.dirty."""
    public, *local = re.sub(r"(?:[-.]0\.|-)(\d{14})-", r".dev\1+", go_version).split("+")
    return f"{public}+{'.'.join(local)}" if local else public


def platform_tag(library: Path) -> str:
    if sys.platform == "darwin":
        return f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{platform.machine()}"
    # The library links to nothing but the C library, so the newest symbol that it needs decides.
    minors = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", library.read_bytes())]
    return f"manylinux_2_{max(17, *minors)}_{platform.machine()}" if minors else f"linux_{platform.machine()}"


class Version(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as prefix:
            install(prefix)
            (version,) = re.findall(r"Version: (.*)", Path(prefix, "lib/pkgconfig/exp4.pc").read_text())
        metadata["version"] = python_version(version)


class Library(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("exp4 cannot be installed with --editable, since its library is only built into wheels")
        self.prefix = tempfile.TemporaryDirectory()
        install(self.prefix.name)
        (library,) = (path for path in Path(self.prefix.name, "lib").glob("libexp4*") if not path.is_symlink())
        build_data["force_include"][str(library)] = "exp4/libexp4.so"
        build_data["force_include"][f"{self.prefix.name}/share/doc/exp4/NOTICES"] = "exp4/NOTICES"
        build_data.update(pure_python=False, tag=f"py3-none-{platform_tag(library)}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.prefix.cleanup()
