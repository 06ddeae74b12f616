"""Running golden cases again, here or on an executor."""

import os
import pathlib
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

from ascsim import _core
from ascsim._case import Case
from ascsim._errors import Error
from ascsim._settings import as_texts
from ascsim._tensors import Path
from ascsim._verdict import Diff


def find_cases(folder: Path, shard: str = "1/1") -> list[pathlib.Path]:
    """The golden cases at or below `folder`, sorted. A shard "I/N" has every Nth of them, from the Ith."""
    return _core.find_cases(folder, shard)


def regress_case(
    case: Case | Path, update: bool, stored_sources: bool, source_root: str, settings: Mapping[str, str]
) -> Diff:
    if not isinstance(case, Case):
        return Diff(_core.regress_case(case, update, stored_sources, source_root, settings))
    with tempfile.TemporaryDirectory() as scratch:
        case._golden.save(scratch)
        result = _core.regress_case(scratch, False, stored_sources, source_root, settings)
    result.rename(str(case.folder or case.hash), case.folder)
    return Diff(result)


def regress(
    cases: Path | Iterable[Case | Path],
    executor: Executor | None = None,
    *,
    update: bool = False,
    stored_sources: bool = False,
    source_root: Path | None = None,
    **settings: Any,
) -> list[Diff]:
    """Replays each case and compares every bit, as `ascsim regress` does. What goes wrong in a case is in its result.

    An executor's workers read folders from their own file system. Case objects travel to them whole.
    """
    listed = list(find_cases(cases) if isinstance(cases, str | os.PathLike) else cases)
    if not listed:
        raise Error("there is no case to run")
    if update and any(isinstance(case, Case) for case in listed):
        raise Error("an update rewrites folders, so it takes their paths and not loaded cases")
    options = (update, stored_sources, os.path.abspath(source_root) if source_root else "", as_texts(settings))
    if executor is None:
        return [regress_case(case, *options) for case in listed]
    # A worker has its own working folder.
    tasks = [case if isinstance(case, Case) else pathlib.Path(case).absolute() for case in listed]
    futures = [executor.submit(regress_case, task, *options) for task in tasks]
    try:
        return [future.result() for future in futures]
    except BaseException:
        for future in futures:
            future.cancel()
        raise
