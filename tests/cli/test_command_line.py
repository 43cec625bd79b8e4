"""What holds for the command line as a whole: help, mistakes, files, limits and signals."""
import json
import os
import pty
import random
import resource
import signal
import stat
import subprocess

from support import Case, ERROR, GAMMACERT, PROVED, REFUTED, UNDECIDED, VERIFIER, wait_until

RING = [[0, 0, -1], [4, 0, 0], [0, 1.5, 0]]


class WithRing(Case):
    def setUp(self):
        super().setUp()
        self.matrix(RING)

    def refused(self, words, message):
        with self.subTest(words):
            done = self.gammacert(*words.split(), expect=ERROR, stdin=subprocess.DEVNULL)
            self.assertEqual(done.stdout, "")
            self.assertRegex(done.stderr, r"\Aerror: [^\n]*\n\Z")
            self.assertIn(message, done.stderr)

    def files(self):
        return sorted(os.listdir(self.folder))


class Help(WithRing):
    def test_every_command_explains_itself(self):
        texts = self.help_texts()
        self.assertLessEqual({"certify", "verify", "show", "import"}, set(texts))
        for command, text in texts.items():
            self.assertIn(f"Usage: gammacert {command} ", text)
            self.assertIn(f"Examples:\n  gammacert {command} ", text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100, text)
            self.assertEqual(self.gammacert("help", command, expect=0).stdout, text)
            self.assertEqual(self.gammacert(command, "-h", expect=0).stdout, text)
            self.refused(command, "")

    def test_both_programs_have_one_version(self):
        version = self.gammacert("--version", expect=0).stdout
        self.assertRegex(version, r"\Agammacert \d+\.\d+\.\d+\n\Z")
        self.assertEqual(self.verifier("--version", expect=0).stdout.split()[1], version.split()[1])

    def test_no_arguments_and_help_beside_an_input_are_no_pass(self):
        self.assertIn("Usage", self.gammacert(expect=ERROR).stderr)
        self.refused("certify w.csv --help", "--help takes no files")
        self.refused("certify w.csv --version", "version")
        self.refused("--version w.csv", "")


class Mistakes(WithRing):
    def test_suggestions(self):
        for words, meant in (("certfy w.csv", "certify"), ("verfiy w.csv", "verify"),
                             ("certify w.csv --gian 2", "gain"), ("certify w.csv --gai=2", "gain"),
                             ("certify w.csv --time_limit 2", "time-limit"),
                             ("certify w.csv --tolerence 2", "tolerance"),
                             ("certify w.csv --activation tahn", "tanh"),
                             ("certify w.csv --model statc", "static"),
                             ("certify w.csv --solver cdsp", "csdp"),
                             ("certify w.csv --condition lichen", "li-chen"),
                             ("margin w.csv --of rat", "rate")):
            self.refused(words, f"did you mean '{meant}'?")
        self.refused("w.csv", "certify")
        self.refused("certify w.csv -gain 2", "--gain")
        self.refused("certify w.csv -output x", "--output")
        self.refused("certify w.csv --gain", "--gain VECTOR")
        self.refused("certify w.csv -o", "--output FILE")
        self.refused("certify w.csv --transpose=no", "without a value")
        self.refused("certify w.csv --gain 1 --gain 2", "twice")
        self.gammacert("certify", "w.csv", "--activation", "TanH", "--condition", "p1", expect=0)
        self.assertEqual(self.files(), ["w.csv"])

    def test_a_suggestion_never_changes_the_question(self):
        self.gammacert("certify", "w.csv", "-o", "w.cert", expect=PROVED)
        options = "lag decay dt eta gate data bias directed time weight".split()
        activations = "selu celu prelu relu6 rrelu gelu_tanh hardswish softmax sin sign log".split()
        calls = ([f"certify w.csv --{name} 1" for name in options] +
                 [f"certify w.csv --activation {name}" for name in activations] +
                 [f"certify w.csv --condition {name}" for name in ("P5", "theorem-6", "C")] +
                 ["verify w.cert --require locally-exponentially-stable",
                  "verify w.cert --require stable"])
        for call in calls:
            with self.subTest(call):
                error = self.gammacert(*call.split(), expect=ERROR).stderr
                self.assertIn("there is no", error)
                self.assertNotRegex(error, "did you mean|delta")

    def test_a_forgotten_value_does_not_swallow_the_next_option(self):
        self.refused("certify w.csv -o --transpose", "--output FILE")
        self.refused("certify w.csv --out-dir --transpose", "--out-dir DIR")
        self.assertEqual(self.files(), ["w.csv"])

    def test_options_without_meaning_are_never_ignored(self):
        self.gammacert("certify", "w.csv", "-o", "w.cert", expect=PROVED)
        for words in ("certify w.csv --model static --leak 2", "certify w.csv --step 2",
                      "certify w.csv --exact", "import w.csv --rate 1", "verify w.cert -o x",
                      "show w.cert --gain 2"):
            self.refused(words, "no meaning")
        self.refused("verify w.cert --gain 2", "WEIGHTS")
        self.refused("certify w.csv --keep-zeros", "--tolerance")
        self.refused("certify w.csv --alpha 1 --gain 2", "exclude")
        self.refused("certify w.csv --key W", "key")
        self.refused("certify w.cert --key W", "key")
        self.refused("certify w.csv --condition C5 --activation tanh", "C5")
        self.refused("certify w.csv --condition P3 --activation logistic", "P3")

    def test_bad_parameters(self):
        for option in "gain", "leak", "tau", "rate", "time-limit", "threads", "jobs":
            for value in "0", "-1", "nan", "inf", "1/0", "1,2", "x":
                self.refused(f"certify w.csv --{option} {value}", option)
            self.gammacert("certify", "w.csv", f"--{option}", "", expect=ERROR)
        self.refused("certify w.csv --gain 1,0,1", "entry 2")
        self.refused("certify w.csv --threads 1.5", "whole")
        self.refused("certify w.csv --time-limit 5ms", "5ms")
        self.refused("certify w.csv --time-limit 0m", "0m")
        self.refused("certify w.csv --tolerance -1%", "tolerance")
        self.refused("certify w.csv --max-memory 0", "limit")
        self.refused("certify w.csv --activation clamp:1:0", "clamp")
        self.refused("certify absent.csv", "absent.csv")

    def test_errors_are_json_too(self):
        for words in ("certify absent.csv", "certify w.csv --wrong", "certify", "verify w.csv",
                      "certify w.csv --gain 0", "certify w.csv -o absent/x", "certfy w.csv",
                      "certify w.csv -o -"):
            result = self.json(*words.split(), expect=ERROR)
            self.assertEqual((result["verdict"], result["conclusions"]), ("error", []))
            self.assertTrue(result["message"])


