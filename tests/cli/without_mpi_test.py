"""A command built without MPI must not let each rank of a job print the whole answer."""

from __future__ import annotations

import os

from harness import CommandTest, main

ONE_TASK = [
    {"PMI_RANK": "0"},
    {"PMI_RANK": "0", "PMI_SIZE": "1"},
    {"PMIX_RANK": "0", "SLURM_STEP_NUM_TASKS": "1"},
    {"PMIX_RANK": "0", "OMPI_COMM_WORLD_SIZE": "1", "SLURM_STEP_NUM_TASKS": "4"},
    {"SLURM_STEP_NUM_TASKS": "4"},  # Tasks that were not started as ranks.
]
RANKS = [
    {"PMI_RANK": "0", "PMI_SIZE": "2", "SLURM_STEP_NUM_TASKS": "1"},
    {"PMIX_RANK": "0", "SLURM_STEP_NUM_TASKS": "10"},
    {"OMPI_COMM_WORLD_SIZE": "2"},
    {"PMIX_RANK": "1"},
    {"PMI_RANK": "1"},
    {"VYRE_MPI": "1"},
]


class Launched(CommandTest):
    def test_a_rank_is_refused(self) -> None:
        for variables in RANKS:
            with self.subTest(variables):
                result = self.scan("-e", "a", input=b"a", env={**os.environ, **variables})
                self.assert_error(result, "built without MPI.*VYRE_MPI=0")
                self.assertEqual(result.stdout, b"")

    def test_one_task_is_no_job(self) -> None:
        alone = self.matches("-e", "a", input=b"a")
        for variables in ONE_TASK:
            with self.subTest(variables):
                printed = self.matches("-e", "a", input=b"a", env={**os.environ, **variables})
                self.assertEqual(printed, alone)

    def test_version_and_help_always_work(self) -> None:
        for arguments in (["--version"], ["--help"], ["scan", "--help"]):
            alone = self.execute([self.binary, *arguments]).stdout
            for variables in RANKS:
                with self.subTest(variables, arguments=arguments):
                    environment = {**os.environ, **variables}
                    result = self.execute([self.binary, *arguments], env=environment)
                    self.assertEqual((result.returncode, result.stdout), (0, alone))

    def test_separate_copies_run(self) -> None:
        environment = {**os.environ, "PMI_RANK": "1", "VYRE_MPI": "0"}
        printed = self.matches("-e", "a", "--format", "ends", input=b"ba", env=environment)
        self.assertEqual(printed, b"2\t0\n")


if __name__ == "__main__":
    main()
