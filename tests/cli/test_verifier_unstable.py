"""Proofs that a network is not stable for some input: true ones, and a false one for each check."""
from support import ERROR, REFUTED, REJECTED, UNDECIDED
from verifier_support import BothVerifiers, certificate_2, network, rows, shaped

CLAIM = "stability fails"
SPIRAL, DAMPED = "2 -4; 4 2", "0 -4; 4 0"  # at slope 1, the eigenvalues are ±1 ± 4i
RANGE = "not strictly inside"
DECREASE = "the decrease of P is not shown positive definite"


def refutation(weights, proof, net="local-field tanh", parts="", claim=""):
    return certificate_2(weights, f"{CLAIM};{claim}", proof, net, parts)


def lyapunov(slopes="1", growth="0", P="-1", direction="1"):
    return f"slopes {slopes}; growth {growth}; indefinite {shaped(P)}; direction {direction}"


def plane(slopes="1 1", growth="0", P="-1 0; 0 -1", direction="1 0"):
    return lyapunov(slopes, growth, P, direction)


def system(A, B, C, proof, net="lure tanh", D="0"):
    return refutation(D, proof, net, f"A {shaped(A)}; B {shaped(B)}; C {shaped(C)}")


def delayed(W0, W1, proof, claim="delays any"):
    return refutation(W0, proof, "delayed-field tanh", "delayed " + rows(W1), claim)


