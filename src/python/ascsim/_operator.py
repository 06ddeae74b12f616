"""Whole operators: their own definition, shape inference and tiling decide the launch."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ascsim import _core, _tensors
from ascsim._arguments import Output
from ascsim._case import Case, Reference, checked
from ascsim._errors import Error
from ascsim._kernel import Defines, absolute_paths, define_list
from ascsim._settings import NO_RANGES, as_texts
from ascsim._tensors import Path


def _is_dtype(value: object) -> bool:
    return isinstance(value, type | np.dtype) or (type(value).__module__, type(value).__name__) == ("torch", "dtype")


def _attribute_text(value: Any) -> str:
    if _tensors.is_tensor(value):
        value = value.tolist()
    if isinstance(value, list | tuple):
        is_nested = any(isinstance(item, list | tuple) for item in value)
        return (";" if is_nested else ",").join(map(_attribute_text, value))
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    return _tensors.dtype_name(value) if _is_dtype(value) else _tensors.number_text(value)


def members_of(value: Any) -> Sequence[Any]:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def _spec(name: str, value: Any) -> _core.TensorSpec:
    if isinstance(value, Output):
        if value.name or value.in_place:
            raise Error(f"{name}: an operator's Output takes only a dtype, a shape, `initial` and `padding`")
        if value.initial is not None:
            return _spec(name, value.initial)
        parts = [] if value.dtype is None else [_tensors.dtype_name(value.dtype)]
        if value.shape is not None:
            parts.append("x".join(map(str, _tensors.sizes(value.shape))) or "scalar")
        value = ":".join(parts)
    if _tensors.is_tensor(value) or isinstance(value, np.generic):
        return _core.TensorSpec.holding(name, _tensors.to_native(value))
    if _tensors.is_torch_dump(value):
        return _spec(name, _tensors.load_tensor(value))
    if _is_dtype(value):
        value = _tensors.dtype_name(value)
    if not _tensors.is_path(value):
        raise Error(f"{name} takes an array, or text such as 'float16:8x2048'; got a {type(value).__name__}")
    return _core.TensorSpec.parse(f"{name}={os.fspath(value)}")


def source_fields(
    name: Path,
    *,
    type: str = "",
    soc: str = "",
    assume_soc: bool = False,
    include: Path | Sequence[Path] = (),
    defines: Defines = (),
    sources: Path | Sequence[Path] = (),
    libraries: Path | Sequence[Path] = (),
) -> dict[str, Any]:
    """Those of an OperatorSource, from the options of an Operator."""
    is_folder = not isinstance(name, str) or (name not in builtin_operators() and os.path.isdir(name))
    return {
        "name": absolute_paths(name)[0] if is_folder else name,
        "type": type,
        "soc": soc,
        "assume_soc": assume_soc,
        "include_dirs": absolute_paths(include),
        "defines": define_list(defines),
        "host_sources": absolute_paths(sources),
        "libraries": absolute_paths(libraries),
    }


def source_with(fields: Mapping[str, Any]) -> _core.OperatorSource:
    source = _core.OperatorSource()
    for field, value in fields.items():
        setattr(source, field, value)
    return source


class Operator:
    """A built-in operator's name, or a folder with op_host/ and op_kernel/. A path object is always a folder.

    The options and the settings are those of `ascsim golden`. `print` shows what the operator accepts.
    """

    def __init__(
        self,
        name: Path,
        *,
        type: str = "",
        soc: str = "",
        assume_soc: bool = False,
        include: Path | Sequence[Path] = (),
        defines: Defines = (),
        sources: Path | Sequence[Path] = (),
        libraries: Path | Sequence[Path] = (),
        kernel: Path | None = None,
        kernel_type: str | None = None,
        auto_sync: bool | None = None,
        **settings: Any,
    ) -> None:
        fields = source_fields(
            name,
            type=type,
            soc=soc,
            assume_soc=assume_soc,
            include=include,
            defines=defines,
            sources=sources,
            libraries=libraries,
        )
        if kernel is not None:
            fields["kernel_file"] = absolute_paths(kernel)[0]
        self.__setstate__((fields, kernel_type, auto_sync, as_texts(settings)))

    def __getstate__(self) -> Any:
        return self._recipe

    def __setstate__(self, recipe: Any) -> None:
        self._recipe = fields, kernel_type, auto_sync, self._settings = recipe
        source = source_with(fields)
        if kernel_type is not None:
            source.set_kernel_type(kernel_type)
        if auto_sync is not None:
            source.set_auto_sync(auto_sync)
        self._operator = _core.Operator(source, self._settings)

    def __str__(self) -> str:
        return self._operator.describe()

    def __call__(self, /, *inputs: Any, **named: Any) -> Any:
        """Returns the outputs in order. Keywords name inputs, attributes, or outputs that the operator leaves open."""
        call, has_torch = self._describe(inputs, named)
        call.own_reference = False
        golden = self._operator.run(call, self._settings | NO_RANGES)
        checked(Case(golden), needs_verdict=False)
        return _tensors.as_results((tensor for _, tensor in golden.outputs()), has_torch)

    def run(
        self,
        /,
        *inputs: Any,
        seed: int = 0,
        rule: str = "",
        reference: Reference = None,
        accuracy: str = "",
        own_reference: bool = True,
        attributes: Mapping[str, Any] | None = None,
        formats: Mapping[str, str] | None = None,
        in_place: Mapping[str, str] | None = None,
        infer_shapes: bool = True,
        allow_errors: bool = False,
        **named: Any,
    ) -> Case:
        """The same call, as a golden case that passes. `attributes` is for one that is named like an option here."""
        call, has_torch = self._describe(inputs, {**named, **(attributes or {})})
        call.seed = seed
        call.rule = rule
        call.own_reference = own_reference
        call.formats = dict(formats or {})
        call.in_place = dict(in_place or {})
        call.infer_shapes = infer_shapes
        case = Case(self._operator.run(call, self._settings), for_torch=has_torch)
        return checked(case.with_reference(reference, accuracy), allow_errors)

    def _describe(self, inputs: Sequence[Any], named: Mapping[str, Any]) -> tuple[_core.OperatorCall, bool]:
        input_names, output_names = self._operator.inputs(), self._operator.outputs()
        if len(inputs) > len(input_names):
            raise Error(f"the operator's inputs are {', '.join(input_names)}, and the call gives {len(inputs)}")
        given = dict(zip(input_names, inputs, strict=False))
        outputs, attributes = {}, {}
        for name, value in named.items():
            if name in input_names and name not in given:
                given[name] = value
            elif name in output_names:
                outputs[name] = value
            elif name in given:
                raise Error(f"the input {name} is given twice")
            elif value is not None:
                attributes[name] = _attribute_text(value)
        call = _core.OperatorCall()
        call.inputs = [_spec(name, member) for name, value in given.items() for member in members_of(value)]
        call.outputs = [_spec(name, member) for name, value in outputs.items() for member in members_of(value)]
        call.attributes = attributes
        for name, value in outputs.items():
            for index, member in enumerate(members_of(value)):
                for begin, end in member.padding if isinstance(member, Output) else ():
                    call.add_padding(name if member is value else f"{name}_{index}", begin, end)
        return call, any(_tensors.is_torch(member) for value in given.values() for member in members_of(value))


operator = Operator


def builtin_operators() -> list[str]:
    return _core.builtin_operators()
