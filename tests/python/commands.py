"""Running ascsim, and the projects that it exports with itself in place of the vendor's compiler."""

import json
import os
import subprocess
from pathlib import Path

from diffing import PROGRAM

ROOT = Path(__file__).parents[2]
KERNELS = Path(__file__).parent / "kernels"
AFFINE = ROOT / "tests/operator/data/project/math/affine"
PREFIX = PROGRAM.parents[1]
ENVIRONMENT = {"ASCSIM_CACHE_DIR": str(PREFIX / "test-cache")} | os.environ | {"CMAKE_PREFIX_PATH": str(PREFIX)}


def run(folder, *command, status=0, **variables):
    """The command's standard output and standard error."""
    result = subprocess.run(
        command,
        cwd=folder,
        env=ENVIRONMENT | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=1800,
    )
    assert result.returncode == status, result.stdout
    return result.stdout


def ascsim(folder, *arguments, **options):
    return run(folder, PROGRAM, *arguments, **options)


def run_project(project, *cases, **variables):
    return run(project, "sh", "run.sh", *cases, ASCSIM_DEBUG="on", **variables)


def write_case(folder, name, kernel, arguments, *flags, **more):
    (folder / "case.json").write_text(json.dumps({"kernel": kernel, "arguments": arguments} | more))
    return ascsim(folder, "run", "case.json", "-o", name, *flags)


def flip_bit(file, byte=0):
    data = bytearray(file.read_bytes())
    data[byte] ^= 1
    file.write_bytes(data)
