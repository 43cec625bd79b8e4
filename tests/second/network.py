"""Models and activations."""
from fractions import Fraction as Q

from .matrices import Matrix, ONE, ZERO, add, diagonal, entrywise, product
from .reading import (ERROR, FORBIDDEN_IN_LABEL, Lines, MOST_NEURONS, Parts, count, need, number,
                      shaped, use)

PLAIN = ["local-field", "static"]
CONTINUOUS = PLAIN + ["bcop", "bsb"]
LEAKY_MAPS = ["discrete", "discrete-field"]
FIELDS = ["local-field", "delayed-field", "discrete-field"]
LURE = ["lure", "discrete-lure"]
CELLS = ["gru", "lstm"]
BOX = ["sat", "clamp"]
SMOOTH = ["tanh", "logistic", "softsign"]
SIGMOID = SMOOTH + ["arctan"]
MONOTONE = BOX + SIGMOID + ["relu", "monotone", "softplus", "leaky-relu", "elu"]
ODD = ["tanh", "softsign", "arctan", "sat"]
ENCLOSED = SMOOTH + BOX + ["elu", "silu", "relu", "leaky-relu"]
SLOPED = MONOTONE + ["gelu", "silu"]
PARAMETERS = {"local-field": "gain leak tau", "static": "gain tau", "bcop": "gain tau step",
              "bsb": "gain tau step", "discrete": "gain leak", "lotka-volterra": ""}
FURTHER_MODELS = {"discrete-field": "gain leak", "delayed-field": "gain leak tau", "lure": "gain",
                  "discrete-lure": "gain", "gru": "", "lstm": ""}


def slopes(name: str, p: list[Q]) -> tuple[Q, Q]:
    need(name in SLOPED + ["projection", "declared", "none"]
         and len(p) == {"clamp": 2, "leaky-relu": 1, "elu": 1}.get(name, 0)
         and (p[0] < p[1] if name == "clamp" else all(x >= 0 for x in p)), "bad activation", ERROR)
    if name in ("leaky-relu", "elu"):
        return min(p[0], ONE) if name == "leaky-relu" else ZERO, max(p[0], ONE)
    return {"logistic": (ZERO, Q(1, 4)), "gelu": (Q("-0.129"), Q("1.129")),
            "silu": (Q("-0.1"), Q("1.1"))}.get(name, (ZERO, ONE))


class Network:
    def __init__(self, lines: Lines) -> None:
        self.n = n = count(lines.take("neurons", 1, 1)[0], MOST_NEURONS)
        self.model = model = lines.take("model", 1, 1)[0]
        self.phi, *words = lines.take("activation", 1)
        self.p = [number(word) for word in words]
        low, high = slopes(self.phi, self.p)
        self.given = given = lines.numbers("gain leak tau step alpha beta")
        labels = []
        while lines.at("label"):
            labels.append(lines.left.pop()[5:].strip(" \t\r"))
        self.weights = lines.matrix(lines.take("weights"), n, n)
        self.read_parts(lines)
        self.discrete = model in LEAKY_MAPS + CELLS + ["discrete-lure"]

        need(len(labels) in (0, n) and all(1 <= len(text.encode()) <= 1000 for text in labels)
             and not FORBIDDEN_IN_LABEL.search("".join(labels)), "bad labels", ERROR)
        need(model in PARAMETERS and (self.phi == "none") == (model == "lotka-volterra")
             or model in FURTHER_MODELS and self.phi in (["tanh"] if model in CELLS else SLOPED),
             "bad model", ERROR)
        allowed = set((PARAMETERS | FURTHER_MODELS)[model].split())
        if self.phi == "declared":
            need(model != "discrete" and given.keys() & {"alpha", "beta"}, "bad declared", ERROR)
            allowed = allowed - {"gain"} | {"alpha", "beta"}
        for key, values in given.items():
            need(key in allowed and len(values) in (1, n) and min(values) > 0, f"bad {key}", ERROR)
        self.k, self.a, self.c, self.s, self.alpha, self.beta = (
            given.get(key, [ONE]) * (n // len(given.get(key, [ONE])))
            for key in ("gain", "leak", "tau", "step", "alpha", "beta"))
        need(not self.discrete or max(self.a) <= 1, "a discrete leak is at most 1", ERROR)
        need(self.phi != "projection" or all(min(x) == max(x) for x in (self.k, self.a, self.c)),
             "a projection needs one gain, leak and tau", ERROR)
        self.low, self.high = [low * k for k in self.k], [high * k for k in self.k]

    def read_parts(self, lines: Lines) -> None:
        n, model = self.n, self.model
        found = lines.parts("delayed:matrix A:shaped B:shaped C:shaped gates:shaped bias", n)
        self.states = S = found["A"][1] if "A" in found else 2 * n if model == "lstm" else n
        self.inputs = n * {"gru": 3, "lstm": 4}.get(model, 1)
        self.feedthrough = model in LURE and any(self.weights)
        shapes = ({"A": (S, S), "B": (S, n), "C": (n, S)} if model in LURE
                  else {"gates": (self.inputs - n, n)} if model in CELLS else {})
        self.parts: Parts = {key: shaped(found, key, *shapes[key], ERROR) for key in shapes}
        if key := {"delayed-field": "delayed", "gru": "bias"}.get(model):
            self.parts[key] = use(found, key, ERROR)
            need(len(self.parts[key]) == n, f"{key} has the wrong length", ERROR)
        need(not found, "the network has a part that its model lacks", ERROR)

    def effective(self, weights: Matrix) -> Matrix:
        sign = {"bcop": -1, "bsb": 1}.get(self.model, 0)
        if not sign:
            return weights
        return add(diagonal([ONE] * self.n), entrywise(weights, lambda i, j, x: sign*self.s[i]*x))

    def undelayed(self) -> Matrix:
        """The effective matrix, with every delay 0."""
        W = self.effective(self.weights)
        return add(W, self.parts["delayed"]) if "delayed" in self.parts else W

    def lure(self) -> tuple[Matrix, Matrix, Matrix, Matrix]:
        """A, B, C and D of x' or x+ = Ax + Bf, with f = g(Cx + Df)."""
        if self.model in LURE:
            return self.parts["A"], self.parts["B"], self.parts["C"], self.weights
        A = diagonal(self.discrete - a / c for a, c in zip(self.a, self.c))
        B = diagonal(self.a if self.discrete else [1 / c for c in self.c])
        W, D = self.undelayed(), diagonal([ZERO] * self.n)
        if self.model in FIELDS:
            return A, product(B, W), diagonal([ONE] * self.n), D
        return A, B, W, D
