"""Networks with delays, through `certify`, `check`, `decide` and `margin`."""
from collections import Counter
from fractions import Fraction as Q
import random
import re

import numpy

from claims_support import Claims, listed, random_matrix
from support import PROVED, REFUTED, REJECTED, UNDECIDED

CLASSES = "any", "per-neuron", "common"
PAIR, TURN = "0.9 0.9; -0.9 -0.9", "0.7 0.7; -0.7 0.7"


def least_hermitian(B, W1, gamma, radius):
    """The least eigenvalue of the Hermitian part of Γ(B - zW1), on the circle of that radius."""
    forms = [numpy.diag(gamma) @ (B - radius * z * W1)
             for z in numpy.exp(1j * numpy.linspace(0, numpy.pi, 181))]
    return min(numpy.linalg.eigvalsh(M + M.conj().T)[0] for M in forms)


def growth(W0, W1, lags, steps=1500, step=0.05):
    """How much the linear network grows, with these delays of each weight, counted in steps."""
    n = len(W0)
    history = numpy.ones((lags.max() + steps + 1, n)) * numpy.cos(numpy.arange(n) + 1)
    for t in range(lags.max(), lags.max() + steps):
        late = (W1 * history[t - lags, numpy.arange(n)]).sum(axis=1)
        history[t + 1] = history[t] + step * (W0 @ history[t] + late - history[t])
    return abs(history[-100:]).max() / abs(history[:steps // 2]).max()


class Classes(Claims):
    def test_no_class_covers_the_one_above(self):
        for W, codes, lags in ((PAIR, (REFUTED, REFUTED, PROVED), [[0, 100], [0, 100]]),
                               (TURN, (REFUTED, PROVED, PROVED), [[0, 0], [200, 0]])):
            matrix = numpy.array([row.split() for row in W.split(";")], float)
            self.assertGreater(growth(0 * matrix, matrix, numpy.array(lags)), 1)
            for kind, code in zip(CLASSES, codes):
                result = self.certify(W, f"--delayed all --delays {kind}", code)
                self.assertEqual(result["condition"], "delay-" + kind)
                self.assertEqual("of any size" in " ".join(result["theorem"]), code == PROVED)
                self.settle("decide", W, f"--delayed all --delays {kind}",
                            PROVED if code == PROVED else UNDECIDED)

    def test_one_neuron_on_both_sides_of_each_boundary(self):
        """The tests ask for w0 + |w1|/√(1 - M) < 1, and `any` forgoes a negative w0."""
        for w0, options, edge in ((-1, "any", 1), (-1, "per-neuron", 2), (-1, "common", 2),
                                  (0.5, "any", 0.5), (0, "per-neuron --delay-slope 0.75", 0.5),
                                  (0, "common --delay-slope 0.75", 0.5)):
            for w1, code in (edge - 1e-9, PROVED), (edge, REFUTED), (-edge, REFUTED):
                self.write("late", repr(w1))
                self.certify(str(w0), f"--delayed late --delays {options}", code)

    def test_decide_takes_the_cheapest_test_and_refutes_without_delay(self):
        for gain, test in (0.5, "delay-any"), (1, "delay-per-neuron"):
            options = f"--delayed all --delays common --gain {gain}"
            self.assertEqual(self.settle("decide", TURN, options, PROVED)["condition"], test)
        self.settle("decide", TURN, "--delayed all --gain 2 --activation tanh", REFUTED)
        self.verifier(self.cert, "--delays=common", "--condition=stability", expect=REFUTED)

    def test_margins(self):
        for W, options, limit in ((TURN, "any", 1 / 1.4), (TURN, "per-neuron", 0.98 ** -0.5),
                                  (PAIR, "common", 1 / 0.9),
                                  (PAIR, "common --delay-slope 0.75", 0.5 / 0.9)):
            result = self.json("margin", self.weights(W), *f"--delayed all --delays {options} "
                               "--precision 1e-4".split(), expect=0)
            lower, upper = (float(Q(result[end])) for end in ("lower", "upper"))
            self.assertTrue(limit * 0.999 < lower <= limit <= upper * (1 + 1e-12) < limit * 1.001,
                            (options, lower, upper))

    def test_a_feed_forward_network_takes_every_gain(self):
        for kind in CLASSES:
            done = self.gammacert("margin", self.weights("0 0; 9 0"), "--delayed=all",
                                  "--delays", kind, expect=0)
            self.assertIn("at every gain", done.stdout)

    def test_check_judges_each_kind_of_multiplier(self):
        for kind, good, bad in (("any", "3,1", "1,1"), ("per-neuron", "2,18,1,9", "2,2,1,1"),
                                ("common", "1,9", "1,1")):
            self.check("0 2; 0 0", good, f"--delayed all --delays {kind}")
            self.check("0 2; 0 0", bad, f"--delayed all --delays {kind}", REJECTED)

    def test_the_gate_compares_the_delayed_weights_and_the_class(self):
        self.write("late", "[0 0.5; 0.5 0]")
        self.write("other", "[0 0.5; 0.6 0]")
        own = "--delayed late --delays per-neuron --delay-slope 0.5"
        self.certify("0 0; 0 0", own)
        for options, code in ((own, PROVED), ("--delayed late --delays common", PROVED),
                              ("--delayed late", REJECTED), ("", REJECTED), (own + "1", REJECTED),
                              (own.replace("late", "other"), REJECTED)):
            self.gammacert("verify", self.cert, "w.txt", *options.split(), expect=code)

    def test_refusals_say_why(self):
        for options, reason in (("--delays common", "--delayed"),
                                ("--delayed all --delay-slope 0.5", "vary at will"),
                                ("--delayed all --delays common --delay-slope 1", "M < 1"),
                                ("--delayed all --condition delay-common", "does not cover"),
                                ("--delayed all --condition P1", "does not apply"),
                                ("--delayed all --activation gelu", "monotone"),
                                ("--delayed all --model static", "local-field"),
                                ("--delayed all --rate 0.1", "no rate")):
            self.refused("certify", TURN, options, reason)


class Searches(Claims):
    def test_random_verdicts_are_nested_and_agree_with_frequencies_and_runs(self):
        rng, seen = random.Random(5), Counter()
        for _ in range(24):
            n, slope = rng.randint(2, 4), rng.choice((0, 0, 0.36))
            W0, W1 = (random_matrix(rng, n, Q(size, 7 * n), grain=9) for size in (6, 13))
            self.matrix(W1, "late.csv")
            with self.subTest(W0=list(map(listed, W0)), W1=list(map(listed, W1)), slope=slope):
                codes = [self.certify(W0, f"--delayed late.csv --delays {kind} --delay-slope "
                                      f"{slope * (kind != 'any')}", (PROVED, REFUTED))["code"]
                         for kind in CLASSES]
                seen[tuple(codes)] += 1
                self.assertEqual(codes[bool(slope):], sorted(codes[bool(slope):], reverse=True))
                W0, W1 = numpy.array(W0, float), numpy.array(W1, float)
                blocks = re.findall(r"^gamma (.*)", self.cert.read_text(), re.M)
                if len(blocks) == 1:
                    gamma = [float(x) for x in blocks[0].split()]
                    self.assertGreater(
                        least_hermitian(numpy.eye(n) - W0, W1, gamma, (1 - slope) ** -0.5), 0)
                if codes[1] == PROVED:
                    lags = numpy.array([[rng.randint(0, 60) for _ in range(n)]] * n)
                    self.assertLess(growth(W0, W1, lags), 1)
        self.assertGreaterEqual(len(seen), 4)

    def saved(self, W):
        numpy.save(self.folder / "w.npy", W.round(3))
        return self.folder / "w.npy"

    def test_a_skew_matrix_fails_at_a_complex_ratio(self):
        G = numpy.random.default_rng(1).normal(size=(16, 16))
        W = (G - G.T) / numpy.linalg.norm(G - G.T, 2)
        self.certify(self.saved(1.02 * W), "--delayed all --delays common", REFUTED)
        self.assertRegex(self.cert.read_text(), r"\nratio \S+ \S+\n")
        self.certify(self.saved(0.98 * W), "--delayed all --delays common")

    def test_a_large_sparse_network_needs_no_full_matrix(self):
        ring = "source,target,weight\n" + "".join(f"{i},{(i + 1) % 120},0.7\n" for i in range(120))
        options = self.write("ring.csv", ring), "--delayed=all", "--delays=common"
        for slope, via in (0, "delay-any"), (0.1, "delay-per-neuron"):
            self.gammacert("certify", *options, "--gain=1.3", "--delay-slope", slope, "-o", "c",
                           expect=PROVED)
            self.assertIn("via " + via, (self.folder / "c").read_text())
            self.verifier("c", "--delays=common", "--condition=delay-common", expect=PROVED)
        for kind in CLASSES[1:]:
            result = self.json("margin", *options[:2], "--delays", kind, "--precision=0.01")
            self.assertTrue(1.4 < Q(result["lower"]) < Q(10, 7) <= Q(result["upper"]) < 1.45)
        self.gammacert("certify", *options, "--gain=1.5", expect=REFUTED)

    def test_a_long_ring_fails_per_neuron_at_a_real_ratio(self):
        for sign in 1, -1:
            self.write("ring.csv", "source,target,weight\n"
                       + "".join(f"{i},{(i + 1) % 601},{sign * 1.1}\n" for i in range(601)))
            self.gammacert("certify", "ring.csv", "--delayed=all", "--delays=per-neuron",
                           "--max-memory=50", expect=REFUTED)
