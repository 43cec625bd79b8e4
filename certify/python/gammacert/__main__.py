"""Starts the programs that the package carries, under their own names."""
import os
import pathlib
import signal
import sys


def _become(name: str) -> None:
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(pathlib.Path(__file__).with_name("bin") / name, [name, *sys.argv[1:]])


def main() -> None:
    _become("gammacert")


def verifier() -> None:
    _become("gammacert-verify")


if __name__ == "__main__":
    main()
