"""docs/instability.md: some constant input leaves the network unstable."""
import itertools
from fractions import Fraction as Q

from .matrices import (ONE, ZERO, add, definite, diagonal, minus, principal, product, quadratic,
                       scaled, symmetric_part, times, transpose)
from .network import LURE, Network
from .reading import Parts, need, shaped, use


def usable_slopes(net: Network) -> list[tuple[Q, Q]]:
    """Closed intervals of slopes of phi."""
    P = sum(net.p, ZERO)
    ends = [(ZERO, ZERO), (ONE, ONE)]
    return {"logistic": [(ZERO, Q(1, 4))], "relu": ends, "sat": ends, "clamp": ends,
            "leaky-relu": [(P, P), (ONE, ONE)], "elu": [(ZERO, P), (ONE, ONE)],
            "gelu": [(Q("-0.128"), Q("1.128"))],
            "silu": [(Q("-0.099"), Q("1.099"))]}.get(net.phi, [(ZERO, ONE)])


def is_usable(net: Network, slope: Q) -> bool:
    return any(low <= slope <= high for low, high in usable_slopes(net))


def check_vector(net: Network, v: list[Q], flip: bool) -> None:
    need(net.model not in LURE and (net.discrete or not flip), "no such vector for this model")
    need(len(v) == net.n and any(v), "the vector needs N entries, not all 0")
    ends = list(itertools.chain(*usable_slopes(net)))
    for x, Wv, k, a in zip(v, times(net.undelayed(), v), net.k, net.a):
        z = Wv * k * (a / (a - 2) if flip else ONE if net.discrete else ONE / a)
        need(x == 0 and (z == 0 or is_usable(net, ZERO))
             or (min(ends) * z - x) * (max(ends) * z - x) < 0, "a neuron fails the vector's test")


def check_lyapunov(net: Network, parts: Parts) -> None:
    s, growth, v = (use(parts, key) for key in ("slopes", "growth", "direction"))
    need(len(s) == net.n and all(is_usable(net, x) for x in s), "a slope is not usable")
    A, B, C, _ = net.lure()
    J = add(A, product(B, product(diagonal(k * x for k, x in zip(net.k, s)), C)))
    if net.model not in LURE:
        J = principal(J, [i for i in range(net.n) if s[i]])
    need(len(growth) == 1 and growth[0] >= net.discrete, "the growth is too small")
    P, sigma = shaped(parts, "indefinite", len(J), len(J)), Q(growth[0])
    need(P == transpose(P), "P is not symmetric")
    need(len(v) == len(J) and quadratic(P, v) < 0, "P is not negative along the direction")
    PJ = product(P, J)
    if net.discrete:
        M = add(scaled(P, sigma * sigma), minus(product(transpose(J), PJ)))
    else:
        M = add(scaled(P, sigma), minus(symmetric_part(PJ)))
    need(definite(M, True), "the form does not decrease")


def check_unstable(net: Network, parts: Parts) -> None:
    for key in "fold", "flip":
        if key in parts:
            return check_vector(net, parts.pop(key), key == "flip")
    check_lyapunov(net, parts)
