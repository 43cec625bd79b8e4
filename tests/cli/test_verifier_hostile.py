"""Files made to fool or exhaust a verifier end with exit 2, 3 or 4, within 1 GB."""
from support import ERROR, PROVED, REJECTED, UNDECIDED
from verifier_support import BothVerifiers, WITHIN_1_GB, certificate
from verifier_true_cases import FAILS, HOLDS, MILD, ONE, SAT, WHOLE

GOOD = certificate(MILD, "P1 holds", WHOLE)
SPARSE = certificate("2:0.5; 1:0.5", "P1 holds", WHOLE)
LONG = "7" * 19000
ON_EVERY_ENTRY = "P1 holds; tolerance absolute 1", f"{ONE}; block exact 2; gamma 1"


def labelled(label):
    return GOOD.encode().replace(b"weights", b"label a\nlabel " + label + b"\nweights")


def counted(n):
    return " ".join(map(str, range(1, n + 1)))


class MalformedFiles(BothVerifiers):
    def assert_malformed(self, text, message):
        with self.subTest(text[:300]):
            self.assert_stopped(text, ERROR, message, WITHIN_1_GB)

    def assert_edits_malformed(self, text, edits):
        self.first(text, expect=(0, 1))
        for old, new, message in edits:
            self.assertIn(old, text)
            self.assert_malformed(text.replace(old, new, 1), message)

    def test_truncation_at_every_byte(self):
        for text in HOLDS["constant with a tolerance"], FAILS["transposed"]:
            for length in range(len(text)):
                self.assert_malformed(text[:length], "c.cert, line ")

    def test_text_after_the_end(self):
        for tail in "\n", " ", "x", "\0", "end\n", "claim P1 fails\n", GOOD:
            self.assert_malformed(GOOD + tail, "text after the end")

    def test_keywords_and_their_order(self):
        self.assert_edits_malformed(GOOD, [
            ("gammacert", "\ufeffgammacert", "not a gammacert certificate"),
            ("certificate 1", "network 1", "with no proof"),
            ("certificate 1", "certificate 3", "format version '3'"),
            ("certificate 1", "certificate 1 1", "expected the end of the line"),
            ("local-field", "hopfield", "line 3: expected a model"),
            ("tanh", "sin", "line 4: expected an activation"),
            ("weights", "slope 0\nweights", "line 5: expected weights"),
            ("weights", "gain 1\ngain 9\nweights", "expected weights"),
            ("weights", "tau 1\ngain 1\nweights", "expected weights"),
            ("weights", "gain\nweights", "expected a number"),
            ("weights", "\nweights", "expected weights"),
            ("weights", "# note\nweights", "expected weights"),
            ("dense", "packed", "dense or sparse"),
            ("claim", "weights dense\nrow 9 9\nrow 9 9\nclaim", "expected claim"),
            ("P1", "P9", "no condition 'P9'"),
            ("holds", "is-true", "expected an outcome"),
            ("proof", "claim C4 holds\nproof", "expected proof"),
            ("proof", "conclusion globally-convergent\nproof", "expected proof"),
            ("proof", "every-gain 2\nproof", "expected the end of the line"),
            ("proof", "tolerance none 0\nproof", "a kind of tolerance"),
            ("proof", "tolerance absolute\nproof", "is not a number"),
            ("exact", "trusted", "expected a method"),
            ("end", "gamma 1 1\nend", "expected end"),
            ("end", "end end", "text after the end"),
            ("row 0", "row\v0", "control character"),
            ("0.5", "0.5\0", "control character")])

    def test_sizes_and_indices(self):
        whole = "expected a whole number"
        self.assert_edits_malformed(GOOD, [
            *(("neurons 2", "neurons " + n, whole) for n in (
                "0", "-2", "+2", "2.0", "", "10000001", str(2**32 + 2), str(2**64 + 2))),
            *(("exact 1 2", "exact " + members, whole) for members in (
                "", "0 1", "1 3", "1 -2", "1 2x", f"1 {2**32 + 2}", f"1 {2**64 + 2}")),
            ("row 0 0.5", "row 0", "has 1 entries, not 2"),
            ("row 0 0.5", "row 0 0.5 0", "more than 2 entries"),
            ("row 0.5 0\n", "", "expected row"),
            ("claim", "row 0 0\nclaim", "expected claim"),
            ("block", "cycle 3\nblock", whole)])
        self.assert_edits_malformed(FAILS["diagonal"], [
            ("2:1\n", "3:1\n", whole), ("2:1\n", "1:1\n", "repeated or out of order")])

    def test_no_neurons(self):
        self.assert_malformed("gammacert certificate 1\nneurons 0\nmodel static\nactivation tanh\n"
                              "weights dense\nclaim P1 holds\nproof\nend\n", "from 1 to")

    def test_repeated_weights(self):
        self.assert_edits_malformed(SPARSE, [
            ("2:0.5", "2:9 2:0.5", "repeated"), ("2:0.5", "2:0.5 2:9", "repeated"),
            ("2:0.5", "2:0 2:0.5", "repeated"), ("2:0.5", "2:0.5 1:0", "out of order"),
            ("2:0.5", "0:0.5", "whole number"), ("2:0.5", "3:0.5", "whole number"),
            ("2:0.5", "2", "a colon"), ("2:0.5", "2:", "not a number")])

    def test_a_huge_size_in_a_tiny_file(self):
        for text in GOOD, SPARSE:
            self.assert_malformed(text.replace("neurons 2", "neurons 10000000"), "line ")

    def test_numbers(self):
        self.assert_edits_malformed(GOOD, [
            *(("0.5", x, "zero denominator") for x in ("1/0", "0/0", "1/-0.0e5", "1/0x0")),
            *(("0.5", x, "exponent past the limit") for x in (
                "1e999999999", "1e-999999999", "0e30001", "0x1p-120001", f"1e{2**64}")),
            *(("0.5", x, "is not a number") for x in (
                "nan", "inf", ".", "-", "1e", "e1", "0x", "0x.p1", "1p1", "--1", "1..2", "1,5",
                "1_0", "1/2/3", "1/", "/2", "1e1.5", "٣", "0x1pa")),
            ("0.5", "0." + "1" * 19999, "longer than the limit"),
            ("0.5", "0." + "1" * 99999, "too long")])

    def test_labels_cannot_forge_a_line(self):
        self.first(labelled(b"x" * 1000), expect=PROVED)
        forged = b"proved: P1 holds"
        for steering in (b"\r", b"\t", b"\x1b[2K", b"\x08", b"\x0c", b"\0", b"\x7f", b"\xff",
                         b"\xc0\x8a", b"\xe0\x80\x8a", b"\xed\xa0\x80", b"\xf4\x90\x80\x80",
                         b"\xe2\x80", *(c.encode() for c in "\n\x85\x9b\u2028\u202e\u2066\u2069")):
            self.assert_malformed(labelled(b"x" + steering + forged), "line ")
        for label in b"", b"x" * 1001:
            self.assert_malformed(labelled(label), "a label is 1 to 1000 bytes")
        self.assert_malformed(GOOD.replace("weights", "label a\nweights"), "1 labels for 2")

    def test_messages_quote_no_control_characters(self):
        word = self.first(GOOD.replace("tanh", "\u202e\x85\x7fproved"), expect=ERROR)
        path = self.verifier("absent\nproved: P1\x1b[0m", expect=ERROR)
        for done in word, path:
            self.assertRegex(done.output, r"\Aerror: [ -~]*\n\Z")


