"""The circle criterion near its limit: against CVXPY with SCS, and against P1."""
import os
import pathlib
import shutil
from typing import Iterator, Optional

import numpy as np

import families
from timing import GAMMACERT, PROVED, VERIFIER, Row, measure, ratio, run_once

SHARE = 0.97
CIRCLE = ("--model", "discrete", "--condition", "circle")
PEER = pathlib.Path(__file__).with_name("circle_peer.py")
PEER_ORDER = 100  # past this, SCS takes minutes

# Finding the limits at n = 1,000 takes minutes. These are gains past them, for seed 1: circle is
# undecided at the first, and P1 refuted at the second. So the share is at least 97%.
KNOWN_LIMITS = {(1000, 1): (0.725, 0.736)}


def peer_python() -> Optional[str]:
    """GAMMACERT_CVXPY_PYTHON, or else the python3 on PATH if that has CVXPY."""
    if named := os.environ.get("GAMMACERT_CVXPY_PYTHON"):
        return named
    found = shutil.which("python3")
    return found if found and run_once([found, "-c", "import cvxpy, scs"])[1] == 0 else None


def ginibre(n: int, seed: int) -> str:
    name = f"ginibre{n}_{seed}.npy"
    np.save(name, families.ginibre(n, np.random.default_rng(seed)))
    return name


def limit(weights: str, *options: str) -> float:
    """A gain that is not proved, within 0.1% of one that is."""
    low, high = 0.25, 2.0
    while high > 1.001 * low:
        gain = (low * high)**0.5
        proved = run_once([GAMMACERT, "certify", weights, *options, "--gain", gain])[1] == PROVED
        low, high = (gain, high) if proved else (low, gain)
    return high


def row(n: int, seed: int, python: Optional[str]) -> Row:
    weights = ginibre(n, seed)
    limits = KNOWN_LIMITS.get((n, seed)) or (limit(weights, *CIRCLE), limit(weights))
    gain, diagonal_gain = (f"{SHARE * value:.4f}" for value in limits)
    diagonal = measure(GAMMACERT, "certify", weights, "--gain", diagonal_gain)
    own = measure(GAMMACERT, "certify", weights, *CIRCLE, "--gain", gain)
    run_once([GAMMACERT, "certify", weights, *CIRCLE, "--gain", gain, "-o", "out.cert"])
    cells = [f"{n:,}", gain, own.with_memory(), str(measure(VERIFIER, "out.cert")), str(diagonal),
             ratio(own, diagonal)]
    if python and n <= PEER_ORDER:
        peer = measure(python, PEER, weights, gain)
        return cells + [peer.with_memory(), ratio(peer, own)]
    return cells + ["", ""] * bool(python)


def circle_table(networks: tuple[tuple[int, int], ...] = ((100, 1), (100, 2), (100, 3), (1000, 1))
                 ) -> Iterator[Row]:
    python = peer_python()
    yield (["Neurons", "Gain", "`circle`", "`gammacert-verify`", "P1", "`circle` over P1"]
           + ["CVXPY with SCS", "CVXPY over `circle`"] * bool(python))
    for n, seed in networks:
        yield row(n, seed, python)
