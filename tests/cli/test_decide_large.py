"""The shortcuts that `decide` takes in larger networks lose none of a small one's proofs."""
import numpy
import scipy.sparse

from support import PROVED, UNDECIDED, Case

RING = numpy.array([[0.0, 0.0, -1.0], [4.0, 0.0, 0.0], [0.0, 1.5, 0.0]])


class Copies(Case):
    """Copies of a network that do not touch are stable exactly if it is."""

    def decide(self, W, copies, options, q=None, expect=PROVED):
        scipy.sparse.save_npz(self.folder / "w.npz", scipy.sparse.block_diag([W] * copies, "csr"))
        if q is not None:
            numpy.save(self.folder / "q.npy", numpy.tile(q, copies))
            options += " --input q.npy"
        return self.json("decide", "w.npz", *options.split(), expect=expect)

    def test_proofs_with_a_full_matrix_are_kept(self):
        W = numpy.array([[0.8, -1], [0.8, -0.4]])
        for options in ("--model discrete", "--model discrete-field --activation leaky-relu:0.5",
                        "--model discrete --activation tanh --gain 1.01"):
            for q in None, [0.1, 0.1]:
                with self.subTest(options, q=q):
                    result = self.decide(W, 25, options, q, PROVED)
                    self.assertEqual(result["condition"], "circle")

    def test_a_positive_least_slope_is_not_forgotten(self):
        options = "--activation leaky-relu:0.8 --require contraction"
        W = numpy.array([[1.2, -3], [3, -2]])
        self.assertEqual(self.decide(W, 25, options, expect=PROVED)["condition"], "circle")

    def test_a_box_that_shrinks_slowly_is_followed_to_its_end(self):
        result = self.decide(numpy.array([[1.04]]), 320, "--activation tanh", [0.01], PROVED)
        self.assertEqual(result["condition"], "P1")

    def test_no_dense_enclosure_is_made_for_local_stability_alone(self):
        options, q = "--activation relu --gain 1.2", [-1, -1, -1]
        self.assertIn("locally stable", self.decide(RING, 1, options, q, UNDECIDED)["known"])
        result = self.decide(RING, 700, options, q, UNDECIDED)
        self.assertIn("dense matrices of order 2100", result["message"])

    def test_two_equilibria_past_the_work_limit_are_named_with_their_cost(self):
        result = self.decide(numpy.array([[2]]), 3400, "--activation tanh", [0.1], UNDECIDED)
        self.assertRegex(result["message"], "settled at two equilibria.*--max-work")

    def test_the_programs_at_input_0_are_skipped_where_they_must_fail(self):
        spiral = numpy.array([[1.2, -1], [1, 1.2]])
        result = self.decide(spiral, 8, "--activation relu", [0, 0], UNDECIDED)
        self.assertIn("repeated: with a linear activation", result["message"])
        self.assertIn("relu-cone: a simulation diverged", result["message"])

    def test_relu_is_still_proved_where_its_linear_part_is_unstable(self):
        result = self.decide(RING, 5, "--activation relu --gain 1.2", [0, 0, 0])
        self.assertEqual(result["condition"], "relu-cone")
