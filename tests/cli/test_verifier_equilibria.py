"""Lists of equilibria written by hand: true ones, and a false one for each hypothesis."""
from fractions import Fraction
from math import exp, tanh

from support import ERROR, PROVED, REFUTED, REJECTED, UNDECIDED
from verifier_support import BothVerifiers, certificate_2, shaped

LIST, UNSTABLE = "equilibria holds; input ", "stability fails; input "
WEAK = "does not outweigh"


def proof(centres, radii, escapes="0", forms="1", precision="64"):
    tables = {"centres": centres, "radii": radii, "escapes": escapes, "forms": forms}
    return f"precision {precision}; " + "; ".join(
        f"{name} {shaped(table)}" for name, table in tables.items() if table)


def switch(*tables, claim=LIST + "0", net="local-field tanh", **named):
    """x' = -x + 2 tanh x, which is unstable at 0 and stable at +-1.91501."""
    return certificate_2("2", claim, proof(*tables, **named), net)


def lure(A, B, C, tables, net="lure relu", claim=LIST + "0", D="0"):
    return certificate_2(D, claim, tables, net, f"A {shaped(A)}; B {shaped(B)}; C {shaped(C)}")


def plane(centre, radii="1 1", escape="0 0", form="1 0; 0 1"):
    return proof(centre, radii, escape, form)


def logistic(s):
    return 1 / (1 + exp(-s))


def rest_of(step, *state):
    for _ in range(500):
        state = step(*state)
    return " ".join(map(repr, state))


def gru_step(h):
    r, z = logistic(0.5 * h + 0.1), logistic(-0.7 * h - 0.4)
    return ((1 - z) * tanh(0.3 + r * (0.6 * h + 0.2)) + z * h,)


def lstm_step(h, c):
    c = logistic(-0.3 * h - 0.9) * c + logistic(0.5 * h + 0.1) * tanh(0.4 * h + 0.3)
    return logistic(0.2 * h + 0.7) * tanh(c), c


def gru(gates="0.5; -0.7", bias="0.2", given="0.1 -0.4 0.3"):
    return certificate_2("0.6", LIST + given, proof(rest_of(gru_step, 0), "0x1p-20"), "gru tanh",
                         f"gates {shaped(gates)}; bias {bias}")


def lstm(gates="0.5; -0.3; 0.2", given="0.1 -0.9 0.3 0.7"):
    return certificate_2("0.4", LIST + given, plane(rest_of(lstm_step, 0, 0), "0x1p-20 0x1p-20"),
                         "lstm tanh", f"gates {shaped(gates)}")


THREE = ("1.915; -1.915; 0", "1/64; 1/64; 1/8", "0; 0; 1", "1; 1; -1")
SADDLE = ("1 0; 0 -1", "0; 0", "1 0")


