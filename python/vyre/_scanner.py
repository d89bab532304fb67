"""Many regexes at once, over a block of text or a column of strings."""

import collections
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from vyre import _native
from vyre._array import Array, Buffers, Part, joined, joined_strings, lazily_joined
from vyre._device import Device, device_for
from vyre._error import Error, refusal
from vyre._inputs import host_list, integers, is_pair, pieces_of, record_count, text_of
from vyre._native import Elements
from vyre._patterns import Patterns, Rule, at_origins, rules_of, template_of
from vyre._table import Table

Columns = Sequence[tuple[str, Elements]]
Result = TypeVar("Result")


class _Records(NamedTuple):
    """A piece of a column, less its bytes, which on a GPU may be a copy."""

    first: int
    offsets: Elements
    validity: Elements | None


class _Rows(NamedTuple):
    columns: Columns
    kept: Elements | None = None  # Those that are not of a null record, if any is.
    first_record: int = 0

    @property
    def size(self) -> int:
        return len(self.columns[0][1] if self.kept is None else self.kept)


def _table(device: Device, pieces: Sequence[_Rows], is_for_host: bool) -> Table:
    def column(index: int, name: str) -> Array:
        parts: list[Part] = [
            (columns[index][1], kept, None, first if name == "record" else 0)
            for columns, kept, first in pieces
        ]
        return lazily_joined(device, parts, "int64", is_for_host)

    return Table(
        device,
        sum(piece.size for piece in pieces),
        lambda: {name: column(index, name) for index, (name, _) in enumerate(pieces[0].columns)},
    )


def _block(chunks: list[Buffers], call: str) -> Elements:
    if chunks[0].offsets is not None:
        raise refusal(call, "it takes a block, and was given a column", "pass bytes or a tensor")
    return chunks[0].values


