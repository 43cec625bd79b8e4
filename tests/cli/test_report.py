"""report: one page that stands alone, and only for a certificate that verifies."""
import html.parser
import shlex
import shutil
import subprocess
import unittest

from support import ERROR, PROVED, REFUTED, REJECTED, ROOT, SANITIZED, Case

RING = [[0, 10], [-0.1, 0]]
TAGS = set("html meta style title section h1 h2 span p div b pre "
           "svg rect g text tspan path".split())


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(source)
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append(data)


class Report(Case):
    def page(self, weights, *options, verdict=PROVED, name="net.cert", command="certify"):
        self.gammacert(command, weights, *options, "-o", name, expect=verdict)
        return self.page_of(name, verdict)

    def page_of(self, name, verdict):
        self.gammacert("report", name, "-o", "r.html", expect=verdict)
        source = (self.folder / "r.html").read_text()
        page = Page(source)
        self.assertLessEqual(set(page.tags), TAGS)
        self.assertFalse({a for a in page.attributes if a in ("src", "href") or a.startswith("on")})
        self.assertNotRegex(source, r"url\(|\bnan\b|\binf\b")
        return page

    def test_a_proof_shows_its_theorem_multiplier_and_bound(self):
        page = self.page(self.matrix(RING), "--rate", 0.3)
        for words in ("P1 at rate 0.3 holds", "continuous time", "The multiplier Γ",
                      "globally exponentially stable",
                      "The eigenvalues of W", "gammacert-verify net.cert", "checked exactly",
                      "floating point, not proved"):
            self.assertIn(words, page.text)
        self.assertTrue("proved bound" in page.texts or "has no simulator" in page.text)

    def test_every_kind_of_certificate_has_a_page(self):
        path = self.matrix([[-0.5, 0.25], [0.25, -0.25]])
        for words in ("--model discrete", "--model lotka-volterra", "--activation gelu",
                      "--condition D2", "--condition D5", "--alpha 1", "--tolerance 1%",
                      "--activation sat --model bsb", "--activation sat --condition H",
                      "--activation sat --condition H1", "--activation sat --condition convergence",
                      "--gain 1e-400"):
            self.assertIn("holds for this", self.page(path, *words.split()).text)

    def test_an_instability_is_named_and_a_refuted_condition_is_not(self):
        for weights, model, words in (([[2]], "static", "A fold"), ([[-2]], "discrete", "A flip"),
                                      ([[0, -2], [2, 0]], "discrete", "It may oscillate")):
            call = self.matrix(weights), "--model", model, "--activation", "tanh"
            text = self.page(*call, verdict=REFUTED, command="decide").text
            self.assertIn("not stable: for some constant input", text)
            self.assertIn(words, text)
            self.assertNotIn("does not make the network unstable", text)
            text = self.page(*call, verdict=REFUTED).text
            self.assertIn("does not make the network unstable", text)
            self.assertNotIn("How it fails", text)

    def test_equilibria_are_drawn_with_the_trajectories(self):
        page = self.page(self.matrix([[0, -2], [-2, 0]]), "--activation", "tanh", "--input", 0.1,
                         command="equilibria")
        self.assertEqual((page.texts.count("stable"), page.texts.count("unstable")), (2, 1))
        drawn = {"Trajectories and equilibria", "proved stable", "proved unstable"}
        self.assertTrue(drawn <= set(page.texts) or "has no simulator" in page.text)

    def test_each_frozen_certificate_of_version_2_has_a_page(self):
        for folder, verdict in ("proved", PROVED), ("refuted", REFUTED):
            for path in sorted((ROOT / "tests" / "frozen" / "v2" / folder).iterdir()):
                with self.subTest(path.name):
                    self.assertIn("Theorem", self.page_of(path, verdict).text)

    def test_labels_and_file_names_stay_text(self):
        label, name = "<script>&amp;", "it's <i> $x.cert"
        path = self.write("w.csv", f",{label},b\n{label},2,0\nb,1,0\n")
        page = self.page(path, verdict=REFUTED, name=name)
        self.assertEqual(page.texts[page.texts.index("neurons") + 1], label)
        command = next(text for text in page.texts if text.startswith("gammacert-verify"))
        self.assertEqual(shlex.split(command), ["gammacert-verify", name])

    def test_no_page_without_a_valid_certificate(self):
        self.gammacert("certify", self.matrix(RING), "-o", "c", expect=PROVED)
        self.write("false", (self.folder / "c").read_text().replace("-0.1", "0.2"))
        kept = self.write("r.html", "earlier")
        for name, code in ("false", REJECTED), ("w.csv", ERROR):
            self.gammacert("report", name, "-o", kept, expect=code)
            self.assertEqual(kept.read_text(), "earlier")
            self.assertEqual(self.gammacert("report", name, expect=code).stdout, "")

    def test_the_page_stays_small(self):
        n = 5000 if SANITIZED else 100000
        self.gammacert("generate", "small-world", "--neurons", n, "--p", 1 / n, "-o", "w.mtx",
                       expect=0)
        self.page("w.mtx", "--leak", 20)
        self.assertLess((self.folder / "r.html").stat().st_size, 300000)

    @unittest.skipUnless(shutil.which("chromium"), "chromium is not on PATH")
    def test_a_browser_sees_the_same_page(self):
        page = self.page(self.matrix(RING), "--rate", 0.3)
        done = subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-gpu",
                               "--disable-background-networking", "--disable-component-update",
                               f"--user-data-dir={self.folder / 'profile'}", "--dump-dom",
                               (self.folder / "r.html").as_uri()],
                              capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual([tag for tag in Page(done.stdout).tags if tag not in ("head", "body")],
                         page.tags)
