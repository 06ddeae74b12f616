"""A folder in the cache that stands in for the vendor's toolkit and for torch_npu, built for the installed PyTorch."""

import fcntl
import functools
import hashlib
import importlib.machinery
import importlib.util
import os
import pathlib
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from ascsim import _core
from ascsim._errors import CompileError, Error

PREFIX = pathlib.Path(_core.prefix())
SOURCES = PREFIX / "share/ascsim/npu"
OLDEST_TORCH = (2, 6)

Word: TypeAlias = str | os.PathLike[str]

# Only our torch_npu has this file.
_MARK = "_findings.py"

# The other headers of torch_npu, by the one of ours that declares what they do.
_ALIASES = {
    "torch_npu/csrc/core/npu/NPUException.h": "core/npu/NPUMacros core/npu/npu_log core/npu/register/OptionsManager",
    "torch_npu/csrc/core/npu/NPUStream.h": "core/npu/NPUEvent core/npu/NPUFunctions npu/Event npu/Module npu/Stream",
    "torch_npu/csrc/core/npu/NPUCachingAllocator.h": "core/npu/NPUWorkspaceAllocator",
    "torch_npu/csrc/core/npu/NPUFormat.h": "core/NPUBridge framework/FormatHelper framework/StorageDescHelper",
    "torch_npu/csrc/framework/utils/OpPreparation.h": """
        aten/CustomFunctions aten/NPUNativeFunctions framework/interface/AclOpCompileInterface
        framework/interface/EnvVariables framework/utils/CalcuOpUtil framework/utils/NpuUtils
        framework/utils/OpAdapter framework/utils/UtilForOpAdapter""",
}
_OP_PLUGIN_ALIASES = ["include/npu_cpp_extension", "utils/OpAdapter"]


def cached_folder(kind: str, key: Iterable[str | bytes], fill: Callable[[pathlib.Path], None]) -> pathlib.Path:
    """It appears whole or not at all, however many processes ask at once."""
    digest = hashlib.sha256()
    for part in key:
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else os.fsencode(part)).digest())
    folder = _core.cache_root() / "npu" / f"{kind}-{digest.hexdigest()[:16]}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open(folder.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                draft = folder.with_suffix(".draft")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                fill(draft)
                draft.rename(folder)
    except OSError as error:
        raise Error(f"cannot write {folder}: {error}") from error
    return folder


def build_library(output: pathlib.Path, source: str, flags: Sequence[Word]) -> None:
    """A shared library that is linked with ascsim's own, and that the loader knows by the name of its file."""
    runtime = PREFIX / "lib/libascsim.so"
    command: list[Word] = [
        _core.host_compiler(),
        "-shared",
        "-fPIC",
        "-pipe",
        f"-Wl,-soname,{output.name}",
        "-o",
        output,
    ]
    inputs: list[Word] = ["-x", "c++", "-", "-x", "none", "-Wl,--no-as-needed", runtime, *_run_path(runtime.parent)]
    done = subprocess.run([*command, *inputs, *flags], input=source.encode(), capture_output=True)
    if done.returncode != 0:
        raise CompileError(f"{output.name} does not compile:\n{done.stderr.decode(errors='replace')}")


def _run_path(folder: Word) -> list[str]:
    return ["-Xlinker", "-rpath", "-Xlinker", os.fspath(folder)]


def refuse_real_torch_npu() -> None:
    """Call it before importing torch, which would load that package by itself."""
    found = [importlib.machinery.PathFinder.find_spec("torch_npu", [entry]) for entry in sys.path]
    loaded = sys.modules.get("torch_npu")
    origins = [spec.origin for spec in found if spec and spec.origin]
    if loaded is not None:
        origins.append(getattr(loaded, "__file__", None) or "a module that is already imported")
    elif (spec := importlib.util.find_spec("torch_npu")) and spec.origin:
        origins.append(spec.origin)
    for origin in origins:
        if not (pathlib.Path(origin).parent / _MARK).exists():
            raise Error(
                f"ascsim's device npu does not start beside a real torch_npu ({origin}), since PyTorch has room for "
                "one such device, and a test could not tell which it ran on. Use an environment without torch_npu"
            )


def _import_torch() -> Any:
    try:
        import torch
    except ModuleNotFoundError as error:
        raise Error("the device npu needs PyTorch: pip install torch") from error
    if torch.__version__ < OLDEST_TORCH:
        raise Error(
            f"the device npu needs PyTorch {'.'.join(map(str, OLDEST_TORCH))} or later, not {torch.__version__}"
        )
    return torch


def backend_flags() -> list[str]:
    """Those with which the sources in backend/ compile."""
    torch = _import_torch()
    from torch.utils import cpp_extension

    flags = [
        "-std=c++20" if torch.__version__ >= (2, 11) else "-std=c++17",
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
    ]
    for folder in (SOURCES / "include", PREFIX / "include", PREFIX / "include/ascendc"):
        flags += ["-I", str(folder)]
    for name in (*cpp_extension.include_paths(), sysconfig.get_path("include")):
        flags += ["-isystem", name]
    # conda keeps the headers of pybind11 there.
    return [*flags, "-idirafter", os.path.dirname(sysconfig.get_path("include"))]


def backend_source() -> str:
    """One unit, since PyTorch's headers take most of the time."""
    return "".join(f'#include "{file}"\n' for file in sorted(SOURCES.glob("backend/*.cpp")))


