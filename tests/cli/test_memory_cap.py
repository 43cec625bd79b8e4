"""Under `ulimit -v` or `-d`, every run ends in a verdict or as undecided, with its line of JSON."""
import json
import os
import resource
import subprocess
import unittest

from support import Case, GAMMACERT, PROVED, ROOT, SANITIZED, UNDECIDED

KB, MB = 1 << 10, 1 << 20
CAPS = resource.RLIMIT_AS, resource.RLIMIT_DATA
NOT_LOADED = 127
ALL_CORES = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}


def setUpModule():
    if SANITIZED:
        raise unittest.SkipTest("the address sanitizer cannot run under a memory cap")


def least_cap(works, low, high):
    """Bisects to within a page."""
    while high - low > 4 * KB:
        middle = (low + high) // 2
        low, high = (low, middle) if works(middle) else (middle, high)
    return high


class MemoryCap(Case):
    def setUp(self):
        super().setUp()
        self.generate("w.mtx", "--neurons", 30, "--radius", 0.8)

    def generate(self, name, *options):
        self.gammacert("generate", "random", *options, "-o", name, expect=0)

    def capped(self, kind, size, *words):
        return subprocess.run([GAMMACERT, *map(str, words), "--json"], cwd=self.folder, text=True,
                              capture_output=True, timeout=120, env=ALL_CORES,
                              preexec_fn=lambda: resource.setrlimit(kind, (size, size)))

    def settles(self, kind, size, *words, inputs=1):
        """Whether the run succeeds. If not, it must have run out of memory in good order."""
        done = self.capped(kind, size, *words)
        where = f"cap {kind} of {size // KB} KB, {words}: {done.stdout[:500]} {done.stderr}"
        self.assertIn(done.returncode, (PROVED, UNDECIDED), where)
        lines = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(len(lines), inputs, where)
        if done.returncode == UNDECIDED:
            self.assertIn("undecided", [line["verdict"] for line in lines], where)
            self.assertIn("memory", done.stdout, where)
        self.assertEqual(list(self.folder.glob("**/.gammacert*")), [], where)
        return done.returncode == PROVED

    def least_to_load(self, kind):
        """Below the lower end, the kernel itself cannot map the program."""
        return least_cap(lambda size: self.capped(kind, size).returncode != NOT_LOADED,
                         2 * MB if kind == resource.RLIMIT_AS else 256 * KB, 400 * MB)

    def least_to_start(self, kind):
        """Some versions of OpenBLAS reserve a buffer before the command line is read."""
        return least_cap(lambda size: '"file"' in self.capped(kind, size, "show", "absent").stdout,
                         256 * KB, 400 * MB)

    def sweep(self, kind, *words, **options):
        """Coarsely up to the first success, and finely just below, where each allocation fails."""
        def works(size):
            return self.settles(kind, size, *words, **options)
        low = self.least_to_start(kind) + MB
        enough = least_cap(works, low, 512 * MB)
        self.assertTrue(works(enough + MB) and not works(low))
        for size in range(enough - 16 * KB, max(enough - 4 * MB, low), -200 * KB):
            works(size)

    def test_the_least_caps_at_which_the_program_loads(self):
        for kind in CAPS:
            low = self.least_to_load(kind)
            for size in [*range(low + 8 * KB, low + 300 * KB, 12 * KB), low + 100 * MB]:
                self.assertFalse(self.settles(kind, size, "certify", "w.mtx", "--solver", "csdp"))

    def test_the_line_before_the_input_is_known_fits_the_schema(self):
        kind = resource.RLIMIT_AS
        early, late = (json.loads(self.capped(kind, size, "certify", "w.mtx").stdout)
                       for size in (self.least_to_load(kind), self.least_to_start(kind) + MB))
        schema = json.loads((ROOT / "docs/result.schema.json").read_text())
        self.assertLessEqual(set(schema["required"]), set(early))
        self.assertEqual({**late, **early, "file": "w.mtx"}, late)

    def test_the_semidefinite_program(self):
        self.generate("mid.mtx", "--neurons", 100, "--radius", 0.6)
        for kind in CAPS:
            self.sweep(kind, "certify", "mid.mtx", "--solver", "csdp", "--threads", 2, "-o", "c")

    def test_a_sparse_network(self):
        self.generate("sparse.mtx", "--neurons", 5000, "--p", 0.0008, "--radius", 0.3)
        self.sweep(resource.RLIMIT_AS, "certify", "sparse.mtx")

    def test_a_batch_has_a_line_for_each_input(self):
        self.sweep(resource.RLIMIT_AS, "certify", "w.mtx", "w.mtx", "w.mtx", inputs=3)

    def test_the_other_commands(self):
        self.gammacert("certify", "w.mtx", "-o", "w.cert", expect=PROVED)
        self.matrix([[0, 0, -1], [4, 0, 0], [0, 1.5, 0]])
        for words in ["margin", "w.csv"], ["conditions", "w.csv"], ["verify", "w.cert"]:
            self.sweep(resource.RLIMIT_DATA, *words)

    def test_threads_are_limited_to_those_that_fit(self):
        self.generate("mid.mtx", "--neurons", 200, "--radius", 0.6)
        for size in 400 * MB, 1000 * MB:
            for threads in [], ["--threads", 64]:
                self.assertTrue(self.settles(resource.RLIMIT_AS, size, "certify", "mid.mtx",
                                             *threads))

    def test_a_preloaded_allocator_is_still_the_one_that_runs(self):
        """glibc's checking allocator aborts when it frees what another has allocated."""
        checking = {"LD_PRELOAD": "libc_malloc_debug.so.0", "MALLOC_CHECK_": "3"}
        self.gammacert("certify", "w.mtx", env={**os.environ, **checking}, expect=PROVED)
