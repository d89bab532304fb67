"""Real facts give each row of datalog/expected.tsv. The large ones run only on a GPU.

VYRE_DATA_DIR names the folder that holds datalog/. `-k cspa` runs only that program.
"""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from harness import CommandTest, data_folder, expected_rows, main

UNITS = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}


class Expected(CommandTest):
    """Gets a test for each program on each folder."""

    data: Path

    def derive(self, program: str, facts: str, backend: str, *options: str) -> tuple[str, str]:
        files = [str(self.data / program), "-F", str(self.data / facts), "-D", backend]
        result = self.execute([self.binary, "datalog", "--backend", backend, *files, *options])
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.decode(), result.stderr.decode()


def check_run(program: str, facts: str, rows: list[dict[str, str]]) -> Callable[[Expected], None]:
    def check(test: Expected) -> None:
        is_large = rows[0]["size"] == "large"
        if is_large and test.backend == "cpu":
            test.skipTest("it is large")
        hashed = [row for row in rows if row["sha256"] != "-"]
        options = ["--stats"] if hashed else ["--stats", "--no-output"]
        printed, stats = test.derive(program, facts, test.backend, *options)
        sizes = dict(line.split("\t") for line in printed.splitlines())
        test.assertEqual(sizes, {row["relation"]: row["rows"] for row in rows})
        if test.backend != "cpu" and not is_large:
            test.derive(program, facts, "cpu")
        for row in hashed:
            written = (test.folder / test.backend / f"{row['relation']}.csv").read_bytes()
            lines = b"".join(sorted(written.splitlines(keepends=True)))
            test.assertEqual(hashlib.sha256(lines).hexdigest(), row["sha256"], row)
            if not is_large:
                on_cpu = test.folder / "cpu" / f"{row['relation']}.csv"
                test.assertTrue(written == on_cpu.read_bytes(), row)
        if program == "tc.dl" and (is_large or test.backend == "cpu"):
            peak, unit = re.findall(r"memory: peak (\S+) (\w+)", stats)[0]
            test.assertLess(float(peak) * UNITS[unit], 3 * 8 * int(rows[0]["rows"]))

    return check


if __name__ == "__main__":
    Expected.data = data_folder("datalog")
    runs: dict[tuple[str, str], list[dict[str, str]]] = {}
    for each in expected_rows(Expected.data):
        runs.setdefault((each["program"], each["facts"]), []).append(each)
    for (its_program, its_facts), its_rows in runs.items():
        name = f"test_{its_program.removesuffix('.dl')}_{its_facts}"
        setattr(Expected, name, check_run(its_program, its_facts, its_rows))
    main()
