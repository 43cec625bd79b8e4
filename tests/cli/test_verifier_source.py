"""verify/ stands alone, has no floating point, and is as long as docs/trust.md says."""
import re
import shutil

from support import Case, PROVED, ROOT
from verifier_true_cases import HOLDS


class TrustedSource(Case):
    def test_it_builds_alone(self):
        if not shutil.which("cc"):
            self.skipTest("there is no cc")
        copy = shutil.copytree(ROOT / "verify", self.folder / "alone")
        self.run_program("sh", "-c", "cc *.c -lgmp", cwd=copy, expect=0)
        self.run_program(copy / "a.out", "-", input=HOLDS["rounded, banded"], expect=PROVED)

    def test_no_floating_point(self):
        sources = list((ROOT / "verify").glob("*.[ch]"))
        self.assertGreater(len(sources), 10)
        for path in sources:
            text = path.read_text(encoding="utf-8")
            self.assertNotRegex(text, r"\b(float|double|strto[fd]|atof|math\.h|mp[zq]_[gs]et_d)\b")
            code = re.sub(r'/\*.*?\*/|"(\\.|[^"\\])*"', "", text, flags=re.DOTALL)
            self.assertNotRegex(code, r"\b\d+(\.|[eE][-+]?\d)|\W\.\d", path.name)

    def test_the_stated_lengths(self):
        page = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")
        figures = re.findall(r"\| ([\d,]+) \| `(cat [^`]+)` \|", page)
        self.assertEqual(len(figures), 3)
        for stated, command in figures:
            counted = self.run_program("bash", "-o", "pipefail", "-c", command.replace("\\|", "|"),
                                       cwd=ROOT, expect=0).stdout
            self.assertAlmostEqual(int(stated.replace(",", "")) / int(counted), 1, delta=0.05)
