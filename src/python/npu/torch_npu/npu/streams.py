"""Streams and events. Work runs at once, and the checks report two streams that use a tensor in no order."""

import ctypes
import time
import warnings
from typing import Any

import torch

from torch_npu._backend import native
from torch_npu.npu._devices import _get_device_index, current_device

__all__ = ["Event", "Stream", "StreamContext", "current_stream", "default_stream", "set_stream", "stream"]

_PRIVATE_USE_1 = 20  # In c10::DeviceType.


class Stream(torch.Stream):  # type: ignore[misc]
    def __new__(cls, device: Any = None, priority: int = 0, **identity: int) -> Any:
        if identity:
            return super().__new__(cls, **identity)
        return super().__new__(cls, torch.device("npu", _get_device_index(device)), priority=priority)

    @property
    def npu_stream(self) -> int:
        """The aclrtStream."""
        return int(native.stream_handle(self.stream_id, self.device_index))

    @property
    def _as_parameter_(self) -> Any:
        return ctypes.c_void_p(self.npu_stream)

    def record_event(self, event: Any = None) -> Any:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Any) -> None:
        event.wait(self)


class Event(torch.Event):  # type: ignore[misc]
    _recorded_at: float | None = None

    def __new__(cls, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False) -> Any:
        if interprocess:
            raise NotImplementedError("ascsim does not model events between processes")
        return super().__new__(cls, torch.device("npu", current_device()), enable_timing=enable_timing)

    def record(self, stream: Any = None) -> None:
        super().record(stream or current_stream())
        self._recorded_at = time.perf_counter()

    # Later releases of PyTorch take no subclass for `end_event`.
    def elapsed_time(self, end_event: "Event") -> float:
        if self._recorded_at is None or end_event._recorded_at is None:
            raise RuntimeError("both events have to be recorded first")
        warnings.warn("elapsed_time is the time that the simulation took, and not that of a device", stacklevel=2)
        return 1000 * (end_event._recorded_at - self._recorded_at)

    def wait(self, stream: Any = None) -> None:
        super().wait(stream or current_stream())


def _stream_at(number: int, index: int) -> Any:
    return Stream(stream_id=number, device_index=index, device_type=_PRIVATE_USE_1)


def current_stream(device: Any = None) -> Any:
    index = _get_device_index(device)
    return _stream_at(native.current_stream(index), index)


def default_stream(device: Any = None) -> Any:
    return _stream_at(0, _get_device_index(device))


def set_stream(stream: Any) -> None:
    if stream is not None:
        native.set_stream(stream.stream_id, stream.device_index)
        native.set_device(stream.device_index)


class StreamContext:
    """Makes the stream the current one within a `with` block. None leaves it as it is."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream
        self._earlier: list[Stream] = []

    def __enter__(self) -> None:
        if self.stream is not None:
            self._earlier = [current_stream(self.stream.device), current_stream()]
            set_stream(self.stream)

    def __exit__(self, *exception: object) -> None:
        for earlier in self._earlier:
            set_stream(earlier)


stream = StreamContext
