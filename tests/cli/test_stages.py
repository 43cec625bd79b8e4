"""For each stage of the search, an input that needs it.

Where a later stage would reach the same verdict slowly, a memory limit keeps that one out, or the
test looks at what the certificate holds.
"""
import random
from fractions import Fraction

import hard_families as families
from support import PROVED, REFUTED, REJECTED, Case

LONG = 9000  # a band of this order has room for one factor and no iterative method in 1 MB
DIRECT_ONLY = ("--max-memory", 1)
TINY = Fraction(1, 10 ** 40)


def ring(n, weight=lambda i: 1):
    return {(i, (i + 1) % n): weight(i) for i in range(n)}


def band(n, above, below):
    """The two diagonals beside the main one, as functions of the row."""
    return {**{(i, i + 1): above(i) for i in range(n - 1)},
            **{(i + 1, i): below(i) for i in range(n - 1)}}


def averaging(n, seed=1):
    """Rows of positive weights that sum to 1. The left null vector of I - W is long."""
    rng, entries = random.Random(seed), {}
    for i in range(n):
        share = Fraction(rng.randint(1, 999), 1000)
        entries.update({(i, (i + 1) % n): share, (i, (i + 7) % n): 1 - share})
    return entries


def transposed(entries):
    return {(j, i): x for (i, j), x in entries.items()}


class Stage(Case):
    def save(self, weights):
        """From rows, or from a dictionary of entries."""
        if isinstance(weights, list):
            return self.matrix(weights)
        n = 1 + max(map(max, weights))
        lines = "".join(f"{i + 1} {j + 1} {x}\n" for (i, j), x in weights.items())
        return self.write("w.mtx", "%%MatrixMarket matrix coordinate real general\n"
                                   f"{n} {n} {len(weights)}\n{lines}")

    def proof(self, weights, expect, *options, command="certify"):
        """The text of the certificate's proof."""
        self.gammacert(command, self.save(weights), "--threads", 1, "-o", "c.cert", *options,
                       expect=expect)
        return (self.folder / "c.cert").read_text().split("\nproof\n")[1]

    def fields(self, proof, name):
        return [line.split()[1:] for line in proof.splitlines() if line.split()[0] == name]

    def rows_of_witness(self, proof):
        return {int(entry.split(":")[0]) for line in self.fields(proof, "vector")
                for entry in line[1:]}


