"""How much memory the tensors take, on all devices together. No block is rounded up, or held for reuse."""

from typing import Any

from ascsim import _core
from torch_npu._backend import native

__all__ = [
    "empty_cache",
    "max_memory_allocated",
    "max_memory_reserved",
    "mem_get_info",
    "memory_allocated",
    "memory_reserved",
    "memory_stats",
    "reset_max_memory_allocated",
    "reset_peak_memory_stats",
]


def empty_cache() -> None:
    native.empty_cache(True)


def memory_allocated(device: Any = None) -> int:
    return int(native.memory_figures()[0])


def max_memory_allocated(device: Any = None) -> int:
    return int(native.memory_figures()[1])


def reset_peak_memory_stats(device: Any = None) -> None:
    native.reset_peak()


def memory_stats(device: Any = None) -> dict[str, int]:
    current, peak, blocks = native.memory_figures()
    figures = {"allocation.all.current": blocks}
    for kind in ("allocated_bytes", "active_bytes", "reserved_bytes"):
        figures |= {f"{kind}.all.current": current, f"{kind}.all.peak": peak}
    return figures


def mem_get_info(device: Any = None) -> tuple[int, int]:
    total = _core.describe_soc()[1]
    return max(total - memory_allocated(), 0), total


memory_reserved = memory_allocated
max_memory_reserved = max_memory_allocated
reset_max_memory_allocated = reset_peak_memory_stats