def _compile_backend(folder: pathlib.Path) -> None:
    torch = _import_torch()
    if not pathlib.Path(sysconfig.get_path("include"), "Python.h").exists():
        raise Error("the device npu needs Python's headers, as any extension of PyTorch does; install python3-dev")
    print(f"ascsim: compiling the device npu for PyTorch {torch.__version__}, once", file=sys.stderr, flush=True)
    libraries = pathlib.Path(torch.__file__).parent / "lib"
    links = [f"-L{libraries}", "-lc10", "-ltorch_cpu", "-ltorch_python", *_run_path(libraries)]
    build_library(folder / "libtorch_npu.so", backend_source(), ["-w", *backend_flags(), *links])


def _write(file: pathlib.Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def _write_headers(folder: pathlib.Path) -> None:
    """Each includes ours by its whole path, by which the compiler tells it from a user's."""
    own = PREFIX / "include"
    for root, names in ((own, "ascsim/**/*.h"), (own / "ascendc", "**/*.h")):
        for header in root.glob(names):
            _write(folder / header.relative_to(root), f'#include "{header}"\n')


def _write_package(toolkit: pathlib.Path, backend: pathlib.Path) -> None:
    package = toolkit / "python/torch_npu"
    shutil.copytree(SOURCES / "torch_npu", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(backend, package / "lib")
    include = shutil.copytree(SOURCES / "include", package / "include")
    for header, names in _ALIASES.items():
        for name in names.split():
            _write(include / f"torch_npu/csrc/{name}.h", f'#include "{header}"\n')
    for name in _OP_PLUGIN_ALIASES:
        _write(include / f"op_plugin/{name}.h", '#include "op_plugin/utils/op_api_common.h"\n')
    for link, target in (
        *((include / name, toolkit / "include" / name) for name in ("acl", "aclnn", "ascsim")),
        (include / "third_party/acl/inc", toolkit / "include"),
        (include / "third_party/op-plugin/op_plugin", include / "op_plugin"),
        (include / "npu_cpp_extension.h", include / "op_plugin/include/npu_cpp_extension.h"),
    ):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.relpath(target, link.parent))
    # With these, pip shows the package, and importing torch imports it.
    version = f"{_import_torch().__version__.partition('+')[0]}+ascsim"
    details = toolkit / f"python/torch_npu-{version}.dist-info"
    _write(details / "METADATA", f"Metadata-Version: 2.1\nName: torch_npu\nVersion: {version}\n")
    _write(details / "entry_points.txt", "[torch.backends]\ntorch_npu = torch_npu:_autoload\n")


def _write_toolkit(toolkit: pathlib.Path, backend: pathlib.Path) -> None:
    _write_headers(toolkit / "include")
    _write_package(toolkit, backend)
    shutil.copytree(PREFIX / "lib/ascsim-stubs", toolkit / "lib64")
    shutil.copytree(SOURCES / "toolkit/cmake", toolkit / "compiler/tikcpp/ascendc_kernel_cmake")
    _write(toolkit / "bin/bisheng", (SOURCES / "toolkit/bisheng").read_text())
    (toolkit / "bin/bisheng").chmod(0o755)
    package = "lib/cmake/ASC/asc-config.cmake"
    _write(toolkit / package, f"include([==[{PREFIX / package}]==])\n")
    machine = f"{platform.machine()}-linux"
    for link, target in (
        ("ascsim", PREFIX),
        ("lib64/libascendcl.so", PREFIX / "lib/libascsim.so"),
        ("compiler/ccec_compiler/bin", toolkit / "bin"),
        (f"{machine}/ccec_compiler/bin", toolkit / "bin"),
        (f"{machine}/include", toolkit / "include"),
        (f"{machine}/lib64", toolkit / "lib64"),
    ):
        place = toolkit / link
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(os.path.relpath(target, place.parent) if target.is_relative_to(toolkit) else target)


def _contents(*patterns: str, below: pathlib.Path = SOURCES) -> list[str | bytes]:
    files = sorted(file for pattern in patterns for file in below.glob(pattern) if file.is_file())
    return [part for file in files for part in (str(file), file.read_bytes())]


@functools.cache
def toolkit() -> pathlib.Path:
    refuse_real_torch_npu()
    torch = _import_torch()
    identity = [torch.__file__, str(torch.__version__), torch.version.git_version, sys.version, _core.version()]
    used_headers = _contents("ascsim/framework.h", "ascendc/acl/*.h", below=PREFIX / "include")
    backend = cached_folder(
        "backend", [*identity, *_contents("backend/*", "include/**/*.h"), *used_headers], _compile_backend
    )
    headers = sorted(map(str, (PREFIX / "include").glob("**/*.h")))
    key = [str(backend), pathlib.Path(__file__).read_bytes(), *headers, *_contents("torch_npu/**/*.py", "toolkit/**/*")]
    return cached_folder("toolkit", key, lambda folder: _write_toolkit(folder, backend))


def environment() -> dict[str, str]:
    """The variables with which a build finds that toolkit, and Python finds its torch_npu."""
    root = toolkit()
    variables = dict.fromkeys(("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"), str(root))
    for name, folder in (
        ("PATH", root / "bin"),
        ("PYTHONPATH", root / "python"),
        ("CMAKE_PREFIX_PATH", root),
        ("LIBRARY_PATH", root / "lib64"),
    ):
        others = [entry for entry in os.environ.get(name, "").split(os.pathsep) if entry and entry != str(folder)]
        variables[name] = os.pathsep.join([str(folder), *others])
    return variables
