"""Certificates about networks with delays: true ones, false ones, and the gates."""
from itertools import product
import math

from support import ERROR, PROVED, REFUTED, REJECTED, UNDECIDED
from verifier_support import BothVerifiers, certificate_2, rows

ZERO = "0 0; 0 0"
PAIR = "0.9 0.9; -0.9 -0.9"
PAIR_Q = "history " + rows("1.026 0.9356; 0.9356 1.026")
TURNS = "vector 1 1:20 4:{0}; vector 1 2:20 3:-{0}"
# Two numbers on either side of 1/√2, both nearer to it than the verifier's rounded root.
BELOW_ROOT, ABOVE_ROOT = (f"{math.isqrt(2 ** 199) + k}/{2 ** 100}" for k in (0, 1))


def delayed(W0, W1, claim, proof, net="tanh"):
    return certificate_2(W0, claim, proof, "delayed-field " + net, "delayed " + rows(W1))


def any_delays(outcome):
    return f"delay-any {outcome}; delays any"


def per_neuron(outcome, slope=0):
    return f"delay-per-neuron {outcome}; delays per-neuron; delay-slope {slope}"


def common(outcome, slope=0):
    return f"delay-common {outcome}; delays common; delay-slope {slope}"


def turn(size):
    return f"0 {size}; -{size} 0"


def one_neuron(gamma=1, Q=1, method="rounded"):
    return f"history {rows(str(Q))}; block {method} 1; gamma {gamma}"


HALVES = "block exact 1 2; gamma 1 0.5"
TWO_BLOCKS = f"history {rows('1 7; 0 1')}; block rounded 1; gamma 1; block rounded 2; gamma 1"
CHAIN = "block exact 1; gamma 1; block exact 2; gamma 1"

TRUE = {
    "any": (PROVED, "-5 0.25; 0 0", "0 0.5; -0.75 0", any_delays("holds"), "multiplier 1 1"),
    "any-given": (PROVED, "0", "2.9", any_delays("gamma-holds"), "multiplier 1", "tanh; leak 3"),
    "any-refuted": (REFUTED, ZERO, PAIR, any_delays("fails"), "multiplier 1 1"),
    "any-rejected": (REJECTED, ZERO, "0 2; 0 0", any_delays("gamma-fails"), "multiplier 1 1"),
    "per-neuron": (PROVED, "0", "0.49", per_neuron("holds", 0.75), HALVES),
    "per-neuron-root": (PROVED, "0", "0.7071", per_neuron("holds", 0.5), HALVES),
    "per-neuron-refuted": (REFUTED, "0", "0.5", per_neuron("fails", 0.75), "vector 1 1:1"),
    "per-neuron-rejected": (REJECTED, "0", "0.5", per_neuron("gamma-fails"),
                            "multiplier 1 1; vector 1 1:1 2:1"),
    "common": (PROVED, ZERO, PAIR, common("holds", 0.1), PAIR_Q + "; block rounded 1 2; gamma 1 1"),
    "common-blocks": (PROVED, "0 0; 9 0", "0.5 0; 9 0.5", common("holds"), TWO_BLOCKS),
    "common-spiral": (PROVED, turn(5), "0.5 0; 0 0.5", common("holds"),
                      f"history {rows('1 0; 0 1')}; block rounded 1 2; gamma 1 1"),
    "common-weighted": (PROVED, ZERO, "0 2; 0 0", common("holds"),
                        f"history {rows('1 0; 0 9')}; block rounded 1 2; gamma 1 9"),
    "common-given": (PROVED, "0", "0.49", common("gamma-holds", 0.75), one_neuron()),
    "common-ratio": (REFUTED, "0", "-0.5", common("fails", 0.75), "ratio -2; vector 1 1:1"),
    "common-transposed": (REFUTED, ZERO, "0 2; 0.5 0", common("fails"),
                          "ratio 1; transposed; vector 1 1:1 2:2"),
    "common-complex": (REFUTED, ZERO, turn(0.5), common("fails", 0.75),
                       "ratio 0 2; vector 1 1:1 4:-1"),
    "common-via": (PROVED, "0", "0.49", common("holds", 0.75), "via delay-per-neuron; " + HALVES),
    "common-via-rows": (PROVED, "0", "0.9", common("holds"), "via delay-any; multiplier 1"),
    "per-neuron-via-rows": (PROVED, "0", "0.9", per_neuron("holds"), "via delay-any; multiplier 1"),
    "common-rejected-complex": (REJECTED, ZERO, "0 2; -0.5 0", common("gamma-fails"),
                                "multiplier 1 1; ratio 0.6 0.8; vector 5 1:5 2:3 4:-4"),
    "common-vectors": (REFUTED, ZERO, turn(0.55), common("fails", 0.75), TURNS.format(38)),
    "common-rejected-ratio": (REJECTED, ZERO, "0 2; 0 0", common("gamma-fails"),
                              "multiplier 1 1; ratio 1; vector 1 1:1 2:1"),
    "common-rejected-vectors": (REJECTED, ZERO, "0 2; -0.5 0", common("gamma-fails"),
                                "multiplier 1 1; " + TURNS.format(19)),
    "common-rejected-sign": (REJECTED, "0", "0", common("gamma-fails"), "multiplier 0"),
    "every-gain": (PROVED, "-3 0; 9 0", "0 0; -9 0",
                   "delay-common holds; every-gain; delays common; delay-slope 0.9", CHAIN),
}

