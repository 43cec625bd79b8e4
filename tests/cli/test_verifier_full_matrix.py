"""Certificates for the tests with a full matrix: true ones, and for each hypothesis a false one."""
from support import ERROR, PROVED, REFUTED, REJECTED, UNDECIDED
from verifier_support import (BothVerifiers, WITHIN_1_GB, certificate_2, lines, network_lines,
                              shaped)

NOT_DEFINITE = "the form is not shown positive definite"
UNUSED = "a part that this claim does not use"
NO_INTEGRALS = "; integral-low 0 0; integral-high 0 0"


def proof(P, rest):
    return f"storage {shaped(P)}; {rest}"


def system(model, A, B, C, claim, parts, D="0", activation="tanh"):
    return certificate_2(D, claim, parts, f"{model} {activation}",
                         f"A {shaped(A)}; B {shaped(B)}; C {shaped(C)}")


def circle(weight, P="1", sector="2", net="discrete tanh", claim="circle holds", more=""):
    return certificate_2(weight, claim, proof(P, f"sector {sector}; {more}".strip()), net)


def popov(low="1", high="0", sector="2", P="0.1", net="local-field tanh", claim="popov holds"):
    parts = f"sector {sector}; integral-low {low}; integral-high {high}"
    return certificate_2("-1", claim, proof(P, parts), net)


def lagged(P="1 0; 0 2", sector="4", output="0", slack="0", lags="1"):
    return f"lags {lags};" + proof(
        P, f"sector {sector}; lagged-output {output}; lagged-slack {slack}")


def zames_falb(weight="0.5", net="discrete tanh", claim="zames-falb holds", **parts):
    return certificate_2(weight, claim, lagged(**parts), net)


def repeated(M="2 -1; -1 2", net="local-field tanh", claim="repeated holds; input 0",
             integrals=NO_INTEGRALS):
    """With no weights and so large a P, only the cone of M can fail."""
    return certificate_2("0 0; 0 0", claim,
                         proof("100 0; 0 100", f"coupling {shaped(M)}{integrals}"), net)


def relu_cone(N, weight="0", net="discrete relu", claim="relu-cone holds; input 0", more=""):
    return certificate_2(weight, claim, proof("1", f"coupling {shaped(N)}{more}"), net)


