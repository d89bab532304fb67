"""Where calls run."""

import os
import re
import weakref

from vyre import _native
from vyre._error import optional_number, refusal


class Device:
    """A GPU or the CPU, with a pool of memory and a limit on it.

    `name` is "cpu", "cuda", "cuda:N", or "auto" for the current GPU if it works. `threads` is for
    the CPU, and by default one for each core. `memory_limit` is in bytes, and by default nine
    tenths of what is free. Objects that are given a name in place of a `Device` share one.
    """

    def __init__(
        self, name: str = "auto", *, threads: int | None = None, memory_limit: int | None = None
    ) -> None:
        parts = re.fullmatch(r"(auto|cpu|cuda)|cuda:([0-9]{1,9})", str(name))
        if parts is None:
            raise refusal("device", f"{name!r} is not one", 'use "auto", "cpu", "cuda" or "cuda:N"')
        self._options = {"threads": threads, "memory_limit": memory_limit}
        self._backend = _native.open_backend(
            parts[1] or "cuda",
            int(parts[2]) if parts[2] else None,
            optional_number(threads, "threads", 1 << 16) or 0,
            optional_number(memory_limit, "memory_limit"),
        )
        self._gpu = self._backend.gpu
        # Host input is cut into pieces of about this size, between which Ctrl-C takes effect.
        self._piece_bytes = self._backend.multiprocessors << 21

    @property
    def name(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return self._backend.name

    def telemetry(self) -> dict[str, int]:
        """Its launches, allocations and transfers so far, and the bytes that it holds."""
        return dict(self._backend.telemetry())

    def __eq__(self, other: object) -> bool:
        return str(other) == self.name if isinstance(other, Device | str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"vyre.Device({self.name!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return _reopen, (self.name, self._options)


def _reopen(name: str, options: dict[str, int | None]) -> Device:
    return Device(name, **options) if any(options.values()) else device_for(name)


# Weak, so that a pool gives its memory back with the last object that uses it.
_shared: "weakref.WeakValueDictionary[str, Device]" = weakref.WeakValueDictionary()
os.register_at_fork(after_in_child=_shared.clear)  # Another thread may have been using one.


def device_for(choice: Device | str) -> Device:
    if isinstance(choice, Device):
        return choice
    if (known := _shared.get(str(choice))) is not None:
        return known
    opened = Device(choice)  # "auto" and "cuda" follow the current GPU, so they are asked again.
    return _shared.setdefault(opened.name, opened)
