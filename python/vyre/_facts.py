"""Two-atom rules over binary relations: scoring them on examples, and mining them."""

import functools
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from vyre import _native
from vyre._array import Array, Buffers, joined, lazily_joined, whole
from vyre._device import Device, device_for
from vyre._error import refusal, whole_number
from vyre._files import TableOptions, read_edges
from vyre._inputs import host_list, integers, items_or_integers, rows_of
from vyre._names import Names, are_names, labels, require_names, stored, strings
from vyre._native import Elements
from vyre._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

Pairs = tuple[Elements, Elements]

_SHAPES = ("chain", "star", "fanout", "fanin")
_UNKNOWN = -1  # No name has this number.


class Facts:
    """An index of facts that stays on its device. Threads may share it.

    `facts` is a list of triples (head, relation, tail), or a dict from each relation's name to its
    *pairs*. Pairs are a list of (head, tail), or a tuple of two tensors or Arrow arrays. Entities
    are all integers, or all names.
    """

    def __init__(
        self,
        facts: Mapping[str, Any] | Iterable[tuple[Any, str, Any]],
        *,
        device: Device | str = "auto",
    ) -> None:
        self._device = device_for(device)
        self._entities = Names()
        self._has_numbers = False
        by_relation = facts if isinstance(facts, Mapping) else _by_relation(facts)
        self._relations = Names()
        self._relations.add([str(name) for name in by_relation], "relations")
        pairs = [self._pairs(each, str(name), is_new=True) for name, each in by_relation.items()]
        self._count = sum(len(heads) for heads, _ in pairs)
        self._index = _native.Facts(self._device._backend, pairs)

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        *,
        device: Device | str = "auto",
        **options: "Unpack[TableOptions]",
    ) -> "Facts":
        """Reads rows of `head relation tail`, or N-Triples, as `vyre induce` does."""
        file = read_edges(path, True, options)
        heads, tails, kinds = (memoryview(each.tobytes()).cast("I") for each in file.take_edges())
        relations = file.kind_names()
        by_relation: dict[str, list[tuple[int, int]]] = {name: [] for name in relations}
        for head, kind, tail in zip(heads, kinds, tails, strict=True):
            by_relation[relations[kind]].append((head, tail))
        facts = cls(by_relation, device=device)
        facts._entities, facts._has_numbers = Names(file.node_names()), False
        return facts

    def _pairs(self, given: Any, place: str, is_new: bool = False) -> Pairs:
        is_two = isinstance(given, tuple) and len(given) == 2
        if is_two and all(isinstance(each, list) and len(each) == 2 for each in given):
            cause = "it may be two pairs, or the heads and the tails"
            raise refusal(place, cause, "pass a list of tuples")
        if not is_two or isinstance(given[0], tuple | str) or not isinstance(given[0], Iterable):
            rows = rows_of(given, 2, place)
            given = [row[0] for row in rows], [row[1] for row in rows]
        heads, tails = (self._column(each, place, is_new) for each in given)
        if len(heads) != len(tails):
            cause = f"it has {len(heads)} heads and {len(tails)} tails"
            raise refusal(place, cause, "give each head a tail")
        return heads, tails

    def _column(self, given: Any, place: str, is_new: bool) -> Elements:
        items = items_or_integers(given, self._device, place)
        has_names = isinstance(items, list) and are_names(items)
        if isinstance(items, list):
            numbers = integers(self._numbered(items, place, is_new), self._device, place)
        else:
            numbers = items.values
        has_numbers = self._has_numbers or (not has_names and len(numbers) != 0)
        if has_numbers and (has_names or self._entities):
            raise refusal(place, "some entities are names and some numbers", "pass all alike")
        if is_new:
            self._has_numbers = has_numbers
        return joined(self._device, [whole(numbers)], "int64")

    def _numbered(self, items: list[Any], place: str, is_new: bool) -> list[Any]:
        if not are_names(items):
            return items
        if is_new:
            return self._entities.add(items, place)
        require_names(items, place)
        return [_UNKNOWN if found is None else found for found in map(self._entities.find, items)]

    @property
    def device(self) -> Device:
        """Where it is."""
        return self._device

    @property
    def relations(self) -> list[str]:
        """Their names."""
        return self._relations.tolist()

    def __len__(self) -> int:
        """The facts that it was given."""
        return self._count

    def __repr__(self) -> str:
        relations = len(self._relations)
        return f"<vyre.Facts: {self._count} in {relations} relations on {self._device}>"

    def score(self, positives: Any, negatives: Any = (), *, best: int | None = 10) -> Table:
        """The `best` rules of each shape for some pairs, or with None all that cover a positive.

        For relations "left" and "right", the "shape" is "chain" for L(X,Z), R(Z,Y); "star" for
        L(X,Y), R(X,Y); "fanout" for L(X,Z), R(X,Y); or "fanin" for L(X,Y), R(Z,Y). "positives" and
        "negatives" count the examples that it covers, and "ties" the rules with the same counts.
        """
        found = self._index.score(
            self._pairs(positives, "positives"),
            self._pairs(negatives, "negatives"),
            (1 << 64) - 1 if best is None else whole_number(best, "best"),
        )
        fields, names = dict(found), self.relations
        named = {"shape": _SHAPES, "left": names, "right": names}
        columns = {
            name: labels(self._device, values, named[name])
            if name in named
            else self._numbers(values)
            for name, values in found
        }
        return Table(self._device, len(fields["shape"]), lambda: columns)

    def mine(
        self,
        head: str | None = None,
        *,
        min_support: int = 1,
        min_head_coverage: float = 0.01,
        min_pca_confidence: float = 0.1,
        object_identity: bool = False,
    ) -> Table:
        """Every rule of one or two atoms that meets the thresholds, with AMIE's measures.

        The columns are those of `vyre mine`. A "body" is a path such as "brother/^child",
        or two steps joined by "&". With `object_identity`, X, Y and Z must all differ.
        """
        fields = dict(
            self._index.mine(
                None if head is None else self._relations.number(head, "relation", "head"),
                whole_number(min_support, "min_support"),
                float(min_head_coverage),
                float(min_pca_confidence),
                bool(object_identity),
            )
        )
        device, rules = self._device, len(fields["head"])
        listed = functools.cache(lambda name: host_list(fields[name], device))
        steps = [_native.path_name(stored(name)) for name in self.relations]

        def atoms(side: str) -> Iterable[str]:
            both = zip(listed(side), listed(side + "_inverted"), strict=True)
            return ("^" * inverted + steps[relation] for relation, inverted in both)

        def bodies() -> list[str]:
            parts = zip(listed("shape"), atoms("left"), atoms("right"), strict=True)
            return [left + " /&"[shape] + right if shape else left for shape, left, right in parts]

        def support_over(name: str) -> Array:
            def make() -> Buffers:
                both = zip(listed("support"), listed(name), strict=True)
                shares = _native.from_floats([support / pairs for support, pairs in both])
                return Buffers(device._backend.bring(shares, ""))

            return Array(device, rules, make, True)

        columns = {
            "head": labels(device, fields["head"], self.relations),
            "body": strings(device, rules, bodies),
            "support": self._numbers(fields["support"]),
            "body_pairs": self._numbers(fields["body_pairs"]),
            "pca_body_pairs": self._numbers(fields["pca_body_pairs"]),
            "head_coverage": support_over("head_pairs"),
            "confidence": support_over("body_pairs"),
            "pca_confidence": support_over("pca_body_pairs"),
        }
        return Table(device, rules, lambda: columns)

    def _numbers(self, values: Elements) -> Array:
        return lazily_joined(self._device, [whole(values)], "int64", True)


def _by_relation(triples: Any) -> dict[str, list[tuple[Any, Any]]]:
    pairs: dict[str, list[tuple[Any, Any]]] = {}
    for head, relation, tail in rows_of(triples, 3, "facts"):
        pairs.setdefault(relation, []).append((head, tail))
    return pairs
