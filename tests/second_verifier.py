"""A second verifier, written from docs/certificate-format.md and sharing no code with the first.

    python3 tests/second_verifier.py CERT [SECONDS]

It gives up after SECONDS of processor time, 60 by default.
Exit: 0 proved, 1 refuted, 2 error, 3 undecided, 4 rejected. From Python, call verify(data).
Everything is a Fraction, and a matrix is a list of rows {column: nonzero entry}.
"""
import itertools
import math
import re
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction as Q
from typing import Any

Row = dict[int, Q]
Matrix = list[Row]
Parts = dict[str, Any]
PROVED, REFUTED, ERROR, UNDECIDED, REJECTED = range(5)
ZERO, ONE = Q(0), Q(1)


class Stop(Exception):
    """Ends the check with an exit code and a reason."""


def need(holds: object, reason: str, code: int = REJECTED) -> None:
    if not holds:
        raise Stop(code, reason)


# ---- Reading ----

DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:e([+-]?[0-9]+))?")
HEX = re.compile(r"([+-]?)0x(?=\.?[0-9a-f])([0-9a-f]*)\.?([0-9a-f]*)(?:p([+-]?[0-9]+))?")
FORBIDDEN_IN_LABEL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def term(text: str) -> Q:
    for pattern, base, radix, limit in (DECIMAL, 10, 10, 30000), (HEX, 16, 2, 120000):
        found = pattern.match(text)
        if found and found.end() == len(text) and abs(int(found[4] or 0)) <= limit:
            sign, whole, part, exponent = found.groups("0")
            return Q(int(sign + whole + part, base), base ** len(part)) * Q(radix) ** int(exponent)
    raise Stop(ERROR, "a number is malformed")


def number(word: str) -> Q:
    need(len(word) <= 20000 and word.isascii(), "a number is malformed", ERROR)
    top, slash, bottom = word.lower().partition("/")
    divisor = term(bottom) if slash else ONE
    need(divisor, "a number is divided by 0", ERROR)
    return term(top) / divisor


def count(word: str, most: int) -> int:
    need(re.fullmatch("[0-9]{1,20000}", word) and 1 <= int(word) <= most, "bad index", ERROR)
    return int(word)


def pairs(words: list[str], order: int) -> Row:
    split = [word.partition(":") for word in words]
    row = [(count(index, order) - 1, number(value)) for index, _, value in split]
    need(all(a[0] < b[0] for a, b in itertools.pairwise(row)), "indices must ascend", ERROR)
    return {j: x for j, x in row if x}


class Lines:
    def __init__(self, data: bytes) -> None:
        text = data.decode("utf-8", "surrogateescape")
        need(not re.search("[\ud800-\udfff]", text), "the file is not UTF-8", ERROR)
        need(text.endswith("\n"), "the last line is cut short", ERROR)
        self.left = [line.strip(" \t\r") for line in reversed(text[:-1].split("\n"))]

    def take(self, keyword: str, least: int = 0, most: float = math.inf) -> list[str]:
        """The words after the keyword on the next line, which must start with it."""
        need(self.at(keyword), f"expected {keyword}", ERROR)
        words = re.split("[ \t\r]+", self.left.pop())[1:]
        need(least <= len(words) <= most, f"{keyword} has the wrong number of words", ERROR)
        return words

    def at(self, keyword: str) -> bool:
        return bool(self.left and re.match(keyword + "([ \t\r]|$)", self.left[-1]))

    def numbers(self, keywords: str, most: float = math.inf) -> dict[str, list[Q]]:
        """Optional lines of numbers, in this order."""
        return {key: [number(word) for word in self.take(key, 1, most)]
                for key in keywords.split() if self.at(key)}

    def matrix(self, layout: list[str], n: int) -> Matrix:
        need(layout in (["dense"], ["sparse"]), "expected dense or sparse", ERROR)
        if layout == ["sparse"]:
            return [pairs(self.take("row"), n) for _ in range(n)]
        return [{j: x for j, x in enumerate(map(number, self.take("row", n, n))) if x}
                for _ in range(n)]


