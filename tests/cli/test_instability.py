"""decide on networks that are unstable for some input: the proof, the blame, the offered input."""
import itertools
import json
import math
import unittest

import numpy as np
import scipy.sparse

from claims_support import Claims, listed, negative_ring
from support import GAMMACERT, PROVED, REFUTED, SANITIZED, SHARED, UNDECIDED
from verifier_support import WITHIN_1_GB

SLOPES = {"tanh": (0, 1), "logistic": (0, 0.25), "softsign": (0, 1), "arctan": (0, 1),
          "softplus": (0, 1), "relu": (0, 1), "sat": (0, 1), "clamp:0:3": (0, 1),
          "leaky-relu:0.2": (0.2, 1), "elu:2": (0, 2), "gelu": (-0.128, 1.128),
          "silu": (-0.099, 1.099)}
MODELS = "local-field", "static", "discrete", "discrete-field", "lure", "discrete-lure"


def random_case(rng, model):
    """The arrays and options of a network with 2 to 4 neurons; and its A, B and C."""
    n = int(rng.integers(2, 5))
    W, eye = rng.normal(size=(n, n)).round(2), np.eye(n)
    W = W - (rng.random() < 0.5) * 0.9 * W.T
    rate = rng.integers(3, 11, n) / 10
    A = ("discrete" in model) * eye - np.diag(rate)
    if "lure" in model:
        B = rng.normal(size=(n, n)).round(2)
        return {"A": A, "B": B, "C": W}, [], (A, B, W)
    B, C = (rate[:, None] * W, eye) if "field" in model else (np.diag(rate), W)
    option = ("--leak", listed(rate)) if "discrete" in model else ("--tau", listed(1 / rate))
    return {"W": W}, option, (A, B, C)


def least_unstable_gain(A, B, C, slopes, discrete):
    """On a grid 2% apart, over the corners of the slopes' range; or None."""
    gains = 0.02 * 1.02 ** np.arange(350)
    loops = [B * corner @ C for corner in itertools.product(slopes, repeat=len(C))]
    values = np.linalg.eigvals(A + np.multiply.outer(gains, loops))
    unstable = (abs(values) > 1.002 if discrete else values.real > 0.002).any(axis=(1, 2))
    return gains[unstable.argmax()] if unstable.any() else None


