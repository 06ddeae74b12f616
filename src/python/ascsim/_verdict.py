"""The result of judging a case or comparing tensors."""

import json
from typing import Any

from ascsim import _core
from ascsim._errors import Error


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


class Mismatch(Error, AssertionError):
    """A run's outputs miss their reference, or there is nothing in them to judge. `verdict` has the figures."""

    def __init__(self, verdict: Diff) -> None:
        super().__init__(verdict)
        self.verdict = verdict
