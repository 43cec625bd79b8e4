"""The question that is answered is the one that was asked, and the answer names it in full."""
from fractions import Fraction as Q
import itertools
import json
import os
import random
import re
import struct
import sys
import unittest.mock

from claims_support import Claims
from support import BUILD, ERROR, PROVED, REFUTED, REJECTED, ROOT, UNDECIDED

sys.path.insert(0, str(ROOT / "certify" / "python"))
import gammacert  # noqa: E402

ON_PATH = {"PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"}


def safetensors(**arrays):
    header, data = {}, b""
    for name, rows in arrays.items():
        packed = b"".join(struct.pack("<d", x) for row in rows for x in row)
        header[name] = {"dtype": "F64", "shape": [len(rows), len(rows[0])],
                        "data_offsets": [len(data), len(data) + len(packed)]}
        data += packed
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


class RecurrentLayers(Claims):
    def setUp(self):
        super().setUp()
        self.write("rnn", safetensors(weight_hh_l0=[[-2, 0], [0, -2]], weight_ih_l0=[[1], [1]]))

    def test_a_layer_that_flips_is_not_proved_in_continuous_time(self):
        for options in "", "--key weight_hh_l0", "--activation tanh", "--delta 2", "--leak 1":
            result = self.json("certify", "rnn", *options.split(), expect=REFUTED)
            self.assertEqual((result["model"], result["time"]), ("discrete", "discrete time"))
        self.assertEqual(self.json("margin", "rnn")["as_given"], "refuted")
        self.assertEqual(self.json("conditions", "rnn")["conclusions"], [])
        self.assertIn("model discrete", self.gammacert("import", "rnn", expect=0).stdout)

    def test_only_the_model_option_chooses_continuous_time(self):
        for option in ("--tau 1", "--capacitance 1", "--resistance 1", "--alpha 1",
                       "--condition P1", "--delayed all"):
            self.gammacert("certify", "rnn", *option.split(), expect=ERROR)
        for option in "--rate 0.1", "--tolerance 1%":
            result = self.json("certify", "rnn", *option.split(), expect=REFUTED)
            self.assertEqual(result["time"], "discrete time")
        self.gammacert("certify", "rnn", "--model", "local-field", "-o", "c", expect=PROVED)
        self.gammacert("verify", "c", "rnn", expect=REJECTED)
        self.gammacert("verify", "c", "rnn", "--model", "local-field", expect=PROVED)


class Bounds(Claims):
    def bounds(self, weights, bounds, options=""):
        """The bounds in the certificate, as they are written there."""
        self.gammacert("certify", self.write("w", weights), "--tolerance", self.write("b", bounds),
                       *options.split(), "-o", "c", expect=(PROVED, REFUTED))
        return re.search(r"^tolerance bounds.*?^(?=proof|block|shift|reserve|vector|transposed)",
                         (self.folder / "c").read_text(), re.S | re.M)[0]

    def same(self, weights, bounds, options, table):
        self.assertEqual(self.bounds(weights, bounds, options),
                         self.bounds(str([[0] * len(table)] * len(table)), str(table)))

    def test_undirected_bounds_go_both_ways(self):
        self.write("w", "source,target,weight\na,b,0.5\n")
        self.write("b", "source,target,weight\na,b,0.6\n")
        self.gammacert("certify", "w", "--undirected", "--tolerance", "b", expect=REFUTED)

    def test_columns_and_orientation_are_those_of_the_weights(self):
        weights, bounds = "x,y,p,q\na,b,9,0.5\n", "x,y,p,q\na,b,0.125,0.25\n"
        self.same(weights, bounds, "--columns x,y,q", [[0, 0], [0.25, 0]])
        self.same(weights, bounds, "--columns x,y,q --transpose", [[0, 0.25], [0, 0]])
        self.same("source,target,weight\na,a,0.5\nb,b,0.5\n", "source,target,weight\na,b,0.25\n",
                  "--columns target,source,weight", [[0, 0.25], [0, 0]])

    def test_labels_match_in_any_order_and_may_be_left_out(self):
        weights = ",a,b,c\na,0,0,0\nb,0,0,0\nc,0,0,0\n"
        table = [[0, 0, 0.25], [0, 0, 0], [0.5, 0, 0]]
        for bounds in (",c,b,a\nc,0,0,0.5\nb,0,0,0\na,0.25,0,0\n", str(table),
                       "source,target,weight\nc,a,0.25\na,c,0.5\n"):
            self.same(weights, bounds, "", table)

    def test_labels_that_match_nothing_are_refused(self):
        self.write("b", "source,target,weight\nz,a,0.25\n")
        for weights, reason in (",a,b\na,0,0\nb,0,0\n", "no neuron 'z'"), ("0 0\n0 0", "no labels"):
            self.refused("certify", self.write("w", weights), "--tolerance b", reason)

    def test_the_key_of_the_bounds_is_their_own(self):
        path = self.write("m", safetensors(W=[[0.25]], small=[[0.5]], large=[[1]]))
        self.write("b", "0.5")
        for bounds, code in ("m:small", PROVED), ("m:large", REFUTED), ("b", PROVED), ("m", ERROR):
            self.gammacert("certify", path, "--key", "W", "--tolerance", bounds, expect=code)

    def test_a_certificate_cannot_relabel_the_bounds_of_its_auditor(self):
        self.write("named", ",b,a\nb,0,0\na,0,0.9\n")
        self.write("bare", "0,0\n0,0.9\n")
        self.write("b", ",a,b\na,0,0\nb,0,0.5\n")
        self.gammacert("certify", "named", "--tolerance", "b", "-o", "c", expect=PROVED)
        self.gammacert("verify", "c", "named", "--tolerance", "b", expect=PROVED)
        self.gammacert("verify", "c", "bare", "--tolerance", "b", expect=ERROR)


