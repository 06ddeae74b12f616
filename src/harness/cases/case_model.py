"""One call of an operator, however its file described it."""

from __future__ import annotations

import importlib
import importlib.util
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# A tensor, the members of a list, or nothing for an optional one that is absent.
Value = Array | list[Array] | None

SHORT_TYPE_NAMES = {"fp16": "float16", "fp32": "float32", "fp64": "float64", "bf16": "bfloat16"}
C_TYPE_NAMES = {"half": "float16", "float": "float32", "double": "float64", "int": "int32"}
# The types that NumPy lacks, and where to find each. The vendor's scripts use en_dtypes for those that it has.
PACKAGED_TYPES = {
    "bfloat16": ["ml_dtypes.bfloat16"],
    "complex32": ["ml_dtypes.complex32"],
    "int4": ["ml_dtypes.int4"],
    "float8_e4m3fn": ["ml_dtypes.float8_e4m3fn"],
    "float8_e5m2": ["ml_dtypes.float8_e5m2"],
    "float8_e8m0": ["en_dtypes.float8_e8m0", "ml_dtypes.float8_e8m0fnu"],
    "float4_e2m1": ["en_dtypes.float4_e2m1", "ml_dtypes.float4_e2m1fn"],
    "float4_e1m2": ["en_dtypes.float4_e1m2"],
    "hifloat8": ["en_dtypes.hifloat8"],
}
# The vendor's rules have no limits for floats of 8 and 4 bits, where a rounding that flips is a whole step.
TINY_FLOAT_RULE = "ulp:1"
PIECE = 1 << 16


class NotPassed(Exception):
    """Ends the work on a case. The cause is one of the names that `ascsim test` counts."""

    def __init__(self, cause: str, reason: str, output: str = "") -> None:
        super().__init__(reason)
        self.cause, self.reason, self.output = cause, reason, output


@dataclass
class Job:
    """The file to run, and the operator as its definition describes it."""

    file: str
    ascsim: str
    operator_arguments: list[str]
    folder: str
    type: str
    soc: str
    soc_family: str
    soc_names: list[str]  # Of the family.
    assume_soc: bool
    inputs: list[str]
    outputs: list[str]
    list_outputs: list[str]
    attributes: dict[str, str]
    has_hand_written_api: bool
    most_cases: int
    most_bytes: int
    seconds: int


@dataclass
class Output:
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    expected: Array | None  # None if the case gives no values for it.
    rule: str
    shape_row: int | None = None  # If the kernel decides the shape, the row in which it reports that.


@dataclass
class Call:
    inputs: dict[str, Value]
    attributes: dict[str, Any]
    outputs: dict[str, list[Output]]
    formats: dict[str, str] = field(default_factory=dict)


# A case's name, and what makes its call. Nothing is generated before that is called.
Case = tuple[str, Callable[[], Call]]


def folded(name: str) -> str:
    return "".join(c for c in name.lower() if c.isalnum())


