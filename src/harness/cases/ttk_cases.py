"""The tables of the vendor's test kit, TTK, with the operator's golden.py and input.py."""

from __future__ import annotations

import copy
import csv
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from case_model import (
    TINY_FLOAT_RULE,
    Call,
    Case,
    Generator,
    Job,
    NotPassed,
    Output,
    Value,
    converted,
    dtype_named,
    flat_results,
    folded,
    is_float,
    is_tiny_float,
    load_module,
    members,
)
from ttk_rows import EARLIER_COLUMNS, cell, entry, from_earlier_columns, is_nested

NEEDED_COLUMNS = ("testcase_name", "input_shapes", "input_dtypes", "output_shapes", "output_dtypes")
DEFAULT_RANGE = (-2, 2)


def script_function(job: Job, file: str, table: str, method: str) -> Callable[..., Any] | None:
    """The function that a script names for this operator's kernel, in either of TTK's two ways."""
    tests = Path(job.folder, "tests")
    for folder in (Path(job.file).parent, tests / "assets", tests, *sorted(tests.rglob("assets"))):
        if not (folder / file).is_file():
            continue
        module = load_module(folder / file)
        for names, is_class in (
            (getattr(module, table, {}).get("kernel", {}), False),
            (getattr(module, "__spec__", None), True),
        ):
            named = {folded(op): name for op, name in names.items()} if isinstance(names, dict) else {}
            name = named.get(folded(job.type)) or named.get(folded(Path(job.folder).name))
            if name:
                found = getattr(module, name) if isinstance(name, str) else name
                return getattr(found, method, None) if is_class else found
    return None


def make_input(generator: Generator, shape: Any, dtype: Any, limits: Any) -> Value:
    if shape is None:
        return None
    if is_nested(shape):
        return [
            array
            for i, one in enumerate(shape)
            for array in members(
                make_input(generator, one, entry(dtype, i), entry(limits, i) if is_nested(limits) else limits)
            )
        ]
    ends = [
        default if given is None else given
        for given, default in zip([*members(limits), None, None], DEFAULT_RANGE, strict=False)
    ]
    return generator.uniform(dtype_named(dtype), shape, *map(float_or_int, ends))


def float_or_int(end: Any) -> float:
    return end if isinstance(end, int) else float(end)


def for_script(value: Value) -> Value:
    """TTK shows a complex32 to its scripts as a last axis of two halves. The memory is the same."""
    if isinstance(value, list):
        return [np.asarray(for_script(member)) for member in value]
    return value[..., None].view(np.float16) if value is not None and value.dtype.name == "complex32" else value


def from_script(value: Any, before: Value) -> Any:
    if isinstance(value, list) and isinstance(before, list) and before:
        return [from_script(member, before[0]) for member in value]
    was_complex32 = isinstance(before, np.ndarray) and before.dtype.name == "complex32"
    return converted(value, dtype_named("complex32")) if was_complex32 and value is not None else value


def rule_of(row: dict[str, str], index: int, dtype: np.dtype[Any]) -> str:
    """A pair of precision_tolerances is a relative tolerance, and the share of elements that may fail."""
    tolerances = cell(row, "precision_tolerances")
    pair = entry(tolerances, index) if is_nested(tolerances) else tolerances
    if not is_float(dtype):
        return "exact"
    if len(members(pair)) < 2 or None in pair[:2]:
        return TINY_FLOAT_RULE if is_tiny_float(dtype) else "ttk-close"
    return f"rtol:{pair[0]},atol:{entry(cell(row, 'absolute_precision'), index) or 1e-8},share:{pair[1]}"


def check_wanted(job: Job, row: dict[str, str]) -> None:
    if row.get("is_enabled", "").lower() in ("0", "0.0", "false"):
        raise NotPassed("skipped", "it is disabled")
    series = folded(row.get("soc_series", ""))
    if "ascend" in series and not any(folded(name) in series for name in job.soc_names) and not job.assume_soc:
        raise NotPassed("other-chip", f"its soc_series is {row['soc_series']}")
    if any(cell(row, f"manual_{part}_binaries") for part in ("input", "golden")):
        raise NotPassed("not-modelled", "cases whose data come from files are not modelled")


