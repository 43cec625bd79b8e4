"""Real files from other projects, against what NumPy, SciPy and h5py read in them."""
import json
from fractions import Fraction

import test_input
import test_input_text
from support import ERROR, SHARED, require_shared

DATA = SHARED / "data"
CASES = SHARED / "cases" / "files"


def setUpModule():
    require_shared()


class KnownCases(test_input_text.NetworkCase):
    def test_each_file_is_read_rightly_or_refused_with_its_cause(self):
        for case in json.loads((CASES / "expected.json").read_text()):
            with self.subTest(case["file"], options=case["options"]):
                labels, result = self.network(CASES / case["file"], *case["options"])
                if labels is None:
                    self.assertNotEqual(case["must"], "read", result)
                    self.assertIn(case.get("message_has", ""), result.replace(case["file"], ""))
                    continue
                self.assertNotEqual(case["must"], "refuse")
                self.assertCountEqual(labels, case["labels"] or labels)
                order = [*map(labels.index, case["labels"] or [])] or range(len(result))
                self.assertEqual([[result[i][j] for j in order] for i in order],
                                 [[Fraction(str(x)) for x in row] for row in case["matrix"]])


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
