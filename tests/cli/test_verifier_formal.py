"""The checker extracted from Coq agrees with gammacert-verify, or says what it lacks."""
import collections
import re
import sys
import unittest
from fractions import Fraction

import numpy as np
import scipy.io

import test_verifier_hostile as hostile
import test_verifier_random
from support import BUILD, ERROR, PROVED, REFUTED, REJECTED, ROOT, SHARED, UNDECIDED, require_shared
from test_verifier_full_matrix import circle
from verifier_false_cases import FORBIDDEN_CLAIMS, INVALID_PROOFS
from verifier_support import BothVerifiers, certificate, certificate_2, encoded, network
from verifier_true_cases import BISTABLE, BOTH, FAILS, HOLDS, MILD, ONE, VALID, WHOLE

sys.path.append(str(ROOT / "tests" / "bench"))
import networks  # noqa: E402

FORMAL = BUILD / "gammacert-verify-formal"
NAMES = "proved refuted error undecided rejected".split()
COVERED_LINE = re.compile(
    rb"model (local-field|static|discrete)|block (exact|rounded|dominance)"
    rb"|activation (monotone|tanh|logistic|relu|leaky-relu|sat|clamp|declared)"
    rb"|claim (P1|P3|C4|C5|contraction|circle) (holds|fails)"
    rb"|gammacert|neurons|gain|leak|tau|alpha|beta|label|weights|row|rate|constant|proof|floor"
    rb"|gamma|u|transposed|vector|storage|sector|end")


def setUpModule():
    if not FORMAL.exists():
        raise unittest.SkipTest("gammacert-verify-formal is not built; see ./run formal")


def in_scope(text):
    """The scope of docs/formal.md."""
    lines = [line.split() for line in encoded(text).split(b"\n") if line.split()]
    if not all(any(COVERED_LINE.fullmatch(b" ".join(words[:k])) for k in (1, 2, 3))
               for words in lines):
        return False
    after = {words[0]: words[1:] for words in lines}
    if after.get(b"claim", [])[:1] == [b"contraction"] and b"rate" in after:
        return False
    return not (after.get(b"model") == [b"static"] and len(set(after.get(b"tau", ()))) > 1
                and after.get(b"claim") in ([b"P1", b"holds"], [b"P3", b"holds"]))


class Draw(test_verifier_random.Draw):
    def covered(self, name):
        while not in_scope(text := self.certificate(name)):
            pass
        return text


class Formal(BothVerifiers):
    def formal(self, text, *options, expect=None):
        done = self.run_program(FORMAL, self.write("c.cert", text), *options, expect=expect)
        self.assertRegex(done.output, rf"\A{NAMES[done.returncode]}: [ -~]*\n\Z")
        return done

    def compare(self, text, *options):
        """The formal checker's exit code, which is the same unless it lacks something."""
        theirs, ours = self.first(text, *options), self.formal(text, *options)
        if "the rounded factor does not" in theirs.stdout and ours.returncode == PROVED:
            theirs = self.first(text, "--exact", *options)
        if in_scope(text) or "this checker lacks" not in ours.stdout:
            self.assertEqual(ours.returncode, theirs.returncode,
                             f"{text[:2000]}{options}\n{theirs.output}{ours.output}")
        return ours.returncode

    def compare_all(self, texts):
        return collections.Counter(map(self.compare, texts))


