"""The part of the pytest plugin that serves PyTorch's device."""

import argparse
import contextlib
import importlib
import os
import pathlib
import re
import sys
import warnings
from collections.abc import Generator, Sequence

import pytest

from ascsim._errors import Error
from ascsim._npu_launches import Launch, record

_NAME = "ascsim-npu"


def add_options(group: pytest.OptionGroup) -> None:
    group.addoption("--ascsim-npu", action="store_true", help="give PyTorch the device npu, and supply torch_npu")
    group.addoption(
        "--ascsim-op",
        action="append",
        default=[],
        metavar="DIR",
        help="supply the aclnn calls of the operators in or below it",
    )
    group.addoption("--ascsim-soc", default="", metavar="NAME", help="the chip of torch.npu and of aclnn calls")
    group.addoption("--ascsim-save", default="", metavar="DIR", help="save each launch on npu as a golden case there")


def start(options: argparse.Namespace, config: pytest.Config) -> None:
    """Each of the other options implies --ascsim-npu."""
    is_wanted = options.ascsim_npu or options.ascsim_op or options.ascsim_soc or options.ascsim_save
    if not is_wanted or config.pluginmanager.has_plugin(_NAME):
        return
    try:
        npu = importlib.import_module("ascsim.npu")
        if options.ascsim_soc:
            npu.use_soc(options.ascsim_soc)
        if options.ascsim_op:
            npu.use_operators(*options.ascsim_op)
    except Error as error:
        raise pytest.UsageError(str(error)) from None
    if options.ascsim_accept:
        os.environ["ASCSIM_ACCEPT"] = ",".join(options.ascsim_accept)
    folder = config.invocation_params.dir / options.ascsim_save if options.ascsim_save else None
    config.pluginmanager.register(_Device(folder), _NAME)


class _Device:
    def __init__(self, folder: pathlib.Path | None) -> None:
        self._folder = folder

    def pytest_report_header(self) -> str:
        return f"ascsim: npu is a simulated {sys.modules['torch_npu'].npu.get_device_name()}"

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        launches: list[Launch] = []
        try:
            with record() if self._folder else contextlib.nullcontext(launches) as launches:
                try:
                    yield
                finally:
                    # A misused ACL call is raised by the next use of the device, and a test may make none.
                    sys.modules["torch_npu"].npu.synchronize()
        finally:
            self._save(item, launches)

    def _save(self, item: pytest.Item, launches: Sequence[Launch]) -> None:
        parts = [re.sub(r"[^\w.-]+", "_", part).strip("._") for part in item.nodeid.replace(".py::", "::").split("::")]
        for number, launch in enumerate(launches, 1):
            try:
                launch.save(pathlib.Path(self._folder or "", *parts, f"{number}-{launch.name}"))
            except Error as error:
                warnings.warn(f"launch {number}, of {launch.name}, was not saved: {error}", stacklevel=1)
