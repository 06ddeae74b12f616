"""Running `ascsim diff` from the tests."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PROGRAM = Path(os.environ.get("ASCSIM_BIN", Path(__file__).parents[2] / "build/bin/ascsim")).resolve()


def diff(folder: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, "diff", *arguments], cwd=folder, capture_output=True, encoding="utf-8", timeout=60)


def outputs_of(folder: Path, *arguments: str | Path) -> list[dict[str, Any]]:
    """The outputs in the JSON report of a comparison that could be made."""
    result = diff(folder, *arguments, "--json", "report.json")
    assert result.returncode in (0, 1), result.stderr
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    assert report["passed"] == (result.returncode == 0)
    return report["cases"][0]["outputs"]
