"""The benchmark's RMSNorm gives the right results, with no finding."""

import ml_dtypes
import numpy as np
import pytest
from launching import ROOT, assert_same_bits

import ascsim
from ascsim import Output

pytestmark = pytest.mark.filterwarnings("error::ascsim.KernelWarning")


def test_add_rms_norm_equals_numpy():
    rows, length = 133, 200
    random = np.random.default_rng(1)
    x, residual = random.uniform(-4, 4, (2, rows, length)).astype(ml_dtypes.bfloat16)
    gamma = random.uniform(-1, 1, length).astype(ml_dtypes.bfloat16)
    outputs = Output("bfloat16", x.shape), Output("float32", (rows,)), Output("bfloat16", x.shape)
    kernel = ascsim.Kernel(ROOT / "tools/bench/kernels/add_rms_norm.cpp")
    y, rstd, total = kernel(x, residual, gamma, *outputs, rows, length, blocks=2)

    wide = x.astype(np.float32) + residual.astype(np.float32)
    sums = np.zeros((rows, 64), np.float32)
    for repeat in np.hsplit(np.pad(wide * wide, ((0, 0), (0, -length % 64))), -(-length // 64)):
        sums += repeat
    while sums.shape[1] > 1:
        sums = sums[:, ::2] + sums[:, 1::2]
    root = 1 / np.sqrt(sums * (np.float32(1) / np.float32(length)) + np.float32(1e-6))
    assert_same_bits(total, wide.astype(ml_dtypes.bfloat16))
    assert_same_bits(rstd, root[:, 0])
    assert_same_bits(y, (wide * root * gamma.astype(np.float32)).astype(ml_dtypes.bfloat16))
