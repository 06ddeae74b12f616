"""An extension for setup.py. Build it with PyTorch's own BuildExtension."""

import pathlib
from collections.abc import Sequence
from typing import Any

from torch.utils import cpp_extension

_PACKAGE = pathlib.Path(__file__).parents[1]
PYTORCH_NPU_INSTALL_PATH = str(_PACKAGE)


def NpuExtension(name: str, sources: Sequence[str], *arguments: Any, **keywords: Any) -> Any:
    for key, own in (
        ("include_dirs", [_PACKAGE / "include", _PACKAGE / "include/third_party/acl/inc"]),
        ("library_dirs", [_PACKAGE / "lib", _PACKAGE.parents[1] / "lib64"]),
        ("libraries", ["torch_npu"]),
    ):
        keywords[key] = [*keywords.get(key, ()), *map(str, own)]
    return cpp_extension.CppExtension(name, sources, *arguments, **keywords)