class Circle(BothVerifiers):
    def test_true_ones_in_every_model(self):
        for net in ("discrete tanh", "discrete-field relu", "local-field tanh", "static softplus",
                    "discrete gelu", "static silu", "discrete leaky-relu 0.5"):
            with self.subTest(net):
                self.assert_valid(circle("0.5", net=net), PROVED)
        self.assert_valid(circle("0.5", net="bcop sat"), PROVED)
        self.assert_valid(circle("-0.5", net="bsb sat"), PROVED)
        for model, A in (("lure", "-1"), ("discrete-lure", "0.1")):
            self.assert_valid(system(model, A, "0.5", "0.5", "circle holds",
                                     proof("1", "sector 2"), D="0.25"), PROVED)

    def test_the_form_is_strictly_definite(self):
        self.assert_valid(circle("0.999999"), PROVED)
        self.assert_stopped(circle("1"), REJECTED, NOT_DEFINITE)
        self.assert_stopped(circle("0.5 0; 0 1", "1 0; 0 1", "2 2"), REJECTED, NOT_DEFINITE)

    def test_each_parameter_enters_the_form(self):
        for net in ("discrete tanh; gain 2", "discrete tanh; leak 0.01", "discrete elu 2",
                    "local-field tanh; leak 0.5", "local-field tanh; tau 100",
                    "static tanh; tau 100", "discrete-field tanh; gain 2"):
            with self.subTest(net):
                self.assert_stopped(circle("0.5", net=net), REJECTED, NOT_DEFINITE)

    def test_a_negative_least_slope_counts(self):
        self.assert_valid(circle("-20", sector="36", net="local-field tanh; gain 1.129"), PROVED)
        self.assert_stopped(circle("-20", sector="36", net="local-field gelu"), REJECTED,
                            NOT_DEFINITE)

    def test_a_positive_least_slope_counts(self):
        def unstable_when_open(activation):
            return system("lure", "1", "-4", "1", "circle holds", proof("1", "sector 6"),
                          activation=activation)
        self.assert_valid(unstable_when_open("leaky-relu 0.5"), PROVED)
        self.assert_stopped(unstable_when_open("relu"), REJECTED, NOT_DEFINITE)

    def test_the_feedthrough_enters_the_form(self):
        self.assert_stopped(system("lure", "-1", "0", "0", "circle holds", proof("1", "sector 1"),
                                   D="1"), REJECTED, NOT_DEFINITE)

    def test_storage_is_definite(self):
        for model, A in (("lure", "1"), ("discrete-lure", "2")):
            self.assert_stopped(system(model, A, "0", "0", "circle holds", proof("-1", "sector 1")),
                                REJECTED, "storage is not shown positive definite")

    def test_storage_is_symmetric(self):
        self.assert_stopped(system("discrete-lure", "0 2; -2 0", "0; 0", "0 0", "circle holds",
                                   proof("1 -0.9; 0.9 1", "sector 1")),
                            REJECTED, "storage is not symmetric")

    def test_the_multiplier_is_not_negative(self):
        self.assert_stopped(system("lure", "-1", "0", "0", "circle holds", proof("1", "sector -1"),
                                   D="2"), REJECTED, "entry 1 of sector is negative")

    def test_it_has_exactly_its_parts(self):
        for text, message in (
                (certificate_2("0.5", "circle holds", "sector 2", "discrete tanh"), "no storage"),
                (certificate_2("0.5", "circle holds", "storage 1 1 dense; row 1", "discrete tanh"),
                 "no sector"),
                (circle("0.5", P="1 0; 0 1"), "storage"),
                (circle("0.5", P="1 0"), "storage"),
                (circle("0.5 0; 0 0.5", P="1 0; 0 1"), "sector has 1 entries, not 2"),
                (circle("0.5", more="integral-low 0"), UNUSED),
                (circle("0.5", more="counterexample 1"), UNUSED),
                (circle("0.5", more="block exact 1; gamma 1"), UNUSED)):
            with self.subTest(message):
                self.assert_stopped(text, REJECTED, message)

    def test_where_it_does_not_apply(self):
        for net in ("static projection", "local-field declared; alpha 1", "lotka-volterra none"):
            self.assert_stopped(circle("0.5", net=net), ERROR, "circle")
        self.assert_stopped(certificate_2("0.5", "circle holds", proof("1", "sector 2"),
                                          "delayed-field tanh", "delayed dense; row 9"),
                            ERROR, "circle")
        for claim in ("circle fails", "circle holds; every-gain", "circle holds; rate 0.1",
                      "circle holds; tolerance relative 9", "circle gamma-holds; input 0"):
            with self.subTest(claim):
                self.assert_stopped(circle("0.5", claim=claim), ERROR, "")
        self.assert_stopped(circle("0.5").replace("certificate 2", "certificate 1"), ERROR,
                            "version 2")
        self.assert_stopped(certificate_2("0.5", "circle holds", "via P1; block exact 1; gamma 1"),
                            ERROR, "cannot go via P1")
        self.assert_stopped(circle("0.5").replace("proof", "proof\nvia circle"), ERROR, "cannot go")


class GivenStorage(BothVerifiers):
    def fails(self, v, P="1", sector="1"):
        return circle("0.5", P, sector, claim="circle gamma-fails",
                      more=v and f"counterexample {v}")

    def test_true_ones(self):
        self.assert_valid(circle("0.5", claim="circle gamma-holds"), PROVED)
        for text in (self.fails("0 1"), self.fails("1 5"), self.fails("1", P="0"),
                     self.fails("", sector="-1")):
            self.assert_valid(text, REJECTED)

    def test_false_ones(self):
        self.assert_stopped(circle("1", claim="circle gamma-holds"), REJECTED, NOT_DEFINITE)
        for text, message in (
                (self.fails("1 0"), "is positive"), (self.fails("1"), "is positive"),
                (self.fails("0 0"), "is 0"), (self.fails("0"), "is 0"),
                (self.fails("0 1 0"), "has 3 entries"), (self.fails(""), "has 0 entries"),
                (self.fails("0 1", sector="-1"), UNUSED),
                (circle("0 0; 0 0", "1 -9; 0 1", "2 2", claim="circle gamma-fails",
                        more="counterexample 1 1"), "not symmetric")):
            with self.subTest(message):
                self.assert_stopped(text, REJECTED, message)


