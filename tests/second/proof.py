"""Reads the parts of a proof."""
import itertools

from .claim import Claim
from .conditions import DELAY_TESTS, SYMMETRIC, TESTS, applies, implies
from .network import Network
from .reading import ERROR, Lines, Parts, count, need, number, pairs

GRAMMAR = """symmetrizer multiplier reserve spread floor cycle:indices shift:matrix
    lags storage:shaped sector coupling:shaped integral-low integral-high lagged-output lagged-slack
    counterexample fold flip slopes growth indefinite:shaped direction history:matrix ratio
    precision centres:shaped radii:shaped escapes:shaped forms:shaped box:shaped tangents:shaped"""


def read_via(lines: Lines, claim: Claim, net: Network) -> str:
    """The condition whose test the proof carries out."""
    if not lines.at("via"):
        return claim.name
    via, goal = lines.take("via", 1, 1)[0], "H" if claim.name == "convergence" else claim.name
    if (via, claim.name) in itertools.combinations(DELAY_TESTS, 2):
        need(claim.outcome == "holds" and not claim.every_gain
             and (via != "delay-any" or claim.slope == 0), "the claim cannot go this way", ERROR)
        return via
    need(via in TESTS and claim.name in TESTS and not claim.input and applies(via, net)
         and via not in SYMMETRIC and not claim.refined and not claim.every_gain
         and {"holds": implies(via, goal), "fails": implies(claim.name, via),
              "gamma-holds": implies(via, goal) and claim.name in ("P2", "P4", "convergence"),
              "gamma-fails": False}[claim.outcome], "the claim cannot go this way", ERROR)
    return via


def read_proof(lines: Lines, claim: Claim, name: str, n: int) -> Parts:
    parts = lines.parts(GRAMMAR, n)
    doubled = (name in ("H1", "contraction", "delay-per-neuron") and not claim.every_gain
               or name == "delay-common" and not claim.holds and len(parts.get("ratio", [])) != 1)
    order = 2 * n if doubled else n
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
