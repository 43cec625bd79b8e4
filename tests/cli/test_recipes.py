"""The recipes in examples/: the gate, and the wrapper for Octave."""
import os
import shutil
import unittest

from support import BUILD, Case, ERROR, PROVED, REJECTED, ROOT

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
