"""The parts of a proof. Each check removes those that it uses, and none may be left."""
from fractions import Fraction as Q
from typing import Any

from .claim import Claim
from .conditions import SYMMETRIC, TESTS, applies, implies
from .network import Network
from .reading import ERROR, Lines, Parts, count, need, number, pairs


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
