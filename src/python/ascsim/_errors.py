"""Exceptions, and findings about a kernel."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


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

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class KernelWarning(UserWarning):
    """A finding that is not certainly a fault."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def report(findings: Sequence[Diagnostic], allow_errors: bool = False) -> None:
    """Raises for an error, and otherwise warns at the line that called the public function."""
    if not allow_errors and any(finding.severity != "warning" for finding in findings):
        raise KernelFault(findings)
    for finding in findings:
        if finding.severity == "warning":
            warnings.warn(KernelWarning(finding), stacklevel=3)