class TrueLists(BothVerifiers):
    def test_the_counts_are_stated(self):
        done = self.assert_valid(switch(*THREE), PROVED)
        self.assertIn("2 locally exponentially stable, and 1 unstable", done.output)
        self.assertIn("there may be others", done.output)
        done = self.assert_valid(switch("1.915", "1/64"), PROVED)
        self.assertIn("says nothing about starts far", done.output)

    def test_each_refutation_says_only_what_it_shows(self):
        for tables, words in [(("1.915; -1.915", "1/64; 1/64", "0; 0", "1; 1"),
                               "has several equilibria\n"),
                              (("0", "1/8", "1", "-1"), "has an unstable equilibrium\n"),
                              (THREE, "several equilibria, and an unstable one")]:
            done = self.assert_valid(switch(*tables, claim=UNSTABLE + "0"), REFUTED)
            self.assertIn(words, done.output)

    def test_each_model_has_its_own_equation(self):
        for net, given, centre in [("local-field relu; leak 4; tau 3", "7", "2"),
                                   ("static relu; gain 1/2; tau 3", "3", "2"),
                                   ("bcop clamp -9 9; step 3", "3", "2"),
                                   ("bsb sat; step 3", "3", "1"),
                                   ("discrete leaky-relu 1/2; leak 1/4", "-3", "-2"),
                                   ("discrete-field relu; leak 1/4", "1", "2"),
                                   ("static softsign", "3/4", "1/2"),
                                   ("static logistic", "-1/4", "1/2"),
                                   ("static silu", "0", "0"),
                                   ("static elu 1", "-100", "-1")]:
            with self.subTest(net):
                self.assert_valid(certificate_2("0.5", LIST + given, proof(centre, "1/64"), net),
                                  PROVED)
                beside = proof(str(Fraction(centre) + Fraction(1, 50)), "1/64")
                self.assert_stopped(certificate_2("0.5", LIST + given, beside, net), REJECTED, WEAK)

    def test_cells(self):
        self.assert_valid(gru(), PROVED)
        self.assert_valid(lstm(), PROVED)

    def test_saddles(self):
        self.assert_valid(lure(*SADDLE, plane("0 0", escape="1 0", form="-1 0; 0 1")), PROVED)
        self.assert_valid(lure("-2 0; 0 0.5", "0; 0", "1 0",
                               plane("0 0", escape="1 0", form="-1 0; 0 1"), "discrete-lure relu",
                               UNSTABLE + "0"), REFUTED)

    def test_a_small_kink_is_covered(self):
        self.assert_valid(certificate_2("0.5", LIST + "0", proof("0", "1"), "static relu"), PROVED)

    def test_the_form_is_in_the_coordinates_of_the_box(self):
        system = ("-1 64; 0 -1", "0; 0", "1 0")
        self.assert_valid(lure(*system, plane("0 0", "64 1")), PROVED)
        self.assert_stopped(lure(*system, plane("0 0", "1 64")), REJECTED, WEAK)

    def test_the_largest_numbers(self):
        self.assert_valid(switch("0", "0x1p-4096", str(2**53 - 1), str(1 - 2**53)), PROVED)
        self.assert_valid(lure("-1", "0", "1", proof("0", "0x1p4096")), PROVED)
        self.assert_valid(lure("1e300", "0", "1", proof("0", "1", "1", "-1"), "discrete-lure relu"),
                          PROVED)


