"""The golden scripts that ascsim replaces. Each function sets one up, and returns the work to time.

They write into buffers that exist already wherever the library allows it.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn.functional import interpolate, scaled_dot_product_attention, silu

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


def add_rms_norm() -> Work:
    x, residual = (uniform(4, 4096, 4096, dtype=torch.bfloat16) for _ in range(2))
    gamma = uniform(1, 4096, dtype=torch.bfloat16)
    total, other, x_out, y = x.float(), x.float(), x.clone(), x.clone()

    def work() -> object:
        x_out.copy_(total.copy_(x).add_(other.copy_(residual)))
        rstd = torch.mul(total, total, out=other).mean(1, keepdim=True).add_(1e-6).rsqrt_()
        return y.copy_(total.mul_(rstd).mul_(gamma.float())), rstd

    return work


def attention() -> Work:
    query, key, value = (uniform(1, 1, 8, 2048, 128) for _ in range(3))
    return lambda: scaled_dot_product_attention(query, key, value)


def scaled_int8_product() -> Work:
    a, b = (uniform(127, 2048, 2048, dtype=torch.int8) for _ in range(2))
    scales = uniform(1e-3, 2048)
    sums, scaled, c = a.to(torch.int32), a.float(), a.half()
    return lambda: c.copy_(torch.mul(torch._int_mm(a, b, out=sums), scales, out=scaled))


def swiglu_e4m3() -> Work:
    a, b = uniform(4, 4096, 8192, dtype=torch.bfloat16).chunk(2, dim=1)
    gate, up, y = a.float(), b.float(), a.to(torch.float8_e4m3fn)
    return lambda: y.copy_(silu(gate.copy_(a), inplace=True).mul_(up.copy_(b)).mul_(8))


def simt_gather() -> Work:
    table, y = uniform(1, 1 << 20), torch.zeros(1 << 22)
    indices = torch.randint(len(table), y.shape, dtype=torch.int32)
    return lambda: torch.index_select(table, 0, indices, out=y)
