"""The verifier's enclosures of each activation and of its slopes, against mpmath."""
from fractions import Fraction
import random
import unittest

from support import BUILD, Case

try:
    import mpmath as mp
except ImportError:
    mp = None

ACTIVATIONS = [("tanh", 0, 0), ("logistic", 0, 0), ("softsign", 0, 0), ("silu", 0, 0),
               ("relu", 0, 0), ("sat", 0, 0), ("leaky-relu", "0.1", 0), ("leaky-relu", 3, 0),
               ("elu", "1/3", 0), ("elu", 2, 0), ("clamp", "-0.3", "2.5"), ("clamp", 1, 2)]


def setUpModule():
    if not mp:
        raise unittest.SkipTest("mpmath is absent")
    mp.mp.prec = 1500


def real(x):
    x = Fraction(x)
    return mp.mpf(x.numerator) / x.denominator


def logistic(s):
    return (1 + mp.tanh(s / 2)) / 2


def phi(name, a, b):
    return {"tanh": mp.tanh, "logistic": logistic, "softsign": lambda s: s / (1 + abs(s)),
            "silu": lambda s: s * logistic(s), "relu": lambda s: max(s, 0),
            "sat": lambda s: min(max(s, -1), 1), "clamp": lambda s: min(max(s, real(a)), real(b)),
            "leaky-relu": lambda s: s if s >= 0 else real(a) * s,
            "elu": lambda s: s if s >= 0 else real(a) * mp.expm1(s)}[name]


class Enclosures(Case):
    def enclose(self, cases):
        text = "".join(f"{name} {bits} {gain} {low} {high} {a} {b}\n"
                       for (name, a, b), bits, gain, low, high in cases)
        lines = self.run_program(BUILD / "tests/enclose", input=text, expect=0).stdout.splitlines()
        self.assertEqual(len(lines), len(cases))
        return [[real(word) for word in line.split()] for line in lines]

    def assert_encloses(self, low, high, samples, slack, case):
        """The samples reach the true extremes, so the ends must also be within `slack` of them."""
        noise = mp.ldexp(max(map(abs, samples)) + 1, -1100)
        self.assertTrue(min(samples) - slack <= low <= min(samples) + noise, case)
        self.assertTrue(max(samples) - noise <= high <= max(samples) + slack, case)

    def test_random_intervals(self):
        rng = random.Random(1)
        turns = [mp.mpf(0), -1 - mp.lambertw(1 / mp.e).real]
        turns += [sign * mp.findroot(lambda s: s * mp.tanh(s / 2) - 2, 2.4) for sign in (-1, 1)]
        cases = []
        for activation in ACTIVATIONS * 25:
            gain = Fraction(rng.choice(["1", "1", "0.3", "7/3"]))
            middle = rng.choice([0, 1, -1, "-1.27846", "2.39936", "-2.39936", rng.gauss(0, 3),
                                 rng.gauss(0, 40), rng.gauss(0, 1e-9)])
            ends = [Fraction(middle) / gain + sign * Fraction(rng.randint(1, 99), 10**digits)
                    for sign in (-1, 1) for digits in [rng.choice([1, 2, 5, 20])]]
            cases.append((activation, rng.choice([24, 64, 200]), gain, *ends))
        for case, ends in zip(cases, self.enclose(cases)):
            activation, bits, *numbers = case
            (gain, low, high), f, step = map(real, numbers), phi(*activation), mp.ldexp(1, -300)
            low, high = gain * low, gain * high
            inner = turns + [real(kink) for kink in (-1, 1, *activation[1:])]
            points = [low, high] + [s for s in inner if low < s < high]
            slopes = [gain * (f(s + h) - f(s)) / h
                      for s in points for h in (step, -step) if low <= s + h <= high]
            slack = mp.ldexp(64 + 64 * abs(low), -bits)
            if activation[0] == "silu":
                slack += min(3 * (high - low), 1e-3)
            self.assert_encloses(*ends[:2], [f(s) for s in points], slack, case)
            self.assertTrue(ends[2] - 8 * step <= min(slopes), case)
            self.assertTrue(max(slopes) <= ends[3] + 8 * step, case)
            if all(abs(s - end) > slack for s in inner for end in (low, high)):
                self.assertLess(ends[3] - ends[2], max(slopes) - min(slopes) + 2 * slack, case)

    def test_tiny_and_huge_arguments_keep_their_precision(self):
        cases = [(activation, 64, 1, sign + y, sign + y) for activation in ACTIVATIONS
                 for y in ("0", "1e-100", "255.9", "256", "1e9", "1e100") for sign in "+-"]
        for case, ends in zip(cases, self.enclose(cases)):
            value = phi(*case[0])(real(case[3]))
            self.assert_encloses(*ends[:2], [value], mp.ldexp(abs(value), -58)
                                 + (abs(real(case[3])) > 1) * mp.ldexp(1, -240), case)