class Agreement(Formal):
    def test_saved_certificates(self):
        seen = self.compare_all(path.read_bytes() for folder in ("examples", "tests/frozen")
                                for path in sorted((ROOT / folder).rglob("*.cert")))
        self.assertGreater(seen[PROVED], 10)
        self.assertGreater(seen[REFUTED], 5)

    def test_true_and_false_cases(self):
        false = [text for text, _ in (*INVALID_PROOFS.values(), *FORBIDDEN_CLAIMS.values())]
        self.assertEqual(len(self.compare_all(VALID + false)), len(NAMES))

    def test_random_certificates(self):
        draw = Draw(1)
        for name in "P1", "P3", "C4", "C5", "contraction":
            missing = {PROVED, REFUTED, REJECTED}
            for count in range(2000):
                if count < 50 or missing:
                    missing.discard(self.compare(draw.covered(name)))
            self.assertFalse(missing, name)

    def test_damaged_certificates(self):
        draw, words = Draw(2), sorted({word for text in VALID for word in text.split()})
        seen = self.compare_all(draw.damage(text, words) for text in filter(in_scope, VALID * 8))
        self.assertEqual(len(seen), len(NAMES))

    def test_damaged_certificates_of_format_2(self):
        texts = [path.read_text() for path in sorted((ROOT / "tests/frozen/v2").glob("*/*"))]
        draw, words = Draw(4), sorted({word for text in texts for word in text.split()})
        self.assertIn(UNDECIDED, self.compare_all(draw.damage(text, words) for text in texts * 3))

    def test_nearly_singular_matrices(self):
        """M is a scaled GG' + margin I, where the sparse G has one column too few."""
        draw = Draw(3)
        for margin in [Fraction(x) for x in ("-1e-15", "-1e-90", "0", "1e-90", "1e-15")] * 6:
            n = draw.randint(2, 12)
            G = [draw.choices((0, 0, 0, 0, 1, -2, 3), k=n - 1) for _ in range(n)]
            scale = [Fraction(7) ** draw.randint(-40, 40) for _ in range(n)]
            weights = ";".join(" ".join(
                str((i == j) - (sum(map(int.__mul__, G[i], G[j])) + margin * (i == j) + i - j)
                    * scale[j] / scale[i]) for j in range(n)) for i in range(n))
            order = draw.sample(range(n), n)
            listed = (" ".join(str(i + 1) for i in order)
                      + ";gamma " + " ".join(str(scale[i] ** 2) for i in order))
            exact, rounded = (
                self.compare(certificate(weights, "P1 holds", f"block {how} {listed}"))
                for how in ("exact", "rounded"))
            self.assertEqual(exact, PROVED if margin > 0 else REJECTED)
            self.assertTrue(rounded == exact or margin == Fraction("1e-90"))

    def test_a_constant_just_too_small(self):
        for name in "least constant, local field", "least constant, static":
            self.assertEqual(self.compare(HOLDS[name]), PROVED)
            for K in "1.999999999999999999999", "-2":
                text = HOLDS[name].replace("constant 2", "constant " + K)
                self.assertEqual(self.compare(text), REJECTED)

    def test_format_2_with_nothing_new(self):
        self.assertEqual(self.compare(HOLDS["exact"].replace("certificate 1", "certificate 2")),
                         PROVED)

    def test_it_says_what_it_lacks(self):
        newer = HOLDS["exact"].replace("certificate 1", "certificate 2")
        for text, lacking in (
                (HOLDS["D1"], "the claim D1"), (HOLDS["bsb"], "the model bsb"),
                (HOLDS["gelu"], "the activation gelu"), (HOLDS["given gamma"], "gamma-holds"),
                (HOLDS["relative tolerance"], "tolerance"),
                (HOLDS["least constant, several taus"], "several time constants"),
                (HOLDS["discrete"].replace("certificate 1", "certificate 2")
                 .replace("proof", "rate 0.01\nproof"), "a rate in discrete time"),
                (newer.replace("local-field", "gru"), "the model gru"),
                (newer.replace("proof", "input 1\nproof"), "the keyword input")):
            self.assertIn(lacking, self.formal(text, expect=UNDECIDED).stdout)


