"""Golden cases."""

import json
import os
import pathlib
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from ascsim import _core, _errors, _tensors
from ascsim._errors import Diagnostic, Error, KernelFault
from ascsim._settings import as_texts
from ascsim._tensors import Array, Path
from ascsim._timing import Prediction
from ascsim._verdict import Diff, Mismatch

# Higher-precision results, or a function that takes a case's inputs in order and returns them.
Reference: TypeAlias = Any


def by_name(values: Any, names: Sequence[str]) -> dict[str, Any]:
    """Names one tensor, or a tuple of them in order. None stands for one that is left out."""
    if _tensors.is_torch_dump(values):
        values = _tensors.load_torch_dump(values)
    if not isinstance(values, Mapping):
        listed = values if isinstance(values, tuple) or _is_tensor_list(values) else [values]
        if len(listed) != len(names):
            raise Error(f"expected a tensor for each of {', '.join(names)}, and got {len(listed)}")
        values = dict(zip(names, listed, strict=True))
    return {name: value for name, value in values.items() if value is not None}


def _is_tensor_list(values: object) -> bool:
    return isinstance(values, list) and any(map(_tensors.is_tensor, values))


def _read_only(tensors: Iterable[tuple[str, _core.Tensor]]) -> dict[str, Array]:
    return {name: _tensors.from_native(tensor, writeable=False) for name, tensor in tensors}


class Case:
    """One launch with its sources, inputs and outputs. It never changes, and its arrays are read-only."""

    def __init__(self, golden: _core.GoldenCase, folder: Path | None = None, for_torch: bool = False) -> None:
        self._golden = golden
        self._for_torch = for_torch
        #: Where it was loaded from, or last saved.
        self.folder = None if folder is None else pathlib.Path(folder)

    @property
    def inputs(self) -> dict[str, Array]:
        return _read_only(self._golden.inputs())

    @property
    def outputs(self) -> dict[str, Array]:
        return _read_only(self._golden.outputs())

    @property
    def references(self) -> dict[str, Array]:
        return _read_only(self._golden.references().items())

    @property
    def ranges(self) -> dict[str, tuple[Array, Array]]:
        """The lowest and the highest values that a device may give, by output. Empty if the case holds none."""
        return {
            name: (_tensors.from_native(low, writeable=False), _tensors.from_native(high, writeable=False))
            for name, (low, high) in self._golden.ranges().items()
        }

    @property
    def findings(self) -> list[Diagnostic]:
        return self._golden.findings()

    @property
    def evidence(self) -> dict[str, str]:
        """The behaviours that the outputs rely on, each with its label: measured, documented or assumed."""
        return self._golden.evidence()

    @property
    def hash(self) -> str:
        """The hash that `ascsim run` prints, and case.json holds."""
        return self._golden.hash()

    @property
    def verdict(self) -> Diff:
        """What the commands say of this run by itself: its errors, its undefined bytes and its references."""
        return Diff(_core.judge(self._golden, self.folder))

    def save(self, folder: Path) -> None:
        """Writes the case whole or not at all. It replaces only an empty folder or a case that nothing has changed."""
        self._golden.save(folder)
        self.folder = pathlib.Path(folder)

    def replay(
        self,
        stored_sources: bool = False,
        *,
        source_root: Path | None = None,
        allow_errors: bool = False,
        **settings: Any,
    ) -> "Case":
        """Runs the inputs again, on your sources as they are now, or on the case's copy. It raises as `run` does."""
        replayed = self._golden.replay(stored_sources, os.fspath(source_root or ""), as_texts(settings))
        return checked(Case(replayed, for_torch=self._for_torch), allow_errors)

    def with_reference(self, reference: Reference, accuracy: str = "") -> "Case":
        """This case with higher-precision results, which every diff then judges accuracy by.

        A function gets the inputs in order, as PyTorch tensors if the call that made the case had any.
        `accuracy` is the rule against them, or "off".
        """
        if reference is None:
            return Case(self._golden.with_references({}, accuracy), self.folder, self._for_torch) if accuracy else self
        if callable(reference):
            inputs = self.inputs.values()
            reference = reference(*(_tensors.to_torch(x) if self._for_torch else x for x in inputs))
        named = by_name(reference, [name for name, _ in self._golden.outputs()])
        tensors = {name: _tensors.to_native(tensor) for name, tensor in named.items()}
        return Case(self._golden.with_references(tensors, accuracy), self.folder, self._for_torch)

    def explain(self, element: str, every_step: bool = False, **settings: Any) -> str:
        """How an element such as "y[3,17]" was computed, as `ascsim explain` prints it."""
        return self._golden.explain(element, every_step, False, as_texts(settings))

    def explain_json(self, element: str, **settings: Any) -> Any:
        """The same chain as data, as `ascsim explain --json` writes it."""
        return json.loads(self._golden.explain(element, True, True, as_texts(settings)))

    def timing(self, *, advice: bool = True, timeline: bool = False, **settings: Any) -> Prediction:
        """The predicted time of this launch on the device. The settings may include `l2` and `costs`."""
        return Prediction(_core.predict(self._golden, advice, timeline, as_texts(settings)))

    def __repr__(self) -> str:
        outputs = ", ".join(f"{name}: {tensor.dtype}{tensor.shape}" for name, tensor in self._golden.outputs())
        return f"<ascsim.Case {outputs}>"

    # A pickle holds the case's files, so that it has the one format, with its hashes.
    def __getstate__(self) -> Any:
        with tempfile.TemporaryDirectory() as scratch:
            root = pathlib.Path(scratch, "case")
            self._golden.save(root)
            files = {str(file.relative_to(root)): file.read_bytes() for file in root.rglob("*") if file.is_file()}
        return files, self._golden.places(), self.folder, self._for_torch

    def __setstate__(self, state: Any) -> None:
        files, places, self.folder, self._for_torch = state
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in files.items():
                file = pathlib.Path(scratch, name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            self._golden = _core.GoldenCase.load(scratch)
        self._golden.restore_places(places)


def checked(case: Case, allow_errors: bool = False, needs_verdict: bool = True) -> Case:
    """Raises unless the case passes, and warns at the line that called the public function.

    A call that only returns arrays needs no more of the verdict than its errors.
    """
    findings = case.findings
    if not allow_errors and (needs_verdict or any(finding.severity != "warning" for finding in findings)):
        verdict = case.verdict
        if verdict.status == _errors.KERNEL_FAULT:
            raise KernelFault(findings, str(verdict).splitlines()[0].partition(": ")[2])
        if needs_verdict and not verdict:
            raise Mismatch(verdict)
    _errors.warn_of(findings, stacklevel=3)
    return case


def load_case(folder: Path) -> Case:
    """Reads a golden case, and checks every file against its hash."""
    return Case(_core.GoldenCase.load(folder), folder)


def run(
    file: Path,
    *,
    seed: int | None = None,
    reference: Reference = None,
    accuracy: str = "",
    allow_errors: bool = False,
    **settings: Any,
) -> Case:
    """Runs a case file, and raises where `ascsim run` fails. With `allow_errors`, only a fatal fault raises."""
    case = Case(_core.GoldenCase.run_file(file, seed, as_texts(settings)))
    return checked(case.with_reference(reference, accuracy), allow_errors)
