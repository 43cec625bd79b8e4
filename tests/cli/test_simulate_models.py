"""simulate on the further models, against steps computed elsewhere, and on their certificates."""
import csv
import io
import math
import unittest

import numpy as np

from support import ERROR, PROVED, REFUTED, Case
from test_simulate import TIGHT, setUpModule  # noqa: F401

try:
    import torch
except ImportError:
    torch = None

PLANT = {"A": [[-1, 2, 0], [0, -2, 1], [0.5, 0, -3]], "B": [[-0.6, 0.2], [1.1, -0.8], [1, 2]],
         "C": [[1, 0, -1], [0.5, 2, 0]]}


def listed(values):
    return ",".join(map(repr, map(float, values)))


class Steps(Case):
    def table(self, *options, horizon=5, samples=5):
        text = self.gammacert("simulate", *options, *TIGHT, "--horizon", horizon, "--samples",
                              samples, "--csv", "-", expect=0).stdout
        header, *rows = csv.reader(io.StringIO(text))
        return header[2:], np.array(rows, dtype=float)[:, 2:]

    def follow(self, step, start, *options):
        names, states = self.table(*options, "--start", listed(start))
        expected = [np.array(start, dtype=float)]
        while len(expected) < 6:
            expected.append(step(expected[-1]))
        np.testing.assert_allclose(states, expected, rtol=1e-11, atol=1e-12)
        return names

    def system(self, **matrices):
        np.savez(self.folder / "plant.npz", **{**PLANT, **matrices})
        return "plant.npz"

    def test_a_discrete_field(self):
        W, a = np.array([[0.5, -2], [1, 0.25]]), np.array([0.25, 1])
        self.follow(lambda x: (1 - a) * x + a * (W @ np.tanh(2 * x) + [1, -1]), [1, 0.5],
                    self.matrix(W), *"--model discrete-field --activation tanh --gain 2".split(),
                    "--leak", "0.25,1", "--input", "1,-1")

    def test_a_lure_system_solves_for_its_feedthrough(self):
        A, B, C = map(np.array, PLANT.values())
        for D in [[0, 0], [0, 0]], [[0, 3], [0, 0]], [[-9, 20], [-20, -9]]:
            def step(x):
                f = np.zeros(2)
                for _ in range(2000):
                    f += 0.02 * (np.tanh(C @ x + np.array(D) @ f + [0.5, 0]) - f)
                return A @ x + B @ f
            self.follow(step, [0.1, -0.2, 0.3], self.system(D=D), "--model", "discrete-lure",
                        "--activation", "tanh", "--input", "0.5,0")

    def test_a_lure_system_in_continuous_time(self):
        path = self.system(A=[[0, 1], [0, 0]], B=[[0], [-1]], C=[[2, 0]], D=[[0.5]])
        _, states = self.table(path, *"--model lure --activation leaky-relu:1 --start 1,0".split())
        np.testing.assert_allclose(states[:, 0], np.cos(2 * np.arange(6)), atol=1e-7)

    def test_a_loop_with_several_solutions_is_refused(self):
        done = self.gammacert("simulate", self.system(D=[[2, 0], [0, 0]]), "--model", "lure",
                              "--activation", "tanh", expect=ERROR)
        self.assertIn("undetermined", done.stderr)

    @unittest.skipUnless(torch, "PyTorch is not installed")
    def test_layers_step_as_in_pytorch(self):
        torch.manual_seed(1)
        for kind in torch.nn.RNN, torch.nn.GRU, torch.nn.LSTM:
            layer = kind(2, 3).double().requires_grad_(False)
            np.savez(self.folder / "layer.npz", **layer.state_dict())
            start = [0.1, -0.5, 0.9, 2, -1, 0.3][:6 if kind is torch.nn.LSTM else 3]
            for u, options in ([0, 0], []), ([0.5, -2], ["--input", "0.5,-2"]):
                def step(x):
                    parts = tuple(torch.tensor(x).reshape(-1, 1, 3))
                    _, after = layer(torch.tensor([u]).double(), parts if parts[1:] else parts[0])
                    return torch.cat(tuple(after)).flatten().numpy()
                names = self.follow(step, start, "layer.npz", "--activation", "tanh", *options)
        self.assertEqual(names, "h1 h2 h3 c1 c2 c3".split())

    def test_a_delay_by_the_method_of_steps(self):
        _, states = self.table(self.matrix([[-2]]), "--delayed", "all", "--delay", 1.5, "--start",
                               1, "--activation", "leaky-relu:1", horizon=3, samples=2)
        first = 3 * math.exp(-1.5) - 2
        second = 4 + (first - 4 - 6 * 1.5) * math.exp(-1.5)
        np.testing.assert_allclose(states[:, 0], [1, first, second], atol=1e-6)

    def test_a_long_delay_makes_inhibition_oscillate(self):
        for delay, behaviour in (0, "one-equilibrium"), (1, "one-equilibrium"), (3, "oscillation"):
            result = self.json("simulate", self.matrix([[-2]]), "--delayed", "all", "--delay",
                               delay, expect=0)
            self.assertEqual(result["simulation"]["behaviour"], behaviour)

    def test_a_delay_needs_delayed_weights_and_a_size(self):
        for words in "--delay 1", "--delayed all --delay -1", "--delayed all --delay long":
            done = self.gammacert("simulate", self.matrix([[-2]]), *words.split(), expect=ERROR)
            self.assertIn("--delay ", done.stderr)