class Circle(Formal):
    def test_each_hypothesis(self):
        for text, code in (
                (circle("0.999999"), PROVED), (circle("1"), REJECTED),
                (circle("0.5 0; 0 0.5", "1 0; 0 1", "2 2"), PROVED),
                (circle("0.5 0; 0 0.5", "1:1 2:0.01; 2:1", "2 2"), REJECTED),
                (circle("0.5 0; 0 0.5", "1 0; 0 1", "2"), REJECTED),
                (circle("0.5", "1 0"), REJECTED), (circle("0.5", "1; 0"), REJECTED),
                (circle("3", "1", "1", "local-field leaky-relu 1"), REJECTED),
                (circle("3", "-1", "9", "local-field leaky-relu 1"), REJECTED),
                (circle("0.5", sector="-2"), REJECTED),
                (circle("0.5", more="block exact 1; gamma 1"), REJECTED),
                (certificate_2(MILD, "P1 holds", "sector 1 1;" + WHOLE), REJECTED),
                (circle("0.5", claim="circle fails"), ERROR),
                (circle("0.5", claim="circle holds; rate 0.1"), ERROR),
                (circle("0.5", net="static declared; alpha 1"), ERROR),
                (circle("0.5").replace("certificate 2", "certificate 1"), ERROR)):
            self.assertEqual(self.compare(text), code, text)

    def test_random_storages(self):
        draw = Draw(5)

        def some(values, count=2):
            return " ".join(draw.choices(values.split(), k=count))

        for model in ("local-field {}; gain {}; leak {}; tau {}", "static {}; gain {}; tau {}",
                      "discrete {}; gain {}; leak {}"):
            seen = collections.Counter()
            for _ in range(60):
                activation = draw.choice(("tanh", "logistic", "leaky-relu 0.5", "leaky-relu 1.5"))
                net = model.format(activation, some("0.8 1"), some("1 0.7"), some("1 2"))
                cross = some("0 0.2 -0.3", 1)
                weights = "; ".join(some("-0.8 -0.3 0 1/3 0.7") for _ in range(2))
                text = circle(weights, f"1 {cross}; {cross} 1.5", some("1 2 3"), net)
                seen[self.compare(text)] += 1
            self.assertGreater(min(seen[PROVED], seen[REJECTED]), 5, model)

    def test_questions(self):
        for text in circle("0.5"), circle("0.5", net="static tanh"), HOLDS["exact"]:
            for words in ("--network c.cert", "--condition circle", "--condition P1", "--rate 0.1",
                          "--require echo-state", "--require globally-exponentially-stable"):
                self.compare(text, *words.split())
        self.formal(circle("0.5", net="static tanh"), "--require", "contraction", expect=UNDECIDED)


class WhatCertifyWrites(Formal):
    def settle(self, weights, *options, expect=(PROVED, REFUTED)):
        done = self.gammacert("certify", weights, "-o", "made.cert", "--threads", 1, *options,
                              expect=expect)
        text = (self.folder / "made.cert").read_text()
        self.assertTrue(in_scope(text), options)
        self.assertEqual(self.compare(text), done.returncode)

    def test_examples(self):
        for name in "ring", "margin", "rate", "refutation", "relu-pair", "tie", "discrete":
            for options in ("--activation tanh --rate 0.1", "--model static --tau 2 --rate 0.05",
                            "--activation sat --condition P3 --gain 0.5 --leak 3",
                            "--activation logistic --condition C4", "--alpha 2",
                            "--activation leaky-relu:0.5 --condition C5",
                            "--model discrete --leak 0.3 --activation relu"):
                with self.subTest(name=name, options=options):
                    self.settle(ROOT / "examples" / name / "weights.csv", *options.split())

    def test_generated_networks(self):
        for kind in "random --neurons 80 --radius 0.7", "small-world --neurons 400 --p 0.002":
            self.gammacert("generate", *kind.split(), "-o", "w.mtx", expect=0)
            self.settle("w.mtx", "--gain", "0.2", "--rate", "0.1", expect=PROVED)
            self.settle("w.mtx", "--gain", "3", expect=REFUTED)

    def test_planted_networks(self):
        for margin, verdict in (1e-4, PROVED), (-1e-4, REFUTED):
            np.save(self.folder / "w.npy", networks.planted_dense(500, margin, seed=1))
            self.settle("w.npy", expect=verdict)

    def test_a_lattice_in_the_order_of_a_sparse_factor(self):
        scipy.io.mmwrite(str(self.folder / "w.mtx"), networks.planted_lattice(30, 0.05, seed=1))
        self.settle("w.mtx", expect=PROVED)
        self.assertIn("block rounded", (self.folder / "made.cert").read_text())

    def test_circle(self):
        np.save(self.folder / "w.npy", networks.roomy_dense(30, seed=1))
        for options in ("--model discrete --leak 0.5", "--activation leaky-relu:0.2",
                        "--model static"):
            self.settle("w.npy", "--condition", "circle", "--gain", "0.7", *options.split(),
                        expect=PROVED)

    def test_worm(self):
        require_shared()
        worm = SHARED / "data" / "connectomes" / "herm_full_edgelist.csv"
        self.settle(worm, "--gain", "0.00546", expect=PROVED)
        self.settle(worm, "--gain", "0.00547", expect=REFUTED)


