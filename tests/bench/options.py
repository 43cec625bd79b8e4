"""What each option of `certify` costs, beside the plain run on the same network."""
from typing import Iterator

from families import FAMILIES, saved
from timing import GAMMACERT, PROVED, REFUTED, Row, Timing, bracket, measure, ratio

SHARE = 0.8  # of the critical gain
LIMIT = 10  # seconds for one run
MARKS = {PROVED: "", REFUTED: " (refuted)"}


def beside(timing: Timing, plain: Timing) -> str:
    return ratio(timing, plain) + MARKS.get(timing.exit_code, " (undecided)")


def option_rows(model: str, options: list[str], n: int) -> Iterator[Row]:
    yield ["Family", "Plain", *(f"`{option}`" for option in options)]
    for name, family in FAMILIES.items():
        network = saved(family, n), "--model", model
        gain = SHARE * bracket(*network, "--precision", "1e-2")["lower"]
        call = GAMMACERT, "certify", *network, "--gain", f"{gain:.4g}", "-o", "out.cert"
        plain = measure(*call)
        yield [name, str(plain), *(beside(measure(*call, *option.split(), expect=None, limit=LIMIT),
                                          plain) for option in options)]


def option_table(n: int = 500) -> Iterator[Row]:
    return option_rows("local-field", [
        "--rate 0.05", "--tolerance 1%", "--tolerance 5%", "--tolerance 1e-5", "--delayed all",
        "--delayed all --delays per-neuron", "--delayed all --delays common"], n)


def discrete_option_table(n: int = 500) -> Iterator[Row]:
    return option_rows("discrete", ["--rate 0.05", "--tolerance 1%", "--tolerance 5%",
                                    "--tolerance 1e-5"], n)
