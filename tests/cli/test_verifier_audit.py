"""The auditor's options: a valid certificate passes only if it settles the question asked."""
import os
import subprocess

from support import ERROR, PROVED, REFUTED, REJECTED, UNDECIDED, VERIFIER
from verifier_support import BothVerifiers, certificate, network
from verifier_true_cases import (BISTABLE, FAILS, GAMMA_FAILS, HOLDS, MILD, ONE, ROTATION, SPLIT,
                                 WHOLE)

STABLE = "globally-exponentially-stable"


class Audit(BothVerifiers):
    def assert_answers(self, text, answers):
        for options, code in answers.items():
            with self.subTest(options):
                self.first(text, *options.split(), expect=code)


class WhichNetwork(Audit):
    NET = "local-field clamp 0 1; gain 0.5; leak 1 2; label a; label b"
    PROOF = certificate(ROTATION, "P1 holds", "block exact 1 2; gamma 1 100", NET)

    def ask(self, text, weights, net, code):
        return self.first(text, "--network", self.write("n.txt", network(weights, net)),
                          expect=code).stdout

    def test_the_same_values_written_differently(self):
        self.ask(self.PROOF, "1:0 2:0xa; 1:-1/10",
                 "local-field clamp 0.0 1; gain 1/2 5e-1; leak 1 2; tau 1", PROVED)
        self.first(self.PROOF, "--network", self.write("same.cert", self.PROOF), expect=PROVED)

    def test_the_first_differing_weight_is_named(self):
        for weights, words in {
                "0 -0.1; 10 0": "weight (1, 2) is 10 there, but -0.1 here",
                "0 10; -0.1 1e-300": "weight (2, 2) is 0 there, but 1e-300 here",
                "0 10; 0 0": "weight (2, 1) is -0.1 there, but 0 here",
                "0 10; 0.1 0": "weight (2, 1)",
                "0 10; -0x1.999999999999ap-4 0": "weight (2, 1)"}.items():
            with self.subTest(weights):
                self.assertIn(words, self.ask(self.PROOF, weights, self.NET, REJECTED))

    def test_any_other_difference_is_named(self):
        for old, new, words in (
                ("clamp 0 1", "sat", "the activation is clamp there, but sat here"),
                ("clamp 0 1", "clamp 0 2", "the activation's parameter"),
                ("local-field", "discrete", "the model is local-field there, but discrete"),
                ("; gain 0.5", "", "is 0.5 there, but 1 here"),
                ("gain 0.5", "gain 0.5 9", "is 0.5 there, but 9 here"),
                ("leak 1 2", "leak 1", "leak"),
                ("leak 1 2", "leak 1 2; tau 3", "tau"),
                ("label b", "label c", "label is b there, but c here")):
            net = self.NET.replace(old, new).replace("1 2", "1" if new == "discrete" else "1 2")
            with self.subTest(net):
                self.assertIn(words, self.ask(self.PROOF, ROTATION, net, REJECTED))
        self.assertIn("2 neurons, not 1", self.ask(self.PROOF, "0", "local-field sat", REJECTED))

    def test_an_absent_alpha_is_not_1(self):
        proof = certificate("0", "C4 holds", ONE, "static declared; alpha 1")
        self.assertIn("alpha", self.ask(proof, "0", "static declared; beta 1", REJECTED))

    def test_an_absent_beta_is_not_1(self):
        proof = certificate("2", "C5 holds", ONE, "static declared; alpha 1; beta 1")
        self.assertIn("beta", self.ask(proof, "2", "static declared; alpha 1", REJECTED))

    def test_the_same_value_in_another_column(self):
        proof = certificate("0 2; 0 0", "P1 holds", "block exact 1 2; gamma 1 9")
        self.assertIn("weight (1, 1)", self.ask(proof, "2 0; 0 0", "local-field tanh", REJECTED))

    def test_a_refutation_of_another_network(self):
        self.ask(FAILS["diagonal"], BISTABLE, "local-field tanh", REFUTED)
        self.ask(FAILS["diagonal"], MILD, "local-field tanh", REJECTED)

    def test_the_right_network_does_not_excuse_a_false_proof(self):
        self.ask(certificate(BISTABLE, "P1 holds", WHOLE), BISTABLE, "local-field tanh", REJECTED)

    def test_an_unreadable_network_is_an_error(self):
        for path in "absent", self.matrix([[0]]), self.write("cut", network(ROTATION)[:-2]):
            self.first(self.PROOF, "--network", path, expect=ERROR)