class Certificates(Case):
    def test_the_claim_sets_the_input(self):
        call = self.matrix([[2]]), "--activation", "tanh", "--input", 3
        at_once = self.json("decide", *call, "-o", "c", "--simulate", expect=PROVED)["simulation"]
        self.assertEqual(self.json("simulate", "c", expect=PROVED)["simulation"], at_once)
        (only,) = at_once["equilibria"]
        self.assertAlmostEqual(only["state"][0], 3 + 2 * math.tanh(only["state"][0]), 4)
        self.assertIsNone(at_once["cross_check"]["contradiction"])
        other = self.json("simulate", "c", "--input", 0, expect=PROVED)["simulation"]
        self.assertEqual(other["behaviour"], "several-equilibria")
        self.assertNotIn("cross_check", other)

    def test_a_far_attractor_is_visited(self):
        """Every random start goes to the equilibrium near 50, and none to that near -30."""
        self.gammacert("decide", self.matrix([[40]]), "--activation", "tanh", "--input", 10,
                       "--gain", 0.2, "-o", "c", expect=REFUTED)
        found = self.json("simulate", "c", expect=REFUTED)["simulation"]["equilibria"]
        self.assertEqual(sum(one["reached"] > 0 for one in found), 2)

    def test_the_storage_of_circle_is_seen_to_fall(self):
        np.savez(self.folder / "plant.npz", **PLANT)
        result = self.json("certify", "plant.npz", "--model", "lure", "--gain", 0.2, "--condition",
                           "circle", "--simulate", expect=PROVED)
        self.assertEqual(result["simulation"]["cross_check"],
                         {"contradiction": None, "converged": True, "lyapunov_checked": True,
                          "bound_checked": False})

    def test_a_long_oscillation_is_also_drawn_from_close_by(self):
        self.gammacert("decide", self.matrix([[1.1, -4], [4, 1.1]]), "--activation", "tanh",
                       "--model", "static", "-o", "c", expect=REFUTED)
        ring = self.matrix([[0, 0, -2.2], [2.2, 0, 0], [0, 2.2, 0]])
        self.assertIn("The end of that run",
                      self.gammacert("simulate", ring, "--starts", 1, "--plot", "-").stdout)
        self.assertNotIn("The end of that run",
                         self.gammacert("simulate", "c", "--plot", "-", expect=REFUTED).stdout)