# ---- The network ----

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


# ---- Matrices ----

def entrywise(B: Matrix, f: Callable[[int, int, Q], Q]) -> Matrix:
    """Applies f(i, j, entry) to the nonzero entries."""
    return [{j: y for j, x in row.items() if (y := f(i, j, x))} for i, row in enumerate(B)]


def diagonal(values: Iterable[Q]) -> Matrix:
    return [{i: x} if x else {} for i, x in enumerate(values)]


def add(A: Matrix, B: Matrix) -> Matrix:
    return [{j: x for j in a.keys() | b.keys() if (x := a.get(j, ZERO) + b.get(j, ZERO))}
            for a, b in zip(A, B)]


def minus(B: Matrix) -> Matrix:
    return entrywise(B, lambda i, j, x: -x)


def absolute(B: Matrix) -> Matrix:
    return entrywise(B, lambda i, j, x: abs(x))


def transpose(B: Matrix) -> Matrix:
    T: Matrix = [{} for _ in B]
    for i, row in enumerate(B):
        for j, x in row.items():
            T[j][i] = x
    return T


def times(B: Matrix, v: Sequence[Q]) -> list[Q]:
    return [sum((x * v[j] for j, x in row.items()), ZERO) for row in B]


def two_by_two(A: Matrix, B: Matrix, C: Matrix, D: Matrix) -> Matrix:
    return [left | {j + len(A): x for j, x in right.items()} for left, right in zip(A + C, B + D)]


def principal(B: Matrix, members: Sequence[int]) -> Matrix:
    place = {i: at for at, i in enumerate(members)}
    return [{place[j]: x for j, x in B[i].items() if j in place} for i in members]


def form(B: Matrix, gamma: list[Q]) -> Matrix:
    """M = (Gamma B + B' Gamma)/2."""
    half = entrywise(B, lambda i, j, x: gamma[i] * x / 2)
    return add(half, transpose(half))


def definite(M: Matrix, strict: bool) -> bool:
    """Symmetric elimination on the upper triangle. A zero pivot needs a zero row."""
    U = [{j: x for j, x in row.items() if j >= i} for i, row in enumerate(M)]
    for k, row in enumerate(U):
        pivot = row.pop(k, ZERO)
        if pivot < 0 or pivot == 0 and (strict or any(row.values())):
            return False
        for i, x in row.items():
            factor = x / pivot if x else ZERO
            U[i] |= {j: U[i].get(j, ZERO) - factor * y for j, y in row.items() if j >= i}
    return True


def dominant(M: Matrix, u: list[Q], strict: bool = True) -> bool:
    slack = times(entrywise(M, lambda i, j, x: x if i == j else -abs(x)), u)
    return min(slack) > 0 if strict else min(slack) >= 0


def minors_nonzero(B: list[list[Q]]) -> bool:
    """The minors without the first row, and the first pivot times those of its complement."""
    if not B:
        return True
    top, *rest = B
    return top[0] != 0 and minors_nonzero([row[1:] for row in rest]) and minors_nonzero(
        [[x - row[0] * y / top[0] for x, y in zip(row[1:], top[1:])] for row in rest])


# ---- Conditions ----

TESTS = {name: test for test, names in {
    "diagonal": "P1 P2 P3 P4 D D4 C4 C5 H1 contraction lotka-volterra",
    "identity": "C2 C3 theorem-5 li-chen li-chen-corollary H4", "rows": "D1 D2 D6 D7 D8",
    "dominant": "D3", "semidefinite": "D5", "weak rows": "E1 E2 E3", "rows and columns": "H2",
    "minors": "C1 H convergence", "M-matrix": "H3"}.items() for name in names.split()}
ROW_TESTS = ("rows", "weak rows", "rows and columns", "M-matrix")
SYMMETRIC = ("H1", "convergence")
ARROWS = [arrow for chain in (
    "P1 P2 P3 P4 D D4 P1 C4", "P1 H C1 H", "D1 D2 D6 D1 P1", "D1 E1", "D7 D1", "D7 E2", "D8 D1",
    "D3 P1", "D5 P1", "li-chen-corollary li-chen P1", "li-chen C2", "theorem-5 C2 C4", "C3 C5",
    "H1 convergence H", "H2 H", "H3 H", "H4 H") for arrow in itertools.pairwise(chain.split())]


