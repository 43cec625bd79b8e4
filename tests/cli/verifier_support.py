"""Certificates written briefly, and a way to put one before both verifiers."""
import sys

from support import Case, REFUTED, ROOT, SANITIZED, VERIFIER

sys.path.append(str(ROOT / "tests"))
import second_verifier  # noqa: E402
from second.conditions import ROW_TESTS, TESTS  # noqa: E402, F401
from second.network import PARAMETERS  # noqa: E402, F401

WITHIN_1_GB = () if SANITIZED else ("sh", "-c", 'ulimit -v 1048576 && exec "$@"', "sh")


def lines(*parts):
    """Joins the parts, in which a semicolon ends a line."""
    return "".join(line.strip() + "\n" for part in parts for line in part.split(";") if line)


def rows(matrix):
    """ "1 2; 3 4" is dense. With a colon anywhere, as in "2:1; ", it is sparse."""
    layout = "sparse" if ":" in matrix else "dense"
    return layout + "".join(";row " + row.strip() for row in matrix.split(";"))


def network_lines(weights, net):
    """`net` is the model, the activation and any further lines: "static elu 2; tau 3"."""
    model, activation = net.split(" ", 1)
    return lines(f"neurons {weights.count(';') + 1}", "model " + model, "activation " + activation,
                 "weights " + rows(weights))


def network(weights, net="local-field tanh"):
    return "gammacert network 1\n" + network_lines(weights, net) + "end\n"


def certificate(weights, claim, proof, net="local-field tanh"):
    return ("gammacert certificate 1\n" + network_lines(weights, net)
            + lines("claim " + claim, "proof", proof, "end"))


def certificate_2(weights, claim, proof, net="local-field tanh", parts=""):
    """In version 2 of the format. `parts` are the network's lines after its weights."""
    return ("gammacert certificate 2\n" + network_lines(weights, net)
            + lines(parts, "claim " + claim, "proof", proof, "end"))


def shaped(matrix):
    """A dense matrix with its numbers of rows and columns."""
    return f"{matrix.count(';') + 1} {len(matrix.split(';')[0].split())} {rows(matrix)}"


def encoded(text):
    return text if isinstance(text, bytes) else text.encode()


class BothVerifiers(Case):
    def first(self, text, *options, prefix=(), expect=None):
        """The C verifier's run. Its `valid` says whether the proof showed the claim."""
        done = self.run_program(*prefix, VERIFIER, self.write("c.cert", text), *options,
                                expect=expect)
        done.valid = (done.returncode <= REFUTED
                      or done.stdout.startswith("rejected: the given multiplier is no proof"))
        return done

    def second(self, text, seconds=60):
        """The exit code, and whether the proof showed the claim."""
        code, reason = second_verifier.verify(encoded(text), seconds)
        return code, reason.startswith("valid")

    def assert_stopped(self, text, code, message, prefix=()):
        done = self.first(text, prefix=prefix, expect=code)
        self.assertFalse(done.valid, done.output)
        self.assertIn(message, done.output)
        self.assertEqual(done.output.count("\n"), 1, done.output)
        self.assert_second(text, code, False)

    def assert_valid(self, text, code):
        done = self.first(text, expect=code)
        self.assertTrue(done.valid, done.output)
        self.assert_second(text, code, True)
        return done

    def assert_second(self, text, code, valid):
        found, reason = second_verifier.verify(encoded(text))
        self.assertEqual((found, reason.startswith("valid")), (code, valid), reason)
