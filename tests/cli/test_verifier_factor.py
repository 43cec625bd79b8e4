"""The pattern of the rounded factor, and the residues of principal minors."""
import itertools
import random
from fractions import Fraction

from support import PROVED, REJECTED, UNDECIDED
from verifier_support import BothVerifiers, certificate

PRIME = 2 ** 61 - 1


def rounded(n, links, order=None):
    """The claim that I - W is definite, where W is symmetric with these entries."""
    entries = [{} for _ in range(n)]
    for (i, j), weight in links.items():
        entries[i][j] = entries[j][i] = weight
    weights = ";".join(" ".join(f"{j + 1}:{row[j]}" for j in sorted(row)) for row in entries)
    members = " ".join(str(i + 1) for i in order or range(n))
    return certificate(weights, "P1 holds", f"block rounded {members}; gamma" + " 1" * n)


def minors(b):
    weights = ";".join(" ".join(str((i == j) - x) for j, x in enumerate(row))
                       for i, row in enumerate(b))
    members = " ".join(str(i + 1) for i in range(len(b)))
    return certificate(weights, "H holds", "block minors " + members, "static sat")


class Pattern(BothVerifiers):
    def either_side(self, n, edges, degree, order=None):
        """A regular graph has its degree as an eigenvalue, so every entry of fill matters."""
        critical, step = Fraction(1, degree), Fraction(1, 10 ** 9)
        self.assert_valid(rounded(n, dict.fromkeys(edges, critical - step), order), PROVED)
        self.assert_stopped(rounded(n, dict.fromkeys(edges, critical + step), order), REJECTED,
                            "the rounded factor does not show")

    def test_fill_that_comes_only_from_parents(self):
        self.either_side(12, [(i, (i + 1) % 12) for i in range(12)], 2)

    def test_rows_of_several_runs(self):
        for gap in 1, 4, 5, 6, 9:  # unconnected neurons lie between those of a ring
            self.either_side(5 * (gap + 1), [(i * (gap + 1), (i + 1) % 5 * (gap + 1))
                                             for i in range(5)], 2)

    def test_a_torus_in_any_order(self):
        rng = random.Random(1)
        edges = [(6 * x + y, 6 * ((x + dx) % 6) + (y + dy) % 6)
                 for x, y in itertools.product(range(6), repeat=2) for dx, dy in ((0, 1), (1, 0))]
        for _ in range(4):
            self.either_side(36, edges, 4, rng.sample(range(36), 36))

    def test_fill_counts_against_the_limits(self):
        n, star = 1500, {(0, i): "0.01" for i in range(1, 1500)}
        for limit in ("--max-work", "1e7"), ("--max-memory", 2):
            self.first(rounded(n, star, range(n)[::-1]), *limit, expect=PROVED)
            self.assertIn(limit[0], self.first(rounded(n, star), *limit, expect=UNDECIDED).output)


class Residues(BothVerifiers):
    def test_a_multiple_of_the_prime_is_not_zero(self):
        self.assert_valid(minors([[PRIME, 1], [1, 1]]), PROVED)
        self.assert_valid(minors([[2, 1, 0], [1, PRIME + 1, 1], [0, 1, 1]]), PROVED)

    def test_a_zero_minor_behind_a_multiple_of_the_prime(self):
        self.assert_stopped(minors([[PRIME, 1, 1], [1, 2, 3], [1, 4, 6]]), REJECTED, "minor is 0")

    def test_one_zero_minor_of_long_entries_on_any_rows(self):
        rng = random.Random(2)
        for rows in itertools.combinations(range(5), 3):
            b = [[rng.randrange(-10 ** 30, 10 ** 30) for _ in range(5)] for _ in range(5)]
            self.assert_valid(minors(b), PROVED)
            for j in rows:
                b[rows[2]][j] = b[rows[0]][j] - 3 * b[rows[1]][j]
            self.assert_stopped(minors(b), REJECTED, "minor is 0")