def implies(first: str, last: str) -> bool:
    reached = {first}
    while further := {b for a, b in ARROWS if a in reached} - reached:
        reached |= further
    return last in reached


def applies(name: str, net: Network) -> bool:
    model, phi = net.model, net.phi
    if name == "contraction":
        return (model == "discrete" and phi in MONOTONE
                or model in PLAIN + ["discrete"] and phi in ("gelu", "silu"))
    if name == "lotka-volterra":
        return model == name
    if name in ("C5", "C3"):
        return model in PLAIN and (net.low[0] > 0 or "beta" in net.given)
    if name in ("E1", "E2", "E3"):
        return model in PLAIN and phi in SIGMOID
    if name in ("C4", "C2"):
        fits = phi in MONOTONE or "alpha" in net.given or (name, phi) == ("C2", "projection")
    elif name in ("C1", "H", "H1", "H2", "H3", "H4", "convergence"):
        fits = phi in BOX
    else:
        fits = phi in {"P3": BOX + ["relu"], "P4": BOX + ["relu"],
                       "theorem-5": ["projection"]}.get(name, MONOTONE)
    return model in CONTINUOUS and fits


def contraction_matrix(net: Network, W: Matrix) -> Matrix:
    low, high, one = net.low, net.high, diagonal([ONE] * net.n)
    if net.model == "discrete":
        a = net.a if net.phi in MONOTONE else [ONE] * net.n
        corner = add(diagonal((2 - x) / L for x, L in zip(a, high)),
                     entrywise(W, lambda i, j, w: w * a[j]))
        return two_by_two(one, diagonal([Q(-2)] * net.n), minus(W), corner)
    if net.model == "local-field":
        return two_by_two(add(diagonal(net.a), entrywise(W, lambda i, j, w: -w * low[j])),
                          minus(W), diagonal(x - L for x, L in zip(low, high)), one)
    return two_by_two(add(one, entrywise(W, lambda i, j, w: -low[i] * w)), minus(one),
                      entrywise(W, lambda i, j, w: (low[i] - high[i]) * w), one)


def build(name: str, net: Network, W: Matrix, rate: Q) -> Matrix:
    """The matrix B of a condition."""
    N, declared = range(net.n), net.phi == "declared"
    if name == "contraction":
        return contraction_matrix(net, W)
    if name in ("D5", "lotka-volterra"):
        return minus(W)
    if name in ("C5", "C3"):
        return add(W, diagonal(-net.a[i] * (net.beta[i] if declared else 1/net.low[i]) for i in N))
    d = [net.a[i] * net.alpha[i] if declared else (net.a[i] - rate * net.c[i]) / net.high[i]
         for i in N]
    B = add(diagonal([min(d)] * net.n if name == "li-chen-corollary" else d), minus(W))
    if name == "H1":
        return two_by_two(B, [{} for _ in N], [{} for _ in N], add(diagonal(d), W))
    if name in ("H3", "H4"):
        return minus(B) if B[0].get(0, ZERO) < 0 else B
    if TESTS[name] not in ROW_TESTS:
        return B
    P = entrywise(W, lambda i, j, w: abs(w) * (i != j))
    w = [W[i].get(i, ZERO) for i in N]
    if name in ("D1", "D6", "D2", "E1", "H2"):
        return add(diagonal(abs(d[i] - w[i]) if name == "H2" else d[i] - w[i] for i in N),
                   minus(transpose(P) if name in ("D2", "E1") else P))
    own, share = [1 - max(w[i], ZERO) / d[i] for i in N], ONE
    if name in ("D8", "E3"):
        column = transpose(entrywise(P, lambda i, j, p: p / d[j if name == "D8" else i]))
        own, share = [own[i] - sum(column[i].values(), ZERO) / 2 for i in N], Q(1, 2)
    return add(diagonal(own), entrywise(P, lambda i, j, p: -share * p / d[j]))