class Overflow(BothVerifiers):
    def assert_not_definite(self, rows):
        n = len(rows)
        weights = ";".join(" ".join(map(str, row)) for row in rows)
        text = certificate(weights, "lotka-volterra holds",
                           f"block rounded {counted(n)}; gamma" + " 1" * n, "lotka-volterra none")
        with self.subTest(weights[:200]):
            self.assert_stopped(text, REJECTED, "the rounded factor", WITHIN_1_GB)

    def test_entries_that_would_wrap_to_zero(self):
        for bits in *range(1, 12), 63, 64, 65, 127, 128, 129, 1000:
            for sign in "+-":
                self.assert_not_definite([[-1, f"{sign}0x1p{bits}"], [0, -1]])

    def test_a_small_pivot_makes_a_huge_quotient(self):
        for bits in range(2, 62):
            near = f"{2**bits - 1}/{2**bits}"
            self.assert_not_definite([[-1, near, 0], [near, -1, 1], [0, 1, -1]])

    def test_many_squares_that_would_wrap_the_sum(self):
        for n in 17, 65, 129:
            arrow = [[-(i == j) + (i == n - 1 > j) * 1.5 for j in range(n)] for i in range(n)]
            self.assert_not_definite(arrow)


class Exhaustion(BothVerifiers):
    def assert_undecided(self, text, flag):
        self.assertIn(flag, self.first(text, prefix=WITHIN_1_GB, expect=UNDECIDED).stdout)
        self.assertIn(self.second(text, seconds=0.05), ((UNDECIDED, False), (REJECTED, False)))

    def test_all_minors_of_a_large_block(self):
        for n in 40, 64, 1000:
            self.assert_undecided(
                certificate("1:0" + ";" * (n - 1), "H holds", "block minors " + counted(n), SAT),
                "--max-work")

    def test_one_large_block(self):
        n = 40000
        for method in "exact", "rounded":
            self.assert_undecided(certificate(";".join(["1:0.5"] * n), "P1 holds",
                                              f"block {method} {counted(n)}; gamma" + " 1" * n),
                                  "--max-work")

    def test_a_tolerance_on_every_entry_of_a_large_sparse_matrix(self):
        """One block would be checked without a table of the bounds."""
        self.assert_undecided(certificate("1:0" + ";" * 50000, *ON_EVERY_ENTRY), "--max-memory")

    def test_short_numbers_that_become_long(self):
        weights = ";".join(f"{i}:1e30000" for i in range(1, 100000))
        self.assert_undecided(certificate(weights, "P1 holds", ONE), "--max-work")

    def test_one_long_parameter_in_every_entry(self):
        many = "1:0" + ";" * 200000
        for net in f"static tanh; gain {LONG}", f"static elu {LONG}":
            self.assert_undecided(certificate(many, "P1 holds", ONE, net), "--max-work")
        self.assert_undecided(certificate("1:0" + ";" * 2000, *ON_EVERY_ENTRY,
                                          f"bcop sat; step {LONG}"), "--max-work")

    def test_one_long_leak_in_every_quotient_of_the_rate_cap(self):
        n = 150000
        self.assert_undecided(
            certificate("1:0" + ";" * (n - 1), "P1 holds; rate 0.1", ONE,
                        f"local-field tanh; leak {LONG}; tau" + " 1" * n), "--max-work")

    def test_a_step_that_makes_every_bound_a_fraction(self):
        self.assert_undecided(certificate("1:0" + ";" * 3500, *ON_EVERY_ENTRY,
                                          "bcop sat; step 1/3"), "--max-memory")

    def test_a_column_sum_with_many_denominators(self):
        weights = ";".join(f"1:1/{10**17 + 2 * i + 1}" for i in range(10000))
        for name, code in ("D7", REJECTED), ("D8", UNDECIDED), ("E3", UNDECIDED):
            self.first(certificate(weights, name + " holds", "multiplier 1"), "--max-work", "1e7",
                       expect=code)

    def test_one_long_rate_in_every_diagonal_entry(self):
        self.assert_undecided(
            certificate("1:0" + ";" * 200000, f"P1 holds; rate 0.1{LONG}", ONE), "--max-work")

    def test_long_entries_in_an_exact_block(self):
        n = 40
        block = f"block exact {counted(n)}; gamma" + f" {LONG[:4000]}" * n
        text = certificate(";".join(["1:0.01"] * n), "P1 holds", block)
        self.assertIn("--max-work", self.first(text, expect=UNDECIDED).stdout)
        self.assertIn("--max-memory", self.first(text, "--max-memory", 1, expect=UNDECIDED).stdout)

    def test_one_long_gamma_in_a_whole_row(self):
        n = 2000
        hub = " ".join(f"{j}:1e-9" for j in range(1, n + 1)) + ";" * (n - 1)
        text = certificate(hub, "P1 holds", f"block dominance {counted(n)}; gamma {LONG}"
                           + " 1" * (n - 1) + "; u" + " 1" * n)
        self.assertIn("--max-memory", self.first(text, "--max-memory", 2, expect=UNDECIDED).stdout)

    def test_what_stays_short_is_not_charged_as_long(self):
        n, size = 200, "0.00012345678901234567"
        self.first(certificate("1:0" + ";" * (n - 1), "P1 holds; tolerance absolute " + size,
                               "reserve" + " 0.5" * n + "; spread" + " 1" * n
                               + f"; block rounded {counted(n)}; gamma" + " 1" * n),
                   "--max-memory", 4, expect=PROVED)
        self.first(certificate("0", "P1 holds; rate 0.25; constant " + LONG, "floor 0.1;" + ONE),
                   "--max-work", "1e6", expect=PROVED)

    def assert_stops(self, text, flag, limit):
        self.assertIn(flag, self.first(text, flag, limit, expect=UNDECIDED).stdout)

    def test_a_long_tolerance_against_every_entry_of_a_shift(self):
        shift = "shift dense" + ("; row" + " .5" * 40) * 40
        claim = f"P1 fails; tolerance absolute 9{LONG[:900]}/5{'3' * 900}"
        text = certificate("1:2" + ";" * 39, claim, shift + "; vector 1 1:1")
        self.assert_stops(text, "--max-work", "2e6")

    def test_sums_that_are_aligned_again_and_again(self):
        n = 300
        for first, rest, limit in (f"1/{LONG[:5000]}", "0x1p-{}", 1e7), ("1e-30000", "1", 6e7):
            row = f"2:{first} " + " ".join(f"{j}:{rest.format(j)}" for j in range(3, n + 1))
            text = certificate(row + ";" * (n - 1), "D1 holds", "multiplier" + " 1" * n)
            self.assert_stops(text, "--max-work", limit)

    def test_one_long_row_in_the_sum_of_every_vector(self):
        text = certificate("1:2 2:1e30000 3:1e-30000; 2:2; ", "P1 fails",
                           "vector 1 1:1" + "; vector 1 2:1" * 500)
        self.assert_stops(text, "--max-memory", 2)