class Scanner:
    """Searches for many patterns at once. Threads may share it, and then take turns.

    `patterns` is one pattern, a list, or a dict by id. They have the syntax of `re`, and are
    Unicode if `str` and bytes if `bytes`. `ids` count from 0 unless given, and may repeat. `flags`
    are those of `re`.

    A *block* is `bytes`, a `str`, any buffer, or a DLPack tensor of bytes. A *column* is a list of
    strings, an Arrow array of them, or a pair of a tensor of bytes and one of offsets. Offsets in
    results count bytes of UTF-8, from the start of the block or of the record.
    """

    def __init__(
        self,
        patterns: Patterns,
        *,
        ids: Iterable[int] | None = None,
        flags: int = 0,
        device: Device | str = "auto",
    ) -> None:
        self.__setstate__((rules_of(patterns, ids, flags), device_for(device)))

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        *,
        format: Literal["auto", "plain", "delimited"] = "auto",
        ignore_case: bool = False,
        fixed_strings: bool = False,
        as_bytes: bool = False,
        device: Device | str = "auto",
    ) -> "Scanner":
        """Reads a rules file as `vyre scan -f` does: lines of `ID:/regex/flags`, or of patterns."""
        formats = ("auto", "plain", "delimited")
        if format not in formats:
            raise refusal("format", f"{format!r} is not one", f"use one of {formats}")
        rules, origins, doubts = _native.read_rules(
            os.fsencode(path), ignore_case, fixed_strings, as_bytes, formats.index(format)
        )
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)
        scanner = cls.__new__(cls)
        try:
            scanner.__setstate__((rules, device_for(device)))
        except Error as fault:
            raise at_origins(fault, origins) from None
        return scanner

    def __getstate__(self) -> tuple[list[Rule], Device]:
        return self._rules, self._device

    def __setstate__(self, state: tuple[list[Rule], Device]) -> None:
        self._rules, self._device = state
        self._workers = _native.Workers(self._device._backend, self._rules)
        self._keeps_text = all("8" in flags for _, _, flags, _, _ in self._rules)
        # Whether each match is whole characters. A rules file's `.*` may also pass stray bytes.
        self._reads_text = self._keeps_text and all(
            dialect == _native.python_dialect for *_, dialect in self._rules
        )

    @property
    def device(self) -> Device:
        """Where its calls run."""
        return self._device

    @property
    def ids(self) -> list[int]:
        """That of each pattern."""
        return [rule[0] for rule in self._rules]

    @property
    def names(self) -> dict[int, str]:
        """The name of each id that its rules file gave one."""
        return {rule[0]: rule[3].decode(errors="replace") for rule in self._rules if rule[3]}

    def __len__(self) -> int:
        return len(self._rules)

    def __repr__(self) -> str:
        return f"<vyre.Scanner of {len(self)} pattern{'s' * (len(self) != 1)} on {self._device}>"

    # Every end

    def find_all(self, text: Any) -> Table:
        """Every place at which a pattern's match can end, so `[a-z]+` on "cat" ends three times.

        The columns are "end" and "id", and for a column "record" first. Rows are sorted by them.
        """
        chunks = text_of(text, self._device)
        block = chunks[0].values
        if chunks[0].offsets is None and self._comes_in_pieces(block):
            parts = self._workers.find_all_in_pieces(block, self._device._piece_bytes)
            return _table(self._device, [_Rows(columns) for columns in parts], True)
        return self._list(chunks, self._workers.find_all)

    def count(self, text: Any) -> int:
        """The rows that `find_all` would give, without the memory for them."""
        chunks = text_of(text, self._device)
        block = chunks[0].values
        if chunks[0].offsets is not None:
            return sum(count for _, count in self._each_piece(chunks, self._count_piece))
        if not self._comes_in_pieces(block):
            return self._workers.count(self._on_device(block))
        stream, step = _native.Stream(self._workers), self._device._piece_bytes
        pieces = (block.slice(at, min(at + step, len(block))) for at in range(0, len(block), step))
        return sum(map(stream.feed_count, map(self._on_device, pieces))) + stream.feed_count(None)

    def _count_piece(self, piece: Buffers, offsets: Elements) -> int:
        if piece.validity is None:
            return sum(host_list(self._workers.count_by_id(piece.values, offsets), self._device))
        found = self._workers.find_all(piece.values, offsets)
        return self._rows(_Records(0, offsets, piece.validity), found).size

    def stream(self) -> "Stream":
        """For a text that arrives in pieces."""
        return Stream(self)

    # By record. A block counts as one.

    def contains(self, column: Any) -> Array:
        """For each record whether any pattern matches in it, and null for a null."""
        chunks = self._as_column(column)
        found = self._each_piece(
            chunks, lambda piece, offsets: self._workers.first_rules(piece.values, offsets)
        )
        # The lowest id is -1 where there is none.
        parts: list[Part] = [(ids, None, piece.validity, 1) for piece, ids in found]
        values = joined(self._device, parts, "bool")
        result = Buffers(values, None, self._validity([(piece, None) for piece, _ in found]))
        return Array(self._device, len(values), lambda: result, chunks[0].values.gpu is None)

    def fired(self, column: Any) -> Table:
        """Each "record" with each "id" that matches in it, once, sorted so."""

        def find(text: Elements, offsets: Elements | None) -> Columns:
            assert offsets is not None
            return self._workers.fired(text, offsets)

        return self._list(self._as_column(column), find)

    def extract(self, column: Any) -> Table:
        """A column for each named group, with its text in its pattern's first match in each record.

        It is null where the pattern or the group did not match. If no group has a name, they go by
        their numbers. A name that several patterns have becomes NAME_ID.
        """
        chunks = self._as_column(column)
        found = self._each_piece(
            chunks, lambda piece, offsets: self._workers.extract(piece.values, offsets)
        )
        # What Unicode patterns match is UTF-8, even in bytes of which nothing is known.
        is_binary = not chunks[0].is_text and not isinstance(column, str) and not is_pair(column)
        is_text = self._reads_text and not is_binary
        length = sum(len(piece.offsets) - 1 for piece, _ in found)
        columns = {}
        for name, index in _group_columns([group[:3] for group in found[0][1]]).items():
            texts = [(piece, Buffers(*groups[index][3])) for piece, groups in found]
            columns[name] = self._strings(texts, is_text, chunks[0].values.gpu is None)
        return Table(self._device, length, lambda: columns)

    # The matches of `re`

    def matches(self, text: Any) -> Table:
        """What `re.finditer` gives for each pattern on its own.

        The columns are "start", "end" and "id", and for a column "record" first. Rows are sorted by
        them.
        """
        return self._list(text_of(text, self._device), self._workers.matches)

    def replace(self, text: Any, template: str | bytes | Sequence[str | bytes]) -> Array:
        """Each match replaced by the template, of which there is one for all or one a pattern.

        A group is `\\1`, `\\g<name>`, `$1` or `${name}`, and `$$` is a dollar sign. Of matches that
        overlap, the one that starts first wins, and then the lowest id. A column gives strings, and
        a block gives uint8, which `bytes` takes.
        """
        given = template if isinstance(template, list | tuple) else [template]
        templates = [template_of(each) for each in given]
        chunks = text_of(text, self._device)
        is_for_host = chunks[0].values.gpu is None
        if chunks[0].offsets is None:
            block = self._workers.replace(self._on_device(chunks[0].values), None, templates)[0]
            return Array(self._device, len(block), lambda: Buffers(block), is_for_host)
        found = self._each_piece(
            chunks, lambda piece, offsets: self._workers.replace(piece.values, offsets, templates)
        )
        adds_text = all(isinstance(each, str) for each in given)
        is_text = chunks[0].is_text and self._keeps_text and adds_text
        texts = [(piece, Buffers(*strings)) for piece, strings in found]
        return self._strings(texts, is_text, is_for_host)

    def tokens(self, text: Any) -> Table:
        """A block cut into tokens: the longest match at each place, under the lowest id on a tie.

        The columns are "start", "end" and "id". Bytes that begin no token are passed over.
        """
        block = _block(text_of(text, self._device), "tokens")
        rows = _Rows(self._workers.tokens(self._on_device(block)))
        return _table(self._device, [rows], block.gpu is None)

    # Pieces

    def _on_device(self, block: Elements) -> Elements:
        return self._device._backend.bring(block, "the text")

    def _comes_in_pieces(self, block: Elements) -> bool:
        is_long = block.gpu is None and len(block) > min(self._device._piece_bytes, 32 << 20)
        return is_long and not self._workers.has_perl_syntax

    def _as_column(self, text: Any) -> list[Buffers]:
        chunks = text_of(text, self._device)
        if chunks[0].offsets is not None:
            return chunks
        block = chunks[0].values
        return [Buffers(block, integers([0, len(block)], self._device, ""))]

    def _each_piece(
        self, chunks: list[Buffers], call: Callable[[Buffers, Elements], Result]
    ) -> list[tuple[_Records, Result]]:
        results = []
        for piece, first in pieces_of(chunks, self._device):
            assert piece.offsets is not None
            try:
                result = call(piece, piece.offsets)
            except Error as fault:
                if first == 0:
                    raise
                item = None if fault.item is None else first + fault.item
                place = f"from record {first} on: {fault.place}"
                raise Error(f"from record {first} on: {fault}", fault.code, place, item) from None
            results.append((_Records(first, piece.offsets, piece.validity), result))
        return results

    def _rows(self, piece: _Records, columns: Columns) -> _Rows:
        if piece.validity is None:
            return _Rows(columns, None, piece.first)
        kept = self._device._backend.find_nonzero((piece.validity, columns[0][1], None, 0))
        return _Rows(columns, kept, piece.first)

    def _list(
        self, chunks: list[Buffers], find: Callable[[Elements, Elements | None], Columns]
    ) -> Table:
        text = chunks[0].values
        if chunks[0].offsets is None:
            pieces = [_Rows(find(self._on_device(text), None))]
        else:
            found = self._each_piece(chunks, lambda piece, offsets: find(piece.values, offsets))
            pieces = [self._rows(*each) for each in found]
        return _table(self._device, pieces, text.gpu is None)

    def _validity(self, pieces: Sequence[tuple[_Records, Elements | None]]) -> Elements | None:
        """False where a piece's record is null, or its result. It is never the caller's memory."""
        if all(piece.validity is None and own is None for piece, own in pieces):
            return None
        parts: list[Part] = []
        for piece, own in pieces:
            # No offset is negative, so adding 1 to each record's end gives a true for each.
            ones = (piece.offsets.slice(1, len(piece.offsets)), None, piece.validity, 1)
            parts.append(ones if own is None else (own, None, piece.validity, 0))
        return self._device._backend.join(parts, "bool")

    def _strings(
        self, pieces: Sequence[tuple[_Records, Buffers]], is_text: bool, is_for_host: bool
    ) -> Array:
        strings = joined_strings(self._device, [own for _, own in pieces], is_text)
        validity = self._validity([(piece, own.validity) for piece, own in pieces])
        result = strings._replace(validity=validity)
        return Array(self._device, record_count(result), lambda: result, is_for_host)


