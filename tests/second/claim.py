"""A claim, and whether it may be made."""
from fractions import Fraction as Q

from .conditions import DELAY_TESTS, TESTS, applies
from .matrices import Matrix, ZERO, absolute, entrywise
from .network import (BOX, CELLS, CONTINUOUS, ENCLOSED, FURTHER_MODELS, LEAKY_MAPS, LURE, MONOTONE,
                      Network, ODD, PLAIN, SLOPED, SMOOTH)
from .reading import ERROR, Lines, need, number

FULL_TESTS = ("circle", "popov", "zames-falb", "repeated", "relu-cone")
NARROWABLE = ("P1", "P3", "C4", "C5", "contraction", "circle", "popov")
CLASSES = ("any", "per-neuron", "common")  # each contains the later ones


def full_test_applies(name: str, net: Network, outcome: str, q: list[Q]) -> bool:
    if net.model not in CONTINUOUS + LEAKY_MAPS + LURE or outcome == "fails":
        return False
    if name == "circle":
        return net.phi in SLOPED
    through_0 = (net.phi in ODD + ["relu", "leaky-relu", "elu"]
                 or net.phi == "clamp" and net.p[0] <= 0 <= net.p[1])
    at_0 = bool(q) and not any(q)
    return outcome == "holds" and {
        "popov": not net.discrete and net.phi in SLOPED and not net.feedthrough,
        "zames-falb": net.discrete and net.phi in MONOTONE and not net.feedthrough,
        "repeated": through_0 and min(net.k) == max(net.k) and at_0,
        "relu-cone": net.phi == "relu" and at_0}[name]


class Claim:
    def __init__(self, lines: Lines, net: Network) -> None:
        self.name, self.outcome = lines.take("claim", 2, 2)
        self.holds = self.outcome.endswith("holds")
        self.every_gain = lines.at("every-gain") and not lines.take("every-gain", 0, 0)
        given = lines.numbers("rate constant", 1)
        self.E = read_tolerance(lines, net) if lines.at("tolerance") else None
        given |= lines.numbers("input")
        self.delays = lines.take("delays", 1, 1)[0] if lines.at("delays") else None
        self.given = given = given | lines.numbers("delay-slope", 1) | lines.numbers("lower upper")
        self.rate, self.slope = (given.get(key, [ZERO])[0] for key in ("rate", "delay-slope"))
        self.constant = given["constant"][0] if "constant" in given else None
        self.input, self.lower, self.upper = (
            given.get(key, []) for key in ("input", "lower", "upper"))
        self.refined = "rate" in given or self.E is not None
        need(self.applies(net), "the condition does not apply", ERROR)
        self.validate_outcome()
        self.validate_quantities(net)
        self.validate_delays(net)
        self.validate_input(net)

    def needs_version_2(self, net: Network) -> bool:
        return bool(net.model in FURTHER_MODELS or self.name not in TESTS or self.input
                    or self.refined and self.name == "contraction")

    def applies(self, net: Network) -> bool:
        name, judged = self.name, net.phi in SLOPED and not net.feedthrough
        if name in DELAY_TESTS:
            return net.model == "delayed-field" and net.phi in MONOTONE
        if name == "stability":
            return (judged and self.outcome == "fails"
                    and bool(net.model not in CELLS or self.input))
        if name == "equilibria":
            return judged and self.outcome == "holds" and net.phi in ENCLOSED and bool(self.input)
        if name in FULL_TESTS:
            return full_test_applies(name, net, self.outcome, self.input)
        if name == "C5" and self.lower and net.phi in SMOOTH:
            return net.model in PLAIN and min(self.lower) > 0
        return name in TESTS and applies(name, net)

    def validate_outcome(self) -> None:
        name, outcome = self.name, self.outcome
        need(outcome in ("holds", "fails", "gamma-holds", "gamma-fails"), "bad outcome", ERROR)
        need(not outcome.startswith("gamma") or self.E is None and name not in ("C1", "H")
             and TESTS.get(name) != "identity", "no claim about one multiplier here", ERROR)
        need(outcome != "gamma-fails" or name not in ("P2", "P4"), "no gamma-fails here", ERROR)

    def validate_quantities(self, net: Network) -> None:
        stepping = self.name == "contraction" and net.discrete
        need(not self.refined or self.name in ("P1", "P3") or stepping,
             "no rate or tolerance here", ERROR)
        cap = min(a / c for a, c in zip(net.a, net.c)) / (1 if stepping else 2)
        need("rate" not in self.given or 0 < self.rate <= cap, "the rate is out of range", ERROR)
        need(self.constant is None or self.rate and self.holds, "no constant here", ERROR)
        need(not self.every_gain or self.outcome == "holds" and not self.refined
             and self.name in ("P1", "P3", "C4", "contraction", *DELAY_TESTS),
             "no every-gain here", ERROR)

    def validate_delays(self, net: Network) -> None:
        widest = list(DELAY_TESTS).index(self.name) if self.name in DELAY_TESTS else 0
        need(self.delays in (CLASSES[widest:] if net.model == "delayed-field" else [None]),
             "bad delays", ERROR)
        need(("delay-slope" in self.given) == (self.delays in CLASSES[1:]) and 0 <= self.slope < 1,
             "bad delay-slope", ERROR)

    def validate_input(self, net: Network) -> None:
        if self.input:
            need(self.name in ("stability", "equilibria", "repeated", "relu-cone", *NARROWABLE)
                 and self.outcome in ("holds", "fails") and len(self.input) in (1, net.inputs)
                 and not (self.delays or self.refined or self.every_gain), "no input here", ERROR)
            self.input = self.input * (net.inputs // len(self.input))
        if self.lower or self.upper:
            need(self.input and self.name in NARROWABLE and net.phi in SMOOTH + BOX
                 and not net.feedthrough and len(self.lower) == len(self.upper) == net.n
                 and all(0 <= least <= most <= own and most > 0 for least, most, own
                         in zip(self.lower, self.upper, net.high)), "bad slope bounds", ERROR)


def read_tolerance(lines: Lines, net: Network) -> Matrix:
    kind, word = lines.take("tolerance", 2, 2)
    if kind == "bounds":
        E = lines.matrix([word], net.n, net.n)
        need(E == absolute(E), "a bound is negative", ERROR)
        return E
    x = number(word)
    need(x >= 0 and kind in ("relative", "absolute", "nonzero"), "bad tolerance", ERROR)
    if kind == "absolute":
        return [dict.fromkeys(range(net.n if x else 0), x)] * net.n
    return entrywise(net.weights, lambda i, j, w: x * abs(w) if kind == "relative" else x)
