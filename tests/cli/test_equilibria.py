"""`equilibria`, and `decide --input` where it refutes, against equations written here."""
import itertools

import numpy as np

from equilibria_support import ACTIVATIONS, EquilibriaCase, listed
from support import ERROR, PROVED, REFUTED, REJECTED, UNDECIDED

MODELS = ["local-field", "static", "bcop", "bsb", "discrete", "discrete-field", "lure",
          "discrete-lure"]
TANH = ("--activation", "tanh")


def classes(result):
    return sorted(row["stability"] for row in result["equilibria"])


class RandomSystems(EquilibriaCase):
    def draw(self, rng, model, activation, n, size):
        """The arguments that name a system with its input, and its right side."""
        W, q = rng.normal(size=(n, n)) * size / np.sqrt(n), rng.normal(size=n) / 2
        gain, leak, tau, step = rng.uniform(0.4, 1, size=(4, n))
        A, B, C = rng.normal(size=(3, n + 1, n + 1)) * size / np.sqrt(n)
        A, B, C = A / 4 - (model == "lure") * np.eye(n + 1), B[:, :n], C[:n]

        def g(s):
            return ACTIVATIONS[activation](gain * s)

        F, own = {
            "local-field": (lambda x: (W @ g(x) + q - leak * x) / tau, {"leak": leak, "tau": tau}),
            "static": (lambda x: (g(W @ x + q) - x) / tau, {"tau": tau}),
            "bcop": (lambda x: g(x - step * (W @ x) + q) - x, {"step": step}),
            "bsb": (lambda x: g(x + step * (W @ x) + q) - x, {"step": step}),
            "discrete": (lambda x: x + leak * (g(W @ x + q) - x), {"leak": leak}),
            "discrete-field": (lambda x: x + leak * (W @ g(x) + q - x), {"leak": leak}),
        }.get(model, (lambda x: A @ x + B @ g(C @ x + q), {}))
        np.savez(self.folder / "w.npz", **({"W": W} if own else {"A": A, "B": B, "C": C}))
        options = [f"--{name}={listed(v)}" for name, v in {"gain": gain, "input": q, **own}.items()]
        return ["w.npz", "--model", model, "--activation", activation, *options], F

    def test_every_model_with_every_activation(self):
        rng, seen = np.random.default_rng(1), set()
        for model, activation in itertools.product(MODELS, ACTIVATIONS):
            bounded = activation[:3] in ("tan", "log", "sof", "sat", "cla")
            arguments, F = self.draw(rng, model, activation, 3, 2.5 if bounded else 0.7)
            with self.subTest(model=model, activation=activation):
                result = self.json("equilibria", *arguments, "-o", "e.cert",
                                   expect=PROVED if bounded else (PROVED, UNDECIDED))
                rows = result.get("equilibria", [])
                self.assert_true_of(F, "discrete" in model, rows)
                if rows:
                    self.assert_valid((self.folder / "e.cert").read_text(), PROVED)
                seen |= {(name, row["stability"]) for row in rows for name in (model, activation)}
        for name in MODELS + list(ACTIVATIONS):
            self.assertIn((name, "stable"), seen)
        for name in MODELS:
            self.assertIn((name, "unstable"), seen)

    def test_large_systems(self):
        rng = np.random.default_rng(2)
        for model, activation, size in [("local-field", "tanh", 1), ("discrete", "silu", 0.8),
                                        ("discrete-lure", "tanh", 0.6), ("static", "relu", 0.8)]:
            arguments, F = self.draw(rng, model, activation, 70, size)
            with self.subTest(model):
                self.assert_true_of(F, "discrete" in model,
                                    self.equilibria(*arguments)["equilibria"])

    def test_a_large_saddle(self):
        W = np.random.default_rng(3).normal(size=(64, 64)) / 16 + 1.5 / 64
        for model in "static", "discrete":
            result = self.equilibria(self.matrix(W), "--model", model, *TANH, "--input", 0)
            self.assertEqual(classes(result), ["stable", "stable", "unstable"])
        result = self.equilibria("w.csv", *TANH, "--input", 0, "--max-work", 1.2e7)
        self.assertIn(len(result["equilibria"]), (1, 2))
        self.assertIn("stopped at its limit", result["known"])


