"""Files of format version 1 keep their meaning. Nothing in tests/frozen is ever rewritten."""
from claims_support import Claims
from support import PROVED, REFUTED, REJECTED, ROOT

FROZEN = ROOT / "tests" / "frozen" / "v1"
FOLDERS = {"proved": PROVED, "refuted": REFUTED, "rejected": REJECTED}
WORDS = """gain leak tau step alpha beta label dense sparse holds fails gamma-holds gamma-fails
    every-gain rate constant relative absolute nonzero bounds via symmetrizer multiplier reserve
    spread floor cycle shift exact rounded dominance minors gamma u transposed vector local-field
    static bcop bsb discrete lotka-volterra monotone tanh softsign arctan relu softplus sat logistic
    clamp leaky-relu elu gelu silu projection declared none""".split()


class Frozen(Claims):
    def test_both_verifiers_give_each_its_exit_code(self):
        for folder, code in FOLDERS.items():
            for path in sorted((FROZEN / folder).iterdir()):
                with self.subTest(f"{folder}/{path.name}"):
                    self.confirm(path, code)

    def test_every_word_of_the_format_occurs(self):
        words = {word for path in FROZEN.glob("*/*.cert") for word in path.read_text().split()}
        self.assertEqual(set(WORDS) - words, set())

    def test_import_keeps_each_network_whole(self):
        for path in sorted((FROZEN / "networks").iterdir()):
            with self.subTest(path.name):
                self.assertEqual(self.gammacert("import", path, expect=0).stdout, path.read_text())
                self.verifier(FROZEN / "proved" / f"{path.stem}.cert", "--network", path,
                              expect=PROVED)
