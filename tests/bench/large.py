"""Large sparse networks."""
import os
import pathlib
from typing import Iterator

import scipy.io

import networks
from timing import (GAMMACERT, PROVED, REFUTED, VERIFIER, Row, Timing, measure, public_file, ratio,
                    small_world)


def certify(*words: object, expect: int = PROVED) -> Timing:
    return measure(GAMMACERT, "certify", *words, "-o", "out.cert", expect=expect)


def chain(n: int) -> tuple[Timing, int]:
    entries = "".join(f"{i + 1} {i} 10\n" for i in range(1, n))
    pathlib.Path("chain.mtx").write_text(
        f"%%MatrixMarket matrix coordinate integer general\n{n} {n} {n - 1}\n{entries}")
    return certify("chain.mtx"), os.path.getsize("out.cert")


def row(name: str, own: Timing, growth: str = "") -> Row:
    """The last certificate that was written is this row's."""
    checked = measure(VERIFIER, "out.cert", expect=own.exit_code)
    return [name, own.with_memory(), growth, checked.with_memory()]


def sparse_table() -> Iterator[Row]:
    yield ["Network", "`certify`", "Against a tenth of the size", "`gammacert-verify`"]
    scipy.io.mmwrite("lattice.mtx", networks.planted_lattice(256, 0.05, seed=1), precision=17)
    yield row("256 × 256 lattice, mixed signs, margin 0.05", certify("lattice.mtx"))

    critical = {n: networks.critical_gain(scipy.io.mmread(small_world(n)).tocsr())
                for n in (10**5, 10**6)}
    for side, factor, verdict in ("below", 0.99, PROVED), ("above", 1.01, REFUTED):
        small, own = (certify(small_world(n), "--gain", f"{factor * gain:.6f}", expect=verdict)
                      for n, gain in critical.items())
        yield row(f"small world, 10⁶ neurons, gain 1% {side} critical", own, ratio(own, small))

    (small, small_size), (own, size) = chain(10**5), chain(10**6)
    yield row("chain of 10⁶ neurons, gain 10 a stage", own,
              f"{ratio(own, small)}; certificate {size / small_size:.1f}×")

    fly = public_file("G_edgelist.txt")
    for side, gain, verdict in ("below", 0.003362, PROVED), ("above", 0.003369, REFUTED):
        if fly:
            yield row(f"fly larva, 3,554 neurons, gain 0.1% {side} critical",
                      certify(fly, "--gain", gain, expect=verdict))