class Files(WithRing):
    def test_nothing_is_written_unasked(self):
        for command in self.help_texts():
            self.gammacert(command, "w.csv")
            self.assertEqual(self.files(), ["w.csv"], command)

    def test_an_input_is_never_overwritten(self):
        self.write("gain.txt", "1\n")
        os.symlink("w.csv", self.folder / "link")
        before = (self.folder / "w.csv").read_bytes()
        for words in ("w.csv -o w.csv", "w.csv -o ./w.csv", "w.csv -olink", "link --output=w.csv",
                      "w.csv --gain gain.txt -o gain.txt", "w.csv --gain=gain.txt -o gain.txt"):
            self.refused("certify " + words, "also an input")
        self.refused("import w.csv -o w.csv", "also an input")
        with open(self.folder / "w.csv") as weights:
            self.gammacert("certify", "-", "-o", "w.csv", stdin=weights, expect=ERROR)
        self.assertEqual((self.folder / "w.csv").read_bytes(), before)
        self.assertEqual((self.folder / "gain.txt").read_text(), "1\n")

    def test_a_failure_keeps_the_earlier_file(self):
        def small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
        earlier = self.write("net.cert", "earlier")
        earlier.chmod(0o600)
        self.gammacert("certify", "w.csv", "-o", earlier, "--gain", 0, expect=ERROR)
        self.gammacert("certify", "w.csv", "-o", earlier, "--max-work", 1, expect=UNDECIDED)
        self.gammacert("certify", "w.csv", "-o", earlier, preexec_fn=small_files, expect=ERROR)
        self.assertEqual((earlier.read_text(), self.files()), ("earlier", ["net.cert", "w.csv"]))
        self.gammacert("certify", "w.csv", "--output=net.cert", expect=PROVED)
        self.verifier(earlier, expect=PROVED)
        self.assertEqual(stat.S_IMODE(earlier.stat().st_mode), 0o600)

    def test_a_failed_write_is_never_a_pass(self):
        self.gammacert("certify", "w.csv", "-o", "w.cert", expect=PROVED)
        for path in "/dev/full", "absent/x", ".", "":
            done = self.gammacert("certify", "w.csv", "-o", path, expect=ERROR)
            self.assertEqual(done.stdout, "")
        self.refused("import w.csv -o /dev/full", "cannot write")
        calls = ["certify w.csv", "certify w.csv --json", "certify w.csv -o -", "verify w.cert",
                 "certify w.csv w.csv", "certify w.csv w.csv --json", "show w.cert --gamma",
                 "import w.csv", "conditions w.csv", "margin w.csv", "--help", "--version"]
        for call in [[GAMMACERT, *call.split()] for call in calls] + [[VERIFIER, "w.cert"]]:
            for redirection in ">/dev/full", ">&-":
                self.run_program("sh", "-c", f'"$@" {redirection}', "sh", *call, expect=ERROR)

    def test_pipes_and_network_files(self):
        weights = (self.folder / "w.csv").read_text()
        proof = self.gammacert("certify", "-", "--gain", "0.5", "-o", "-", input=weights).stdout
        self.verifier("-", input=proof, expect=PROVED)
        self.gammacert("import", "w.csv", "--gain", "0.5", "-o", "net.txt", expect=0)
        self.gammacert("verify", "-", "net.txt", input=proof, expect=PROVED)
        self.gammacert("certify", "net.txt", "--gain", 2, expect=REFUTED)

    def test_param_csdp_changes_nothing(self):
        self.matrix([[0, 2, -1], [-3, 0, 1], [1, -4, 0]])
        call = "certify", "w.csv", "--solver", "csdp", "--gain", "2.08297", "-o", "-"
        plain = self.gammacert(*call, expect=PROVED).output
        self.write("param.csdp", "axtol=1e3\natytol=1e3\nobjtol=1e3\nmaxiter=1\nprintlevel=3\n")
        self.assertEqual(self.gammacert(*call, expect=PROVED).output, plain)


