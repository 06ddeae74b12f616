"""Launches on PyTorch's device, kept so that each can become a golden case."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from ascsim import _core
from ascsim._case import Case, checked
from ascsim._settings import as_texts
from ascsim._tensors import Path


class Launch:
    """One launch of a kernel or an operator, with a copy of its inputs."""

    def __init__(self, name: str, run: Callable[[dict[str, str]], _core.GoldenCase]) -> None:
        self.name = name
        self._run = run

    def case(self, allow_errors: bool = False, **settings: Any) -> Case:
        """Runs it again as a case, and raises as `Kernel.run` does."""
        return checked(Case(self._run(as_texts(settings)), for_torch=True), allow_errors)

    def save(self, folder: Path) -> Case:
        """Saves that case. One with errors is saved too, and stays red; only a fatal fault raises."""
        case = Case(self._run({}), for_torch=True)
        case.save(folder)
        return case

    def __repr__(self) -> str:
        return f"<ascsim.npu.Launch {self.name}>"


_recordings: list[list[Launch]] = []


def keep(*launches: Launch) -> None:
    """They come after those that the library has recorded so far."""
    earlier = [Launch(found.name, found.run) for found in _core.take_records()]
    for recording in _recordings:
        recording.extend([*earlier, *launches])


@contextlib.contextmanager
def record() -> Iterator[list[Launch]]:
    """When the block has ended, even by an exception, the list has every launch that it made, in order."""
    keep()
    launches: list[Launch] = []
    _recordings.append(launches)
    _core.set_recording(True)
    try:
        yield launches
    finally:
        keep()
        _recordings[:] = [other for other in _recordings if other is not launches]
        _core.set_recording(bool(_recordings))