class DefaultOfAGate(Audit):
    def gate(self, weights, claim, proof, net, answers):
        self.write("n.txt", network(weights, net))
        self.assert_answers(certificate(weights, claim, proof, net), answers)

    def test_a_proof_must_conclude_stability(self):
        self.gate("2", "C5 holds", ONE, "local-field leaky-relu 1", {
            "": PROVED, "--network n.txt": REJECTED, "--tolerance 0": REJECTED,
            "--network n.txt --condition C5": PROVED,
            "--network n.txt --require at-most-one-equilibrium": PROVED})
        self.gate("2", "H holds", "block minors 1", "static sat", {"--network n.txt": REJECTED})
        self.gate("1", "E1 holds", "multiplier 1", "static tanh", {"--network n.txt": PROVED})

    def test_unless_no_condition_gives_it(self):
        self.gate("0", "C4 holds", ONE, "static declared; alpha 1", {"--network n.txt": PROVED})
        self.gate("-1", "lotka-volterra holds", ONE, "lotka-volterra none",
                  {"--network n.txt": PROVED})

    def test_a_refutation_must_refute_the_default_condition(self):
        for weight, claim, proof, code in (("2", "P1 fails", "vector 1 1:1", REFUTED),
                                           ("2", "C4 fails", "vector 1 1:1", REFUTED),
                                           ("0.5", "D5 fails", "vector 1 1:1", REJECTED),
                                           ("0.6", "P1 fails; rate 0.5", "vector 1 1:1", REJECTED)):
            self.gate(weight, claim, proof, "static tanh", {"": REFUTED, "--network n.txt": code})

    def test_the_comparison_is_reported(self):
        path = self.write("same.cert", HOLDS["exact"])
        self.assertIn("compared", self.first(HOLDS["exact"], "--network", path).stdout)
        self.assertNotIn("compared", self.first(HOLDS["exact"]).stdout)


class WhichClaim(Audit):
    def test_c5_passes_no_gate_for_stability(self):
        self.assert_answers(certificate("3", "C5 holds", ONE, "static leaky-relu 0.5"), {
            "--condition C5": PROVED, "--require at-most-one-equilibrium": PROVED,
            "--condition P1": REJECTED, "--condition C3": REJECTED, "--require " + STABLE: REJECTED,
            "--require globally-convergent": REJECTED, "--require unique-equilibrium": REJECTED,
            f"--require {STABLE} --require at-most-one-equilibrium": REJECTED,
            "--rate 0.001": REJECTED, "--tolerance 1%": REJECTED})

    def test_a_proof_settles_what_it_implies(self):
        self.assert_answers(HOLDS["D7"], {
            "--condition P1": PROVED, "--condition E2": PROVED, "--condition C4": PROVED,
            "--require globally-convergent --require finitely-many-equilibria": PROVED,
            "--condition D8": REJECTED, "--condition P3": REJECTED, "--condition P9": ERROR,
            "--require echo-state": REJECTED, "--require stable": ERROR})
        self.assert_answers(HOLDS["E1"], {"--require globally-asymptotically-stable": PROVED,
                                          "--require " + STABLE: REJECTED})
        self.assert_answers(HOLDS["discrete"], {"--require echo-state": PROVED,
                                                "--condition P1": REJECTED})

    def test_a_refutation_settles_what_implies_it(self):
        self.assert_answers(FAILS["diagonal"], {
            "--condition P1": REFUTED, "--condition D1": REFUTED, "--rate 0.1": REFUTED,
            "--condition E1": REJECTED, "--require " + STABLE: REJECTED})
        self.assert_answers(FAILS["identity"], {"--condition P1": REJECTED, "--rate 0.1": REJECTED})

    def test_a_counterexample_to_one_gamma_settles_nothing(self):
        self.assert_answers(GAMMA_FAILS["diagonal"], {"--condition P1": REJECTED})

    def test_rates(self):
        self.assert_answers(certificate("0", "P1 holds; rate 0.25", ONE), {
            "--rate 1/4": PROVED, "--rate 1e-9": PROVED, "--rate 0.2500000001": REJECTED,
            "--rate 0": ERROR, "--rate -1": ERROR, "--rate fast": ERROR})
        self.assert_answers(HOLDS["exact"], {"--rate 1e-99": REJECTED})
        self.assert_answers(FAILS["rate"], {"--rate 0.5": REFUTED, "--rate 0.49": REJECTED,
                                            "--condition P1": REJECTED})

    def test_tolerances(self):
        self.assert_answers(HOLDS["relative tolerance"], {
            "--tolerance 50%": PROVED, "--tolerance 50.001%": REJECTED,
            "--tolerance 0.25 --keep-zeros": PROVED, "--tolerance 0.26 --keep-zeros": REJECTED,
            "--tolerance 1e-9": REJECTED, "--tolerance 0": PROVED, "--tolerance -1": ERROR,
            "--tolerance 1% --keep-zeros": ERROR, "--keep-zeros": ERROR, "--tolerance some": ERROR})
        self.assert_answers(HOLDS["absolute tolerance"], {
            "--tolerance 0.2": PROVED, "--tolerance 40%": PROVED, "--tolerance 41%": REJECTED,
            "--tolerance 0.21": REJECTED})
        self.assert_answers(HOLDS["exact"], {"--tolerance 1e-9%": REJECTED})
        self.assert_answers(FAILS["tolerance"], {
            "--tolerance 100%": REFUTED, "--tolerance 0.5": REFUTED, "--tolerance 99%": REJECTED,
            "--condition P1": REJECTED})

    def test_a_file_of_bounds(self):
        for bounds, code in {"0 2; 1 0": PROVED, "0 2; 2 0.1": REJECTED, "0 -2; 2 0": ERROR,
                             "0": ERROR}.items():
            self.first(HOLDS["bounds that need a spread"], "--tolerance",
                       self.write("e.txt", network(bounds)), expect=code)