def _group_columns(groups: Sequence[tuple[int, int, str]]) -> dict[str, int]:
    """The index of each column's group, from each group's id, number and name."""
    if not groups:
        raise refusal("extract", "no pattern has a group", "write one as (?P<name>...)")
    has_names = any(name for _, _, name in groups)
    chosen = [
        (index, rule, name or str(number))
        for index, (rule, number, name) in enumerate(groups)
        if name or not has_names
    ]
    uses = collections.Counter(name for _, _, name in chosen)
    columns: dict[str, int] = {}
    for index, rule, name in chosen:
        own = name if uses[name] == 1 else f"{name}_{rule}"
        if columns.setdefault(own, index) != index:
            raise refusal("extract", f"two groups would be the column {own!r}", "rename one")
    return columns


class Stream:
    """One text that arrives in pieces. Its tables, one after another, are `find_all` of the whole.

    They lag a few bytes behind the text, since a match may depend on what follows it.
    """

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._stream = _native.Stream(scanner._workers)
        self._is_for_host = True

    def feed(self, piece: Any) -> Table:
        """Takes the next block, and gives the "end" and "id" of the matches that are now known."""
        block = _block(text_of(piece, self._scanner.device), "feed")
        self._is_for_host = block.gpu is None
        return self._table(self._scanner._on_device(block))

    def finish(self) -> Table:
        """Gives the last matches. The next piece begins a new text."""
        return self._table(None)

    def _table(self, block: Elements | None) -> Table:
        return _table(self._scanner.device, [_Rows(self._stream.feed(block))], self._is_for_host)

    @property
    def bytes_fed(self) -> int:
        """The length of the text so far."""
        return self._stream.bytes_fed

    def __repr__(self) -> str:
        return f"<vyre.Stream at byte {self.bytes_fed} on {self._scanner.device}>"
