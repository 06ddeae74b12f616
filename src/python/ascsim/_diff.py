"""Comparisons, and their reports."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from ascsim import _core, _errors, _tensors
from ascsim._case import Case, Reference, by_name, load_case
from ascsim._errors import Error
from ascsim._settings import as_texts
from ascsim._tensors import Path
from ascsim._verdict import Diff

# One rule, such as "exact", "ulp:2" or "rtol:1e-3,atol:1e-5", or rules by output.
Rules: TypeAlias = str | Mapping[str, str] | None


def _is_case(value: object) -> bool:
    return isinstance(value, Case) or (isinstance(value, str | os.PathLike) and _core.is_golden_case(value))


def _as_case(value: Any) -> Case:
    return value if isinstance(value, Case) else load_case(value)


def _native(value: Any, like: _core.Tensor | None = None) -> _core.Tensor:
    """`like` tells the type and shape of a raw file, and what integers stand for where PyTorch lacks the type."""
    if _tensors.is_path(value):
        value = _tensors.load_tensor(value) if like is None else _tensors.load_tensor(value, like.dtype, like.shape)
    array = _tensors.to_numpy(value)
    if like is not None and like.dtype == "int4" and array.dtype == "int8" and ((array >= -8) & (array < 8)).all():
        array = array.astype("int4")
    if like is not None and _tensors.is_tiny_float(like.dtype) and array.dtype == "uint8":
        if like.dtype.startswith("float4") and (array > 0xF).any():
            raise Error(f"a uint8 that stands for {like.dtype} holds one element, so it cannot be above 15")
        array = array.view(_tensors.numpy_dtype(like.dtype))
    return _tensors.to_native(array)


def _diff_case(case: Case, actual: Any, choices: _core.DiffChoices, settings: Mapping[str, str]) -> _core.CaseDiff:
    golden = case._golden
    if isinstance(actual, Case):
        return _core.diff_with_case(golden, actual._golden, choices, case.folder, settings)
    outputs = dict(golden.outputs())
    if _tensors.is_path(actual) and not _tensors.is_torch_dump(actual):
        # Only Python can read PyTorch's files.
        files = _core.output_files(golden, actual, case.folder)
        if not any(map(_tensors.is_torch_dump, files.values())):
            return _core.diff_with_path(golden, actual, choices, case.folder, settings)
        actual = files
    tensors = {name: _native(value, outputs.get(name)) for name, value in by_name(actual, list(outputs)).items()}
    return _core.diff_with_tensors(golden, tensors, choices, case.folder, settings)


def _is_itself(expected: Any, actual: Any) -> bool:
    if _tensors.is_path(expected) and _tensors.is_path(actual):
        return bool(os.path.realpath(expected) == os.path.realpath(actual))
    return isinstance(actual, Case) and actual is expected


def _diff_tensors(
    expected: Any, actual: Any, reference: Any, only: Sequence[str], choices: _core.DiffChoices
) -> _core.CaseDiff:
    if callable(expected) or callable(reference):
        raise Error("a function needs a case's inputs; give it a case, as `run` returns one")
    if _tensors.is_torch_dump(expected):
        expected = _tensors.load_torch_dump(expected)
    if _is_case(actual):
        case = _as_case(actual)
        if case.verdict.status == _errors.KERNEL_FAULT:
            return case.verdict._result
        actual = case.outputs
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
    **settings: Any,
) -> Diff:
    """Compares as `ascsim diff` does, and runs no code of a case.

    Each side is a case, a case's folder, a tensor, a tensor file, or a tuple or dictionary of those. Against a case,
    `actual` may also be a folder of a device's outputs. `accuracy` is the rule against `reference`, or "off".
    """
    rules = [f"{name}={own}" for name, own in rule.items()] if isinstance(rule, Mapping) else [rule] if rule else []
    only = [only] if isinstance(only, str) else only
    choices = _core.DiffChoices.choose(rules, accuracy, only)
    if _is_itself(expected, actual):
        if reference is None:
            raise Error("both sides are the same case or file; give the other side, or a reference to judge it by")
        expected = actual = _as_case(expected) if _is_case(expected) else expected
    if _is_case(expected):
        return Diff(_diff_case(_as_case(expected).with_reference(reference), actual, choices, as_texts(settings)))
    if settings:
        raise Error(f"tensors take no {', '.join(settings)}")
    return Diff(_diff_tensors(expected, actual, reference, only, choices))


def write_reports(
    diffs: Iterable[Diff], *, json: Path | None = None, junit: Path | None = None, html: Path | None = None
) -> None:
    """Writes the reports that have a path, as `ascsim regress` does."""
    _core.write_reports([each._result for each in diffs], json, junit, html)
