"""The methods for large networks, on small ones: a memory limit keeps CSDP out."""
import math
import random

from support import PROVED, REFUTED, UNDECIDED, Case

NO_ROOM_FOR_CSDP = ("--max-memory", 3)


def planted(n, groups, margin, seed):
    """Entries of W = I - B, where Gamma exists exactly when margin > 0.

    B is similar to P + K + margin I, with P >= 0, K skew and P1 = K1 = 0. Each group of neurons
    adds a term to both, and K follows P so that balancing does not find Gamma.
    """
    rng = random.Random(seed)
    b = {(i, i): margin for i in range(n)}
    for group in groups:
        f, h = ([rng.gauss(0, 1) for _ in group] for _ in range(2))
        mean = sum(f) / len(f)
        f = [x - mean for x in f]
        e = [x * y for x, y in zip(f, h)]
        mean = sum(e) / len(e)
        for i, fi, ei in zip(group, f, e):
            for j, fj, ej in zip(group, f, e):
                skew = (ei - mean) * fj - fi * (ej - mean)
                b[i, j] = b.get((i, j), 0) + (fi * fj + skew) / len(group)
    scale = [math.exp(rng.uniform(-1, 1)) for _ in range(n)]
    return {(i, j): (i == j) - x * scale[j] / scale[i] for (i, j), x in b.items()}


def squares(side):
    return [[k, k + 1, k + side, k + side + 1]
            for k in range(side * (side - 1)) if (k + 1) % side] * 2


def expander(n, degree, seed):
    rng = random.Random(seed)
    return {(i, j): rng.choice((-1, 1))
            for i in range(n) for j in rng.sample(range(n), degree) if j != i}


class Large(Case):
    def save(self, n, entries):
        lines = "".join(f"{i + 1} {j + 1} {x!r}\n" for (i, j), x in entries.items())
        self.write("w.mtx", "%%MatrixMarket matrix coordinate real general\n"
                            f"{n} {n} {len(entries)}\n{lines}")

    def settle(self, verdict, *options):
        self.gammacert("certify", "w.mtx", "-o", "c.cert", *options, expect=verdict)
        self.verifier("c.cert", expect=verdict)
        return (self.folder / "c.cert").read_text()

    def settle_planted(self, n, groups, margin):
        for sign, verdict in ((1, PROVED), (-1, REFUTED)):
            self.save(n, planted(n, groups, sign * margin, seed=1))
            self.settle(verdict, *NO_ROOM_FOR_CSDP)
        done = self.gammacert("certify", "w.mtx", "--solver", "csdp", *NO_ROOM_FOR_CSDP,
                              expect=UNDECIDED)
        self.assertIn("--max-memory", done.output)

    def test_lattice(self):
        self.settle_planted(24 * 24, squares(24), 0.002)

    def test_thin_margin_on_a_lattice_needs_the_barrier_method(self):
        self.save(24 * 24, planted(24 * 24, squares(24), 1e-10, seed=1))
        self.settle(PROVED, *NO_ROOM_FOR_CSDP)

    def test_long_ring_beside_a_lattice_needs_the_direct_stages_on_its_rows(self):
        n, length = 24 * 24, 400
        entries = {**planted(n, squares(24), 0.01, seed=1), (0, n): 1e-9, (n, 0): -1e-9}
        gain = (1 + 1e-6) / math.cos(math.pi / length)  # just past the secant criterion
        entries.update({(n + i, n + (i + 1) % length): gain if i else -gain for i in range(length)})
        self.save(n + length, entries)
        self.settle(REFUTED, *NO_ROOM_FOR_CSDP)

    def test_tolerance_without_room_for_its_program(self):
        self.save(24 * 24, planted(24 * 24, squares(24), 0.05, seed=1))
        self.assertIn("\nreserve ", self.settle(PROVED, "--tolerance", "0.1%", *NO_ROOM_FOR_CSDP))

    def test_dense(self):
        rng = random.Random(2)
        self.settle_planted(200, [rng.sample(range(200), 30) for _ in range(300)], 0.005)

    def test_threads_do_not_change_a_sparse_certificate(self):
        self.save(24 * 24, planted(24 * 24, squares(24), 0.002, seed=3))
        self.assertEqual(self.settle(PROVED, "--threads", 1), self.settle(PROVED, "--threads", 2))

    def test_expander_without_room_for_a_factor(self):
        self.save(2000, expander(2000, 8, seed=4))
        self.settle(REFUTED, "--gain", 0.3, "--max-memory", 8)
        done = self.gammacert("certify", "w.mtx", "--gain", 0.2, "--max-memory", 8,
                              expect=UNDECIDED)
        self.assertRegex(done.output, r"would take \d+ MB")

    def test_no_dearer_search_for_a_proof_that_could_not_be_checked(self):
        self.save(600, expander(600, 6, seed=4))
        done = self.gammacert("certify", "w.mtx", "--gain", 0.27, "--max-work", "1e7",
                              "--time-limit", 20, expect=UNDECIDED)
        self.assertIn("--max-work", done.output)

    def test_expander_whose_best_witness_has_a_rank_above_the_first(self):
        self.save(1000, expander(1000, 10, seed=4))
        self.settle(PROVED, "--gain", 0.2374, "--max-memory", 10)  # too little for the barrier

    def hubs(self, n, skew):
        """A tree of hubs, closed into a ring. Its band is wide in any order."""
        entries = {}
        for i in range(1, n):
            for j in {i // 50, i - 1}:
                entries.update({(i, j): skew + 0.01, (j, i): -skew})
        return entries

    def test_hubs_are_factored_in_minimum_degree_order(self):
        self.save(5000, {**self.hubs(5000, 1), (7, 8): 0.7, (8, 7): 0.7, (8, 9): 0.5, (9, 8): 0.5})
        self.assertIn("block rounded", self.settle(PROVED, "--max-work", "2e7"))

    def test_opposite_weights_cancel_where_no_factor_fits(self):
        weights = expander(3000, 4, seed=1)
        self.save(3000, {**{(j, i): -x for (i, j), x in weights.items() if i < j},
                         **{(i, j): x + 0.05 for (i, j), x in weights.items() if i < j}})
        self.assertIn("block dominance", self.settle(PROVED, "--max-work", "1e7"))

    def test_small_world_either_side_of_a_known_radius(self):
        n, rng = 20000, random.Random(5)
        entries = {}
        for i in range(n):  # each row sums to 1, which is then the spectral radius
            sources = {(i + step) % n for step in (-2, -1, 1, 2)} | {rng.randrange(n)}
            weights = {j: rng.random() for j in sorted(sources)}
            entries.update({(i, j): x / sum(weights.values()) for j, x in weights.items()})
        self.save(n, entries)
        self.assertIn("block dominance", self.settle(PROVED, "--gain", 0.999, "--max-memory", 20))
        self.settle(REFUTED, "--gain", 1.001, "--max-memory", 20)

    def test_certificate_of_a_chain_grows_with_its_length(self):
        sizes = []
        for n in (2000, 20000):
            self.save(n, {(i + 1, i): 10 for i in range(n - 1)})
            sizes.append(len(self.settle(PROVED)))
        self.assertLess(sizes[1], 12 * sizes[0])