# ---- Claims ----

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


# ---- Proofs. Each check removes the parts that it uses, and none may be left. ----

def read_via(lines: Lines, claim: Claim, net: Network) -> str:
    """The condition whose test the proof carries out."""
    if not lines.at("via"):
        return claim.name
    via, goal = lines.take("via", 1, 1)[0], "H" if claim.name == "convergence" else claim.name
    need(via in TESTS and applies(via, net) and via not in SYMMETRIC
         and not claim.refined and not claim.every_gain
         and {"holds": implies(via, goal), "fails": implies(claim.name, via),
              "gamma-holds": implies(via, goal) and claim.name in ("P2", "P4", "convergence"),
              "gamma-fails": False}[claim.outcome], "the claim cannot go this way", ERROR)
    return via


def read_parts(lines: Lines, n: int, order: int) -> Parts:
    parts: Parts = lines.numbers("symmetrizer multiplier reserve spread floor")
    if lines.at("cycle"):
        parts["cycle"] = [count(word, n) - 1 for word in lines.take("cycle", 1)]
    if lines.at("shift"):
        parts["shift"] = lines.matrix(lines.take("shift"), n)
    while lines.at("block"):
        method, *words = lines.take("block", 2)
        need(method in ("exact", "rounded", "dominance", "minors"), "unknown method", ERROR)
        members = [count(word, order) - 1 for word in words]
        parts.setdefault("block", []).append((method, members, lines.numbers("gamma u")))
    if lines.at("transposed"):
        parts["transposed"] = not lines.take("transposed", 0, 0)
    while lines.at("vector"):
        weight, *words = lines.take("vector", 1)
        parts.setdefault("vector", []).append((number(weight), pairs(words, order)))
    return parts


def use(parts: Parts, key: str) -> Any:
    need(key in parts, f"the proof has no {key}")
    return parts.pop(key)


def positive(parts: Parts, key: str, length: int) -> list[Q]:
    values: list[Q] = use(parts, key)
    need(len(values) == length and min(values) > 0, f"{key} needs {length} positive numbers")
    return values


def symmetric(W: Matrix, gamma: list[Q]) -> bool:
    product = entrywise(W, lambda i, j, w: gamma[i] * w)
    return product == transpose(product)


def rows_pass(test: str, B: Matrix, xi: list[Q]) -> bool:
    if test == "rows and columns" and min(times(transpose(B), [1 / x for x in xi])) <= 0:
        return False
    if test == "M-matrix" and positive_off_diagonal(B):
        return False
    return min(times(B, xi)) >= 0 if test == "weak rows" else min(times(B, xi)) > 0


def positive_off_diagonal(B: Matrix) -> bool:
    return any(x > 0 for i, row in enumerate(B) for j, x in row.items() if i != j)


def check_triangular(B: Matrix, blocks: list[list[int]]) -> None:
    need(sorted(itertools.chain(*blocks)) == list(range(len(B))), "blocks must list each row once")
    place = {i: at for at, members in enumerate(blocks) for i in members}
    need(all(place[j] <= place[i] for i, row in enumerate(B) for j in row), "not block triangular")


def check_block(test: str, B: Matrix, method: str, lists: Parts) -> None:
    n, strict = len(B), test != "semidefinite"
    need((method == "minors") == (test == "minors"), "the method does not fit the test")
    if method == "minors":
        need(n <= 24, "too many minors", UNDECIDED)
        need(minors_nonzero([[row.get(j, ZERO) for j in range(n)] for row in B]), "a minor is 0")
    else:
        gamma = positive(lists, "gamma", n)
        need(test != "identity" or set(gamma) == {1}, "gamma is not 1")
        need(test != "dominant" or set(lists.get("u", [])) == {1}, "u is not 1")
        M = form(B, gamma)
        need(dominant(M, positive(lists, "u", n), strict) if method == "dominance"
             else definite(M, strict or method == "rounded"), f"a block fails its {method} check")
    need(not lists, "a block has a list that it does not use")


