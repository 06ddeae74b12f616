"""The Ascend950's benchmark kernels give the right results, with no finding."""

import ml_dtypes
import numpy as np
import pytest
from launching import ROOT, assert_same_bits

import ascsim
from ascsim import Output

KERNELS = ROOT / "tools/bench/kernels"

pytestmark = pytest.mark.filterwarnings("error::ascsim.KernelWarning")


def test_swiglu_equals_numpy():
    rows, columns = 37, 1000
    x = np.random.default_rng(1).uniform(-4, 4, (rows, 2 * columns)).astype(ml_dtypes.bfloat16)
    x[0, :3] = -100, -88, 88
    x[0, columns : columns + 3] = 0.25
    kernel = ascsim.Kernel(KERNELS / "swiglu.cpp", soc="Ascend950")
    y = kernel(x, Output("float8_e4m3fn", (rows, columns)), rows, columns, 8.0, blocks=2)
    a, b = np.hsplit(x.astype(np.float32), 2)
    with np.errstate(over="ignore"):
        divisor = np.exp(-a.astype(float)).astype(np.float32) + np.float32(1)
    assert_same_bits(y, (a / divisor * b * np.float32(8)).astype(ml_dtypes.float8_e4m3fn))


def test_the_gather_equals_numpy():
    random = np.random.default_rng(2)
    table = random.uniform(-1, 1, 5000).astype(np.float32)
    indices = random.integers(-10, len(table) + 10, 400_003, np.int32)
    kernel = ascsim.Kernel(KERNELS / "gather.cpp", soc="Ascend950")
    y = kernel(table, indices, Output("float32", indices.shape), len(table), len(indices), blocks=3)
    is_inside = (indices >= 0) & (indices < len(table))
    assert_same_bits(y, np.where(is_inside, table.take(indices, mode="clip"), np.float32(0)))
