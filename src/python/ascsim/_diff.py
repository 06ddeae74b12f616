"""Comparisons, and their reports."""

import json
import os
import pathlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from ascsim import _core, _tensors
from ascsim._case import Case, Reference, by_name, load_case
from ascsim._errors import Error
from ascsim._tensors import Path

# One rule, such as "exact", "ulp:2" or "rtol:1e-3,atol:1e-5", or rules by output.
Rules: TypeAlias = str | Mapping[str, str] | None


class Diff:
    """The result of one comparison. It is true if it passed, and `str` gives the report that the command prints."""

    def __init__(self, result: _core.CaseDiff) -> None:
        self._result = result

    @property
    def name(self) -> str:
        return self._result.name()

    @property
    def status(self) -> int:
        """The command's exit status: 0 passed, 1 results differ, 2 bad input, 3 the kernel is at fault."""
        return self._result.status()

    @property
    def passed(self) -> bool:
        return self.status == 0

    @property
    def updated(self) -> bool:
        """Whether `regress(update=True)` rewrote the case."""
        return self._result.updated()

    @property
    def outputs(self) -> dict[str, Any]:
        """Each output's counts, errors and first mismatches, as in the JSON report."""
        return {output["name"]: output for output in json.loads(self._result.json())["cases"][0]["outputs"]}

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self._result.report().rstrip("\n")

    def __repr__(self) -> str:
        return f"<ascsim.Diff {str(self).splitlines()[0]}>"


def _is_case(value: object) -> bool:
    return isinstance(value, Case) or (isinstance(value, str | os.PathLike) and _core.is_golden_case(value))


def _as_case(value: Any) -> Case:
    return value if isinstance(value, Case) else load_case(value)


def _native(value: Any, like: _core.Tensor | None = None) -> _core.Tensor:
    """`like` tells the type and shape of a raw file, and that int8 stands for int4, as it does in PyTorch."""
    if _tensors.is_path(value):
        value = _tensors.load_tensor(value) if like is None else _tensors.load_tensor(value, like.dtype, like.shape)
    array = _tensors.to_numpy(value)
    if like is not None and like.dtype == "int4" and array.dtype == "int8" and ((array >= -8) & (array < 8)).all():
        array = array.astype("int4")
    return _tensors.to_native(array)


def _diff_case(case: Case, actual: Any, choices: _core.DiffChoices) -> _core.CaseDiff:
    golden = case._golden
    if _is_case(actual):
        return _core.diff_with_case(golden, _as_case(actual)._golden, choices, case.folder)
    outputs = dict(golden.outputs())
    if _tensors.is_path(actual) and not _tensors.is_torch_dump(actual):
        dumps = {name: file for name in outputs if (file := pathlib.Path(actual, f"{name}.pt")).is_file()}
        if not dumps:
            return _core.diff_with_files(golden, actual, choices, case.folder)
        actual = dumps
    tensors = {name: _native(value, outputs.get(name)) for name, value in by_name(actual, list(outputs)).items()}
    return _core.diff_with_tensors(golden, tensors, choices, case.folder)


def _diff_tensors(
    expected: Any, actual: Any, reference: Any, only: Sequence[str], choices: _core.DiffChoices
) -> _core.CaseDiff:
    if callable(expected) or callable(reference):
        raise Error("a function needs a case's inputs; give it a case, as `run` returns one")
    if _tensors.is_torch_dump(expected):
        expected = _tensors.load_torch_dump(expected)
    if _is_case(actual):
        actual = _as_case(actual).outputs
    names = next((list(side) for side in (expected, actual) if isinstance(side, Mapping)), None)
    if names is None:
        names = [str(index) for index in range(len(expected))] if isinstance(expected, tuple) else ["tensor"]
    wanted, found = by_name(expected, names), by_name(actual, names)
    references = {} if reference is None else by_name(reference, names)
    outputs = []
    for name in only or wanted:
        if name not in wanted or name not in found:
            raise Error(f"'{name}' is not on both sides, which have {list(wanted)} and {list(found)}")
        tensor = _native(wanted[name])
        precise = _native(references[name]) if name in references else None
        outputs.append(_core.TensorDiff.of(name, tensor, _native(found[name], tensor), precise, choices))
    if not outputs:
        raise Error("there is no tensor to compare")
    return _core.CaseDiff.of("tensors", outputs)


def diff(
    expected: Any,
    actual: Any,
    *,
    rule: Rules = None,
    reference: Reference = None,
    accuracy: str = "",
    only: Sequence[str] = (),
) -> Diff:
    """Compares as `ascsim diff` does.

    Each side is a case, a case's folder, a tensor, a tensor file, or a tuple or dictionary of those. Against a case,
    `actual` may also be a folder of a device's outputs. `accuracy` is the rule against `reference`, or "off".
    """
    rules = [f"{name}={own}" for name, own in rule.items()] if isinstance(rule, Mapping) else [rule] if rule else []
    only = [only] if isinstance(only, str) else only
    choices = _core.DiffChoices.choose(rules, accuracy, only)
    if _is_case(expected):
        return Diff(_diff_case(_as_case(expected).with_reference(reference), actual, choices))
    return Diff(_diff_tensors(expected, actual, reference, only, choices))


def write_reports(
    diffs: Iterable[Diff], *, json: Path | None = None, junit: Path | None = None, html: Path | None = None
) -> None:
    """Writes the reports that have a path, as `ascsim regress` does."""
    _core.write_reports([each._result for each in diffs], json, junit, html)
