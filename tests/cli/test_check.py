"""`check` on someone's multiplier, and `show --gamma`, whose output it must accept."""
from fractions import Fraction as Q
import random

from claims_support import Claims, chain, listed, negative_ring, random_matrix
from support import PROVED, REFUTED, REJECTED

SAT, TANH = "--activation sat", "--activation tanh"
SKEW = "0 10; -0.1 0"

# The condition, options, weights, a multiplier that proves it and one that does not.
CLAIMS = [(name, SAT, SKEW, "1,100", "1,1")
          for name in ("P1", "P2", "P3", "P4", "D", "D3", "D4", "D5", "C4")] + [
    (name, TANH, "0 0; 3 0", "1,4", "4,1") for name in ("D1", "D6", "D7", "E2")] + [
    (name, TANH, "0 0; 3 0", "4,1", "1,4") for name in ("D2", "E1")] + [
    (name, TANH, "0 0; 1.5 0", "1,1", "2,1") for name in ("D8", "E3")] + [
    ("C5", "--beta 1", "2 10; -0.1 2", "1,100", "1,1"),
    ("H1", SAT, "0 9; 0.1 0", "1,90", "1,91"),
    ("H2", SAT, "2 9; 0.1 0", "9.5,1", "9,1"),
    ("H3", SAT, "2 -3; -0.3 2", "3.1,1", "3,1"),
    ("convergence", SAT, "2 6; 1 2", "1,6", "6,1"),
    ("contraction", "--model discrete", "0.5", "1,4", "1,1"),
    ("contraction", "--activation gelu", "-3", "3,8", "1,100"),
    ("lotka-volterra", "--model lotka-volterra", "-1 -20; 3 -1", "3,20", "1,1"),
]


class Check(Claims):
    def test_every_condition_with_a_multiplier(self):
        for name, options, W, good, bad in CLAIMS:
            with self.subTest(name=name, options=options):
                options += " --condition " + name
                self.check(W, good, options)
                self.assertEqual(self.check(W, bad, options, REJECTED)["any_multiplier"], "proved")

    def test_entries_that_are_not_positive_are_named(self):
        for k, (name, options, W, good, _) in enumerate(CLAIMS):
            with self.subTest(name):
                gamma = good.split(",")[0] + (",0", ",-1")[k % 2]
                result = self.check(W, gamma, f"{options} --condition {name}", REJECTED)
                self.assertIn("entry 2", result["message"])

    def test_the_negative_of_a_proof_is_none(self):
        self.check("3", "-1", "", REJECTED)
        self.check("0 9; 0.1 0", "-1,-90", SAT + " --condition convergence", REJECTED)

    def test_a_singular_form_is_no_proof(self):
        v = [Q(x) for x in self.check("0 2; 0 0", "1", "", REJECTED)["vector"]]
        self.assertEqual(v[0], v[1])
        self.check("0 1.999999999999999999999999999999; 0 0", "1")

    def test_the_other_convention_is_pointed_out(self):
        self.assertTrue(self.check(SKEW, "100,1", "", REJECTED)["fits_transpose"])
        self.check(SKEW, "100,1", "--transpose")
        self.assertFalse(self.check(SKEW, "1,1", "", REJECTED)["fits_transpose"])
        done = self.gammacert("check", self.weights(SKEW), "--gamma", "100,1", expect=REJECTED)
        self.assertIn("--transpose", done.stdout)

    def test_it_says_when_no_multiplier_exists(self):
        W = self.write("w.csv", ",a,b,c\na,0,0,0\nb,1,0,2\nc,0,2,0\n")
        result = self.check(W, "1", "", REJECTED)
        self.assertEqual(result["any_multiplier"], "refuted")
        self.assertIn("b, c", result["advice"])

    def test_a_symmetrizer_is_not_enough(self):
        for name in ("convergence", "H1"):
            done = self.gammacert("check", self.weights("0 4; 0.25 0"), "--gamma", "1,16",
                                  *SAT.split(), "--condition", name, "-o", "c", expect=REJECTED)
            self.assertIn("fails", done.stdout)
            self.confirm(self.folder / "c", REFUTED)

    def test_gamma_as_a_column_a_row_or_a_diagonal_matrix(self):
        for text in ("1\n100\n", "1 100\n", "1,0\n0,100\n", "[1 0; 0 1e2]"):
            self.check(SKEW, self.write("gamma.txt", text))
        self.refused("check", SKEW, f"--gamma {self.write('full.txt', '[1 1; 1 100]')}", "diagonal")

    def test_a_rate_gets_its_constant(self):
        self.assertIn("constant", self.check(SKEW, "1,100", "--rate 0.5"))
        self.check("0.75", "1", "--rate 0.25", REJECTED)

    def test_refusals_say_why(self):
        self.refused("check", SKEW, "", "--gamma")
        self.refused("check", SKEW, "--gamma 1,2,3", "3")
        self.refused("check", SKEW, "--gamma 1,2 --model discrete", "4")
        for name in ("C1", "H", "C2", "li-chen", "H4"):
            self.refused("check", SKEW, f"--gamma 1,2 {SAT} --condition {name}", "multiplier")

    def test_large_claims_on_either_side_of_the_boundary(self):
        n = 250
        for gain, code in (("0.999999999", PROVED), ("1.000000001", REJECTED)):
            W = [[Q(1, 2) * ((i - j) % n in (1, n - 1)) for j in range(n)] for i in range(n)]
            self.check(W, "1", "--gain " + gain, code)


