"""An operator's folder as one of torch.ops, with a schema that follows its definition."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ascsim import _core, _tensors
from ascsim._arguments import Output
from ascsim._case import Case, checked
from ascsim._errors import Error
from ascsim._npu_launches import Launch, keep
from ascsim._operator import Operator, members_of
from ascsim._settings import NO_RANGES
from ascsim._tensors import Path

_TENSOR_TYPES = {"required": "Tensor{}", "optional": "Tensor{}?", "list": "Tensor{}[]"}
_ATTRIBUTE_TYPES = {
    "string": "str",
    "list of int": "int[]",
    "list of float": "float[]",
    "list of bool": "bool[]",
    "list of int lists": "int[][]",
}

_libraries: list[Any] = []  # PyTorch forgets an operator with its library.


class _TorchOperator:
    def __init__(self, op: Operator) -> None:
        self._op = op
        self._native = op._operator
        self._inputs = dict(self._native.input_presences())
        self._outputs = dict(self._native.output_presences())
        self._results = {name: presence for name, presence in self._outputs.items() if name not in self._inputs}

    def schema(self) -> str:
        """Without the name. An input that is also an output is changed in place, and not returned."""
        parameters = [
            (
                _TENSOR_TYPES[presence].format(f"(a{index}!)" if name in self._outputs else ""),
                name,
                presence == "optional",
            )
            for index, (name, presence) in enumerate(self._inputs.items())
        ]
        for name, kind, is_required in self._native.attributes():
            parameters.append((_ATTRIBUTE_TYPES.get(kind, kind) + ("" if is_required else "?"), name, not is_required))
        words = [
            f"{kind} {name}" + ("=None" if all(optional for *_, optional in parameters[index:]) else "")
            for index, (kind, name, _) in enumerate(parameters)
        ]
        choices = [
            f"ScalarType? {name}_dtype=None, int[]? {name}_shape=None"
            for name, presence in self._results.items()
            if presence != "list"
        ]
        results = ", ".join(_TENSOR_TYPES[presence].format("") for presence in self._results.values())
        words += ["*", *choices] if choices else []
        return f"({', '.join(words)}) -> ({results})"

    def run(self, *arguments: Any, **keywords: Any) -> Any:
        given = self._by_name(arguments, keywords)
        tensors = [tensor for name in self._inputs for tensor in members_of(given.get(name))]
        if len({tensor.device for tensor in tensors}) > 1:
            raise Error(f"the inputs are on several devices: {sorted({str(tensor.device) for tensor in tensors})}")
        call = self._call(given, lambda tensor: tensor.cpu())

        def launch(settings: Mapping[str, str], own_reference: bool = True) -> _core.GoldenCase:
            call.own_reference = own_reference
            return self._native.run(call, {**self._op._settings, **settings})

        keep(Launch(self._native.snake_name(), launch))
        golden = launch(NO_RANGES, own_reference=False)
        checked(Case(golden), needs_verdict=False)
        outputs = {name: _tensors.to_torch(_tensors.from_native(tensor)) for name, tensor in golden.outputs()}
        for name in self._outputs.keys() & self._inputs.keys():
            for tensor, result in zip(members_of(given.get(name)), members_of(self._pick(outputs, name)), strict=True):
                tensor.copy_(result)
        return self._as_results({name: tensor.to(tensors[0].device) for name, tensor in outputs.items()})

    def infer(self, *arguments: Any, **keywords: Any) -> Any:
        """For meta tensors, and so for torch.compile."""
        import torch

        def describe(tensor: Any) -> str:
            shape = "x".join(str(int(size)) for size in tensor.shape) or "scalar"
            return f"{_tensors.dtype_name(tensor.dtype)}:{shape}:zeros"

        outputs = {}
        for name, dtype, shape in self._native.infer(
            self._call(self._by_name(arguments, keywords), describe), self._op._settings
        ):
            outputs[name] = torch.empty(
                shape, dtype=_tensors.to_torch(np.empty(1, _tensors.numpy_dtype(dtype))).dtype, device="meta"
            )
        return self._as_results(outputs)

    def _by_name(self, arguments: tuple[Any, ...], keywords: Mapping[str, Any]) -> dict[str, Any]:
        names = [*self._inputs, *(name for name, *_ in self._native.attributes())]
        return {**dict(zip(names, arguments, strict=False)), **keywords}

    def _call(self, given: Mapping[str, Any], convert: Any) -> _core.OperatorCall:
        named = dict(given)
        for name in self._inputs:
            named[name] = [convert(tensor) for tensor in members_of(given.get(name))]
        for name in self._results:
            dtype, shape = named.pop(f"{name}_dtype", None), named.pop(f"{name}_shape", None)
            if dtype is not None or shape is not None:
                named[name] = Output(dtype, shape)
        return self._op._describe((), named)[0]

    def _pick(self, outputs: Mapping[str, Any], name: str) -> Any:
        if self._outputs[name] != "list":
            return outputs.get(name)
        return [tensor for member, tensor in outputs.items() if re.fullmatch(rf"{re.escape(name)}_\d+", member)]

    def _as_results(self, outputs: Mapping[str, Any]) -> Any:
        results = tuple(self._pick(outputs, name) for name in self._results)
        return results if len(results) > 1 else next(iter(results), None)


def register(folder: Path, namespace: str = "ascsim", name: str = "", **options: Any) -> Any:
    """Defines torch.ops.NAMESPACE.NAME for tensors on npu and on the CPU, and returns it.

    `name` is the operator's type in snake case by default. The options are those of `ascsim.Operator`.
    """
    import torch

    op = _TorchOperator(Operator(folder, **options))
    name = name or op._native.snake_name()
    if hasattr(getattr(torch.ops, namespace), name):
        raise Error(f"torch.ops.{namespace}.{name} exists already; give another namespace or name")
    library = torch.library.Library(namespace, "FRAGMENT")
    library.define(name + op.schema())
    for key, kernel in (("CPU", op.run), ("PrivateUse1", op.run), ("Meta", op.infer)):
        library.impl(name, kernel, key)
    _libraries.append(library)
    return getattr(getattr(torch.ops, namespace), name)
