"""Outside cases with known answers: hard networks, claimed multipliers, published matrices."""
import json
import unittest
from fractions import Fraction

from support import PROVED, REFUTED, REJECTED, SHARED, Case, require_shared


def setUpModule():
    require_shared()


def load(name):
    return json.loads((SHARED / name).read_text())


class SharedCases(Case):
    def decide(self, expect, *arguments):
        for solver in ("auto", "csdp"):
            self.gammacert("certify", *arguments, "--solver", solver, "-o", "c.cert", expect=expect)
            self.verifier("c.cert", expect=expect)

    def test_each_hard_network_gets_its_truth(self):
        for case in load("cases/hard.json"):
            with self.subTest(case["name"]):
                self.decide(PROVED if case["truth"] == "exists" else REFUTED,
                            self.matrix(case["W"]), "--gain", ",".join(case["L"]))

    def test_each_claimed_gamma_gets_its_answer(self):
        claims = [case for case in load("cases/hard.json") if "claimed_gamma" in case]
        self.assertTrue(claims)
        for case in claims:
            with self.subTest(case["name"]):
                expect = PROVED if case["claimed_gamma_is_proof"] else REJECTED
                self.gammacert("check", self.matrix(case["W"]), "--gain", ",".join(case["L"]),
                               "--gamma", ",".join(case["claimed_gamma"]), "-o", "c.cert",
                               expect=expect)
                self.verifier("c.cert", expect=expect)

    def test_published_matrices_get_their_checked_answer(self):
        for case in load("cases/literature.json"):
            with self.subTest(case["name"]):
                w = [[Fraction(x) + (i == j) for j, x in enumerate(row)]
                     for i, row in enumerate(case["M"])]
                self.decide(PROVED if case["checked"]["diagonally_stable"] else REFUTED,
                            self.matrix(w))

    def test_a_gamma_that_runs_off_is_decided_on_both_sides(self):
        name = "suitesparse/bfwa62.mtx"
        path = SHARED / "data" / name
        low, high = (Fraction(str(x)) for x in load("data/expected.json")[name]["critical_gain"])
        result = self.json("margin", path, expect=PROVED)
        lower, upper = Fraction(result["lower"]), Fraction(result["upper"])
        self.assertTrue(low <= upper <= lower * Fraction("1.000001") and lower <= high, result)
        for gain in (low, lower):
            self.decide(PROVED, path, "--gain", gain)
        for gain in (upper, (upper + high) / 2, high):
            self.decide(REFUTED, path, "--gain", gain)


if __name__ == "__main__":
    unittest.main()
