"""torch.npu: devices, and the settings that concern only the toolkit's own operators."""

import dataclasses
import types
from typing import Any

import torch

from ascsim import _core
from torch_npu._backend import native
from torch_npu._refusals import missing_name
from torch_npu.npu._devices import *  # noqa: F403
from torch_npu.npu._devices import _get_device_index
from torch_npu.npu.memory import *  # noqa: F403
from torch_npu.npu.random import *  # noqa: F403
from torch_npu.npu.streams import *  # noqa: F403

_NOT_MODELLED = """
    ExternalEvent MemPool NPUGraph NPUPluggableAllocator SyncLaunchStream caching_allocator_alloc
    caching_allocator_delete change_current_allocator clear_npu_overflow_flag finalize_dump get_device_limit
    get_npu_overflow_flag get_stream_limit graph graph_pool_handle graph_task_group_begin graph_task_group_end
    graph_task_update_begin graph_task_update_end init_dump make_graphed_callables memory_snapshot memory_summary
    reset_stream_limit restart_device set_aoe set_device_limit set_dump set_per_process_memory_fraction
    set_stream_limit stop_device stress_detect use_mem_pool utilization
""".split()


@dataclasses.dataclass(frozen=True)
class _Properties:
    name: str
    total_memory: int
    cube_core_num: int
    vector_core_num: int
    L2_cache_size: int


def get_device_properties(device: Any = None) -> _Properties:
    _get_device_index(device)
    return _Properties(*_core.describe_soc())


def get_device_name(device: Any = None) -> str:
    return get_device_properties(device).name


def get_soc_version() -> int:
    return int(native.soc_version())


def _yes(*arguments: Any, **keywords: Any) -> bool:
    return True


def _no() -> bool:
    return False


def _nothing_to_do(*arguments: Any, **keywords: Any) -> None:
    """The device is always ready, and the toolkit compiles and runs no operators of its own here."""


is_available = is_initialized = is_bf16_supported = is_jit_compile_false = _yes
is_current_stream_capturing = _is_in_bad_fork = _no
init = _lazy_init = set_compile_mode = set_option = set_op_timeout_ms = _nothing_to_do
matmul = types.SimpleNamespace(allow_hf32=False)
conv = types.SimpleNamespace(allow_hf32=True)


def get_amp_supported_dtype() -> list[Any]:
    return [torch.float16, torch.bfloat16]


class _Config:
    @property
    def allow_internal_format(self) -> bool:
        return not native.forbids_blocked_formats()

    @allow_internal_format.setter
    def allow_internal_format(self, allowed: bool) -> None:
        native.allow_blocked_formats(allowed)


config = _Config()


def __getattr__(name: str) -> Any:
    if name == "default_generators":
        return tuple(map(native.default_generator, range(native.device_count())))
    return missing_name("torch.npu", name, is_known=name in _NOT_MODELLED)
