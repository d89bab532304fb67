"""Runs `vyre egraph`. On any backend but the CPU, each success is compared with the CPU's."""

from __future__ import annotations

import json
import subprocess
from typing import Any

from harness import CommandTest


def node(op: str, eclass: str, *children: str, **more: Any) -> dict[str, Any]:
    return {"op": op, "eclass": eclass, "children": list(children), **more}


class EgraphTest(CommandTest):
    def graph(self, nodes: dict[str, Any], *roots: str, **more: Any) -> str:
        document = {"root_eclasses": roots, **more, "nodes": nodes}
        return self.write("g.json", json.dumps(document, indent=1).encode())

    def written(self, name: str) -> Any:
        return json.loads((self.folder / name).read_bytes())

    def saturate(self, rewrites: str, terms: str, *options: str) -> list[str]:
        rules = self.write("r.txt", rewrites.encode())
        start = self.write("t.txt", terms.encode())
        return ["saturate", "--rewrites", rules, "--terms", start, *options]

    def egraph(self, *arguments: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
        command = [self.binary, "egraph", "--backend", self.backend, *arguments]
        return self.execute(command, **options)

    def produced(self, *arguments: str, status: int = 0, **options: Any) -> tuple[bytes, bytes]:
        """Standard output and the file of -o, from a run that has to complain of nothing."""
        result = self.egraph(*arguments, **options)
        self.assertEqual((result.returncode, result.stderr), (status, b""))
        name = arguments[arguments.index("-o") + 1] if "-o" in arguments else "-"
        return result.stdout, b"" if name == "-" else (self.folder / name).read_bytes()

    def lines(self, *arguments: str, **options: Any) -> list[list[str]]:
        """The fields of each line that a run prints."""
        results = self.produced(*arguments, **options)
        if self.backend != "cpu":
            same = self.produced(*arguments, "--backend", "cpu", **options) == results
            self.assertTrue(same, f"the CPU backend differs on {arguments}")
        return [line.split("\t") for line in results[0].decode().splitlines()]

    def sizes(self, *arguments: str, **options: Any) -> tuple[int, int]:
        """The classes and nodes that a run prints."""
        figures = {line[0]: line[1] for line in self.lines(*arguments, **options)}
        return int(figures["classes"]), int(figures["nodes"])
