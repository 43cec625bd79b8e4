"""Large sparse networks."""
import os
import pathlib
from typing import Iterator

import numpy as np
import scipy.io

import families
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


def outcome(name: str, command: str, *words: object) -> Row:
    own = measure(GAMMACERT, command, *words, expect=None)
    verdict = {PROVED: "proved", REFUTED: "refuted"}.get(own.exit_code, f"exit {own.exit_code}")
    return [name, verdict if command == "certify" or own.exit_code else "", own.with_memory()]


def large_family_table(n: int = 1000) -> Iterator[Row]:
    yield ["`certify`, unless noted", "Verdict", "Time and memory"]
    for name, family, size, gain in (("reservoir", families.reservoir, 10 * n, 0.85),
                                     ("scale-free", families.scale_free, 10 * n, 0.6),
                                     ("scale-free", families.scale_free, 10 * n, 0.2),
                                     ("cubic lattice", families.cubic_lattice, 20 * n, 0.55),
                                     ("cancelling hubs", families.cancelling_hubs, 30 * n, 1)):
        yield outcome(f"{name}, about {size:,} neurons, gain {gain}", "certify",
                      families.saved(family, size), "--gain", gain)

    file = families.saved(families.reservoir, n)
    near = "--gain", f"{0.999 * families.critical_gain(file):.6g}"
    np.save("filled.npy", families.weights_of(families.reservoir, n).toarray() + 1e-12)
    yield outcome(f"reservoir, {n:,} neurons, 0.1% below the critical gain", "certify", file, *near)
    yield outcome("the same, with 1e-12 for each zero", "certify", "filled.npy", *near)
    yield outcome(f"Dale, {n:,} neurons, discrete time, gain 0.2", "certify",
                  families.saved(families.dale, n), "--gain", 0.2, "--model", "discrete")
    for size in 22, 23:  # the most whose principal minors are listed, and one more
        yield outcome(f"`conditions`, Ginibre, `sat`, {size} neurons, gain 1.5", "conditions",
                      families.saved(families.ginibre, size), "--gain", 1.5, "--activation", "sat")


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
