"""`margin` against closed forms, with both ends verified."""
from fractions import Fraction as Q
import math
import random

import numpy as np

from claims_support import chain, listed, negative_ring, random_matrix
from margin_support import Margins
from support import PROVED, REFUTED, UNDECIDED


class Gain(Margins):
    def test_nonnegative_weights_stop_at_the_inverse_spectral_radius(self):
        self.assert_brackets("1 2; 3 4", "", 2 / (5 + math.sqrt(33)))
        self.assert_brackets("0 1e40; 4e-40 0", "--activation relu --condition P3", Q(1, 2))
        self.assert_brackets("1e-30 0; 5 2e-30", "", Q(10 ** 30, 2))
        self.assert_brackets([[1] * 30] * 30, "--gain 2 --leak 3", Q(1, 20))

    def test_negative_rings_stop_at_the_secant(self):
        for n in (3, 4, 5, 6, 12, 40):
            self.assert_brackets(negative_ring(n), "", 2 if n == 3 else 1 / math.cos(math.pi / n))

    def test_precision(self):
        for precision in ("0.5", "1e-3", "1e-12"):
            self.assert_brackets(negative_ring(4), "--precision " + precision, math.sqrt(2),
                                 float(precision))

    def test_other_conditions_and_models(self):
        for W, options, critical in (("4", "--condition C4 --alpha 2", Q(1, 2)),
                                     ("0 2; -2 0", "--model discrete", Q(1, 2)),
                                     ("-1", "--model discrete --leak 0.5", 3),
                                     ("-1", "--activation silu", 10),
                                     ("1", "--activation gelu --model static", Q(1000, 1129)),
                                     ("0.25", "--model bcop --step 2 --activation sat", 2),
                                     ("1", "--rate 0.25", Q(3, 4)),
                                     ("1", "--tolerance 100%", Q(1, 2))):
            with self.subTest(options):
                self.assert_brackets(W, options, critical)

    def test_every_gain_is_proved_where_it_can_be(self):
        for W, options in (("0", ""), ("0 10; -0.1 0", ""), ("-1 1; 1 -1", ""), (chain(9, 7), ""),
                           ("-1 0 0; 5 0 3; 5 -1 0", "--condition C4"),
                           (chain(3, 7), "--model discrete"), (chain(3, 7), "--activation gelu")):
            with self.subTest(W=W, options=options):
                result = self.margin(W, options)
                self.assertEqual((result.get("unbounded"), result["upper"]), (True, None))

    def test_otherwise_the_lower_end_stands_alone(self):
        result = self.margin("0 1; -1 0", "--rate 0.1")
        self.assertEqual((result.get("unbounded"), result["upper"]), (None, None))
        self.assertGreater(Q(result["lower"]), 10 ** 6)

    def test_random_networks_get_a_closed_bracket(self):
        rng = random.Random(8)
        for options in ("", "--model discrete --leak 0.3", "--activation gelu") * 4:
            W = random_matrix(rng, rng.randint(2, 5), grain=100)
            with self.subTest(W=list(map(listed, W)), options=options):
                result = self.margin(W, options)
                if not result.get("unbounded"):
                    self.assertLessEqual(Q(result["upper"]) / Q(result["lower"]) - 1, 1e-6)

    def test_the_ends_are_about_the_scaled_network(self):
        lower = self.margin("0 4; 1 0")["lower"]
        self.gammacert("verify", "ends/lower.cert", "w.txt", "--gain", lower, expect=PROVED)

    def test_conclusions_are_only_about_the_network_as_given(self):
        for W, options, given in (("2", "", "refuted"), ("0.5", "", "proved"), ("-3", "", "proved"),
                                  ("1", "", "refuted"), ("0.9", "--rate 0.2", "refuted"),
                                  ("0.99999999999", "--precision 0.5", "proved"),
                                  ("1.00000000001", "--precision 0.5", "refuted"),
                                  ("0.9", "--tolerance 20%", "refuted")):
            with self.subTest(W=W, options=options):
                result = self.margin(W, "--activation tanh " + options)
                self.assertEqual(result["as_given"], given)
                self.assertEqual(bool(result["conclusions"]), given == "proved")
                self.assertIn("gain k = 1;", result["assumptions"][1])
                text = self.gammacert("margin", "w.txt", *options.split(), expect=PROVED).stdout
                self.assertRegex(text, "^as given: P1 [^\n]*" +
                                 ("holds" if given == "proved" else "fails"))
                for words in text, str(result):
                    self.assertEqual("stable" in words, given == "proved")

    def test_refusals_say_why(self):
        for options, reason in (("--beta 1", "monotone in the gain"),
                                ("--activation sat --condition C1", "monotone in the gain"),
                                ("--model lotka-volterra", "monotone in the gain"),
                                ("--activation gelu --of rate", "P1 and P3"),
                                ("--of rate --rate 0.1", "excludes"),
                                ("--of speed", "speed"), ("--precision 0", "positive"),
                                ("--precision 1e-20", "1e-13")):
            self.refused("margin", "0.5", options, reason)