class LongRuns(WithRing):
    def start(self, *arguments, **options):
        program = subprocess.Popen([GAMMACERT, "certify", *arguments], cwd=self.folder,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                                   **{"stdout": subprocess.PIPE, **options})
        self.addCleanup(program.__exit__, None, None, None)
        self.addCleanup(program.kill)
        return program

    def test_the_time_limit_ends_even_an_endless_read(self):
        os.mkfifo(self.folder / "stuck")
        for command, text in self.help_texts().items():
            if "  --time-limit " in text and command != "check":
                done = self.gammacert(command, "stuck", "--time-limit", "0.05s", timeout=60,
                                      expect=(UNDECIDED, ERROR))
                self.assertIn("time limit" if done.returncode == UNDECIDED else "--", done.output)
        result = self.json("certify", "stuck", "--time-limit", "0.001m", "-o", "x",
                           expect=UNDECIDED)
        self.assertEqual((result["verdict"], result["file"]), ("undecided", "stuck"))
        self.assertEqual(self.files(), ["stuck", "w.csv"])
        self.gammacert("certify", "w.csv", "--time-limit", "1e9h", expect=PROVED)

    def test_the_time_limit_ends_a_search(self):
        draw = random.Random(1).gauss
        self.matrix([[round(draw(0, 0.033), 5) for _ in range(600)] for _ in range(600)])
        done = self.gammacert("certify", "w.csv", "--solver", "csdp", "--time-limit", "0.1",
                              "-o", "x", expect=UNDECIDED)
        self.assertIn("time limit", done.stdout)
        self.assertEqual(self.files(), ["w.csv"])

    def test_an_interruption_while_writing_leaves_no_partial_file(self):
        self.write("chain.csv", "source,target,weight\n" +
                   "".join(f"n{k},n{k + 1},0.123456789\n" for k in range(60000)))
        (self.folder / "out").mkdir()
        for destination in ["-o", "out/x"], ["--out-dir", "out"]:
            program = self.start("chain.csv", *destination)
            wait_until(lambda: os.listdir(self.folder / "out"))
            program.send_signal(signal.SIGINT)
            self.assertIn(program.wait(), (-signal.SIGINT, PROVED))
            for path in (self.folder / "out").iterdir():  # the write may have won the race
                self.assertFalse(path.name.startswith("."))
                self.verifier(path, expect=PROVED)
                path.unlink()

    def test_progress_is_for_terminals_only(self):
        os.mkfifo(self.folder / "slow")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        for stderr in theirs, subprocess.PIPE:
            program = self.start("slow", "--solver", "csdp", "--json", stderr=stderr)
            with open(self.folder / "slow", "w") as slow:
                self.assertRaises(subprocess.TimeoutExpired, program.wait, 0.7)
                slow.write((self.folder / "w.csv").read_text())
            output, errors = program.communicate()
            self.assertEqual(json.loads(output)["verdict"], "proved")
            self.assertFalse(errors)
        os.write(theirs, b"$")
        os.close(theirs)
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(ours, 4096)
        self.assertRegex(shown, rb"\A\r\033\[K\w.*\r\033\[K\$\Z")
