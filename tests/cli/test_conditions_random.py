"""Seeded random networks against the papers' inequalities, and the implications among them."""
from collections import Counter
from fractions import Fraction as Q
import os
import random

from claims_support import Claims, STATUS_CODES, listed, random_matrix
import paper_oracle
from support import PROVED, REJECTED

ROUNDS = int(os.environ.get("GAMMACERT_ROUNDS", 1))
MAY_BE_UNDECIDED = ("D3", "D5", "H2")
IMPLICATIONS = ([(f"D{k}", "P1") for k in range(1, 9)]
                + [("P1", "C4"), ("P3", "H"), ("li-chen", "P1"), ("D2", "E1"), ("D7", "E2")]
                + [(f"H{k}", "H") for k in range(1, 5)])


def network(rng):
    """W, its slopes over its leaks, and the options that say so."""
    n = rng.randint(1, 4)
    W = random_matrix(rng, n, rng.choice((Q(1, 2), 1, 2)), rng.choice((0.4, 0.9)), 2)
    if rng.random() < 0.3:
        sign = rng.choice((-1, 1))
        W = [[W[i][j] if i <= j else sign * W[j][i] * (i - j + 1) for j in range(n)]
             for i in range(n)]
    gain, leak = ([rng.choice((1, 1, 1, 2)) for _ in range(n)] for _ in range(2))
    return W, [Q(k, a) for k, a in zip(gain, leak)], f"--gain {listed(gain)} --leak {listed(leak)}"


class Random(Claims):
    def test_every_status_is_the_oracles(self):
        rng, seen = random.Random(1), Counter()
        for k in range(80 * ROUNDS):
            W, L, options = network(rng)
            options += " --activation " + ("sat", "tanh")[k % 2]
            with self.subTest(W=[listed(row) for row in W], options=options):
                status = self.survey(W, options)
                for name, found in status.items():
                    truth = paper_oracle.holds(name, W, L)
                    if name not in MAY_BE_UNDECIDED:
                        self.assertNotEqual(found, "undecided", name)
                    if truth is not None and found != "does not apply":
                        self.assertEqual(found, "holds" if truth else "fails", name)
                for first, second in IMPLICATIONS:
                    if status[first] == "holds" and status[second] != "does not apply":
                        self.assertEqual(status[second], "holds", (first, second))
                        seen[first, second] += 1
        self.assertEqual(set(seen), set(IMPLICATIONS))

    def test_every_kept_certificate_passes_the_second_verifier(self):
        rng = random.Random(2)
        for k in range(20 * ROUNDS):
            W, _, options = network(rng)
            options += " --activation " + ("sat", "tanh", "leaky-relu:0.5")[k % 3]
            with self.subTest(W=[listed(row) for row in W], options=options):
                status = self.survey(W, f"{options} --out-dir {k}")
                self.assertEqual(status, self.survey(W, options))
                for name in status:
                    path = self.folder / str(k) / f"{name}.cert"
                    self.assertEqual(path.exists(), status[name] in STATUS_CODES)
                    if path.exists():
                        self.confirm_by_second(path, STATUS_CODES[status[name]])

    def test_a_given_multiplier_is_judged_as_the_oracle_judges_it(self):
        rng, seen = random.Random(3), set()
        names = paper_oracle.LINEAR + ("D3", "D5", "H2", "P1", "P2")
        for name in names * 6 * ROUNDS:
            W, L, options = network(rng)
            xi = [Q(rng.choice((1, 1, 2, 3))) for _ in W]
            options += f" --condition {name} --activation {'sat' if name == 'H2' else 'tanh'}"
            code = PROVED if paper_oracle.passes(name, W, L, xi) else REJECTED
            with self.subTest(W=[listed(row) for row in W], xi=listed(xi), options=options):
                self.check(W, listed(xi), options, code)
            seen.add(code)
        self.assertEqual(len(seen), 2)