class Popov(BothVerifiers):
    def test_each_integral_enters_the_form(self):
        self.assert_valid(popov(), PROVED)
        self.assert_stopped(popov(low="0"), REJECTED, NOT_DEFINITE)
        self.assert_valid(popov(low="0", high="1"), PROVED)
        self.assert_stopped(popov(low="0", high="3"), REJECTED, NOT_DEFINITE)

    def test_no_multiplier_is_negative(self):
        self.assert_stopped(popov(high="-0.001"), REJECTED, "integral-high is negative")
        self.assert_stopped(popov(low="-0.001", high="1"), REJECTED, "integral-low is negative")
        self.assert_stopped(
            system("lure", "1", "0", "1", "popov holds",
                   proof("1", "sector 1; integral-low -4; integral-high -4")),
            REJECTED, "integral-low is negative")
        self.assert_stopped(
            certificate_2("2", "popov holds",
                          proof("1", "sector -4; integral-low 0; integral-high 0")),
            REJECTED, "sector is negative")

    def test_storage_is_definite(self):
        self.assert_stopped(system("lure", "1", "0", "0", "popov holds",
                                   proof("-1", "sector 1; integral-low 0; integral-high 0")),
                            REJECTED, "storage is not shown positive definite")

    def test_where_it_does_not_apply(self):
        self.assert_stopped(popov(net="discrete tanh"), ERROR, "popov")
        self.assert_stopped(system("lure", "-1", "0", "0", "popov holds",
                                   proof("1", "sector 1; integral-low 0; integral-high 0"), D="-1"),
                            ERROR, "feedthrough")
        for outcome in ("fails", "gamma-holds", "gamma-fails"):
            self.assert_stopped(popov(claim=f"popov {outcome}"), ERROR, "popov")


class ZamesFalb(BothVerifiers):
    def test_true_ones(self):
        self.assert_valid(zames_falb(), PROVED)
        self.assert_valid(zames_falb(output="0.1", slack="0.1"), PROVED)
        self.assert_valid(zames_falb(lags="2", P="1 0 0; 0 2 0; 0 0 3", sector="6",
                                     output="0.1 0.2", slack="0.2 0.1"), PROVED)

    def test_the_form_is_definite(self):
        for text in (zames_falb("1"), zames_falb(output="100"), zames_falb(slack="100"),
                     zames_falb(net="discrete tanh; gain 2")):
            self.assert_stopped(text, REJECTED, NOT_DEFINITE)

    def test_each_lagged_term_is_a_difference(self):
        self.assert_valid(zames_falb(P="1 -1; -1 2", sector="1", output="4"), PROVED)
        self.assert_valid(zames_falb("-0.5", sector="1", slack="4"), PROVED)

    def test_the_linear_part_is_stable(self):
        self.assert_stopped(system("discrete-lure", "2", "0", "0", "zames-falb holds",
                                   lagged("-1 0; 0 1", "2")),
                            REJECTED, "the block of storage on the state")

    def test_no_multiplier_is_negative(self):
        P = "0.25 0; 0 -1"
        self.assert_stopped(zames_falb("2", P=P, sector="-1", output="1"), REJECTED,
                            "sector is negative")
        self.assert_stopped(zames_falb("-2", P=P, sector="1", output="-1"), REJECTED,
                            "lagged-output is negative")
        self.assert_stopped(zames_falb(slack="-0.001"), REJECTED, "lagged-slack is negative")

    def test_storage_is_symmetric(self):
        self.assert_stopped(zames_falb(P="1 0.001; 0 2"), REJECTED, "not symmetric")

    def test_the_lags_fix_every_size(self):
        for lags in ("0", "-1", "1.5", "33", "1 1"):
            self.assert_stopped(zames_falb(lags=lags), REJECTED, "lags must be")
        self.assert_stopped(zames_falb().replace("lags 1\n", ""), REJECTED, "lags must be")
        self.assert_stopped(zames_falb(lags="2"), REJECTED, "storage")
        self.assert_stopped(zames_falb(output="0 0"), REJECTED, "has 2 entries, not 1")

    def test_where_it_does_not_apply(self):
        for net in ("discrete gelu", "discrete silu", "local-field tanh"):
            self.assert_stopped(zames_falb(net=net), ERROR, "zames-falb")
        for claim in ("zames-falb fails", "zames-falb gamma-holds", "zames-falb holds; input 0"):
            self.assert_stopped(zames_falb(claim=claim), ERROR, "zames-falb")
        self.assert_stopped(system("discrete-lure", "0", "1", "0.5", "zames-falb holds", lagged(),
                                   D="-0.001"), ERROR, "feedthrough")


