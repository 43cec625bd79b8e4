"""A second verifier, written from the pages of docs/ and sharing no code with the first.

    python3 tests/second_verifier.py CERT [SECONDS]

It gives up after SECONDS of processor time, 60 by default.
Exit: 0 proved, 1 refuted, 2 error, 3 undecided, 4 rejected. From Python, call verify(data).
"""
import signal
import sys

from second.box import check_slopes
from second.claim import Claim, FULL_TESTS
from second.conditions import DELAY_TESTS, TESTS
from second.delays import check_delays
from second.equilibria import check_equilibria
from second.full_matrix import check_full
from second.instability import check_unstable
from second.multipliers import check_condition
from second.network import Network
from second.proof import read_proof, read_via
from second.reading import ERROR, Lines, PROVED, Parts, REFUTED, REJECTED, Stop, UNDECIDED, need


def check_proof(claim: Claim, net: Network, name: str, parts: Parts) -> None:
    if claim.lower:
        check_slopes(claim, net, parts)
    if name in DELAY_TESTS:
        check_delays(claim, net, name, parts)
    elif name in FULL_TESTS:
        check_full(name, claim.outcome, net, parts)
    elif name in TESTS:
        check_condition(claim, net, name, parts)
    elif claim.input:
        _, refutes = check_equilibria(net, claim.input, parts)
        need(refutes or name == "equilibria", "one stable equilibrium refutes nothing")
    else:
        check_unstable(net, parts)


def check(data: bytes) -> tuple[int, str]:
    lines = Lines(data)
    kind, version = lines.take("gammacert", 2, 2)
    need(kind == "certificate" and version in ("1", "2"), "no certificate of version 1 or 2", ERROR)
    net = Network(lines)
    claim = Claim(lines, net)
    need(version == "2" or not claim.needs_version_2(net), "this needs version 2", ERROR)
    lines.take("proof", 0, 0)
    name = read_via(lines, claim, net)
    parts = read_proof(lines, claim, name, net.n)
    lines.take("end", 0, 0)
    need(not lines.left, "text follows the end", ERROR)
    check_proof(claim, net, name, parts)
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
