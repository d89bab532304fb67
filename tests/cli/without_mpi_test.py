"""A command built without MPI must not let each rank of a job print the whole answer."""

from __future__ import annotations

import os

from harness import CommandTest, main


class Launched(CommandTest):
    def test_a_rank_is_refused(self) -> None:
        for variable in ("OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "VYRE_MPI"):
            with self.subTest(variable):
                result = self.scan("-e", "a", input=b"a", env={**os.environ, variable: "1"})
                self.assert_error(result, "built without MPI.*VYRE_MPI=0")
                self.assertEqual(result.stdout, b"")

    def test_separate_copies_run(self) -> None:
        environment = {**os.environ, "PMI_RANK": "1", "VYRE_MPI": "0"}
        printed = self.matches("-e", "a", "--format", "ends", input=b"ba", env=environment)
        self.assertEqual(printed, b"2\t0\n")


if __name__ == "__main__":
    main()