def check_constant(K: Q, rate: Q, net: Network, V: Matrix, gamma: list[Q], m: Q) -> None:
    def nu(x: list[Q]) -> Q:
        return max(times(transpose(V), [a * b for a, b in zip(x, times(V, [ONE] * net.n))]))

    c, gL = net.c, [g * L for g, L in zip(gamma, net.high)]
    h = min(a - rate * x for a, x in zip(net.a, c))
    if net.model == "local-field":
        factor = nu([ONE] * net.n) / (4 * m * h)
        square = max(x * (1 + y * factor) for x, y in zip(c, gL)) / min(c)
    elif min(c) == max(c):
        square = 1 + nu(gL) / (4 * m * h)
    else:
        K, square = K - 1, (nu([g * g for g in gamma]) / m + nu(gL) / 2) / (m * rate * min(c))
    need(K >= 0 and K * K >= square, "the constant is too small")


def check_holds(claim: Claim, net: Network, W: Matrix, test: str, B: Matrix, parts: Parts) -> None:
    n = net.n
    if claim.name in SYMMETRIC:
        need(symmetric(W, positive(parts, "symmetrizer", n)), "not a symmetrizer")
    if test in ROW_TESTS:
        return need(rows_pass(test, B, positive(parts, "multiplier", n)), "a row fails")
    blocks = use(parts, "block")
    partition = [members for _, members, _ in blocks]
    need(len(blocks) == 1 or test in ("diagonal", "minors") and claim.constant is None
         and (claim.outcome == "holds" or claim.name in SYMMETRIC), "one block is needed")
    if claim.every_gain:
        test, B = "semidefinite", minus(absolute(W) if claim.name == "contraction" else W)
    check_triangular(B, partition)
    V = absolute(W)
    if claim.E is not None:
        E = entrywise(claim.E, lambda i, j, e: net.s[i] * e)
        R, spread = diagonal(positive(parts, "reserve", n)), positive(parts, "spread", n)
        B, V, rest = add(B, minus(R)), add(V, E), add(R, minus(E))
        check_triangular(rest, partition)
        for _, members, lists in blocks:
            check_block("diagonal", principal(rest, members), "dominance",
                        {"gamma": lists.get("gamma", []), "u": [spread[i] for i in members]})
    if claim.constant is not None:
        (m,), (_, members, lists) = positive(parts, "floor", 1), blocks[0]
        gamma = [g for _, g in sorted(zip(members, positive(dict(lists), "gamma", n)))]
        B = add(B, diagonal(-m / g for g in gamma))
        check_constant(claim.constant, claim.rate, net, V, gamma, m)
    for method, members, lists in blocks:
        check_block(test, principal(B, members), method, lists)


def diagonal_of_product(B: Matrix, vectors: list[tuple[Q, Row]]) -> list[Q]:
    """The s_i = (BX)_ii for X = sum of d v v'."""
    s = [ZERO] * len(B)
    for d, v in vectors:
        need(d > 0 and v and all(x.denominator == 1 for x in v.values()),
             "a vector needs a positive weight and integers, not all 0")
        for i, x in v.items():
            s[i] += d * x * sum(b * v[j] for j, b in B[i].items() if j in v)
    return s


def check_cycle(W: Matrix, cycle: list[int]) -> None:
    steps = [(W[i].get(j, ZERO), W[j].get(i, ZERO)) for i, j in zip(cycle, cycle[1:] + cycle[:1])]
    need(any((x > 0, x < 0) != (y > 0, y < 0) for x, y in steps)
         or math.prod(x for x, _ in steps) != math.prod(y for _, y in steps), "a balanced cycle")


