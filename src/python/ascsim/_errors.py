"""Exceptions, and findings about a kernel."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

# The exit status for an error that is not accepted.
KERNEL_FAULT = 3


@dataclass(frozen=True)
class Diagnostic:
    """One finding. `str` gives it as the command prints it, with its notes and help."""

    code: str
    severity: Literal["warning", "error", "fatal"]
    file: str
    line: int
    text: str
    core: int
    instruction: int
    count: int
    report: str = field(repr=False)

    def __str__(self) -> str:
        return self.report.rstrip("\n")


class Error(Exception):
    """Bad usage or input."""


class CompileError(Error):
    """The compiler refused the source. The message is its report."""


class KernelFault(Error):
    """The kernel is at fault. `diagnostics` has every finding of the launch."""

    def __init__(self, diagnostics: Sequence[Diagnostic], summary: str = "") -> None:
        super().__init__(diagnostics, summary)
        self.diagnostics = list(diagnostics)
        self._summary = summary

    def __str__(self) -> str:
        return "\n".join([*map(str, self.diagnostics), self._summary]).rstrip("\n")


class KernelWarning(UserWarning):
    """A finding that is not certainly a fault."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def warn_of(findings: Sequence[Diagnostic], stacklevel: int) -> None:
    """`stacklevel` leads from the caller to the user's line."""
    for finding in findings:
        if finding.severity == "warning":
            warnings.warn(KernelWarning(finding), stacklevel=stacklevel + 1)
