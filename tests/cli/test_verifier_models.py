"""Models with matrices beside their weights: the shapes of those, and what a gate sees of them."""
from support import ERROR, PROVED, REFUTED, REJECTED, UNDECIDED
from verifier_support import BothVerifiers, certificate_2, shaped


def parts(**matrices):
    return "; ".join(f"{name} {shaped(rows)}" for name, rows in matrices.items() if rows)


def lure(net="lure tanh", more="", **changes):
    """x' = -x + 0.99 tanh x, which 2% more would make bistable."""
    return certificate_2("0", "circle holds", parts(storage="1") + "; sector 2", net,
                         parts(**{"A": "-1", "B": "0.99", "C": "1", **changes}) + more)


def delayed(weight="0.99", net="delayed-field tanh", claim="delay-any holds; delays any"):
    return certificate_2("0", claim, "multiplier 1", net, f"delayed dense; row {weight}")


def cell(net="gru tanh", gates="0; 0", more="; bias 0", weight="0"):
    return certificate_2(weight, "equilibria holds; input 0", "precision 64; " + parts(
        centres="0", radii="1/64", escapes="0", forms="1"), net, parts(gates=gates) + more)


class Shapes(BothVerifiers):
    def test_true_ones(self):
        for text in lure(), delayed(), cell():
            self.assert_valid(text, PROVED)

    def test_each_model_has_exactly_its_own_parts(self):
        for text, message in (
                (lure(A=""), "needs the matrix A"),
                (lure(B=""), "needs the matrix B"),
                (lure(C=""), "needs the matrix C"),
                (lure(A="-1 0"), "A is 1 x 2"),
                (lure(B="0.99 9"), "B is 1 x 2"),
                (lure(B="0.99; 9"), "B is 2 x 1"),
                (lure(C="1; 9"), "C is 2 x 1"),
                (lure(C="1 9"), "C is 1 x 2"),
                (lure(more="; bias 1"), "no use for"),
                (lure("local-field tanh"), "no use for"),
                (delayed(net="local-field tanh", claim="D1 holds"), "no use for"),
                (cell(gates="0; 0; 0"), "gates is 3 x 1"),
                (cell(gates=""), "needs the matrix gates"),
                (cell(more=""), "bias has 0 entries"),
                (cell(more="; bias 0 0"), "bias has 2 entries"),
                (cell("lstm tanh", more=""), "gates is 2 x 1"),
                (cell("lstm tanh", "0; 0; 0"), "no use for"),
                (cell("gru relu"), "is tanh"),
                (cell("gru tanh; gain 9"), "gain has no meaning"),
                (lure("lure tanh; leak 9"), "leak has no meaning"),
                (lure("lure projection"), "the lure model needs"),
                (delayed().replace("certificate 2", "certificate 1"), "needs version 2"),
                (delayed(claim="stability fails; input 0; delays any"), "about all inputs")):
            with self.subTest(text):
                self.assert_stopped(text, ERROR, message)

    def test_short_numbers_that_become_long_are_charged_in_every_part(self):
        text = certificate_2("1:0" + ";" * 499, "delay-any holds; delays any", "multiplier 1",
                             "delayed-field tanh", "delayed sparse" + "; row 1:1e30000" * 500)
        self.assertIn("--max-memory", self.first(text, "--max-memory", 5, expect=UNDECIDED).stdout)


class Gates(BothVerifiers):
    def test_every_part_of_the_network_is_compared(self):
        listed = "--condition", "equilibria", "--input", "0"
        for text, other, words, question in (
                (lure(), lure(A="1"), "A (1, 1) is -1 there, but 1 here", ()),
                (lure(), lure(B="2"), "B (1, 1)", ()),
                (lure(), lure(C="2"), "C (1, 1)", ()),
                (lure(), lure(A="-1 0; 0 1", B="0.99; 0", C="1 0"), "A has another shape", ()),
                (lure(), lure("discrete-lure tanh"), "the model", ()),
                (delayed(), delayed("2"), "delayed (1, 1)", ()),
                (cell(), cell(gates="0; 1"), "gates (2, 1)", listed),
                (cell(), cell(more="; bias 1"), "bias (entry 1)", listed)):
            with self.subTest(words):
                self.first(text, "--network", self.write("n", text), *question, expect=PROVED)
                done = self.first(text, "--network", self.write("n", other), *question,
                                  expect=REJECTED)
                self.assertIn(words, done.stdout)

    def test_weights_of_0_do_not_make_a_tolerance_hold(self):
        for text in lure(), delayed():
            for tolerance in ["2%"], ["0.02", "--keep-zeros"]:
                done = self.first(text, "--tolerance", *tolerance, expect=REJECTED)
                self.assertIn("no proof covers a tolerance", done.stdout)
                self.gammacert("verify", "c.cert", "--tolerance", *tolerance, expect=REJECTED)

    def test_instability_rules_out_only_what_needs_stability(self):
        text = certificate_2("2", "stability fails; input 0", "precision 64; " + parts(
            centres="0", radii="1/64", escapes="1", forms="-1"), "discrete-field tanh")
        for question, code in {"--require echo-state": REFUTED, "--require contraction": REFUTED,
                               "--tolerance 1%": REFUTED, "--rate 0.1": REFUTED,
                               "--require globally-convergent": REJECTED,
                               "--require at-most-one-equilibrium": REJECTED,
                               "--input 0,0": REJECTED}.items():
            with self.subTest(question):
                self.first(text, *question.split(), expect=code)
