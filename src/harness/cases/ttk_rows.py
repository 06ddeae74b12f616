"""The cells of a row of TTK, in its present columns or in its earlier ones."""

from __future__ import annotations

import ast
from typing import Any

import numpy as np

from case_model import NotPassed, members

# By their present names.
EARLIER_COLUMNS = {
    "input_shapes": "stc_inputs",
    "input_ori_shapes": "stc_ori_inputs",
    "input_dtypes": "stc_input_dtypes",
    "input_formats": "stc_input_formats",
    "input_ori_formats": "stc_input_ori_formats",
    "output_shapes": "stc_outputs",
    "output_ori_shapes": "stc_ori_outputs",
    "manual_input_binaries": "manual_input_data_binaries",
    "manual_golden_binaries": "manual_output_data_binaries",
}


class SpecialFloats(ast.NodeTransformer):
    """Cells spell these as inf, nan or float('inf'). Nothing else in a cell is run."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(float(node.id)) if node.id in ("inf", "nan") else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_float_call = isinstance(node.func, ast.Name) and node.func.id == "float" and len(node.args) == 1
        return ast.Constant(float(ast.literal_eval(node.args[0]))) if is_float_call else node


def cell(row: dict[str, str], column: str) -> Any:
    text = row.get(column, "")
    if column.endswith(("_dtypes", "_formats")) and text.isidentifier() and text != "None":
        return text
    try:
        value = ast.literal_eval(SpecialFloats().visit(ast.parse(text, mode="eval"))) if text else None
    except (SyntaxError, ValueError):
        raise NotPassed("bad-case", f"its {column} is no Python literal: {text}") from None
    is_one_shape = column.endswith("_shapes") and any(isinstance(size, int) for size in members(value))
    return (tuple(members(value)),) if is_one_shape else value


def entry(values: Any, index: int) -> Any:
    """The last entry also serves the later tensors."""
    entries = members(values)
    return entries[min(index, len(entries) - 1)] if entries else None


def is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(inner, list | tuple) for inner in value)


def in_lists(values: list[Any], lengths: list[int]) -> list[Any]:
    """A length of 0 stands for a tensor that is in no list."""
    grouped: list[Any] = []
    at = 0
    for length in lengths:
        grouped += [values[at : at + length]] if length else values[at : at + 1]
        at += max(length, 1)
    return grouped + values[at:]


def from_earlier_columns(row: dict[str, str], inputs: list[str]) -> dict[str, str]:
    """Those have the members of lists side by side, and leave out the inputs whose values are among the parameters."""
    row = row | {name: row.get(earlier, "") for name, earlier in EARLIER_COLUMNS.items()}
    attributes = (cell(row, "other_compilation_params") or {}) | (cell(row, "other_runtime_params") or {})
    columns: dict[str, list[Any]] = {}
    for side, lists in (("input", "stc_input_as_list_distribution"), ("output", "output_as_list_distribution")):
        if row[f"{side}_shapes"] == "ELEWISE":
            continue
        count = len(members(cell(row, f"{side}_shapes")))
        for part in ("shapes", "ori_shapes", "dtypes", "formats", "ori_formats", "data_ranges"):
            given = cell(row, f"{side}_{part}")
            if part == "data_ranges" and given and not is_nested(given):
                given = [given]
            if given:
                flat = [entry(given, i) for i in range(count)]
                columns[f"{side}_{part}"] = in_lists(flat, members(cell(row, lists)))
    for index in sorted(members(cell(row, "const_input_indexes"))):
        if index >= len(inputs) or inputs[index] not in attributes:
            raise NotPassed("bad-case", f"its parameters have no value for the constant input {index}")
        shape = np.shape(attributes[inputs[index]]) or (1,)
        dtype = entry(cell(row, "dyn_input_dtypes"), index)
        constant = {"shapes": shape, "ori_shapes": shape, "dtypes": dtype, "formats": "ND", "ori_formats": "ND"}
        for name, values in columns.items():
            if name.startswith("input_"):
                values.insert(index, constant.get(name.removeprefix("input_")))
    return row | {name: repr(values) for name, values in columns.items()} | {"attributes": repr(attributes)}
