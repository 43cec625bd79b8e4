"""Each condition holds and fails where that is known by hand."""
from fractions import Fraction as Q
import random

from claims_support import Claims, STABLE, chain, transposed
from support import PROVED, REFUTED

SAT, TANH = "--activation sat", "--activation tanh"
LEAKY, PROJECTION = "--activation leaky-relu:0.5", "--activation projection"
ONE, FEW = "at-most-one-equilibrium", "finitely-many-equilibria"
ATTRACTIVE = "globally-asymptotically-stable"

# The condition, options, weights on which it holds, weights on which it fails, its conclusion.
KNOWN = [
    ("P1", "", "0 10; -0.1 0", "0 2; 0.5 0", STABLE),
    ("P2", "", "0 10; -0.1 0", "2", STABLE),
    ("P3", "--activation relu", "0 -9; 9 0", "1", STABLE),
    ("P4", "--activation clamp:0:3", "0 -9; 9 0", "2", STABLE),
    ("D", "", "0 0; 50 0", "0 -1; -1 0", STABLE),
    ("D1", "", "0 3; -0.3 0", "0 2; -0.5 0", STABLE),
    ("D2", "", "0 3; -0.3 0", "0 2; -0.5 0", STABLE),
    ("D3", "", "0 8; -2 0", "0 2; 2 0", STABLE),
    ("D4", "", "0 10; -0.1 0", "0 2; 0.5 0", STABLE),
    ("D5", "", "0 8; -2 0", "0.5", STABLE),
    ("D6", "", "-3 3; 1 0", "-3 4; 1 0", STABLE),
    ("D7", "", "-3 3; 0.3 0", "-3 3; 1 0", STABLE),
    ("D8", "", "0 0; 1.9 0", "0 0; 2 0", STABLE),
    ("li-chen", "--leak 1,4", "0 1.9; 1.9 0", "0 2; 2 0", STABLE),
    ("li-chen-corollary", "--leak 1,4", "0 0.9; 0.9 0", "0 1; 1 0", STABLE),
    ("theorem-5", PROJECTION, "0 9; -8 0", "0 4; 0 0", STABLE),
    ("E1", TANH, "0 2; -0.5 0", "0 2; -0.51 0", ATTRACTIVE),
    ("E2", "--activation logistic", "0 8; -2 0", "-1 8; -2.1 0", ATTRACTIVE),
    ("E3", "--activation softsign", "0 1; -1 0", "0 2; -0.5 0", ATTRACTIVE),
    ("C4", "--alpha 2", "0 20; 0.1 0", "2", ONE),
    ("C2", "--alpha 2", "0 3; 0.1 0", "0 20; 0.1 0", ONE),
    ("C2", PROJECTION, "0.9", "1", ONE),
    ("C5", "--beta 1", "2 10; 0 2", "2 2; 0.5 2", ONE),
    ("C5", LEAKY, "2.1", "2", ONE),
    ("C3", "--beta 1", "2 -2; 2 2", "2 10; 0 2", ONE),
    ("C3", LEAKY + " --leak 2", "4.1", "4", ONE),
    ("C1", SAT, "2 3; 3 2", "0 1 0; 0 0 1; 1 0 0", FEW),
    ("H", SAT, "2", "1 1; -1 -1", FEW),
    ("H1", SAT, "0 9; 0.1 0", "-1", FEW),
    ("H2", SAT, "2 9; 0.1 0", "2 2; 0.5 0", FEW),
    ("H3", SAT, "2 -3; -0.3 2", "0 -0.1; 0 0", FEW),
    ("H4", SAT, "2 9; -9 2", "2 0; 0 0", FEW),
    ("convergence", SAT, "2 6; 1 2", "0 1; -1 0", "globally-convergent"),
    ("contraction", "--model discrete", "0 5; 0.1 0", "-1", "echo-state"),
    ("contraction", "--activation gelu", "-7", "-8", "contraction"),
    ("contraction", "--activation silu --model static", "0.9", "10/11", "contraction"),
    ("lotka-volterra", "--model lotka-volterra", "-1 -20; 3 -1", "-1 -2; -1 -1",
     "attracts-positive-states"),
]

