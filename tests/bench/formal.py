"""The checker extracted from Coq, beside gammacert-verify."""
import subprocess
from typing import Iterator

import scipy.io

import networks
from timing import BUILD, GAMMACERT, PROVED, REFUTED, VERIFIER, Row, measure, planted, ratio, roomy

FORMAL = BUILD / "gammacert-verify-formal"


def row(name: str, verdict: int, *words: str) -> Row:
    subprocess.run([str(GAMMACERT), "certify", *words, "-o", "formal.cert"], capture_output=True,
                   check=False)
    first, formal = (measure(program, "formal.cert", expect=verdict)
                     for program in (VERIFIER, FORMAL))
    return [name, first.with_memory(), formal.with_memory(), ratio(formal, first)]


def formal_table(n: int = 500, side: int = 64) -> Iterator[Row]:
    yield ["Certificate", "`gammacert-verify`", "`gammacert-verify-formal`", "Time ratio"]
    yield row(f"dense, n = {n // 5}, proof", PROVED, planted(n // 5, 0.01))
    yield row(f"dense, n = {n}, proof", PROVED, planted(n, 0.01))
    yield row(f"dense, n = {n}, refutation", REFUTED, planted(n, -0.01))
    yield row(f"dense, n = {n}, rate and constant", PROVED, roomy(n), "--rate", "0.05")
    yield row(f"dense, n = {n}, discrete contraction", PROVED, roomy(n), "--model", "discrete",
              "--gain", "0.5")
    scipy.io.mmwrite("grid.mtx", networks.planted_lattice(side, 0.05, seed=1), precision=17)
    yield row(f"{side} × {side} lattice, proof", PROVED, "grid.mtx")
