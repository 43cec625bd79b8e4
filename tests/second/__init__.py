"""The parts of tests/second_verifier.py, each written from its page in docs/."""
