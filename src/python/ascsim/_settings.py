"""The command's settings as keywords, such as `threads=1` or `silence=["overlap"]`."""

import os
from collections.abc import Mapping
from typing import Any

# For a call that returns only arrays.
NO_RANGES = {"ranges": "off"}


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple | set):
        return ",".join(map(_text, value))
    return os.path.abspath(value) if isinstance(value, os.PathLike) else str(value)


def as_texts(settings: Mapping[str, Any]) -> dict[str, str]:
    """None leaves a setting as the environment has it."""
    return {name: _text(value) for name, value in settings.items() if value is not None}