ONE = "multiplier 1"
FALSE = {
    "inhibition does not offset a delayed weight": (
        "inequality", "-5", "-2", any_delays("holds"), ONE),
    "self-excitation counts": ("inequality", "0.5", "0.5", any_delays("holds"), ONE),
    "present and delayed weights do not cancel": (
        "inequality", "0 -0.5; -0.5 0", "0 0.5; 0.5 0", any_delays("holds"), "multiplier 1 1"),
    "the gain counts": ("inequality", "0", "0.5", any_delays("holds"), ONE, "tanh; gain 2"),
    "the leak counts": ("inequality", "0", "0.5", any_delays("holds"), ONE, "tanh; leak 0.5"),
    "a negative multiplier": ("positive", "0", "2", any_delays("holds"), "multiplier -1"),
    "self-inhibition refutes nothing": ("inequality", "-5", "0.5", any_delays("fails"), ONE),
    "the slope counts per neuron": ("pivot", "0", "0.5", per_neuron("holds", 0.75), HALVES),
    "a negative delayed weight": ("pivot", "0", "-1", per_neuron("holds"), HALVES),
    "a proof rounds the root up": ("pivot", "0", ABOVE_ROOT, per_neuron("holds", 0.5), HALVES),
    "so does a given one": ("pivot", "0", ABOVE_ROOT, per_neuron("gamma-holds", 0.5), HALVES),
    "a refutation rounds it down": (
        "positive", "0", BELOW_ROOT, per_neuron("fails", 0.5), "vector 1 1:1"),
    "so does a counterexample": ("trace", "0", BELOW_ROOT, per_neuron("gamma-fails", 0.5),
                                 "multiplier 1 0.5; vector 1 1:1"),
    "the form is singular": ("definite", "0", "1", common("holds"), one_neuron()),
    "the slope counts in common": ("definite", "0", "0.5", common("holds", 0.75), one_neuron()),
    "Q is taken from the present": ("definite", "0", "1.2", common("holds"), one_neuron(Q=2)),
    "present weights count": ("definite", "0.5", "0.5", common("holds"), one_neuron()),
    "Γ weighs the present": ("definite", "0", "2", common("holds"), one_neuron(gamma=0.25)),
    "and the past": ("definite", "0", "2", common("holds"), one_neuron(gamma=4, Q=4)),
    "a negative Γ": ("positive", "2", "0", common("holds"), one_neuron(gamma=-1)),
    "Q is not symmetric": ("symmetric", ZERO, ZERO, common("holds"),
                           f"history {rows('1 5; 0 1')}; block rounded 1 2; gamma 1 1"),
    "no Q": ("history", "0", "2", common("holds"), "block rounded 1; gamma 1"),
    "a present loop across blocks": ("later", "0 2; 2 0", ZERO, common("holds"), TWO_BLOCKS),
    "a delayed loop across blocks": ("later", ZERO, "0 2; 2 0", common("holds"), TWO_BLOCKS),
    "a neuron in no block": ("cover", ZERO, "0 0; 0 2", common("holds"),
                             f"history {rows('1 0; 0 1')}; block rounded 1; gamma 1"),
    "another method": ("rounded", "0", "0", common("holds"), one_neuron(method="exact")),
    "blocks do not judge a given Γ": (
        "one block", ZERO, "0 0; 9 0", common("gamma-holds"), TWO_BLOCKS),
    "a ratio beside a proof": ("does not use", "0", "0", common("holds"),
                               one_neuron().replace("block", "ratio 1; block")),
    "the ratio is too large": ("ratio", "0", "0.5", common("fails", 0.74), "ratio 2; vector 1 1:1"),
    "or too negative": ("ratio", "0", "-0.5", common("fails"), "ratio -2; vector 1 1:1"),
    "its imaginary part counts": (
        "ratio", ZERO, turn(0.5), common("fails"), "ratio 0 2; vector 1 1:1 4:-1"),
    "no witness at a complex ratio": (
        "positive", "0", "0.9", common("fails"), "ratio 0.6 0.8; vector 1 1:1 2:-1; vector 1 1:1"),
    "Γ weighs the imaginary parts too": ("trace", ZERO, "0 2; 0 0", common("gamma-fails"),
                                         "multiplier 1 9; ratio 0 1; vector 1 1:1 4:-1"),
    "three numbers": ("one number", "0", "1", common("fails"), "ratio 1 0 0; vector 1 1:1"),
    "the slope counts via a diagonal Q": (
        "pivot", "0", "0.5", common("holds", 0.75), "via delay-per-neuron; " + HALVES),
    "the rows count via delay-any": (
        "inequality", "0", "1", common("holds"), "via delay-any; " + ONE),
    "no witness at the ratio": ("positive", "0", "0.99", common("fails"), "ratio 1; vector 1 1:1"),
    "the past outweighs the present": (
        "excess", ZERO, turn(0.55), common("fails", 0.5), TURNS.format(38)),
    "the weights of the vectors count in the excess": (
        "excess", "0", "0.5", common("fails"), "vector 100 1:1 2:4; vector 1 1:5"),
    "a neuron with only a past": ("excess", ZERO, "0 2; 0 0", common("fails"), "vector 1 1:1 4:1"),
    "a positive sum": ("positive", ZERO, turn(0.99), common("fails"), TURNS.format(19)),
    "one positive sum refutes only a given Γ": (
        "positive", ZERO, "0 1.9; -0.5 0", common("fails"), TURNS.format(19)),
    "a negative weight on a vector": ("positive", "0", "0", common("fails"), "vector -1 1:1 2:2"),
    "no vectors": ("vectors", "0", "0", common("fails"), ""),
    "a good Γ at a ratio": ("trace", ZERO, "0 2; 0 0", common("gamma-fails"),
                            "multiplier 1 9; ratio 1; vector 1 1:1 2:1"),
    "a good Γ on vectors": ("trace", ZERO, "0 1.9; -0.5 0", common("gamma-fails"),
                            "multiplier 1 3.8; " + TURNS.format(19)),
    "a given Γ and too much past": (
        "excess", "0", "0.5", common("gamma-fails"), "multiplier 1; vector 1 1:1 2:2"),
    "a given Γ of the wrong length": ("entries", "0", "0", common("gamma-fails"), "multiplier 0 0"),
    "delayed self-inhibition at every gain": (
        "pivot", "0", "-1", "delay-any holds; every-gain; delays any", "block exact 1; gamma 1"),
    "a loop through a delay at every gain": (
        "later", "0 0; 1 0", "0 -1; 0 0", "delay-any holds; every-gain; delays any", CHAIN),
}

