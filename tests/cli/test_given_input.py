"""Claims about one input: the reachable box, the secants, and the gates that they may pass."""
import math
import random

from support import ERROR, PROVED, REFUTED, REJECTED, UNDECIDED
from verifier_support import BothVerifiers, certificate_2, shaped

GAMMA = "block exact 1; gamma 1"
STABLE = "globally-asymptotically-stable"


def boxed(claim="P1 holds; input 4; lower 0; upper 0.08", box="1.99; 6.01", weight="2",
          net="local-field tanh", proof=GAMMA, parts=""):
    """With weight 2 and input 4, the argument of tanh ends in [2, 6], where slopes are < 0.071."""
    return certificate_2(weight, claim, (f"box {shaped(box)};" if box else "") + proof, net, parts)


def slopes(q, lower, upper, condition="P1 holds"):
    return f"{condition}; input {q}; lower {lower}; upper {upper}"


class Box(BothVerifiers):
    def test_true_certificates(self):
        for text, code in (
                (boxed(), PROVED),
                (boxed(slopes(4, 0, 0.00004), "1.99; 6.01; 5.9; 6.005"), PROVED),
                (boxed(slopes(8, 0, 0.08), weight="4", net="local-field tanh; leak 2"), PROVED),
                (boxed(slopes(4, 0, 0.08, "C4 holds"), net="static tanh"), PROVED),
                (boxed(slopes(4, 0, 0.08), weight="-1", net="bcop tanh"), PROVED),
                (boxed(slopes(2, 0, 0.05), "1.9; 4.1", net="local-field logistic; gain 0.2"),
                 PROVED),
                (boxed(slopes(4, 0, 1e-9), "1.9; 8.1", net="local-field clamp -1 1.5"), PROVED),
                (boxed(slopes(0, 0, 1, "P1 fails"), "-2.1; 2.1", proof="vector 1 1:1"), REFUTED),
                (boxed(slopes(0, 0.05, 1, "C5 fails"), "-2.1; 2.1", proof="vector 1 1:1"), REFUTED),
                (boxed("P1 holds; input 4", "", weight="0.5"), PROVED)):
            with self.subTest(text):
                self.assert_valid(text, code)

    def test_a_box_must_hold_the_image_of_the_one_before(self):
        for text, message in (
                (boxed(slopes(0, 0, 0.08)), "box 1 does not hold"),
                (boxed(slopes(0, 0, 0.08), "-6.01; -1.99"), "box 1 does not hold"),
                (boxed(box="2; 6.01"), "box 1 does not hold"),
                (boxed(box="1.99; 6"), "box 1 does not hold"),
                (boxed(slopes(0, 0, 0.4), "-2.1; 2.1; 1.5; 2.1"), "box 2 does not hold"),
                (boxed(slopes(0, 0, 0.1), "1.9; 2.1", weight="-2"), "box 1 does not hold"),
                (boxed(slopes(4, 0, 0.08), net="local-field tanh; leak 2"), "box 1 does not hold"),
                (boxed(weight="2", net="bsb tanh"), "box 1 does not hold"),
                (boxed(net="local-field clamp -3 1"), "box 1 does not hold"),
                (boxed(slopes(6, 0, 0.08), "3.99; 8.01", net="local-field clamp -1 3"),
                 "box 1 does not hold"),
                (boxed(slopes(2.5, 0, 0.45, "contraction holds"), "0.99; 9.01",
                       net="discrete tanh; leak 0.5"), "box 1 does not hold"),
                (boxed(slopes(0, 0, 0.4), "-2.1; 2.1; 2.1; -2.1"), "box 2 is empty"),
                (boxed(box="1.99; 6.01; 3"), "box is 3 x 1"),
                (boxed(box="1.99 1.99; 6.01 6.01"), "box is 2 x 2")):
            with self.subTest(text):
                self.assert_stopped(text, REJECTED, message)

    def test_the_slopes_must_hold_on_the_last_box(self):
        for text, message in (
                (boxed(slopes(0, 0, 0.08), "-2.1; 2.1"), "upper slope bound of neuron 1"),
                (boxed(slopes(0, 0, 0.08), ""), "upper slope bound of neuron 1"),
                (boxed(net="local-field tanh; gain 0.5"), "upper slope bound of neuron 1"),
                (boxed(slopes(0, 0.9, 1, "C5 holds"), "-2.1; 2.1"), "lower slope bound of neuron"),
                (boxed(slopes(0, 0.9, 1, "C5 holds"), ""), "lower slope bound of neuron")):
            with self.subTest(text):
                self.assert_stopped(text, REJECTED, message)

    def test_each_neuron_has_its_own_numbers(self):
        def pair(q="4", upper="0.08 0.08", box="1.99 1.99; 6.01 6.01", weight="2 0; 0 2", more=""):
            return boxed(slopes(q, "0 0", upper), box, weight, "local-field tanh" + more,
                         "block exact 1 2; gamma 1 1")
        self.assert_valid(pair(), PROVED)
        for text, message in (
                (pair("4 0"), "box 1 does not hold"),
                (pair(more="; leak 1 2"), "box 1 does not hold"),
                (pair(weight="2 -2; 2 -2", box="3.9 3.9; 4.1 4.1"), "box 1 does not hold"),
                (pair(box="1.99 1.99; 6.01 6.01; 5.9 5.9; 6.01 6.01", more="; gain 1 0.08"),
                 "box 2 does not hold"),
                (pair(more="; gain 1 0.5"), "bound of neuron 2"),
                (pair("4 0", box="1.99 -2.1; 6.01 2.1"), "bound of neuron 2"),
                (pair(box="", more="; gain 0.08 1"), "bound of neuron 2")):
            with self.subTest(text):
                self.assert_stopped(text, REJECTED, message)
        self.assert_stopped(pair(upper="0.08 2"), ERROR, "neuron 2 needs")
        self.assert_stopped(pair(upper="0.5 0.4", more="; gain 1 0.3"), ERROR, "neuron 2 needs")

    def test_the_listed_slopes_include_the_gain(self):
        self.assert_stopped(boxed(slopes(0, 0, 0.5), "", "3", "local-field tanh; gain 0.5"),
                            REJECTED, "pivot")

    def test_a_refutation_names_its_slopes(self):
        """These are true but loose, and P1 holds at this input with better ones."""
        loose = boxed(slopes(4, 0, 1, "P1 fails"), "", proof="vector 1 1:1")
        self.assertIn("with the listed slopes fails", self.assert_valid(loose, REFUTED).stdout)
        self.first(loose, "--input", 4, "--condition", "stability", expect=REJECTED)

    def test_a_long_limit_of_a_clamp_is_charged_in_every_box(self):
        text = boxed(slopes(0.5, 0, 1), ";".join(["0; 1"] * 300), "0", "static clamp 1e-30000 5")
        self.assertIn("--max-memory", self.first(text, "--max-memory", 5, expect=UNDECIDED).stdout)

    def test_claims_that_cannot_be_made(self):
        lure = "A 1 1 dense; row -1; B 1 1 dense; row 2; C 1 1 dense; row 1"
        for text, message in (
                (boxed("P1 holds; lower 0; upper 0.08"), "need an input"),
                (boxed("P1 holds; input 4; upper 0.08"), "takes no rate"),
                (boxed(slopes("4 4", 0, 0.08)), "the input has 2 entries"),
                (boxed(slopes(4, "0 0", 0.08)), "lower has 2 entries"),
                (boxed(slopes(4, 0, "0.08 1")), "upper has 2 entries"),
                (boxed(slopes(4, 0, 0)), "upper must be positive"),
                (boxed(slopes(4, -1, 0.08)), "0 ≤ lower ≤ upper"),
                (boxed(slopes(4, 0.1, 0.08)), "0 ≤ lower ≤ upper"),
                (boxed(slopes(4, 0, 3, "P1 fails"), weight="0.5", proof="vector 1 1:1"), "its own"),
                (boxed(slopes(4, 0, 0.08, "C5 holds")), "lower must be positive"),
                (boxed("C5 holds", ""), "C5 does not apply"),
                (boxed(slopes(4, 0, 0.08, "D1 holds")), "takes no --input"),
                (boxed(slopes(4, 0, 0.08, "P1 gamma-holds")), "judged for every input"),
                (boxed("P1 holds; rate 0.1; input 4; lower 0; upper 0.08"), "takes no rate"),
                (boxed(net="local-field relu"), "narrower slopes need tanh"),
                (boxed(slopes(4, 0, 0.08, "circle holds"), "", "0.5", "lure tanh", "", lure),
                 "feedthrough"),
                (boxed().replace("certificate 2", "certificate 1"), "needs version 2")):
            with self.subTest(text):
                self.assert_stopped(text, ERROR, message)
        self.assert_stopped(boxed(slopes(4, 0, 0.08, "circle holds"), weight="0", net="lure tanh",
                                  proof="", parts=lure), REJECTED, "has no box")