class RateAndTolerance(Margins):
    def test_the_best_rate(self):
        self.assert_brackets("0 0.75; 0.75 0", "--of rate", Q(1, 4))
        self.assert_brackets("0.999999", "--of rate --tau 2 --model static", Q(1, 2 * 10 ** 6))
        self.assert_brackets("0.5", "--of rate --tolerance 0.25", Q(1, 4))
        self.assertIn("\nconstant ", (self.folder / "ends" / "lower.cert").read_text())

    def test_a_rate_at_the_cap_says_so(self):
        result = self.margin("0 10; -0.1 0", "--of rate --tau 1,3")
        self.assertEqual((result["lower"], result["upper"], result["at_cap"]), ("1/6", None, True))

    def test_a_network_without_gamma_has_neither(self):
        for quantity in ("rate", "tolerance"):
            self.assertIsNone(self.margin("0 2; 2 0", "--of " + quantity, REFUTED)["lower"])

    def test_the_largest_tolerance_of_each_kind(self):
        self.write("bounds.txt", "[0 1; 0 0]")
        for options, critical in (("", Q(1, 4)), ("--tolerance 1%", 1), ("--keep-zeros", Q(1, 2)),
                                  ("--tolerance bounds.txt", Q(3, 2)), ("--rate 0.1", Q(1, 5))):
            with self.subTest(options):
                self.assert_brackets("0 0.5; 0.5 0", "--of tolerance " + options, critical)

    def test_a_gap_between_the_ends_is_stated(self):
        result = self.margin("0 10; -10 0", "--of tolerance --tolerance 1%")
        self.assertAlmostEqual(float(Q(result["lower"])), 0.1, 6)
        self.assertIn("undecided", result["message"])

    def test_a_large_sparse_network_gets_both_ends_by_cheap_methods(self):
        result = self.json("margin", self.weights(negative_ring(400, Q(1, 2))), "--of", "tolerance",
                           "--tolerance", "1%", expect=PROVED)
        self.assertTrue(0.9999 < Q(result["lower"]) < Q(result["upper"]), result["message"])

    def test_certify_proves_no_more_than_the_lower_end(self):
        rng = random.Random(9)
        for n in (3, 5, 8):
            W = random_matrix(rng, n, Q(2, n), grain=100)
            lower = Q(self.margin(W, "--of tolerance --gain 0.7")["lower"])
            self.certify(W, f"--gain 0.7 --tolerance {lower * Q('0.9999')}")
            self.certify(W, f"--gain 0.7 --tolerance {lower * Q('1.00001')}", (REFUTED, 3))


