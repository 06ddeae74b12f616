"""Predicted times."""

import json
from typing import Any

from ascsim import _core
from ascsim._tensors import Path


class Prediction:
    """How long a launch would take on the device, in microseconds. `str` gives what `ascsim timing` prints."""

    def __init__(self, native: _core.Prediction) -> None:
        self._native = native
        #: All of it, as `ascsim timing --json` writes it.
        self.report: dict[str, Any] = json.loads(native.format("json"))

    @property
    def duration(self) -> float:
        return float(self.report["predicted_duration_us"])

    @property
    def metrics(self) -> dict[str, float]:
        """The pipes' busy times, under the profiler's names."""
        return dict(self.report["metrics_us"])

    @property
    def advice(self) -> list[dict[str, Any]]:
        return list(self.report["advice"])

    def save(self, *, json: Path | None = None, timeline: Path | None = None, html: Path | None = None) -> None:
        """Each file replaces only an earlier report. The last two need `timeline=True` in the call that made this."""
        for form, file in {"json": json, "timeline": timeline, "html": html}.items():
            if file is not None:
                self._native.save(form, file)

    def __str__(self) -> str:
        return self._native.format("text")

    def __repr__(self) -> str:
        return f"<ascsim.Prediction of {self.duration:.2f} us>"
