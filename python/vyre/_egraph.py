"""Equality saturation and extraction."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from vyre import _native
from vyre._device import Device, device_for
from vyre._error import optional_number, refusal, require_type, whole_number
from vyre._names import stored

# Text, its lines, or the path of a file.
Lines = str | Iterable[str] | os.PathLike[str]


class Saturation(NamedTuple):
    """Why a saturation ended, and how many iterations it began.

    `stop` is "saturated", "proved", "iteration_limit", "node_limit", "time_limit" or
    "memory_limit".
    """

    stop: str
    iterations: int


class Term(NamedTuple):
    """An s-expression, and its cost as a tree."""

    text: str
    cost: float


class Dag:
    """Terms that share their subterms.

    `nodes` has an operator and the indices of its children, which come before it. `roots` has an
    index for each root, and `cost` pays for each node once.
    """

    def __init__(self, chosen: _native.Chosen) -> None:
        self._chosen = chosen
        self.cost, self.nodes, self.roots = chosen.dag()

    def __repr__(self) -> str:
        return f"<vyre.Dag of {len(self.nodes)} nodes that cost {self.cost:g}>"

    def terms(self) -> list[Term]:
        """The roots as trees, which can be exponentially larger."""
        return [Term(*each) for each in self._chosen.terms()]


class Goal(NamedTuple):
    """A goal as it was written, and whether a saturation has proved it."""

    text: str
    proved: bool


class Step(NamedTuple):
    """A term of a proof, and the rule that leads to it from the one before.

    `rule` is a rewrite's name, "@fold" or "@union", and "-" for the first term.
    """

    rule: str
    term: str


def _source(given: Lines, place: str) -> _native.Source:
    if isinstance(given, os.PathLike):
        return _native.Source(os.fsencode(given), True)
    lines = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not all(isinstance(line, str) for line in lines):
        raise refusal(place, "they are not text", "pass a str, a list of them, or a pathlib.Path")
    if (
        isinstance(given, str)
        and re.fullmatch(r"[^\s()]*[./][^\s()]+", given)
        and os.path.isfile(given)
    ):
        raise refusal(
            place,
            f"{given!r} is text, but also a file's name",
            "pass a pathlib.Path, or a list of lines",
        )
    return _native.Source(stored("\n".join(lines)), False)


def _by_operator(costs: Mapping[str, float] | None) -> dict[str, float]:
    return {str(name): float(cost) for name, cost in (costs or {}).items()}


class EGraph:
    """An e-graph that stays on its device. Threads may share it, and then take turns.

    `terms` are egg's s-expressions, one a line: text, a list of lines, or a `pathlib.Path`. Each
    is a *root*. A line may also be a goal, "TERM = TERM", whose left side is a root, or
    "@union TERM TERM". With `explain`, the e-graph records why its classes merge.
    """

    def __init__(
        self, terms: Lines, *, device: Device | str = "auto", explain: bool = False
    ) -> None:
        require_type(explain, bool, "explain", "True or False")
        self._device = device_for(device)
        self._graph = _native.EGraph(self._device._backend, explain)
        self.add(terms)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], *, device: Device | str = "auto") -> "EGraph":
        """Reads the JSON of egraph-serialize, with its costs and roots. It is not closed."""
        graph = cls.__new__(cls)
        graph._device = device_for(device)
        graph._graph = _native.EGraph(graph._device._backend, False)
        graph._graph.load(_native.Source(os.fsencode(path), True))
        return graph

    @property
    def device(self) -> Device:
        """Where it is."""
        return self._device

    @property
    def classes(self) -> int:
        """How many it has."""
        return self._graph.outline()[0]

    @property
    def nodes(self) -> int:
        """How many it has."""
        return self._graph.outline()[1]

    @property
    def roots(self) -> list[int]:
        """The class of each. Two roots are known to be equal if they have the same."""
        return self._graph.outline()[2]

    @property
    def goals(self) -> list[Goal]:
        """All that it has been given."""
        return [Goal(*each) for each in self._graph.goals()]

    def __repr__(self) -> str:
        classes, nodes, _ = self._graph.outline()
        return f"<vyre.EGraph of {classes} classes and {nodes} nodes on {self._device}>"

    def add(self, terms: Lines) -> range:
        """Adds terms, goals and unions, and closes. Returns where the new `roots` are."""
        return range(*self._graph.add(_source(terms, "terms")))

    def union(self, one: str, other: str) -> None:
        """Adds two terms as equal ones, and closes. Neither is a root."""
        for term in one, other:
            require_type(term, str, "union", "two terms as text")
        self._graph.unite(stored(one), stored(other))

    def close(self) -> None:
        """Congruence closure: merges the classes that hold equal nodes."""
        self._graph.close()

    def saturate(
        self,
        rewrites: Lines,
        *,
        iterations: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
        backoff: bool | tuple[int, int] = False,
    ) -> Saturation:
        """Applies rewrites such as "mul-one: (* ?a 1) => ?a" until nothing changes, or a limit.

        If any goal is open, it stops once all are proved. `backoff` turns on egg's scheduler, and
        may give its match limit and ban length. Afterwards each node costs 1, or what a "@cost"
        among these rewrites says. A call that fails or is interrupted leaves the e-graph as it was.
        """
        require_type(backoff, bool | tuple, "backoff", "True, or a match limit and a ban length")
        if seconds is not None and not seconds >= 0:
            raise refusal("seconds", f"{seconds} is not a time", "pass 0 or more")
        limits = (1000, 5) if backoff is True else backoff or None
        if limits is not None:
            limits = whole_number(limits[0], "backoff"), whole_number(limits[1], "backoff")
        return Saturation(
            *self._graph.saturate(
                _source(rewrites, "rewrites"),
                optional_number(iterations, "iterations"),
                optional_number(nodes, "nodes"),
                None if seconds is None else float(seconds),
                limits,
            )
        )

    def extract(self, costs: Mapping[str, float] | None = None) -> list[Term]:
        """The cheapest term of each root. `costs` replaces the nodes' own for some operators."""
        return [Term(*each) for each in self._graph.extract(_by_operator(costs), None).terms()]

    def extract_dag(
        self, costs: Mapping[str, float] | None = None, *, seed: int = 0, steps: int | None = None
    ) -> Dag:
        """Terms for the roots that cost little when a shared subterm is paid for once.

        It is a search, whose answer `seed` and `steps` decide. `costs` are as for `extract`.
        """
        search = whole_number(seed, "seed"), optional_number(steps, "steps") or 0
        return Dag(self._graph.extract(_by_operator(costs), search))

    def explain(self, goal: Goal | str) -> list[Step] | None:
        """A proof of "TERM = TERM" in single steps, or None if the two are not known to be equal.

        It need not be one of `goals`. The e-graph must have been made with `explain=True`.
        """
        require_type(goal, Goal | str, "goal", 'text such as "(* x 1) = x"')
        steps = self._graph.explain(stored(goal.text if isinstance(goal, Goal) else goal))
        return [Step(*each) for each in steps] or None

    def to_json(self) -> str:
        """In the format that `from_file` reads."""
        return self._graph.write(True)

    def to_graphviz(self) -> str:
        """A drawing, with a box for each class."""
        return self._graph.write(False)
