"""Thin margins, the boundary itself and wild scales are decided, in every disguise."""
import random
import unittest
from fractions import Fraction

import hard_families as families
from hard_families import CRITICAL_GAIN, ring, shifted
from support import PROVED, REFUTED, Case

SOLVERS = ("auto", "csdp")


def tiny(digits):
    return Fraction(1, 10 ** digits)


class Hard(Case):
    def setUp(self):
        super().setUp()
        self.rng = random.Random(self.id().split(".")[-1])

    def decide_file(self, path, expect, solvers=SOLVERS):
        for solver in solvers:
            result = self.json("certify", path, "--solver", solver, "--threads", 1, "-o", "c.cert",
                               expect=expect)
            self.verifier("c.cert", expect=expect)
        return result

    def decide(self, b, expect, solvers=SOLVERS):
        return self.decide_file(self.matrix(families.weights(b)), expect, solvers)

    def decide_disguised(self, b, expect):
        """Order, transposition and diagonal similarity do not change the verdict."""
        for number, (name, disguised) in enumerate(families.disguises(self.rng, b)):
            with self.subTest(n=len(b), disguise=name):
                self.decide(disguised, expect, [SOLVERS[(number + len(b)) % 2]])

    def decide_around(self, b, margin):
        self.decide_disguised(shifted(b, margin), PROVED)
        self.decide_disguised(shifted(b, -margin), REFUTED)

    def long_ring(self, n, loop_gain):
        """Gain 10 a stage, and a last weight that takes it all back."""
        edges = [f"{i + 1} {i} 10" for i in range(1, n)] + [f"1 {n} {loop_gain}e-{n - 1}"]
        header = ["%%MatrixMarket matrix coordinate real general", f"{n} {n} {n}"]
        return self.write("ring.mtx", "\n".join(header + edges) + "\n")

    def test_negative_rings_at_the_critical_gain_are_refuted(self):
        for n, gain in CRITICAL_GAIN.items():
            self.decide_disguised(ring(n, -gain), REFUTED)

    def test_stochastic_weights_are_refuted(self):
        for n in (5, 40):
            self.decide_disguised(families.stochastic(self.rng, n, 3), REFUTED)

    def test_singular_witnesses_of_any_rank_are_recovered(self):
        for n, rank in ((4, 1), (5, 2), (7, 5), (12, 4), (45, 3)):
            self.decide_disguised(families.planted(self.rng, n, rank), REFUTED)

    def test_margins_of_1e_minus_12_keep_their_sign(self):
        self.decide_around(families.planted(self.rng, 30, 3), tiny(9))  # the diagonal is near 1e3

    def test_margins_far_below_doubles_keep_their_sign(self):
        self.decide_around(ring(3, -8), tiny(400))
        self.decide_around(families.planted(self.rng, 8, 3), tiny(40))
        self.decide_around(families.stochastic(self.rng, 6, 2), tiny(40))

    def test_a_skew_part_does_not_drown_the_diagonal(self):
        self.decide_disguised(families.skew(self.rng, 6, tiny(30), 1), PROVED)
        self.decide_disguised(families.skew(self.rng, 5, 1, 10 ** 400), PROVED)

    def test_a_huge_skew_part_is_decided_where_no_gamma_cancels_it(self):
        for digits in (20, 150):
            size = 10 ** digits
            b = [[1, size, -size], [-size, 1, size], [size, -size, 1]]
            b[0][1] += 1
            self.decide_disguised(b, PROVED)
            b[0][1] += 9
            self.decide_disguised(b, REFUTED)

    def test_rounding_errors_are_not_reported_as_a_margin(self):
        size = Fraction(10 ** 20)
        w = [[0, 3 * size, -(6 * size + 6) / 5], [-size / 3, 0, 2 * size / 5],
             [5 * size / 6, -5 * size / 2, 0]]
        result = self.decide_file(self.matrix(w), PROVED, ["auto"])
        self.assertLessEqual(result.get("estimated_margin", 0), 1)

    def test_long_rings_of_gain_ten_a_stage(self):
        for n, solvers in ((60, SOLVERS), (400, ["auto"])):
            for gain, expect in (("0.999999", PROVED), ("1", REFUTED), ("1.000001", REFUTED),
                                 ("-1.001", PROVED), ("-1.1", REFUTED)):
                with self.subTest(n=n, gain=gain):
                    self.decide_file(self.long_ring(n, gain), expect, solvers)

    def test_a_boundary_inside_a_larger_network_is_refuted(self):
        for core in (ring(4, -4), families.planted(self.rng, 6, 2)):
            self.decide_disguised(families.embedded(self.rng, core, 25, tiny(20)), REFUTED)

    def test_a_planted_ring_alone_is_blamed_by_label(self):
        for gain in (-8, -9):
            w = families.weights(families.embedded(self.rng, ring(3, gain), 200))
            order = self.rng.sample(range(200), 200)
            rows = [[""] + [f"cell{j}" for j in order]]
            rows += [[f"cell{i}"] + [w[i][j] for j in order] for i in order]
            for solver in SOLVERS:
                result = self.decide_file(self.matrix(rows), REFUTED, [solver])
                self.assertEqual(sorted(result["blamed"]), ["cell0", "cell1", "cell2"])

    def test_the_gain_bracket_closes_round_a_boundary(self):
        for b in (ring(3, -8), ring(30, 1, 10), families.planted(self.rng, 8, 2)):
            result = self.json("margin", self.matrix(families.weights(b)), expect=PROVED)
            lower, upper = Fraction(result["lower"]), Fraction(result["upper"])
            self.assertTrue(lower < 1 <= upper <= lower * (1 + tiny(6)), result)


if __name__ == "__main__":
    unittest.main()
