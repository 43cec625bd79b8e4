"""The verifier against FLINT and Arb, and against the search."""
import math
import pathlib
import subprocess
from fractions import Fraction
from typing import Iterator

import numpy as np

from timing import BUILD, GAMMACERT, VERIFIER, Row, measure, planted, ratio, roomy, run_once

PEER = BUILD / "peer_ldl"


def write_form(n: int) -> None:
    """A certificate, and its M as the integer matrix that the peers read."""
    name = planted(n, 1e-6)
    subprocess.run([GAMMACERT, "certify", name, "-o", "m.cert"], check=True, capture_output=True)
    listed = subprocess.check_output([GAMMACERT, "show", "m.cert", "--gamma"], text=True)
    product = [[Fraction(gamma) * ((i == j) - Fraction(w)) for j, w in enumerate(row)]
               for i, (gamma, row) in enumerate(zip(listed.split(), np.load(name).tolist()))]
    unit = math.lcm(*{entry.denominator for row in product for entry in row})
    entries = (str(unit * (product[i][j] + product[j][i])) for i in range(n) for j in range(n))
    pathlib.Path("m.txt").write_text(f"{n} {n}  {' '.join(entries)}\n")


def verifier_table() -> Iterator[Row]:
    subprocess.run(["cmake", "--build", BUILD, "-t", "peer_ldl"], check=True, capture_output=True)
    yield ["Work", "Time", "Against", "Ratio"]
    write_form(500)
    bits = next(bits for bits in range(32, 2048, 32) if run_once([PEER, bits], "m.txt")[1] == 0)
    own, other = measure(VERIFIER, "m.cert"), measure(PEER, bits, stdin="m.txt")
    yield ["verify, 500 neurons", str(own), f"Arb at {bits} bits: {other}", ratio(other, own)]
    write_form(100)
    own, other = measure(VERIFIER, "m.cert"), measure(PEER, stdin="m.txt")
    yield ["verify, 100 neurons", str(own), f"FLINT: {other}", ratio(other, own)]
    search = measure(GAMMACERT, "certify", roomy(2000), "-o", "m.cert")
    own = measure(VERIFIER, "m.cert")
    yield ["verify, 2,000 neurons", own.with_memory(), "", ""]
    yield ["`certify`, 2,000 neurons, where the balanced Γ works", str(search), "the row above",
           ratio(search, own)]
    search = measure(GAMMACERT, "certify", planted(10, 1e-3), "-o", "m.cert")
    yield ["`certify`, 10 neurons", str(search), "", ""]
    yield ["verify, 10 neurons", str(measure(VERIFIER, "m.cert")), "", ""]
