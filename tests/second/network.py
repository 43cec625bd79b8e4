"""Models and activations."""
from fractions import Fraction as Q

from .matrices import Matrix, ONE, ZERO, add, diagonal, entrywise
from .reading import ERROR, FORBIDDEN_IN_LABEL, Lines, count, need, number

PLAIN = ["local-field", "static"]
CONTINUOUS = PLAIN + ["bcop", "bsb"]
BOX = ["sat", "clamp"]
SIGMOID = ["tanh", "logistic", "softsign", "arctan"]
MONOTONE = BOX + SIGMOID + ["relu", "monotone", "softplus", "leaky-relu", "elu"]
PARAMETERS = {"local-field": "gain leak tau", "static": "gain tau", "bcop": "gain tau step",
              "bsb": "gain tau step", "discrete": "gain leak", "lotka-volterra": ""}


def slopes(name: str, p: list[Q]) -> tuple[Q, Q]:
    need(name in MONOTONE + ["gelu", "silu", "projection", "declared", "none"]
         and len(p) == {"clamp": 2, "leaky-relu": 1, "elu": 1}.get(name, 0)
         and (p[0] < p[1] if name == "clamp" else all(x >= 0 for x in p)), "bad activation", ERROR)
    if name in ("leaky-relu", "elu"):
        return min(p[0], ONE) if name == "leaky-relu" else ZERO, max(p[0], ONE)
    return {"logistic": (ZERO, Q(1, 4)), "gelu": (Q("-0.129"), Q("1.129")),
            "silu": (Q("-0.1"), Q("1.1"))}.get(name, (ZERO, ONE))


class Network:
    def __init__(self, lines: Lines) -> None:
        self.n = n = count(lines.take("neurons", 1, 1)[0], 10_000_000)
        self.model = model = lines.take("model", 1, 1)[0]
        self.phi, *words = lines.take("activation", 1)
        low, high = slopes(self.phi, [number(word) for word in words])
        self.given = given = lines.numbers("gain leak tau step alpha beta")
        labels = []
        while lines.at("label"):
            labels.append(lines.left.pop()[5:].strip(" \t\r"))
        self.weights = lines.matrix(lines.take("weights"), n)

        need(len(labels) in (0, n) and all(1 <= len(text.encode()) <= 1000 for text in labels)
             and not FORBIDDEN_IN_LABEL.search("".join(labels)), "bad labels", ERROR)
        need(model in PARAMETERS and (self.phi == "none") == (model == "lotka-volterra"),
             "bad model", ERROR)
        allowed = set(PARAMETERS[model].split())
        if self.phi == "declared":
            need(model != "discrete" and given.keys() & {"alpha", "beta"}, "bad declared", ERROR)
            allowed = allowed - {"gain"} | {"alpha", "beta"}
        for key, values in given.items():
            need(key in allowed and len(values) in (1, n) and min(values) > 0, f"bad {key}", ERROR)
        k, self.a, self.c, self.s, self.alpha, self.beta = (
            given.get(key, [ONE]) * (n // len(given.get(key, [ONE])))
            for key in ("gain", "leak", "tau", "step", "alpha", "beta"))
        need(model != "discrete" or max(self.a) <= 1, "a discrete leak is at most 1", ERROR)
        need(self.phi != "projection" or all(min(x) == max(x) for x in (k, self.a, self.c)),
             "a projection needs one gain, leak and tau", ERROR)
        self.low, self.high = [low * x for x in k], [high * x for x in k]

    def effective(self, weights: Matrix) -> Matrix:
        sign = {"bcop": -1, "bsb": 1}.get(self.model, 0)
        if not sign:
            return weights
        return add(diagonal([ONE] * self.n), entrywise(weights, lambda i, j, x: sign*self.s[i]*x))