def make_call(job: Job, row: dict[str, str]) -> Call:
    if "input_shapes" not in row:
        row = from_earlier_columns(row, job.inputs)
    check_wanted(job, row)
    generator = Generator(job, row["testcase_name"])
    attributes = cell(row, "attributes") or {}
    shapes, dtypes, ranges = (cell(row, column) for column in ("input_shapes", "input_dtypes", "input_data_ranges"))
    if job.inputs and shapes is None:
        raise NotPassed("bad-case", "it has no input_shapes")
    if len(members(shapes)) > len(job.inputs):
        raise NotPassed("bad-case", f"it has {len(shapes)} inputs, and {job.type} takes {len(job.inputs)}")
    if row["output_shapes"] == "ELEWISE":
        common = np.broadcast_shapes(*(shape for shape in shapes if shape is not None))
        row = row | {"output_shapes": repr((common,) * len(job.outputs))}
    inputs: dict[str, Value] = dict.fromkeys(job.inputs)
    for i, (name, shape) in enumerate(zip(inputs, members(shapes), strict=False)):
        if name in attributes and shape is not None:
            inputs[name] = np.array(attributes.pop(name), dtype_named(entry(dtypes, i))).reshape(shape)
        else:
            inputs[name] = make_input(
                generator, shape, entry(dtypes, i), entry(ranges, i) if is_nested(ranges) else ranges
            )

    keywords: dict[str, Any] = {}
    for side in ("input", "output"):
        side_shapes = cell(row, f"{side}_shapes")
        for part in ("dtypes", "formats", "ori_formats"):
            given = cell(row, f"{side}_{part}")
            keywords[f"{side}_{part}"] = given and tuple(entry(given, i) for i in range(len(members(side_shapes))))
        keywords[f"{side}_ori_shapes"] = cell(row, f"{side}_ori_shapes") or side_shapes
    keywords |= {
        "testcase_name": row["testcase_name"],
        "full_soc_version": job.soc,
        "short_soc_version": job.soc_family,
    }
    keywords |= attributes
    customize = script_function(job, "input.py", "__input__", "customize_inputs")
    if customize := customize or script_function(job, "golden.py", "__input__", "customize_inputs"):
        # It changes the arrays in place, or returns new ones.
        changed = customize(*map(for_script, inputs.values()), **keywords)
        inputs |= {name: from_script(new, inputs[name]) for name, new in zip(inputs, members(changed), strict=False)}
    golden = script_function(job, "golden.py", "__golden__", "golden")
    arguments = [for_script(value) for value in inputs.values()]
    results = iter(flat_results(golden(*copy.deepcopy(arguments), **keywords)) if golden else [])

    # The suffix keeps a name apart from Python's own, such as nan.
    attributes = {name.removesuffix("_in__"): value for name, value in attributes.items()}
    call = Call(inputs, {name: value for name, value in attributes.items() if name in job.attributes}, {})
    unknown = sorted(members(cell(row, "output_shape_unknown_indexes")))
    for i, (parameter, shape) in enumerate(zip(job.outputs, members(cell(row, "output_shapes")), strict=False)):
        outputs = []
        for member, one in enumerate(shape if is_nested(shape) else [shape]):
            expected = next(results, None)
            if one is not None:
                dtype = dtype_named(entry(entry(keywords["output_dtypes"], i), member))
                shape_row = unknown.index(i) if i in unknown else None
                outputs.append(Output(dtype, tuple(one), expected, rule_of(row, i, dtype), shape_row))
        if outputs:
            call.outputs[parameter] = outputs
    for side, parameters in (("input", job.inputs), ("output", job.outputs)):
        for i, parameter in enumerate(parameters):
            call.formats[parameter] = entry(entry(keywords[f"{side}_formats"], i), 0) or "ND"
    return call


def read_cases(job: Job) -> Iterator[Case]:
    with open(job.file, encoding="utf-8-sig", newline="") as file:
        rows = [[text.strip() for text in row] for row in csv.reader(file, strict=True) if "".join(row).strip()]
    columns = [name.lower() for name in rows[0]] if rows else []
    if "api_name" in columns:
        raise NotPassed("not-modelled", "TTK's tables of aclnn calls are not modelled, only those of kernels")
    is_earlier = "input_shapes" not in columns and EARLIER_COLUMNS["input_shapes"] in columns
    for name in (EARLIER_COLUMNS.get(name, name) if is_earlier else name for name in NEEDED_COLUMNS):
        if columns.count(name) != 1:
            raise NotPassed("bad-case", f"its first row needs one column {name}, among names that commas separate")
    for values in rows[1:]:
        if any(values[len(columns) :]):
            raise NotPassed("bad-case", f"the row {values[0]} has more cells than there are columns")
        row = dict.fromkeys(columns, "") | dict(zip(columns, values, strict=False))
        yield row["testcase_name"], functools.partial(make_call, job, row)
