"""What `vyre reach` prints, and how it refuses. tests/io has the details of the file formats."""

from __future__ import annotations

import random

from harness import CommandTest, main, zstd_frame

FLOW = b"p\tq\tassign\nq\tr\tassign\ns\tr\tstore\ns\tt\tcall\ns\tt\tload\nt\tu\tcall\np\tp\tload\n"
MATRIX = b"%%MatrixMarket matrix coordinate real general\n4 4 2\n1 2 0\n3 1 5\n"


def rows(text: str) -> list[list[str]]:
    return [row.split() for row in text.split(",")]


class Reach(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("flow", FLOW)
        self.write("m.mtx", MATRIX)

    def expect(self, arguments: str, text: str) -> None:
        self.assertEqual(self.reached(*arguments.split()), rows(text), arguments)

    def test_depths_go_by_depth_then_by_first_mention(self) -> None:
        self.expect("flow --from s p s", "p 0,s 0,q 1,r 1,t 1,u 2")
        self.expect("--from s --from p flow --max-depth 0", "p 0,s 0")
        self.expect("flow --from s --format summary", "reached 4,max_depth 2,depth_sum 4")

    def test_kinds(self) -> None:
        self.expect("--kinds store,load flow --from s", "s 0,r 1,t 1")
        self.expect("flow --from s --kinds store --kinds load", "s 0,r 1,t 1")
        self.expect("flow --from t --kinds *", "t 0,u 1")

    def test_a_source_counts_only_if_a_matching_path_ends_there(self) -> None:
        self.expect("flow --from p --path assign*/^store/(load|call)+", "t 4,u 5")
        self.expect("flow --from p --path assign*/^store/(load|call)+ --max-depth 4", "t 4")
        self.expect("flow --from p --path assign?", "p 0,q 1")
        self.expect("flow --from p --path load+", "p 1")
        self.assertEqual(self.reached("flow", "--from", "p", "--path", "call"), [])

    def test_witness_lines_are_edges_of_the_file(self) -> None:
        self.expect("flow --from s --to u", "s t call,t u call")
        self.expect("flow --from s --to t --kinds store,load", "s t load")
        self.expect(
            "flow --from q --to t --path assign/^store/load", "q r assign,s r store,s t load"
        )
        self.expect("flow --from p --to p --path load/load", "p p load,p p load")
        self.expect("m.mtx --from 3 --to 2", "3 1 -,1 2 -")
        self.assertEqual(self.reached("flow", "--from", "u", "--to", "u"), [])

    def test_no_path_is_status_1(self) -> None:
        for more in ("--to p", "--to u --max-depth 1", "--to u --kinds load", "--to s --path call"):
            result = self.reach("flow", "--from", "s", *more.split())
            self.assertEqual((result.returncode, result.stdout, result.stderr), (1, b"", b""))

    def test_matrix(self) -> None:
        self.expect("m.mtx --from 1", "1 0,2 1")
        self.expect("m.mtx --from 4", "4 0")
        self.write("none.mtx", b"%%MatrixMarket matrix coordinate pattern general\n2 2 0\n")
        self.expect("none.mtx --from 2", "2 0")

    def test_standard_input_and_zstd(self) -> None:
        self.assertEqual(self.reached("-", "--from", "1", input=MATRIX), rows("1 0,2 1"))
        self.write("flow.zst", zstd_frame(FLOW))
        self.expect("flow.zst --from t", "t 0,u 1")

    def test_table_options(self) -> None:
        self.write("g", b"source likes target\ntarget likes f;g\n")
        self.expect(
            "g --from source --no-header --columns from,kind,to --max-depth 1", "source 0,target 1"
        )
        self.expect(
            "g --from target --header --separator space --columns from,_,to", "target 0,f;g 1"
        )

    def test_names_arrive_as_typed(self) -> None:
        for name in ("[a,b]", "-x", "++", "{}", "scan", "%1", "a b"):
            self.write("g", f"{name}\tend\t{name}\n".encode())
            for start in (["--from", name], [f"--from={name}"]):
                found = self.reached("g", *start, "--kinds", name, "--to", "end")
                self.assertEqual(found, [[name, "end", name]])

    def test_brackets_in_a_path_and_control_bytes_in_a_name(self) -> None:
        self.write("g", b'a,"b\tc",/film/genre\n"b\tc",d,<http://x/p>\n')
        self.expect("g --from a --path </film/genre>/<http://x/p>?", "b\\x09c 1,d 2")

    def test_hundreds_of_kinds(self) -> None:
        self.write("g", "".join(f"{n} {n + 1} k{n}\n" for n in range(300)).encode())
        names = [f"k{n}" for n in range(100, 300)]
        witness = self.reached("g", "--from", "100", "--to", "300", "--kinds", ",".join(names))
        self.assertEqual([kind for _, _, kind in witness], names)
        self.expect("g --from 100 --path " + "/".join(names[:64]), "164 64")
        too_many = self.reach("g", "--from", "100", "--path", "/".join(names[:65]))
        self.assert_error(too_many, "65 kinds, and a mask has 64 bits")

    def test_a_random_graph_agrees_with_a_plain_search(self) -> None:
        chance = random.Random(1)
        edges = [(chance.randrange(900), chance.randrange(900), n % 90) for n in range(4000)]
        self.write("g", "".join(f"n{a};n{b};k{kind}\n" for a, b, kind in edges).encode())
        depths = {a: 0 for a, _, _ in edges[:3]}
        sources = [f"n{node}" for node in depths]
        depth = 0
        while new := {b for a, b, kind in edges if kind < 70 and a in depths} - set(depths):
            depth += 1
            depths.update(dict.fromkeys(new, depth))
        found = self.reached(
            "g", "--kinds", ",".join(f"k{n}" for n in range(70)), "--from", *sources
        )
        self.assertCountEqual(found, [[f"n{node}", str(level)] for node, level in depths.items()])

    def test_errors(self) -> None:
        self.write("empty", b"")
        self.write("bad", b"a b\n\nc\n")
        for arguments, pattern in {
            "flow": "no node to start from",
            "--from p": "no GRAPH",
            "absent --from p": "^vyre: absent: No such file",
            "bad --from a": "^bad:3: .* 1 field",
            "empty --from a": "no node is named 'a'.*empty",
            "flow --from P": "--from: no node is named 'P'.*closest is 'p'",
            "m.mtx --from 1 --to 5": "--to: no node is named '5'.*from 1 to 4",
            "flow --from p --kinds load,asign": "--kinds: .*'asign'.*closest is 'assign'",
            "flow --from p --path load/stoer": "column 6: .*'stoer'.*closest is 'store'",
            "absent --from p --path load&call": "column 5: &",
            "flow --from p --path load --kinds load": "--kinds and --path",
            "m.mtx --from 1 --kinds load": "have no kinds",
            "flow --from p --columns from,kind": "--columns: .*lacks from or to",
            "flow --from p --max-depth -1": "--max-depth",
            "flow --from p --to q --format summary": "not a summary",
            "flow --from p --memory-limit 64": "flow: .*--memory-limit",
        }.items():
            with self.subTest(arguments):
                self.assert_error(self.reach(*arguments.split()), pattern)

    def test_negated_sets(self) -> None:
        self.expect("flow --from s --path !store", "t 1")
        self.expect("flow --from s --path !(call|load)/!^store*", "r 1,q 2,p 3")
        self.expect("flow --from r --path !(load|^assign)", "s 1")
        self.expect("flow --from t --path !()", "u 1")
        self.expect("flow --from s --to u --path !call/call", "s t load,t u call")
        self.write("g", "".join(f"a {n} k{n}\n" for n in range(300)).encode() + b'a b !x\na c ""')
        most = "|".join(f"k{n}" for n in range(1, 300))
        self.expect(f"g --from a --path !({most}|<!x>)", "0 1,c 1")
        self.expect(f"g --from a --path !({most}|k0)|k7", "7 1,b 1,c 1")

    def test_a_matrix_costs_by_its_entries(self) -> None:
        banner = b"%%MatrixMarket matrix coordinate unsigned-integer general\n"
        self.write("g", banner + b"1000000000 1000000000 2\n7 1000000000 1\n7 20 1\n")
        start = "g --memory-limit 16M --from"
        self.expect(f"{start} 7 999", "7 0,999 0,20 1,1000000000 1")
        self.expect(f"{start} 7 --to 1000000000", "7 1000000000 -")
        self.assertEqual(self.reach(*f"{start} 7 --to 8".split()).returncode, 1)
        self.assert_error(self.reach(*f"{start} 1000000001".split()), "from 1 to 1000000000")

    def test_stats(self) -> None:
        result = self.reach("flow", "--from", "t", "--kinds", "call", "--stats")
        self.assertEqual(result.stdout, b"t\t0\nu\t1\n")
        for line in ("backend: " + self.backend, "nodes 6, edges 7, kinds 4", "plan: edges 2,"):
            self.assertIn(line, result.stderr.decode())
        self.assertRegex(result.stderr, rb"time: .*read .*search .*\n(.*\n)*transfers: ")


class Formats(CommandTest):
    def search(self, text: bytes, arguments: str) -> list[list[str]]:
        return self.reached("-", *arguments.split(), input=text)

    def test_edges_in_other_notations(self) -> None:
        for text in (b"a -> b\nb -> c\n", b"a b {}\nb c {'w': 3, 'c': 1}\n"):
            self.assertEqual(self.search(text, "--from a"), rows("a 0,b 1,c 2"))

    def test_ntriples(self) -> None:
        text = b'<a> <p> <b> .\n<b> <p> <c> .\n<b> <http://x/q> "x y"@en .\n'
        found = [["<a>", "0"], ["<b>", "1"], ["<c>", "2"], ['"x y"@en', "2"]]
        self.assertEqual(self.search(text, "--from <a>"), found)
        self.assertEqual(self.search(text, "--from a --kinds p"), found[:3])
        self.assertEqual(self.search(text, "--from <a> --path <p>/!<p>"), found[3:])
        self.write("g.nt.zst", zstd_frame(b"a p b\n"))
        self.assert_error(self.reach("g.nt.zst", "--from", "a"), "^g.nt.zst:1: the subject")

    def test_a_row_that_starts_with_a_hash(self) -> None:
        text = b"a\t#x\n#x\tb\n"
        self.assert_error(self.reach("-", "--from", "a", input=text), "^-:2: .*--no-comments")
        self.assertEqual(self.search(text, "--from a --no-comments"), rows("a 0,#x 1,b 2"))
        self.assertEqual(self.search(text, "--from a --comments"), rows("a 0,#x 1"))

    def test_a_title_and_a_weight_are_no_data(self) -> None:
        text = b"My edges, May\nsource,target\na,b\n"
        result = self.reach("-", "--from", "a", "--stats", input=text)
        self.assertIn(b"nodes 2, edges 1, kinds 0", result.stderr)
        text = b"source,target,weight\na,b,0.5\n"
        self.assertEqual(self.search(text, "--from a --to b"), rows("a b -"))

    def test_spaces_beside_tabs(self) -> None:
        text = b"1 2\t0.5\n2 3\t0.5\n"
        self.assert_error(self.reach("-", "--from", "1", input=text), "^-:1: .*--separator space")
        self.assertEqual(self.search(text, "--from 1 --separator space"), rows("1 0,2 1,3 2"))

    def test_undirected(self) -> None:
        text = b"# Undirected graph\n1\t2\n"
        self.assertEqual(self.search(text, "--from 2"), rows("2 0,1 1"))
        self.assertEqual(self.search(text, "--from 2 --directed"), rows("2 0"))
        self.assertEqual(self.search(b"1 2 x", "--from 2 --to 1 --undirected"), rows("2 1 x"))

    def test_c1_controls_are_escaped_and_other_characters_are_not(self) -> None:
        text = "a,\u009b\u00db\u2014\n".encode() + b"a,\x9b\xe9\xe2\x80\n"
        self.assertEqual(
            self.reach("-", "--from", "a", input=text).stdout.splitlines()[1:],
            ["\\xc2\\x9b\u00db\u2014\t1".encode(), b"\\x9b\xe9\xe2\\x80\t1"],
        )
        self.assert_error(self.reach("-", "--from", "no\u0085ne", input=text), r"no\\xc2\\x85ne")


if __name__ == "__main__":
    main()
