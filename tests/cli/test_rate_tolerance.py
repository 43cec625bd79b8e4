"""`certify --rate` and `--tolerance`, and the gates that ask for them."""
from fractions import Fraction as Q
from itertools import product
import math
import random

import numpy

from claims_support import Claims, chain, listed, random_matrix
import paper_oracle
from support import PROVED, REFUTED, REJECTED, UNDECIDED

SKEW = "0 10; -0.1 0"
THREE_BOUNDS = ("--tau 1,2", "--model static --tau 2", "--model static --tau 1,2")


def worst_growth(W, tau, rate, step=0.01):
    """The largest |x(t)| e^(rate t) / |x(0)| seen for g(s) = s, which every model shares."""
    worst = 1
    for x in ([1, 0], [0, 1]):
        for k in range(1, 1000):
            x = [x[i] + step * (W[i][0] * x[0] + W[i][1] * x[1] - x[i]) / tau[i] for i in (0, 1)]
            worst = max(worst, math.hypot(*x) * math.exp(rate * k * step))
    return worst


class Rate(Claims):
    def test_each_bound_on_k_covers_the_overshoot(self):
        for W in ([[0, 10], [-0.1, 0]], [[0, 0], [30, 0.25]]):
            for options, tau in zip(THREE_BOUNDS, ((1, 2), (2, 2), (1, 2))):
                K = Q(self.certify(W, options + " --rate 0.2")["constant"])
                self.assertGreater(K, worst_growth(W, tau, 0.2))
                self.assertLess(K, 10000)

    def test_unconnected_neurons_need_no_overshoot(self):
        for model in ("local-field", "static"):
            K = Q(self.certify("0", f"--rate 0.5 --model {model}")["constant"])
            self.assertLess(K, Q("1.02"))

    def test_the_boundary(self):
        self.certify("0.75", "--rate 0.249999999999")
        self.certify("0.75", "--rate 0.25", REFUTED)

    def test_the_cap_is_half_the_slowest_leak_rate(self):
        options = "--leak 3,1 --tau 12,2 --rate "
        self.assertIn("at the cap", " ".join(self.certify(SKEW, options + "1/8")["theorem"]))
        self.refused("certify", SKEW, options + "0.1250001", "half the slowest")
        for rate in ("0", "-1", "fast"):
            self.refused("certify", SKEW, "--rate=" + rate, "rate")

    def test_a_chain_gets_a_constant_while_it_can_be_written(self):
        self.assertGreater(Q(self.certify(chain(40, 10), "--rate 0.5")["constant"]), 10 ** 39)
        steep = [["1e999" if w else 0 for w in row] for row in chain(40, 1)]
        result = self.certify(steep, "--rate 0.5")
        self.assertNotIn("constant", result)
        self.assertIn("for some K", " ".join(result["theorem"]))


