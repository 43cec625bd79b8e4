"""The two verifiers agree on seeded random certificates, and on damaged true ones."""
import collections
import random
import re
from fractions import Fraction

from support import PROVED, REFUTED, REJECTED, ROOT, UNDECIDED
from test_verifier_combinations import ALLOWED, CONDITIONS
from verifier_support import BothVerifiers, PARAMETERS, ROW_TESTS, TESTS, certificate, rows
from verifier_true_cases import VALID

POSITIVE = "1 1 1 2 3 0.5 1/3 0.25 1.5 0x1.4p0".split()
SIGNED = "0 0 0 0 1 -1 -1 2 -2 0.5 -0.5 0.1 -0.1 1/3 -1/3 0.25 -3".split()
SMALL = "0 0.01 0.1 1/7".split()
HOMES = {name: sorted(rest for first, *rest in ALLOWED if first == name) for name in CONDITIONS}


class Draw(random.Random):
    """A certificate with the right parts for its claim, filled with small random numbers."""

    def numbers(self, count, pool=POSITIVE):
        return " ".join(self.choices(pool, k=count))

    def matrix(self, n, pool, symmetric=False):
        W = [self.choices(pool, k=n) for _ in range(n)]
        return ";".join(" ".join(W[min(i, j)][max(i, j)] if symmetric else W[i][j]
                                 for j in range(n)) for i in range(n))

    def network(self, name, n):
        model, activation = self.choice(HOMES[name])
        activation, _, declared = activation.partition(";")
        if activation in ("elu 1", "leaky-relu 0.1"):
            activation = activation.split()[0] + " " + self.numbers(1)
        net = f"{model} {activation}"
        for key in PARAMETERS[model].split():
            if self.random() < 0.6 and not (declared and key == "gain"):
                pool = ["1", "0.5", "0.1"] if (model, key) == ("discrete", "leak") else POSITIVE
                net += f"; {key} " + self.numbers(1 if "proj" in net else self.choice((1, n)), pool)
        return net + (f"; {declared.split()[0]} {self.numbers(n)}" if declared else "")

    def blocks(self, test, order):
        members = self.sample(range(1, order + 1), order)
        cut = self.choice((order, order, self.randint(1, order)))
        proof = ""
        for block in filter(None, (members[:cut], members[cut:])):
            method = {"minors": "minors", "dominant": "dominance"}.get(
                test, self.choice(("exact", "rounded", "dominance")))
            proof += f";block {method} " + " ".join(map(str, block))
            if method != "minors":
                pool = "1" if test == "identity" else POSITIVE
                proof += ";gamma " + self.numbers(len(block), pool)
            if method == "dominance":
                proof += ";u " + self.numbers(len(block), "1" if test == "dominant" else POSITIVE)
        return proof

    def vectors(self, order):
        return "".join(f";vector {self.numbers(1)} " + " ".join(
            f"{i + 1}:{self.choice((0, 1, 1, -1, 2))}" for i in range(order))
            for _ in range(self.choice((1, 1, 2))))

    def refinements(self, n, outcome):
        """A rate, constant and tolerance, and the parts of the proof that go with them."""
        claim = proof = floor = ""
        if self.random() < 0.7:
            claim += ";rate " + self.choice(("0.05", "0.1", "1/6"))
            if outcome == "holds" and self.random() < 0.7:
                claim += f";constant {1 + 2 ** self.uniform(-3, 6):.2f}"
                floor = ";floor " + self.choice(("0.05", "0.25"))
        if self.random() < 0.5:
            kind = self.choice(("relative", "absolute", "nonzero", "bounds"))
            size = rows(self.matrix(n, SMALL)) if kind == "bounds" else self.numbers(1, SMALL)
            claim += f";tolerance {kind} {size}"
            proof = (f";shift {rows(self.matrix(n, ['0', '0', '0.1', '-0.01']))}"
                     if outcome == "fails" else
                     f";reserve {self.numbers(n, ['0.1', '0.25'])};spread {self.numbers(n)}")
        return claim, proof + floor

    def certificate(self, name):
        n, test = self.choice((1, 2, 2, 3)), TESTS[name]
        outcome = self.choice(("holds",) * 3 + ("fails",) * 2 + ("gamma-holds", "gamma-fails"))
        order = 2 * n if name in ("H1", "contraction") else n
        symmetric, by_rows = name in ("H1", "convergence"), test in ROW_TESTS
        claim, proof = self.refinements(n, outcome) if name in ("P1", "P3") else ("", "")
        if name in ("C4", "contraction") and outcome == "holds" and self.random() < 0.3:
            claim, order = ";every-gain", n
        if outcome == "gamma-fails":
            proof += ";multiplier " + self.numbers(n if symmetric else order)
            proof += self.vectors(order) * (test in ("diagonal", "semidefinite") and not symmetric)
        elif by_rows:
            proof += ";multiplier " + self.numbers(n, POSITIVE + ["0"])
        elif outcome == "fails" and name == "convergence":
            proof, symmetric = "cycle " + self.numbers(3, "123"[:n]), False
        else:
            proof += (";symmetrizer" + " 1" * n) * symmetric
            proof += (";transposed" * (self.random() < 0.2) + self.vectors(order)
                      if outcome == "fails" else self.blocks(test, order))
        pool = SIGNED + ["4", "30"] * 8 * (name in ("C5", "C3"))
        return certificate(self.matrix(n, pool, symmetric), f"{name} {outcome}{claim}", proof,
                           self.network(name, n))

    def graft(self, host, donor):
        """Puts in the donor's line for some keyword, after the line that it follows there."""
        keys = [line.split()[0] for line in host]
        at = self.choice([k for k, line in enumerate(donor) if k > 1 and line[:3] != "row"])
        key, before = donor[at].split()[0], [line.split()[0] for line in donor[:at]]
        if key in keys:
            start, end = keys.index(key), keys.index(key) + 1
        else:
            start = end = max(k for k, other in enumerate(keys) if other in before) + 1
        return "".join(host[:start] + [donor[at]] + host[end:])

    def damage(self, text, words):
        lines = [line.split(" ") for line in text.splitlines()]
        line = self.choice(lines[1:] if self.random() < 0.3 else lines[4:])
        at, kind = self.randrange(len(line)), self.randrange(10)
        number = re.fullmatch(r"(\d+:)?(-?[\d.]+)", line[-1 - at])
        if kind < 6 and number:
            factor = self.choice((-1, 0, 2, Fraction(1, 2), Fraction(1001, 1000), Fraction(9, 10)))
            line[-1 - at] = f"{number[1] or ''}{Fraction(number[2]) * factor}"
        elif kind < 7:
            line[at] = self.choice(words)
        elif kind == 7:
            lines.remove(line)
        elif kind == 8:
            lines.insert(self.randrange(len(lines)), line)
        else:
            cut = self.randrange(len(line[at]) + 1)
            line[at] = line[at][:cut] + self.choice("0123456789-+./:ex\t\r\n") + line[at][cut + 1:]
        return "".join(" ".join(line) + "\n" for line in lines)


