"""Findings, as Python's warnings and exceptions."""

import dataclasses
import inspect
import os
import re
import warnings

from ascsim import Diagnostic, KernelFault, KernelWarning

_PACKAGES = ("ascsim", "torch", "torch_npu")


def _name_of(found: Diagnostic) -> str:
    """As a case's verdict names it."""
    return re.sub(r"[\s,]", "_", f"{found.code}@{os.path.basename(found.file)}:{found.line}")


def _placed(found: Diagnostic, file: str, line: int) -> Diagnostic:
    return dataclasses.replace(
        found, file=file, line=line, report=f"{file}:{line}{found.report.removeprefix('ascsim')}"
    )


def report(findings: list[Diagnostic]) -> None:
    """One that has no line of C++, such as a read by an operator of PyTorch's, gets the caller's line."""
    __tracebackhide__ = True
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _PACKAGES:
        frame, level = frame.f_back, level + 1
    if frame and level > 1:
        findings = [
            found if found.file else _placed(found, frame.f_code.co_filename, frame.f_lineno) for found in findings
        ]
    if any(found.severity == "fatal" for found in findings):
        raise KernelFault(findings)
    accepted = re.split(r"[\s,]+", os.environ.get("ASCSIM_ACCEPT", ""))
    if names := sorted({_name_of(found) for found in findings if found.severity == "error"}.difference(accepted)):
        raise KernelFault(findings, f"To go on with warnings, give ASCSIM_ACCEPT or --ascsim-accept {','.join(names)}")
    for found in findings:
        warnings.warn(KernelWarning(found), stacklevel=level)
