"""`vyre egraph` with folds, guards, costs, goals and proofs, and on a saved e-graph; --dag."""

from __future__ import annotations

import random

from egraph_harness import EgraphTest, node
from harness import main
from proof_checker import ProofChecker

ARITHMETIC = "@fold + add\n@fold * mul\n@fold - sub\n@fold - neg\n@fold / div\n@fold < lt\n"
SUMS = "comm: (+ ?a ?b) => (+ ?b ?a)\nassoc: (+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)\n"


class Rules(EgraphTest):
    def best(self, rewrites: str, terms: str) -> list[str]:
        lines = self.lines(*self.saturate(rewrites, terms))
        return [line[2] for line in lines if line[0] == "best"]

    def test_constants_are_exact_and_have_one_spelling(self) -> None:
        terms = "(+ 0.1 0.2)\n(- (- 3 0.50))\n(< 1/3 0.3)\n(/ 1 0)\n(+ true 1)\n(f 2e1)\n(+ 1 2 3)"
        self.assertEqual(
            self.best(ARITHMETIC, terms),
            ["3/10", "-5/2", "false", "(/ 1 0)", "(+ true 1)", "(f 20)", "(+ 1 2 3)"],
        )

    def test_a_file_without_a_fold_has_no_constants(self) -> None:
        terms = "(f 0.50)\n(f 99999999999999999999)\n@union"
        self.assertEqual(
            self.best("@fold + add: (f ?a) => ?a\n@x: 0.50 => if", terms),
            ["0.50", "99999999999999999999", "@union"],
        )

    def test_costs_choose_the_best_term_and_are_saved(self) -> None:
        rewrites = "double: (* ?a 2) <=> (+ ?a ?a)\n@cost * 4 # slow\n@cost :: 2 # a => b\n@cost 0.5 0.25\n@fold / div"
        lines = self.lines(*self.saturate(rewrites, "(* (/ 1 2) 2)", "-o", "out.json"))
        self.assertEqual(lines[-1], ["best", "1.5", "(+ 1/2 1/2)"])
        self.assertEqual(self.lines("extract", "out.json")[0], ["tree_cost", "1.5"])

    def test_pruned_nodes_are_present_but_do_not_match(self) -> None:
        rewrites = "@fold + add\nnote: (f (+ ?a ?b)) => sum\nask: (g ?a) => yes if (= ?a (+ 1 2))\n"
        self.assertEqual(self.best(rewrites, "(f (+ 1 2))\n(g 3)"), ["sum", "yes"])
        self.assertEqual(self.best(rewrites + "@prune", "(f (+ 1 2))\n(g 3)"), ["(f 3)", "yes"])

    def test_a_guard_binds_variables_for_the_right_side(self) -> None:
        rewrites = "who: (uncle ?x) => ?u if (= ?p (parent ?x)) (= (sibling ?u ?p) yes)"
        terms = "(uncle cy)\n(uncle al)\n@union (parent cy) ann\n@union (sibling bob ann) yes"
        self.assertEqual(self.best(rewrites, terms), ["bob", "(uncle al)"])

    def test_goals_stop_the_run_and_set_the_status(self) -> None:
        goal = "(+ a (+ b (+ c d))) =\t(+ (+ b (+ c d)) a)"
        lines = self.lines(*self.saturate(SUMS, goal + " # why"))
        self.assertEqual(lines[:2], [["stop", "proved"], ["iterations", "1"]])
        self.assertEqual(lines[-1], ["goal", "proved", goal.replace("\t", " ")])
        lines = self.lines(*self.saturate(SUMS, f"{goal}\na = b", "--explain"), status=1)
        self.assertEqual((lines[0][1], lines[-1]), ("saturated", ["goal", "unproved", "a = b"]))

    def test_a_proof_cites_rules_folds_and_unions(self) -> None:
        goal = "(+ (+ 0.5 x) (+ y 1.5)) = (+ z 2)"
        terms = f"@union (+ y x) z\n{goal}"
        lines = self.lines(*self.saturate(ARITHMETIC + SUMS, terms, "--explain"))
        checker = ProofChecker(ARITHMETIC + SUMS, terms)
        self.assertEqual(checker.fault(goal, lines[6:]), "")
        self.assertEqual({line[1] for line in lines[6:]}, {"-", "comm", "assoc", "@fold", "@union"})
        self.assertNotEqual(checker.fault(goal, lines[6:8] + lines[9:]), "")

    def test_deep_terms_fold_and_too_long_a_proof_is_refused(self) -> None:
        goal = "(+ 1 " * 30000 + "0" + ")" * 30000 + " = 30000"
        self.assertEqual(self.lines(*self.saturate(ARITHMETIC, goal))[0], ["stop", "proved"])
        result = self.egraph(*self.saturate(ARITHMETIC, goal, "--explain"))
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr.decode(), r"proof of .*more than 67108864 operators")
        self.assertIn(b"goal\tproved", result.stdout)

    def test_proofs_end_where_rules_repeat_variables_and_collapse(self) -> None:
        rules = [
            "comm: (+ ?a ?b) => (+ ?b ?a)",
            "swap: (* ?a ?b) => (* ?b ?a)",
            "group: (* ?a (* ?b ?c)) <=> (* (* ?a ?b) ?c)",
            "same: (* ?a ?a) <=> ?a",
            "twice: (+ ?a ?a) <=> ?a",
            "absorb: (+ ?a (* ?a ?b)) => ?a",
            "spread: (* ?a (+ ?b ?c)) <=> (+ (* ?a ?b) (* ?a ?c))",
        ]
        chance = random.Random(1)

        def term(height: int) -> str:
            if height == 0 or chance.random() < 0.2:
                return chance.choice("yz")
            return f"({chance.choice('+*')} {term(height - 1)} {term(height - 1)})"

        proofs = 0
        for _ in range(20):
            rewrites = "\n".join(chance.sample(rules, 5))
            goals = [f"{term(3)} = {term(2)}" for _ in range(40)]
            goals.append("(* (+ (* z y) z) (* (+ z y) (* z y))) = (* (* z (+ z y)) y)")
            run = self.saturate(rewrites, "\n".join(goals), "--explain", "--iterations=3")
            text = self.produced(*run, status=1)[0].decode()
            for proof in text.split("goal\t")[1:]:
                (state, goal), *steps = [line.split("\t") for line in proof.splitlines()]
                if state == "proved":
                    self.assertEqual(ProofChecker(rewrites).fault(goal, steps), "")
                    proofs += 1
        self.assertGreater(proofs, 50)

    def test_long_proofs_and_many_facts_take_linear_work(self) -> None:
        links = "".join(f"@union a{n} (id a{n + 1})\n" for n in range(10000))
        run = self.saturate("id: (id ?a) => ?a", links + "a0 = a10000", "--explain")
        self.assertEqual(len(self.lines(*run)[6:]), 20001)
        facts = "".join(f"(f a{n})\n@union (p (q a{n} b{n})) true\n" for n in range(60000))
        run = self.saturate("r: (f ?a) => ?z if (= (p (q ?a ?z)) true)", facts, "--time-limit=20")
        lines = self.lines(*run)
        self.assertEqual((lines[0][1], lines[-1][2]), ("saturated", "b59999"))

    def test_a_saved_graph_grows(self) -> None:
        self.lines(*self.saturate(SUMS, "(+ a (+ b c))", "-o", "three.json"))
        more = self.saturate(SUMS, "(+ (+ c a) (+ b d))\n@union d e", "--graph", "three.json")
        lines = self.lines(*more)
        self.assertEqual([line[1] for line in lines[2:]], ["15", "55", "5", "7"])
        self.assert_error(self.egraph(*more, "--explain"), "does not say why")
        self.assertEqual(self.sizes(*more[:3], "--graph", "three.json"), (7, 15))

    def test_a_dag_pays_once_for_what_it_shares(self) -> None:
        nodes = {
            "pair": node("pair", "P", "a", "b"),
            "a": node("a", "A", cost=3),
            "b": node("b", "B", cost=3),
            "fs": node("f", "A", "s", cost=0),
            "gs": node("g", "B", "s", cost=0),
            "s": node("s", "S", cost=4),
        }
        graph = self.graph(nodes, "P")
        self.assertEqual(self.lines("extract", graph)[1], ["dag_cost", "7"])
        for option in "--dag", "--seed=3", "--steps=100000":
            self.assertEqual(
                self.lines("extract", graph, option, "--best"),
                [["tree_cost", "9"], ["dag_cost", "5"], ["best", "9", "(pair (f s) (g s))"]],
            )

    def test_a_dag_may_be_cheap_where_every_tree_overflows(self) -> None:
        nodes = {"0": node("x", "0"), "dear": node("y", "0", cost=5)}
        nodes |= {str(n): node("+", str(n), str(n - 1), str(n - 1)) for n in range(1, 1200)}
        graph = self.graph(nodes, "1199")
        self.assert_error(self.egraph("extract", graph), "costs infinity")
        lines = self.lines("extract", graph, "--dag", "-o", "out.json")
        self.assertEqual(lines, [["tree_cost", "inf"], ["dag_cost", "1200"]])

    def test_bad_lines_are_refused_where_they_are(self) -> None:
        big = "9223372036854775808"
        for rewrites, terms, message in [
            ("\nr: (f ?a) => ?a if (const ?b)", "x", r"r.txt:2: column 27: .*'\?b' is not bound"),
            ("r: (f ?a) => ?a if (not (= ?a (g ?b)))", "x", r"r.txt:1: column 34: .*not bound"),
            ("r: (f ?a) => ?a if (even ?a)", "x", "r.txt:1: column 21: 'even' is no guard"),
            ("\n\n@flod + add", "x", "r.txt:3: column 1: '@flod' is no directive"),
            ("@fold + plus", "x", "r.txt:1: column 9: 'plus' is no meaning"),
            (f"r: x => {big}\n@fold + add", "x", f"r.txt:1: column 9: '{big}' .*64 bits"),
            ("@fold + add", f"x\nx = (f {big})", f"t.txt:2: column 8: '{big}' .*64 bits"),
            ("@fold + add\nr: (+ ?a ?b) => ?a", "(+ 2 5)", "constants (2 and 7|7 and 2) are in"),
            ("@fold + add", "@union true false", "constants (true and false|false and true)"),
        ]:
            with self.subTest(rewrites):
                self.assert_error(self.egraph(*self.saturate(rewrites, terms)), message)

    def test_doubtful_runs_get_a_warning(self) -> None:
        saved = self.graph({"x": node("x", "X", cost=3)}, "X")
        for rewrites, options, message in [
            ("r: (f ?a) => ?a if (not (const ?a))", [], b"without a @fold"),
            ("r: (/ ?a ?a) => 1 if (not (= a 0))", [], b"has 'a', which is no variable"),
            (SUMS, ["--explain"], b"no goal to explain"),
            (SUMS, ["--graph", saved], b"keeps no costs"),
        ]:
            result = self.egraph(*self.saturate(rewrites, "x", *options))
            self.assertEqual(result.returncode, 0)
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    main()
