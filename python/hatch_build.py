"""Builds the C library and the command for the wheel, and takes the wheel's version and platform from the library."""

import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

ROOT = Path(__file__).resolve().parents[1]


def install(prefix: str) -> None:
    subprocess.run(["bash", "cmd/libexp4/install.sh", prefix], cwd=ROOT, check=True)


def build_command(path: Path) -> None:
    """As in a release: without cgo, it needs no newer a C library than the wheel's tag promises."""
    flags = subprocess.check_output(["go", "env", "GOFLAGS"], text=True).strip()
    variables = os.environ | {"CGO_ENABLED": "0", "GOFLAGS": f"-trimpath {flags} -buildvcs=auto"}
    subprocess.run(["go", "build", "-ldflags", "-s -w", "-o", path, "./cmd/exp4"], cwd=ROOT, env=variables, check=True)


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


class Binaries(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("exp4 cannot be installed with --editable, since its library is only built into wheels")
        self.prefix = tempfile.TemporaryDirectory()
        install(self.prefix.name)
        (library,) = (path for path in Path(self.prefix.name, "lib").glob("libexp4*") if not path.is_symlink())
        command, notices, version_file = (Path(self.prefix.name, name) for name in ("exp4", "NOTICES", "_version.py"))
        build_command(command)
        notices.write_bytes(subprocess.check_output(["bash", "scripts/notices", "./cmd/libexp4", "./cmd/exp4"], cwd=ROOT))
        version_file.write_text(f'__version__ = "{self.metadata.version}"\n')
        build_data["shared_scripts"][str(command)] = "exp4"
        build_data["force_include"] |= {str(library): "exp4/libexp4.so", str(notices): "exp4/NOTICES", str(version_file): "exp4/_version.py"}
        build_data.update(pure_python=False, tag=f"py3-none-{platform_tag(library)}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.prefix.cleanup()
