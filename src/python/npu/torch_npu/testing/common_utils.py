"""Making a test's tensors, and choosing its chips."""

import functools
import os
import unittest
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

import torch_npu


def get_npu_device() -> str:
    return f"npu:{os.environ.get('SET_NPU_DEVICE', 0)}"


def set_npu_device() -> str:
    torch_npu.npu.set_device(get_npu_device())
    return get_npu_device()


def create_common_tensor(item: Sequence[Any], minValue: float, maxValue: float, device: Any = None) -> tuple[Any, Any]:
    """Uniform values on the CPU and on the device. `item` has a type of NumPy, a format or -1, and a shape."""
    dtype, npu_format, shape = item[:3]
    on_host = torch.from_numpy(np.random.uniform(minValue, maxValue, shape).astype(dtype))
    on_device = on_host.to(device or get_npu_device())
    return on_host, on_device if npu_format == -1 else torch_npu.npu_format_cast(on_device, npu_format)


class SupportedDevices:
    """Skips a test unless the chip's name starts with one of these."""

    def __init__(self, supported_devices: Sequence[str]) -> None:
        self.supported_devices = tuple(supported_devices)

    def __call__(self, test: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(test)
        def run(*arguments: Any, **keywords: Any) -> Any:
            if not (name := torch_npu.npu.get_device_name()).startswith(self.supported_devices):
                raise unittest.SkipTest(f"it is for {', '.join(self.supported_devices)}, and the chip is {name}")
            return test(*arguments, **keywords)

        return run