class Vectors(BothVerifiers):
    def test_the_limit_of_one_neuron_is_exact(self):
        for net, word, past, at in (
                ("local-field tanh", "fold", "1.000001", "1"),
                ("local-field monotone; gain 4; leak 2; tau 9", "fold", "0.51", "0.5"),
                ("local-field logistic", "fold", "4.01", "4"),
                ("local-field relu", "fold", "1.01", "1"),
                ("local-field elu 2", "fold", "0.51", "0.5"),
                ("local-field elu 0.5", "fold", "1.01", "1"),
                ("local-field leaky-relu 2", "fold", "0.51", "0.5"),
                ("local-field gelu", "fold", "1/1.1279", "1/1.128"),
                ("local-field gelu", "fold", "-1/0.1279", "-1/0.128"),
                ("local-field silu", "fold", "1/1.0989", "1/1.099"),
                ("local-field silu", "fold", "-1/0.0989", "-1/0.099"),
                ("static softplus; gain 2; tau 3", "fold", "0.51", "0.5"),
                ("bcop clamp 0 1; step 2", "fold", "-0.01", "0"),
                ("bsb sat; step 2", "fold", "0.01", "0"),
                ("discrete tanh; leak 0.5", "fold", "1.01", "1"),
                ("discrete-field tanh; leak 0.5", "fold", "1.01", "1"),
                ("discrete tanh", "flip", "-1.01", "-1"),
                ("discrete tanh; gain 2; leak 0.5", "flip", "-1.51", "-1.5"),
                ("discrete-field relu; leak 0.5", "flip", "-3.01", "-3")):
            with self.subTest(net=net, weight=past):
                self.assert_valid(refutation(past, f"{word} -3", net), REFUTED)
                self.assert_stopped(refutation(at, f"{word} -3", net), REJECTED, RANGE)

    def test_only_a_fold_shows_several_equilibria(self):
        fold = self.assert_valid(refutation("2", "fold 1", "discrete tanh"), REFUTED).stdout
        flip = self.assert_valid(refutation("-2", "flip 1", "discrete tanh"), REFUTED).stdout
        self.assertIn("several equilibria", fold)
        self.assertNotIn("several equilibria", flip)
        self.assertIn("eigenvalue below -1", flip)

    def test_a_class_of_activations_is_refuted_only_for_some_member(self):
        for activation, qualified in (("monotone", True), ("tanh", False)):
            done = self.assert_valid(refutation("2", "fold 1", "static " + activation), REFUTED)
            self.assertEqual("with some activation of the class" in done.stdout, qualified)

    def test_each_neuron_has_its_own_parameters(self):
        net = "discrete tanh; gain 1 2; leak "
        self.assert_valid(refutation("0 0; 0 -1", "flip 0 1", net + "0.5 1"), REFUTED)
        self.assert_stopped(refutation("0 0; 0 -1", "flip 0 1", net + "1 0.5"), REJECTED, RANGE)

    def test_every_row_counts(self):
        self.assert_valid(refutation("0 -2; -2 0", "fold 1 -1"), REFUTED)
        self.assert_stopped(refutation("0 -2; -0.4 0", "fold 1 -1"), REJECTED, "neuron 2")
        self.assert_stopped(refutation("0 -0.4; -2 0", "fold 1 -1"), REJECTED, "neuron 1")

    def test_a_small_residual_proves_nothing(self):
        n = 150
        chain = ";".join(f"{i + 2}:2" for i in range(n - 1)) + "; "
        vector = " ".join(f"{3 ** i}/{4 ** i}" for i in range(n))
        self.assert_stopped(refutation(chain, "fold " + vector), REJECTED, f"neuron {n}")

    def test_a_neuron_is_silenced_only_by_a_slope_of_0(self):
        loop = "1.5 -9; 9 -1"
        self.assert_valid(refutation(loop, "fold 1 0", "static relu"), REFUTED)
        self.assert_stopped(refutation(loop, "fold 1 0", "static leaky-relu 0.5"), REJECTED,
                            "neuron 2")
        self.assert_valid(refutation("1.5 -9; 0 -1", "fold 1 0", "static leaky-relu 0.5"), REFUTED)

    def test_the_least_slope_bounds_it_too(self):
        """At every slope, u - wg(u) falls or stays level; so no input has a fold."""
        self.assert_stopped(refutation("3", "fold 1", "static leaky-relu 0.5"), REJECTED, RANGE)
        self.assert_stopped(refutation("2", "fold 1", "static leaky-relu 0.5"), REJECTED, RANGE)
        self.assert_stopped(refutation("2", "fold 1", "static leaky-relu 2"), REJECTED, RANGE)

    def test_delayed_weights_are_added(self):
        self.assert_valid(delayed("0.6", "0.6", "fold 1"), REFUTED)
        self.assert_valid(delayed("0", "2", "fold 1", "delays common; delay-slope 0.5"), REFUTED)
        self.assert_stopped(delayed("2", "-1.5", "fold 1"), REJECTED, RANGE)
        self.assert_stopped(delayed("-1.5", "2", "fold 1"), REJECTED, RANGE)

    def test_false_vectors(self):
        for text, message in (
                (refutation("0.5", "fold 0"), "the vector is 0"),
                (refutation("2 0; 0 2", "fold 1"), "has 1 entries, not 2"),
                (refutation("2", "fold 1 1"), "has 2 entries, not 1"),
                (refutation("-2", "flip 1"), "a flip needs discrete time"),
                (refutation("-2", "fold 1", "discrete tanh"), RANGE),
                (refutation("2", "flip 1", "discrete tanh"), RANGE),
                (refutation("2", "fold 1; flip 1", "discrete tanh"), "does not use"),
                (refutation("2", "fold 1; " + lyapunov()), "does not use"),
                (refutation("2", "fold 1; vector 1 1:1"), "does not use"),
                (system("-1", "2", "1", "fold 1"), "needs a Lyapunov matrix")):
            with self.subTest(text):
                self.assert_stopped(text, REJECTED, message)


