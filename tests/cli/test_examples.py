"""Each example's command runs as shown, and its stored certificates are about its weights."""
import re
import shutil

from claims_support import Claims
from support import PROVED, REFUTED, ROOT

EXAMPLES = ROOT / "examples"
COMMANDS = [(command.split(), shown) for command, shown in re.findall(
    r"^\$ gammacert (.*)\n(\w+: .*)?", (EXAMPLES / "README.md").read_text(), re.MULTILINE)]


class Examples(Claims):
    def test_every_folder_with_a_certificate_is_listed(self):
        listed = {words[-1].split("/")[1] for words, _ in COMMANDS}
        self.assertEqual(listed, {path.parent.name for path in EXAMPLES.glob("*/*.cert")})

    def test_commands_and_stored_files(self):
        shutil.copytree(EXAMPLES, self.folder / "examples")
        for words, shown in COMMANDS:
            with self.subTest(words[-1]):
                code = REFUTED if shown.startswith("refuted") else PROVED
                done = self.gammacert(*words, expect=code)
                stored = ROOT / words[-1]
                if words[0] == "generate":
                    self.assertEqual((self.folder / words[-1]).read_text(), stored.read_text())
                elif words[0] != "margin":
                    self.assertIn(shown.removesuffix("..."), done.stdout)
                    self.confirm(stored, code)
                    named = ["--condition", "equilibria"] * (words[0] == "equilibria")
                    self.gammacert("verify", stored, *words[1:-2], *named, expect=code)
                else:
                    self.assert_stored_bracket(stored, words[1])

    def assert_stored_bracket(self, folder, weights):
        for end, code in (("lower", PROVED), ("upper", REFUTED)):
            path = folder / f"{end}.cert"
            gain = re.search(r"^gain (.*)", path.read_text(), re.MULTILINE)[1]
            self.confirm(path, code)
            self.gammacert("verify", path, weights, "--gain", gain, expect=code)