class FalseLists(BothVerifiers):
    def rejects(self, text, message):
        self.assert_stopped(text, REJECTED, message)

    def test_a_box_without_an_equilibrium(self):
        self.rejects(switch("1.932", "1/64"), WEAK)
        self.rejects(switch("1.932", "1/64", forms="1000000"), WEAK)
        self.rejects(switch("1.915", "1/64", claim=LIST + "0.02"), WEAK)
        self.rejects(switch("1.915; -1.932", "1/64; 1/64", "0; 0", "1; 1"), "equilibrium 2")

    def test_the_imbalance_is_measured_by_its_length(self):
        """Each of its entries is 0.9, and yet the equilibrium is 1.086 from the centre."""
        self.rejects(lure("-1 0.4; -0.4 -1", "1; 1", "0 0", plane("0 0"), claim=LIST + "0.9"), WEAK)

    def test_a_slow_map_magnifies_the_imbalance(self):
        self.rejects(lure("0.9", "1", "0", proof("0", "1"), "discrete-lure relu", LIST + "0.11"),
                     WEAK)

    def test_a_box_with_three_equilibria(self):
        self.rejects(switch("0", "2", "1", "-1"), WEAK)

    def test_a_kink_with_an_unstable_side(self):
        self.rejects(switch("0", "0x1p-40", net="local-field relu"), WEAK)
        self.rejects(lure("0.1", "1", "1", proof("0", "1"), "discrete-lure relu"), WEAK)

    def test_the_change_of_slope_needs_both_row_and_column_sums(self):
        """One kind of sum is 0.9, below the decrease of 1, but one side of the kink is a saddle."""
        for radii in "1 1", "1/64 1/64":
            self.rejects(lure("-1.9 0.4; -1.3 -1", "1.8; 1.8", "1 0", plane("0 0", radii)), WEAK)
            self.rejects(lure("-1.9 -1.3; 0.4 -1", "1.8; 0", "1 1", plane("0 0", radii)), WEAK)

    def test_the_norm_of_the_jacobian_needs_both_too(self):
        """It is 0.707, which is too much for a change of 1/3. One kind of sum is 0.5."""
        for A in "0.5 0; 0.5 -1/3", "0.5 0.5; 0 -1/3":
            self.rejects(lure(A, "0; 2/3", "0 1", plane("0 0"), "discrete-lure relu"), WEAK)

    def test_changes_of_slope_do_not_cancel(self):
        """Each relu is on its own side of 0, and x' = x/2 on one of them."""
        self.rejects(lure("-1", "1.5 1.5", "1; -1", proof("0", "1"), D="0 0; 0 0"), WEAK)
        self.rejects(lure("-1", "-1.5 -1.5", "1; -1", proof("0", "1"), D="0 0; 0 0"), WEAK)

    def test_rounding_hides_no_imbalance(self):
        """The equilibria are 1e10, 2 and 2^10 radii from the centre."""
        self.rejects(lure("-1 0; 0 -1e-30", "0; 1", "0 0", plane("0 0"), claim=LIST + "1e-20"),
                     WEAK)
        self.rejects(lure("-1 0; 0 -1e30", "1; 0", "0 0", plane("0 0"), claim=LIST + "2"), WEAK)
        self.rejects(lure("-1", "1", "0", proof("1", "0x1p-40", precision="16"),
                          claim=LIST + "0x1.00000004"), WEAK)

    def test_each_neuron_has_its_own_radius_and_gain(self):
        self.rejects(lure("-1 0; 0 -1", "0; 1", "0 0", plane("0 0", "1 1/4"), claim=LIST + "0.5"),
                     WEAK)
        self.rejects(certificate_2("2 0; 0 2", LIST + "0", plane("1.915 1.915", "1/64 1/64"),
                                   "local-field tanh; gain 1 0.1"), WEAK)

    def test_a_gru_has_its_true_derivative(self):
        """With a derivative in (0, 1), the test passes just if the box holds the equilibrium."""
        rest = rest_of(gru_step, 0)
        inside, outside = (gru().replace(rest, repr(float(rest) + share / 2**20))
                           for share in (0.999, 1.001))
        self.assert_valid(inside, PROVED)
        self.rejects(outside, WEAK)

    def test_an_lstm_has_its_true_jacobian(self):
        """The form diag(p, 10^6) decreases only up to some p, which every derivative moves."""
        rest, step = rest_of(lstm_step, 0, 0), 1e-7
        h, c = map(float, rest.split())
        (hh, ch), (hc, cc) = ([(x - y) / step for x, y in zip(lstm_step(*moved), (h, c))]
                              for moved in ((h + step, c), (h, c + step)))
        p = 1
        while ((p - p * hh**2 - ch**2) * (1 - p * hc**2 - cc**2) > (p * hh * hc + ch * cc)**2):
            p *= 1.0005
        below, above = (lstm().replace("row 1 0\nrow 0 1", f"row {share * p:.0f} 0\nrow 0 1000000")
                        for share in (0.998e6, 1.002e6))
        self.assert_valid(below, PROVED)
        self.rejects(above, WEAK)

    def test_a_cell_is_enclosed_on_the_whole_box(self):
        """It is flat at the ends, but unstable at 0."""
        self.rejects(certificate_2("12", LIST + "0", proof("0", "1"), "gru tanh",
                                   f"gates {shaped('0; 0')}; bias 0"), WEAK)

    def test_a_form_that_does_not_decrease(self):
        self.rejects(switch("0", "1/8"), WEAK)
        self.rejects(switch("1.915", "1/64", "1", "-1"), WEAK)
        self.rejects(lure("0 1; -1 0", "0; 0", "1 0", plane("0 0")), WEAK)
        self.rejects(lure("-1", "0", "1", proof("0", "1"), "discrete-lure relu"), WEAK)

    def test_unstable_is_not_passed_as_stable(self):
        self.rejects(switch("0", "1/8", "0", "-1"), "not shown positive definite")
        self.rejects(lure(*SADDLE, plane("0 0", form="-1 0; 0 1")), "not shown positive definite")

    def test_stable_is_not_passed_as_unstable(self):
        self.rejects(switch("1.915", "1/64", "1"), "not negative in the direction")
        self.rejects(lure(*SADDLE, plane("0 0", escape="1 1", form="-1 0; 0 1")), "not negative")

    def test_one_stable_equilibrium_refutes_nothing(self):
        text = switch("1.915", "1/64", claim=UNSTABLE + "0")
        for escape in "dense\nrow 0", "sparse\nrow 1:0", "sparse\nrow 1:-0/" + "7" * 30:
            self.rejects(text.replace("escapes 1 1 dense\nrow 0", "escapes 1 1 " + escape),
                         "does not refute")

    def test_one_equilibrium_is_not_counted_twice(self):
        self.rejects(switch("1.91; 1.92", "1/64; 1/64", "0; 0", "1; 1", claim=UNSTABLE + "0"),
                     "boxes 1 and 2 meet")
        self.rejects(switch("1.915; 0; 1.915", "1/64; 1/8; 1/64", "0; 1; 0", "1; -1; 1"),
                     "boxes 1 and 3 meet")
        for centres, radii in ("1.915; 1.92", "1/1024; 1/64"), ("1.92; 1.915", "1/64; 1/1024"):
            self.rejects(switch(centres, radii, "0; 0", "1; 1", claim=UNSTABLE + "0"), "meet")
        self.rejects(switch("1.915; 1.94625", "1/64; 1/64", "0; 0", "1; 1"), "meet")

    def test_the_gates_have_their_order(self):
        for text in (gru(gates="-0.7; 0.5"), gru(given="-0.4 0.1 0.3"),
                     gru(bias="0", given="0.1 -0.4 0.5"), lstm(gates="0.5; 0.2; -0.3"),
                     lstm(given="0.1 -0.9 0.7 0.3"), lstm(given="-0.9 0.1 0.3 0.7")):
            self.rejects(text, WEAK)

    def test_radii(self):
        for radius in "0", "-1/8", "0.1", "3/32", "0x1p-4097", "0x1p4097":
            self.rejects(switch("0", radius, "1", "-1"), "power of two")

    def test_integers(self):
        for entry in "1.5", str(2**53), str(2**64 + 1), "1e-30000":
            self.rejects(switch("1.915", "1/64", forms=entry), "not an integer below")
            self.rejects(switch("0", "1/8", entry, "-1"), "not an integer below")

    def test_only_the_lower_triangle_is_given(self):
        self.rejects(lure("-1 0; 0 -1", "0; 0", "1 0", plane("0 0", form="2 1; 1 2")),
                     "above the diagonal")

    def test_precision(self):
        for bits in "15", "4097", "64.5", "64 64", "-64":
            self.rejects(switch("1.915", "1/64", precision=bits), "precision must be")
        self.rejects(switch("1.915", "1/64").replace("precision 64\n", ""), "precision must be")

    def test_shapes(self):
        good = {"centres": "1.915", "radii": "1/64", "escapes": "0", "forms": "1"}
        for name, row in good.items():
            self.rejects(switch(**{**good, name: ""}), name)
            self.rejects(switch(**{**good, name: f"{row} {row}"}), f"{name} is 1 x 2")
            self.rejects(switch(**{**good, name: f"{row}; {row}"}), "1, not ")

    def test_a_part_of_another_proof(self):
        self.rejects(switch("1.915", "1/64").replace("end", "vector 1 1:1\nend"), "does not use")

    def test_a_class_of_activations_has_no_enclosure(self):
        for name in "monotone", "arctan", "softplus", "gelu":
            tables, net = ("0", "1/8", "1", "-1"), "local-field " + name
            self.rejects(switch(*tables, claim=UNSTABLE + "0", net=net), "enclosing")
            self.assert_stopped(switch(*tables, net=net), ERROR, "enclosed exactly")

    def test_where_it_does_not_apply(self):
        tables = ("1.915", "1/64")
        delayed = certificate_2("2", UNSTABLE + "0", proof(*THREE), "delayed-field tanh",
                                "delayed dense; row 0")
        for text, message in [
                (switch(*tables, claim="equilibria holds"), "give --input"),
                (switch(*tables, claim="equilibria fails; input 0"), "can only hold"),
                (switch(*tables, claim="equilibria gamma-holds; input 0"), "can only hold"),
                (switch(*tables, claim="stability holds; input 0"), "names its test"),
                (switch(*tables, claim=LIST + "0 0"), "input has 2 entries"),
                (switch(*tables, claim="equilibria holds; every-gain; input 0"), "every-gain"),
                (switch(*tables, net="lotka-volterra none"), "does not apply"),
                (switch(*tables).replace("certificate 2", "certificate 1"), "version 2"),
                (lure("-1", "0", "1", proof("0", "1"), D="0.5"), "feedthrough"),
                (gru(given="0.1 -0.4"), "input has 2 entries"),
                (delayed, "delay")]:
            with self.subTest(message):
                self.assert_stopped(text, ERROR, message)

    def test_the_limit_on_work(self):
        for work in 100, 3000, 30000:
            self.first(switch(*THREE), "--max-work", work, expect=UNDECIDED)

    def test_a_long_limit_of_a_clamp_is_charged_for_every_equilibrium(self):
        for tables, code in ((("-2", "1/8"), PROVED),
                             (("-2; 0", "1/8; 1/8", "0; 1", "1; -1"), UNDECIDED)):
            self.first(switch(*tables, net="local-field clamp -1 1e30000"), "--max-work", "8.1e7",
                       expect=code)


