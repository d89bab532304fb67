"""On a GPU that cannot run the command's kernels, the default is the CPU."""

from __future__ import annotations

import os

from harness import CommandTest, main

# The driver passes over the compiled kernels, and may not make others: as on another card.
NO_KERNEL_IMAGE = {
    "CUDA_FORCE_PTX_JIT": "1",
    "CUDA_DISABLE_PTX_JIT": "1",
    "CUDA_CACHE_DISABLE": "1",
}


class Fallback(CommandTest):
    def test_every_subcommand(self) -> None:
        self.write("facts", b"a\tp\tb\nb\tp\tc\na\tg\tc\n")
        self.write("edges", b"a\tb\n")
        self.write("rewrites", b"one: (* ?a 1) => ?a\n")
        self.write("terms", b"(* x 1)\n")
        spoiled = {**os.environ, **NO_KERNEL_IMAGE}
        for arguments in (
            ["scan", "-e", "a", "facts"],
            ["scan", "-e", "a", "--explain"],
            ["reach", "edges", "--from", "a"],
            ["mine", "facts"],
            ["egraph", "saturate", "--rewrites", "rewrites", "--terms", "terms"],
        ):
            with self.subTest(arguments[0]):
                command = [self.binary, *arguments]
                expected = self.execute([*command, "--backend", "cpu"])
                self.assertEqual(expected.returncode, 0, expected.stderr)
                result = self.execute(command, env=spoiled)
                self.assertEqual(
                    (result.returncode, result.stdout, result.stderr),
                    (0, expected.stdout, expected.stderr),
                )
                refused = self.execute([*command, "--backend", "cuda"], env=spoiled)
                self.assert_error(refused, "this device's architecture")


if __name__ == "__main__":
    main()
