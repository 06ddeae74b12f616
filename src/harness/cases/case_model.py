"""One call of an operator, however its file described it."""

from __future__ import annotations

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
    if name != "bfloat16" and (name not in np.sctypeDict or np.dtype(name).kind not in "biuf"):
        raise NotPassed("not-modelled", f"cases of the type {name} are not modelled")
    return np.dtype(name)


def is_float(dtype: np.dtype[Any]) -> bool:
    return dtype.kind not in "biu"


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
        self.reserve(dtype, shape)
        if dtype.kind == "b":
            return np.asarray(self.random.integers(low > 0, high > 0, shape, endpoint=True), dtype)
        if not is_float(dtype):
            limits = np.iinfo(dtype)
            first, last = sorted(int(min(max(limits.min, end), limits.max)) for end in (low, high))
            return np.asarray(self.random.integers(first, last, shape, dtype, endpoint=True))
        if low == high or math.isnan(low) or math.isnan(high):
            return np.full(shape, low if low == high else math.nan, dtype)
        largest = float(ml_dtypes.finfo(dtype).max)
        ends = np.clip([low, high], -largest, largest)
        share = self.random.random(shape)
        values = np.asarray(ends[0] * (1 - share) + ends[1] * share).astype(dtype)
        infinite = [end for end in (low, high) if math.isinf(end)][: values.size]
        values.flat[: len(infinite)] = infinite
        return values

    def normal(self, dtype: np.dtype[Any], shape: Sequence[int], mean: float, deviation: float) -> Array:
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
    """From NumPy or PyTorch, which cannot hand over bfloat16."""
    if not hasattr(value, "detach"):
        return np.asarray(value)
    if str(value.dtype) == "torch.bfloat16":
        return np.asarray(value.detach().float().numpy().astype(ml_dtypes.bfloat16))
    return np.asarray(value.detach().numpy())


def flat_results(results: Any) -> list[Array | None]:
    """What a golden function returned, with the members of lists in their places."""
    if isinstance(results, list | tuple):
        return [array for result in results for array in flat_results(result)]
    return [None if results is None else as_array(results)]