def joined(blocks, link):
    """The blocks on the diagonal, each driven by all of the one before."""
    owner = [(b, p) for b, block in enumerate(blocks) for p in range(len(block))]
    return [[blocks[b][p][q] if b == c else link * (b == c + 1) for c, q in owner]
            for b, p in owner]


class ShowGamma(Claims):
    def round_trip(self, W, options=""):
        self.certify(W, options)
        shown = self.gammacert("show", self.cert, "--gamma", expect=PROVED).stdout
        self.check(W, self.write("gamma.txt", shown), options)
        return shown.split()

    def test_every_condition_with_a_multiplier(self):
        for name, options, W, _, _ in CLAIMS:
            with self.subTest(name=name, options=options):
                self.round_trip(W, f"{options} --condition {name}")

    def test_a_steep_chain_gets_short_entries(self):
        self.assertLess(max(map(len, self.round_trip(chain(200, 10)))), 25)

    def test_a_long_chain_of_unit_gain_stays_within_the_size_of_numbers(self):
        n = 30000
        path = self.write("chain.mtx", "%%MatrixMarket matrix coordinate real general\n"
                          + f"{n} {n} {n - 1}\n" + "".join(f"{i + 1} {i} 1\n" for i in range(1, n)))
        self.gammacert("certify", path, "-o", "c", expect=PROVED)
        shown = self.gammacert("show", "c", "--gamma", expect=PROVED).stdout
        self.gammacert("check", path, "--gamma", self.write("gamma.txt", shown), expect=PROVED)

    def test_thin_blocks_strongly_joined(self):
        thin = negative_ring(3, Q("1.999999999999"))
        W = joined([thin, [[Q("0.999999999999999999")]], thin, [[0, 10], [Q("-0.1"), 0]]], 1000)
        self.round_trip(W)

    def test_components_of_doubled_matrices(self):
        W = joined([[[0, 3], [Q("0.1"), 0]]] * 3, 50)
        for options in ("--model discrete --leak 0.3", "--activation silu",
                        "--activation gelu --model static"):
            self.assertEqual(len(self.round_trip(W, options)), 12)

    def test_random_reducible_networks_with_a_rate(self):
        rng = random.Random(5)
        for _ in range(5):
            W = joined([random_matrix(rng, rng.randint(1, 3), Q(1, 4)) for _ in range(4)], 9)
            self.round_trip(W, f"--rate 0.01 --tau {listed(rng.randint(1, 3) for _ in W)}")

    def test_proofs_that_go_through_another_condition(self):
        W, options = "0 0; 5 0", TANH + " --out-dir all"
        status = self.survey(W, options)
        for name in ("P2", "D1", "D2", "D6", "E1", "E2", "C4"):
            self.assertEqual(status[name], "holds")
            shown = self.gammacert("show", f"all/{name}.cert", "--gamma", expect=PROVED).stdout
            self.check(W, listed(shown.split()), f"{TANH} --condition {name}")

    def test_json_holds_the_same_entries(self):
        shown = self.round_trip(chain(20, 3))
        self.assertEqual(self.json("show", self.cert, "--gamma", expect=PROVED)["gamma"], shown)

    def test_certificates_without_a_gamma_say_so(self):
        self.certify("2", "", REFUTED)
        self.assertIn("refutation", self.gammacert("show", self.cert, "--gamma", expect=2).stderr)
        self.assertIn("fails", self.gammacert("show", self.cert, expect=REFUTED).stdout)
        self.certify("2", SAT + " --condition C1")
        done = self.gammacert("show", self.cert, "--gamma", expect=2)
        self.assertIn("no multiplier", done.stderr)