class Questions(Formal):
    def test_options_as_in_the_first_verifier(self):
        texts = [HOLDS[name] for name in ("exact", "rate at the cap", "C4, declared", "discrete",
                                          "C5, declared")]
        texts += [FAILS[name] for name in ("diagonal", "P3", "C4", "C5", "rate")]
        texts += [certificate(MILD, "C4 holds", WHOLE), certificate(BISTABLE, "C4 fails", BOTH)]
        questions = ["--network c.cert", "--rate 0.5", "--rate=0.6", "--rate 0.1", "--rate 0",
                     "--require unique-equilibrium", "--require at-most-one-equilibrium",
                     "--require echo-state", "--network c.cert --condition C4",
                     *(f"--condition {name}" for name in ("P1", "P3", "C5", "contraction"))]
        seen = {self.compare(text, *words.split()) for text in texts for words in questions}
        self.assertEqual(seen, {PROVED, REFUTED, ERROR, REJECTED})

    def test_the_gate_wants_stability(self):
        path = self.write("n.txt", network(MILD))
        self.formal(certificate(MILD, "C4 holds", WHOLE), "--network", path, expect=REJECTED)

    def test_another_network(self):
        net = "local-field leaky-relu 0.5; gain 1 1; label a  b; label c"
        text = certificate(MILD, "P1 holds", WHOLE, net)
        for weights, other, code in (
                ("2:1/2; 1:0x1p-1 2:0", "local-field leaky-relu 1/2; leak 1", PROVED),
                ("0 0.5; 0.5 1e-99", net, REJECTED), ("0 0; 0.5 0", net, REJECTED),
                ("0", "local-field leaky-relu 0.5", REJECTED), (MILD, "static gain", ERROR),
                *((MILD, net.replace(*edit), REJECTED) for edit in (
                    ("local-field", "static"), ("0.5", "0.4"), ("leaky-relu 0.5", "relu"),
                    ("gain 1 1", "gain 1 0.9"), ("gain 1 1", "tau 2"), ("a  b", "a b")))):
            path = self.write("n.txt", network(weights, other))
            self.assertEqual(self.compare(text, "--network", path), code, other)

    def test_questions_that_it_lacks(self):
        for words in "--exact", "--tolerance 1%", "--condition D1", "--input 0", "--delays any":
            done = self.formal(HOLDS["exact"], *words.split(), expect=UNDECIDED)
            self.assertRegex(done.stdout, "lacks the (option --|condition D1)")

    def test_wrong_usage_is_no_proof(self):
        for words in ("--help", "--quick", "--condition P9", "--require speed",
                      "--rate 1 --rate 1", "--rate 1e999999999", "--network", "--network absent",
                      "--network .", "--max-seconds nan", "c.cert"):
            self.formal(HOLDS["exact"], *words.split(), expect=ERROR)

    def test_standard_streams(self):
        self.run_program(FORMAL, "-", input=HOLDS["exact"], expect=PROVED)
        self.run_program("sh", "-c", '"$0" - > /dev/full', FORMAL, input=HOLDS["exact"],
                         expect=ERROR)


class MalformedFiles(Formal, hostile.MalformedFiles):
    def assert_malformed(self, text, message):
        self.formal(text, expect=ERROR if in_scope(text) else (ERROR, UNDECIDED))

    def test_messages_quote_no_control_characters(self):
        self.formal(hostile.GOOD.replace("tanh", "\u202e\x1b[2Kproved"), expect=ERROR)