class KnownSystems(EquilibriaCase):
    def test_three_switches_have_27_equilibria(self):
        result = self.equilibria(self.matrix(np.diag([2, 3, 4])), *TANH, "--input", 0.1)
        self.assertEqual(classes(result), ["stable"] * 8 + ["unstable"] * 19)

    def test_the_radius_covers_the_true_equilibrium(self):
        row, = self.equilibria(self.matrix([[-2]]), "--activation", "relu",
                               "--input", 1)["equilibria"]
        self.assertLess(abs(3 * row["state"][0] - 1), 3 * row["radius"])
        self.assertLess(row["radius"], 1e-12)

    def test_an_oscillator_is_refuted_by_its_centre(self):
        result = self.json("decide", self.matrix([[2, -3], [3, 2]]), *TANH, "--input", 0.1,
                           expect=REFUTED)
        self.assertEqual(classes(result), ["unstable"])

    def test_very_near_a_bifurcation(self):
        for weight, expected in [("0.999999999", ["stable"]),
                                 ("1.000001", ["stable", "stable", "unstable"])]:
            self.assertEqual(classes(self.equilibria(self.matrix([[weight]]), *TANH, "--input", 0)),
                             expected)

    def test_badly_scaled_systems(self):
        for rows, options in [([[3, 1], [-1, 0]], ["--tau", "1e-6,1e6"]),
                              ([[2e-30, 0], [0, 0]], ["--gain", "1e30"]),
                              ([[2e30, 0], [0, 0]], ["--gain", "1e-30"])]:
            result = self.equilibria(self.matrix(rows), *TANH, *options, "--input", 0)
            self.assertEqual(classes(result), ["stable", "stable", "unstable"], options)

    def test_a_far_from_normal_chain_is_stable(self):
        result = self.equilibria(self.matrix(2 * np.eye(40, k=1)), *TANH, "--input", 0)
        self.assertEqual(classes(result), ["stable"])

    def test_unproved_equilibria_are_listed_apart(self):
        for weight, activation, reason in (1, "tanh", "boundary"), (2, "relu", "kink"):
            arguments = self.matrix([[weight]]), "--activation", activation, "--input", 0
            result = self.json("equilibria", *arguments, "-o", "none", expect=UNDECIDED)
            self.assertFalse(result.get("equilibria") or (self.folder / "none").exists())
            self.assertIn(reason, result["unproved_equilibria"][0]["reason"])
            self.assertRegex(self.gammacert("equilibria", *arguments).stdout, r"unproved +near")

    def test_proved_and_unproved_together(self):
        result = self.equilibria(self.matrix([[2]]), "--activation", "clamp:0:1", "--input", 0)
        self.assertEqual([row["state"] for row in result["equilibria"]], [[2]])
        self.assertEqual([row["state"] for row in result["unproved_equilibria"]], [[0]])

    def test_finding_none_claims_nothing(self):
        done = self.gammacert("equilibria", self.matrix([[2]]), "--activation", "relu",
                              "--input", 1, expect=UNDECIDED)
        self.assertIn("does not show that there is none", done.stdout)

    def test_a_long_list_says_that_it_stopped(self):
        result = self.equilibria(self.matrix(3 * np.eye(6)), *TANH, "--input", 0)
        self.assertEqual(len(result["equilibria"]), 100)
        self.assertIn("stopped at its limit", result["known"])

    def test_a_start_finds_what_the_search_would_miss(self):
        """There are 3^12 equilibria."""
        W, start = 3 * np.eye(12), [0] * 6 + [3] * 6
        rows = self.equilibria(self.matrix(W), *TANH, "--input", 0,
                               "--start", listed(start))["equilibria"]
        self.assertTrue(any(np.allclose(row["state"], start, atol=0.1) for row in rows))


