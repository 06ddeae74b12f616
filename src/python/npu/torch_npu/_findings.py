"""Findings, as Python's warnings and exceptions."""

import dataclasses
import inspect
import warnings

from ascsim import Diagnostic, KernelFault, KernelWarning

_PACKAGES = ("ascsim", "torch", "torch_npu")


def report(findings: list[Diagnostic]) -> None:
    """One that has no line of C++, such as a read by an operator of PyTorch's, gets the caller's line."""
    __tracebackhide__ = True
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _PACKAGES:
        frame, level = frame.f_back, level + 1
    if frame and level > 1:
        file, line = frame.f_code.co_filename, frame.f_lineno
        findings = [
            found
            if found.file
            else dataclasses.replace(
                found, file=file, line=line, report=f"{file}:{line}{found.report.removeprefix('ascsim')}"
            )
            for found in findings
        ]
    if any(found.severity != "warning" for found in findings):
        raise KernelFault(findings)
    for found in findings:
        warnings.warn(KernelWarning(found), stacklevel=level)
