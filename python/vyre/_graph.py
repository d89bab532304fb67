"""Graphs with typed edges, and their searches."""

import functools
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from vyre import _native
from vyre._array import joined, lazily_joined, whole
from vyre._device import Device, device_for
from vyre._error import optional_number, refusal, require_type, whole_number
from vyre._files import TableOptions, read_edges
from vyre._inputs import end_of, integers, items_or_integers
from vyre._names import Names, are_names, stored
from vyre._native import Elements
from vyre._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_NODES = (1 << 31) - 1  # So that -1 can stand for none.
_MOST_KINDS = 1 << 20
_MASK_BITS = 64

Kinds = int | str | Iterable[int | str] | None


class Graph:
    """A directed graph that stays on its device. Threads may share it, and then take turns.

    `sources`, `targets` and `kinds` have an element for each edge. They are tensors, Arrow arrays
    or lists, of numbers from 0 or of names. `nodes` is by default one more than the greatest
    number. `kind_names` names the kinds 0, 1 and so on. Without `directed`, each edge goes both
    ways.
    """

    def __init__(
        self,
        sources: Any,
        targets: Any,
        kinds: Any = None,
        *,
        nodes: int | None = None,
        kind_names: Sequence[str] | None = None,
        directed: bool = True,
        device: Device | str = "auto",
    ) -> None:
        self._device = device_for(device)
        self._is_for_host = True
        self._file: _native.EdgeList | None = None
        self._node_names = Names()
        names = [] if kind_names is None else list(kind_names)
        self._kind_names = Names()
        if len(set(self._kind_names.add(names, "kind_names"))) != len(names):
            raise refusal("kind_names", "a name comes twice", "give each kind its own")
        arrays = [self._numbers(sources, "sources", self._node_names)]
        named = len(self._node_names)
        arrays.append(self._numbers(targets, "targets", self._node_names))
        if (named == 0) != (len(self._node_names) == 0):
            raise refusal("targets", "one end has names and one numbers", "pass both alike")
        if kinds is not None:
            arrays.append(self._numbers(kinds, "kinds", self._kind_names))
        self._build(arrays, optional_number(nodes, "nodes", _MOST_NODES + 1), directed)

    @classmethod
    def from_scipy(
        cls, matrix: Any, *, directed: bool = True, device: Device | str = "auto"
    ) -> "Graph":
        """Each stored entry (i, j) of SciPy's or CuPy's sparse matrix is an edge from i to j."""
        if not hasattr(matrix, "tocoo") or len(matrix.shape) != 2:
            raise refusal("matrix", "it is not a sparse matrix", "pass a scipy.sparse.coo_array")
        entries = matrix.tocoo()
        return cls(
            entries.row, entries.col, nodes=max(matrix.shape), directed=directed, device=device
        )

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        *,
        device: Device | str = "auto",
        **options: "Unpack[TableOptions]",
    ) -> "Graph":
        """Reads an edge list, N-Triples or a Matrix Market file, as `vyre reach` does."""
        file = read_edges(path, False, options)
        sources, targets, kinds = file.take_edges()
        graph = cls(
            sources,
            targets,
            kinds if len(kinds) else None,
            nodes=file.nodes,
            kind_names=file.kind_names(),
            device=device,
        )
        graph._file = file
        return graph

    def _numbers(self, given: Any, place: str, names: Names) -> Elements:
        items = items_or_integers(given, self._device, place)
        if isinstance(items, list):
            numbers = names.add(items, place) if are_names(items) else items
            return integers(numbers, self._device, place)
        self._is_for_host &= items.were_on_host
        return items.values

    def _build(self, arrays: list[Elements], nodes: int | None, directed: bool) -> None:
        device, places = self._device, ("sources", "targets", "kinds")
        for place, each in zip(places, arrays, strict=False):
            if len(each) != len(arrays[0]):
                cause = f"there are {len(each)} for {len(arrays[0])} sources"
                raise refusal(place, cause, "give one for each edge")
        limits = [_MOST_NODES if nodes is None else nodes] * 2
        limits.append(len(self._kind_names) or _MOST_KINDS)
        ends = [end_of(each, device, places[at], limits[at]) for at, each in enumerate(arrays)]
        self._nodes = max(ends[:2]) if nodes is None else nodes
        self._edges = len(arrays[0])
        self._kind_count = max(len(self._kind_names), *ends[2:], 1)
        has_many = self._kind_count > _MASK_BITS
        parts = [[whole(each)] for each in arrays]
        if not directed:
            parts = [
                own + other for own, other in zip(parts, parts[1::-1] + parts[2:], strict=True)
            ]
        # Those that are kept must not be the caller's, who may change them.
        pack = device._backend.join if has_many else lambda each, dtype: joined(device, each, dtype)
        self._arrays = [pack(each, "uint32") for each in parts]
        self._built: tuple[list[int], _native.Graph] | None = None
        if not has_many:
            self._resident([1 << kind for kind in range(self._kind_count)])
            self._arrays = []

    def _resident(self, masks: list[int]) -> _native.Graph:
        """With these masks by kind. With over 64 kinds they follow the query, and it is rebuilt."""
        built = self._built
        if built is None or built[0] != masks:
            sources, targets, *kinds = self._arrays
            signed = [mask - (mask >> 63 << 64) for mask in masks]
            table = integers(signed, self._device, "")
            backend = self._device._backend
            by_edge = backend.join([(table, kinds[0], None, 0)], "uint64") if kinds else None
            graph = _native.Graph(backend, self._nodes, sources, targets, by_edge)
            built = self._built = masks, graph
        return built[1]

    @property
    def device(self) -> Device:
        """Where it is."""
        return self._device

    @property
    def nodes(self) -> int:
        """How many there are."""
        return self._nodes

    @property
    def edges(self) -> int:
        """As they were given."""
        return self._edges

    @functools.cached_property
    def node_names(self) -> list[str]:
        """By number. It is empty if they have none."""
        return self._node_names.tolist() if self._file is None else self._file.node_names()

    @property
    def kind_names(self) -> list[str]:
        """Likewise."""
        return self._kind_names.tolist()

    def node(self, name: str) -> int:
        """A node's number. A Matrix Market file names node 0 "1"."""
        return self._node(name, "name")

    def _node(self, given: Any, place: str) -> int:
        if isinstance(given, str):
            if self._file is not None:
                return self._file.node_named(stored(given), place)
            return self._node_names.number(given, "node", place)
        find = self._node_names.find if self._file is None else self._file.find_node
        if type(given) is int and (named := find(str(given))) not in (None, given):
            cause = f"{given} may be a node's number, or the name of node {named}"
            raise refusal(place, cause, f'pass the name as "{given}"')
        return whole_number(given, place, self._nodes)

    def __repr__(self) -> str:
        return f"<vyre.Graph of {self._nodes} nodes and {self._edges} edges on {self._device}>"

    def search(
        self,
        sources: Any,
        *,
        path: str | None = None,
        kinds: Kinds = None,
        backward: bool = False,
        max_depth: int | None = None,
        parents: bool = False,
    ) -> Table:
        """Breadth-first from one node or several. Each node has a row, with its "depth" or -1.

        It follows the edges of `kinds`, or all. `path` instead gives a regular expression over
        kinds, in SPARQL's syntax, as in "assign*/^store/load+". With `parents`, "parent" is the
        least node one level up that leads to it, or -1.
        """
        if parents and path is not None:
            raise refusal("parents", "a path query has none", "use shortest_path", "unsupported")
        graph, route = self._route(path, kinds, backward, max_depth)
        found = graph.search(self._sources(sources), route, parents)
        columns = {
            name: lazily_joined(self._device, [whole(values)], "int32", self._is_for_host)
            for name, values in found
        }
        return Table(self._device, self._nodes, lambda: columns)

    def shortest_path(
        self,
        sources: Any,
        target: int | str,
        *,
        path: str | None = None,
        kinds: Kinds = None,
        backward: bool = False,
        max_depth: int | None = None,
    ) -> list[int] | None:
        """The numbers of its nodes, from a source to `target`, or None. The rest is as `search`."""
        graph, route = self._route(path, kinds, backward, max_depth)
        return graph.find_path(self._sources(sources), self._node(target, "target"), route)

    def _sources(self, given: Any) -> Elements:
        is_one = getattr(given, "ndim", None) == 0
        items = [given] if is_one else items_or_integers(given, self._device, "sources")
        if isinstance(items, list):
            numbers = integers([self._node(each, "sources") for each in items], self._device, "")
        else:
            numbers = items.values
            end_of(numbers, self._device, "sources", self._nodes)
        return joined(self._device, [whole(numbers)], "uint32")

    def _kind(self, kind: Any, place: str) -> int:
        if isinstance(kind, str) and (self._kind_names or not kind.isdecimal()):
            return self._kind_names.number(kind, "kind", place)
        return whole_number(
            int(kind) if isinstance(kind, str) else kind,
            place,
            len(self._kind_names) or _MOST_KINDS,
        )

    def _route(
        self, path: str | None, kinds: Kinds, backward: bool, max_depth: int | None
    ) -> tuple[_native.Graph, _native.Route]:
        unlimited = (1 << 32) - 1
        depth = unlimited if max_depth is None else whole_number(max_depth, "max_depth")
        depth = min(depth, unlimited)
        if path is None:
            if kinds is None:
                graph = self._built[1] if self._built else self._with_bits([])[0]
                return graph, _native.Route((1 << _MASK_BITS) - 1, bool(backward), depth)
            listed = (
                [kinds]
                if isinstance(kinds, str | bytes) or not isinstance(kinds, Iterable)
                else kinds
            )
            graph, masks = self._with_bits([{self._kind(kind, "kinds") for kind in listed}])
            return graph, _native.Route(masks[0], bool(backward), depth)
        if kinds is not None or backward:
            cause = "it gives the kinds and the directions itself"
            raise refusal(
                "path", cause, "leave out kinds and backward, and write ^(...) to go back"
            )
        require_type(path, str, "path", "a str")
        names = _native.kinds_in_path(path)
        graph, masks = self._with_bits([{self._kind(name, "path")} for name in names])
        return graph, _native.Route(path, list(zip(map(stored, names), masks, strict=True)), depth)

    def _with_bits(self, sets: list[set[int]]) -> tuple[_native.Graph, list[int]]:
        """A graph that tells these sets of kinds apart, and their masks in it."""
        sets = [{kind for kind in each if kind < self._kind_count} for each in sets]
        if self._kind_count <= _MASK_BITS:
            assert self._built is not None
            return self._built[1], [sum(1 << kind for kind in each) for each in sets]
        if len(sets) >= _MASK_BITS:
            cause = f"it names {len(sets)} kinds"
            raise refusal("path", cause, f"name under {_MASK_BITS}", "limit_exceeded")
        by_kind = [1] * self._kind_count  # Those that no set has share a bit.
        for bit, each in enumerate(sets, 1):
            for kind in each:
                by_kind[kind] = by_kind[kind] & ~1 | 1 << bit
        return self._resident(by_kind), [1 << bit for bit in range(1, len(sets) + 1)]