class Secants(BothVerifiers):
    def with_secants(self, weight, q, claim, tangents, box, net="local-field tanh", start=9,
                     proof=GAMMA):
        """Takes the first equilibrium from a real enclosure; `start` chooses it."""
        self.write("net", certificate_2(weight, "", "", net).split("claim")[0]
                   .replace("certificate", "network") + "end\n")
        found = self.gammacert("equilibria", "net", f"--input={q}", f"--start={start}", "-o", "-",
                               expect=PROVED).stdout
        rest = found.split("proof\n")[1].removesuffix("end\n").replace("\n", ";")
        proof = f"{rest} box {shaped(box)}; tangents {shaped(tangents)}; {proof}"
        return certificate_2(weight, claim, proof, net)

    def true_one(self, lower=0, upper=0.57, tangents="-0.79; -0.785", side=1, **changes):
        """Weight 1.5 and input 1 rest at 2.479, from where no secant of tanh is above 0.51."""
        ends = "-0.51; 2.51" if side > 0 else "-2.51; 0.51"
        arguments = dict(weight="1.5", q=side, claim=slopes(side, lower, upper), tangents=tangents,
                         box=ends)
        return self.with_secants(**{**arguments, **changes})

    def test_true_certificates(self):
        for text in (self.true_one(tangents="-0.51; -0.51"),
                     self.true_one(tangents="0.51; 0.51", side=-1),
                     self.true_one(box="-3; 3"),
                     self.true_one(box="-3; 3", tangents="0.79; 0.785", side=-1),
                     self.true_one(lower=0.017, box="-3; 3"),
                     self.true_one(box="-3; 3", net="static tanh; tau 2")):
            with self.subTest(text):
                self.assert_valid(text, PROVED)

    def test_the_slope_at_an_equilibrium_is_no_bound(self):
        """Weight 5 has three equilibria. Each pair of points fails just one of the checks."""
        for t1, t2, upper in (
                (-0.1, -0.1, 0.01),   # the secant from there is too steep
                (4.9, 4.9, 0.01),     # h does not rise at t2
                (3, 1, 0.01),         # t1 is past t2
                (-5.01, -2, 0.01),    # h is below h(m) between the two
                (-5.01, 0, 0.1999),   # the same, though not at t1
                (-5.01, 1.5, 0.1),    # the same, though at neither
                (1.5, 1.5, 0.1)):     # h does not fall before t1
            for side in 1, -1:
                with self.subTest(t1=t1, t2=t2, side=side):
                    text = self.with_secants("5", 0, slopes(0, 0, upper),
                                             f"{side * t1}; {side * t2}", "-5.01; 5.01",
                                             start=9 * side)
                    self.assert_stopped(text, REJECTED, "upper slope bound of neuron 1")

    def roughly(self, claim, centre, radius, box, tangents, activation):
        """With weight 0 the equilibrium is the input, and a wide enclosure is valid too."""
        tables = dict(centres=centre, radii=radius, escapes=0, forms=1, box=box, tangents=tangents)
        proof = "".join(f"{name} {shaped(str(table))};" for name, table in tables.items())
        return certificate_2("0", claim, f"precision 64; {proof} {GAMMA}",
                             "local-field " + activation)

    def test_the_bounds_must_hold_for_the_whole_enclosure(self):
        """From 3, sat has a secant of 0.5; and from 1, tanh has one of 0.117."""
        for side in 1, -1:
            def upper(bound):
                return self.roughly(slopes(3 * side, 0, bound), 3.9 * side, 1, "-9; 9",
                                    f"{-1.001 * side}; {-0.999 * side}", "sat")

            def lower(bound):
                return self.roughly(slopes(side, bound, 1), 0.55 * side, 0.5, "-3; 3", "0; 0",
                                    "tanh")
            self.assert_valid(upper(0.52), PROVED)
            self.assert_stopped(upper(0.4), REJECTED, "upper slope bound")
            self.assert_valid(lower(0.04), PROVED)
            self.assert_stopped(lower(0.12), REJECTED, "lower slope bound")

    def test_each_neuron_has_its_own_equilibrium(self):
        text = self.with_secants("1.5 0; 0 1.5", "1,0", slopes("1 0", "0 0", "0.57 0.57"),
                                 "-0.79 -0.79; -0.785 -0.785", "-3 -3; 3 3",
                                 proof="block exact 1 2; gamma 1 1")
        self.assert_stopped(text, REJECTED, "upper slope bound of neuron 2")

    def test_the_second_point_must_lie_beside_the_equilibrium(self):
        for text in (self.with_secants("2", 0, slopes(0, 0, 0.4), "0; 0", "-2.1; 2.1", start=0),
                     self.roughly(slopes(0, 0, 0.5), 0, 0.5, "-0.25; 0.25", "0.5; 0.5", "sat")):
            self.assert_stopped(text, REJECTED, "upper slope bound of neuron 1")

    def test_the_lower_bound_must_hold_at_both_ends(self):
        for side in 1, -1:
            text = self.true_one(lower=0.1, box="-3; 3", side=side,
                                 tangents=f"{-0.79 * side}; {-0.785 * side}")
            self.assert_stopped(text, REJECTED, "lower slope bound of neuron 1")

    def test_the_equilibrium_must_be_one_of_this_input(self):
        text = self.true_one(box="-3; 3").replace("input 1\n", "input 0\n")
        self.assert_stopped(text, REJECTED, "equilibrium 1")

    def test_only_some_claims_rest_on_secants(self):
        two = dict(weight="1.5 0; 0 1.5", box="-3 -3; 3 3", tangents="-0.79 -0.79; -0.785 -0.785",
                   claim=slopes(1, "0 0", "0.57 0.57"), proof="block exact 1 2; gamma 1 1")
        self.assert_valid(self.true_one(net="local-field tanh; tau 1 2", **two), PROVED)
        for text in (self.true_one(net="static tanh; tau 1 2", **two),
                     self.true_one(box="-3; 3", claim=slopes(1, 0, 0.57, "C4 holds")),
                     self.true_one(box="-3; 3", claim=slopes(1, 0, 0.9, "P1 fails"),
                                   proof="vector 1 1:1")):
            self.assert_stopped(text, REJECTED, "cannot rest on secants")
        self.assert_stopped(self.true_one(tangents="-0.79"), REJECTED, "tangents is 1 x 1")