class Larger(Margins):
    """From these sizes on, the ends come from an estimate and not from bisection."""

    def confirm_by_second(self, path, code):
        """These are too large for it."""

    def saved(self, W):
        np.save(self.folder / "w.npy", W)
        return self.folder / "w.npy"

    def gaussian(self, n, seed=1):
        return np.random.default_rng(seed).normal(scale=n ** -0.5, size=(n, n))

    def test_every_diagonal_test_gets_a_closed_bracket(self):
        W = self.gaussian(40)
        W[np.abs(W) < 0.15] = 0
        for options in ("", "--model discrete --leak 0.4", "--activation gelu",
                        "--activation silu --model static", "--delayed all",
                        "--delayed all --delays per-neuron --delay-slope 0.75",
                        "--model discrete-field --leak 0.5 --of rate --gain 0.3"):
            with self.subTest(options):
                result = self.margin(self.saved(W), options)
                self.assertLessEqual(Q(result["upper"]) / Q(result["lower"]) - 1, 1e-6)

    def test_continuation_ends_where_there_is_no_limit_or_no_rate(self):
        self.assertTrue(self.margin(chain(40, 3), "--activation gelu")["unbounded"])
        self.margin(self.saved(self.gaussian(40)), "--model discrete --of rate --gain 2", REFUTED)

    def test_one_neuron_can_set_the_margin(self):
        W = self.gaussian(60)
        W = W - W.T + np.diag(np.linspace(-1, 0.5, 60))
        self.assert_brackets(self.saved(W), "", 2)

    def test_a_large_dense_matrix_with_a_planted_limit(self):
        """The form of W is diagonal in this basis, and its top vector is an eigenvector of W."""
        basis, skew = np.linalg.qr(self.gaussian(600))[0], self.gaussian(600, 2)
        skew[0] = skew[:, 0] = 0
        W = basis @ (skew - skew.T + np.diag(np.linspace(0.8, -1, 600))) @ basis.T
        scale = np.linspace(1, 3, 600)
        self.assert_brackets(self.saved(W * scale / scale[:, None]), "", 1.25)

    def test_an_orthogonal_matrix_has_a_witness_of_full_rank(self):
        W = np.linalg.qr(self.gaussian(50))[0]
        self.assert_brackets(self.saved(W * 0.7), "--model discrete", 1 / 0.7)

    def test_a_coarse_bracket_does_not_wait_for_a_network_on_the_boundary(self):
        W = self.saved(np.linalg.qr(self.gaussian(100))[0])
        result = self.margin(W, "--model discrete --precision 1e-2")
        self.assertTrue(Q("0.99") < Q(result["lower"]) < 1 < Q(result["upper"]) < Q("1.01"))
        self.assertEqual(result["as_given"], "undecided")

    def test_too_large_to_factor_is_no_weaker_than_certify(self):
        rng = np.random.default_rng(2)
        W = self.saved(rng.normal(size=(600, 600)) * (rng.random((600, 600)) < 0.01))
        for options in ("--max-work 1e7", "--max-work 2e7 --model discrete"):
            options += " --max-memory 10"
            with self.subTest(options):
                result = self.margin(W, options)
                lower, upper = Q(result["lower"]), Q(result["upper"])
                self.assertIn("between them it is undecided", result["message"])
                for gain in (lower * Q("1.001"), upper * Q("0.99")):
                    self.gammacert("certify", W, *options.split(), "--gain", gain, expect=UNDECIDED)

    def test_a_large_sparse_tolerance_is_no_weaker_than_certify(self):
        rng = np.random.default_rng(3)
        W = self.saved(rng.normal(size=(310, 310)) * (rng.random((310, 310)) < 0.03))
        result = self.margin(W, "--of tolerance --tolerance 1% --gain 0.2")
        for share in (Q(result["lower"]) * Q("1.005"), Q(result["upper"]) * Q("0.95")):
            self.gammacert("certify", W, "--gain", 0.2, "--tolerance", f"{float(100 * share)}%",
                           expect=UNDECIDED)

    def test_an_open_bracket_is_as_fine_as_asked(self):
        W, options = self.saved(self.gaussian(55)), "--of tolerance --gain 0.5 "
        coarse, fine = (Q(self.margin(W, options + more)["lower"])
                        for more in ("", "--precision 1e-6"))
        self.assertTrue(Q("0.998") * fine < coarse <= fine * Q("1.000001"), (coarse, fine))
        self.gammacert("certify", W, "--gain", 0.5, "--tolerance", fine * Q("1.00001"),
                       expect=UNDECIDED)

    def test_the_early_bracket_of_a_time_limit_changes_no_end(self):
        for n in (500, 2000):
            ring = self.write("ring.txt", "".join(f"{i} {(i + 1) % n} {1.25 if i else -1.25}\n"
                                                  for i in range(n)))
            self.assert_brackets(ring, "--format edges --time-limit 1h",
                                 0.8 / math.cos(math.pi / n))
