"""The case files of the vendor's msopst."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from case_model import (
    Array,
    Call,
    Case,
    Generator,
    Job,
    NotPassed,
    Output,
    Value,
    dtype_named,
    flat_results,
    is_float,
    load_module,
    members,
)

DEFAULT_RANGE = [0.1, 1.0]


def choice(description: dict[str, Any], key: str, index: int, default: Any = None) -> Any:
    """A key may list one value for each combination. A shape or a range is a list by itself."""
    values = description.get(key, default)
    is_one = key in ("shape", "value_range") and not any(isinstance(inner, list) for inner in members(values))
    return values if is_one or not isinstance(values, list) else values[min(index, len(values) - 1)]


def is_absent(description: dict[str, Any], index: int) -> bool:
    return choice(description, "type", index) in ("UNDEFINED", "") or choice(description, "format", index) in (
        "UNDEFINED",
        "RESERVED",
    )


def make_input(job: Job, generator: Generator, description: dict[str, Any], index: int) -> Array:
    dtype, shape = dtype_named(choice(description, "type", index)), choice(description, "shape", index)
    if isinstance(value := description.get("value"), str):
        return np.fromfile(Path(job.file).parent / value, dtype).reshape(shape)
    if value is not None:
        return np.array(value, dtype).reshape(shape)
    low, high = choice(description, "value_range", index, DEFAULT_RANGE)
    distribution = choice(description, "data_distribute", index, "uniform")
    if distribution == "normal":
        return generator.normal(dtype, shape, low, abs(high))
    if distribution != "uniform":
        raise NotPassed("not-modelled", f"the distribution {distribution} is not modelled")
    return generator.uniform(dtype, shape, low, high)


def rule_of(case: dict[str, Any], dtype: np.dtype[Any]) -> str:
    if not is_float(dtype):
        return "exact"
    limit, share = case.get("error_threshold") or (None, None)
    return "msopst" if limit is None else f"rtol:{limit},atol:{limit},share:{share}"


def expected_values(
    job: Job, case: dict[str, Any], index: int, inputs: dict[str, Value], attributes: dict[str, Any]
) -> Any:
    """The function gets a dictionary for each tensor, and the attributes, all by their names."""
    if not case.get("calc_expect_func_file"):
        return []
    file, _, name = case["calc_expect_func_file"].partition(":")
    function = getattr(load_module(Path(job.file).parent / file), name or Path(file).stem)
    arguments = dict(attributes)
    for descriptions, parameters in ((case["input_desc"], job.inputs), (case["output_desc"], job.outputs)):
        for description, parameter in zip(descriptions, parameters, strict=False):
            tensor = {key: choice(description, key, index) for key in ("shape", "format")}
            tensor["dtype"] = choice(description, "type", index)
            if descriptions is case["input_desc"]:
                tensor["value"] = None if (value := inputs[parameter]) is None else np.copy(value)
            arguments[description.get("name", parameter)] = None if is_absent(description, index) else tensor
    return function(**arguments)


def make_call(job: Job, name: str, case: dict[str, Any], index: int) -> Call:
    if len(case["input_desc"]) > len(job.inputs) or len(case["output_desc"]) > len(job.outputs):
        raise NotPassed("not-modelled", f"it has more tensors than {job.type} declares, and lists are not modelled")
    generator = Generator(job, name)
    call = Call({}, {attribute["name"]: attribute["value"] for attribute in case.get("attr", [])}, {})
    for description, parameter in zip(case["input_desc"], job.inputs, strict=False):
        is_given = not is_absent(description, index)
        call.inputs[parameter] = make_input(job, generator, description, index) if is_given else None
        call.formats[parameter] = choice(description, "format", index, "ND")
    results = iter(flat_results(expected_values(job, case, index, call.inputs, call.attributes)))
    for description, parameter in zip(case["output_desc"], job.outputs, strict=False):
        if not is_absent(description, index):
            dtype = dtype_named(choice(description, "type", index))
            shape = tuple(choice(description, "shape", index))
            call.outputs[parameter] = [Output(dtype, shape, next(results, None), rule_of(case, dtype))]
            call.formats[parameter] = choice(description, "format", index, "ND")
    return call


def read_cases(job: Job, cases: list[dict[str, Any]]) -> Iterator[Case]:
    for number, case in enumerate(cases, 1):
        name = case.get("case_name", f"case {number}")
        tensors = [*case["input_desc"], *case["output_desc"]]
        count = max(len(members(tensor[key])) for tensor in tensors for key in ("type", "format") if key in tensor)
        for index in range(count):
            full_name = name if count == 1 else f"{name}/{index + 1}"
            yield full_name, functools.partial(make_call, job, full_name, case, index)
