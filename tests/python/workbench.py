"""A user's checkout with the operator `twice`, a case of it, and a device's right answer."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from commands import ENVIRONMENT, KERNELS
from diffing import PROGRAM

X = np.arange(16, dtype="i4")
CALL = ["./twice", "--input", "x=int32:16:iota", "--reference", "y=reference.npy"]
KERNEL = "twice/op_kernel/twice.cpp"
HOST = "twice/op_host/twice.cpp"


@dataclass
class Checkout:
    root: Path

    @classmethod
    def create(cls, root):
        shutil.copytree(KERNELS / "twice", root / "twice")
        np.save(root / "reference.npy", 2 * X)
        checkout = cls(root)
        checkout.write("npu/twice/y.bin", (2 * X).tobytes())
        checkout.must("golden", *CALL, "-o", "cases/twice")
        return checkout

    def __truediv__(self, name):
        return self.root / name

    def run(self, *command, **options):
        environment = ENVIRONMENT | options.pop("env", {})
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
        return subprocess.run(command, cwd=self.root, env=environment, encoding="utf-8", timeout=600, **streams)

    def ascsim(self, *arguments, **options):
        return self.run(PROGRAM, *arguments, **options)

    def must(self, *arguments, status=0, **options):
        """The command's output."""
        result = self.ascsim(*arguments, **options)
        assert result.returncode == status, result.stdout
        return result.stdout

    def pytest(self, *arguments):
        only_ours = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return self.run(sys.executable, "-m", "pytest", "-p", "ascsim.pytest_plugin", *arguments, env=only_ours)

    def edit(self, name, old, new):
        text = (self / name).read_text()
        assert old in text
        (self / name).write_text(text.replace(old, new))

    def write(self, name, content):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def junit_is_green(self, name):
        suites = ElementTree.parse(self / name).getroot()
        return (suites.get("failures"), suites.get("errors")) == ("0", "0")


def contents(folder):
    """Every file below the folder with its bytes, and every link with its target."""
    files = {}
    for parent, folders, names in os.walk(folder):
        for path in (Path(parent, name) for name in folders + names):
            if path.is_symlink():
                files[path] = os.readlink(path)
            elif path.is_file():
                files[path] = path.read_bytes()
    return files
