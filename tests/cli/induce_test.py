"""`vyre induce` and `vyre mine` on small files: their results, formats and errors."""

from __future__ import annotations

import json
import random
import unittest

from harness import main, zstd_frame
from induce_harness import InductionTest, measures_in, mined_by_sets

# The file's order is not that of the names, and the target repeats a fact.
FACTS = b"1 b 2\n2 b 3\n2 a 4\n3 a 5\n4 a 6\n1 B 2\n1 goal 4\n2 goal 5\n1 goal 4\n"


class Results(InductionTest):
    def test_ranks_by_counts_then_by_name(self) -> None:
        facts = self.write("f", FACTS + b"2 B 3\n7 b 4\n")
        self.write("n", b"7 6\n7 6\n007 6\n")
        self.assertEqual(
            self.rows_as_on_cpu("induce", facts, "--target", "goal", "--negatives", "n"),
            [
                ["chain", "B", "a", "2", "0", "1", "2", "2"],
                ["chain", "b", "a", "2", "2", "1", "0", "0"],
            ],
        )
        self.assertEqual(
            self.rows("induce", "--top", "1", "--target", "goal", facts),
            [["chain", "B", "a", "2", "0", "2", "2", "0"]],
        )

    def test_all_adds_rules_that_cover_only_negatives(self) -> None:
        facts = self.write("f", b"x p y\nu q v\nu r w\n")
        examples = ["--positives", self.write("p", b"x y\nx y\nx nobody\n"), "--negatives", "-"]
        self.assertEqual(
            [" ".join(row) for row in self.rows("induce", facts, *examples, "--all", input=b"u v")],
            [
                "star p p 2 0 1 0 1",
                "star q q 0 1 1 0 0",
                "fanout p p 2 0 1 0 1",
                "fanout q q 0 1 2 0 1",
                "fanout r q 0 1 2 0 0",
                "fanin p p 2 0 1 0 1",
                "fanin q q 0 1 1 0 0",
            ],
        )

    def test_mines_what_sets_give(self) -> None:
        draw = random.Random(6).choice
        triples = [[draw("abcdefg"), draw("srqp"), draw("abcdefghijk")] for _ in range(60)]
        facts = self.write("f", "\n".join(map(" ".join, triples)).encode())
        rows = self.rows_as_on_cpu("mine", facts, "--min-head-coverage", "0", "--min-pca", "0.25")
        self.assertEqual(measures_in(rows), mined_by_sets(triples, 0, 0.25))
        self.assertIn("0.25", [row[7] for row in rows])
        order = [(row[0], -float(row[7]), -int(row[2])) for row in rows]
        self.assertEqual(order, sorted(order))

        chosen = [row for row in rows if row[0] == "q" and int(row[2]) >= 3]
        self.assertTrue(chosen)
        options = ["--head", "q", "--min-support", "3", "--min-pca", "0.25"]
        self.assertEqual(self.rows("mine", facts, *options), chosen)

    def test_labels_tell_positives_from_negatives(self) -> None:
        facts = self.write("f", b"a p b\nb p c\nx p y\ny p z\na goal c\n")
        self.write("e", b"head,tail,label\na,c,1\nx,z,0\n")
        for examples in (
            "--positives e",
            "--positives e --negatives e",
            "--target goal --negatives e",
        ):
            self.assertEqual(
                self.rows("induce", facts, *examples.split())[0][:5], ["chain", "p", "p", "1", "1"]
            )

    def test_anyburl_counts_only_entities_that_differ(self) -> None:
        facts = self.write("f", b"a p b\nb p a\na h a\n")
        self.assertEqual(
            self.rows("mine", facts, "--format", "anyburl"), [["2", "2", "1", "p(X,Y) <= p(Y,X)"]]
        )
        facts = self.write("f", b"a in c\nb in c\nc in c\na h b\n")
        self.assertEqual(
            self.rows("mine", facts, "--head", "h", "--format", "anyburl"),
            [["2", "1", "0.5", "h(X,Y) <= in(X,A), in(Y,A)"]],
        )

    def test_anyburl_counts_fit_an_int(self) -> None:
        people = 50000
        lines = [f"{n} in club\n{n} h {(n + 1) % people}\n" for n in range(people)]
        options = ["--head", "h", "--min-pca", "0", "--format", "anyburl"]
        result = self.vyre("mine", "-", *options, input="".join(lines).encode())
        pairs, support, confidence, _ = result.stdout.split(b"\t")
        self.assertEqual((int(pairs), float(confidence)), (2**31 - 1, 1 / (people - 1)))
        self.assertAlmostEqual(int(support), int(pairs) / (people - 1), delta=1)
        self.assertIn(b"the counts of 1 rule are scaled down", result.stderr)

    def test_mining_costs_by_the_facts_not_by_the_relations(self) -> None:
        lines = [f"a{n} p{n} b{n}\nb{n} q{n} c{n}\na{n} h{n} c{n}\n" for n in range(2600)]
        lines += [f"d{n} p{n % 2600} hub\n" for n in range(13000)]
        rows = self.rows("mine", "-", "--memory-limit", "32M", input="".join(lines).encode())
        self.assertEqual(len(rows), 3 * 2600)
        self.assertEqual(rows[0], ["h0", "p0/q0", "1", "1", "1", "1", "1", "1"])

    def test_stats_and_the_memory_limit(self) -> None:
        facts = self.write("f", FACTS)
        self.assertRegex(
            self.vyre("induce", facts, "--target", "goal", "--stats").stderr.decode(),
            rf"(?s)\Abackend: {self.backend}.*candidates 3, rules 36, positives 2.*transfers:",
        )
        many = self.write("many", "".join(f"x r{each} y\n" for each in range(1000)).encode())
        result = self.vyre("induce", many, "--target", "r0", "--memory-limit", "8M")
        self.assert_error(result, "counts of 999 relations.*raise --memory-limit")


