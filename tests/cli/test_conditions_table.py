"""The `conditions` command."""
from claims_support import Claims, STABLE, STATUS_CODES

CODES = {**STATUS_CODES, "does not apply": 2, "undecided": 3}
RING = "0 0 -1; 4 0 0; 0 1.5 0"


class Table(Claims):
    def test_statuses_are_those_of_single_runs(self):
        for k, (W, options) in enumerate(((RING, "--activation sat"),
                                          ("0 2; -0.5 0", "--activation tanh"),
                                          ("2 1; 3 -1", "--activation clamp:0:1 --model bsb"))):
            for name, status in self.survey(W, f"{options} --out-dir {k}").items():
                with self.subTest(W=W, name=name):
                    self.gammacert("certify", self.weights(W), *options.split(),
                                   "--condition", name, expect=CODES[status])
                    if status in STATUS_CODES:
                        self.verifier(f"{k}/{name}.cert", "--condition", name, expect=CODES[status])

    def test_the_strongest_conclusion(self):
        for W, options, name, tag in (
                (RING, "", "P1", STABLE),
                ("1", "--activation tanh", "E1", "globally-asymptotically-stable"),
                ("2", "--activation sat", "convergence", "globally-convergent"),
                ("3", "--activation leaky-relu:0.5", "C5", "at-most-one-equilibrium"),
                ("0.5", "--model discrete", "contraction", "echo-state")):
            result = self.json("conditions", self.weights(W), *options.split(), expect=0)
            self.assertEqual(result["condition"], name)
            self.assertIn(tag, result["conclusions"])

    def test_nothing_is_concluded_where_all_fail(self):
        result = self.json("conditions", self.weights("2"), expect=0)
        self.assertEqual((result["verdict"], result["conclusions"]), ("undecided", []))

    def test_the_text_gives_reasons(self):
        table = self.gammacert("conditions", self.weights(RING), expect=0).stdout
        self.assertRegex(table, r"\nP1 +holds +globally-exp")
        self.assertRegex(table, r"\nD1 +fails\n")
        self.assertRegex(table, r"\nP3 +does not apply .*sat, clamp or relu")
        self.assertIn("strongest: P1 holds", table)

    def test_a_folder_that_cannot_be_made_is_an_error(self):
        self.write("taken", "")
        self.refused("conditions", RING, "--out-dir taken", "taken")
