"""The device changes the whole process, so these tests have a run of their own: `tools/test pytorch`."""

import os
import pathlib
import subprocess
import sys

import pytest

HERE = pathlib.Path(__file__).parent
BUILD = HERE.parents[1] / "build"
os.environ.setdefault("ASCSIM_CACHE_DIR", str(BUILD / "python-test-cache"))
os.environ["ASCEND_RT_VISIBLE_DEVICES"] = "0,1"


def pytest_configure(config):
    import ascsim.npu  # noqa: F401

    config.addinivalue_line("filterwarnings", "error::ascsim.KernelWarning")


@pytest.fixture(scope="session")
def demo():
    """The operators of data/extension. It is built beside the toolkit that it uses, so that later runs find it."""
    import torch

    import ascsim.npu

    affine = HERE.parent / "operator/data/project/math/affine"
    ascsim.npu.use_operators(affine, HERE.parent / "python/kernels/pick_rows", HERE / "data/operators")
    folder = pathlib.Path(os.environ["ASCEND_HOME_PATH"] + "-test-extension")
    configure = ["cmake", "-S", HERE / "data/extension", "-B", folder, "-G", "Ninja", f"-DPYTHON={sys.executable}"]
    for command in (configure, ["cmake", "--build", folder]):
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    torch.ops.load_library(folder / "libdemo.so")
    return torch.ops.demo