class Questions(EquilibriaCase):
    def test_what_is_refused(self):
        weights = self.matrix([[2, 0], [0, 2]])
        np.savez(self.folder / "d.npz", A=[[-1.0]], B=[[1.0]], C=[[1.0]], D=[[0.5]])
        for arguments, message in [
                ((weights, *TANH), "give --input"),
                ((weights, "--input", 0), "tanh, logistic"),
                ((weights, "--activation", "gelu", "--input", 0), "tanh, logistic"),
                ((weights, *TANH, "--input", "1,2,3"), "input"),
                ((weights, *TANH, "--input", 0, "--start", "1,2,3"), "start"),
                ((weights, "--model", "lotka-volterra", "--input", 0), "cannot be enclosed"),
                (("d.npz", "--model", "lure", *TANH, "--input", 0), "feedthrough")]:
            self.assertIn(message, self.gammacert("equilibria", *arguments, expect=ERROR).stderr)

    def test_too_large_a_network_is_undecided_at_once(self):
        ring = self.write("ring.mtx", "%%MatrixMarket matrix coordinate real general\n"
                          "5000 5000 1\n1 2 0.5\n")
        done = self.gammacert("equilibria", ring, *TANH, "--input", 0, expect=UNDECIDED)
        self.assertIn("units of work", done.stdout)

    def test_a_list_passes_no_gate_for_stability(self):
        network = self.matrix([[0.5]]), *TANH
        self.equilibria(*network, "--input", 0.25)
        named = "--condition", "equilibria"
        self.gammacert("verify", "e.cert", *network, *named, "--input", 0.25, expect=PROVED)
        for gate in (network, (*network, "--input", 0.25), ("--input", 0.25), (*network, *named),
                     (*network, *named, "--input", 0.5)):
            self.gammacert("verify", "e.cert", *gate, expect=REJECTED)

    def test_a_refutation_is_about_its_own_input(self):
        network = self.matrix([[2]]), *TANH
        self.gammacert("decide", *network, "--input", 0.25, "-o", "c", expect=REFUTED)
        self.gammacert("verify", "c", *network, "--input", 0.25, expect=REFUTED)
        self.gammacert("verify", "c", *network, "--input", 3, expect=REJECTED)

    def test_an_undecided_network_keeps_its_local_facts(self):
        """The origin is the one equilibrium, and is stable. But there is a cycle of period 2."""
        weights = self.matrix([[-1, -1.5, 0.5], [1.5, -1.5, -1.5], [-1, -1, 0.5]])
        result = self.json("decide", weights, "--model", "discrete", *TANH, "--input", 0,
                           expect=UNDECIDED)
        self.assertEqual(classes(result), ["stable"])
        self.assertIn("locally stable", result["known"])

    def test_a_cell_can_only_be_refuted(self):
        for weight, code, expected in (0.5, UNDECIDED, ["stable"]), (8, REFUTED, ["unstable"]):
            np.savez(self.folder / "gru.npz", weight_hh_l0=[[0.0], [0], [weight]],
                     weight_ih_l0=np.ones((3, 1)))
            result = self.json("decide", "gru.npz", "--input", 0, expect=code)
            self.assertEqual(classes(result), expected)
            self.assertEqual("can only be refuted" in str(result), code == UNDECIDED)

    def test_the_report_draws_them(self):
        self.equilibria(self.matrix([[2, 0.5], [0.5, 0]]), *TANH, "--input", 0.1)
        done = self.gammacert("report", "e.cert", "-o", "e.html")
        if "built without" in done.output:
            self.skipTest("there is no simulator")
        page = (self.folder / "e.html").read_text()
        self.assertIn("<svg", page)
        self.assertIn("unstable", page)
