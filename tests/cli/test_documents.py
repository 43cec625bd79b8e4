"""The manual: its commands run and print what it shows, and its links lead somewhere."""
import os
import re
import shutil
import subprocess

from support import BUILD, GAMMACERT, ROOT, Case

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")),
         *sorted(ROOT.glob("examples/**/README.md"))]


def transcripts(page):
    """Each command of the page's console blocks, with the lines shown after it."""
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.S | re.M):
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            yield command, [line.strip() for line in shown.splitlines()]


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


class Documents(Case):
    def test_commands_print_what_is_shown(self):
        environment = dict(os.environ, PATH=f"{BUILD}{os.pathsep}{os.environ['PATH']}")
        count = 0
        for number, page in enumerate(PAGES):
            root = self.folder / str(number)
            shutil.copytree(ROOT / "examples", root / "examples")
            (root / "tests").mkdir()
            shutil.copy(ROOT / "tests" / "second_verifier.py", root / "tests")
            shutil.copytree(ROOT / "tests" / "second", root / "tests" / "second")
            status = 0
            for command, shown in transcripts(page):
                count += 1
                done = self.run_program("bash", "-c", f"(exit {status}); {command}", cwd=root,
                                        env=environment, stdin=subprocess.DEVNULL)
                status = done.returncode
                if "built without the simulator" in done.output:
                    continue
                with self.subTest(page=page.name, command=command):
                    for line in shown:
                        self.assertIn(line.removesuffix("...").strip(), done.output)
                    if not any(line.startswith("error:") for line in shown):
                        self.assertNotRegex(done.output, r"(?m)^error:")
        self.assertGreater(count, 30)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_every_page_is_listed_in_the_readme(self):
        for page in ROOT.glob("docs/*.md"):
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())

    def test_every_option_is_in_the_manual(self):
        manual = "".join(page.read_text() for page in PAGES)
        overview = self.run_program(GAMMACERT, "--help", expect=0).stdout
        commands = re.findall(r"^  (\w+) ", overview.split("Commands:")[1].split("\n\n")[0], re.M)
        self.assertIn("certify", commands)
        for command in commands:
            for option in re.findall(r"^  (--[\w-]+)", self.gammacert(command, "-h").stdout, re.M):
                self.assertTrue(option in manual, f"{command} {option}")
