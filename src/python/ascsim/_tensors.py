"""Between NumPy or PyTorch and the library's tensors."""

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


def sizes(shape: Shape) -> list[int]:
    return [size.__index__() for size in shape] if isinstance(shape, Iterable) else [shape.__index__()]


def number_text(value: Any) -> str:
    """A number as the library reads it. Text, such as "bits:0x7C01", stays as it is."""
    if isinstance(value, str):
        return value
    if isinstance(value, Integral | np.bool_ | ml_dtypes.int4):
        return str(int(value))
    return repr(float(value))


def to_numpy(value: Tensor) -> Array:
    if not is_torch(value):
        return np.asarray(value)
    if value.device.type != "cpu":
        raise Error(f"the tensor is on {value.device}; copy it to the host with .cpu()")
    torch = sys.modules["torch"]
    plain = value.detach().resolve_neg()
    array: Array = (
        plain.view(torch.int16).numpy().view(ml_dtypes.bfloat16) if plain.dtype == torch.bfloat16 else plain.numpy()
    )
    return array


def to_torch(array: Array) -> Tensor:
    torch = sys.modules["torch"]
    if not array.flags.writeable:
        array = array.copy()
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    # PyTorch has no usable int4.
    return torch.from_numpy(array.astype(np.int8) if array.dtype == ml_dtypes.int4 else array)


def to_native(value: Tensor) -> _core.Tensor:
    array = to_numpy(value)
    name = dtype_name(array.dtype)
    dense = np.ascontiguousarray(array, dtype=name)
    return _core.Tensor.copy_in(name, array.shape, dense.reshape(-1).view(np.uint8))


def from_native(tensor: _core.Tensor, writeable: bool = True) -> Array:
    """Shares the tensor's memory."""
    array: Array = tensor.bytes().view(tensor.dtype).reshape(tensor.shape)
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