class Text(InductionTest):
    """No backend has a part in this, and each start on a GPU is slow."""

    @classmethod
    def setUpClass(cls) -> None:
        if cls.backend != "cpu":
            raise unittest.SkipTest("runs on the CPU only")

    def test_reads_tables_as_people_save_them(self) -> None:
        clean = self.rows(
            "induce",
            "-",
            "--target",
            "goal",
            "--negatives",
            self.write("n", b"1 2"),
            "--all",
            input=FACTS,
        )
        saved = b"\xef\xbb\xbfHead;Relation;Tail\n" + FACTS.replace(b" ", b";")
        facts = self.write("f.zst", zstd_frame(saved.replace(b"\n", b"\r\n")))
        examples = ["--negatives", self.write("m", b"2,x,1"), "--example-columns", "tail,_,head"]
        self.assertEqual(self.rows("induce", facts, "--target", "goal", *examples, "--all"), clean)

    def test_mines_ntriples(self) -> None:
        text = b'<a>\t<p>\t<b> .\n<b>\t<p>\t<c> .\n<a>\t<g>\t<c> .\n<b> <q> "x y"@en .\n'
        rules = self.rows("mine", "-", "--head", "<g>", "--format", "anyburl", input=text)
        self.assertEqual(rules, [["1", "1", "1", "<g>(X,Y) <= <p>(X,A), <p>(A,Y)"]])

    def test_c1_controls_are_escaped(self) -> None:
        facts = self.write("f", "a,\u009b,b\na,p,b\n".encode())
        self.assertEqual(self.rows("mine", facts)[0][:2], ["p", "\\xc2\\x9b"])
        self.assertIn('"body":"\\u009b"', self.rows("mine", facts, "--format", "jsonl")[0][0])

    def test_warns_of_examples_that_nothing_can_cover(self) -> None:
        facts = self.write("f", FACTS)
        for text, cause in [(b"", "it has no pairs"), (b"01 4", "each pair has an entity")]:
            result = self.vyre("induce", facts, "--positives", "-", input=text)
            self.assertEqual((result.returncode, result.stdout), (0, b""))
            self.assertIn(f"warning: -: {cause}", result.stderr.decode())

    def test_anyburl_lines(self) -> None:
        facts = self.write("f", b"x h y\nx b z\ny c z\nw c z\ny d x\nx e y\n")
        result = self.vyre("mine", facts, "--head", "h", "--format", "anyburl")
        self.assertEqual(
            result.stdout.decode().splitlines(),
            [
                "1\t1\t1\th(X,Y) <= d(Y,X)",
                "1\t1\t1\th(X,Y) <= e(X,Y)",
                "2\t1\t0.5\th(X,Y) <= b(X,A), c(Y,A)",
            ],
        )
        self.assertRegex(result.stderr.decode(), r"\Avyre: warning: 1 rule is left out.*no stars")

    def test_odd_names_in_each_format(self) -> None:
        facts = self.write("f", b'x,007,y\ny,"f(a ""b"")",x\nu,\xff\x01,v\nv,7,u\n')
        self.assertEqual(self.rows("mine", facts, "--head", "007")[0][:2], ["007", '^<f(a "b")>'])
        self.assertIn(b"7\t^\xff\\x01\t", self.vyre("mine", facts).stdout)
        rules = [json.loads(row[0]) for row in self.rows("mine", facts, "--format", "jsonl")]
        measures = ["support", "body_pairs", "pca_body_pairs"]
        measures += ["head_coverage", "confidence", "pca_confidence"]
        self.assertEqual(
            rules[0], {"head": "007", "body": '^<f(a "b")>'} | dict.fromkeys(measures, 1)
        )
        self.assertEqual(rules[-1]["head_hex"], "ff01")
        result = self.vyre("mine", facts, "--format", "anyburl")
        self.assertEqual((result.returncode, result.stdout), (0, b""))
        self.assertIn(
            b"2 rules are left out, as AnyBURL's format cannot hold the name 'f(", result.stderr
        )

    def test_errors(self) -> None:
        self.write("f", FACTS)
        self.write("empty", b"# nothing\n")
        self.write("one", b"a r b\n")
        self.write("short", b"a r b\n\na r\n")
        for arguments, pattern in [
            ("induce --target goal", "no FACTS"),
            ("induce f", "give --target RELATION or --positives"),
            ("induce f --target a --positives f", "leave out one"),
            ("induce f --target a --top 1 --all", "leave out one"),
            ("induce f --target a --top 0", "--top: '0' is not allowed"),
            ("induce - --positives -", "standard input is named twice"),
            ("induce f --target gaol", "--target: no relation is named 'gaol'.*closest is 'goal'"),
            ("induce one --target r", "no candidates"),
            ("induce f --positives one", r"\Aone:1: .*3 fields.*--example-columns"),
            ("induce f --target a --negatives gone", "gone"),
            ("mine empty", "no candidates"),
            ("mine short", r"\Ashort:3: .*2 fields"),
            ("mine f --head goals", "--head: .*closest is 'goal'"),
            ("mine f --min-pca 10", "from 0 to 1"),
            ("mine f --min-head-coverage nan", "from 0 to 1"),
            ("mine f --format csv", "tsv, anyburl, jsonl"),
        ]:
            with self.subTest(arguments):
                self.assert_error(self.vyre(*arguments.split()), pattern)


if __name__ == "__main__":
    main()