class LyapunovMatrices(BothVerifiers):
    def test_true_ones(self):
        for text in (
                refutation(SPIRAL, plane()),
                refutation(SPIRAL, plane(growth="0.99"), "static relu"),
                refutation(SPIRAL, plane("0.6 0.6"), "local-field elu 0.6"),
                refutation("3", lyapunov("0.5"), "static leaky-relu 0.5"),
                refutation("-8", lyapunov("-0.128"), "static gelu"),
                refutation("2 0; 0 0", plane(P="-1 0; 0 1")),
                refutation("0 5 0; 5 2 5; 0 5 0", lyapunov("0 1 0")),
                refutation("0 5 0; 5 2 5; 0 5 0", lyapunov("0 1 0"), "static sat"),
                refutation("0 -1.1; 1.1 0", plane(growth="1"), "discrete tanh"),
                refutation("0 -2; 2 0", plane(growth="1.1"), "discrete-field tanh; leak 0.5"),
                system("0 -1; 1 0", "1; 0", "1 0", plane("1", P="-2 1; 1 -2")),
                system("1", "1", "1", lyapunov("0")),
                system("0.5", "-1", "1", lyapunov(growth="1"), "discrete-lure tanh; gain 2"),
                delayed("2 0; 0 2", DAMPED, plane())):
            with self.subTest(text):
                printed = self.assert_valid(text, REFUTED).stdout
                self.assertIn("for some constant input it has an unstable equilibrium", printed)
                self.assertNotIn("several equilibria", printed)

    def test_only_slopes_that_the_activation_has(self):
        """The weight makes each slope unstable, so nothing but the slope is wrong."""
        for activation, usable, others in (
                ("tanh", "1 0.5", "1.001 -0.1"), ("logistic", "0.25 0.1", "0.26 1"),
                ("relu", "1", "0.5"), ("sat", "1", "0.5"), ("clamp 0 2", "1", "0.5 2"),
                ("leaky-relu 0.2", "0.2 1", "0.1 0.5"), ("leaky-relu 3", "1 3", "0.5 2"),
                ("elu 0.5", "0.3 0.5 1", "0.7"), ("elu 2", "1.5 2", "2.1"),
                ("gelu", "1.128 -0.128", "1.129 -0.129"), ("silu", "1.099 -0.099", "1.1 -0.1")):
            for slope in usable.split() + others.split():
                weight = "-100" if slope.startswith("-") else "100"
                text = refutation(weight, lyapunov(slope), "static " + activation)
                with self.subTest(activation=activation, slope=slope):
                    if slope in usable.split():
                        self.assert_valid(text, REFUTED)
                    else:
                        self.assert_stopped(text, REJECTED, "not one that the activation has")
        self.assert_stopped(refutation("2 0; 0 0", lyapunov("1 0"), "static leaky-relu 0.2"),
                            REJECTED, "slope 2 is not one")

    def test_time_constants_count(self):
        """J is [1, -2; 2/c, -1/c], whose trace has the sign of c - 1."""
        proof = plane(P="-3 2; 2 -5")
        self.assert_valid(refutation("2 -2; 2 0", proof, "static tanh; tau 1 2"), REFUTED)
        self.assert_stopped(refutation("2 -2; 2 0", proof, "static tanh; tau 2 1"), REJECTED,
                            DECREASE)

    def test_false_ones(self):
        for text, message in (
                (refutation(DAMPED, plane()), DECREASE),
                (refutation("1", lyapunov()), DECREASE),
                (refutation(SPIRAL, plane(growth="1")), DECREASE),
                (refutation("-1", lyapunov(growth="1"), "discrete tanh"), DECREASE),
                (refutation("2", lyapunov(growth="2"), "discrete tanh"), DECREASE),
                (refutation("2", lyapunov(), "static tanh; gain 0.5"), DECREASE),
                (delayed("2", "-1.5", lyapunov()), DECREASE),
                (system("-1", "1", "1", lyapunov()), DECREASE),
                (refutation(DAMPED, plane(P="1 0; 0 1")), "does not make v'Pv < 0"),
                (refutation(DAMPED, plane(P="1 0; 0 1", direction="0 0")), "does not make"),
                (refutation(DAMPED, plane(growth="-2")), "at least 0"),
                (refutation("0.8", lyapunov(growth="0.5"), "discrete tanh"), "at least 1"),
                (refutation("2", lyapunov(growth="0 0")), "must be one number"),
                (refutation("0 4; 0 0", plane(P="1 4; 0 1", direction="1 -1")), "not symmetric"),
                (refutation(SPIRAL, plane("1")), "there are 1 slopes, not 2"),
                (refutation("3 -9; 9 -9", lyapunov(), "static leaky-relu 0.5"), "1 slopes, not 2"),
                (refutation(SPIRAL, plane(direction="1")), "the direction has 1 entries"),
                (refutation(SPIRAL, lyapunov("1 1")), "P "),
                (refutation(SPIRAL, plane("1 0")), "P "),
                (refutation(SPIRAL, plane(P="-1 0 0; 0 -1 0")), "P "),
                (refutation("2", lyapunov("0")), "all slopes are 0"),
                (refutation("2", lyapunov() + "; block exact 1; gamma 1"), "does not use")):
            with self.subTest(text):
                self.assert_stopped(text, REJECTED, message)

    def test_no_part_may_be_missing(self):
        parts = ["slopes 1", "growth 0", "indefinite " + shaped("-1"), "direction 1"]
        for kept in [parts[:k] + parts[k + 1:] for k in range(4)] + [[]]:
            with self.subTest(kept):
                self.assert_stopped(refutation("2", ";".join(kept)), REJECTED, "does not show")


