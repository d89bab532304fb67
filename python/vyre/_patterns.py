"""From Python's patterns, flags and templates to vyre's."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from vyre import _native
from vyre._error import Error, refusal, require_type, whole_number

Pattern = str | bytes | re.Pattern[str] | re.Pattern[bytes]
Patterns = Pattern | Iterable[Pattern] | Mapping[int, Pattern]
# The id, pattern, flags, name and dialect.
Rule = tuple[int, bytes, str, bytes, int]

_LETTERS = {re.IGNORECASE: "i", re.DOTALL: "s", re.MULTILINE: "m", re.VERBOSE: "x"}
_KNOWN = sum(_LETTERS) | re.ASCII | re.UNICODE


def _rule(index: int, rule_id: Any, pattern: Any, flags: int) -> Rule:
    if isinstance(pattern, re.Pattern):
        pattern, flags = pattern.pattern, flags | pattern.flags
    if not isinstance(pattern, str | bytes):
        cause = f"it is of type {type(pattern).__name__}"
        raise refusal(f"patterns[{index}]", cause, "pass str, bytes or re.Pattern", item=index)
    if flags & ~_KNOWN:
        cause = f"{re.RegexFlag(flags & ~_KNOWN)!r} is not supported"
        raise refusal("flags", cause, "use re.A, re.I, re.M, re.S and re.X", "unsupported")
    letters = "V" + "".join(letter for flag, letter in _LETTERS.items() if flags & flag)
    if isinstance(pattern, str):
        letters += "8" if flags & re.ASCII else "8W"
        pattern = pattern.encode(errors="surrogatepass")  # The parser names the column.
    number = whole_number(rule_id, f"ids[{index}]", 1 << 32)
    return number, pattern, letters, b"", _native.python_dialect


def rules_of(patterns: Patterns, ids: Iterable[int] | None, flags: int) -> list[Rule]:
    listed: list[Any]
    if isinstance(patterns, Mapping):
        listed, ids = list(patterns.values()), patterns.keys() if ids is None else ids
    elif isinstance(patterns, str | bytes) or not isinstance(patterns, Iterable):
        listed = [patterns]
    else:
        listed = list(patterns)
    require_type(ids, Iterable | None, "ids", "a list")
    numbers = list(range(len(listed)) if ids is None else ids)
    if len(numbers) != len(listed):
        cause = f"there are {len(numbers)} for {len(listed)} patterns"
        raise refusal("ids", cause, "give one for each")
    flags = whole_number(flags, "flags")
    return [_rule(index, numbers[index], pattern, flags) for index, pattern in enumerate(listed)]


def at_origins(fault: Error, origins: list[str]) -> Error:
    """The same error, with the file and line of each rule that it names."""
    if fault.refusals:
        each = [at_origins(refused, origins) for refused in fault.refusals]
        return Error("\n".join(map(str, each)), fault.code, each[0].place, fault.item, each)
    if fault.item is None:
        return fault
    origin = origins[fault.item]
    return Error(f"{origin}: {fault}", fault.code, f"{origin}: {fault.place}", fault.item)


_ESCAPE = re.compile(rb"\$\$|\\(?:([0-3][0-7]{2}|0[0-7]?)|([1-9][0-9]?)|g<(\w+)>|([\\A-Za-z]))")
_CHARACTERS = dict(zip(b"\\abfnrtv", b"\\\a\b\f\n\r\t\v", strict=True))


def template_of(given: Any) -> bytes:
    """With the groups of `re.sub` in vyre's spelling."""
    require_type(given, str | bytes, "the template", "str or bytes")

    def respell(escape: re.Match[bytes]) -> bytes:
        octal, number, name, letter = escape.groups()
        if letter and letter[0] not in _CHARACTERS:
            cause = f"{escape[0].decode()} is not an escape"
            raise refusal("the template", cause, "write \\\\ for a backslash", "syntax")
        if octal or letter:
            character = chr(int(octal, 8) if octal else _CHARACTERS[letter[0]])
            return character.encode("utf-8" if isinstance(given, str) else "latin-1").replace(
                b"$", b"$$"
            )
        return b"${%s}" % (number or name) if number or name else escape[0]

    return _ESCAPE.sub(respell, given.encode() if isinstance(given, str) else given)
