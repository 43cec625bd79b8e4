"""Network types in their own parameters, each on both sides of a boundary known by hand."""
from fractions import Fraction as Q
import random

from claims_support import Claims, STABLE, listed, random_matrix
import paper_oracle
from support import PROVED, REFUTED

# Options, and the one weight at which a single neuron's condition stops holding.
BOUNDARIES = [
    ("--model hopfield --capacitance 7 --resistance 4", Q(1, 4)),
    ("--capacitance 2 --resistance 0.5 --gain 3 --rate 0.25", Q(1, 2)),
    ("--delta 8", Q(1, 4)),
    ("--model rebp --tau 5", 1),
    ("--activation logistic", 4),
    ("--activation leaky-relu:2", Q(1, 2)),
    ("--activation elu:4 --gain 2", Q(1, 8)),
    ("--activation softplus --leak 3", 3),
    ("--model bsb --activation sat --step 9 --gain 0.5", Q(1, 9)),
    ("--model bcop --activation clamp:0:1 --step 9 --gain 0.5", Q(-1, 9)),
    ("--model discrete --gain 2 --leak 0.1", Q(1, 2)),
    ("--model discrete", -1),
    ("--model discrete --leak 0.5", -3),
    ("--model discrete --activation silu --leak 0.5", Q(-10, 11)),
    ("--activation gelu", Q(1000, 1129)),
    ("--activation gelu --model static", Q(-1000, 129)),
    ("--activation silu --leak 2", -20),
]


class Models(Claims):
    def test_boundaries(self):
        for options, weight in BOUNDARIES:
            with self.subTest(options):
                self.certify([[weight * Q("0.999999")]], options)
                self.certify([[weight]], options, REFUTED)

    def test_bcop_and_bsb_turn_on_the_sign_of_their_matrix(self):
        Q_matrix, options = "1 -2; -2 5", "--activation sat --step 4,1 --model "
        self.certify(Q_matrix, options + "bcop")
        self.assertIn("row 1 -2\n", self.cert.read_text())
        self.certify(Q_matrix, options + "bsb", REFUTED)
        self.certify(Q_matrix, options + "bsb --condition convergence")
        self.certify("-1 2; 2 -5", options + "bsb")

    def test_lotka_volterra_claims_neither_uniqueness_nor_a_rate(self):
        result = self.certify("-1 -2; 1 -1", "--model lotka-volterra")
        self.assertEqual(result["conclusions"], ["attracts-positive-states"])
        self.certify("0 -1; 1 0", "--model lotka-volterra", REFUTED)

    def test_a_small_spectral_radius_is_no_echo_state_property(self):
        self.certify("2 2; -2 -2", "--model discrete --activation tanh", REFUTED)

    def test_the_discrete_gamma_gives_a_norm_in_which_every_step_contracts(self):
        rng, proofs = random.Random(6), 0
        for k in range(16):
            W, dipping = random_matrix(rng, 2, Q(5, 4)), k % 2
            a = [Q(rng.randint(1, 4), 4) for _ in W]
            low, high = (Q(-1, 10), Q(11, 10)) if dipping else (0, 1)
            result = self.certify(W, f"--model discrete --leak {listed(a)} --activation "
                                  + ("silu" if dipping else "relu"), (PROVED, REFUTED))
            if result["code"] == REFUTED:
                continue
            proofs += 1
            P = [Q(g) / (1 if dipping else 2 - x) / x for g, x in zip(result["gamma"], a)]
            for slopes in ((s, t) for s in (low, high) for t in (low, high)):
                J = [[(1 - a[i]) * (i == j) + a[i] * slopes[i] * W[i][j] for j in range(2)]
                     for i in range(2)]
                self.assertTrue(paper_oracle.definite(
                    [[P[i] * (i == j) - sum(P[m] * J[m][i] * J[m][j] for m in range(2))
                      for j in range(2)] for i in range(2)]), (W, a, result["gamma"]))
        self.assertGreater(proofs, 4)

    def test_options_that_mean_nothing_are_refused(self):
        for options, reason in (("--model static --leak 2", "no meaning"),
                                ("--step 2", "no meaning"),
                                ("--model discrete --tau 2", "no meaning"),
                                ("--model lotka-volterra --gain 2", "no meaning"),
                                ("--model lotka-volterra --activation tanh", "activation"),
                                ("--model discrete --leak 1.5", "(0, 1]"),
                                ("--model static --resistance 2", "hopfield"),
                                ("--resistance 2 --leak 2", "exclude"),
                                ("--resistance 0", "positive"),
                                ("--delta 2 --activation relu", "tanh"),
                                ("--activation clamp:1:0", "LO")):
            with self.subTest(options):
                self.refused("certify", "0", options, reason)


class Transfer(Claims):
    def test_leak_one_carries_over_both_ways(self):
        for model, other in (("local-field", "static"), ("static", "local-field")):
            result = self.certify("0 10; -0.1 0", f"--model {model} --tau 1,7")
            self.assertEqual(result["also_holds_for"], other)
            self.assertIn(STABLE, result["conclusions"])

    def test_leak_five_does_not(self):
        self.assertNotIn("also_holds_for", self.certify("2", "--leak 5"))
        self.assertNotIn("transfer", self.verifier(self.cert).stdout)
        self.certify("2", "--model static", REFUTED)

    def test_the_constant_does_not(self):
        self.certify("0.5", "--rate 0.25")
        self.assertRegex(self.verifier(self.cert).stdout, "transfer .* some other K")

    def test_refutations_and_other_models_do_not(self):
        for W, options, code in (("2", "", REFUTED), ("0.5", "--model discrete", PROVED),
                                 ("0.5", "--activation gelu", PROVED)):
            self.assertNotIn("also_holds_for", self.certify(W, options, code))
