"""What the tests of the package share."""

import os
import pathlib
import subprocess

import numpy as np

import ascsim

ROOT = pathlib.Path(__file__).parents[2]
AXPY = ROOT / "tests/python/kernels/axpy.cpp"
COMPUTE, FILL_UB, OVERRUN, SPIN, LEAVE_UNWRITTEN = range(5)

X = np.arange(32, dtype=np.float32).reshape(2, 16)
Y = np.full((2, 16), 0.25, dtype=np.float32)


def axpy_arguments(x=X, y=Y, a=2, mode=COMPUTE):
    """For two blocks."""
    return x, y, ascsim.Output("float32", x.shape), a, {"count": x.shape[1], "mode": mode}


def command(*arguments, status=0, **options):
    done = subprocess.run([os.environ["ASCSIM_BIN"], *arguments], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def assert_same_bits(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes()
