"""What a kernel's parameters can be given."""

import ctypes
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from ascsim import _core, _tensors
from ascsim._errors import Error
from ascsim._tensors import DType, Shape, Tensor


@dataclass(frozen=True)
class Input:
    """An input with another name than its parameter's."""

    tensor: Tensor
    name: str


@dataclass(frozen=True)
class Output:
    """Memory that the kernel writes, and the call returns.

    It starts unwritten, or as a copy of `initial`, or is the memory of the earlier input named `in_place`. Those two
    also give the default type and shape. `padding` has byte ranges that are never compared.
    """

    dtype: DType = None
    shape: Shape | None = None
    _: KW_ONLY
    name: str | None = None
    initial: Tensor = None
    in_place: str | None = None
    padding: Sequence[tuple[int, int]] = ()


@dataclass(frozen=True)
class SameAs:
    """The address of the tensor with this name, again."""

    name: str


@dataclass(frozen=True)
class Struct:
    """Fields of the C++ struct `type`. A plain dictionary will do where the source tells the type."""

    fields: Mapping[str, Any]
    type: str = ""


@dataclass(frozen=True)
class Workspace:
    """Scratch memory of `size` bytes, with the system's 16 MiB counted in. The kernel gets the address at `offset`."""

    size: int
    offset: int = 0


def _fields(path: str, value: Any) -> Iterator[tuple[str, list[str]]]:
    if _tensors.is_tensor(value):
        value = value.tolist()
    if isinstance(value, Mapping):
        for name, member in value.items():
            yield from _fields(f"{path}.{name}" if path else name, member)
    elif not isinstance(value, list | tuple):
        yield path, [_tensors.number_text(value)]
    elif value and isinstance(value[0], Mapping | list | tuple):
        for index, item in enumerate(value):
            yield from _fields(f"{path}[{index}]", item)
    else:
        yield path, [_tensors.number_text(item) for item in value]


class Binder:
    """Fills a case's set-up from Python values."""

    def __init__(self, code: _core.Code, arguments: Sequence[Any]) -> None:
        self.setup = code.new_setup()
        self.outputs: list[str] = []
        self.has_torch = False
        self._inputs: dict[str, _core.Tensor] = {}
        names = code.parameters
        for index, argument in enumerate(arguments):
            name = names[index] if index < len(names) and names[index] else f"argument{index + 1}"
            try:
                self._pass(name, argument)
            except (Error, TypeError, ValueError) as error:
                raise Error(f"argument {index + 1}: {error}") from None
        if self._inputs and not self.outputs:
            raise Error("no argument is an output, and arrays are never written; pass ascsim.Output(dtype, shape)")

    def _pass(self, name: str, value: Any) -> None:
        setup = self.setup
        if value is None:
            setup.pass_null()
        elif isinstance(value, Workspace):
            setup.pass_workspace(value.size, value.offset)
        elif isinstance(value, Struct):
            setup.pass_fields(dict(_fields("", value.fields)), value.type)
        elif isinstance(value, Mapping):
            setup.pass_fields(dict(_fields("", value)), "")
        elif isinstance(value, bytes | bytearray | ctypes.Structure):
            setup.pass_bytes(bytes(value))
        elif isinstance(value, list | tuple):
            setup.pass_list([self._add_tensor(f"{name}_{index}", member) for index, member in enumerate(value)])
        elif isinstance(value, int | float | str | np.generic):
            setup.pass_scalar(_tensors.number_text(value))
        else:
            setup.pass_tensor(self._add_tensor(name, value))

    def _add_tensor(self, name: str, value: Any) -> str:
        if isinstance(value, SameAs):
            return value.name
        if isinstance(value, Output):
            return self._add_output(value.name or name, value)
        if isinstance(value, Input):
            name, value = value.name, value.tensor
        if not _tensors.is_tensor(value):
            raise Error(f"expected an array, and got a value of type {type(value).__name__}")
        self.has_torch |= _tensors.is_torch(value)
        self._inputs[name] = _tensors.to_native(value)
        self.setup.add_input(name, self._inputs[name])
        return name

    def _add_output(self, name: str, output: Output) -> str:
        memory = output.in_place or ""
        if output.initial is not None:
            if memory:
                raise Error("an output that is in place starts with its input's content")
            memory = self._add_tensor(name, output.initial)
        dtype, shape = output.dtype, output.shape
        if memory:
            if memory not in self._inputs:
                raise Error(f"no earlier input is named '{memory}'")
            dtype = self._inputs[memory].dtype if dtype is None else dtype
            shape = self._inputs[memory].shape if shape is None else shape
        if dtype is None or shape is None:
            raise Error("an output needs a dtype and a shape")
        self.setup.add_output(name, _tensors.dtype_name(dtype), _tensors.sizes(shape), memory, output.padding)
        self.outputs.append(name)
        return name
