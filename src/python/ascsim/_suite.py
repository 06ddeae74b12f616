"""Running golden cases again, here or on an executor."""

import os
import pathlib
import tempfile
from collections.abc import Iterable
from concurrent.futures import Executor

from ascsim import _core
from ascsim._case import Case
from ascsim._diff import Diff
from ascsim._errors import Error
from ascsim._tensors import Path


def find_cases(folder: Path, shard: str = "1/1") -> list[pathlib.Path]:
    """The golden cases at or below `folder`, sorted. A shard "I/N" has every Nth of them, from the Ith."""
    return _core.find_cases(folder, shard)


def regress_case(case: Case | Path, update: bool, stored_sources: bool) -> Diff:
    if not isinstance(case, Case):
        return Diff(_core.regress_case(case, update, stored_sources))
    with tempfile.TemporaryDirectory() as scratch:
        case._golden.save(scratch)
        result = _core.regress_case(scratch, False, stored_sources)
    result.rename(str(case.folder or case.hash), case.folder)
    return Diff(result)


def regress(
    cases: Path | Iterable[Case | Path],
    executor: Executor | None = None,
    *,
    update: bool = False,
    stored_sources: bool = False,
) -> list[Diff]:
    """Replays each case and compares every bit, as `ascsim regress` does. What goes wrong in a case is in its result.

    An executor's workers read folders from their own file system. Case objects travel to them whole.
    """
    listed = list(find_cases(cases) if isinstance(cases, str | os.PathLike) else cases)
    if update and any(isinstance(case, Case) for case in listed):
        raise Error("an update rewrites folders, so it takes their paths and not loaded cases")
    if executor is None:
        return [regress_case(case, update, stored_sources) for case in listed]
    # A worker has its own working folder.
    tasks = [case if isinstance(case, Case) else pathlib.Path(case).absolute() for case in listed]
    futures = [executor.submit(regress_case, task, update, stored_sources) for task in tasks]
    try:
        return [future.result() for future in futures]
    except BaseException:
        for future in futures:
            future.cancel()
        raise
