"""Published models give the equilibria and limits that were computed for them by other means."""
from fractions import Fraction

import numpy as np
from scipy.special import expit

from support import PROVED, REFUTED, REJECTED, SHARED, Case, require_shared

MODELS = SHARED / "data" / "models"
CYCLES = MODELS / "N100_T1208-100644_state_dict.pkl"
LEAKY = "--model", "discrete-field", "--leak", "0.1", "--activation", "tanh"


def setUpModule():
    require_shared()


def number(word):
    return float.fromhex(word) if "x" in word else float(Fraction(word))


def radius(jacobian):
    return max(abs(np.linalg.eigvals(jacobian)))


class Lstm:
    """The rows are those of the candidate, and then of the gates i, f and o."""

    def __init__(self, rows, term):
        i, f, g, o = np.split(np.array([number(word) for word in term]), 4)
        self.rows, self.term = rows, np.concatenate([g, i, f, o])

    def step(self, states):
        h, c = np.hsplit(states, 2)
        g, i, f, o = np.hsplit(h @ self.rows.T + self.term, 4)
        c = expit(f) * c + expit(i) * np.tanh(g)
        return np.hstack([expit(o) * np.tanh(c), c])

    def jacobian(self, state):
        shifts = 1e-6 * np.eye(len(state))
        return (self.step(state + shifts) - self.step(state - shifts)).T / 2e-6


class Published(Case):
    def rows(self, *model):
        lines = self.gammacert("import", *model, expect=0).stdout.splitlines()
        return np.array([[number(word) for word in line.split()[1:]]
                         for line in lines if line.startswith("row ")])

    def equilibria(self, *model):
        return self.json("equilibria", *model, "--input", 0, expect=PROVED)

    def assert_lstm(self, model, total, rho):
        """One equilibrium has this sum of h, and this spectral radius."""
        result = self.equilibria(*model)
        found = min(result["equilibria"], key=lambda point: abs(sum(point["state"][:128]) - total))
        self.assertAlmostEqual(sum(found["state"][:128]), total, delta=1e-7)
        self.assertEqual(found["stability"], "stable")
        cell = Lstm(self.rows(*model), result["input"])
        self.assertAlmostEqual(radius(cell.jacobian(np.array(found["state"]))), rho, delta=1e-5)

    def test_safetensors(self):
        self.assert_lstm([MODELS / "silero_vad_16k.safetensors"], 5.14363473, 0.98847)

    def test_onnx(self):
        self.assert_lstm([MODELS / "silero_vad_16k_op15.onnx"], 3.63699076, 0.97012)

    def test_keras(self):
        self.assert_lstm([MODELS / "dtln_model.h5", "--layer", "lstm"], -4.9065513, 0.99975)
        bistable = [MODELS / "dtln_model.h5", "--layer", "lstm_1"]
        self.assert_lstm(bistable, -2.83241257, 0.98698)
        self.assert_lstm(bistable, 2.20522557, 0.98603)

    def test_json(self):
        found, = self.equilibria(MODELS / "gru_torch.json", "--layer", "gru")["equilibria"]
        self.assertAlmostEqual(sum(found["state"]), 0.51756306, delta=1e-7)

    def test_the_equilibria_of_a_checkpoint(self):
        W, found = self.rows(CYCLES), self.equilibria(CYCLES, *LEAKY)["equilibria"]
        radii = [round(radius(0.9 * np.eye(100) + 0.1 * W / np.cosh(point["state"])**2), 4)
                 for point in found]
        self.assertEqual((radii.count(1.0806), radii.count(1.0037)), (1, 2), radii)
        self.assertEqual({point["stability"] for point in found}, {"unstable"})

    def test_the_limits_of_a_checkpoint(self):
        self.gammacert("certify", CYCLES, "--gain", "0.3878", expect=REFUTED)
        self.gammacert("decide", CYCLES, *LEAKY, "--gain", "0.3963", expect=REFUTED)
        self.gammacert("certify", CYCLES, "--gain", "0.3876", "-o", "c", expect=PROVED)
        for gain, verdict in ("0.3876", PROVED), ("1", REJECTED):
            self.gammacert("verify", "c", CYCLES, "--gain", gain, expect=verdict)