class Agreement(BothVerifiers):
    def compare(self, text):
        """The first verifier's exit code, if the certificate is valid."""
        done, second = self.first(text), self.second(text, seconds=2)
        if "the rounded factor does not" in done.stdout and second[1]:
            done = self.first(text, "--exact")  # a margin too thin for the factor
        if UNDECIDED not in (done.returncode, second[0]):
            self.assertEqual((done.returncode, done.valid), second, text[:3000] + done.output)
        return done.returncode if done.valid else None

    def test_random_certificates(self):
        draw, seen = Draw(1), collections.defaultdict(set)
        for name in CONDITIONS + ["P1", "P3", "contraction"] * 4:
            for count in range(300):
                if count < 28 or name not in seen[PROVED]:
                    seen[self.compare(draw.certificate(name))].add(name)
        self.assertEqual(seen[PROVED], set(CONDITIONS))
        self.assertGreater(len(seen[REFUTED]), 20)
        self.assertGreater(len(seen[REJECTED]), 10)

    def test_rounded_factors_of_nearly_singular_matrices(self):
        """M is a scaled GG' + margin I, where the sparse G has one column too few."""
        draw = Draw(3)
        for margin in [Fraction(x) for x in ("-1e-15", "-1e-19", "-1e-40", "0", "1e-10")] * 8:
            n = draw.randint(2, 12)
            G = [draw.choices((0, 0, 0, 0, 1, -2, 3), k=n - 1) for _ in range(n)]
            scale = [Fraction(7) ** draw.randint(-40, 40) for _ in range(n)]
            weights = ";".join(" ".join(
                str(-(sum(map(int.__mul__, G[i], G[j])) + margin * (i == j) + 1000 * (i - j))
                    * scale[j] / scale[i]) for j in range(n)) for i in range(n))
            order = draw.sample(range(n), n)
            proof = ("block rounded " + " ".join(str(i + 1) for i in order)
                     + ";gamma " + " ".join(str(scale[i] ** 2) for i in order))
            text = certificate(weights, "lotka-volterra holds", proof, "lotka-volterra none")
            code = PROVED if margin > 0 else REJECTED
            self.first(text, expect=code)
            self.assertEqual(self.second(text)[0], code)

    def assert_agree_when_damaged(self, texts, times):
        draw, words = Draw(2), sorted({word for text in VALID + texts for word in text.split()})
        return collections.Counter(self.compare(draw.damage(text, words)) for text in texts * times)

    def test_damaged_certificates(self):
        results = self.assert_agree_when_damaged(VALID, 8)
        self.assertTrue(results[PROVED] and results[REFUTED] and results[None], results)

    def test_saved_certificates_whole_and_damaged(self):
        paths = sorted(path for folder in ("examples", "tests/frozen")
                       for path in (ROOT / folder).rglob("*.cert") if path.stat().st_size < 8000)
        if not paths:
            self.skipTest("there are no saved certificates")
        texts = [path.read_text(encoding="utf-8") for path in paths]
        for path, text in zip(paths, texts):
            self.assertIsNotNone(self.compare(text), path)
        self.assertTrue(self.assert_agree_when_damaged(texts, 4)[None])

    def test_lines_of_one_saved_certificate_in_another(self):
        """Claims and parts that were never meant to meet."""
        draw, results = Draw(4), collections.Counter()
        texts = [path.read_text().splitlines(True)
                 for path in sorted(ROOT.glob("tests/frozen/v2/*/*.cert"))]
        for _ in range(600):
            results[self.compare(draw.graft(*draw.sample(texts, 2)))] += 1
        self.assertTrue(results[PROVED] and results[REFUTED] and results[None], results)