class Instability(Claims):
    def refute(self, *call):
        result = self.json("decide", *call, "-o", "c", expect=REFUTED)
        self.confirm(self.folder / "c", REFUTED)
        result["proof"] = (self.folder / "c").read_text().split("\nproof\n")[1].split()[0]
        return result

    def behaviour(self, *call):
        done = self.gammacert("simulate", *call, "--json")
        if "no simulator" in done.output:
            self.skipTest("this build has no simulator")
        return json.loads(done.stdout)["simulation"]["behaviour"]

    def offered_behaviour(self, result, *call):
        return self.behaviour(*call, "--input=" + listed(result["failing_input"]),
                              "--start=" + listed(result["failing_start"]))

    def test_negative_rings_oscillate_just_past_the_secant_bound(self):
        for n in 3, 4, 7, 20:
            call, limit = (self.weights(negative_ring(n)), "--gain"), 1 / math.cos(math.pi / n)
            result = self.refute(*call, f"{1.001 * limit:.6f}")
            self.assertEqual((result["proof"], len(result["blamed"])), ("slopes", n))
            self.gammacert("decide", *call, f"{0.999 * limit:.6f}", expect=PROVED)

    def test_a_few_neurons_are_blamed_in_a_crowd(self):
        for members, part, model, proof, seen in (
                ([7, 31], [[0, -2], [-2, 0]], "local-field", "fold", "several-equilibria"),
                ([12], [[-2]], "discrete-field", "flip", "oscillation"),
                ([3, 20, 44], negative_ring(3, 3), "static", "slopes", "oscillation")):
            W = np.random.default_rng(1).normal(size=(50, 50)).round(2) / 50
            W[np.ix_(members, members)] = part
            with self.subTest(proof):
                result = self.refute(self.matrix(W), "--model", model, "--activation", "tanh")
                self.assertEqual(result["proof"], proof)
                self.assertEqual(result["blamed"], [str(i + 1) for i in members])
                self.assertEqual(self.behaviour("c"), seen)

    def test_the_scale_of_a_neuron_does_not_matter(self):
        for W in ("0 -2e40; -2e-40 0", "0 0 -3e-60; 3e30 0 0; 0 3e30 0"):
            self.refute(self.weights(W), "--activation", "tanh")

    def test_delays_are_refuted_only_at_delay_0(self):
        for kind in "any", "per-neuron", "common":
            self.refute(self.matrix([[0.6]]), "--delayed", self.matrix([[0.6]], "late.csv"),
                        "--delays", kind)
        self.assertEqual(self.behaviour("c"), "several-equilibria")
        self.gammacert("decide", self.matrix([[-2]]), "--delayed", "all", expect=UNDECIDED)

    def test_an_unstable_linear_part_refutes_a_lure_system(self):
        np.savez(self.folder / "s.npz", A=[[0.1, 1], [0, -1]], B=[[-1], [0]], C=[[1, 0]])
        self.refute("s.npz", "--model", "lure", "--activation", "sat")

    def test_random_networks_against_all_corners(self):
        """Each is refuted as soon as a corner is unstable, and the offered start then shows it."""
        rng, shown = np.random.default_rng(14), 0
        for model, (activation, slopes) in itertools.product(MODELS, SLOPES.items()):
            arrays, options, system = random_case(rng, model)
            gain = least_unstable_gain(*system, slopes, "discrete" in model)
            if gain is None:
                continue
            np.savez(self.folder / "w.npz", **arrays)
            call = "w.npz", "--model", model, "--activation", activation, *options, "--gain"
            with self.subTest(model=model, activation=activation):
                result = self.refute(*call, f"{1.05 * gain:.4g}")
                self.assertIn(self.offered_behaviour(result, *call, f"{1.05 * gain:.4g}"),
                              ("several-equilibria", "oscillation", "divergence"))
                shown += 1
        self.assertGreater(shown, 60)

    def test_a_dense_network_is_refuted_near_the_limit_of_p1(self):
        np.save(self.folder / "w.npy", np.random.default_rng(2).normal(size=(100, 100)) / 10)
        limit = float(self.json("margin", "w.npy", "--precision", 1e-3)["upper"])
        self.assertEqual(self.refute("w.npy", "--gain", f"{1.1 * limit:.4f}")["proof"], "fold")

    def test_a_large_sparse_network_stays_sparse(self):
        n, rng = 2000 if SANITIZED else 30000, np.random.default_rng(3)
        rows = np.arange(n).repeat(4)
        W = scipy.sparse.lil_matrix(scipy.sparse.csr_matrix(
            (rng.uniform(-0.1, 0.1, 4 * n), (rows, rng.integers(n, size=4 * n))), shape=(n, n)))
        W[5, 900], W[900, 1700], W[1700, 5] = 2.2, 2.2, -2.2
        scipy.sparse.save_npz(self.folder / "w.npz", W.tocsr())
        done = self.run_program(*WITHIN_1_GB, GAMMACERT, "decide", "w.npz", "--json",
                                expect=REFUTED)
        self.assertEqual(json.loads(done.stdout)["blamed"], ["6", "901", "1701"])

    def test_an_oscillation_of_too_many_neurons_is_undecided(self):
        n = 1300
        ring = scipy.sparse.diags([[1.5] * (n - 1), [-1.5]], [-1, n - 1], format="csr")
        scipy.sparse.save_npz(self.folder / "w.npz", ring)
        done = self.gammacert("decide", "w.npz", expect=UNDECIDED)
        self.assertIn("too large a Lyapunov matrix", done.stdout)

    @unittest.skipUnless(SHARED.is_dir(), "the outside test data is absent")
    def test_trained_networks_are_refuted_near_the_limit_of_p1(self):
        for name, key in (("trained/saved_weights.npz", "W_rec"), ("trained/LorenzPLRNN.mat", "W"),
                          ("models/N100_T1208-100644_state_dict.pkl", "rnn.w_rec")):
            call = SHARED / "data" / name, "--key", key
            limit = float(self.json("margin", *call, "--precision", 1e-3)["upper"])
            self.refute(*call, "--gain", f"{1.03 * limit:.4f}")
