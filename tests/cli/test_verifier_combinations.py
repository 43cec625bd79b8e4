"""Each condition applies to the listed models and activations, and to no others."""
import itertools

from support import ERROR, REJECTED, VERIFIER
from verifier_support import BothVerifiers, certificate

PLAIN = {"local-field", "static"}
CONTINUOUS = PLAIN | {"bcop", "bsb"}
MONOTONE = {"monotone", "tanh", "logistic", "relu", "leaky-relu 0", "leaky-relu 0.1", "elu 1",
            "softplus", "softsign", "arctan", "sat", "clamp 0 1"}
ALPHA, BETA = "declared; alpha 1", "declared; beta 1"
LIST = [
    ("P1 P2 D D1 D2 D3 D4 D5 D6 D7 D8 li-chen li-chen-corollary", CONTINUOUS, MONOTONE),
    ("theorem-5 C2", CONTINUOUS, {"projection"}),
    ("contraction", {"discrete"}, MONOTONE),
    ("contraction", PLAIN | {"discrete"}, {"gelu", "silu"}),
    ("lotka-volterra", {"lotka-volterra"}, {"none"}),
    ("P3 P4", CONTINUOUS, {"sat", "clamp 0 1", "relu"}),
    ("E1 E2 E3", PLAIN, {"tanh", "logistic", "softsign", "arctan"}),
    ("C4 C2", CONTINUOUS, MONOTONE | {ALPHA}),
    ("C5 C3", PLAIN, {"leaky-relu 0.1", BETA}),
    ("C1 H H1 H2 H3 H4 convergence", CONTINUOUS, {"sat", "clamp 0 1"}),
]
ALLOWED = {combination for names, models, activations in LIST
           for combination in itertools.product(names.split(), models, activations)}
CONDITIONS, MODELS, ACTIVATIONS = (sorted(set(column)) for column in zip(*ALLOWED))


class Combinations(BothVerifiers):
    def accepted_claims(self, texts):
        """An empty proof is rejected where the claim may be made, and an error elsewhere."""
        for number, text in enumerate(texts.values()):
            self.write(f"{number:05}", text)
        loop = 'for file in *; do "$0" "$file" >/dev/null 2>&1; echo $?; done'
        codes = map(int, self.run_program("sh", "-c", loop, VERIFIER).stdout.split())
        accepted = set()
        for (key, text), code in zip(texts.items(), codes, strict=True):
            self.assertIn(code, (ERROR, REJECTED), key)
            self.assertEqual(self.second(text), (code, False), key)
            accepted |= {key} if code == REJECTED else set()
        return accepted

    def test_every_combination(self):
        self.assertEqual(ALLOWED, self.accepted_claims({
            (name, model, phi): certificate("0", name + " holds", "", f"{model} {phi}")
            for name, model, phi in itertools.product(CONDITIONS, MODELS, ACTIVATIONS)}))

    def test_both_allow_the_same_implications(self):
        arrows = self.accepted_claims({
            (via, goal): certificate("0", goal + " holds", "via " + via, "static " + activation)
            for via, goal, activation in itertools.product(CONDITIONS, CONDITIONS, ACTIVATIONS)
            if {(via, "static", activation), (goal, "static", activation)} <= ALLOWED})
        self.assertLess({("D7", "P1"), ("P1", "C4"), ("theorem-5", "C2"), ("C3", "C5")}, arrows)
        self.assertFalse({("C4", "P1"), ("C5", "P1"), ("E1", "P1"), ("H", "P1")} & arrows)
