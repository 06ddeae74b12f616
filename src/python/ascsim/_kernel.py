"""Kernels and host functions, compiled from the user's source."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from ascsim import _core, _errors, _tensors
from ascsim._arguments import Binder
from ascsim._case import Case, Reference, checked
from ascsim._settings import NO_RANGES, as_texts
from ascsim._tensors import Path

Defines: TypeAlias = Mapping[str, Any] | Sequence[str]
Extent: TypeAlias = int | Sequence[int]
_Self = TypeVar("_Self", bound="_Compiled")


def define_list(defines: Defines) -> list[str]:
    if isinstance(defines, Mapping):
        return [name if value is None else f"{name}={_tensors.number_text(value)}" for name, value in defines.items()]
    return [defines] if isinstance(defines, str) else list(defines)


def three_axes(extent: Extent, unit: str) -> list[int]:
    axes = list(extent) if isinstance(extent, Sequence) else [extent]
    if not 0 < len(axes) <= 3 or not all(0 < size < 2**32 for size in axes):
        raise _errors.Error(f"a kernel cannot be launched on {extent} {unit}")
    return axes + [1] * (3 - len(axes))


def absolute_paths(paths: Path | Sequence[Path]) -> list[str]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [os.path.join(os.getcwd(), path) for path in listed]


class _Text(str):
    """Source text, where a path could stand."""


class _Compiled:
    _IS_HOST_FUNCTION = False

    def __init__(
        self,
        source: Path | Sequence[Path],
        entry: str = "",
        *,
        include: Path | Sequence[Path] = (),
        defines: Defines = (),
        soc: str = _core.DEFAULT_SOC,
        kernel_type: str | None = None,
        auto_sync: bool = True,
        simt: bool = False,
        **settings: Any,
    ) -> None:
        texts = {"kernel.cpp": str(source)} if isinstance(source, _Text) else {}
        files = list(texts) or absolute_paths(source)
        choices = (soc, kernel_type, auto_sync, self._IS_HOST_FUNCTION, as_texts(settings))
        macros = define_list(defines) + ([_core.SIMT_KERNELS_MACRO] if simt else [])
        self.__setstate__((files, texts, entry, absolute_paths(include), macros, *choices))

    @classmethod
    def from_string(cls: type[_Self], text: str, entry: str = "", **options: Any) -> _Self:
        """Compiles `text`, which diagnostics call kernel.cpp. The options are the constructor's."""
        return cls(_Text(text), entry, **options)

    def __getstate__(self) -> Any:
        return self._recipe

    def __setstate__(self, recipe: Any) -> None:
        self._recipe = recipe
        self._code = _core.Code(*recipe)
        self._settings: dict[str, str] = recipe[-1]


class Kernel(_Compiled):
    """A `__global__` function. It is compiled at once, or found in the cache; make a new one after an edit.

    `entry` is a name or a template's instance, and is not needed if the source has only one kernel.
    """

    @property
    def parameters(self) -> list[str]:
        return self._code.parameters

    def __call__(
        self,
        *arguments: Any,
        blocks: Extent = 1,
        threads_per_block: Extent | None = None,
        dyn_ubuf_size: int = 0,
        tiling_key: int = 0,
        **settings: Any,
    ) -> Any:
        """Launches the kernel, and returns its outputs in order. Raises KernelFault for an error in it."""
        bound = self._bind(arguments, blocks, threads_per_block, dyn_ubuf_size, tiling_key)
        golden = self._code.run(bound.setup, self._settings | as_texts(settings) | NO_RANGES)
        checked(Case(golden), needs_verdict=False)
        return _tensors.as_results((tensor for _, tensor in golden.outputs()), bound.has_torch)

    def run(
        self,
        *arguments: Any,
        blocks: Extent = 1,
        threads_per_block: Extent | None = None,
        dyn_ubuf_size: int = 0,
        tiling_key: int = 0,
        rule: str = "",
        reference: Reference = None,
        accuracy: str = "",
        allow_errors: bool = False,
        **settings: Any,
    ) -> Case:
        """Launches the kernel, and returns a case that passes. With `allow_errors`, only a fatal fault raises."""
        bound = self._bind(arguments, blocks, threads_per_block, dyn_ubuf_size, tiling_key)
        bound.setup.rule = rule
        case = Case(self._code.run(bound.setup, self._settings | as_texts(settings)), for_torch=bound.has_torch)
        return checked(case.with_reference(reference, accuracy), allow_errors)

    def _bind(
        self, arguments: Sequence[Any], blocks: Extent, threads: Extent | None, ub_bytes: int, tiling_key: int
    ) -> Binder:
        grid = three_axes(blocks, "blocks")
        if not 0 <= tiling_key < 2**64 or not 0 <= ub_bytes < 2**32:
            raise _errors.Error(f"a launch cannot have the tiling key {tiling_key} and {ub_bytes} bytes of UB")
        if threads is None and (ub_bytes or grid[1:] != [1, 1]):
            raise _errors.Error("only a pure SIMT launch has a grid or dyn_ubuf_size; give threads_per_block too")
        bound = Binder(self._code, arguments)
        bound.setup.blocks = grid[0]
        if threads is not None:
            bound.setup.set_grid(grid, three_axes(threads, "threads"), ub_bytes)
        bound.setup.tiling_key = tiling_key
        return bound


class HostFunction(_Compiled):
    """The host function named `entry`, which launches kernels itself, with <<<>>> or ACLRT_LAUNCH_KERNEL."""

    _IS_HOST_FUNCTION = True

    def __call__(self, *arguments: Any, **settings: Any) -> Any:
        """Calls it with its tensors in GM, and returns the outputs in order. Pass None for a stream."""
        bound = Binder(self._code, arguments)
        outputs, findings = self._code.call(bound.setup, self._settings | as_texts(settings))
        if any(finding.severity != "warning" for finding in findings):
            raise _errors.KernelFault(findings)
        _errors.warn_of(findings, stacklevel=2)
        return _tensors.as_results((outputs[name] for name in bound.outputs), bound.has_torch)
