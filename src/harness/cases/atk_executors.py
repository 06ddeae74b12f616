"""Running the executor of an ATK case on the CPU, with a stand-in for the part of ATK that it imports."""

from __future__ import annotations

import functools
import importlib.machinery
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest.mock import MagicMock

from case_model import NotPassed, load_module

REGISTERED: dict[str, Any] = {}


class BaseApi:
    def __init__(self, task_result: Any) -> None:
        self.task_result, self.api_name = task_result, task_result.case_config.name
        self.device, self.device_id, self.output = "cpu", 0, None

    def init_by_input_data(self, input_data: Any) -> None:
        """An executor may change the inputs here."""

    def __call__(self, input_data: Any, with_output: bool = False) -> Any:
        """A case with no executor of its own names a function of PyTorch."""
        first, *rest = self.api_name.split(".")
        if first != "torch":
            raise NotPassed("no-comparison", "it has no executor that computes the expected values")
        function: Any = functools.reduce(getattr, rest, sys.modules["torch"])
        return function(*input_data.args, **input_data.kwargs)


def register(name: str) -> Callable[[Any], Any]:
    return lambda executor: REGISTERED.setdefault(name, executor)


class AtkStandIn:
    """Finds every module of atk. Only the names above do anything: the others serve the side of the device."""

    @staticmethod
    def find_spec(name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        is_atk = name.partition(".")[0] == "atk"
        return importlib.machinery.ModuleSpec(name, AtkStandIn, is_package=True) if is_atk else None  # type: ignore[arg-type]

    @staticmethod
    def create_module(spec: importlib.machinery.ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        vars(module).update(register=register, BaseApi=BaseApi, FunctionApi=BaseApi, AclnnBaseApi=BaseApi)
        vars(module).update(__all__=[], __getattr__=lambda name: MagicMock(name=name))


@functools.cache
def load_executors(folder: Path) -> None:
    sys.meta_path.insert(0, AtkStandIn)
    for file in sorted(folder.glob("*.py")):
        load_module(file)


def prepare_executor(folder: Path, case: dict[str, Any], data: SimpleNamespace) -> Callable[[], Any]:
    """Lets the executor change `data`, and returns what computes the outputs from it."""
    load_executors(folder)
    task = SimpleNamespace(case_config=SimpleNamespace(**case), output_info_list=[], is_benchmark_task=False)
    executor = REGISTERED.get(case.get("api_type", ""), BaseApi)(task)
    executor.init_by_input_data(data)
    return functools.partial(executor, data, with_output=True)