# A command's options, and a part of the reason why they are refused.
REFUSED = [
    ("--condition E1 --activation sat", "strictly sloped"),
    ("--condition E2 --activation relu", "strictly sloped"),
    ("--condition E3", "strictly sloped"),
    ("--condition P3 --activation tanh", "diagonal projection"),
    ("--condition P1 --activation gelu", "monotone"),
    ("--condition P1 --activation projection", "each neuron alone"),
    ("--condition P1 --model discrete", "discrete model"),
    ("--condition C5 --activation tanh", "bounded away from 0"),
    ("--condition C5 --activation leaky-relu:0", "bounded away from 0"),
    ("--condition C5 --alpha 1", "without beta"),
    ("--condition C1 --activation relu", "box"),
    ("--condition H1 --activation sat", "symmetric"),
    ("--condition D1 --rate 0.1", "P1 and P3"),
    ("--condition C4 --tolerance 1%", "P1 and P3"),
    ("--condition D9", "D9"),
    ("--activation projection --gain 1,2", "same"),
    ("--alpha 1 --activation tanh", "exclude"),
]


def stochastic(rng, n, neighbours):
    """Rows that sum to 1 in size, on a ring with further links."""
    W = [[Q(0)] * n for _ in range(n)]
    for i in range(n):
        columns = [(i + 1) % n] + rng.sample([j for j in range(n) if j != i], neighbours - 1)
        cuts = [0] + sorted(rng.sample(range(1, 1000), neighbours - 1)) + [1000]
        for j, low, high in zip(columns, cuts, cuts[1:]):
            W[i][j] += Q(high - low, 1000)
    return [[w * rng.choice((-1, 1)) for w in row] for row in W]


