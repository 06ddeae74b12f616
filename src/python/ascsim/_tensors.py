"""Between NumPy or PyTorch and the library's tensors."""

import importlib
import os
import sys
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
import numpy.typing as npt

from ascsim import _core
from ascsim._errors import Error

Array: TypeAlias = npt.NDArray[Any]
Tensor: TypeAlias = Any  # A NumPy array, or a tensor of PyTorch, which may not be installed.
DType: TypeAlias = Any  # A name in any usual spelling, or a type of NumPy, ml_dtypes or PyTorch.
Shape: TypeAlias = int | Sequence[int]
Path: TypeAlias = str | os.PathLike[str]

# The types that NumPy has only through a package, and ml_dtypes lacks.
_OF_EN_DTYPES = ("hifloat8", "float4_e1m2")
# Those that both PyTorch and ml_dtypes have, with an integer in which PyTorch can hand them over.
_CARRIERS = {
    "bfloat16": "int16",
    "float8_e4m3fn": "uint8",
    "float8_e5m2": "uint8",
    "float8_e8m0fnu": "uint8",
    "complex32": "int32",
}
_TORCH_E2M1_PAIRS = "float4_e2m1fn_x2"


def is_torch(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_tensor(value: object) -> bool:
    return isinstance(value, np.ndarray) or is_torch(value)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def dtype_name(dtype: DType) -> str:
    is_spelled = isinstance(dtype, str) or type(dtype).__module__ == "torch"
    return _core.dtype_name(str(dtype) if is_spelled else np.dtype(dtype).name)


def numpy_dtype(name: str) -> np.dtype[Any]:
    package = "en_dtypes" if name in _OF_EN_DTYPES else "ml_dtypes"
    try:
        return np.dtype(getattr(importlib.import_module(package), name, name))
    except (ImportError, TypeError) as error:
        raise Error(f"an array of {name} needs a package: pip install --upgrade {package}") from error


def is_tiny_float(name: str) -> bool:
    return name.startswith(("float8", "float4", "hifloat8"))


def sizes(shape: Shape) -> list[int]:
    return [size.__index__() for size in shape] if isinstance(shape, Iterable) else [shape.__index__()]


def number_text(value: Any) -> str:
    """A number as the library reads it. Text, such as "bits:0x7C01", stays as it is."""
    if isinstance(value, str):
        return value
    if isinstance(value, Integral | np.bool_ | ml_dtypes.int4):
        return str(int(value))
    if isinstance(value, complex | np.complexfloating):
        return repr(complex(value)).strip("()")
    return repr(float(value))


def to_numpy(value: Tensor) -> Array:
    if not is_torch(value):
        return np.asarray(value)
    if value.device.type != "cpu":
        raise Error(f"the tensor is on {value.device}; copy it to the host with .cpu()")
    torch = sys.modules["torch"]
    plain = value.detach().resolve_neg().resolve_conj()
    name = str(plain.dtype).removeprefix("torch.")
    if name == _TORCH_E2M1_PAIRS:
        pairs = np.atleast_1d(plain.view(torch.uint8).numpy())
        nibbles = np.stack([pairs & 0xF, pairs >> 4], axis=-1).reshape(*pairs.shape[:-1], 2 * pairs.shape[-1])
        return nibbles.view(numpy_dtype("float4_e2m1fn"))
    array: Array = (
        plain.view(getattr(torch, _CARRIERS[name])).numpy().view(numpy_dtype(name))
        if name in _CARRIERS
        else plain.numpy()
    )
    return array


def to_torch(array: Array) -> Tensor:
    torch = sys.modules["torch"]
    if not array.flags.writeable:
        array = array.copy()
    name = array.dtype.name
    if name in _CARRIERS and hasattr(torch, name):
        return torch.from_numpy(array.view(_CARRIERS[name])).view(getattr(torch, name))
    if is_tiny_float(name):
        bits = array.view(np.uint8)
        if name == "float4_e2m1fn" and hasattr(torch, _TORCH_E2M1_PAIRS) and bits.ndim > 0 and bits.shape[-1] % 2 == 0:
            return torch.from_numpy(bits[..., ::2] | bits[..., 1::2] << 4).view(getattr(torch, _TORCH_E2M1_PAIRS))
        return torch.from_numpy(bits)
    # PyTorch has no usable int4.
    return torch.from_numpy(array.astype(np.int8) if array.dtype == ml_dtypes.int4 else array)


def to_native(value: Tensor) -> _core.Tensor:
    array = to_numpy(value)
    name = dtype_name(array.dtype)
    dense = np.ascontiguousarray(array, dtype=None if array.dtype.isnative else name)
    return _core.Tensor.copy_in(name, array.shape, dense.reshape(-1).view(np.uint8))


def from_native(tensor: _core.Tensor, writeable: bool = True) -> Array:
    """Shares the tensor's memory."""
    array: Array = tensor.bytes().view(numpy_dtype(tensor.dtype)).reshape(tensor.shape)
    array.flags.writeable = writeable
    return array


def as_results(tensors: Iterable[_core.Tensor], for_torch: bool) -> Any:
    """What a call returns: None, one output, or a tuple of them."""
    results = [to_torch(array) if for_torch else array for array in map(from_native, tensors)]
    return tuple(results) if len(results) > 1 else next(iter(results), None)


def is_torch_dump(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and os.fspath(value).endswith((".pt", ".pth"))


def load_torch_dump(file: Path) -> Any:
    """The tensor in the file, or its list or dictionary of them. No code in the file runs."""
    try:
        import torch
    except ImportError as error:
        raise Error(f"reading {file} needs PyTorch") from error
    try:
        return torch.load(file, map_location="cpu", weights_only=True)
    except Exception as error:
        raise Error(f"cannot read {file} as tensors alone: {error}") from error


def load_tensor(file: Path, dtype: DType = None, shape: Shape | None = None) -> Array:
    """Reads .npy, .npz, .safetensors, .pt or raw bytes, which need `dtype`. "file.npz:name" picks a member."""
    name = None if dtype is None else dtype_name(dtype)
    wanted = None if shape is None else sizes(shape)
    stem, _, member = os.fspath(file).rpartition(":")
    if is_torch_dump(file):
        dump = load_torch_dump(file)
    elif is_torch_dump(stem):
        members = load_torch_dump(stem)
        if not isinstance(members, dict) or member not in members:
            raise Error(f"{stem} has no tensor named '{member}'")
        dump = members[member]
    else:
        return from_native(_core.Tensor.load(file, name, wanted))
    if not is_torch(dump):
        raise Error(f"{file} holds a {type(dump).__name__}, not one tensor; pick a member with {file}:NAME")
    array = to_numpy(dump)
    if name not in (None, array.dtype.name) or wanted not in (None, list(array.shape)):
        raise Error(f"{file} holds {array.dtype.name} {array.shape}, which is not what was asked for")
    return array


def save_tensor(file: Path, tensor: Tensor) -> None:
    """Writes .npy, or the device's raw bytes as .bin."""
    to_native(tensor).save(file)


def generate(generator: str, dtype: DType, shape: Shape, seed: int = 0, name: str = "x") -> Array:
    """The tensor that a case file's input of this name gets from `generator`, such as "normal:0,2" or "special"."""
    return from_native(_core.Tensor.generate(generator, dtype_name(dtype), sizes(shape), seed, name))
