"""The case files of the vendor's ATK. They describe an aclnn call, which is mapped onto the operator's definition."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from atk_executors import prepare_executor
from case_model import (
    TINY_FLOAT_RULE,
    Array,
    Call,
    Case,
    Generator,
    Job,
    NotPassed,
    Output,
    as_array,
    dtype_named,
    flat_results,
    folded,
    is_float,
    is_tiny_float,
    members,
)


def make_tensor(generator: Generator, description: dict[str, Any]) -> Array | None:
    limits, shape = description["range_values"], description.get("shape") or []
    if members(limits) in (["null"], ["default"]) or limits is None:
        return None
    dtype = dtype_named(description["dtype"])
    if isinstance(limits, dict):
        mean, deviation = (generator.random.uniform(*limits[key]) for key in ("mean", "std"))
        return generator.normal(dtype, shape, mean, deviation)
    ends = [end if isinstance(end, int) else float(end) for end in members(limits)]
    return generator.uniform(dtype, shape, ends[0], ends[-1])


def make_number(generator: Generator, description: dict[str, Any]) -> Any:
    value, dtype = description["range_values"], description["dtype"]
    if value in ("null", "default", ["null"], ["default"], None):
        return None
    if dtype in ("string", "non_param", "torch_dtype"):
        return members(value)[0]
    kind = "bool" if "bool" in dtype else "int64" if "int" in dtype else "float64"
    return np.asarray(make_tensor(generator, description | {"dtype": kind, "shape": []})).item()


def make_argument(generator: Generator, description: Any) -> Any:
    if isinstance(description, list):
        return [make_argument(generator, member) for member in description]
    return (make_tensor if description["type"].startswith("tensor") else make_number)(generator, description)


def to_torch(value: Any, widens: bool) -> Any:
    import torch  # Only these files need it, and it takes seconds to load.

    if isinstance(value, list):
        return [to_torch(member, widens) for member in value]
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.name == "bfloat16" or (widens and value.dtype.name == "float16"):
        return torch.from_numpy(value.astype(np.float32)).to(torch.float32 if widens else torch.bfloat16)
    if value.dtype.name in ("float8_e4m3fn", "float8_e5m2", "complex32"):
        wide = torch.from_numpy(value.astype(np.float32 if is_tiny_float(value.dtype) else np.complex64))
        return wide if widens else wide.to(getattr(torch, value.dtype.name))
    if is_tiny_float(value.dtype) or value.dtype.name == "int4":
        raise NotPassed("not-modelled", f"ATK's cases of the type {value.dtype.name} are not modelled")
    return torch.from_numpy(value.copy())


def from_torch(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [from_torch(member) for member in value]
    return as_array(value).copy() if hasattr(value, "detach") else value


def input_data(names: list[str], values: list[Any], widens: bool) -> SimpleNamespace:
    pairs = list(zip(names, to_torch(values, widens), strict=True))
    return SimpleNamespace(
        args=[value for name, value in pairs if not name], kwargs={name: value for name, value in pairs if name}
    )


def refuse_mapping(job: Job, reason: str) -> NotPassed:
    return NotPassed("hand-written-api" if job.has_hand_written_api else "bad-case", reason)


def map_arguments(job: Job, descriptions: list[dict[str, Any]], values: list[Any]) -> Call:
    """A generated aclnn call takes the inputs and then the attributes. A hand-written one has to look the same."""
    if len(values) != len(job.inputs) + len(job.attributes):
        counts = f"{len(job.inputs)} inputs and {len(job.attributes)} attributes"
        raise refuse_mapping(job, f"it has {len(values)} arguments, and {job.type} has {counts}")
    call = Call({}, {}, {})
    for parameter, description, value in zip(job.inputs, descriptions, values, strict=False):
        if value is not None and not description["type"].startswith("tensor"):
            dtype = "int64" if description["dtype"] == "int" else description["dtype"]
            value = np.array(members(value), dtype_named(dtype))
        call.inputs[parameter] = value
    for name, value in zip(job.attributes, values[len(job.inputs) :], strict=True):
        if any(isinstance(member, np.ndarray) for member in members(value)):
            raise refuse_mapping(job, f"it gives a tensor where {job.type} has the attribute {name}")
        call.attributes[name] = value
    return call


def rule_of(case: dict[str, Any], dtype: np.dtype[Any]) -> str:
    standard = json.dumps(case.get("standard", {}).get("acc"))
    if not is_float(dtype):
        return "quant" if "quant" in standard else "exact"
    if any(word in standard for word in ("md5", "equal", "binary")):
        return "exact"
    return TINY_FLOAT_RULE if is_tiny_float(dtype) else "mixed"


def make_call(job: Job, name: str, case: dict[str, Any]) -> Call:
    if folded(case.get("aclnn_name") or job.type).removeprefix("aclnn") != folded(job.type):
        raise refuse_mapping(job, f"it calls aclnn{case['aclnn_name']}, and the operator is {job.type}")
    generator = Generator(job, name)
    descriptions = [members(description)[0] for description in case["inputs"]]
    names = [description.get("name") or "" for description in descriptions]
    values = [make_argument(generator, description) for description in case["inputs"]]
    map_arguments(job, descriptions, values)

    # The case's own types decide those of the outputs. The values come from float32, as ATK's benchmark does.
    folder = Path(job.file).parent
    data = input_data(names, values, False)
    compute = prepare_executor(folder, case, data)
    unnamed = iter(data.args)
    values = [from_torch(data.kwargs.get(name) if name else next(unnamed)) for name in names]
    call = map_arguments(job, descriptions, values)
    typed = flat_results(compute())
    wide = input_data(names, values, True)
    compute = prepare_executor(folder, case, wide)
    vars(wide).update(vars(input_data(names, values, True)))
    outputs = [
        None if array is None else Output(array.dtype, array.shape, expected, rule_of(case, array.dtype))
        for array, expected in zip(typed, flat_results(compute()), strict=True)
    ]
    if len(job.outputs) == 1 and job.list_outputs:
        call.outputs[job.outputs[0]] = [output for output in outputs if output]
    elif len(outputs) == len(job.outputs):
        call.outputs = {one: [output] for one, output in zip(job.outputs, outputs, strict=True) if output}
    else:
        raise refuse_mapping(job, f"its executor gives {len(outputs)} outputs, and {job.type} has {len(job.outputs)}")
    return call


def read_cases(job: Job, cases: list[dict[str, Any]]) -> Iterator[Case]:
    for number, case in enumerate(cases):
        name = f"case {case.get('id', number)}"
        yield name, functools.partial(make_call, job, name, case)