class Diagonal(Stage):
    def test_pair(self):
        weights = {**ring(LONG, lambda i: TINY), (0, 1): 3, (1, 0): Fraction(1, 3)}
        self.assertEqual(self.rows_of_witness(self.proof(weights, REFUTED, *DIRECT_ONLY)), {1, 2})

    def test_comparison(self):
        for n in (40, 400):
            self.assertIn("block dominance", self.proof(averaging(n), PROVED, "--gain", 0.999999))

    def test_identity(self):
        proof = self.proof([[0, 9, -3], [-8, 0, 5], [4, -5, 0]], PROVED)
        self.assertEqual(self.fields(proof, "gamma"), [["1"] * 3])
        proof = self.proof([[0, 1], [-0.01, 0]], PROVED)
        self.assertEqual(self.fields(proof, "gamma"), [["1"] * 2])

    def test_balanced_gamma(self):
        weights = band(LONG, lambda i: (8, 0.5)[i % 2], lambda i: (-0.5, -8)[i % 2])
        self.proof(weights, PROVED, *DIRECT_ONLY)

    def test_failed_pivot(self):
        weights = {(i, (i + step) % LONG): -0.8 for i in range(LONG) for step in (-3, -1, 1, 3)}
        self.proof(weights, REFUTED, *DIRECT_ONLY)

    def test_ring_of_2000_on_the_boundary(self):
        self.proof(ring(2000, lambda i: (Fraction(1, 3), 3)[i % 2]), REFUTED, *DIRECT_ONLY)

    def test_stochastic_rows_or_columns(self):
        for weights in (averaging(400), transposed(averaging(400))):
            self.proof(weights, REFUTED, *DIRECT_ONLY)

    def test_stochastic_rows_in_discrete_time(self):
        halves = {key: x / 2 for key, x in averaging(400).items()}
        self.proof(halves, REFUTED, "--gain", 2, "--model", "discrete", *DIRECT_ONLY)

    def test_rotation(self):
        weights = ring(LONG, lambda i: 1.001 if i else -1.001)
        self.assertEqual(len(self.fields(self.proof(weights, REFUTED, *DIRECT_ONLY), "vector")), 2)

    def test_search_on_the_heaviest_rows_of_a_large_network(self):
        b = families.planted(random.Random(1), 70, 3)
        core = families.weights(families.shifted(b, -Fraction(1, 10 ** 7)))
        weights = {**band(1100, lambda i: 0.01, lambda i: -0.01),
                   **{(i, j): core[i][j] for i in range(70) for j in range(70)}}
        self.proof(weights, REFUTED, "--max-memory", 10)

    def test_planted_network_of_100_at_margin_minus_1e_25(self):
        b = families.shifted(families.planted(random.Random(1), 100, 3), -Fraction(1, 10 ** 25))
        self.proof(families.weights(b), REFUTED)

    def test_witness_of_high_rank_is_found_at_a_lower_one(self):
        proof = self.proof(families.weights(families.planted(random.Random(1), 36, 26)), REFUTED)
        self.assertLess(len(self.fields(proof, "vector")), 13)

    def test_exact_plain_gamma(self):
        weights = band(30, lambda i: 10 ** 60 * (3, 7)[i % 2], lambda i: -10 ** 60 * (7, 3)[i % 2])
        gamma = [Fraction(x) for x in self.fields(self.proof(weights, PROVED), "gamma")[0]]
        self.assertEqual(max(gamma) / min(gamma), Fraction(7, 3))

    def test_leading_minor(self):
        rng = random.Random(1)
        b = families.table(3, lambda i, j: rng.randrange(10 ** 1400, 2 * 10 ** 1400))
        b = families.table(3, lambda i, j: Fraction(3 * b[i][j] if i == j else -b[i][j]))
        minor = b[0][0] * b[1][1] - b[0][1] * b[1][0]
        b[2][2] = (b[2][0] * (b[1][1] * b[0][2] - b[0][1] * b[1][2]) +
                   b[2][1] * (b[0][0] * b[1][2] - b[1][0] * b[0][2])) / minor
        self.proof(families.weights(b), REFUTED)

    def test_path_following(self):
        rng = random.Random(1)
        b = families.similar(rng, families.planted(rng, 4, 2), "ratio")
        self.proof(families.weights(families.shifted(b, Fraction(1, 10 ** 1500))), PROVED)

    def test_shrinking(self):
        weights = {**band(40, lambda i: 0.3, lambda i: 0.3), (20, 21): 1.2, (21, 22): 1.2,
                   (22, 20): 1.2}
        self.assertEqual(self.rows_of_witness(self.proof(weights, REFUTED)), {21, 22, 23})


class Tolerance(Stage):
    def test_balanced_gamma(self):
        self.proof(band(150, lambda i: 2, lambda i: -2), PROVED, "--tolerance", "1%", *DIRECT_ONLY)

    def test_dominant_worst_case(self):
        self.proof(averaging(150), PROVED, "--gain", 0.99, "--tolerance", "1%", *DIRECT_ONLY)

    def test_semidefinite_program(self):
        b = families.shifted(families.planted(random.Random(1), 8, 2), Fraction(1, 10))
        self.proof(families.weights(b), PROVED, "--tolerance", "0.001%")