class PrintedMultiplier(Claims):
    def assert_serves_every_corner(self, W, gamma, share, rate):
        """By exact elimination of sym(ΓB), which is concave in W."""
        n = len(W)
        places = [(i, j) for i in range(n) for j in range(n) if W[i][j]]
        for signs in itertools.product((-1, 1), repeat=len(places)):
            B = [[(1 - rate) * (i == j) for j in range(n)] for i in range(n)]
            for (i, j), sign in zip(places, signs):
                B[i][j] -= W[i][j] * (1 + sign * share)
            M = [[gamma[i] * B[i][j] + gamma[j] * B[j][i] for j in range(n)] for i in range(n)]
            for k in range(n):
                self.assertGreater(M[k][k], 0, (W, gamma))
                for i in range(k + 1, n):
                    M[i] = [x - M[i][k] / M[k][k] * y for x, y in zip(M[i], M[k])]

    def test_it_serves_the_whole_claim_wherever_it_is_shown(self):
        rng = random.Random(3)
        cascades = [[[Q(rng.randint(5, 40), 10) * (j < i) for j in range(3)] for i in range(3)]
                    for _ in range(2)]
        for W, rate in itertools.product([[[0, 0], [Q("1.9"), 0]], *cascades], (0, Q(1, 4))):
            options = "--tolerance 10%" + (f" --rate {rate}" if rate else "")
            shown = self.certify(W, options)["gamma"]
            self.assert_serves_every_corner(W, list(map(Q, shown)), Q(1, 10), Q(rate))
            self.assertEqual(self.gammacert("show", self.cert, "--gamma").stdout.split(), shown)
            self.assertIn("Γ = " + ", ".join(shown), self.gammacert("show", self.cert).stdout)
            page = re.sub("<[^>]*>", " ", self.gammacert("report", self.cert).stdout)
            self.assertEqual(re.findall(r"neuron \d+ +(\S+)", page)[:len(W)], shown)


