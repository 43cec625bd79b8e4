"""A claim, and whether it may be made."""
from .conditions import TESTS, applies
from .matrices import Matrix, ZERO, absolute, entrywise
from .network import Network
from .reading import ERROR, Lines, need, number


class Claim:
    def __init__(self, lines: Lines, net: Network) -> None:
        self.name, self.outcome = name, outcome = lines.take("claim", 2, 2)
        self.every_gain = lines.at("every-gain") and not lines.take("every-gain", 0, 0)
        given = lines.numbers("rate constant", 1)
        self.rate = given.get("rate", [ZERO])[0]
        self.constant = given["constant"][0] if "constant" in given else None
        self.E = read_tolerance(lines, net) if lines.at("tolerance") else None
        self.refined = "rate" in given or self.E is not None
        need(name in TESTS and applies(name, net), "the condition does not apply", ERROR)
        need(outcome in ("holds", "fails", "gamma-holds", "gamma-fails"), "bad outcome", ERROR)
        need(not self.refined or name in ("P1", "P3"), "no rate or tolerance here", ERROR)
        need("rate" not in given or 0 < 2 * self.rate <= min(a / c for a, c in zip(net.a, net.c)),
             "the rate is out of range", ERROR)
        need(self.constant is None or self.rate and outcome.endswith("holds"),
             "no constant here", ERROR)
        need(not self.every_gain or outcome == "holds" and not self.refined
             and name in ("P1", "P3", "C4", "contraction"), "no every-gain here", ERROR)
        need(not outcome.startswith("gamma") or self.E is None and name not in ("C1", "H")
             and TESTS[name] != "identity", "no claim about one multiplier here", ERROR)
        need(outcome != "gamma-fails" or name not in ("P2", "P4"), "no gamma-fails here", ERROR)


def read_tolerance(lines: Lines, net: Network) -> Matrix:
    kind, word = lines.take("tolerance", 2, 2)
    if kind == "bounds":
        E = lines.matrix([word], net.n)
        need(E == absolute(E), "a bound is negative", ERROR)
        return E
    x = number(word)
    need(x >= 0 and kind in ("relative", "absolute", "nonzero"), "bad tolerance", ERROR)
    if kind == "absolute":
        return [dict.fromkeys(range(net.n if x else 0), x)] * net.n
    return entrywise(net.weights, lambda i, j, w: x * abs(w) if kind == "relative" else x)
