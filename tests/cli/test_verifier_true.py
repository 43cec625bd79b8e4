"""Both verifiers accept a true certificate of every kind."""
import sys

from support import ERROR, PROVED, REFUTED, REJECTED, ROOT, UNDECIDED
from verifier_support import BothVerifiers, TESTS, certificate
from verifier_true_cases import FAILS, GAMMA_FAILS, HOLDS, ONE


class TrueCertificates(BothVerifiers):
    def assert_valid(self, cases, code, *options):
        for name, text in cases.items():
            with self.subTest(name):
                done = self.first(text, *options, expect=code)
                self.assertTrue(done.valid, done.output)
                self.assertEqual(self.second(text), (code, True))

    def test_proofs(self):
        self.assert_valid(HOLDS, PROVED)

    def test_proofs_by_exact_elimination_alone(self):
        self.assert_valid(HOLDS, PROVED, "--exact")

    def test_refutations(self):
        self.assert_valid(FAILS, REFUTED)

    def test_counterexamples_to_a_given_multiplier(self):
        self.assert_valid(GAMMA_FAILS, REJECTED)

    def test_every_condition_has_a_proof_here(self):
        claimed = {text.split("\nclaim ")[1].split()[0] for text in HOLDS.values()}
        self.assertEqual(claimed, set(TESTS))

    def test_carriage_returns_and_tabs(self):
        text = HOLDS["labels"].replace("\n", " \r\n").replace("row ", "\trow\t ")
        self.assert_valid({"spaced": text}, PROVED)

    def test_thousands_of_neurons(self):
        n = 2000
        everyone, ones = " ".join(map(str, range(1, n + 1))), " 1" * n

        def ring(weight):
            return ";".join(f"{(i + 1) % n + 1}:{weight}" for i in range(n))

        chain = ";" + ";".join(f"{i}:10" for i in range(1, n))
        singles = ";".join(f"block exact {i}; gamma 1" for i in range(1, n + 1))
        self.assert_valid({
            "chain": certificate(chain, "P1 holds", singles),
            "ring": certificate(ring(0.99), "P1 holds",
                                f"block dominance {everyone}; gamma{ones}; u{ones}")}, PROVED)
        vector = "vector 1 " + everyone.replace(" ", ":1 ") + ":1"
        self.assert_valid({"ring": certificate(ring(1), "P1 fails", vector)}, REFUTED)


class WhatIsPrinted(BothVerifiers):
    def test_a_refutation_does_not_say_unstable(self):
        words = self.first(FAILS["diagonal"]).stdout
        self.assertRegex(words, "^refuted: P1 fails")
        self.assertNotIn("stable", words)

    def test_the_headline_names_the_whole_claim_and_the_time(self):
        for text, headline in (
                (FAILS["rate"], "refuted: P1 at rate 0.5 fails .* in continuous time"),
                (FAILS["tolerance"], "refuted: P1 with tolerance 100% fails"),
                (HOLDS["relative tolerance"], "proved: P1 with tolerance 50% holds"),
                (HOLDS["discrete"], "proved: the contraction test holds .* in discrete time"),
                (certificate("0 1; -1 0", "convergence fails", "cycle 1 2", "static sat"),
                 "refuted: the convergence test fails"),
                (certificate("1", "P1 gamma-fails; rate 0.5", "multiplier 0"),
                 "rejected: the given multiplier is no proof of P1 at rate 0.5")):
            self.assertRegex(self.first(text).stdout, "^" + headline)

    def test_a_tolerance_is_refuted_by_one_matrix(self):
        words = self.first(FAILS["tolerance"]).stdout
        self.assertIn("at least one W", words)
        self.assertNotIn("each W", words)

    def test_numbers_are_shown_as_decimals(self):
        for gain, shown in (("0x13333333333333p-54", "≈0.29999999999999999"), ("0x1p-2", "0.25"),
                            ("1/3", "1/3"), ("0." + "6" * 200, "≈0.66666666666666667"),
                            ("1e-400", "1e-400")):
            text = certificate("0", "P1 holds", ONE, f"static tanh; gain {gain}")
            self.assertIn(f"gain k = {shown};", self.first(text, expect=PROVED).stdout)

    def test_only_what_follows_is_concluded(self):
        for name, said, unsaid in (
                ("exact", "globally exponentially stable", "K e^"),
                ("rate at the cap", "for some K; this rate is at the cap", "K ="),
                ("least constant, static", "with K = 2", "for some K"),
                ("E1", "globally asymptotically stable", "exponential"),
                ("C4, declared", "at most one equilibrium", "stable"),
                ("C5, declared", "at most one equilibrium", "stable"),
                ("C4, declared", "the arguments of g_i at two equilibria", "every equilibrium"),
                ("C1", "finitely many equilibria", "converges"),
                ("convergence", "every trajectory converges", "stable"),
                ("discrete", "echo-state", "transfer"),
                ("gelu", "contract", "transfer"),
                ("gain and leak", "slope bound L = 2", "transfer"),
                ("lotka-volterra", "attracts every positive start", "exponential")):
            with self.subTest(name):
                words = self.first(HOLDS[name], expect=PROVED).stdout
                self.assertIn(said, words)
                self.assertNotIn(unsaid, words)


class SecondVerifierAsAProgram(BothVerifiers):
    def run_second(self, *arguments, **options):
        return self.run_program(sys.executable, "-B", ROOT / "tests" / "second_verifier.py",
                                *arguments, **options)

    def test_exit_codes(self):
        self.run_second(self.write("a", HOLDS["exact"]), expect=PROVED)
        self.run_second(self.write("b", FAILS["diagonal"]), expect=REFUTED)
        self.run_second("absent", expect=ERROR)
        self.assertIn("usage", self.run_second(expect=ERROR).stderr)

    def test_running_out_of_time_is_undecided(self):
        everyone = " ".join(map(str, range(1, 25)))
        slow = certificate("1:0" + ";" * 23, "H holds", "block minors " + everyone, "static sat")
        self.run_second(self.write("slow", slow), "0.05", expect=UNDECIDED)
