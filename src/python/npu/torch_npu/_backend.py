"""Loads libtorch_npu.so as a module. An extension that links it then finds it by its name."""

import importlib.machinery
import importlib.util
import os
from typing import Any

import torch  # noqa: F401

import ascsim  # noqa: F401


def _load() -> Any:
    loader = importlib.machinery.ExtensionFileLoader(
        "torch_npu._C", os.path.join(os.path.dirname(__file__), "lib/libtorch_npu.so")
    )
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(loader.name, loader, origin=loader.path))
    loader.exec_module(module)
    return module


native = _load()
