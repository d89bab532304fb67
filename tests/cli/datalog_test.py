"""`vyre datalog` on small files, and the programs that `vyre mine` writes for it."""

import gzip
import os
import random

from harness import main, zstd_frame
from induce_harness import InductionTest, Pairs, chain_of

PATHS = b""".decl edge, path(from: symbol, to: symbol)
.input edge
.output path
.printsize path, edge
path(x, y) :- edge(x, y).
path(x, z) :- path(x, y), edge(y, z).
"""
EDGES = b'b\t"c"\n# a\tb\nb\t"c"\n'
CLOSED = b'# a\t"c"\n# a\tb\nb\t"c"\n'


class DatalogTest(InductionTest):
    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def files(self) -> list[str]:
        return sorted(str(each.relative_to(self.folder)) for each in self.folder.rglob("*"))


class Results(DatalogTest):
    def test_reads_and_writes_as_souffle_does(self) -> None:
        self.write("edge.facts", EDGES)
        self.assertEqual(
            self.rows("datalog", self.write("p.dl", PATHS)), [["edge", "2"], ["path", "3"]]
        )
        self.assertEqual(self.read("path.csv"), CLOSED)

    def test_the_order_and_the_compression_of_facts_change_nothing(self) -> None:
        self.write("p.dl", b"\xef\xbb\xbf" + PATHS.replace(b"\n", b"\r\n"))
        backwards = b"".join(EDGES.splitlines(keepends=True)[1::-1])
        self.write("z/edge.facts.zst", zstd_frame(backwards))
        self.write("g/edge.facts.gz", gzip.compress(EDGES))
        for folder in "zg":
            self.rows("datalog", "p.dl", "-F", folder, f"-Dout/{folder}")
            self.assertEqual(self.read(f"out/{folder}/path.csv"), CLOSED)

    def test_files_delimiters_and_relations_without_columns(self) -> None:
        self.write("in/n.txt", b"-5, 4294967295\n10, 0\n9, 1\n")
        self.write("in/go.facts", b"()\n")
        program = b""".decl n(a: number, b: unsigned) .decl go, yes, no()
            .input n(IO=file, filename="n.txt", delimiter=", ") .input go
            .output n(filename="n.gz", delimiter="|") .output yes, no
            yes() :- go(). no() :- !go()."""
        self.rows("datalog", "-", "-F", "in", input=program)
        self.assertEqual(gzip.decompress(self.read("n.gz")), b"-5|4294967295\n9|1\n10|0\n")
        self.assertEqual([self.read("yes.csv"), self.read("no.csv")], [b"()\n", b""])

    def test_no_output_and_standard_output_write_no_file(self) -> None:
        before = [self.write("edge.facts", EDGES), self.write("p.dl", PATHS)]
        self.assertEqual(self.rows("datalog", "p.dl", "--no-output")[1], ["path", "3"])
        rule = b"===============\n"
        table = b"---------------\npath\nfrom\tto\n" + rule + CLOSED + rule
        self.assertTrue(self.vyre("datalog", "p.dl", "-D", "-").stdout.startswith(table))
        self.assertEqual(self.files(), before)

    def test_explains_its_plan_and_times_its_rules(self) -> None:
        self.write("edge.facts", EDGES)
        result = self.vyre("datalog", self.write("p.dl", PATHS), "--explain", "--stats")
        plan = "for each new path(x, y)\n    for each edge(y, z) by y [sorted, 2 rows]\n"
        self.assertIn(plan, result.stdout.decode())
        self.assertRegex(result.stderr.decode(), r"stratum 1: path: rounds 3, rows 3, ")
        self.assertRegex(result.stderr.decode(), r"rule in line 6: path: \d+\.\d+ s")

    def test_warns_of_a_symbol_that_will_not_read_back(self) -> None:
        result = self.vyre("datalog", "-", input=b'.decl s(x: symbol) .output s s("a\\tb").')
        self.assertRegex(result.stderr.decode(), "warning: a symbol of 's' has")
        self.assertEqual(self.read("s.csv"), b"a\tb\n")


