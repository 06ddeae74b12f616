"""The golden scripts that ascsim replaces. Each function sets one up, and returns the work to time.

They write into buffers that exist already wherever the library allows it.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn.functional import interpolate

Work = Callable[[], object]


def uniform(limit: float, *shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.empty(shape).uniform_(-limit, limit).to(dtype)


def dynamic_quant() -> Work:
    x = uniform(4, 512, 32768, dtype=torch.half)
    wide, magnitude, y = x.float(), x.float(), x.to(torch.int8)

    def work() -> object:
        wide.copy_(x)
        scale = 127 / torch.abs(wide, out=magnitude).amax(1, keepdim=True)
        return y.copy_(wide.mul_(scale).round_()), 1 / scale

    return work


def cast_half_int8() -> Work:
    x = uniform(120, 1 << 24, dtype=torch.half)
    rounded, y = x.clone(), x.to(torch.int8)
    return lambda: y.copy_(torch.round(x, out=rounded).clamp_(-128, 127))


def softmax() -> Work:
    x = uniform(4, 4096, 4096).numpy()
    y = x.copy()

    def work() -> object:
        np.exp(np.subtract(x, x.max(1, keepdims=True), out=y), out=y)
        return np.divide(y, y.sum(1, keepdims=True), out=y)

    return work


def upsample_linear() -> Work:
    x = uniform(1, 8, 256, 2048)
    return lambda: interpolate(x, size=4096, mode="linear")


def resize_antialiased() -> Work:
    x = uniform(1, 4, 3, 1080, 1920)
    return lambda: interpolate(x, size=(540, 960), mode="bilinear", antialias=True)


def transposed_copy() -> Work:
    x = uniform(1, 4096, 4096, dtype=torch.half)
    y = x.clone()
    return lambda: y.copy_(x.t())


def matmul_half() -> Work:
    a, b, c = (uniform(1, 2048, 2048).numpy() for _ in range(3))
    return lambda: np.matmul(a, b, out=c)


def matmul_int8() -> Work:
    a, b = (uniform(127, 2048, 2048, dtype=torch.int8) for _ in range(2))
    c = a.to(torch.int32)
    return lambda: torch._int_mm(a, b, out=c)
