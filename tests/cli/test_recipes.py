"""The recipes in examples/: the gate, and the wrappers for Python and Octave."""
import fractions
import os
import shutil
import sys
import unittest

from support import BUILD, Case, ERROR, PROVED, REJECTED, ROOT

sys.path.insert(0, str(ROOT / "examples" / "python"))
import gammacert  # noqa: E402

try:
    import numpy
except ImportError:
    numpy = None

os.environ["PATH"] = f"{BUILD}{os.pathsep}{os.environ['PATH']}"
RING = [[0, 0, -1], [4, 0, 0], [0, 1.5, 0]]


class Gate(Case):
    def gate(self, *options, expect):
        return self.run_program(ROOT / "examples/gate/gate.sh", "my net.cert", "w.csv", *options,
                                expect=expect)

    def test_only_a_proof_of_stability_for_these_weights_passes(self):
        self.matrix(RING)
        self.gate(expect=ERROR)
        self.gammacert("certify", "w.csv", "--condition", "C4", "-o", "my net.cert", expect=PROVED)
        self.gate(expect=REJECTED)
        self.gammacert("certify", "w.csv", "--gain", "0.5", "-o", "my net.cert", expect=PROVED)
        self.gate(expect=REJECTED)
        self.gate("--gain", "0.5", expect=PROVED)
        self.matrix(RING[:2] + [[0, "1.5000000000000000001", 0]])
        self.assertIn("renew", self.gate("--gain", "0.5", expect=REJECTED).stderr)
        self.gammacert("certify", "w.csv", "--gain", 2, "-o", "my net.cert")
        self.gate("--gain", 2, expect=REJECTED)

    def test_a_certificate_in_place_of_the_weights_is_compared(self):
        self.gammacert("certify", self.matrix(RING), "-o", "my net.cert", expect=PROVED)
        self.gammacert("certify", self.matrix([[0]], "other.csv"), "-o", "w.csv", expect=PROVED)
        self.gate(expect=(REJECTED, ERROR))


class Python(Case):
    def test_only_a_proof_is_true(self):
        proved = gammacert.certify(RING, activation="tanh", transpose=False, rate=None)
        self.assertTrue(proved and proved.verdict)
        self.assertIn("globally-exponentially-stable", proved.conclusions)
        for verdict, options in ("REFUTED", {"gain": 2}), ("UNDECIDED", {"max_work": 1}):
            result = gammacert.certify(RING, **options)
            self.assertIs(result.verdict, gammacert.Verdict[verdict])
            self.assertFalse(result or result.verdict or result.conclusions)
        with self.assertRaisesRegex(gammacert.Error, "did you mean 'gain'"):
            gammacert.certify(RING, gian=2)

    def test_options_are_exact(self):
        below = float.fromhex("0x1.9999999999999p-4")
        for gain, proved in ((0.1, False), ("0.1", False), (fractions.Fraction(1, 10), False),
                             (below, True), ([below], True)):
            self.assertEqual(bool(gammacert.certify([[10]], gain=gain)), proved, gain)
        self.assertTrue(gammacert.certify([[10]], leak=0.1, gain="0.01"))

    @unittest.skipUnless(numpy, "NumPy is absent")
    def test_arrays_of_every_type_and_layout_are_exact(self):
        path = self.folder / "net.cert"
        wide = numpy.random.default_rng(1).normal(size=(4, 8)) / 9
        arrays = [wide[:, ::2], wide[:, :4].T, wide[::-1, 4:], numpy.eye(2, k=1, dtype=bool),
                  numpy.array([[0, 2**63 + 1], [0, 0]], dtype="u8"), -numpy.eye(2, dtype="i1")]
        arrays += [wide[:, :4].astype(kind) for kind in ("f2", "f4", ">f8", ">f4")]
        for array in arrays:
            self.assertTrue(gammacert.certify(array, output=path))
            exact = self.matrix([map(fractions.Fraction, row) for row in array.tolist()])
            self.assertTrue(gammacert.verify(path, exact))
        self.assertIs(gammacert.verify(path, arrays[0]).verdict, gammacert.Verdict.REJECTED)
        self.assertTrue(gammacert.certify(numpy.array(RING), gain=numpy.float32(0.5),
                                          leak=numpy.arange(1, 4), tau=numpy.int64(2),
                                          tolerance=numpy.full((3, 3), 0.001)))

    @unittest.skipUnless(numpy, "NumPy is absent")
    def test_arrays_without_an_exact_meaning_are_refused(self):
        for array in numpy.eye(2, dtype=complex), numpy.ma.masked_equal(numpy.eye(2), 1):
            self.assertRaises(TypeError, gammacert.certify, array)
        for array in numpy.full((2, 2), numpy.nan), numpy.zeros((2, 3)):
            self.assertRaises(gammacert.Error, gammacert.certify, array)


@unittest.skipUnless(shutil.which("octave-cli"), "Octave is absent")
class Octave(Case):
    def test_only_a_proof_is_true_and_numbers_are_exact(self):
        self.write("script.m", """
            W = [0 0 -1; 4 0 0; 0 0.1 0];
            assert(gammacert_certify(sparse(W), 'transpose', false, 'output', 'it''s a.cert'));
            assert(gammacert_certify(W, 'leak', [1 2 3], 'rate', 0.1, 'threads', 1));
            [proved, details] = gammacert_certify(W, 'gain', 9);
            assert(~proved && strcmp(details.verdict, 'refuted'));
            [proved, details] = gammacert_certify(W, 'max_work', 1);
            assert(~proved && strcmp(details.verdict, 'undecided'));
            assert(~gammacert_certify(10, 'gain', 0.1));
            assert(gammacert_certify(10, 'gain', 0.1 - eps(0.1)));
            fail('gammacert_certify([1 NaN; 0 0])', 'ended with 2');
            fail('gammacert_certify(W, ''gain'', -1)', 'positive');
        """)
        (self.folder / "temporary files").mkdir()
        self.run_program("octave-cli", "--norc", "--no-history", "--path", ROOT / "examples/octave",
                         "script.m", expect=0,
                         env={**os.environ, "TMPDIR": str(self.folder / "temporary files")})
        self.assertEqual(os.listdir(self.folder / "temporary files"), [])
        self.matrix(RING[:2] + [[0, (0.1).hex(), 0]])
        self.gammacert("verify", "it's a.cert", "w.csv", expect=PROVED)
