"""`decide`: its verdicts against independent evidence, and the gates and batches around it."""
import json
import random

import numpy

from claims_support import Claims, STABLE, negative_ring, random_matrix
from support import ERROR, PROVED, REFUTED, REJECTED, ROOT, UNDECIDED

RESERVOIR = ROOT / "examples" / "reservoir" / "weights.csv"
PLANT = ROOT / "examples" / "plant" / "system.json"
# The next state, or an Euler step, for a matrix of states in rows.
STEPS = {
    "local-field": lambda x, W, q, a: x + 0.05 * (numpy.tanh(x) @ W.T + q - x),
    "static": lambda x, W, q, a: x + 0.05 * (numpy.tanh(x @ W.T + q) - x),
    "discrete": lambda x, W, q, a: x + a * (numpy.tanh(x @ W.T + q) - x),
    "discrete-field": lambda x, W, q, a: x + a * (numpy.tanh(x) @ W.T + q - x),
}


class Deciding(Claims):
    def decide(self, W, options="", expect=PROVED):
        return self.settle("decide", W, options, expect)


class Verdicts(Deciding):
    def test_the_cheapest_test_that_passes_is_named(self):
        for W, options, condition in (
                ("0.5", "", "P1"),
                ("0.5", "--activation gelu", "contraction"),
                ("0.5", "--activation projection", "theorem-5"),
                ("0.5", "--model discrete-field --leak 0.1", "contraction"),
                (RESERVOIR, "--model discrete", "circle"),
                (PLANT, "--model lure", "popov")):
            with self.subTest(options):
                result = self.decide(W, options)
                self.assertEqual(result["condition"], condition)
                self.assertIn(STABLE, result["conclusions"])

    def test_a_refutation_says_what_is_wrong_and_concludes_nothing(self):
        for W, options, faults in (
                ("2", "", ["several-equilibria", "unstable-equilibrium"]),
                ("-2", "--model discrete", ["unstable-equilibrium"]),
                (negative_ring(3, 3), "", ["unstable-equilibrium"])):
            with self.subTest(W):
                result = self.decide(W, "--activation tanh " + options, REFUTED)
                self.assertEqual((result["instability"], result["conclusions"]), (faults, []))

    def test_some_input_does_not_read_as_yours(self):
        words = self.gammacert("decide", self.weights("2"), expect=REFUTED).stdout
        self.assertIn("for some constant input", words)
        self.assertIn("with some activation of the class", words)
        self.assertIn("decide --input", words)

    def test_a_refuted_condition_points_here(self):
        self.assertIn("gammacert decide",
                      self.gammacert("certify", self.weights("2"), expect=REFUTED).stdout)

    def test_require_chooses_a_test_that_gives_it(self):
        self.assertNotIn("contraction", self.decide("0.5")["conclusions"])
        self.assertIn("contraction", self.decide("0.5", "--require contraction")["conclusions"])
        self.decide("2", "--require contraction", REFUTED)

    def test_what_cannot_be_asked_is_an_error(self):
        for options, reason in (("--model lotka-volterra", "no test concludes stability"),
                                ("--alpha 1", "no test concludes stability"),
                                ("--require echo-state", "no test concludes all that is required"),
                                ("--require stable", "conclusion"),
                                ("--delayed all --input 1", "leave out --input"),
                                ("--input 1,2", "--input"),
                                ("--rate 0.1", "--rate"),
                                ("--condition P1", "--condition")):
            with self.subTest(options):
                self.refused("decide", "0.5", options, reason)

    def test_a_network_without_a_test_of_stability_can_still_be_refuted(self):
        self.decide("2", "--delayed all --activation gelu", REFUTED)
        self.decide("0.1", "--delayed all --activation gelu", UNDECIDED)

    def test_a_limit_is_undecided_and_writes_nothing(self):
        for limit in "--max-work 1", "--time-limit 1e-6":
            for W in "0.5 1; -1 0.5", "2 1; -1 2":
                self.decide(W, limit, UNDECIDED)

    def test_undecided_brackets_the_gain(self):
        """At gain 1 the slope of tanh just reaches the leak, and neither kind of proof exists."""
        result = self.decide("1", "--activation tanh", UNDECIDED)
        self.assertTrue(0.9 < float(result["lower"]) < 1 < float(result["upper"]) < 1.1, result)


