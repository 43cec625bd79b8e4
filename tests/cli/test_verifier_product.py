"""The exact product of two matrices, seen through the Jacobian A + BC of a Lur'e system."""
from fractions import Fraction
import random

from support import REFUTED, REJECTED
from verifier_support import BothVerifiers, certificate_2, shaped

TINY = Fraction(1, 10 ** 300)


def written(matrix):
    return shaped(";".join(" ".join(map(str, row)) for row in matrix))


class Product(BothVerifiers):
    def assert_exact(self, B, C):
        """A leaves J = TINY I. An error in BC or in -BC would spoil the decrease of P."""
        m, n = len(B), len(C)
        P = [[-(i + 1) * (i == j) for j in range(m)] for i in range(m)]
        for sign in 1, -1:
            signed = [[sign * x for x in row] for row in B]
            A = [[TINY * (i == j) - sum(signed[i][k] * C[k][j] for k in range(n))
                  for j in range(m)] for i in range(m)]
            below, at = (certificate_2(
                "1:0" + ";" * (n - 1), "stability fails",
                f"slopes{' 1' * n}; growth {growth}; "
                f"indefinite {written(P)}; direction{' 1' * m}",
                "lure tanh", f"A {written(A)}; B {written(signed)}; C {written(C)}")
                for growth in (0, TINY))
            self.assert_valid(below, REFUTED)
            self.assert_stopped(at, REJECTED, "the decrease of P")

    def test_full_pieces_in_the_longest_sum_for_each_width(self):
        for n in 7, 8, 15, 31, 32, 63, 127, 128, 255:
            with self.subTest(n):
                self.assert_exact([[2 ** 250 - 1] * n], [[2 ** 130 - 1]] * n)

    def test_mixed_numbers_with_either_factor_the_sparser(self):
        rng = random.Random(1)

        def entry(density):
            top = rng.randrange(-2 ** 200, 2 ** 200) >> rng.choice((0, 76, 138, 190))
            return Fraction(top * (rng.random() < density), rng.choice((1, 3, 2 ** 70, 10 ** 9)))
        for left, right in (1, 1), (1, 0.2), (0.2, 1), (0.1, 0.1):
            with self.subTest(left=left, right=right):
                self.assert_exact([[entry(left) for _ in range(41)] for _ in range(3)] + [[0] * 41],
                                  [[entry(right) for _ in range(4)] for _ in range(41)])
