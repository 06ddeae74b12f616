"""What torch_npu has and ascsim does not model fails by name."""

from typing import Any, NoReturn


def missing_name(module: str, name: str, is_known: bool) -> Any:
    """A name that torch_npu is known to have can be imported, and used in annotations. Only a call fails."""
    message = f"ascsim does not model {module}.{name}"
    if not is_known:
        raise AttributeError(message)

    def refuse(*arguments: Any, **keywords: Any) -> NoReturn:
        __tracebackhide__ = True
        raise NotImplementedError(message)

    return type(name, (), {"__new__": refuse})
