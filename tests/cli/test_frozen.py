"""Files of each format version keep their meaning. Nothing in tests/frozen is ever rewritten."""
from claims_support import Claims
from support import PROVED, REFUTED, REJECTED, ROOT

FROZEN = ROOT / "tests" / "frozen"
FOLDERS = {"proved": PROVED, "refuted": REFUTED, "rejected": REJECTED}
WORDS = {
    "v1": """gain leak tau step alpha beta label dense sparse holds fails gamma-holds gamma-fails
    every-gain rate constant relative absolute nonzero bounds via symmetrizer multiplier reserve
    spread floor cycle shift exact rounded dominance minors gamma u transposed vector local-field
    static bcop bsb discrete lotka-volterra monotone tanh softsign arctan relu softplus sat logistic
    clamp leaky-relu elu gelu silu projection declared none""",
    "v2": """discrete-field delayed-field lure discrete-lure gru lstm delayed A B C gates bias input
    delays any per-neuron common delay-slope lower upper rate constant tolerance every-gain circle
    popov zames-falb repeated relu-cone stability equilibria delay-any delay-per-neuron delay-common
    lags storage sector coupling integral-low integral-high lagged-output lagged-slack
    counterexample fold flip slopes growth indefinite direction history ratio precision centres
    radii escapes forms box tangents"""}


class Frozen(Claims):
    def test_both_verifiers_give_each_its_exit_code(self):
        for folder, code in FOLDERS.items():
            for path in sorted(FROZEN.glob(f"*/{folder}/*")):
                with self.subTest(path.relative_to(FROZEN)):
                    self.confirm(path, code)

    def test_every_word_of_the_format_occurs(self):
        for version, words in WORDS.items():
            found = {word for path in FROZEN.glob(version + "/*/*.cert")
                     for word in path.read_text().split()}
            self.assertEqual(set(words.split()) - found, set())

    def test_import_keeps_each_network_whole(self):
        for path in sorted(FROZEN.glob("*/networks/*")):
            with self.subTest(path.relative_to(FROZEN)):
                self.assertEqual(self.gammacert("import", path, expect=0).stdout, path.read_text())
                self.verifier(path.parents[1] / "proved" / f"{path.stem}.cert", "--network", path,
                              expect=PROVED)
