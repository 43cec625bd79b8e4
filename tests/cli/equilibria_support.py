"""What the tests of `equilibria` share: each model's equation in doubles, and its Jacobian."""
import numpy as np

from support import PROVED
from verifier_support import BothVerifiers

ACTIVATIONS = {
    "tanh": np.tanh,
    "logistic": lambda s: (1 + np.tanh(s / 2)) / 2,
    "softsign": lambda s: s / (1 + abs(s)),
    "elu:0.7": lambda s: np.where(s > 0, s, 0.7 * np.expm1(np.minimum(s, 0))),
    "silu": lambda s: s * (1 + np.tanh(s / 2)) / 2,
    "relu": lambda s: np.maximum(s, 0),
    "leaky-relu:0.1": lambda s: np.maximum(s, s / 10),
    "sat": lambda s: np.clip(s, -1, 1),
    "clamp:-0.5:2": lambda s: np.clip(s, -0.5, 2),
}


def listed(vector):
    return ",".join(map(repr, map(float, vector)))


def growth(F, x, discrete):
    """The greatest modulus of an eigenvalue, less 1; or the greatest real part."""
    J = np.array([F(x + step) - F(x - step) for step in 1e-6 * np.eye(len(x))]).T / 2e-6
    values = np.linalg.eigvals(J)
    return max(abs(values)) - 1 if discrete else max(values.real)


class EquilibriaCase(BothVerifiers):
    def equilibria(self, *arguments):
        """The result, whose certificate is accepted; if it is short, by both verifiers."""
        result = self.json("equilibria", *arguments, "-o", "e.cert", expect=PROVED)
        self.verifier("e.cert", expect=PROVED)
        if len(result["equilibria"]) * len(result["equilibria"][0]["state"])**2 < 100:
            self.assert_second((self.folder / "e.cert").read_text(), PROVED, True)
        return result

    def assert_true_of(self, F, discrete, rows):
        """Each row is an equilibrium of F, and is classified as its eigenvalues are."""
        for row in rows:
            x = np.array(row["state"])
            self.assertLess(max(abs(F(x) - discrete * x)), 1e-11 * (1 + max(abs(x))))
            self.assertEqual(row["stability"],
                             "unstable" if growth(F, x, discrete) > 0 else "stable")
