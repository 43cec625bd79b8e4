"""A second verifier, written from docs/certificate-format.md and sharing no code with the first.

    python3 tests/second_verifier.py CERT [SECONDS]

It gives up after SECONDS of processor time, 60 by default.
Exit: 0 proved, 1 refuted, 2 error, 3 undecided, 4 rejected. From Python, call verify(data).
"""
import signal
import sys

from second.claim import Claim
from second.conditions import TESTS, build
from second.matrices import add
from second.multipliers import check_cycle, check_fails, check_gamma_fails, check_holds, symmetric
from second.network import Network
from second.proof import positive, read_parts, read_via
from second.reading import ERROR, Lines, PROVED, REFUTED, REJECTED, Stop, UNDECIDED, need


def check(data: bytes) -> tuple[int, str]:
    lines = Lines(data)
    need(lines.take("gammacert") in (["certificate", "1"], ["certificate", "2"]),
         "not a certificate of version 1 or 2", ERROR)
    net = Network(lines)
    claim = Claim(lines, net)
    lines.take("proof", 0, 0)
    name = read_via(lines, claim, net)
    doubled = name in ("H1", "contraction") and not claim.every_gain
    parts = read_parts(lines, net.n, 2 * net.n if doubled else net.n)
    lines.take("end", 0, 0)
    need(not lines.left, "text follows the end", ERROR)

    weights = net.weights
    if claim.outcome == "fails" and claim.E is not None and "shift" in parts:
        shift = parts.pop("shift")
        need(all(abs(x) <= bound.get(j, 0) for row, bound in zip(shift, claim.E)
                 for j, x in row.items()), "the shift is past the tolerance")
        weights = add(weights, shift)
    W = net.effective(weights)
    B = build(name, net, W, claim.rate)
    if claim.outcome == "gamma-fails":
        check_gamma_fails(name, W, B, parts)
    elif claim.outcome != "fails":
        check_holds(claim, net, W, TESTS[name], B, parts)
    elif name == "convergence" and "cycle" in parts:
        check_cycle(W, parts.pop("cycle"))
    else:
        if claim.name == "H1":
            need(symmetric(W, positive(parts, "symmetrizer", net.n)), "not a symmetrizer")
        check_fails(TESTS[name], B, parts)
    need(not parts, "the proof has a part that it does not use")
    code = {"fails": REFUTED, "gamma-fails": REJECTED}.get(claim.outcome, PROVED)
    return code, f"valid: {claim.name} {claim.outcome}"


def verify(data: bytes, seconds: float = 60) -> tuple[int, str]:
    """The exit code and a reason, which starts with "valid" only if the certificate is."""
    def give_up(*_: object) -> None:
        raise Stop(UNDECIDED, "out of time")

    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return check(data)
    except Stop as stop:
        return stop.args[0], stop.args[1]
    except MemoryError:
        return UNDECIDED, "out of memory"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def main(arguments: list[str]) -> int:
    try:
        need(len(arguments) in (1, 2), "usage: second_verifier.py CERT [SECONDS]")
        with open(arguments[0], "rb") as file:
            code, reason = verify(file.read(), *map(float, arguments[1:]))
        print(reason, flush=True)
        return code
    except Exception as problem:  # left alone, Python would exit 1, which means "refuted"
        print(problem.args[-1] if isinstance(problem, Stop) else repr(problem), file=sys.stderr)
        return ERROR


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
