"""Assertions for test suites."""

from collections.abc import Sequence
from typing import Any

from ascsim._case import Reference
from ascsim._diff import Rules, diff
from ascsim._errors import Error

__all__ = ["assert_matches"]


def assert_matches(
    actual: Any,
    expected: Any = None,
    *,
    rule: Rules = None,
    reference: Reference = None,
    accuracy: str = "",
    only: Sequence[str] = (),
    **settings: Any,
) -> None:
    """Fails with the whole report unless `ascsim.diff(expected, actual, ...)` passes.

    Without `expected`, only the distance from `reference` is judged.
    """
    __tracebackhide__ = True
    if expected is None and reference is None:
        raise Error("assert_matches needs an expected value or a reference")
    if callable(expected) or (expected is None and rule):
        raise Error("give a function as reference=..., and the rule against a reference as accuracy=...")
    result = diff(
        actual if expected is None else expected,
        actual,
        rule=rule,
        reference=reference,
        accuracy=accuracy,
        only=only,
        **settings,
    )
    if not result:
        raise AssertionError(str(result))
