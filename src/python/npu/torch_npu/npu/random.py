"""Each device's generator. It gives the numbers that the CPU's gives for that seed, which are not a real NPU's."""

from collections.abc import Iterable
from typing import Any

from torch_npu._backend import native
from torch_npu.npu._devices import _get_device_index, device_count

__all__ = [
    "get_rng_state",
    "get_rng_state_all",
    "initial_seed",
    "manual_seed",
    "manual_seed_all",
    "seed",
    "seed_all",
    "set_rng_state",
    "set_rng_state_all",
]


def _generator(device: Any = None) -> Any:
    return native.default_generator(_get_device_index(device))


def manual_seed(seed: int) -> None:
    _generator().manual_seed(int(seed))


def manual_seed_all(seed: int) -> None:
    for index in range(device_count()):
        _generator(index).manual_seed(int(seed))


def seed() -> None:
    _generator().seed()


def seed_all() -> None:
    manual_seed_all(_generator().seed())


def initial_seed() -> int:
    return int(_generator().initial_seed())


def get_rng_state(device: Any = "npu") -> Any:
    return _generator(device).get_state()


def set_rng_state(new_state: Any, device: Any = "npu") -> None:
    _generator(device).set_state(new_state)


def get_rng_state_all() -> list[Any]:
    return [get_rng_state(index) for index in range(device_count())]


def set_rng_state_all(new_states: Iterable[Any]) -> None:
    for index, state in enumerate(new_states):
        set_rng_state(state, index)
