"""Proofs of instability, beside proofs of stability for the same network."""
from typing import Iterator, Sequence

import numpy as np

import families
from timing import GAMMACERT, REFUTED, UNDECIDED, Row, bracket, measure, ratio


def instability_table(orders: Sequence[int] = (100, 300, 1000)) -> Iterator[Row]:
    yield ["Neurons", "P1's limit, over the least unstable gain", "`certify`, 1% below P1's limit",
           "`decide`, 5% above the least unstable gain", "Ratio", "`decide` between the two"]
    for n in orders:
        np.save("gaussian.npy", families.ginibre(n, np.random.default_rng(1)))
        ends = bracket("gaussian.npy", "--of", "stability", "--precision", "2e-3")
        lower, upper = ends["lower"], ends["upper"]
        call = "gaussian.npy", "-o", "out.cert", "--gain"
        stable = measure(GAMMACERT, "certify", *call, f"{0.99 * lower:.4f}")
        unstable = measure(GAMMACERT, "decide", *call, f"{1.05 * upper:.4f}", expect=REFUTED)
        between = measure(GAMMACERT, "decide", *call, f"{(lower + upper) / 2:.4f}",
                          expect=UNDECIDED)
        yield [f"{n:,}", f"{lower / upper:.2f}", stable.with_memory(), unstable.with_memory(),
               ratio(unstable, stable), str(between)]
