"""generate: the networks are what the manual says, and a seed fixes them."""
import hashlib
import struct
from fractions import Fraction

from support import ERROR, PROVED, Case


class Generate(Case):
    def entries(self, *arguments):
        """The order, and the weights by (row, column) from 0."""
        text = self.gammacert("generate", *arguments, expect=0).stdout
        size, *lines = [line.split() for line in text.splitlines() if line[0] != "%"]
        weights = {(int(i) - 1, int(j) - 1): Fraction(w) for i, j, w in lines}
        self.assertEqual((size[0], int(size[2]), len(lines)), (size[1], len(weights), len(weights)))
        return int(size[0]), weights

    def dense(self, *arguments):
        n, weights = self.entries(*arguments)
        return [[weights.get((i, j), 0) for j in range(n)] for i in range(n)]

    def test_small_world_runs_from_the_ring_to_the_complete_graph(self):
        for n in 5, 6, 7, 30:
            ring = {(i, (i + d) % n) for i in range(n) for d in (-2, -1, 1, 2)}
            everything = {(i, j) for i in range(n) for j in range(n) if i != j}
            for p, least, most in (0, ring, ring), (0.3, ring, everything), (1, everything,
                                                                             everything):
                _, weights = self.entries("small-world", "--neurons", n, "--p", p)
                self.assertTrue(least <= set(weights) <= most)
                self.assertTrue(all(0 < w < 1 and w == weights[j, i]
                                    for (i, j), w in weights.items()))

    def test_shortcuts_have_their_probability_and_weights_their_mean(self):
        n, weights = self.entries("small-world", "--neurons", "2e4", "--p", "1e-4")
        self.assertAlmostEqual(len(weights) / n, 4 + (n - 5) * 1e-4, delta=0.06)
        self.assertAlmostEqual(sum(map(float, weights.values())) / len(weights), 0.5, delta=0.006)

    def test_a_seed_means_the_same_network_everywhere(self):
        for kind, digest in ("small-world", "c0fdab138370adee"), ("random", "c53a2ef47bcfc644"):
            texts = [self.gammacert("generate", kind, "--neurons", 50, "--p", 0.1, "--seed", seed,
                                    expect=0).stdout.split("\n", 2)[2] for seed in (7, 8)]
            self.assertNotEqual(*texts)
            self.assertEqual(hashlib.sha256(texts[0].encode()).hexdigest()[:16], digest)

    def test_random_weights_have_the_variance_of_their_radius(self):
        for p in 1, 0.2:
            n, weights = self.entries("random", "--neurons", 150, "--p", p, "--radius", 2)
            self.assertAlmostEqual(len(weights) / n**2, p, delta=0.01)
            self.assertAlmostEqual(sum(float(w) ** 2 for w in weights.values()) / n, 4, delta=0.25)
            self.assertAlmostEqual(sum(w < 0 for w in weights.values()) / len(weights), 0.5,
                                   delta=0.03)

    def test_the_output_can_be_certified(self):
        self.gammacert("generate", "random", "--neurons", 20, "-o", "w.mtx", expect=0)
        self.gammacert("certify", "w.mtx", expect=PROVED)

    def test_the_template_lies_on_the_grid_as_written(self):
        template = "[1 2 3; 4 5 6; 7 8 9]"
        self.assertEqual(self.dense("cnn", template, "--grid", 3)[4], list(range(1, 10)))
        self.assertEqual(self.dense("cnn", template, "--grid", "2x3")[0], [5, 6, 0, 8, 9, 0])

    def test_coinciding_neighbours_add_up_exactly(self):
        template = self.write("t.txt", "0.1 0.7 0.2\n")
        for border, rows in ("periodic", "0.7 0.3 0.3 0.7"), ("Zero-Flux", "0.8 0.2 0.1 0.9"):
            found = self.dense("cnn", template, "--grid", "1x2", "--border", border)
            self.assertEqual(sum(found, []), [Fraction(w) for w in rows.split()])
        self.assertEqual(self.dense("cnn", "1 0 -1", "--grid", 1, "--border", "periodic"), [[0]])

    def test_bam_takes_the_transpose_unless_told_otherwise(self):
        for text in "2,5,7\n3,4,9\n", ",a,b,c\nx,2,5,7\ny,3,4,9\n", "a;b;c\n2;5;7\n3;4;9\n":
            self.assertEqual(self.dense("bam", self.write("a.csv", text)),
                             [[0, 0, 2, 5, 7], [0, 0, 3, 4, 9], [2, 3, 0, 0, 0], [5, 4, 0, 0, 0],
                              [7, 9, 0, 0, 0]])
        self.assertEqual(self.dense("bam", "[1 2]", "[3; 4]"), [[0, 1, 2], [3, 0, 0], [4, 0, 0]])

    def test_binary_weights_become_exact_decimals(self):
        header = b"{'descr': '<f8', 'fortran_order': False, 'shape': (1, 2), }\n"
        array = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header
        path = self.write("a.npy", array + struct.pack("<2d", 0.1, -1e300))
        self.assertEqual(self.dense("bam", path)[0], [0, Fraction(0.1), Fraction(-1e300)])

    def test_bad_requests_name_their_cause_and_keep_the_file(self):
        kept = self.write("kept.mtx", "earlier")
        self.write("numbered.csv", "0,1,2,3\n5,6,7,8\n")
        self.write("edges.csv", "source,target,weight\n1,2,5\n2,1,3\n")
        for words, cause in (("small-world --neurons 4 --p 0", "from 5"),
                             ("small-world --neurons 9", "usage"),
                             ("small-world --neurons 9 --p 1.5", "probability"),
                             ("small-world --neurons 1e6 --p 1", "limit"),
                             ("random --neurons 9 --grid 3", "no meaning"),
                             ("cnn [1,2] --grid 3", "odd"), ("cnn [1] --grid 3x", "32x48"),
                             ("cnn [1] --grid 1e5", "limit"), ("bam [1,2] [1,2]", "2 x 1"),
                             ("bam numbered.csv", "ambiguous"), ("bam edges.csv", "edge list"),
                             ("bam absent.csv", "absent.csv")):
            done = self.gammacert("generate", *words.split(), "-o", kept, expect=ERROR)
            self.assertIn(cause, done.stderr)
            self.assertEqual(kept.read_text(), "earlier")