class Gates(Deciding):
    def test_each_verifier_answers_the_question_that_is_asked(self):
        network = RESERVOIR, "--model", "discrete", "--activation", "tanh"
        for gain, verdict, answers in (
                (1, PROVED, {"": PROVED, "--require echo-state": PROVED,
                             "--condition stability": PROVED, "--condition circle": PROVED,
                             "--input 3": PROVED, "--condition contraction": REJECTED}),
                (2, REFUTED, {"": REFUTED, "--require echo-state": REFUTED,
                              "--condition stability": REFUTED, "--condition circle": REFUTED,
                              "--input 3": REJECTED, "--require unique-equilibrium": REJECTED})):
            self.gammacert("decide", *network, "--gain", gain, "-o", "c", expect=verdict)
            self.gammacert("import", *network, "--gain", gain, "-o", "net", expect=0)
            self.gammacert("verify", "c", *network, "--gain", 3, expect=REJECTED)
            for question, code in answers.items():
                with self.subTest(gain=gain, question=question):
                    asked = question.split()
                    self.gammacert("verify", "c", *network, "--gain", gain, *asked, expect=code)
                    self.verifier("c", "--network", "net", *asked, expect=code)

    def test_a_refuted_condition_does_not_refute_stability(self):
        self.gammacert("certify", RESERVOIR, "--model", "discrete", "-o", "c", expect=REFUTED)
        self.verifier("c", "--condition", "stability", expect=REJECTED)

    def test_a_batch_passes_only_if_all_are_stable_and_reuses_both_kinds(self):
        self.matrix([[0.5]], "calm.csv")
        self.matrix([[2]], "wild.csv")

        def batch(*words, expect):
            lines = self.gammacert(*words, "--out-dir", "out", "--json", expect=expect).stdout
            return {r["file"]: (r["verdict"], r.get("reused", False))
                    for r in map(json.loads, lines.splitlines())}

        both = "calm.csv", "wild.csv", "--activation", "tanh"
        for reused in False, True:
            self.assertEqual(batch("decide", *both, expect=REFUTED),
                             {"calm.csv": ("proved", reused), "wild.csv": ("refuted", reused)})
        self.assertIn("1 refuted (1 of them proved not stable)",
                      self.gammacert("decide", *both, expect=REFUTED).stdout)
        batch("verify", *both, expect=REFUTED)
        self.assertEqual(batch("decide", *both, "--input", 4, expect=PROVED),
                         {"calm.csv": ("proved", True), "wild.csv": ("proved", False)})
        batch("verify", *both, expect=REJECTED)
        self.assertEqual(batch("decide", *both, expect=REFUTED)["wild.csv"], ("refuted", False))
        batch("decide", *both, "absent.csv", expect=ERROR)


class AgainstSimulation(Deciding):
    def networks(self, seed, count):
        rng = random.Random(seed)
        for _ in range(count):
            n, model = rng.randint(2, 5), rng.choice(list(STEPS))
            leak = rng.choice((1, 0.3)) if "discrete" in model else None
            options = f"--model {model} --activation tanh" + f" --leak {leak}" * bool(leak)
            yield rng, random_matrix(rng, n, grain=16), model, leak, options

    def assert_trajectories_meet(self, W, model, leak, inputs):
        """Six starts for each input; the numbers are NumPy's, and none of the program's."""
        W, q = numpy.array(W, float), numpy.repeat(inputs, 6, axis=0)
        x = numpy.random.default_rng(0).normal(0, 3, q.shape)
        for _ in range(4000):
            x = STEPS[model](x, W, q, leak)
        spread = numpy.ptp(x.reshape(len(inputs), 6, -1), axis=1).max()
        motion = abs(STEPS[model](x, W, q, leak) - x).max()
        self.assertLess(max(spread, motion), 1e-2)

    def test_verdicts_are_ordered_by_gain_and_stable_ones_settle(self):
        seen = set()
        for rng, W, model, leak, options in self.networks(1, 16):
            with self.subTest(W=W, options=options):
                verdicts = {gain: self.decide(W, f"{options} --gain {gain}", None)["verdict"]
                            for gain in (0.5, 0.8, 1.1, 1.5, 2.5)}
                stable = [gain for gain in verdicts if verdicts[gain] == "proved"]
                unstable = [gain for gain in verdicts if verdicts[gain] == "refuted"]
                self.assertLess(max(stable, default=0), min(unstable, default=9))
                seen |= set(verdicts.values())
                if stable:  # tanh(ks) with W is tanh with kW, in a scaled state or input
                    inputs = [[rng.gauss(0, size) for _ in W] for size in (0, 0.3, 1, 1)]
                    self.assert_trajectories_meet(
                        max(stable) * numpy.array(W, float), model, leak, inputs)
        self.assertLessEqual({"proved", "refuted"}, seen)
        self.assertNotIn("error", seen)

    def test_a_network_that_is_stable_for_its_input_settles(self):
        seen = set()
        for rng, W, model, leak, options in self.networks(2, 30):
            W = [[2 * w for w in row] for row in W]
            q = [rng.choice((0, 1, 2)) * round(rng.gauss(0, 1), 1) for _ in W]
            with self.subTest(W=W, options=options, q=q):
                result = self.decide(W, f"{options} --input={','.join(map(str, q))}", None)
                seen.add((result["verdict"], "input" in result))
                if result["verdict"] == "proved":
                    self.assert_trajectories_meet(W, model, leak, [q])
        self.assertLessEqual({("proved", True), ("refuted", True)}, seen)