class Tolerance(Claims):
    def test_each_kind_on_both_sides_of_its_boundary(self):
        pair = "0 0.5; 0.5 0"
        self.write("inside.txt", "[0 1.49; 0 0]")
        self.write("edge.txt", "[0 1.5; 0 0]")
        for inside, edge in (("99.9%", "100%"), ("0.249", "0.25"), ("inside.txt", "edge.txt"),
                             ("0.499 --keep-zeros", "0.5 --keep-zeros")):
            with self.subTest(inside):
                self.certify(pair, "--tolerance " + inside)
                self.certify(pair, "--tolerance " + edge, REFUTED)
                self.assertIn("\nshift ", self.cert.read_text())

    def test_it_says_whether_zeros_move(self):
        for tolerance, words in (("1%", "stay zero"), ("0.01", "zero weights too"),
                                 ("0.01 --keep-zeros", "stay zero")):
            self.assertIn(words, self.certify(SKEW, "--tolerance " + tolerance)["assumptions"][-1])

    def test_zeros_that_move_join_the_blocks(self):
        self.certify("0 0; 0 0", "--tolerance 0.75", REFUTED)
        self.certify(chain(5, 10), "--tolerance 0.001", REFUTED)
        self.certify(chain(5, 10), "--tolerance 900%")
        self.certify(chain(5, 10), "--tolerance 1e-6")

    def test_zero_is_the_plain_question(self):
        self.certify("0 0 -1; 4 0 0; 0 1.99 0", "--tolerance 0")
        self.certify("1", "--tolerance 0%", REFUTED)

    def test_steps_scale_the_bounds(self):
        for model, W in (("bcop", "2 1; 1 2"), ("bsb", "-2 1; 1 -2")):
            options = f"--model {model} --activation sat --step 100,0.1 --tolerance "
            self.certify(W, options + "0.49")
            self.certify(W, options + "0.5", REFUTED)

    def test_with_a_rate(self):
        for options in THREE_BOUNDS + ("--model bsb --step 0.01,1 --gain 0.3",):
            for W in (SKEW, "0.1 0; 30 0"):
                self.assertIn("constant", self.certify(W, options + " --rate 0.1 --tolerance 2%"))
        self.certify("0.5", "--rate 0.25 --tolerance 0.25", REFUTED)

    def test_the_gap_of_a_sufficient_test_is_undecided(self):
        result = self.certify("0 10; -10 0", "--tolerance 50%", UNDECIDED)
        self.assertIn("only sufficient", result["message"])

    def test_verdicts_agree_with_the_corners_of_the_box(self):
        rng, seen = random.Random(7), set()
        for _ in range(40):
            W, e = random_matrix(rng, 2, 1), Q(rng.randint(1, 6), 10)
            corners_pass = all(
                paper_oracle.holds("P1", [[W[i][j] + signs[2 * i + j] * e for j in (0, 1)]
                                          for i in (0, 1)], (1, 1))
                for signs in product((-1, 1), repeat=4))
            with self.subTest(W=list(map(listed, W)), e=e):
                expect = (PROVED, UNDECIDED) if corners_pass else REFUTED
                seen.add(self.certify(W, f"--tolerance {e}", expect)["code"])
        self.assertLessEqual({PROVED, REFUTED}, seen)

    def test_one_bound_on_all_weights_of_a_large_ring_needs_no_full_table(self):
        """The weights may all rise, so the limit is 0.5 + 4000 E = 1."""
        n = 4000
        self.write("ring.csv", "source,target,weight\n"
                   + "".join(f"{i},{(i + 1) % n},0.5\n" for i in range(n)))
        for model in "local-field", "discrete", "discrete-field":
            options = "ring.csv", "--model", model, "--max-memory", 200
            self.gammacert("certify", *options, "--tolerance=1e-4", "-o", "c", expect=PROVED)
            self.gammacert("verify", "c", *options, "--tolerance=1e-4", expect=PROVED)
            self.verifier("c", "--tolerance=1.01e-4", expect=REJECTED)
            self.write("false", (self.folder / "c").read_text().replace(" 0.0001\n", " 0.000125\n"))
            self.assertIn("does not cover", self.verifier("false", expect=REJECTED).stdout)
            self.gammacert("certify", *options, "--tolerance=1e-4", "--gain=3", expect=REFUTED)

    def test_refusals_say_why(self):
        self.write("negative.txt", "[0 -1; 0 0]")
        self.write("small.txt", "[1]")
        for options, reason in (("--tolerance=-1%", "negative"), ("--tolerance lots", "lots"),
                                ("--tolerance negative.txt", "negative"),
                                ("--tolerance small.txt", "2"),
                                ("--tolerance 1% --keep-zeros", "absolute")):
            self.refused("certify", SKEW, options, reason)


def steps(W, leaks, model, slopes):
    """The matrix of one step, for each choice of the extreme slopes."""
    a, W = numpy.diag(leaks), numpy.array(W, float)
    for S in map(numpy.diag, product(slopes, repeat=len(W))):
        yield numpy.eye(len(W)) - a + a @ (S @ W if model == "discrete" else W @ S)


