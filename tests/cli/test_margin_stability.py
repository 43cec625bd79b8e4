"""`margin --of stability`: both ends verified, closed forms, and no gain proved both ways."""
from fractions import Fraction as Q
import math
import random

import numpy as np

from claims_support import chain, listed, negative_ring, random_matrix
from margin_support import Margins
from support import PROVED, REFUTED, UNDECIDED

CONTINUOUS, DISCRETE = "P1 circle popov", "contraction circle zames-falb"
CLASSES = [("", CONTINUOUS), ("--activation relu --model static --tau 2", CONTINUOUS),
           ("--activation gelu", "contraction circle popov"),
           ("--activation leaky-relu:0.2 --model discrete", DISCRETE),
           ("--model discrete --activation tanh --leak 0.5", DISCRETE),
           ("--model discrete-field --activation sat", DISCRETE),
           ("--delayed all --delays common", "delay-any delay-per-neuron delay-common")]


class Stability(Margins):
    def stability(self, W, options="", expect=PROVED):
        return self.margin(W, "--of stability " + options, expect)

    def system(self, **arrays):
        np.savez(self.folder / "system.npz", **{k: np.array(v, float) for k, v in arrays.items()})
        return self.folder / "system.npz"

    def test_tight_tests_close_the_bracket(self):
        for W, options, critical in (("1 2; 3 4", "--activation tanh", 2 / (5 + math.sqrt(33))),
                                     (negative_ring(4), "", math.sqrt(2)),
                                     (negative_ring(3), "--model static --activation relu", 2),
                                     ("-1", "--model discrete --leak 0.5", 3),
                                     ("0.5", "--model discrete-field --activation logistic", 8),
                                     ("0 0.5; 0.5 0", "--delayed all", 2),
                                     ("0 0.5; 0.5 0", "--delayed all --delays common", 2),
                                     ("0.5", "--require contraction", 2)):
            with self.subTest(W=W, options=options):
                self.assert_brackets(W, "--of stability " + options, critical, 1e-4)

    def test_a_full_matrix_raises_the_lower_end(self):
        self.assertLess(Q(self.margin("1 1; -1 0", "--model discrete")["upper"]), Q("0.62"))
        self.assert_brackets("1 1; -1 0", "--model discrete --of stability", 1, 1e-4)
        result = self.stability("1 1; -1 0", "--model discrete --require echo-state")
        self.assertEqual(result["lower_by"], "circle")

    def test_narrower_delays_allow_more_gain(self):
        lower = [Q(self.stability("0.5 0.5; -0.5 0.5", "--delayed all --delays " + kind)["lower"])
                 for kind in ("any", "per-neuron", "common")]
        self.assertAlmostEqual(lower[0], 1, 3)
        self.assertTrue(Q("1.3") < lower[1] < lower[2] * Q("1.001"), lower)

    def test_a_lure_system(self):
        system = self.system(A=[[-1, 0, 0], [1, -1, 0], [0, 1, -1]], B=[[-1], [0], [0]],
                             C=[[0, 0, 1]])
        self.assert_brackets(system, "--of stability --model lure", 8, 1e-3)

    def test_without_a_proof_of_instability_the_lower_end_stands_alone(self):
        feedthrough = self.system(A=[[0.5]], B=[[0.25]], C=[[1]], D=[[0.5]])
        for W, options in ((feedthrough, "--model discrete-lure"),
                           ("0 1; 1 0", "--activation projection")):
            result = self.stability(W, options)
            self.assertAlmostEqual(Q(result["lower"]), 1, 3)
            self.assertIsNone(result["upper"])

    def test_a_system_that_needs_its_feedback_has_no_lower_end(self):
        """Slopes from 2 to 4 stabilise x' = x - f, but no smaller gain is covered."""
        system = self.system(A=[[1]], B=[[-4]], C=[[1]])
        result = self.stability(system, "--model lure --activation leaky-relu:0.5", REFUTED)
        self.assertEqual((result["as_given"], result["lower"]), ("proved", None))
        self.assertLess(Q(result["upper"]), Q(1, 2))
        self.margin(system, "--model lure --activation leaky-relu:0.5 --condition circle",
                    UNDECIDED)

    def test_every_gain(self):
        for W, options in (("0 10; -0.1 0", ""), (chain(3, 7), "--model discrete"),
                           (chain(3, 7), "--delayed all --delays common")):
            self.assertTrue(self.stability(W, options)["unbounded"])

    def test_the_verdict_as_given_is_that_of_decide(self):
        for W, given, words in (("0.5", "proved", "is stable"),
                                ("2", "refuted", "is not stable for some input")):
            result = self.stability(W, "--activation tanh")
            self.assertEqual((result["of"], result["as_given"]), ("stability", given))
            self.assertIn(words, result["message"].split(";")[0])
            self.assertEqual(bool(result["conclusions"]), given == "proved")

    def test_refusals_say_why(self):
        for options, reason in (("--of stability --input 1", "every input"),
                                ("--of stability --condition P1", "excludes"),
                                ("--of stability --rate 0.1", "excludes"),
                                ("--of stability --model lotka-volterra", "no test concludes"),
                                ("--require contraction", "--of stability")):
            self.refused("margin", "0.5", options, reason)

    def test_no_gain_is_proved_both_ways(self):
        """Each kind of proof is also sought on the wrong side of the bracket."""
        rng = random.Random(14)
        for options, tests in CLASSES * 3:
            W = random_matrix(rng, rng.randint(2, 4), grain=100)
            with self.subTest(W=list(map(listed, W)), options=options):
                result = self.stability(W, options + " --precision 1e-3")
                lower, upper = Q(result["lower"]), result["upper"]
                for share in (1, Q(rng.randint(1, 99), 100)):
                    below = self.stability(W, f"{options} --gain {lower * share} --precision 1")
                    self.assertNotEqual(below["as_given"], "refuted")
                    self.assertGreater(Q(below["upper"] or 2), 1)
                for test in tests.split() if upper else ():
                    self.gammacert("certify", "w.txt", *options.split(), "--gain", upper,
                                   "--condition", test, expect=(REFUTED, UNDECIDED))