class Given(Stage):
    def check(self, weights, expect, *options):
        return self.proof(weights, expect, "--gamma", 1, *options, command="check")

    def test_diagonal(self):
        self.assertEqual(self.rows_of_witness(self.check([[0, 1], [0, 1]], REJECTED)), {2})

    def test_zero_row(self):
        weights = {(0, 0): -1, (2100, 0): 1}
        self.assertEqual(self.rows_of_witness(self.check(weights, REJECTED, "--condition", "D5")),
                         {1, 2101})

    def test_first_rows_of_a_dense_matrix(self):
        weights = families.table(400, lambda i, j: 3 if i + j == 797 else 0.01)
        self.assertLessEqual(max(self.rows_of_witness(self.check(weights, REJECTED))), 200)

    def test_large_entry(self):
        weights = {**band(30, lambda i: 0.3, lambda i: 0.3), (20, 21): 3}
        self.assertEqual(self.rows_of_witness(self.check(weights, REJECTED)), {21, 22})

    def test_comparison(self):
        weights = band(300, lambda i: (0.9, 0.05)[i % 2], lambda i: (0.9, 0.05)[i % 2])
        self.assertIn("block dominance", self.check(weights, PROVED))

    def test_factor(self):
        weights = families.table(30, lambda i, j: -0.5 * (i != j))
        self.assertIn("block rounded", self.check(weights, PROVED))

    def test_exact_dominance_and_elimination(self):
        weights = {**band(30, lambda i: 1, lambda i: 1), **{(i, i): -2 for i in range(30)},
                   (0, 0): -1, (29, 29): -1}
        self.assertIn("block dominance", self.check(weights, PROVED, "--condition", "D5"))
        weights = families.table(30, lambda i, j: -1)
        self.assertIn("block exact", self.check(weights, PROVED, "--condition", "D5"))

    def test_exact_pivots(self):
        a, b = 3 ** 50, 7 ** 30
        self.check([[1 - a * a, a * b], [a * b, 1 - b * b]], REJECTED)
        self.check([[-a * a, a * b], [a * b, 1 - b * b]], REJECTED, "--condition", "D5")

    def test_identity_lowers_the_constant_of_a_rate(self):
        proof = self.proof({(i, i + 1): 1.1 for i in range(3)}, PROVED, "--rate", 0.01)
        self.assertEqual(self.fields(proof, "gamma"), [["1"] * 4])


class Paper(Stage):
    def decide(self, condition, weights, expect, activation="tanh"):
        return self.proof(weights, expect, "--condition", condition, "--activation", activation)

    def test_rows_of_ones(self):
        self.decide("E1", transposed(averaging(3100)), PROVED)
        self.decide("D2", averaging(3100), REFUTED)

    def test_rows_through_a_twin(self):
        self.assertIn("via D2", self.decide("D1", averaging(100), REFUTED))

    def test_rows_in_floating_point(self):
        for gain, expect in ((Fraction(999, 1000), PROVED), (Fraction(1001, 1000), REFUTED)):
            self.decide("E1", ring(3100, lambda i: gain * (Fraction(1, 2), 2)[i % 2]), expect)

    def test_rows_by_dixon(self):
        proof = self.decide("E1", averaging(60), PROVED)
        self.assertNotIn("/", proof)  # elimination would give fractions, and takes far longer

    def test_rows_by_elimination(self):
        self.decide("E1", {key: x * (1 - TINY) + TINY ** 2 * (key[0] == 0)
                           for key, x in averaging(20).items()}, PROVED)
        self.decide("D1", ring(4, lambda i: (Fraction(1, 3), 3 - TINY)[i % 2]), PROVED)

    def test_rows_and_columns(self):
        self.decide("H2", [[0, 4], [0.2, 0]], PROVED, "sat")

    def test_minors(self):
        weights = ring(30, lambda i: 0.5)
        self.assertIn("via", self.decide("H", weights, PROVED, "sat"))
        weights[29, 29] = 2  # so no other condition holds
        self.decide("H", {**weights, (26, 25): 2}, REFUTED, "sat")
        self.decide("H", {**weights, (2, 0): 4}, REFUTED, "sat")

    def test_dominant_by_a_plain_gamma_or_that_of_a_related_condition(self):
        self.decide("D3", [[0, -0.5, 2], [0.5, 0, -1], [-0.5, 0.2, 0]], PROVED)
        self.decide("D3", [[0, 0.5, 0.5], [0.5, 0, -0.5], [0, 2, 0]], PROVED)
        self.decide("D3", [[0, 1, 0], [0.5, 0, 0.2], [1, -0.1, 0]], PROVED)
        self.decide("D3", [[0, 1, 0], [-0.5, 0, -2], [0.1, 0.1, 0]], PROVED)

    def test_semidefinite(self):
        self.decide("D5", [[0, 1], [1, 0]], REFUTED)
        self.decide("D5", [[0, 3], [-7, 0]], PROVED)
        self.decide("D5", [[-1, 9, 0], [0, -1, 9], [0, 0, -1]], PROVED)
        self.decide("D5", [[-1, 2], [2, -1]], REFUTED)
