"""What the command-line tests share: the built programs, a scratch folder, outside data."""
import json
import os
import pathlib
import subprocess
import tempfile
import time
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("GAMMACERT_BUILD", ROOT / "build"))
GAMMACERT = BUILD / "gammacert"
VERIFIER = BUILD / "gammacert-verify"
SANITIZED = os.environ.get("GAMMACERT_SANITIZE", "OFF").upper() in ("ON", "1", "TRUE")
SHARED = ROOT.parent / "shared"
PROVED, REFUTED, ERROR, UNDECIDED, REJECTED = range(5)

# A sanitizer's report must not be mistaken for exit code 1, "refuted".
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=99"


def require_shared():
    """For setUpModule: CTest then lists the whole module as skipped."""
    if not SHARED.is_dir():
        raise unittest.SkipTest("the outside test data is absent")


def wait_until(found):
    """Polls until the function returns something true, and returns that."""
    for _ in range(30000):
        if result := found():
            return result
        time.sleep(0.002)
    raise AssertionError("the awaited event did not come")


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def matrix(self, rows, name="w.csv"):
        return self.write(name, "".join(",".join(map(str, row)) + "\n" for row in rows))

    def run_program(self, *command, expect=None, **options):
        """Runs in the scratch folder. `expect` is an exit code or a tuple of them."""
        options.setdefault("cwd", self.folder)
        options.setdefault("timeout", 600)
        done = subprocess.run([str(word) for word in command], capture_output=True,
                              encoding="utf-8", errors="replace", **options)
        done.output = done.stdout + done.stderr
        allowed = range(5) if expect is None else expect if type(expect) is tuple else (expect,)
        self.assertIn(done.returncode, allowed, f"{command}\n{done.output[-3000:]}")
        return done

    def gammacert(self, *arguments, **options):
        return self.run_program(GAMMACERT, *arguments, **options)

    def verifier(self, *arguments, **options):
        return self.run_program(VERIFIER, *arguments, **options)

    def help_texts(self):
        """The --help of each command that the program lists."""
        listed = self.gammacert("--help", expect=0).stdout.split("Commands:\n")[1].split("\n\n")[0]
        names = [line.split()[0] for line in listed.splitlines()]
        return {name: self.gammacert(name, "--help", expect=0).stdout for name in names}

    def json(self, *arguments, **options):
        return json.loads(self.gammacert(*arguments, "--json", **options).stdout)
