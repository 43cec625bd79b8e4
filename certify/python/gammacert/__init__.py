"""Exact proofs that a recurrent network is stable, or that it is not.

    result = gammacert.decide(torch.nn.RNN(3, 16), output="rnn.cert")
    if result:
        print(result.conclusions)

Each function runs the command of its name. `weights` is a path; an array, tensor, sparse matrix or
list of rows, whose entry (i, j) is the effect of neuron j on i; a DataFrame; a NetworkX graph; a
torch module that is or holds a recurrent layer; or a dictionary of arrays.

Keywords are the command's options, with _ for -. Every number is passed exactly, so the float 0.9
is the nearest double, while the string "0.9" is nine tenths. Bad input raises Error, and an object
with no exact meaning TypeError.
"""
from __future__ import annotations

import json
import os
import pathlib
import shutil
import subprocess
import tempfile
from typing import Any

from . import _files, _layers
from ._results import Equilibrium, Error, Margin, Result, Verdict

__all__ = ["PROGRAM", "Equilibrium", "Error", "Margin", "Result", "Verdict", "certify", "check",
           "decide", "equilibria", "margin", "verify"]

# The package's own program; in a checkout, which has none, the one on PATH.
PROGRAM = shutil.which("gammacert", path=pathlib.Path(__file__).with_name("bin")) or "gammacert"


def decide(weights: object, **options: object) -> Result:
    """Is the network stable, for every constant input or for the one `input`?

    PROVED means one equilibrium that attracts every state, and REFUTED that this is false.
    """
    return Result.of(_run("decide", weights, options))


def certify(weights: object, **options: object) -> Result:
    """Proves or refutes one `condition`. Here REFUTED does not say that the network is unstable."""
    return Result.of(_run("certify", weights, options))


def check(weights: object, gamma: object, **options: object) -> Result:
    """Does the multiplier `gamma` prove the condition? If it does not, it is REJECTED."""
    return Result.of(_run("check", weights, {**options, "gamma": gamma}))


def verify(certificate: str | os.PathLike[str], weights: object, **options: object) -> Result:
    """Checks that the certificate is valid, and is about these weights and options."""
    return Result.of(_run("verify", weights, options, os.fspath(certificate)))


def margin(weights: object, **options: object) -> Margin:
    """Brackets the limit `of` "gain", "stability", "rate" or "tolerance" between two proofs.

    The result is true only if the network as given is proved.
    """
    return Margin.of(_run("margin", weights, options))


def equilibria(weights: object, input: object, **options: object) -> Result:
    """Encloses equilibria at the constant input, and proves each stable or unstable.

    The result is true if there is at least one, which says nothing about global stability.
    """
    return Result.of(_run("equilibria", weights, {**options, "input": input}))


def _words(options: dict[str, object], folder: pathlib.Path, edge_weight: object) -> list[str]:
    words = []
    for place, (name, value) in enumerate(options.items()):
        option = "--" + name.rstrip("_").replace("_", "-")
        if value is True:
            words.append(option)
        elif name == "require" and isinstance(value, (list, tuple, set)):
            words += [f"{option}={tag}" for tag in value]
        elif value is not False and value is not None:
            words += [option, _files.option(value, folder / f"option-{place}", edge_weight)]
    return words


def _run(command: str, weights: object, options: dict[str, object],
         certificate: str | None = None) -> dict[str, Any]:
    edge_weight = options.pop("edge_weight", None)
    if _layers.is_module(weights):
        weights, options = _layers.export(weights, options)
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        file = _files.weights(weights, folder / "weights", edge_weight)
        operands = ["--", file] if certificate is None else ["--weights", file, "--", certificate]
        words = [PROGRAM, command, "--json", *_words(options, folder, edge_weight), *operands]
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", errors="replace")
    try:
        verdict, details = Verdict(done.returncode), dict(json.loads(done.stdout))
    except ValueError:
        message = done.stderr.strip().removeprefix("error: ").replace(name + os.sep, "")
        raise Error(message or f"{PROGRAM} ended with {done.returncode}") from None
    if details["verdict"] != verdict.name.lower():
        raise Error(f"{PROGRAM} ended with {done.returncode}, but said {details['verdict']}")
    return details