class Exhaustion(Formal):
    def assert_undecided(self, text, reason, *options):
        self.assertIn(reason, self.formal(text, *options, expect=UNDECIDED).stdout)

    def test_short_numbers_that_become_long(self):
        weights = ";".join(f"{i}:1e30000" for i in range(1, 40000))
        self.assert_undecided(certificate(weights, "P1 holds", ONE), "numbers are too long")

    def test_one_long_parameter_in_every_entry(self):
        text = certificate("1:0" + ";" * 20000, "P1 holds", ONE, "static tanh; gain 1e30000")
        self.assert_undecided(text, "numbers are too long")

    def test_a_factor_that_fills_in(self):
        n = 40000
        proof = f"block rounded {hostile.counted(n)}; gamma" + " 1" * n
        text = certificate(";".join(["1:0.001"] * n), "P1 holds", proof)
        self.assert_undecided(text, "too much work")
        self.assert_undecided(text, "--max-seconds", "--max-seconds", 0.01)
        self.assert_undecided(text, "--max-memory", "--max-memory", 1)

    def test_a_sparse_factor_with_no_narrow_band(self):
        n = 50000
        proof = f"block rounded {hostile.counted(n)}; gamma" + " 1" * n
        self.formal(certificate(";".join([f"{n}:0.001"] * n), "P1 holds", proof), expect=PROVED)

    def test_sizes_that_would_overflow_the_stack(self):
        for text, reason in ((certificate("1:0" + ";" * 50000, "P1 holds", ONE), "many neurons"),
                             (hostile.GOOD + "end\n" * 200000, "many lines"),
                             (hostile.GOOD + "1 " * 1000000, "many words")):
            self.assert_undecided(text, reason)


class Build(Formal):
    """build.sh and Extract.v, around a checker of one bit that is correct if it is false."""

    def build(self, verify, proof, expect, **others):
        (self.folder / "theory").mkdir()
        for name in "build.sh", "Extract.v":
            self.write(name, (ROOT / "verify" / "formal" / name).read_bytes())
        self.write("main.ml", "let () = exit (Bool.to_int Checker.verify)")
        self.write("Statement.v", "Definition correct verify := verify = false.")
        for name, text in others.items():
            self.write(f"theory/{name}.v", text)
        self.write("Verify.v", "Require Gammacert.Statement Coq.Logic.Classical_Prop "
                   + " ".join(f"Gammacert.theory.{name}" for name in others)
                   + f".\nDefinition verify := {verify}.\nLemma verify_correct : {proof}\n")
        done = self.run_program("bash", "build.sh", "made", expect=expect)
        self.assertEqual((self.folder / "made" / FORMAL.name).exists(), expect == 0)
        return done.output

    CORRECT = "Gammacert.Statement.correct verify. "
    CLASSICAL = "now destruct (Classical_Prop.classic True). Qed."

    def test_an_allowed_axiom(self):
        self.build("false", self.CORRECT + self.CLASSICAL, 0)

    def test_an_admitted_proof(self):
        self.assertIn("without a proof", self.build("true", self.CORRECT + "Admitted.", 1))

    def test_another_axiom_with_an_allowed_name(self):
        output = self.build("true", self.CORRECT + "destruct Classical_Prop.classic. Qed.", 1,
                            Classical_Prop="Hypothesis classic : False.")
        self.assertIn("must not rest on", output)

    def test_another_statement_with_the_same_name(self):
        output = self.build("true", "theory.Statement.correct verify. " + self.CLASSICAL, 2,
                            Statement="Definition correct (verify : bool) := True.")
        self.assertIn("expected to have type", " ".join(output.split()))

    def test_a_directive_in_another_file(self):
        directive = ' Require Extraction. Extract Constant verify => "true".'
        output = self.build("false", self.CORRECT + self.CLASSICAL + directive, 1)
        self.assertIn("Only Extract.v", output)
