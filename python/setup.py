"""Builds the command into the package: pyproject-build --wheel --no-isolation python/

GOOS and GOARCH choose the platform, as for go build. $CCOMPRESS_VERSION, or else git, gives the version.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

REPOSITORY = Path(__file__).resolve().parent.parent

# The Linux command is static, so any libc will do. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=REPOSITORY, text=True).strip()


def command_version() -> str:
    if version := os.environ.get("CCOMPRESS_VERSION"):
        return version
    if (REPOSITORY / ".git").exists() and output_of("git", "tag", "--merged", "HEAD", "--list", "v[0-9]*"):
        return output_of("git", "describe", "--tags", "--match", "v[0-9]*").removeprefix("v")
    return "0.0.0-devel"


def package_version() -> str:
    """Python takes 1.1.0-rc1 as it is, but wants 1.1.0-3-g1a2b3c as 1.1.0+3-g1a2b3c."""
    return re.sub(r"-(?!alpha|beta|rc)", "+", command_version(), count=1)


def platform() -> tuple[str, ...]:
    if not shutil.which("go"):
        raise SystemExit("ccompress: building the package needs Go; a released wheel does not")
    return tuple(output_of("go", "env", "GOOS", "GOARCH").split())


class BuildWithCommand(build_py):
    def run(self) -> None:
        package = Path(self.build_lib, "ccompress").resolve()
        shutil.rmtree(package, ignore_errors=True)  # it may hold another platform's command
        super().run()
        command = package / "bin" / ("ccompress.exe" if platform()[0] == "windows" else "ccompress")
        flags = ["-trimpath", "-buildvcs=false", f"-ldflags=-s -w -X main.version={command_version()}"]
        subprocess.check_call(
            ["go", "build", *flags, "-o", command, "./cmd/ccompress"],
            cwd=REPOSITORY,
            env=os.environ | {"CGO_ENABLED": "0"},
        )
        for licence in [REPOSITORY / "LICENSE", *REPOSITORY.glob(".release/THIRD-PARTY-LICENSES")]:
            shutil.copy(licence, package)


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(Distribution().get_command_class("bdist_wheel")):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", PLATFORM_TAGS.get(platform()) or super().get_tag()[2]


setup(
    version=package_version(),
    distclass=BinaryDistribution,
    cmdclass={"build_py": BuildWithCommand, "bdist_wheel": WheelForAnyPython},
)