def check_fails(test: str, B: Matrix, parts: Parts) -> None:
    if test == "M-matrix" and positive_off_diagonal(B):
        return
    if test in ROW_TESTS:
        y = use(parts, "multiplier")
        need(len(y) == len(B) and min(y) >= 0 and any(y), "y must be nonnegative and not 0")
        z = times(transpose(B), y)
        return need(max(z) <= 0 and (test != "weak rows" or any(z)), "y refutes nothing")
    if test == "diagonal" and parts.pop("transposed", False):
        B = transpose(B)
    vectors = use(parts, "vector")
    s = diagonal_of_product(B, vectors)
    need({"identity": sum(s) <= 0, "minors": len(vectors) == 1 and not any(s),
          "semidefinite": max(s) <= 0 and any(s)}.get(test, max(s) <= 0), "X refutes nothing")


def check_gamma_fails(name: str, W: Matrix, B: Matrix, parts: Parts) -> None:
    gamma, test = use(parts, "multiplier"), TESTS[name]
    need(len(gamma) == len(W if name in SYMMETRIC else B), "the multiplier has the wrong length")
    if min(gamma) <= 0:
        return
    if name in SYMMETRIC:
        return need(not symmetric(W, gamma), "the multiplier passes")
    if test in ROW_TESTS:
        return need(not rows_pass(test, B, gamma), "the multiplier passes")
    if test == "dominant":
        return need(not dominant(form(B, gamma), [ONE] * len(B)), "the multiplier passes")
    s = diagonal_of_product(B, use(parts, "vector"))
    total = sum(g * x for g, x in zip(gamma, s))
    need(total < 0 or total == 0 and test == "diagonal", "the vectors refute nothing")


def check(data: bytes) -> tuple[int, str]:
    lines = Lines(data)
    need(lines.take("gammacert") in (["certificate", "1"], ["certificate", "2"]),
         "not a certificate of version 1 or 2", ERROR)
    net = Network(lines)
    claim = Claim(lines, net)
    lines.take("proof", 0, 0)
    name = read_via(lines, claim, net)
    doubled = name in ("H1", "contraction") and not claim.every_gain
    parts = read_parts(lines, net.n, 2 * net.n if doubled else net.n)
    lines.take("end", 0, 0)
    need(not lines.left, "text follows the end", ERROR)

    weights = net.weights
    if claim.outcome == "fails" and claim.E is not None and "shift" in parts:
        shift = parts.pop("shift")
        need(all(abs(x) <= bound.get(j, 0) for row, bound in zip(shift, claim.E)
                 for j, x in row.items()), "the shift is past the tolerance")
        weights = add(weights, shift)
    W = net.effective(weights)
    B = build(name, net, W, claim.rate)
    if claim.outcome == "gamma-fails":
        check_gamma_fails(name, W, B, parts)
    elif claim.outcome != "fails":
        check_holds(claim, net, W, TESTS[name], B, parts)
    elif name == "convergence" and "cycle" in parts:
        check_cycle(W, parts.pop("cycle"))
    else:
        if claim.name == "H1":
            need(symmetric(W, positive(parts, "symmetrizer", net.n)), "not a symmetrizer")
        check_fails(TESTS[name], B, parts)
    need(not parts, "the proof has a part that it does not use")
    code = {"fails": REFUTED, "gamma-fails": REJECTED}.get(claim.outcome, PROVED)
    return code, f"valid: {claim.name} {claim.outcome}"


def verify(data: bytes, seconds: float = 60) -> tuple[int, str]:
    """The exit code and a reason, which starts with "valid" only if the certificate is."""
    def give_up(*_: object) -> None:
        raise Stop(UNDECIDED, "out of time")

    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return check(data)
    except Stop as stop:
        return stop.args[0], stop.args[1]
    except MemoryError:
        return UNDECIDED, "out of memory"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def main(arguments: list[str]) -> int:
    try:
        need(len(arguments) in (1, 2), "usage: second_verifier.py CERT [SECONDS]")
        with open(arguments[0], "rb") as file:
            code, reason = verify(file.read(), *map(float, arguments[1:]))
        print(reason, flush=True)
        return code
    except Exception as problem:  # left alone, Python would exit 1, which means "refuted"
        print(problem.args[-1] if isinstance(problem, Stop) else repr(problem), file=sys.stderr)
        return ERROR


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
