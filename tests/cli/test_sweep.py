"""sweep: the figures of the small-world study, and verdicts that agree with the eigenvalues."""
import csv
import io
import os
from xml.etree import ElementTree

from support import BUILD, ERROR, PROVED, REFUTED, ROOT, Case


class Sweep(Case):
    def rows(self, *options):
        done = self.gammacert("sweep", "small-world", "--csv", "-", *options, expect=0)
        return list(csv.DictReader(io.StringIO(done.stdout)))

    def test_mean_largest_eigenvalues_at_100_neurons(self):
        rows = self.rows("--neurons", 100, "--p", "0,0.1,1", "--samples", 40)
        for p, expected in ("0", 2.53), ("0.1", 7.27), ("1", 49.67):
            values = [float(row["largest_eigenvalue"]) for row in rows if row["p"] == p]
            self.assertAlmostEqual(sum(values) / 40, expected, delta=0.02 * expected)

    def test_the_formula_promises_too_much_and_each_row_can_be_made_again(self):
        rows = self.rows("--neurons", "20,50", "--p", "0.13,0.39")
        for row in rows:
            self.assertEqual(row["verdict"],
                             "proved" if float(row["largest_eigenvalue"]) < 5 else "refuted")
        edge = [row for row in rows if row["formula"] == "4.925"]
        self.assertGreater(sum(row["verdict"] == "refuted" for row in edge), len(edge) / 2)
        for row in edge[:6]:
            self.gammacert("generate", "small-world", "--neurons", row["neurons"], "--p", row["p"],
                           "--seed", row["seed"], "-o", "w.mtx", expect=0)
            self.gammacert("certify", "w.mtx", "--leak", 5,
                           expect=PROVED if row["verdict"] == "proved" else REFUTED)

    def test_the_figures_are_drawn_for_any_grid(self):
        for neurons, p in ("5", "0"), ("5,6,9,20,21,40", "0,0.01,0.02,0.5,0.9,1"):
            self.rows("--neurons", neurons, "--p", p, "--samples", 2, "--plot", "f.svg")
            self.assertNotRegex((self.folder / "f.svg").read_text(), "nan|inf")
            text = list(ElementTree.parse(self.folder / "f.svg").getroot().itertext())
            for words in ("Largest eigenvalue against p", "Largest eigenvalue against N",
                          "The stable zone", "0.5[4 + (N − 5)p]"):
                self.assertIn(words, text)

    def test_the_example_reproduces_the_study(self):
        done = self.run_program(ROOT / "examples/small-world/study.sh", expect=0,
                                env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})
        self.assertIn(" 0 undecided", done.stdout)
        self.assertEqual(sorted(os.listdir(self.folder)), ["study.csv", "study.svg"])

    def test_bad_grids_are_refused(self):
        for words in "--neurons 4", "--p 0.2,0.1", "--p 2", "--neurons 1e6", "--leak 0":
            self.gammacert("sweep", "small-world", *words.split(), "--csv", "t", expect=ERROR)
            self.assertFalse((self.folder / "t").exists())
