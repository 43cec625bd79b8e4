"""A CSDP that keeps one of its own functions, as -Bsymbolic-functions makes it, is an error."""
import os
import pathlib
import re
import subprocess
import tempfile
import unittest

BUILD = pathlib.Path(os.environ["GAMMACERT_BUILD"])


class Link(unittest.TestCase):
    def certify(self, kept):
        """Links the program again, with a CSDP whose calls of `kept` are bound to its own."""
        script = BUILD / "certify/CMakeFiles/gammacert.dir/link.txt"
        archive = script.exists() and re.search(r"\S*libsdp\.a", script.read_text())
        if not archive:
            self.skipTest("needs the link command of a Makefile build with libsdp.a")
        with tempfile.TemporaryDirectory() as folder:
            csdp, program = f"{folder}/csdp.o", f"{folder}/gammacert"
            subprocess.run(["ld", "-r", "--whole-archive", archive[0], "-o", csdp], check=True)
            subprocess.run(["objcopy", *(f"-{'L' if name in kept else 'W'}{name}" for name in
                                         ("op_a", "op_at", "op_o", "user_exit")), csdp], check=True)
            words = script.read_text().split()
            words[words.index(archive[0])] = csdp
            words[words.index("-o") + 1] = program
            subprocess.run(words, cwd=BUILD / "certify", check=True)
            return subprocess.run([program, "certify", "-", "--solver", "csdp", "-o", "-"],
                                  input="[0 -3 0; 0 0 1; 1 0 0]", text=True, capture_output=True)

    def test_the_same_link_with_every_replacement_proves(self):
        self.assertEqual(self.certify([]).returncode, 0)

    def test_any_ignored_replacement_is_an_error(self):
        names = ["op_a", "op_at", "op_o", "user_exit"]
        for kept in [names, *([name] for name in names)]:
            with self.subTest(kept=kept):
                result = self.certify(kept)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn("libsdp.a", result.stderr)
