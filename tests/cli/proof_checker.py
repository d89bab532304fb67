"""Replays the steps of `vyre egraph saturate --explain` on plain trees. It tests no guards."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

Leaf = str | bool | Fraction

OF_NUMBERS: dict[str, Callable[..., Any]] = {
    "div": lambda one, other: one / other if other else None,
    "min": min,
    "max": max,
    **{name: getattr(operator, name) for name in "add sub mul neg lt le gt ge eq ne".split()},
}
OF_TRUTHS: dict[str, Callable[..., Any]] = {
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "implies": operator.le,
    "eq": operator.eq,
    "ne": operator.ne,
}


@dataclass(frozen=True)
class Tree:
    name: str
    children: tuple[Tree, ...] = ()


def value_of(name: str) -> Leaf:
    try:
        return name == "true" if name in ("true", "false") else Fraction(name)
    except ValueError:
        return name


def leaf(value: Leaf) -> Tree:
    return Tree(str(value).lower() if isinstance(value, bool) else str(value))


def fits(pattern: Tree, subject: Tree, bound: dict[str, Tree]) -> bool:
    if pattern.name.startswith("?"):
        return bound.setdefault(pattern.name, subject) == subject
    return (pattern.name, len(pattern.children)) == (subject.name, len(subject.children)) and all(
        fits(*pair, bound) for pair in zip(pattern.children, subject.children, strict=True)
    )


class ProofChecker:
    def __init__(self, rewrites: str, terms: str = "") -> None:
        self.folds = re.findall(r"^@fold (\S+) (\S+)", rewrites, re.MULTILINE)
        self.rules = [
            (name, self.trees(sides.replace("<=>", "=>")))
            for name, sides in re.findall(r"^([^#@:\n]+):(.*?)(?: if .*)?$", rewrites, re.MULTILINE)
        ]
        unions = re.findall(r"^@union (.*)", terms, re.MULTILINE)
        self.rules += [("@union", self.trees(sides)) for sides in unions]

    def trees(self, text: str) -> list[Tree]:
        lists: list[list[Tree]] = [[]]
        for token in re.findall(r"[()]|[^\s()]+", text):
            if token == "(":
                lists.append([])
            elif token == ")":
                head, *children = lists.pop()
                lists[-1].append(Tree(head.name, tuple(children)))
            else:
                lists[-1].append(leaf(value_of(token)) if self.folds else Tree(token))
        return lists[0]

    def folded(self, tree: Tree) -> list[Tree]:
        values = [child if child.children else value_of(child.name) for child in tree.children]
        kinds = {type(value) for value in values}
        table = OF_NUMBERS if kinds == {Fraction} else OF_TRUTHS if kinds == {bool} else {}
        return [
            leaf(table[meaning](*values))
            for name, meaning in self.folds
            if name == tree.name
            and meaning in table
            and len(values) == (1 if meaning in ("neg", "not") else 2)
        ]

    def leads(self, rule: str, one: Tree, other: Tree) -> bool:
        if rule == "@fold" and other in self.folded(one):
            return True
        for name, sides in self.rules:
            bound: dict[str, Tree] = {}
            if name == rule and fits(sides[0], one, bound) and fits(sides[-1], other, bound):
                return True
        if (one.name, len(one.children)) != (other.name, len(other.children)):
            return False
        changed = [(a, b) for a, b in zip(one.children, other.children, strict=True) if a != b]
        return len(changed) == 1 and self.leads(rule, *changed[0])

    def fault(self, goal: str, steps: list[list[str]]) -> str:
        """What is wrong with the fields of the lines that follow a goal, or nothing."""
        left, _, right = self.trees(goal)
        terms = [self.trees(term)[0] for _, _, term in steps]
        if not steps or steps[0][1] != "-" or (terms[0], terms[-1]) != (left, right):
            return "it does not run from the left side to the right"
        for (word, rule, text), one, other in zip(steps[1:], terms, terms[1:], strict=False):
            if word != "step" or not (self.leads(rule, one, other) or self.leads(rule, other, one)):
                return f"{text} does not follow by {rule}"
        return ""
