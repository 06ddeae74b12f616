"""torch_npu's TestCase. Its rules are the vendor's, so that a test has the verdict that it would have there."""

import math
import unittest
from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np
import torch


def run_tests() -> None:
    unittest.main()


def _is_sequence(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _as_array(value: Any) -> Any:
    return value.detach().cpu().numpy() if torch.is_tensor(value) else np.asarray(value)


class TestCase(unittest.TestCase):
    precision = 1e-5
    exact_dtype = False

    def setUp(self) -> None:
        torch.manual_seed(666)
        np.random.seed(666)

    def assertRtolEqual(
        self,
        x: Any,
        y: Any,
        prec: float = 1e-4,
        prec16: float = 1e-3,
        auto_trans_dtype: bool = False,
        message: str | None = None,
    ) -> None:
        """Fails if more than the share `prec` of the elements miss `prec`, both as an absolute and a relative error."""
        if _is_sequence(x) and _is_sequence(y):
            self.assertEqual(len(x), len(y), message=message or "the lengths differ")
            for first, second in zip(x, y, strict=True):
                self.assertRtolEqual(first, second, prec, prec16, auto_trans_dtype, message)
            return
        if torch.is_tensor(x) != torch.is_tensor(y) and (_is_sequence(x) or _is_sequence(y)):
            dtype = (x if torch.is_tensor(x) else y).dtype
            x, y = torch.as_tensor(x, dtype=dtype), torch.as_tensor(y, dtype=dtype)
        if torch.is_tensor(x) and torch.is_tensor(y):
            x = x.to(y.dtype) if auto_trans_dtype else x
            if x.dtype == y.dtype == torch.bfloat16:
                torch.testing.assert_close(x.cpu(), y.cpu(), rtol=prec16, atol=prec16, msg=message)
                return
        x, y = _as_array(x), _as_array(y)
        if (x.dtype, x.shape) != (y.dtype, y.shape):
            self.fail(message or f"{x.dtype} {x.shape} is compared with {y.dtype} {y.shape}")
        if x.dtype == np.bool_:
            self.assertTrue(np.array_equal(x, y), message or "the results differ")
            return
        self.assertTrue(np.array_equal(np.isnan(x), np.isnan(y)), message or "NaN is in other places")
        limit, floor = (prec16, 6e-8) if x.dtype == np.float16 else (prec, 1e-9)
        with np.errstate(all="ignore"):
            error = np.where(np.isnan(x), 0, np.abs(y - x))
            relative = error / (np.maximum(np.abs(x), np.abs(y)) + floor)
            misses = min(np.count_nonzero(~(error <= limit)), np.count_nonzero(~(relative <= limit)))
        if misses > x.size * limit:
            self.fail(message or f"{misses} of {x.size} elements differ by more than {limit}")

    def assertEqual(
        self,
        x: Any,
        y: Any,
        prec: Any = None,
        message: str = "",
        allow_inf: bool = False,
        exact_dtype: bool | None = None,
    ) -> None:
        """Numbers and tensors may differ by `prec`."""
        if isinstance(prec, str):
            prec, message = None, prec
        prec = self.precision if prec is None else prec
        if torch.is_tensor(x) or torch.is_tensor(y) or isinstance(x, np.ndarray) or isinstance(y, np.ndarray):
            x, y = torch.as_tensor(x).detach().cpu(), torch.as_tensor(y).detach().cpu()
            if x.numel() == y.numel() == 1 and 0 in (x.dim(), y.dim()):
                x, y = x.reshape(()), y.reshape(())
            same_dtype = self.exact_dtype if exact_dtype is None else exact_dtype
            torch.testing.assert_close(
                x, y, rtol=0, atol=prec, equal_nan=True, check_dtype=same_dtype, msg=message or None
            )
        elif isinstance(x, Number) and isinstance(y, Number):
            first, second = complex(x), complex(y)  # type: ignore[call-overload]
            if math.isinf(abs(first)) or math.isinf(abs(second)):
                self.assertTrue(allow_inf and x == y, message or f"expected finite numbers, and got {x} and {y}")
            else:
                self.assertLessEqual(abs(x - y), prec, message)  # type: ignore[operator]
        elif isinstance(x, Mapping) and isinstance(y, Mapping):
            super().assertEqual(set(x), set(y), message)
            self.assertEqual([x[key] for key in x], [y[key] for key in x], prec, message, allow_inf, exact_dtype)
        elif all(isinstance(value, Iterable) and not isinstance(value, str | bytes | set) for value in (x, y)):
            x, y = list(x), list(y)
            super().assertEqual(len(x), len(y), message)
            for first, second in zip(x, y, strict=True):
                self.assertEqual(first, second, prec, message, allow_inf, exact_dtype)
        else:
            super().assertEqual(x, y, message)

    def assertNotEqual(self, x: Any, y: Any, prec: Any = None, message: str = "") -> None:
        with self.assertRaises(AssertionError, msg=message):
            self.assertEqual(x, y, prec)
