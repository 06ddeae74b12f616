"""The operator against NumPy. Each call also runs ascsim's checks, and raises if they find an error."""

from pathlib import Path

import numpy as np
import pytest

import ascsim
from ascsim.testing import assert_matches


@pytest.fixture(scope="module")
def op():
    return ascsim.operator(Path(__file__).parents[1])


# One element, a tail that is no whole block, and more than one tile for each core.
@pytest.mark.parametrize("length", [1, 1001, 300_007])
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_equals_numpy_in_every_bit(op, dtype, length):
    x, y = np.random.default_rng(length).standard_normal((2, length)).astype(dtype)
    assert_matches(op(x, y, alpha=0.3), x + dtype(0.3) * y, rule="exact")


def test_refuses_unequal_shapes(op):
    with pytest.raises(ascsim.Error, match="the same shape"):
        op(np.zeros(8, np.float32), np.zeros(9, np.float32))
