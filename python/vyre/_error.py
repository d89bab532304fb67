"""The package's one exception."""

import operator
from collections.abc import Sequence
from typing import Any

# In the order of vyre::errc.
CODES = (
    "invalid_argument",
    "syntax",
    "unsupported",
    "limit_exceeded",
    "overflow",
    "out_of_budget",
    "out_of_memory",
    "unreachable_memory",
    "no_device",
    "backend_failure",
    "kernel_fault",
    "io",
    "job_failure",
)


class Error(Exception):
    """Reads "PLACE: CAUSE. Fix: REMEDY.". The objects involved still work afterwards.

    `code` is a word such as "syntax", and `place` may be empty. If the call took a list, `item` is
    the index of the fault, and `refusals` has an error for each pattern that was refused.
    """

    __module__ = "vyre"

    def __init__(
        self,
        message: str,
        code: str = "invalid_argument",
        place: str = "",
        item: int | None = None,
        refusals: Sequence["Error"] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.place = place
        self.item = item
        self.refusals = tuple(refusals)


def refusal(
    place: str, cause: str, remedy: str, code: str = "invalid_argument", item: int | None = None
) -> Error:
    return Error(f"{place}: {cause}. Fix: {remedy}.", code, place, item)


def whole_number(value: Any, place: str, end: int = 1 << 64) -> int:
    """`value` as an int from 0 up to, but not including, `end`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise refusal(place, f"{value!r} is not an integer", "pass one") from None
    if isinstance(value, bool) or not 0 <= number < end:
        raise refusal(
            place, f"{value} is out of range", f"pass a number from 0 that is below {end}"
        )
    return number


def optional_number(value: int | None, place: str, end: int = 1 << 64) -> int | None:
    return None if value is None else whole_number(value, place, end)


def require_type(value: object, kind: Any, place: str, wanted: str) -> None:
    if not isinstance(value, kind):
        raise refusal(place, f"it is of type {type(value).__name__}", f"pass {wanted}")
