"""Runs a command that settles a claim, and has both verifiers confirm its certificate."""
from fractions import Fraction as Q
import pathlib

from support import PROVED, REFUTED, REJECTED
from verifier_support import BothVerifiers, second_verifier

STABLE = "globally-exponentially-stable"
STATUS_CODES = {"holds": PROVED, "fails": REFUTED}


def listed(values):
    return ",".join(map(str, values))


def transposed(W):
    return [list(column) for column in zip(*W)]


def chain(n, gain):
    return [[gain * (j == i - 1) for j in range(n)] for i in range(n)]


def negative_ring(n, gain=1):
    W = chain(n, gain)
    W[0][n - 1] = -gain
    return W


def random_matrix(rng, n, size=1, density=0.8, grain=4):
    """Coarse entries, so that ties come up often."""
    return [[size * Q(rng.randint(-grain, grain), grain) * (rng.random() < density)
             for _ in range(n)] for _ in range(n)]


class Claims(BothVerifiers):
    def weights(self, W):
        """A file for rows, for text such as "1 2; 3 4", or for a path."""
        if isinstance(W, pathlib.Path):
            return W
        text = W if isinstance(W, str) else ";\n".join(map(listed, W))
        return self.write("w.txt", f"[{text}]\n")

    def confirm(self, path, code):
        done = self.verifier(path, expect=code)
        if code == REJECTED:
            self.assertIn("the given multiplier is no proof", done.stdout)
        self.confirm_by_second(path, code)

    def confirm_by_second(self, path, code):
        found, reason = second_verifier.verify(path.read_bytes())
        self.assertEqual((found, reason[:5]), (code, "valid"), f"{reason}\n{path.read_text()}")

    def settle(self, command, W, options, expect):
        """The JSON result. The certificate stays in self.cert."""
        self.cert = self.folder / "claim.cert"
        self.cert.unlink(missing_ok=True)
        result = self.json(command, self.weights(W), *options.split(), "-o", self.cert,
                           expect=expect)
        result["code"] = {"proved": PROVED, "refuted": REFUTED,
                          "rejected": REJECTED}.get(result["verdict"])
        if result["code"] is None:
            self.assertFalse(self.cert.exists())
        else:
            self.confirm(self.cert, result["code"])
        return result

    def certify(self, W, options="", expect=PROVED):
        return self.settle("certify", W, options, expect)

    def check(self, W, gamma, options="", expect=PROVED):
        return self.settle("check", W, f"--gamma={gamma} {options}", expect)

    def survey(self, W, options=""):
        """The status of each condition."""
        result = self.json("conditions", self.weights(W), *options.split(), expect=0)
        return {row["condition"]: row["status"] for row in result["conditions"]}

    def refused(self, command, W, options, reason):
        done = self.gammacert(command, self.weights(W), *options.split(), expect=2)
        self.assertIn(reason, done.stderr)
