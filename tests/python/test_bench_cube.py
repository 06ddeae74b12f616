"""The Cube's benchmark kernels give the right results, with no finding."""

import numpy as np
import pytest
from launching import ROOT, assert_same_bits

import ascsim
from ascsim import Output

KERNELS = ROOT / "tools/bench/kernels"

pytestmark = pytest.mark.filterwarnings("error::ascsim.KernelWarning")


def test_attention_agrees_with_a_plain_softmax():
    q, k, v = np.random.default_rng(1).normal(0, [[[[2]]], [[[2]]], [[[1]]]], (3, 2, 1024, 128)).astype(np.float16)
    kernel = ascsim.Kernel(KERNELS / "attention.cpp")
    y = kernel(q, k, v, Output("float16", q.shape), ascsim.Workspace(3 * 896 << 10), 2048, 1024, blocks=3)
    scores = q.astype(float) @ k.astype(float).transpose(0, 2, 1) / np.sqrt(128)
    weights = np.exp(scores - scores.max(2, keepdims=True))
    weights /= weights.sum(2, keepdims=True)
    # The kernel rounds each weight and each result to half, by up to 2^-11 of it.
    error = np.abs(y - weights @ v.astype(float))
    assert np.all(error <= 1.1 * 2**-10 * (weights @ np.abs(v.astype(float))))


def test_the_scaled_product_is_exact():
    random = np.random.default_rng(2)
    a = random.integers(-128, 128, (256, 1024), np.int8)
    b = random.integers(-128, 128, (1024, 512), np.int8)
    scales = random.uniform(1e-4, 1e-3, 512).astype(np.float16).astype(np.float32)
    words = scales.view(np.uint32).astype(np.uint64)
    kernel = ascsim.Kernel(KERNELS / "scaled_product.cpp")
    c = kernel(a, b, words, Output("float16", (256, 512)), 256, 512, 1024, blocks=3)
    sums = (a.astype(float) @ b.astype(float)).astype(np.float32)
    assert_same_bits(c, (sums * scales).astype(np.float16))
