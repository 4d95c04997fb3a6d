"""Checks that an install needs no compiler, on each supported platform and Python. It needs uv and a network.

    python .ci/wheels.py [PYTHON ...]

pip cannot resolve for another platform: it reads markers for this one, and must be told to ignore source
distributions. So uv chooses the versions, sources included, and then pip must find a wheel for each.
"""

import subprocess
import sys
import tomllib
from collections.abc import Iterator
from os import environ
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


class Platform(NamedTuple):
    name: str
    system: str  # as in `sys.platform`
    machine: str
    uv_name: str
    tags: tuple[str, ...]
    pythons: tuple[str, ...]
    macos: int = 0


def linux(machine: str, glibc: int, pythons: tuple[str, ...]) -> Platform:
    # For macOS pip also accepts the tags of older releases, but for glibc they must be listed.
    tags = (f"manylinux2014_{machine}", *(f"manylinux_2_{each}_{machine}" for each in range(5, glibc + 1)))
    name = f"Linux {machine}, glibc 2.{glibc}"
    return Platform(name, "linux", machine, f"{machine}-manylinux_2_{glibc}", tags, pythons)


def mac(machine: str, macos: int, pythons: tuple[str, ...]) -> Platform:
    uv_name = f"{machine}-apple-darwin".replace("arm64", "aarch64")
    tags = (f"macosx_{macos}_0_{machine}",)
    return Platform(f"macOS {macos} {machine}", "darwin", machine, uv_name, tags, pythons, macos)


PLATFORMS = (
    Platform("Windows x64", "win32", "AMD64", "x86_64-pc-windows-msvc", ("win_amd64",), PYTHONS),
    mac("x86_64", 13, PYTHONS[:3]),
    mac("arm64", 13, PYTHONS[:4]),
    mac("arm64", 14, PYTHONS),
    linux("aarch64", 28, PYTHONS[:4]),
    linux("x86_64", 28, PYTHONS[:4]),
    # For Python 3.15, orjson's wheels need a newer glibc.
    linux("aarch64", 39, PYTHONS[4:]),
    linux("x86_64", 39, PYTHONS[4:]),
)


def requirements(lines: list[str], markers: dict[str, str]) -> Iterator[str]:
    """Those that apply, with our own extras opened. uv cannot tell one macOS from another by a marker."""
    for requirement in map(Requirement, lines):
        if requirement.name == PROJECT["name"]:
            for extra in requirement.extras:
                yield from requirements(PROJECT["optional-dependencies"][extra], markers)
        elif requirement.marker is None or requirement.marker.evaluate(markers):
            requirement.marker = None
            yield str(requirement)


def chosen_versions(platform: Platform, python: str) -> list[str]:
    markers = {
        "sys_platform": platform.system,
        "platform_machine": platform.machine,
        "platform_version": f"Darwin Kernel Version {platform.macos + 9}.1.0" if platform.macos else "",
        "python_version": python,
    }
    wanted = requirements([*PROJECT["dependencies"], "swinglab[test]"], markers)
    command = ["uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate"]
    command += ["--python-platform", platform.uv_name, "--python-version", python]
    environment = environ | {"MACOSX_DEPLOYMENT_TARGET": f"{platform.macos}.0"}
    return subprocess.check_output(command, input="\n".join(wanted), env=environment, text=True).split()


def has_wheels(platform: Platform, python: str) -> bool:
    versions = chosen_versions(platform, python)
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--ignore-installed"]
    command += ["--no-deps", "--only-binary=:all:", "--python-version", python]
    command += [f"--platform={tag}" for tag in platform.tags]
    found = subprocess.run([*command, *versions]).returncode == 0
    notable = " ".join(each for each in versions if each.startswith(("av=", "numba=", "numpy=")))
    print(f"{platform.name}, Python {python}: {'wheels' if found else 'NO WHEELS'} ({notable})", flush=True)
    return found


if __name__ == "__main__":
    pythons = sys.argv[1:] or PYTHONS
    supported = [(each, python) for each in PLATFORMS for python in each.pythons if python in pythons]
    results = [has_wheels(platform, python) for platform, python in supported]
    sys.exit(0 if all(results) else 1)