class Errors(DatalogTest):
    def refuses(self, pattern: str, program: bytes, *arguments: str) -> None:
        self.write("p.dl", program)
        self.write("path.csv", b"old")
        before = self.files()
        result = self.vyre("datalog", "p.dl", *arguments)
        self.assert_error(result, pattern)
        self.assertEqual(
            (result.stdout, self.files(), self.read("path.csv")), (b"", before, b"old")
        )

    def test_a_fault_has_its_place_and_writes_nothing(self) -> None:
        self.refuses(r"\Ap.dl:2: there is no file \./edge.facts", PATHS)
        self.write("edge.facts", EDGES + b"c d\n")
        self.refuses(r"\A\./edge.facts:4: this line has 1 field", PATHS, "-D", "new")
        self.write("edge.facts", EDGES)
        for line, cause in [
            (b"path(x, y) :- edge(x, y)", "expected '.'"),
            (b"path(x, 1) :- edge(x, _).", "type mismatch"),
            (b"path(x, y) :- edge(x, _).", "the variable 'y' is ungrounded"),
            (b"edge(x, y) :- path(y, x), !path(x, y).", "negation .* edge -> !path -> edge"),
            (b".decl f(x: float)", "floats are not supported"),
            (b".decl n(x: number) .output n n(0). n(1 / x) :- n(x).", "division by zero"),
            (b'.output edge(filename="path.csv")', "this .output cannot write .* writes path.csv"),
            (b'.output edge(filename="path.csv/x")', "this .output cannot write"),
            (b'.output edge(filename="new/")', "this .output cannot write .* a folder"),
            (b'.output edge(filename="p.dl")', "this .output cannot write .* the program"),
        ]:
            self.refuses(rf"\Ap.dl:[37]: {cause}", PATHS + line)
        self.refuses("edge.facts is no folder", PATHS, "-D", "edge.facts")

    def test_the_memory_limit_names_the_relation(self) -> None:
        program = (
            b".decl a(x: number) .output a\n.decl tree(x: number)\na(x) :- tree(x). tree(1).\n"
        )
        program += b"tree(67 * x), tree(67 * x + 64) :- tree(x)."
        limit = "2M" if self.backend == "cpu" else "100M"
        pattern = r"\Ap.dl:2: the relation 'tree' grew to \d+ rows.*--memory-limit"
        self.refuses(pattern, program, "--memory-limit", limit)


class MinedRules(DatalogTest):
    def test_they_derive_what_their_bodies_cover(self) -> None:
        draw = random.Random(3)
        entities = ["é", "a\\b", *map(str, range(9))]
        facts = sorted(
            {(draw.choice(entities), draw.choice(entities), draw.choice("pqr")) for _ in range(70)}
        )
        atoms = {name: {(x, y) for x, y, own in facts if own == name} for name in "pqr"}
        atoms |= {f"^{name}": {(y, x) for x, y in pairs} for name, pairs in atoms.items()}

        def covered(body: str) -> Pairs:
            left, *rest = (atoms[each] for each in body.replace("&", "/").split("/"))
            return left if not rest else left & rest[0] if "&" in body else chain_of(left, rest[0])

        for name, row in [("f.tsv", "{0}\t{2}\t{1}\n"), ("f.csv", "{0},{2},{1}\n")]:
            self.write(name, "".join(row.format(*each) for each in facts).encode())
            rules = self.rows("mine", name, "--min-pca", "0.3")
            self.assertTrue(all(any(sign in rule[1] for rule in rules) for sign in "/&^"))
            program = self.vyre("mine", name, "--min-pca", "0.3", "--format", "datalog").stdout
            self.assertEqual(os.fsencode(name) in program, name == "f.tsv")
            self.rows("datalog", "-", input=program)
            expected = {(x, rule[0], y) for rule in rules for x, y in covered(rule[1])}
            lines = self.read("predicted.csv").decode().splitlines()
            self.assertEqual([tuple(line.split("\t")) for line in lines], sorted(expected))


if __name__ == "__main__":
    main()
