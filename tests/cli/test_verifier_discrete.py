"""Certificates of `contraction` in discrete time: a rate, a tolerance, and `discrete-field`."""
from support import ERROR, PROVED, REFUTED, REJECTED, UNDECIDED
from verifier_support import BothVerifiers, certificate_2, rows

PLAIN, HALF = "discrete tanh", "discrete tanh; leak 0.5"
FIELD, DIPPING = "discrete-field tanh", "discrete gelu; leak 0.5"
LEAKS = "; leak 0.5 0.25"
STEP = "0 0; 3 0"
ALONE = "; ".join(f"block exact {i}; gamma 1" for i in (4, 2, 3, 1))
SMALL = "reserve 0.005 0.005 0.01 0.01; spread 1 1 1 1; "


def block(gamma):
    return f"block exact {' '.join(str(i + 1) for i in range(len(gamma.split())))}; gamma {gamma}"


def reserved(reserve, spread, gamma):
    return f"reserve {reserve}; spread {spread}; {block(gamma)}"


def contraction(W, claim, proof, net):
    return certificate_2(W, "contraction " + claim, proof, net)


# Each has a Γ for STEP at the rate 1/8, and the least constant of three digits for it.
CONSTANTS = {PLAIN + LEAKS: ("300 6 1000 20", 544), FIELD + LEAKS: ("3 200 9 1000", 532),
             "discrete silu" + LEAKS: ("1000 4 10000 30", 913)}

TRUE = {
    "field": (PROVED, STEP, "gamma-holds", block("3 200 9 1000"), FIELD + LEAKS),
    "field-refuted": (REFUTED, "-3", "fails", "vector 1 2:1", FIELD + "; leak 0.5"),
    "rate": (PROVED, "0.5", "holds; rate 0.24; constant 1", block("1 3"), HALF),
    "rate-gelu": (PROVED, "0.44", "holds; rate 0.25", block("1 5"), DIPPING),
    "rate-refuted": (REFUTED, "-2.5", "fails; rate 0.25", "vector 1 2:1", HALF),
    "rate-at-the-cap": (REFUTED, "0", "fails; rate 0.5", "vector 1 1:1", HALF),
    "tolerance": (PROVED, "0", "holds; tolerance absolute 0.89",
                  reserved("0.9 0.9", "1 1", "1 2"), PLAIN),
    "tolerance-rate": (PROVED, "0.2", "holds; rate 0.25; constant 1; tolerance absolute 0.25",
                       reserved("0.1393 0.3869", "3 1", "1 3.33"), HALF),
    "tolerance-gelu": (PROVED, "0.2", "holds; tolerance absolute 0.6",
                       reserved("0.6695 0.6067", "1.14 1", "1 2.54"), DIPPING),
    "tolerance-field": (PROVED, "0 0; 0.5 0", "holds; tolerance bounds " + rows("0 0; 2 0"),
                        SMALL + ALONE, FIELD),
    "tolerance-shift": (REFUTED, "-2", "fails; rate 0.25; tolerance absolute 0.5",
                        f"shift {rows('-0.5')}; vector 1 2:1", HALF),
}

