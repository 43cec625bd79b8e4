"""simulate against closed forms, and on networks whose behaviour is known."""
import csv
import io
import json
import math
import subprocess
import unittest
from xml.etree import ElementTree

from support import ERROR, GAMMACERT, PROVED, REFUTED, REJECTED, Case

TIGHT = "--rtol", "1e-10", "--atol", "1e-12"
RING = [[0, 10], [-0.1, 0]]


def setUpModule():
    done = subprocess.run([GAMMACERT, "simulate", "-"], input=b"0\n", capture_output=True)
    if done.returncode == ERROR and b"no simulator" in done.stderr:
        raise unittest.SkipTest("this build has no simulator")


class ClosedForms(Case):
    def compare(self, rows, options, horizon, exact, delta=1e-7):
        text = self.gammacert("simulate", self.matrix(rows), *options.split(), *TIGHT, "--horizon",
                              horizon, "--samples", 10, "--csv", "-", expect=0).stdout
        samples = [list(map(float, row)) for row in list(csv.reader(io.StringIO(text)))[1:]]
        self.assertEqual(len(samples), 11)
        for k, (_, t, *state) in enumerate(samples):
            self.assertAlmostEqual(t, k * horizon / 10)
            for found, expected in zip(state, exact(t), strict=True):
                self.assertAlmostEqual(found, expected, delta=delta)

    def test_a_linear_spiral(self):
        for model in "local-field", "static":
            self.compare([[0.5, -2], [2, 0.5]],
                         f"--model {model} --activation leaky-relu:1 --start 1,0", 10,
                         lambda t: [math.exp(-t / 2) * f(2 * t) for f in (math.cos, math.sin)])

    def test_leak_gain_time_constant_and_input(self):
        self.compare([[1]], "--activation relu --gain 0.5 --leak 2 --tau 3 --input 3 --start 5", 8,
                     lambda t: [2 + 3 * math.exp(-t / 2)])

    def test_leaving_saturation(self):
        self.compare([[0.5]], "--activation sat --start 3", 5,
                     lambda t: [0.5 + 2.5 * math.exp(-t) if t < math.log(5)
                                else math.exp((math.log(5) - t) / 2)])

    def test_bcop_and_bsb_use_their_effective_matrices(self):
        for model, weight in ("bcop", 3), ("bsb", -3):
            self.compare([[weight]], f"--model {model} --step 0.25 --activation sat --start 1", 4,
                         lambda t: [math.exp(-0.75 * t)])

    def test_logistic_growth_and_an_absent_species(self):
        self.compare([[-1, 0], [0, -1]], "--model lotka-volterra --input 2 --start 0.1,0", 5,
                     lambda t: [2 / (1 + 19 * math.exp(-2 * t)), 0])

    def test_discrete_time(self):
        self.compare([[0.5]], "--model discrete --leak 0.4 --activation relu --input 1 --start 3",
                     20, lambda t: [2 + 0.8**t], 1e-13)

    def test_time_constants_over_six_decades(self):
        self.compare([[-1e4, 0], [0, 0.5]], "--activation leaky-relu:1 --tau 1e-3,1e3 --start 1",
                     5000, lambda t: [math.exp(-10001e3 * t), math.exp(-t / 2000)])