MALFORMED = {
    "delay-any holds": "must name their class",
    "delay-any holds; delays some": "class of delays must be",
    "delay-any holds; delays any; delay-slope 0": "vary at will",
    "delay-any holds; delays common": "one number M",
    "delay-any holds; delays common; delay-slope 0 0": "one number M",
    "delay-any holds; delays common; delay-slope 1": "one number M",
    "delay-any holds; delays common; delay-slope -0.1": "one number M",
    "delay-per-neuron holds; delays any": "does not cover",
    "delay-common holds; delays per-neuron; delay-slope 0": "does not cover",
    "P1 holds; delays any": "does not apply",
    "delay-any holds; rate 0.1; delays any": "no rate",
    "delay-any holds; tolerance relative 0.1; delays any": "no rate or tolerance",
    "delay-any holds; input 0; delays any": "input",
    "delay-any fails; every-gain; delays any": "every gain",
}


class Certificates(BothVerifiers):
    def test_true_ones(self):
        for name, (code, *parts) in TRUE.items():
            with self.subTest(name):
                output = self.assert_valid(delayed(*parts), code).stdout
                self.assertEqual("delays of any size" in output, code == PROVED)

    def test_false_ones(self):
        for name, (message, *parts) in FALSE.items():
            with self.subTest(name):
                self.assert_stopped(delayed(*parts), REJECTED, message)

    def test_claims_that_cannot_be_made(self):
        for claim, message in MALFORMED.items():
            with self.subTest(claim):
                self.assert_stopped(delayed("0", "0", claim, ONE), ERROR, message)
        claim = any_delays("holds")
        for text, message in (
                (delayed("-20", "0", claim, ONE, "gelu"), "monotone"),
                (delayed("0", "0", claim, "via delay-any; " + ONE), "via"),
                (certificate_2("0", claim, ONE, "delayed-field tanh"), "needs the matrix"),
                (delayed("0", "0.9", common("holds", 0.5), "via delay-any; " + ONE), "via"),
                (delayed("0", "0.9", per_neuron("holds", 0.5), "via delay-any; " + ONE), "via"),
                (delayed(ZERO, PAIR, common("fails"), "via delay-any; multiplier 1 1"), "via"),
                (delayed("0", "0", common("holds; every-gain"), "via delay-any; " + ONE), "via"),
                (delayed(ZERO, PAIR, common("fails"), "via delay-per-neuron; vector 1 1:1"), "via"),
                (delayed(ZERO, PAIR, per_neuron("holds"), "via delay-common"), "via"),
                (delayed("0", "0", common("gamma-holds"), "via delay-per-neuron"), "via"),
                (certificate_2("0", claim, ONE), "does not apply"),
                (certificate_2("0", "D1 holds; delays any", ONE), "delayed weights"),
                (delayed("0", "1", common("fails"), "ratio 1; vector 1 2:1"), "2")):
            with self.subTest(text):
                self.assert_stopped(text, ERROR, message)

    def test_a_limit_is_undecided(self):
        for name in ("per-neuron", "common", "common-ratio", "common-vectors"):
            self.first(delayed(*TRUE[name][1:]), "--max-work", "10", expect=UNDECIDED)


