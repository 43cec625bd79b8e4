"""Writes the tests' certificates to FOLDER/seeds, and their words to FOLDER/words, for fuzzing."""
import pathlib
import sys

TESTS = pathlib.Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "cli"))
from verifier_false_cases import FORBIDDEN_CLAIMS, INVALID_PROOFS  # noqa: E402
from verifier_true_cases import VALID  # noqa: E402

folder = pathlib.Path(sys.argv[1])
(folder / "seeds").mkdir(parents=True, exist_ok=True)
texts = VALID + [text for text, _ in (*INVALID_PROOFS.values(), *FORBIDDEN_CLAIMS.values())]
texts += [path.read_text("utf-8") for path in sorted(TESTS.glob("frozen/v2/*/*.cert"))]
for number, text in enumerate(texts):
    (folder / "seeds" / str(number)).write_bytes(text.encode())
words = {word for text in texts for word in text.split() if word.isascii()}
words |= {"e30000", "e-30000", "0x1p124", "0x1p-62", "18446744073709551616", "/3", "10000000"}
(folder / "words").write_text("".join(f'"{word}"\n' for word in sorted(words)))