class Behaviour(Case):
    def simulate(self, rows, *options):
        return self.json("simulate", self.matrix(rows), *options, expect=0)["simulation"]

    def test_three_equilibria(self):
        result = self.simulate([[2]], "--activation", "tanh")
        self.assertEqual(result["behaviour"], "several-equilibria")
        found = sorted((e["state"][0], e["reached"]) for e in result["equilibria"])
        self.assertEqual([(round(x, 3), count > 0) for x, count in found],
                         [(-1.915, True), (0, False), (1.915, True)])

    def test_a_repeller_oscillates(self):
        result = self.simulate([[2, -2], [2, 2]], "--activation", "sat")
        self.assertEqual({start["fate"] for start in result["starts"]}, {"oscillating"})
        self.assertEqual([e["reached"] for e in result["equilibria"]], [0])

    def test_a_slow_spiral_is_no_oscillation(self):
        result = self.simulate([[0.99, -2], [2, 0.99]], "--activation", "sat")
        self.assertEqual(result["behaviour"], "one-equilibrium")
        self.assertAlmostEqual(result["decay_rate"], 0.01, delta=0.0005)

    def test_a_two_cycle_and_divergence(self):
        for rows, options, expected in (([[-2]], "--model discrete", "oscillation"),
                                        ([[2]], "--activation relu", "divergence"),
                                        ([[1]], "--model lotka-volterra", "divergence")):
            self.assertEqual(self.simulate(rows, *options.split())["behaviour"], expected)

    def test_stiff_networks_settle_in_few_steps(self):
        for n, coupling in (3, 1), (200, 1), (200, 4000):  # dense, diagonal and sparse solves
            rows = [[-1e4 if i == j else coupling * (abs(i - j) == 1) for j in range(n)]
                    for i in range(n)]
            tau = ",".join(f"1e{i % 7 * 3 % 7 - 3}" for i in range(n))
            result = self.simulate(rows, "--format", "table", "--tau", tau, "--input", "random",
                                   "--activation", "leaky-relu:1", "--starts", 2)
            self.assertEqual((result["behaviour"], result["stiff"]), ("one-equilibrium", True))
            self.assertLess(result["steps"], 4000)

    def test_both_models_agree_for_a_singular_matrix(self):
        result = self.simulate([[1, -2], [0.5, -1]], "--both-models", "--input", "1,-2", "--tau", 3)
        self.assertLess(result["both_models"]["gap"], 1e-5 * result["both_models"]["size"])

    def test_seeds_and_the_unnamed_activation(self):
        path = self.matrix(RING)
        runs = [self.gammacert("simulate", path, "--seed", seed, "--csv", "-", expect=0).stdout
                for seed in (1, 1, 2)]
        self.assertTrue(runs[0] == runs[1] != runs[2])
        self.assertIn("tanh, since", self.gammacert("simulate", path, expect=0).stdout)

    def test_labels_stay_text(self):
        path = self.write("w.csv", ',=A1,"<b>&""x"\n=A1,0,1\n"<b>&""x",-1,0\n')
        self.gammacert("simulate", path, "--csv", "t.csv", "--plot", "t.svg", expect=0)
        header = next(csv.reader(io.StringIO((self.folder / "t.csv").read_text())))
        self.assertEqual(header, ["start", "time", "'=A1", '<b>&"x'])
        self.assertIn('<b>&"x', ElementTree.parse(self.folder / "t.svg").getroot().itertext())

    def test_bad_requests_name_their_cause_and_keep_files(self):
        path, kept = self.matrix(RING), self.write("kept.csv", "earlier")
        for words, cause in (("--start 1,2,3", "--start"), ("--samples 5", "--horizon"),
                             ("--start 1 --starts 2", "excludes"), ("--rtol 0.5", "--rtol"),
                             ("--model discrete --horizon 1.5", "whole"),
                             ("--model lotka-volterra --start=-1", "negative"),
                             ("--leak 2 --both-models", "leak 1"), ("--gain 1e400", "1e100"),
                             ("--plot w.csv", "input"), ("--plot absent/p.svg", "cannot write")):
            done = self.gammacert("simulate", path, "--csv", kept, *words.split(), expect=ERROR)
            self.assertIn(cause, done.stderr)
            self.assertEqual(kept.read_text(), "earlier")


class Certificates(Case):
    def test_a_proof_is_cross_checked(self):
        first = self.json("certify", self.matrix(RING), "--rate", 0.3, "--simulate", "-o", "c",
                          expect=PROVED)
        again = self.json("simulate", "c", expect=PROVED)
        self.assertEqual(first["simulation"], again["simulation"])
        self.assertEqual(again["simulation"]["cross_check"],
                         {"contradiction": None, "converged": True, "lyapunov_checked": True,
                          "bound_checked": True})
        self.gammacert("simulate", "c", "--gain", 2, expect=ERROR)

    def test_a_refutation_keeps_its_exit_code_and_gets_an_outlook(self):
        for rows, words in ([[2]], "does not look"), ([[1.5, -2], [2, -1.5]], "open: these starts"):
            done = self.gammacert("certify", self.matrix(rows), "--simulate", expect=REFUTED)
            self.assertIn(words, done.stdout)

    def test_an_oscillator_at_rest_is_not_called_stable(self):
        call = "certify", self.matrix([[10, -20], [20, 0]]), "--activation", "logistic"
        call += "--condition", "D4"  # which is about every input
        for given, behaviour, looks in (((), "one-equilibrium", None),
                                        (("--input", "-9,0"), "one-equilibrium", True),
                                        (("--input", "5,-10"), "oscillation", False)):
            seen = self.json(*call, "--simulate", *given, expect=REFUTED)["simulation"]
            self.assertEqual((seen["behaviour"], seen["looks_stable"]), (behaviour, looks))
        self.assertNotIn("stable", self.gammacert(*call, "--simulate", expect=REFUTED).stdout)

    def test_the_input_reaches_the_simulation_and_nothing_else(self):
        call = "certify", self.matrix([[0]]), "--input"
        for reuse in (), ("--out-dir", "out"), ("--out-dir", "out"):
            seen = self.json(*call, 3, "--simulate", *reuse, expect=PROVED)["simulation"]
            self.assertAlmostEqual(seen["equilibria"][0]["state"][0], 3)
        self.gammacert(*call, "1,2", "--simulate", "-o", "c", expect=ERROR)
        self.assertFalse((self.folder / "c").exists())

    def test_a_batch_is_simulated_too(self):
        done = self.gammacert("certify", self.matrix(RING), self.matrix([[2]], "v.csv"),
                              "--simulate", "--json", expect=REFUTED)
        self.assertEqual([json.loads(line)["simulation"]["behaviour"]
                          for line in done.stdout.splitlines()],
                         ["one-equilibrium", "several-equilibria"])

    def test_a_false_certificate_is_not_simulated(self):
        self.gammacert("certify", self.matrix(RING), "-o", "c", expect=PROVED)
        self.write("c", (self.folder / "c").read_text().replace("-0.1", "0.2"))
        self.assertNotIn("simulation", self.json("simulate", "c", "--csv", "t", expect=REJECTED))
        self.assertFalse((self.folder / "t").exists())
