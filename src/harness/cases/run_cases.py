"""Runs the rows of one case file for `ascsim test`: run_cases.py JOB RESULTS. Each result is one line of JSON."""

from __future__ import annotations

import csv
import itertools
import json
import re
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

import atk_cases
import msopst_cases
import ttk_cases
from case_model import Call, Case, Job, NotPassed, members
from simulation import simulate

FINDING = re.compile(r": warning: .* \[[a-z-]+\]$")


def read_cases(job: Job) -> list[Case]:
    try:
        if job.file.lower().endswith(".csv"):
            cases = ttk_cases.read_cases(job)
        else:
            entries = members(json.loads(Path(job.file).read_bytes()))
            is_msopst = any("input_desc" in entry for entry in entries)
            cases = (msopst_cases if is_msopst else atk_cases).read_cases(job, entries)
        chosen = list(itertools.islice(cases, min(job.most_cases, sys.maxsize)))
    except UnicodeDecodeError as error:
        raise NotPassed("bad-case", f"it is not UTF-8: {error}") from None
    except (ValueError, KeyError, TypeError, AttributeError, csv.Error) as error:
        raise NotPassed("bad-case", f"it cannot be read: {error!r}") from None
    if not chosen:
        raise NotPassed("skipped", "it has no case")
    return chosen


def stop_case(*_: object) -> None:
    raise NotPassed("timeout", "it did not end in time")


def failure_of(job: Job, error: Exception) -> NotPassed:
    """The case is to blame, unless the error comes from one of the operator's scripts."""
    line = traceback.format_exception_only(error)[-1].strip().partition("\n")[0]
    frames = traceback.extract_tb(error.__traceback__)
    is_in_script = any(Path(frame.filename).is_relative_to(job.folder) for frame in frames)
    cause = "missing-package" if isinstance(error, ModuleNotFoundError) else "script" if is_in_script else "bad-case"
    return NotPassed(cause, line, traceback.format_exc())


def run_case(job: Job, make_call: Callable[[], Call]) -> dict[str, str]:
    signal.alarm(job.seconds)
    try:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            printed = simulate(job, make_call(), Path(folder))
        warning = next((line for line in printed.splitlines() if FINDING.search(line)), "")
        return {"cause": "passed", "reason": warning, "output": printed if warning else ""}
    except NotPassed as failure:
        return vars(failure)
    except Exception as error:
        return vars(failure_of(job, error))
    finally:
        signal.alarm(0)


def main(job_file: str, results_file: str) -> None:
    job = Job(**json.loads(Path(job_file).read_bytes()))
    signal.signal(signal.SIGALRM, stop_case)
    with open(results_file, "a", buffering=1) as results:
        try:
            for name, make_call in read_cases(job):
                print(json.dumps({"name": str(name), **run_case(job, make_call)}), file=results)
        except NotPassed as failure:
            print(json.dumps({"name": "", **vars(failure)}), file=results)


if __name__ == "__main__":
    main(*sys.argv[1:])