CLASSES = ["any", "per-neuron", "common"]
DELAYS = [("any", 0), *product(CLASSES[1:], (0, 0.25, 0.75))]


def contains(wide, narrow):
    return wide[0] == "any" or (CLASSES.index(wide[0]) <= CLASSES.index(narrow[0])
                                and wide[1] >= narrow[1])


def claim_for(outcome, kind, slope):
    return any_delays(outcome) if kind == "any" else (
        per_neuron if kind == "per-neuron" else common)(outcome, slope)


class Gates(BothVerifiers):
    PROOFS = {"any": ONE, "per-neuron": HALVES, "common": one_neuron()}
    REFUTATIONS = {"any": ONE, "per-neuron": "vector 1 1:1", "common": "ratio 1; vector 1 1:1"}

    def ask(self, text, asked, expect):
        self.first(text, f"--delays={asked[0]}", f"--delay-slope={asked[1]}", expect=expect)

    def test_a_proof_passes_only_for_delays_that_it_contains(self):
        network = self.write("n", delayed("0", "0.25", "", "").replace("certificate", "network")
                             .replace("claim\nproof\n", ""))
        for made in DELAYS:
            text = delayed("0", "0.25", claim_for("holds", *made), self.PROOFS[made[0]])
            for asked in DELAYS:
                self.ask(text, asked, PROVED if contains(made, asked) else REJECTED)
            for gate in (("--network", network), ("--require", "unique-equilibrium"),
                         ("--condition", "delay-" + made[0]), ("--condition", "stability")):
                self.first(text, *gate, expect=PROVED if made[0] == "any" else REJECTED)
            self.first(text, "--delays=common", "--condition=delay-common",
                       expect=REJECTED if made[0] == "any" else PROVED)
            self.first(text, "--delays=common", "--require=contraction", expect=REJECTED)

    def test_a_refutation_passes_only_for_its_test_and_no_smaller_slope(self):
        for made in DELAYS:
            text = delayed("0", "1", claim_for("fails", *made), self.REFUTATIONS[made[0]])
            for asked in DELAYS:
                settled = asked[0] == made[0] and asked[1] >= made[1]
                self.ask(text, asked, REFUTED if settled else REJECTED)
            self.first(text, "--condition", "delay-" + made[0],
                       expect=REFUTED if made[0] == "any" else REJECTED)
            self.first(text, "--condition=stability", "--delays", made[0], expect=REJECTED)

    def test_a_gate_names_a_class_that_exists(self):
        for asked in ("some", 0), ("any", 0.5), ("common", 1), ("common", -0.5):
            self.ask(delayed("0", "0", any_delays("holds"), ONE), asked, ERROR)

    def test_a_network_without_delays_passes_no_gate_for_them(self):
        self.ask(certificate_2("0", "D1 holds", ONE), ("common", 0), REJECTED)