class Commands(BothVerifiers):
    def setUp(self):
        super().setUp()
        self.net = self.matrix([[2]]), "--activation", "tanh"

    def test_certify_uses_the_box(self):
        self.gammacert("certify", *self.net, expect=REFUTED)
        for options, tags in (((), [STABLE, "unique-equilibrium"]),
                              (("--model", "discrete"), [STABLE, "unique-equilibrium"]),
                              (("--model", "discrete-field"), [STABLE, "unique-equilibrium"]),
                              (("--condition", "C4"), ["at-most-one-equilibrium"])):
            with self.subTest(options):
                result = self.json("certify", *self.net, "--input", 4, *options, expect=PROVED)
                self.assertEqual((result["conclusions"], result["input"]), (tags, ["4"]))
                self.assertNotIn("also_holds_for", result)
                self.gammacert("certify", *self.net, "--input", 0, *options, expect=REFUTED)
        self.gammacert("certify", *self.net, "--input", 4, "--condition", "C5", expect=REFUTED)
        self.gammacert("certify", self.net[0], "--activation", "sat", "--input", 4, "--condition",
                       "P3", expect=PROVED)

    def test_a_proof_for_every_input_is_preferred(self):
        for command in "certify", "decide":
            result = self.json(command, *self.net, "--gain", 0.4, "--input", 4, "-o", "c",
                               expect=PROVED)
            self.assertNotIn("input", result)
            self.verifier("c", "--input", 7, expect=PROVED)

    def test_a_proof_for_one_input_passes_only_its_own_gate(self):
        self.gammacert("decide", *self.net, "--input", 1, "-o", "c", expect=PROVED)
        self.gammacert("import", *self.net, "-o", "net", expect=0)
        for question, code in (("--input 1", PROVED), (f"--input 1 --require {STABLE}", PROVED),
                               ("", REJECTED), ("--input 1.0001", REJECTED),
                               (f"--require {STABLE}", REJECTED), ("--condition P1", REJECTED),
                               ("--input 1 --require globally-exponentially-stable", REJECTED)):
            with self.subTest(question):
                self.gammacert("verify", "c", *self.net, *question.split(), expect=code)
                self.verifier("c", "--network", "net", *question.split(), expect=code)
        self.assertIn("entries", self.verifier("c", "--input", "1,1", expect=REJECTED).stdout)
        self.verifier("c", "--input", "1;2", expect=ERROR)

    def test_a_refutation_answers_for_its_input_and_for_all(self):
        self.gammacert("decide", *self.net, "--input", 0, "-o", "one", expect=REFUTED)
        self.gammacert("decide", *self.net, "-o", "some", expect=REFUTED)
        for name, question, code in (("one", "--input 0", REFUTED), ("one", "", REFUTED),
                                     ("one", "--input 1", REJECTED), ("some", "", REFUTED),
                                     ("some", "--input 0", REJECTED)):
            self.gammacert("verify", name, *self.net, *question.split(), expect=code)

    def test_a_list_of_equilibria_passes_no_gate_for_stability(self):
        self.gammacert("equilibria", *self.net, "--input", 4, "-o", "c", expect=PROVED)
        for question in "", "--input 4", f"--input 4 --require {STABLE}":
            self.gammacert("verify", "c", *self.net, *question.split(), expect=REJECTED)
        self.gammacert("verify", "c", *self.net, "--input", 4, "--condition", "equilibria",
                       expect=PROVED)

    def test_undecided_reports_the_local_facts(self):
        result = self.json("decide", *self.net, "--input", 1, "--require",
                           "globally-exponentially-stable", expect=UNDECIDED)
        self.assertEqual([found["stability"] for found in result["equilibria"]], ["stable"])
        self.assertEqual(result["conclusions"], [])

    def test_one_neuron_is_decided_on_both_sides_of_its_fold(self):
        """u' = -u + w tanh(ku) + q has several equilibria exactly for |q| below a known value."""
        rng = random.Random(1)
        for _ in range(12):
            w, k = round(rng.uniform(1.5, 6), 2), rng.choice((1, 2, 30))
            fold = w * math.sqrt(1 - 1 / (w * k)) - math.atanh(math.sqrt(1 - 1 / (w * k))) / k
            for share, code in (0.98, REFUTED), (1.02, PROVED):
                q = rng.choice((-1, 1)) * share * fold
                with self.subTest(w=w, k=k, q=q):
                    self.gammacert("decide", self.matrix([[w]]), "--activation", "tanh",
                                   "--gain", k, f"--input={q:.6f}", expect=code)