class Repeated(BothVerifiers):
    def test_true_ones(self):
        for activation in ("tanh", "relu", "elu 1", "leaky-relu 0.1", "clamp 0 1", "clamp -1 0",
                           "sat; gain 2 2"):
            self.assert_valid(repeated(net="local-field " + activation), PROVED)
        self.assert_valid(repeated("1 -1; -1 2", claim="repeated holds; input 0 0"), PROVED)
        self.assert_valid(repeated("200 -1; -1 200", "discrete tanh", integrals="")
                          .replace("row 0 0", "row 0.1 0"), PROVED)

    def test_rows_and_columns_are_dominant(self):
        for sign in "-+":
            self.assert_stopped(repeated(f"1 {sign}2; 0 5"), REJECTED, "row 1 of coupling")
            self.assert_stopped(repeated(f"1 0; {sign}2 5"), REJECTED, "column 1 of coupling")

    def test_a_positive_coupling_needs_an_odd_activation(self):
        for activation in ("tanh", "softsign", "arctan", "sat", "clamp -2 2"):
            self.assert_valid(repeated("2 1; 1 2", "local-field " + activation), PROVED)
        for activation in ("relu", "elu 1", "leaky-relu 0.5", "clamp -1 2"):
            self.assert_stopped(repeated("2 1; 1 2", "local-field " + activation), REJECTED,
                                "not odd")

    def test_the_least_slope_is_taken_as_zero(self):
        parts = proof("1", "coupling 1 1 dense; row 6; integral-low 0; integral-high 0")
        self.assert_stopped(system("lure", "1", "-4", "1", "repeated holds; input 0", parts,
                                   activation="leaky-relu 0.5"), REJECTED, NOT_DEFINITE)
        parts = proof("0.1", "coupling 1 1 dense; row 1; integral-low 1; integral-high 0")
        self.assert_valid(system("lure", "-1", "0", "1", "repeated holds; input 0", parts,
                                 activation="leaky-relu 0.5"), PROVED)

    def test_integrals_belong_to_continuous_time_without_feedthrough(self):
        self.assert_stopped(repeated(integrals=""), REJECTED, "no integral-low")
        self.assert_stopped(repeated(integrals="; integral-low 0 0; integral-high 0 -0.001"),
                            REJECTED, "integral-high is negative")
        self.assert_stopped(repeated("200 0; 0 200", "discrete tanh"), REJECTED, UNUSED)

        def looped(integrals):
            return system("lure", "-1", "0", "0", "repeated holds; input 0",
                          lines(proof("1", "coupling 1 1 dense; row 1"), integrals,
                                "block exact 1; gamma 1"), D="0.5")
        self.assert_valid(looped(""), PROVED)
        self.assert_stopped(looped("integral-low 0; integral-high 0"), REJECTED, UNUSED)

    def test_the_input_is_zero(self):
        for claim in ("", "; input 1", "; input 0 0.001", "; input 0.001 0"):
            self.assert_stopped(repeated(claim="repeated holds" + claim), ERROR, "--input 0")
        self.assert_stopped(repeated(claim="repeated holds; input 0; lower 0 0; upper 0.5 0.5"),
                            ERROR, "narrower slopes")

    def test_all_neurons_share_one_function_through_zero(self):
        self.assert_stopped(repeated(net="static tanh; gain 1 2"), ERROR, "same gain")
        for activation in ("clamp 1 2", "clamp -2 -1"):
            self.assert_stopped(repeated(net="static " + activation), ERROR, "g(0) = 0")
        for activation in ("monotone", "logistic", "softplus", "gelu", "silu"):
            self.assert_stopped(repeated(net="static " + activation), ERROR, "g(0) = 0")

    def test_it_is_never_refuted(self):
        self.assert_stopped(repeated(claim="repeated fails; input 0"), ERROR, "only claim")


