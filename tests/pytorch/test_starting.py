"""The ways to start the device, each in a new process."""

import os
import subprocess
import sys

import pytest

import ascsim


@pytest.fixture
def run(tmp_path):
    """With none of what this process's own start has put into the environment."""
    toolkit = os.environ["ASCEND_HOME_PATH"]
    paths = [entry for entry in os.environ["PYTHONPATH"].split(os.pathsep) if not entry.startswith(toolkit)]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("ASCEND_")}

    def run(*arguments, status=0):
        variables = plain | {"PYTHONPATH": os.pathsep.join(paths)}
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def test_the_pytest_option_comes_before_conftest_and_saves_launches(run, tmp_path):
    (tmp_path / "conftest.py").write_text("import torch_npu")
    (tmp_path / "test_it.py").write_text(
        "import ascsim.npu, torch\n"
        "def test_cast():\n"
        "    assert torch.npu.get_device_name() == 'Ascend910B3'\n"
        "    assert ascsim.npu.register('cast')(torch.ones(8).npu(), y_dtype=torch.half).dtype == torch.half\n"
    )
    run("-m", "pytest", "-p", "ascsim.pytest_plugin", "--ascsim-npu", "--ascsim-soc=Ascend910B3", "--ascsim-save=cases")
    assert (tmp_path / "cases/test_it/test_cast/1-cast/case.json").exists()


def test_the_library_leaves_static_tls_for_pytorch():
    """glibc keeps about 1660 bytes for all libraries that are opened at run time, and PyPI's PyTorch needs some."""
    segments = subprocess.check_output(["readelf", "-lW", f"{ascsim.PREFIX}/lib/libascsim.so"], text=True).splitlines()
    (tls,) = (line.split() for line in segments if line.split()[:1] == ["TLS"])
    assert int(tls[5], 16) <= 1152


def test_the_command_gives_a_child_the_device_and_the_calls(run):
    script = "import ctypes, torch; print(torch.ones(1).npu(), ctypes.CDLL('libcust_opapi.so').aclnnCast.__name__)"
    assert "device='npu:0') aclnnCast" in run("-m", "ascsim.npu", "--op", "cast", sys.executable, "-c", script)


@pytest.mark.parametrize(
    ("start", "status"),
    [
        (["-c", "import ascsim.npu"], 1),
        (["-m", "ascsim.npu", "true"], 2),
        (["-m", "pytest", "-p", "ascsim.pytest_plugin", "--ascsim-npu"], 4),
    ],
)
def test_it_refuses_to_start_beside_a_real_torch_npu(run, tmp_path, start, status):
    (tmp_path / "torch_npu").mkdir()
    (tmp_path / "torch_npu/__init__.py").write_text("raise SystemExit(0)")
    assert "does not start beside a real torch_npu" in run(*start, status=status)
