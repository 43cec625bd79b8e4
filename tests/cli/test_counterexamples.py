"""No known counterexample gets the conclusion that it refutes."""
from fractions import Fraction as Q
import json

from claims_support import Claims, STABLE, listed
from support import REFUTED, REJECTED, SHARED, require_shared

CASES = {}
UNIQUENESS = {STABLE, "globally-asymptotically-stable", "unique-equilibrium",
              "at-most-one-equilibrium"}


def setUpModule():
    require_shared()
    text = (SHARED / "cases" / "counterexamples.json").read_text()
    CASES.update((case["id"], case) for case in json.loads(text)["counterexamples"])


class Counterexamples(Claims):
    def proved_tags(self, name, options, key="W"):
        result = self.json("conditions", self.weights(CASES[name][key]), *options.split(), "--full",
                           expect=0)
        return {tag for row in result["conditions"] for tag in row["conclusions"]}

    def test_several_equilibria_are_never_called_one(self):
        for name, options in (("d5-sign", "--activation sat"), ("d5-sign", "--activation tanh"),
                              ("d5-sign", "--activation sat --model static"),
                              ("example3-L-omits-q", "--activation tanh"),
                              ("example3-l-omits-q", "--activation tanh"),
                              ("lichen-nonsymmetric", "--activation sat"),
                              ("lichen-expectation", "--activation tanh --leak 3"),
                              ("silu-not-monotone", "--activation silu"),
                              ("gelu-not-monotone", "--activation gelu")):
            with self.subTest(name=name, options=options):
                self.assertEqual(self.proved_tags(name, options) & UNIQUENESS, set())

    def test_a_continuum_of_equilibria_gets_no_conclusion(self):
        for name in ("tie", "h1-without-symmetrisability"):
            self.assertEqual(self.proved_tags(name, "--activation sat"), set())
        self.assertNotIn(STABLE, self.proved_tags("tie", "--activation tanh"))

    def test_declared_constants_give_neither_existence_nor_stability(self):
        for name in ("c2-c5-no-existence", "lemma2i-unbounded", "c5-repeller", "c4-on-a-box"):
            options = " ".join(f"--{key} {listed(CASES[name][key])}"
                               for key in ("alpha", "beta") if key in CASES[name])
            self.assertEqual(self.proved_tags(name, options), {"at-most-one-equilibrium"})

    def test_a_falling_activation_cannot_be_asked_for(self):
        W = CASES["lipschitz-not-monotone"]["W"]
        self.refused("certify", W, "--activation sat --gain=-1", "positive")
        self.assertIn("slopes in [0, 1]", " ".join(self.certify(W)["assumptions"]))

    def test_xi_is_not_gamma(self):
        for name in ("xi-is-not-gamma-rows", "xi-is-not-gamma-columns", "xi-is-not-gamma-d8"):
            case = CASES[name]
            for condition in case["conditions_satisfied"]:
                self.check(case["W"], listed(case["xi"]), "--condition " + condition)
            self.check(case["W"], listed(case["xi"]), "--condition D", REJECTED)
            self.check(case["W"], listed(case["working_Gamma"]), "--condition D")

    def test_corollary_4_has_the_other_convention(self):
        case = CASES["cor4-transposed"]
        result = self.check(case["W"], listed(case["Gamma"]), "", REJECTED)
        self.assertTrue(result["fits_transpose"])

    def test_corollary_5_needs_a_box_or_one_step(self):
        for name in ("cor5-segment", "cor5-rectangle"):
            options = f"--model bcop --activation projection --step {listed(CASES[name]['Lambda'])}"
            self.assertEqual(self.proved_tags(name, options, "Q"), set())

    def test_a_rate_above_the_cap(self):
        case = CASES["rate-above-half"]
        self.refused("certify", case["W"],
                     f"--gain {listed(case['L'])} --rate {case['certified_rho']}", "half")

    def test_the_witness_has_the_right_orientation(self):
        B = CASES["dual-orientation"]["B"]
        self.certify([[(i == j) - Q(b) for j, b in enumerate(row)] for i, row in enumerate(B)], "",
                     REFUTED)

    def test_the_naive_interval_test(self):
        case = CASES["interval-naive"]
        self.certify(case["W"], f"--tolerance {self.matrix(case['E'], 'e.csv')}", REFUTED)

    def test_discrete_time_has_its_own_test(self):
        """The second network fails only for a periodic input, so zames-falb alone may hold."""
        for name, allowed in ("discrete-needs-own-test", set()), ("esn-naive", {"zames-falb"}):
            options = f"--model discrete --activation sat --leak {CASES[name].get('a', 1)}"
            status = self.survey(CASES[name]["W"], options + " --full")
            self.assertLessEqual({test for test in status if status[test] == "holds"}, allowed)
            self.assertFalse(self.proved_tags(name, options) & {"contraction", "echo-state"})