def members(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def dtype_named(name: str) -> np.dtype[Any]:
    name = (SHORT_TYPE_NAMES | C_TYPE_NAMES).get(name, name)
    if name in PACKAGED_TYPES:
        for package, member in (source.split(".") for source in PACKAGED_TYPES[name]):
            if importlib.util.find_spec(package) and hasattr(importlib.import_module(package), member):
                found: np.dtype[Any] = np.dtype(getattr(sys.modules[package], member))
                return found
        raise NotPassed("script", f"cases of the type {name} need a Python package: pip install --upgrade {package}")
    if name != "complex64" and (name not in np.sctypeDict or np.dtype(name).kind not in "biuf"):
        raise NotPassed("not-modelled", f"cases of the type {name} are not modelled")
    return np.dtype(name)


def is_float(dtype: np.dtype[Any]) -> bool:
    return dtype.kind not in "biu" and dtype.name != "int4"


def is_tiny_float(dtype: np.dtype[Any]) -> bool:
    return is_float(dtype) and dtype.itemsize == 1


def part_of(dtype: np.dtype[Any]) -> np.dtype[Any] | None:
    """The type of a complex type's parts."""
    return np.dtype(f"f{dtype.itemsize // 2}") if dtype.name.startswith("complex") else None


def converted(array: Array, dtype: np.dtype[Any]) -> Array:
    """Scripts may give a complex32 as a last axis of its two parts, and a float of 8 bits as its byte."""
    if dtype.name == "complex32" and array.dtype.kind == "f" and array.shape[-1:] == (2,):
        return np.ascontiguousarray(array, np.float16).view(dtype)[..., 0]
    if is_tiny_float(dtype) and array.dtype == np.uint8:
        return array.view(dtype)
    if array.dtype != dtype and is_tiny_float(array.dtype):
        array = array.astype(np.float32)  # The two packages do not know each other's types.
    return array.astype(dtype, copy=False)


def device_bytes(array: Array) -> bytes:
    """Elements of 4 bits are packed, with the even one low."""
    if not array.dtype.name.startswith(("int4", "float4")):
        return array.tobytes()
    nibbles = np.frombuffer(array.tobytes() + bytes(array.size % 2), np.uint8) & 0xF
    return (nibbles[::2] | nibbles[1::2] << 4).tobytes()


def finite_range(dtype: np.dtype[Any]) -> tuple[float, float]:
    if not is_tiny_float(dtype):
        largest = float(ml_dtypes.finfo(dtype).max)
        return -largest, largest
    values = np.arange(16 if dtype.name.startswith("float4") else 256, dtype=np.uint8).view(dtype).astype(np.float32)
    finite = values[np.isfinite(values)]
    return float(finite.min()), float(finite.max())


class Generator:
    """The inputs of one case. They depend only on its name."""

    def __init__(self, job: Job, case: str) -> None:
        self.random = np.random.default_rng(list(case.encode()))
        self.bytes_left = job.most_bytes

    def reserve(self, dtype: np.dtype[Any], shape: Sequence[int]) -> None:
        self.bytes_left -= dtype.itemsize * math.prod(shape)
        if self.bytes_left < 0:
            raise NotPassed("too-large", "its inputs are larger than --max-bytes")

    def uniform(self, dtype: np.dtype[Any], shape: Sequence[int], low: float, high: float) -> Array:
        """An end that is not finite becomes the type's limit, and is among the values."""
        if (part := part_of(dtype)) is not None:
            return self.uniform(part, [*shape, 2], low, high).view(dtype)[..., 0]
        if dtype.name == "int4":
            low, high = np.clip([low, high], -8, 7)
            return self.uniform(np.dtype(np.int8), shape, low, high).astype(dtype)
        self.reserve(dtype, shape)
        if dtype.kind == "b":
            return np.asarray(self.random.integers(min(low, high) > 0, max(low, high) > 0, shape, endpoint=True), dtype)
        if not is_float(dtype):
            limits = np.iinfo(dtype)
            first, last = sorted(int(min(max(limits.min, end), limits.max)) for end in (low, high))
            return np.asarray(self.random.integers(first, last, shape, dtype, endpoint=True))
        if low == high or math.isnan(low) or math.isnan(high):
            return np.full(shape, low if low == high else math.nan, dtype)
        ends = np.clip([low, high], *finite_range(dtype))
        values = np.empty(shape, dtype)
        # In pieces, as the doubles would take many times the tensor's memory.
        for piece in np.split(values.reshape(-1), range(PIECE, values.size, PIECE)):
            share = self.random.random(piece.size)
            piece[:] = (ends[0] * (1 - share) + ends[1] * share).astype(dtype)
        infinite = [end for end in (low, high) if math.isinf(end)][: values.size]
        values.flat[: len(infinite)] = infinite
        return values

    def normal(self, dtype: np.dtype[Any], shape: Sequence[int], mean: float, deviation: float) -> Array:
        if (part := part_of(dtype)) is not None:
            return self.normal(part, [*shape, 2], mean, deviation).view(dtype)[..., 0]
        self.reserve(dtype, shape)
        return np.asarray(self.random.normal(mean, deviation, shape)).astype(dtype)


def load_module(file: Path) -> ModuleType:
    """Runs one of the user's scripts, which may import those beside it."""
    spec = importlib.util.spec_from_file_location(f"case_{file.stem}", file)
    if spec is None or spec.loader is None or not file.is_file():
        raise NotPassed("script", f"there is no Python file {file}")
    if spec.name not in sys.modules:
        sys.path.append(str(file.parent))
        module = importlib.util.module_from_spec(spec)
        sys.modules[spec.name] = module
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[spec.name]
            raise
    return sys.modules[spec.name]


def as_array(value: Any) -> Array:
    """From NumPy or PyTorch, which hands over only NumPy's own types."""
    if not hasattr(value, "detach"):
        return np.asarray(value)
    name = str(value.dtype).removeprefix("torch.").removesuffix("fnu")
    if name in PACKAGED_TYPES:
        wide = value.detach().cfloat() if value.is_complex() else value.detach().float()
        return np.asarray(wide.resolve_conj().numpy().astype(dtype_named(name)))
    return np.asarray(value.detach().resolve_conj().numpy())


def flat_results(results: Any) -> list[Array | None]:
    """What a golden function returned, with the members of lists in their places."""
    if isinstance(results, list | tuple):
        return [array for result in results for array in flat_results(result)]
    return [None if results is None else as_array(results)]
