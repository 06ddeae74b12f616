"""ascsim's stand-in for torch_npu. ascsim.npu copies it into the cache, beside its headers and its library."""


# Importing torch calls this, which may be while this package is still importing torch.
def _autoload() -> None:
    """The import has done everything."""


# ruff: noqa: E402
import enum
import os
from collections.abc import Sequence
from typing import Any

import torch

from torch_npu import _findings, npu
from torch_npu._backend import native as _C
from torch_npu._refusals import missing_name

__version__ = f"{torch.__version__.partition('+')[0]}+ascsim"

# Bindings take these numbers for the types that PyTorch lacks.
int4, hifloat8, float8_e5m2, float8_e4m3fn, float8_e8m0fnu = 285, 290, 291, 292, 293
float4_e2m1fn_x2, float4_e1m2fn_x2 = 296, 297


class Format(enum.IntEnum):
    UNDEFINED = -1
    NCHW = 0
    NHWC = 1
    ND = 2
    NC1HWC0 = 3
    FRACTAL_Z = 4
    NC1HWC0_C04 = 12
    HWCN = 16
    NDHWC = 27
    FRACTAL_NZ = 29
    NCDHW = 30
    NDC1HWC0 = 32
    FRACTAL_Z_3D = 33
    NC = 35
    NCL = 47


def get_npu_format(tensor: Any) -> Format:
    return Format(_C.format_of(tensor))


def npu_format_cast(tensor: Any, acl_format: Any) -> Any:
    """`acl_format` may also be a tensor whose format to take."""
    return _C.format_cast(tensor, int(get_npu_format(acl_format) if torch.is_tensor(acl_format) else acl_format))


def npu_format_cast_(tensor: Any, acl_format: Any) -> Any:
    tensor.data = npu_format_cast(tensor.detach(), acl_format)
    return tensor


def empty_with_format(
    size: Sequence[int], *, dtype: Any = None, device: Any = "npu", acl_format: int = Format.ND
) -> Any:
    return _C.empty_with_format(torch.empty(0, dtype=dtype, device=device), list(size), int(acl_format))


def __getattr__(name: str) -> Any:
    return missing_name("torch_npu", name, is_known=name.startswith(("npu_", "_npu_")))


def _start() -> None:
    from ascsim import Error, _core

    if (other := torch._C._get_privateuse1_backend_name()) != "privateuseone":
        raise Error(f"PyTorch has room for one more device, and '{other}' has taken it")
    torch.utils.rename_privateuse1_backend("npu")
    _C.start(len(os.environ.get("ASCEND_RT_VISIBLE_DEVICES", "").split(",")[:16]))
    _core.attach_framework(_findings.report, _C.RETHROW)
    torch._register_device_module("npu", npu)
    torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
    if soc := os.environ.get("ASCSIM_NPU_SOC"):
        _core.choose_soc(soc)
    if folders := os.environ.get("ASCSIM_NPU_OPERATORS"):
        from ascsim._npu_calls import use_operators

        use_operators(*folders.split(os.pathsep))


_start()
