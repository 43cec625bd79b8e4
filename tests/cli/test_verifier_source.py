"""verify/ stands alone, as does its kernel; it has no floating point, and the stated length."""
import re
import shutil

from support import ERROR, PROVED, REFUTED, REJECTED, ROOT, Case
from verifier_false_cases import FORBIDDEN_CLAIMS, INVALID_PROOFS
from verifier_support import network
from verifier_true_cases import FAILS, GAMMA_FAILS, HOLDS, MILD

OTHER_CLAIM = re.compile(
    r"^(claim (?!(C4|C5|P1|P3) (holds|fails)$)|every-gain|rate|constant|tolerance|via|shift|cycle"
    r"|symmetrizer|multiplier|reserve|spread|floor)", re.MULTILINE)


class TrustedSource(Case):
    def build(self, *left_out):
        if not shutil.which("cc"):
            self.skipTest("there is no cc")
        copy = shutil.copytree(ROOT / "verify", self.folder / "alone",
                               ignore=shutil.ignore_patterns(*left_out))
        self.run_program("sh", "-c", "cc *.c -lgmp", cwd=copy, expect=0)
        return copy / "a.out"

    def test_it_builds_alone(self):
        self.run_program(self.build(), "-", input=HOLDS["discrete"], expect=PROVED)

    def test_the_kernel_decides_its_four_conditions_and_nothing_else(self):
        kernel, decided = self.build("claim_*"), set()
        false = [text for text, _ in INVALID_PROOFS.values()]
        forbidden = [text for text, _ in FORBIDDEN_CLAIMS.values()]
        for texts, code in ((HOLDS.values(), PROVED), (FAILS.values(), REFUTED), (false, REJECTED),
                            (GAMMA_FAILS.values(), ERROR), (forbidden, ERROR)):
            for text in texts:
                done = self.run_program(kernel, "-", input=text,
                                        expect=ERROR if OTHER_CLAIM.search(text) else code)
                if done.returncode <= REFUTED:
                    decided.add(re.search("^claim (.*)", text, re.MULTILINE)[1])
        self.assertEqual(decided, {f"{name} {outcome}" for name in ("C4", "C5", "P1", "P3")
                                   for outcome in ("holds", "fails")})
        path, other = self.write("c.cert", HOLDS["exact"]), self.write("n.txt", network(MILD))
        self.run_program(kernel, path, "--network", path, "--condition", "C4", expect=PROVED)
        self.run_program(kernel, path, "--network", other, expect=REJECTED)
        self.run_program(kernel, path, "--rate", "0.1", expect=ERROR)

    def test_only_one_file_looks_inside_a_number(self):
        seeing = {path.name for folder in ("verify", "formats", "certify")
                  for path in (ROOT / folder).rglob("*.[ch]")
                  if re.search(r"(\.|->)hidden\b|\bFIELDS\(", path.read_text(encoding="utf-8"))}
        self.assertEqual(seeing, {"number.c"})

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
        stated = {name: int(count.replace(",", "")) for name, count
                  in re.findall(r"^\| `([\w.\[\]]+)` \| ([\d,]+) \|", page, re.MULTILINE)}
        counted = {name: sum(len(path.read_text(encoding="utf-8").splitlines())
                             for path in (ROOT / "verify").glob(name)) for name in stated}
        listed = [path for name in stated for path in (ROOT / "verify").glob(name)]
        self.assertCountEqual(listed, (ROOT / "verify").glob("*.[ch]"))
        for name, count in counted.items():
            self.assertAlmostEqual(stated[name], count, delta=10 + count / 20, msg=name)
        kernel = sum(count for name, count in counted.items() if not name.startswith("claim_"))
        total = re.search(r"The kernel has ([\d,]+) lines", page)[1].replace(",", "")
        self.assertAlmostEqual(int(total), kernel, delta=kernel / 40)