class DiscreteTime(Claims):
    def test_one_neuron_on_both_sides_of_each_boundary(self):
        """A step multiplies by a number between 1/2 and (1 + w)/2."""
        for model in "discrete", "discrete-field":
            for w, option, edge in (("0.5", "--rate", 0.25), ("-2.5", "--rate", 0.25),
                                    ("0", "--rate", 0.5), ("-2", "--tolerance", 1),
                                    ("0", "--rate 0.25 --tolerance", 0.5)):
                options = f"--model {model} --leak 0.5 {option} "
                self.certify(w, options + str(edge - 1e-6))
                self.certify(w, options + str(edge), REFUTED)
        self.refused("certify", "0", "--model discrete --leak 0.5 --rate 0.6", "least leak")

    def test_no_product_of_steps_within_the_tolerance_beats_the_bound(self):
        rng, proved = random.Random(11), 0
        for model, (activation, slopes) in product(("discrete", "discrete-field") * 6,
                                                   (("tanh", (0, 1)), ("silu", (-0.1, 1.1)))):
            W, leaks = random_matrix(rng, 3, Q(2, 5)), [rng.choice((0.3, 0.6, 1)) for _ in range(3)]
            result = self.certify(W, f"--model {model} --activation {activation} --rate 0.1 "
                                  f"--leak {listed(leaks)} --tolerance 0.04", None)
            if result["code"] != PROVED:
                continue
            proved += 1
            for _ in range(5):
                moved = [[w + rng.choice((-0.04, 0.04)) for w in row] for row in W]
                choices, state = list(steps(moved, leaks, model, slopes)), numpy.eye(3)
                for _ in range(12):
                    state = max((J @ state / 0.9 for J in choices), key=numpy.linalg.norm)
                    self.assertLess(numpy.linalg.norm(state, 2), Q(result["constant"]))
        self.assertGreater(proved, 10)

    def test_a_large_factor_is_kept_for_the_constant(self):
        numpy.save(self.folder / "w.npy", numpy.random.default_rng(1).normal(size=(310, 310)) / 45)
        for model in "discrete", "local-field":
            result = self.json("certify", "w.npy", "--model", model, "--rate", 0.1, expect=PROVED)
            self.assertLess(Q(result["constant"]), 100)


class Gates(Claims):
    def gate(self, options, expect, W=SKEW):
        return self.gammacert("verify", self.cert, self.weights(W), *options.split(), expect=expect)

    def test_less_is_rejected_by_both_programs(self):
        self.certify(SKEW, "--rate 0.2 --tolerance 2%")
        for options, code in (("--rate 0.2", PROVED), ("--rate 0.1 --tolerance 1%", PROVED),
                              ("--rate 0.21", REJECTED), ("--tolerance 2.1%", REJECTED),
                              ("--tolerance 0.002 --keep-zeros", PROVED),
                              ("--tolerance 0.003 --keep-zeros", REJECTED),
                              ("--tolerance 1e-9", REJECTED), ("--condition C4", PROVED),
                              ("--condition D1", REJECTED), ("--require echo-state", REJECTED),
                              ("--require globally-convergent", PROVED)):
            with self.subTest(options):
                self.gate(options, code)
                self.verifier(self.cert, *options.split(), expect=code)

    def test_a_plain_proof_passes_neither_gate(self):
        self.certify(SKEW)
        self.gate("--rate 1e-9", REJECTED)
        self.gate("--tolerance 1e-9%", REJECTED)

    def test_uniqueness_is_not_stability(self):
        self.certify("2 -2; 2 2", "--beta 1")
        self.gate("--beta 1 --require at-most-one-equilibrium", PROVED, "2 -2; 2 2")
        self.gate("--beta 1 --require globally-convergent", REJECTED, "2 -2; 2 2")

    def test_another_network_is_named(self):
        self.certify(SKEW, "--gain 0.5")
        self.gate("--gain 0.5", PROVED)
        self.assertIn("gain", self.gate("", REJECTED).stdout)
        self.assertIn("-0.2", self.gate("--gain 0.5", REJECTED, "0 10; -0.2 0").stdout)
