"""docs/given-input.md: the slopes on the reachable box, and the secants from an equilibrium."""
from fractions import Fraction as Q

from .claim import Claim
from .equilibria import Signal, arguments, check_equilibria
from .intervals import Activation, Interval, point
from .matrices import ONE, ZERO, dense
from .network import LURE, Network
from .reading import Parts, need, shaped

BITS = 256


def last_box(net: Network, q: list[Q], g: list[Activation], parts: Parts) -> list[Interval]:
    need(net.model not in LURE, "a Lur'e system has no box")
    count = len(parts["box"][0])
    ends = dense(shaped(parts, "box", count + count % 2, net.n), net.n)
    whole_range = {"logistic": [ZERO, ONE], "clamp": net.p}.get(net.phi, [-ONE, ONE])
    values, W = [Interval(*whole_range)] * net.n, net.effective(net.weights)
    for lows, highs in zip(ends[::2], ends[1::2]):
        box = list(map(Interval, lows, highs))
        for i, y in enumerate(box):
            image = sum((point(w) * values[j] for j, w in W[i].items()), point(q[i]))
            a = net.a[i] if net.model == "local-field" else ONE
            need(a * y.low < image.low and image.high < a * y.high, "a box misses the image")
        values = list(map(Activation.values, g, box))
    return box


def rise(g: Activation, start: Q, end: Q) -> Interval:
    return g.values(point(end)) - g.values(point(start))


def secants_above(g: Activation, least: Q, box: Interval, rest: Interval) -> bool:
    return (box.low < rest.low and rest.high < box.high
            and rise(g, box.low, rest.low).low >= least * (rest.high - box.low)
            and rise(g, rest.high, box.high).low >= least * (box.high - rest.low))


def secants_below(g: Activation, most: Q, box: Interval | None, rest: Interval, t1: Q,
                  t2: Q) -> bool:
    if t1 <= t2 < rest.low:
        outside, climb, run = box and t1 <= box.low, rise(g, t1, rest.low), rest.low - t2
    elif rest.high < t2 <= t1:
        outside, climb, run = box and box.high <= t1, rise(g, rest.high, t1), t2 - rest.high
    else:
        return False
    return (g.slope_at(t2).low > most and (bool(outside) or g.slope_at(t1).high <= most)
            and climb.high <= most * run)


def check_slopes(claim: Claim, net: Network, parts: Parts) -> None:
    """Shows the claim's bounds on the slopes, which then replace the network's own."""
    g = [Activation(net.phi, net.p, k, BITS) for k in net.k]
    boxes = last_box(net, claim.input, g, parts) if "box" in parts else []
    rest: list[Signal] = []
    if "tangents" in parts:
        one_field = net.model == "local-field" or min(net.c) == max(net.c)
        need(claim.outcome == "holds" and (claim.name in ("contraction", "circle", "popov")
                                           or claim.name in ("P1", "P3") and one_field),
             "this claim cannot rest on secants")
        t1, t2 = dense(shaped(parts, "tangents", 2, net.n), net.n)
        rest = arguments(net, claim.input, check_equilibria(net, claim.input, parts)[0])
    for i, (least, most) in enumerate(zip(claim.lower, claim.upper)):
        box = boxes[i] if boxes else None
        found = g[i].slopes(box) if box else Interval(ZERO, net.high[i])
        need(least <= max(found.low, ZERO)
             or box and rest and secants_above(g[i], least, box, rest[i].value), "a slope is less")
        need(most >= min(found.high, net.high[i])
             or rest and secants_below(g[i], most, box, rest[i].value, t1[i], t2[i]),
             "a slope is greater")
    net.low, net.high = claim.lower, claim.upper
