"""Both verifiers stop a certificate that breaks one hypothesis, and the first says which."""
import itertools

from support import ERROR, REJECTED
from verifier_false_cases import FORBIDDEN_CLAIMS, INVALID_PROOFS
from verifier_support import BothVerifiers, WITHIN_1_GB, certificate
from verifier_true_cases import MILD, WHOLE

HOME = {"gain": "static tanh", "leak": "local-field tanh", "tau": "static tanh",
        "step": "bcop sat", "alpha": "static declared", "beta": "static declared"}


class FalseCertificates(BothVerifiers):
    def assert_all_stopped(self, cases, code):
        for name, (text, message) in cases.items():
            with self.subTest(name):
                self.assert_stopped(text, code, message, WITHIN_1_GB)

    def assert_bad_networks(self, messages):
        self.assert_all_stopped({net: (certificate(MILD, "C2 holds", WHOLE, net), message)
                                 for net, message in messages.items()}, ERROR)

    def test_invalid_proofs(self):
        self.assert_all_stopped(INVALID_PROOFS, REJECTED)

    def test_claims_that_may_not_be_made(self):
        self.assert_all_stopped(FORBIDDEN_CLAIMS, ERROR)

    def test_every_parameter_out_of_its_range(self):
        faults = {"0": "must be positive", "-1": "must be positive", "1 -1": "must be positive",
                  "1 1 1": "has 3 entries"}
        self.assert_bad_networks({f"{net}; {name} {value}": f"{name} {message}" for (name, net), (
            value, message) in itertools.product(HOME.items(), faults.items())})

    def test_parameters_that_the_network_lacks(self):
        self.assert_bad_networks(dict.fromkeys((
            "static tanh; leak 9", "bcop sat; leak 9", "bsb sat; leak 9", "static tanh; step 1",
            "local-field tanh; step 1", "discrete tanh; tau 1", "discrete tanh; step 1",
            "lotka-volterra none; gain 1", "lotka-volterra none; leak 1",
            "lotka-volterra none; tau 1", "static tanh; alpha 9", "static tanh; beta 9",
            "static declared; gain 1; alpha 1", "discrete declared; alpha 1"), "has no meaning"))

    def test_activations_out_of_their_range(self):
        self.assert_bad_networks({
            "static leaky-relu -1": "must not be negative", "static elu -1": "must not be negative",
            "static clamp 1 1": "LO < HI", "static clamp 1 0": "LO < HI",
            "static clamp -1 -1000": "LO < HI", "static clamp 7e1 64": "LO < HI",
            "static clamp 1": "takes two numbers", "static elu": "takes one number",
            "static tanh 1": "takes no numbers", "static declared": "needs alpha or beta",
            "static none": "has no activation", "lotka-volterra tanh": "has no activation",
            "discrete tanh; leak 1 1.001": "(0, 1]",
            **{f"local-field projection; {name} 1 1.5": "the same " + name
               for name in ("gain", "leak", "tau")}})