FALSE = {
    "a field is not tested as `discrete`": (
        "pivot", STEP, "gamma-holds", block("300 6 1000 20"), FIELD + LEAKS),
    "the slow mode limits the rate": ("pivot", "0.5", "holds; rate 0.25", block("1 3"), HALF),
    "so does the alternating one": ("pivot", "-2.5", "holds; rate 0.25", block("1.6 1"), HALF),
    "and a slope above 1": ("pivot", "0.45", "holds; rate 0.25", block("1 5"), DIPPING),
    "a rate that holds": ("positive", "-2.4", "fails; rate 0.25", "vector 1 2:1", HALF),
    "no norm at the cap": ("least leak", "0", "holds; rate 0.5; constant 9", block("1 9"), HALF),
    "a negative constant": (
        "constant", "0.5", "holds; rate 0.24; constant -1", block("1 3"), HALF),
    "a constant from blocks": (
        "one block", "0 0; 9 0", "holds; rate 0.1; constant 1", ALONE, FIELD),
    "a floor": (
        "does not use", "0.5", "holds; rate 0.24; constant 1", "floor 1; " + block("1 3"), HALF),
    "a reserve that the form lacks": (
        "pivot", "0", "holds; tolerance absolute 1", reserved("2 3", "1 1", "1 2"), PLAIN),
    "the first reserve is taken from the second": (
        "does not cover", "0", "holds; tolerance absolute 1",
        reserved("0.9 0.9", "1.2 1", "1 2"), PLAIN),
    "also under listed bounds": ("does not cover", "0", "holds; tolerance bounds " + rows("1"),
                                 reserved("0.9 0.9", "1.2 1", "1 2"), PLAIN),
    "and must leave some": ("positive", "0", "holds; tolerance bounds " + rows("1.5"),
                            reserved("0.9 0.8", "1 1", "1 1"), PLAIN),
    "a negative spread": (
        "spread", "0", "holds; tolerance absolute 1", reserved("0.9 0.9", "1 0", "1 2"), PLAIN),
    "a reserve of order n": (
        "reserve", "0", "holds; tolerance absolute 1", reserved("0.9", "1 1", "1 2"), PLAIN),
    "the rate counts beside a tolerance": (
        "pivot", "0.2", "holds; rate 0.275; tolerance absolute 0.25",
        reserved("0.1393 0.3869", "3 1", "1 3.33"), HALF),
    "the bounds of a field are transposed too": (
        "later block", "0 0; 0.5 0", "holds; tolerance bounds " + rows("0 2; 0 0"),
        SMALL + ALONE, FIELD),
    "a shift past the tolerance": ("may not move", "-2", "fails; tolerance absolute 0.9",
                                   f"shift {rows('-1')}; vector 1 2:1", HALF),
    "a shift of the opposite weight": (
        "may not move", "0 0; 0.5 0", "fails; tolerance bounds " + rows("0 0; 2 0"),
        f"shift {rows('0 2; 0 0')}; vector 1 3:1 4:-1", FIELD),
}


class Certificates(BothVerifiers):
    def test_true_ones(self):
        for name, (code, *parts) in TRUE.items():
            with self.subTest(name):
                self.assert_valid(contraction(*parts), code)

    def test_false_ones(self):
        for name, (message, *parts) in FALSE.items():
            with self.subTest(name):
                self.assert_stopped(contraction(*parts), REJECTED, message)

    def test_each_norm_has_its_own_constant(self):
        for net, (gamma, hundredths) in CONSTANTS.items():
            enough, short = (contraction(STEP, f"holds; rate 1/8; constant {k}/100", block(gamma),
                                         net) for k in (hundredths, hundredths - 1))
            self.assert_valid(enough, PROVED)
            self.assert_stopped(short, REJECTED, "constant is smaller")

    def test_claims_that_cannot_be_made(self):
        rate = contraction("0", "holds; rate 0.1", block("1 2"), HALF)
        for text, message in (
                (contraction("0 0; 0 0", "holds; rate 0.26", ALONE, PLAIN + LEAKS), "least leak"),
                (contraction("0", "holds", block("1 2"), FIELD + "; leak 1.5"), "(0, 1]"),
                (rate.replace("discrete", "local-field").replace("tanh", "gelu"), "no rate"),
                (rate.replace("certificate 2", "certificate 1"), "version 2")):
            with self.subTest(message):
                self.assert_stopped(text, ERROR, message)

    def test_one_long_leak_in_every_entry_of_a_shift_counts_against_the_memory(self):
        n = 40
        text = contraction("1:0" + ";" * (n - 1), "fails; tolerance absolute 1",
                           "shift dense" + ("; row" + " 1" * n) * n + "; vector 1 1:1",
                           f"{PLAIN}; leak 0.{'7' * 2000}")
        self.assertIn("--max-memory", self.first(text, "--max-memory", 2, expect=UNDECIDED).stdout)

    def test_gates(self):
        proof = contraction(*TRUE["tolerance-rate"][1:])
        refutation = contraction(*TRUE["tolerance-shift"][1:])
        for rate, tolerance, proved, refuted in (
                (0.25, 0.25, PROVED, REJECTED), (0.26, 0.25, REJECTED, REJECTED),
                (0.25, 0.5, REJECTED, REFUTED), (0.24, 0.5, REJECTED, REJECTED)):
            gate = f"--rate={rate}", f"--tolerance={tolerance}"
            self.first(proof, *gate, expect=proved)
            self.first(refutation, *gate, expect=refuted)
        self.first(refutation, "--condition=contraction", expect=REJECTED)
