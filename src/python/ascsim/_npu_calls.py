"""libopapi.so and libcust_opapi.so, in which an extension finds the aclnn calls of operators."""

import ctypes
import os
import pathlib
import shutil
from collections.abc import Sequence
from typing import Any

from ascsim import _core
from ascsim._errors import Error
from ascsim._npu_toolkit import PREFIX, build_library, cached_folder
from ascsim._operator import source_fields, source_with
from ascsim._tensors import Path

# The first call's parameters are known only once the operator is compiled, so it takes whatever the registers hold.
_PAIR = """
extern "C" int {name}GetWorkspaceSize(double a, double b, double c, double d, double e, double f, double g, double h,
                                      void* first, ...) {{
  const double reals[] = {{a, b, c, d, e, f, g, h}};
  va_list rest;
  va_start(rest, first);
  const int status = ascsim::framework::PrepareCall("{name}", reals, first, rest);
  va_end(rest);
  return status;
}}
extern "C" int {name}(void* workspace, uint64_t size, void* executor, void* stream) {{
  return ascsim::framework::ExecuteCall(workspace, size, executor, stream);
}}
"""
_LIBRARIES = ("libcust_opapi.so", "libopapi.so")

_loaded: set[str] = set()


def use_operators(*folders: Path, **options: Any) -> list[str]:
    """Supplies the aclnn calls of built-ins, and of every operator in or below these folders. It returns their names.

    The options are those of `ascsim.Operator` that say where sources are.
    """
    sources = [source_with(source_fields(folder, **options)) for folder in folders]
    names = sorted({name for source in sources for name in _core.add_named_calls(source)})
    if not _loaded:
        _load(names, [folder for source in sources for folder in _core.write_headers_of_named_calls(source)])
    elif late := set(names) - _loaded:
        raise Error(
            f"{', '.join(sorted(late))} came too late: a process has one libopapi.so, so name all operators at once"
        )
    return names


def _load(names: Sequence[str], header_folders: Sequence[pathlib.Path]) -> None:
    source = '#include "ascsim/framework.h"\n' + "".join(_PAIR.format(name=name) for name in names)

    def fill(folder: pathlib.Path) -> None:
        (folder / "op_api/lib").mkdir(parents=True)
        for headers in header_folders:
            shutil.copytree(headers, folder / "op_api/include", dirs_exist_ok=True)
        for library in _LIBRARIES:
            build_library(folder / "op_api/lib" / library, source, ["-I", PREFIX / "include"])

    package = cached_folder("operators", [source, str(PREFIX), _core.version(), *map(str, header_folders)], fill)
    # A later dlopen of the bare name finds a library that is already loaded.
    for library in _LIBRARIES:
        ctypes.CDLL(str(package / "op_api/lib" / library))
    os.environ["ASCEND_CUSTOM_OPP_PATH"] = str(package)
    _loaded.update(names)
