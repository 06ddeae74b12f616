"""Choosing a device. All of them are the one simulated chip."""

from typing import Any

import torch

from torch_npu._backend import native

__all__ = ["current_device", "device", "device_count", "device_of", "set_device", "synchronize"]


def device_count() -> int:
    return int(native.device_count())


def current_device() -> int:
    return int(native.current_device())


def _get_device_index(device: Any, optional: bool = True) -> int:
    """Takes a number, a name or a torch.device. None is the current one."""
    if isinstance(device, str | torch.device):
        device = torch.device(device)
        if device.type != "npu":
            raise ValueError(f"Expected a npu device, but got: {device}")
        device = device.index
    if device is not None and not 0 <= device < device_count():
        raise RuntimeError(
            f"there is no device npu:{device}. ascsim has {device_count()}, and gives one for each entry of "
            "ASCEND_RT_VISIBLE_DEVICES"
        )
    return current_device() if device is None else int(device)


def set_device(device: Any) -> None:
    native.set_device(_get_device_index(device))


def synchronize(device: Any = None) -> None:
    _get_device_index(device)
    native.synchronize()


class device:
    """Chooses the device within a `with` block. A negative number leaves it as it is."""

    def __init__(self, device: Any) -> None:
        self.idx = -1 if isinstance(device, int) and device < 0 else _get_device_index(device)
        self.prev_idx = -1

    def __enter__(self) -> None:
        self.prev_idx = current_device()
        native.set_device(self.idx)

    def __exit__(self, *exception: object) -> None:
        native.set_device(self.prev_idx)


class device_of(device):
    def __init__(self, obj: Any) -> None:
        super().__init__(obj.device if obj.device.type == "npu" else -1)