class Known(Claims):
    def test_each_holds_and_fails(self):
        for name, options, good, bad, conclusion in KNOWN:
            with self.subTest(name=name, options=options):
                options += " --condition " + name
                conclusions = self.certify(good, options)["conclusions"]
                self.assertIn(conclusion, conclusions)
                self.assertEqual(STABLE in conclusions, conclusion in (STABLE, "contraction",
                                                                       "echo-state"))
                self.assertEqual(self.certify(bad, options, REFUTED)["conclusions"], [])

    def test_no_condition_is_left_out(self):
        self.assertEqual(set(self.survey("0")), {row[0] for row in KNOWN})

    def test_full_matrix_tests_are_named_and_tried_on_request(self):
        W, options = "0.7 0.7; -0.7 -0.7", "--model discrete"
        plain, full = self.survey(W, options), self.survey(W, options + " --full")
        self.assertEqual(plain["contraction"], "fails")
        self.assertEqual(dict(full.items() - plain.items()),
                         {"circle": "holds", "popov": "does not apply", "zames-falb": "holds"})
        self.assertIn("with a full matrix: circle, zames-falb\n",
                      self.gammacert("conditions", self.weights(W), *options.split()).stdout)

    def test_a_network_with_delays_has_its_three_tests(self):
        self.assertEqual(self.survey("0.9 0.9; -0.9 -0.9", "--delayed all --out-dir kept"),
                         {"delay-any": "fails", "delay-per-neuron": "fails",
                          "delay-common": "holds"})
        self.verifier("kept/delay-common.cert", "--delays", "common", expect=PROVED)
        large = [[(-0.9, 0.9)[i % 2] * (i // 2 == j // 2) for j in range(102)] for i in range(102)]
        self.assertEqual(self.survey(large, "--delayed all")["delay-common"], "undecided")
        self.assertEqual(self.survey(large, "--delayed all --full")["delay-common"], "holds")

    def test_refusals_say_why(self):
        for options, reason in REFUSED:
            with self.subTest(options):
                self.refused("certify", "0 1; -1 0", options, reason)


class Ties(Claims):
    def test_one_neuron_is_asymptotically_stable_without_a_rate(self):
        for name in ("E1", "E2", "E3"):
            self.certify("1", f"--activation arctan --model static --condition {name}")
            self.verifier(self.cert, "--require", ATTRACTIVE, expect=PROVED)
            self.verifier(self.cert, "--require", STABLE, expect=4)

    def test_leak_and_gain_move_the_tie(self):
        options = TANH + " --leak 3,5 --gain 2,7 --condition E1"
        self.certify("0 1; 15/14 0", options)
        self.certify("0 1; 1.07142857142857142858 0", options, REFUTED)

    def test_a_tie_may_feed_a_strict_part_but_not_be_fed(self):
        feeding, fed = "0 1 0; 1 0 0; 7 0 0.5", "0 1 7; 1 0 0; 0 0 0.5"
        self.certify(feeding, TANH + " --condition E2")
        self.certify(fed, TANH + " --condition E2", REFUTED)
        self.certify(fed, TANH + " --condition E1")
        self.certify(feeding, TANH + " --condition E1", REFUTED)
        self.certify("1 0; 1 1", TANH + " --condition E2", REFUTED)

    def test_a_tie_at_the_head_of_a_long_chain(self):
        W = chain(60, 10)
        W[0][0] = 1
        self.certify(W, TANH + " --condition E2")
        self.certify(transposed(W), TANH + " --condition E1")

    def test_a_stochastic_matrix_just_off_the_tie(self):
        W = stochastic(random.Random(3), 25, 4)
        for name in ("D1", "D2", "D7", "E1", "E2"):
            self.certify(W, f"{TANH} --condition {name} --gain 0.{'9' * 30}")
            self.certify(W, f"{TANH} --condition {name} --gain 1.{'0' * 30}1", REFUTED)

    def test_stochastic_matrices_tie_on_either_side(self):
        rng = random.Random(4)
        for n, neighbours in ((5, 3), (30, 20), (200, 3)):
            rows = stochastic(rng, n, neighbours)
            for W in (rows, transposed(rows)):
                status = self.survey(W, TANH)
                self.assertEqual([status[name] for name in ("E1", "E2", "D1", "D2", "D7", "D8")],
                                 ["holds"] * 2 + ["fails"] * 4)
                self.certify(W, TANH + " --condition E1")
                self.certify(W, TANH + " --condition D7", REFUTED)


class Minors(Claims):
    def mixed(self, n):
        """A dense matrix whose I - W has both signs on its diagonal."""
        rng = random.Random(n)
        return [[rng.randint(-999999, 999999) for _ in range(n)] for _ in range(n)]

    def test_twenty_neurons_are_listed(self):
        W = [[(3 if i % 2 else -1) * (i == j) + 5 * (j == (i + 1) % 20) for j in range(20)]
             for i in range(20)]
        self.gammacert("certify", self.weights(W), *SAT.split(), "--condition", "C1", "-o", "c",
                       expect=PROVED)
        self.assertIn("block minors", (self.folder / "c").read_text())

    def test_a_hidden_singular_minor_is_found(self):
        W, rows = self.mixed(20), (2, 7, 11, 19)
        for i in rows:
            W[i][19] = (i == 19) + sum((i == j) - W[i][j] for j in rows[:-1])
        result = self.certify(W, SAT + " --condition H", REFUTED)
        self.assertEqual(result["blamed"], [str(i + 1) for i in rows])

    def test_larger_networks_go_through_another_condition(self):
        n = 30
        for via, diagonal, up, down in (("H3", lambda i: 0, "0.4", "0.5"),
                                        ("H4", lambda i: 2, "7", "-7"),
                                        ("H2", lambda i: 2 * (i % 2), "0.3", "-0.6"),
                                        ("P3", lambda i: 0, "8", "-2")):
            W = [[{0: diagonal(i), 1: up, -1: down}.get(j - i, 0) for j in range(n)]
                 for i in range(n)]
            self.certify(W, SAT + " --condition C1")
            self.assertIn(f"via {via}\n", self.cert.read_text())

    def test_a_large_stochastic_matrix_is_singular(self):
        W = [[abs(w) for w in row] for row in stochastic(random.Random(5), 40, 3)]
        self.certify(W, SAT + " --condition C1", REFUTED)

    def test_otherwise_they_are_undecided_with_the_reason(self):
        result = self.certify(self.mixed(30), SAT + " --condition C1", 3)
        self.assertIn("too many principal minors", result["message"])

    def test_an_associative_memory_converges_though_p1_fails(self):
        patterns = ((1, 1, 1, 1, -1, -1, -1, -1), (1, -1, 1, -1, 1, -1, 1, -1))
        W = [[Q(3, 11) * sum(p[i] * p[j] for p in patterns) * (i != j) for j in range(8)]
             for i in range(8)]
        self.certify(W, SAT, REFUTED)
        self.assertEqual(self.certify(W, SAT + " --condition convergence")["conclusions"],
                         ["globally-convergent", FEW])

    def test_convergence_fails_on_a_cycle_that_no_gamma_evens_out(self):
        self.certify("0 1 2; 1 0 1; 1 1 0.5", SAT + " --condition convergence", REFUTED)
        self.assertIn("\ncycle ", self.cert.read_text())
