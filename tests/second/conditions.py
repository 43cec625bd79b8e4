"""The conditions on one matrix B: where each applies, and its B."""
import itertools
from fractions import Fraction as Q

from .matrices import (Matrix, ONE, ZERO, add, diagonal, entrywise, minus, product, scaled,
                       transpose, two_by_two)
from .network import BOX, CONTINUOUS, LEAKY_MAPS, MONOTONE, Network, PLAIN, SIGMOID

TESTS = {name: test for test, names in {
    "diagonal": "P1 P2 P3 P4 D D4 C4 C5 H1 contraction lotka-volterra",
    "identity": "C2 C3 theorem-5 li-chen li-chen-corollary H4", "rows": "D1 D2 D6 D7 D8",
    "dominant": "D3", "semidefinite": "D5", "weak rows": "E1 E2 E3", "rows and columns": "H2",
    "minors": "C1 H convergence", "M-matrix": "H3"}.items() for name in names.split()}
DELAY_TESTS = {"delay-any": "rows", "delay-per-neuron": "diagonal", "delay-common": "its own"}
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
        return (model in LEAKY_MAPS and phi in MONOTONE
                or model in PLAIN + LEAKY_MAPS and phi in ("gelu", "silu"))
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


def contraction_matrix(net: Network, W: Matrix, rate: Q) -> Matrix:
    low, high, one = net.low, net.high, diagonal([ONE] * net.n)
    if net.discrete:
        W = transpose(W) if net.model == "discrete-field" else W
        kept = [1 - rate / a for a in net.a]
        if net.phi not in MONOTONE:
            return two_by_two(one, scaled(one, Q(-2)), minus(W),
                              add(diagonal(x / L for x, L in zip(kept, high)), W))
        corner = add(diagonal((2 - rate - a) / L for a, L in zip(net.a, high)),
                     product(W, diagonal(net.a)))
        return two_by_two(diagonal(kept), scaled(one, 2 * rate - 2), minus(W), corner)
    if net.model == "local-field":
        return two_by_two(add(diagonal(net.a), entrywise(W, lambda i, j, w: -w * low[j])),
                          minus(W), diagonal(x - L for x, L in zip(low, high)), one)
    return two_by_two(add(one, entrywise(W, lambda i, j, w: -low[i] * w)), minus(one),
                      entrywise(W, lambda i, j, w: (low[i] - high[i]) * w), one)


def build(name: str, net: Network, W: Matrix, rate: Q) -> Matrix:
    """The matrix B of a condition."""
    N, declared = range(net.n), net.phi == "declared"
    if name == "contraction":
        return contraction_matrix(net, W, rate)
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