class MethodsAndLimits(Audit):
    def test_exact_decides_a_margin_too_thin_for_the_factor(self):
        thin = certificate(f"0 0.{'9' * 40}; 1 0", "P1 holds", "block rounded 1 2; gamma 1 1")
        self.assert_answers(thin, {"": REJECTED, "--exact": PROVED})
        self.assert_answers(thin.replace("0.9", "1.9"), {"--exact": REJECTED})

    def test_exact_does_not_weaken_d3(self):
        self.assert_answers(certificate("0 2; 2 -8", "D3 gamma-holds",
                                        "block dominance 1 2; gamma 1 1; u 1 1"),
                            {"--exact": REJECTED})

    def test_a_work_limit_is_never_a_verdict(self):
        for text in *HOLDS.values(), FAILS["diagonal"], FAILS["rows"], GAMMA_FAILS["rows"]:
            self.assertIn("--max-work", self.first(text, "--max-work", 9, expect=UNDECIDED).stdout)
        self.assert_answers(certificate("0 0; 4 0", "P1 holds", SPLIT), {
            "--max-work 1e30": PROVED, "--max-work 0": ERROR, "--max-work lots": ERROR})

    def test_the_memory_limit(self):
        n = 1000
        everyone = " ".join(map(str, range(1, n + 1)))
        arrow = certificate(";".join(["1:0.01"] * n), "P1 holds",
                            f"block rounded {everyone}; gamma" + " 1" * n)
        self.assert_answers(arrow, {"--max-memory 2": UNDECIDED, "--max-memory 8": PROVED,
                                    "--max-memory -1": ERROR})


class NoFalsePass(Audit):
    def test_bad_usage(self):
        self.assert_answers(HOLDS["exact"], dict.fromkeys((
            "--help", "--version", "--requires x", "-x", "--rate", "c.cert",
            "--condition C5 --condition P1"), ERROR))
        self.verifier(expect=ERROR)
        self.verifier(self.folder, expect=ERROR)
        self.assertIn("--max-work", self.verifier("--help", expect=0).stdout)

    def test_a_failed_write(self):
        path = self.write("c.cert", HOLDS["exact"])
        reader, broken = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, broken)
        with open("/dev/full", "wb") as full:
            for output in full, broken:
                done = subprocess.run([VERIFIER, path], stdout=output, stderr=subprocess.PIPE,
                                      restore_signals=False)
                self.assertEqual(done.returncode, ERROR, done.stderr)
