"""Collects each golden case as a test, which replays it and compares every bit. It also starts PyTorch's device."""

import pathlib
from collections.abc import Iterator
from typing import Any

import pytest

from ascsim import _core, _npu_plugin
from ascsim._errors import Error
from ascsim._suite import regress_case

_UPDATED = "ascsim_updated"
_INDEX = "case.json"
_SEARCHED = pytest.StashKey[dict[pathlib.Path, list[pathlib.Path]]]()
_COLLECTED = pytest.StashKey[set[pathlib.Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ascsim")
    group.addoption("--ascsim-update", action="store_true", help="rewrite the golden cases that changed, and show how")
    group.addoption("--ascsim-stored-sources", action="store_true", help="run each case's own copy of the sources")
    group.addoption("--ascsim-source-root", default="", metavar="DIR", help="where your sources are, if they moved")
    group.addoption("--ascsim-accept", action="append", default=[], metavar="NAME", help="an error to accept")
    _npu_plugin.add_options(group)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import torch_npu."""
    _npu_plugin.start(early_config.known_args_namespace, early_config)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "golden_case: a golden case that ascsim replays")
    _npu_plugin.start(config.option, config)


def _cases_in(folder: pathlib.Path, config: pytest.Config) -> list[pathlib.Path]:
    searched = config.stash.setdefault(_SEARCHED, {})
    if folder not in searched:
        try:
            searched[folder] = _core.find_cases(folder, "1/1")
        except Error:
            searched[folder] = []
    return searched[folder]


def pytest_ignore_collect(collection_path: pathlib.Path, config: pytest.Config) -> bool | None:
    """A case or an operator may well be named "dist" or "build", which pytest passes over."""
    if collection_path.name not in ("build", "dist"):
        return None
    if collection_path in (pathlib.Path(path).absolute() for path in config.getoption("ignore") or ()):
        return None
    holds_cases = collection_path.is_dir() and any(map(_core.is_golden_case, collection_path.iterdir()))
    return False if holds_cases or _core.is_golden_case(collection_path) else None


def pytest_collect_file(file_path: pathlib.Path, parent: pytest.Collector) -> "CaseFile | None":
    if file_path.name == _INDEX:
        folder = file_path.parent
    elif file_path.parent.name == "outputs" and _is_case_without_index(file_path.parent.parent):
        folder = file_path.parent.parent
    else:
        return None
    if folder not in _cases_in(folder, parent.config):
        return None
    collector = CaseFile.from_parent(parent, path=file_path)
    collector.folder = folder
    return collector


def _is_case_without_index(folder: pathlib.Path) -> bool:
    """With no whole case beside it, inputs/ and outputs/ alone may be any project's data."""
    names = {entry.name for entry in folder.iterdir()} - {"inputs", "outputs"}
    return bool(names) and names <= {"kernel", "references", "profile.json"}


def _lost_cases_near(case: pathlib.Path, config: pytest.Config) -> list[pathlib.Path]:
    """Those with no index that pytest could find, in the suite that holds this case.

    The suite is the outermost folder that was asked for and lies below the project's root, which has data of its own.
    """
    asked = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
    suite = None
    for folder in case.parents:
        real = folder.resolve()
        if not any(map(real.is_relative_to, asked)) or (suite and real == config.rootpath.resolve()):
            break
        suite = folder
    return [found for found in _cases_in(suite, config) if not (found / _INDEX).is_file()] if suite else []


class CaseFile(pytest.File):
    """A case's index, or an output of a case that has lost it."""

    folder: pathlib.Path

    def collect(self) -> Iterator["CaseItem"]:
        collected = self.config.stash.setdefault(_COLLECTED, set())
        for folder in [self.folder, *_lost_cases_near(self.folder, self.config)]:
            if folder in collected and not (folder / _INDEX).is_file():
                continue
            collected.add(folder)
            item = CaseItem.from_parent(self, name=folder.name)
            item.folder = folder
            item.add_marker("golden_case")
            yield item


class CaseItem(pytest.Item):
    folder: pathlib.Path

    def runtest(self) -> None:
        option = self.config.option
        settings = {"accept": ",".join(option.ascsim_accept)} if option.ascsim_accept else {}
        result = regress_case(
            self.folder, option.ascsim_update, option.ascsim_stored_sources, option.ascsim_source_root, settings
        )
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