class Gates(Claims):
    def setUp(self):
        super().setUp()
        patch = unittest.mock.patch.dict(os.environ, ON_PATH)
        patch.start()
        self.addCleanup(patch.stop)
        self.write("two", "2")
        self.gammacert("certify", "two", "--activation", "tanh", "--gain", "0.25", "-o", "a.cert",
                       expect=PROVED)
        self.gammacert("import", "a.cert", "-o", "net", expect=0)

    def gate(self, *words, expect):
        return self.run_program(ROOT / "examples/gate/gate.sh", *words, expect=expect)

    def test_two_unrelated_certificates_do_not_pass(self):
        for name, weight in ("b", "0.5"), ("c", "0.25"):
            self.gammacert("certify", self.write(name, weight), "-o", name + ".cert", expect=PROVED)
        self.gate("b.cert", "c.cert", expect=REJECTED)
        self.gate("b.cert", "b", expect=PROVED)
        self.assertFalse(gammacert.verify(self.folder / "b.cert", self.folder / "c.cert"))
        self.assertRaises(TypeError, gammacert.verify, self.folder / "b.cert", None)
        self.gammacert("verify", "b.cert", "c.cert", "--weights", "b", expect=ERROR)

    def test_a_file_brings_no_parameter_past_the_options(self):
        for weights in "net", "a.cert":
            self.gate("a.cert", weights, expect=ERROR)
            done = self.gate("a.cert", weights, "--activation", "tanh", expect=ERROR)
            self.assertIn("--gain 0.25", done.stderr)
            self.gate("a.cert", weights, "--activation", "tanh", "--gain", 1, expect=REJECTED)
            self.gate("a.cert", weights, "--activation", "tanh", "--gain", 0.25, expect=PROVED)
            self.gammacert("verify", "a.cert", weights, "--activation", "tanh", expect=ERROR)
            with self.assertRaisesRegex(gammacert.Error, "--gain 0.25"):
                gammacert.verify(self.folder / "a.cert", self.folder / weights)

    def test_every_kind_of_parameter_counts(self):
        for options in ("--model static", "--leak 3", "--tau 2", "--activation elu:0.5",
                        "--alpha 1", "--model bsb --step 0.5", "--model lotka-volterra"):
            self.gammacert("certify", self.write("w", "-1"), *options.split(), "-o", "c", expect=0)
            call = "verify", "c", "--weights", "c"
            self.assertIn(f"sets {options},", self.gammacert(*call, expect=ERROR).stderr)
            self.gammacert(*call, *options.split(), expect=PROVED)

    def test_a_network_file_alone_announces_what_it_brings(self):
        for call in ("verify", "a.cert", "net"), ("certify", "net"):
            self.assertIn("the file sets --activation tanh --gain 0.25",
                          self.json(*call, expect=PROVED)["read"])
        call = "certify", "net", "--leak", 2, "--out-dir", "out"
        self.assertEqual([self.json(*call).get("reused") for _ in range(2)], [None, True])

    def test_a_comparison_is_mentioned_only_if_it_was_made(self):
        for weights in (), ("net",):
            self.assertEqual("compared" in self.json("verify", "a.cert", *weights), bool(weights))
            self.assertEqual("compared" in self.gammacert("verify", "a.cert", *weights).stdout,
                             bool(weights))


class Wording(Claims):
    def test_every_verdict_says_how_time_runs(self):
        self.write("w", "0.5")
        for model, time, gamma in ("static", "continuous", "1"), ("discrete", "discrete", "1,2"):
            self.gammacert("certify", "w", "--model", model, "-o", "c", expect=PROVED)
            about_weights = ["certify w", "certify w --gain 9", "certify w --max-work 1",
                             f"check w --gamma {gamma}", "check w --gamma=-1", "verify c w",
                             "verify c w --gain 2", "margin w", "conditions w",
                             "conditions w --gain 9"]
            for call in [f"{call} --model {model}" for call in about_weights] + ["show c"]:
                with self.subTest(call):
                    self.assertIn(f"in {time} time", self.gammacert(*call.split()).stdout)
                    self.assertEqual(self.json(*call.split())["time"], f"{time} time")

    def test_the_whole_claim_is_named_where_plain_p1_holds(self):
        self.write("w", "0.9")
        for call, claim, code in (
                ("check w --gamma 1 --rate 0.2", "P1 at rate 0.2", REJECTED),
                ("certify w --rate 0.2", "P1 at rate 0.2", REFUTED),
                ("certify w --rate 0.01 --max-work 1", "P1 at rate 0.01", UNDECIDED),
                ("margin w --rate 0.2", "P1 at rate 0.2", PROVED),
                ("margin w --of tolerance --rate 0.2", "P1 at rate 0.2", REFUTED),
                ("margin w --of rate --tolerance 20%", "P1 with tolerance 20%", REFUTED)):
            with self.subTest(call):
                text = self.gammacert(*call.split(), expect=code).stdout
                self.assertGreater(text.count(claim), 0)
                self.assertEqual(text.count("P1"), text.count(claim))
                self.assertEqual(self.json(*call.split())["claim"], claim)

    def test_a_failed_test_does_not_deny_the_property_that_it_is_named_after(self):
        self.write("w", "[0 2; -2 0]")
        for name, options in (("contraction", "--model discrete"),
                              ("convergence", "--activation sat")):
            for call in f"certify w --condition {name}", "conditions w":
                self.assertIn(f"the {name} test fails",
                              self.gammacert(*call.split(), *options.split()).stdout)
        text = self.gammacert("check", "w", "--model", "discrete", "--gamma", "1").stdout
        self.assertIn("none exists: the contraction test fails", text)

    def test_floats_are_shown_as_decimals(self):
        self.write("m", safetensors(W=[[0.3]], gain=[[0.1]], bad=[[-0.3]]))
        self.gammacert("certify", self.write("w", "0.3"), "-o", "c", expect=PROVED)
        for call in ("certify m --key W --gain m:gain", "certify w --gain m:bad",
                     "verify c m --key W", "check w --gamma m:gain", "margin w --leak m:gain"):
            output = self.gammacert(*call.split()).output
            self.assertRegex(output, r"0\.(29999999999999|10000000000000)")
            self.assertNotRegex(output, "0x|long number")
