"""Real files from other projects, against what NumPy, SciPy and h5py read in them."""
import json
from fractions import Fraction

import test_input
from support import ERROR, SHARED, require_shared

DATA = SHARED / "data"


def setUpModule():
    require_shared()


class Samples(test_input.ImportCase):
    def test_networks_have_their_size(self):
        for name, facts in json.loads((DATA / "expected.json").read_text()).items():
            with self.subTest(name):
                key = ["--key", facts["key"]] if "key" in facts else []
                done = self.gammacert("import", DATA / name, *key, expect=0)
                n = facts["neurons"]
                self.assertIn(f"{n} x {n}, {facts['nonzeros']} nonzeros", done.stderr)

    def check(self, name, facts, *key):
        shape = facts.get("shape", [])
        square = len(shape) == 2 and shape[0] == shape[1] > 0
        if square and "values" in facts and not name.endswith(".bz2"):
            rows = self.imported(DATA / name, *key)
            if ".mtx" in name:  # the reference values are rounded
                rows = [[float(x) for x in row] for row in rows]
            self.assertEqual(rows, [[Fraction(x) for x in row] for row in facts["values"]])
        else:
            done = self.gammacert("import", DATA / name, *key, expect=ERROR)
            self.assertRegex(done.stderr.replace(name, ""),
                             "bzip2" if name.endswith(".bz2") else
                             "complex" if square else "not (a )?square|complex|empty|does not hold")

    def test_formats_give_their_values_or_a_reason(self):
        for name, facts in json.loads((DATA / "formats" / "expected.json").read_text()).items():
            members = facts.get("variables") or facts.get("members")
            for key, member in (members or {None: facts}).items():
                with self.subTest(name, key=key):
                    self.check(name, member, *(["--key", key] if key else []))
