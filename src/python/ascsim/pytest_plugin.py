"""Collects each golden case as a test, which replays it and compares every bit."""

import pathlib
from collections.abc import Iterator
from typing import Any

import pytest

from ascsim import _core
from ascsim._suite import regress_case

_UPDATED = "ascsim_updated"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ascsim")
    group.addoption("--ascsim-update", action="store_true", help="rewrite the golden cases that changed, and show how")
    group.addoption("--ascsim-stored-sources", action="store_true", help="run each case's own copy of the sources")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "golden_case: a golden case that ascsim replays")


def pytest_collect_file(file_path: pathlib.Path, parent: pytest.Collector) -> "CaseIndex | None":
    if file_path.name != "case.json":
        return None
    # A case whose index was cut to nothing has to fail, and not drop out of the run.
    is_emptied = file_path.stat().st_size == 0 and (file_path.parent / "outputs").is_dir()
    return (
        CaseIndex.from_parent(parent, path=file_path) if is_emptied or _core.is_golden_case(file_path.parent) else None
    )


class CaseIndex(pytest.File):
    def collect(self) -> Iterator["CaseItem"]:
        item = CaseItem.from_parent(self, name=self.path.parent.name)
        item.add_marker("golden_case")
        yield item


class CaseItem(pytest.Item):
    def runtest(self) -> None:
        option = self.config.option
        result = regress_case(self.path.parent, option.ascsim_update, option.ascsim_stored_sources)
        if result.updated:
            # The properties reach the summary from the workers of pytest-xdist too.
            self.user_properties.append((_UPDATED, str(result)))
        elif not result:
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[pathlib.Path, int, str]:
        return self.path, 0, f"golden case {self.name}"


def pytest_terminal_summary(terminalreporter: Any) -> None:
    passed = terminalreporter.stats.get("passed", [])
    changes = [text for report in passed for key, text in report.user_properties if key == _UPDATED]
    if changes:
        terminalreporter.section(f"golden cases updated: {len(changes)}")
        terminalreporter.line("\n".join(changes))
