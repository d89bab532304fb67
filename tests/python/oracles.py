"""What a scanner should give, by `re`. Offsets count bytes."""

import random
import re

import pytest

import vyre


def offset(text, index):
    return len(text[:index].encode()) if isinstance(text, str) else index


def matches(patterns, text, flags=0):
    return sorted(
        (offset(text, found.start()), offset(text, found.end()), number)
        for number, pattern in enumerate(patterns)
        for found in re.finditer(pattern, text, flags)
    )


def ends(patterns, text):
    """A pattern ends where it can be followed by just the rest of the text."""
    return [
        (offset(text, end), number)
        for end in range(len(text) + 1)
        for number, pattern in enumerate(patterns)
        if re.search(rf"(?:{pattern})(?=[\s\S]{{{len(text) - end}}}\Z)", text)
    ]


def by_record(oracle, patterns, records):
    return [
        (number, *row)
        for number, record in enumerate(records)
        if record is not None
        for row in oracle(patterns, record)
    ]


def random_records(seed, count=40):
    choose = random.Random(seed)
    pieces = ["a", "b", "ab", " ", "\n", "é", "語", "12", " ms", "Error", "\x1c"]
    return [
        None if choose.random() < 0.2 else "".join(choose.choices(pieces, k=choose.randrange(7)))
        for _ in range(count)
    ]


def refused(call, *arguments, **options):
    with pytest.raises(vyre.Error) as caught:
        call(*arguments, **options)
    assert ". Fix: " in str(caught.value)
    assert str(caught.value).startswith(caught.value.place)
    return caught.value