class Gates(BothVerifiers):
    def network_of(self, text):
        return self.write("net", text[:text.index("claim")].replace("certificate", "network")
                          + "end\n")

    def test_a_list_passes_no_gate_for_stability(self):
        models = ["local-field silu", "static tanh", "bcop sat", "bsb sat", "discrete tanh",
                  "discrete-field silu"]
        texts = [certificate_2("-0.5" if "bsb" in net else "0.5", LIST + "0", proof("0", "1/64"),
                               net) for net in models]
        texts += [lure("-0.5", "0", "1", proof("0", "1"), model + " relu")
                  for model in ("lure", "discrete-lure")] + [gru(), lstm()]
        for text in texts:
            given = ["--input", text.split("input ")[1].split("\n")[0].replace(" ", ",")]
            network, named = ["--network", self.network_of(text)], ["--condition", "equilibria"]
            with self.subTest(text.split("\n")[2]):
                self.first(text, *network, *given, *named, expect=PROVED)
                for gate in (network, given, network + given, named,
                             given + ["--condition", "stability"],
                             given + ["--require", "globally-asymptotically-stable"],
                             given + named + ["--require", "unique-equilibrium"]):
                    self.first(text, *gate, expect=REJECTED)

    def test_the_input_is_part_of_the_claim(self):
        self.first(gru(), "--condition", "equilibria", "--input", "0.1,-0.4,0.31", expect=REJECTED)
        self.first(gru(), "--condition", "equilibria", "--input", "0.1", expect=REJECTED)
        refutation = switch(*THREE, claim=UNSTABLE + "0")
        self.first(refutation, "--input", "0", expect=REFUTED)
        self.first(refutation, "--input", "5", expect=REJECTED)
        self.first(refutation, "--network", self.network_of(refutation), expect=REFUTED)
        self.first(refutation, "--condition", "equilibria", "--input", "0", expect=REJECTED)
