"""Calls the gammacert program on an array. Copy this file; it needs only the standard library.

    result = gammacert.certify(W, activation="tanh", gain="0.9", output="net.cert")
    if result:
        print(result.conclusions)

Keywords are the program's options, with _ for -. Arrays and floats are passed exactly, so the float
0.9 is the nearest double, while the string "0.9" is nine tenths.
"""
from __future__ import annotations

import dataclasses
import enum
import json
import numbers
import os
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

PROGRAM = "gammacert"

_KINDS = {"f": "efd", "i": "bhilq", "u": "BHILQ", "b": "?"}  # of .npy, by struct's letters


class Error(Exception):
    """Bad input or options, or a program that did not finish."""


class Verdict(enum.Enum):
    """The values are the program's exit codes. Only PROVED is true."""

    PROVED = 0
    REFUTED = 1  # the condition fails, which does not say that the network is unstable
    UNDECIDED = 3
    REJECTED = 4

    def __bool__(self) -> bool:
        return self is Verdict.PROVED


@dataclasses.dataclass(frozen=True)
class Result:
    """True only for a proof. `details` holds all of the program's JSON."""

    verdict: Verdict
    conclusions: tuple[str, ...]
    message: str
    details: dict[str, Any] = dataclasses.field(repr=False)

    def __bool__(self) -> bool:
        return bool(self.verdict)


def certify(weights: object, **options: object) -> Result:
    """`weights` is a path, or an array whose entry (i, j) is the effect of neuron j on i."""
    return _run("certify", weights, options)


def verify(certificate: str | os.PathLike[str], weights: object, **options: object) -> Result:
    """Checks that the certificate is valid, and is about these weights and options."""
    if weights is None or isinstance(weights, bool):  # as an option, it would be left out
        raise TypeError("verify needs the weights")
    return _run("verify", certificate, {**options, "weights": weights})


def _npy(array: Any) -> bytes:
    if hasattr(array, "mask"):
        raise TypeError("a masked array has no exact meaning; fill it first")
    view = memoryview(array)
    letter = view.format.lstrip("@=<>!")
    kinds = [kind for kind, letters in _KINDS.items() if letter in tuple(letters)]
    if not kinds:
        raise TypeError(f"an array must hold real numbers of at most 64 bits, not {view.format}")
    native = "<" if sys.byteorder == "little" else ">"
    order = {"<": "<", ">": ">", "!": ">"}.get(view.format[0], native)
    layout = {"descr": f"{order}{kinds[0]}{view.itemsize}", "fortran_order": False,
              "shape": view.shape}
    header = f"{layout}\n".encode()
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header + view.tobytes()


def _text(value: Any) -> str:
    if isinstance(value, (str, numbers.Rational)):
        return str(value)
    numerator, denominator = value.as_integer_ratio()
    return f"{numerator}/{denominator}"


def _argument(value: object, spare: pathlib.Path) -> str:
    """Lists and arrays go through the spare file."""
    if isinstance(value, os.PathLike):
        return str(pathlib.Path(value).absolute())
    if isinstance(value, (str, numbers.Number)):
        return _text(value)
    if isinstance(value, (list, tuple)):
        rows = [row if isinstance(row, (list, tuple)) else [row] for row in value]
        spare.write_text("".join(" ".join(map(_text, row)) + "\n" for row in rows))
    else:
        spare.write_bytes(_npy(value))
    return str(spare)


def _run(command: str, operand: object, options: dict[str, object]) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        words = [PROGRAM, command, "--json"]
        for name, value in options.items():
            option = "--" + name.replace("_", "-")
            if value is True:
                words.append(option)
            elif value is not False and value is not None:
                words += [option, _argument(value, pathlib.Path(folder, "option-" + name))]
        file = _argument(operand, pathlib.Path(folder, "weights"))
        done = subprocess.run([*words, "--", file], stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", errors="replace")
    try:
        verdict, details = Verdict(done.returncode), json.loads(done.stdout)
    except ValueError:
        raise Error(done.stderr.strip() or f"{PROGRAM} ended with {done.returncode}") from None
    if details["verdict"] != verdict.name.lower():
        raise Error(f"{PROGRAM} ended with {done.returncode}, but said {details['verdict']}")
    return Result(verdict, tuple(details["conclusions"]), details.get("message", ""), details)