class ReluCone(BothVerifiers):
    def test_true_ones(self):
        self.assert_valid(relu_cone("0 -2 0; 0 0 0; 0 0 0"), PROVED)
        self.assert_valid(relu_cone("0 0 0; -2 0 0; 0 0 0"), PROVED)
        self.assert_valid(relu_cone("0 -2 10; 0 0 0; 0 0 0", "-5"), PROVED)  # needs x >= 0
        self.assert_valid(relu_cone("0 -2; 0 0", net="discrete relu; leak 0.5"), PROVED)
        self.assert_valid(relu_cone("0 -2; 0 0", net="local-field relu",
                                    more="; integral-low 0; integral-high 0"), PROVED)

    def test_only_the_products_that_vanish_may_be_negative(self):
        for i, j in ((0, 0), (1, 1), (2, 2), (0, 2), (2, 0), (1, 2), (2, 1)):
            N = [["0", "-2", "0"], ["0"] * 3, ["0"] * 3]
            N[i][j] = "-0.001"
            self.assert_stopped(relu_cone(";".join(map(" ".join, N))), REJECTED,
                                f"negative at ({i + 1}, {j + 1})")
        N = "0 0 -2 -0.001; 0 0 0 -2; 0 0 0 0; 0 0 0 0"
        self.assert_stopped(certificate_2("0 0; 0 0", "relu-cone holds; input 0",
                                          proof("1 0; 0 1", f"coupling {shaped(N)}"),
                                          "discrete-field relu"), REJECTED, "negative at (1, 4)")

    def test_the_state_joins_only_if_it_is_the_previous_output(self):
        for net in ("discrete relu; leak 0.999", "discrete-field relu"):
            self.assert_stopped(relu_cone("0 -2 0; 0 0 0; 0 0 0", net=net), REJECTED, "coupling")

    def test_the_form_and_storage_are_definite(self):
        self.assert_stopped(relu_cone("0 -2 0; 0 0 0; 0 0 0", "1"), REJECTED, NOT_DEFINITE)
        self.assert_stopped(system("discrete-lure", "2", "0", "0", "relu-cone holds; input 0",
                                   proof("-1", f"coupling {shaped('0 -1; 0 0')}"),
                                   activation="relu"), REJECTED, "storage is not shown")

    def test_a_feedthrough_must_determine_the_output(self):
        def looped(D, sign, block):
            return system("lure", "-1", "0", "0.1", "relu-cone holds; input 0",
                          proof("1", f"coupling {shaped(f'0 {sign}1; 0 0')}{block}"), D, "relu")
        block = "; block exact 1; gamma 1"
        self.assert_valid(looped("0.5", "-", block), PROVED)
        for text in (looped("0.5", "-", ""), looped("2", "+", block)):
            self.assert_stopped(text, REJECTED, "not shown to determine f")

    def test_where_it_does_not_apply(self):
        N = "0 -2 0; 0 0 0; 0 0 0"
        for activation in ("leaky-relu 0.1", "sat", "softplus"):
            self.assert_stopped(relu_cone(N, net="discrete " + activation), ERROR, "relu")
        for claim in ("", "; input 1"):
            self.assert_stopped(relu_cone(N, claim="relu-cone holds" + claim), ERROR, "--input 0")


class Gates(BothVerifiers):
    def test_each_concludes_only_what_it_proves(self):
        for text, options, passed in (
                (circle("0.5"), (), {"contraction", "echo-state"}),
                (circle("0.5", net="static tanh"), (), {"contraction"}),
                (popov(), (), set()), (zames_falb(), (), set()),
                (repeated(), ("--input", "0"), set()),
                (relu_cone("0 -2 0; 0 0 0; 0 0 0"), ("--input", "0"), set())):
            self.first(text, *options, "--require", "globally-exponentially-stable", expect=PROVED)
            for tag in ("contraction", "echo-state"):
                self.first(text, *options, "--require", tag,
                           expect=PROVED if tag in passed else REJECTED)

    def test_a_proof_at_zero_passes_no_other_gate(self):
        own = self.write("n", "gammacert network 2\n"
                         + network_lines("0 0; 0 0", "local-field tanh") + "end\n")
        self.first(repeated(), "--network", own, "--input", "0", expect=PROVED)
        for options in (("--network", own), ("--input", "0,1"), ("--condition", "stability"),
                        ("--require", "globally-asymptotically-stable")):
            self.first(repeated(), *options, expect=REJECTED)

    def test_instability_at_some_input_does_not_refute_a_test_for_input_0(self):
        text = certificate_2("0 -2; -2 0", "stability fails", "flip 1 1", "discrete relu")
        self.first(text, expect=REFUTED)
        for condition in ("relu-cone", "repeated"):
            self.first(text, "--condition", condition, expect=REJECTED)

    def test_it_stands_for_no_other_condition(self):
        self.first(popov(), "--condition", "circle", expect=REJECTED)
        self.first(circle("0.5", net="static tanh"), "--condition", "P1", expect=REJECTED)
        self.first(circle("0.5"), "--condition", "contraction", expect=REJECTED)

    def test_a_short_file_cannot_ask_for_much_work(self):
        def empty(n):
            return "sparse" + "\nrow" * n
        for n, claim, parts in ((100000, "circle holds", ""), (3000, "zames-falb holds", "lags 32"),
                                (100000, "relu-cone holds; input 0", "")):
            text = lines("gammacert certificate 2", f"neurons {n}; model discrete; activation relu",
                         "weights " + empty(n), "claim " + claim, "proof", parts, "end")
            self.first(text, prefix=WITHIN_1_GB, expect=UNDECIDED)
        self.first(circle("0.5"), "--max-work", "1", expect=UNDECIDED)