class Claims(BothVerifiers):
    def test_where_it_does_not_apply(self):
        for text, message in (
                (certificate_2("0", "stability holds", "fold 1"), "names its test"),
                (certificate_2("2", "stability gamma-fails", "fold 1"), "error"),
                (refutation("2", "fold 1").replace("certificate 2", "certificate 1"), "version 2"),
                (refutation("2", "fold 1", "static projection"), "activation"),
                (refutation("2", "fold 1", "static declared; alpha 1"), "activation"),
                (refutation("2", "fold 1", "lotka-volterra none"), "model"),
                (refutation("-9", "flip 1", "discrete-field tanh; leak 3"), "leak"),
                (refutation("2", "fold 1", "lstm tanh", "gates " + shaped("0; 0; 0")), "one input"),
                (system("-1", "2", "1", lyapunov(), D="-5"), "feedthrough"),
                (refutation("2", "fold 1", claim="rate 0.1"), "rate"),
                (refutation("2", "fold 1", claim="tolerance relative 0.1"), "tolerance"),
                (refutation("2", "fold 1", claim="every-gain"), "gain"),
                (refutation("2", "fold 1", claim="delays any"), "delayed weights"),
                (refutation("2", "via stability; fold 1"), "cannot go via"),
                (refutation("2", "via P1; vector 1 1:1"), "error"),
                (refutation("2", "via contraction; vector 1 1:1", "discrete tanh"), "error"),
                (delayed("1", "1", "fold 1", claim=""), "name their class")):
            with self.subTest(text):
                self.assert_stopped(text, ERROR, message)

    def test_it_says_nothing_of_a_given_input(self):
        self.assert_stopped(refutation("2", "fold 1", claim="input 9"), REJECTED, "does not show")

    def test_gates(self):
        self.write("same.net", network("2"))
        self.write("other.net", network("2", "local-field tanh; gain 0.1"))
        for options, code in (
                ("--network same.net", REFUTED), ("--network other.net", REJECTED),
                ("--condition stability", REFUTED), ("--condition P1", REFUTED),
                ("--require globally-asymptotically-stable", REFUTED),
                ("--require contraction", REFUTED), ("--condition C4", REJECTED),
                ("--input 9", REJECTED), ("--input 9 --condition stability", REJECTED),
                ("--delays any", REJECTED)):
            with self.subTest(options):
                self.first(refutation("2", "fold 1"), *options.split(), expect=code)
        for kind in ("any", "per-neuron", "common"):
            self.first(delayed("1", "1", "fold 1"), "--delays", kind, expect=REFUTED)

    def test_past_the_limit_on_work_it_is_undecided(self):
        for proof in ("fold 1 0", plane()):
            self.first(refutation(SPIRAL, proof), "--max-work", "1", expect=UNDECIDED)

    def test_one_long_growth_in_every_row_counts_against_the_memory(self):
        m = 1000
        empty = "sparse" + "; row" * m
        text = refutation("0", f"slopes 1; growth {'7' * 19000}; indefinite {m} {m} "
                          + empty.replace("row", "row 1:-1", 1) + "; direction" + " 1" * m,
                          "lure tanh", f"A {m} {m} {empty}; B {m} 1 {empty}; C 1 {m} sparse; row")
        self.assertIn("--max-memory", self.first(text, "--max-memory", 2, expect=UNDECIDED).stdout)
