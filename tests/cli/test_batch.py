"""Many inputs to certify and verify: order, names, reruns, isolation and interruption."""
import json
import os
import pathlib
import resource
import shutil
import signal
import subprocess
import unittest

from support import Case, ERROR, GAMMACERT, PROVED, REFUTED, REJECTED, UNDECIDED, wait_until

GOOD, OTHER, BAD = [[0, -3], [2, 0]], [[0, -1], [5, 0]], [[2, 0], [0, 0]]


class Batch(Case):
    def setUp(self):
        super().setUp()
        for name, rows in ("a", GOOD), ("b", OTHER), ("c", BAD):
            (self.folder / name).mkdir()
            self.matrix(rows, f"{name}/w.csv")

    def lines(self, *arguments, **options):
        done = self.gammacert(*arguments, "--json", **options)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def column(self, member, *arguments, **options):
        return [line.get(member) for line in self.lines(*arguments, **options)]

    def stored(self):
        return sorted(path.name for path in (self.folder / "out").iterdir())


class Results(Batch):
    def test_a_bad_input_stops_nothing_and_lines_keep_their_order(self):
        self.write("junk.csv", "1,x\n")
        files = ["junk.csv", "a/w.csv", "absent/w.csv", "c/w.csv", "b/w.csv"] * 8
        for extra in [], ["--out-dir", "out"]:
            lines = self.lines("certify", *files, "--jobs", 7, *extra, expect=ERROR)
            self.assertEqual([line["file"] for line in lines], files)
            self.assertEqual([line["verdict"] for line in lines],
                             ["error", "proved", "error", "refuted", "proved"] * 8)
        self.assertEqual(len(self.stored()), 3)

    def test_the_exit_code_is_the_gravest(self):
        os.mkfifo(self.folder / "stuck")
        self.gammacert("certify", "a/w.csv", "b/w.csv", expect=PROVED)
        done = self.gammacert("certify", "c/w.csv", "b/w.csv", expect=REFUTED)
        self.assertIn("2 inputs: 1 proved, 1 refuted", done.stdout)
        self.gammacert("certify", "a/w.csv", "-o", "a.cert", expect=PROVED)
        self.gammacert("certify", "c/w.csv", "-o", "c.cert", expect=REFUTED)
        self.write("false.cert", (self.folder / "a.cert").read_text().replace("-3", "3"))
        files = ["a.cert", "a.cert"]
        for name, code in (("c.cert", REFUTED), ("stuck", UNDECIDED), ("false.cert", REJECTED),
                           ("absent", ERROR)):
            files.insert(2, name)
            self.gammacert("verify", *files, "--time-limit", 1, expect=code)

    def test_a_line_names_the_whole_claim_and_the_kind_of_time(self):
        for options, words in (
                ([], "proved     a/w.csv: P1, in continuous time"),
                (["--rate", 0.1, "--tolerance", "200%"],
                 "refuted    a/w.csv: P1 at rate 0.1 with tolerance 200%, in continuous time"),
                (["--model", "discrete"],
                 "refuted    a/w.csv: the contraction test, in discrete time"),
                (["--rate", 0.1, "--max-work", 1], "(P1 at rate 0.1), in continuous time")):
            done = self.gammacert("certify", "a/w.csv", "b/w.csv", *options)
            self.assertTrue(done.stdout.splitlines()[0].endswith(words), done.stdout)

    def test_the_time_limit_is_for_each_input(self):
        os.mkfifo(self.folder / "stuck")
        self.assertEqual(self.column("verdict", "certify", "stuck", "a/w.csv", "--jobs", 1,
                                     "--time-limit", 1, expect=UNDECIDED), ["undecided", "proved"])

    def test_more_jobs_than_file_descriptors(self):
        def few_files():
            resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24))
        verdicts = self.column("verdict", "certify", *["a/w.csv"] * 60, "--jobs", 60,
                               preexec_fn=few_files, expect=PROVED)
        self.assertEqual(verdicts, ["proved"] * 60)

    def test_exit_codes_survive_an_ignored_sigchld(self):
        self.gammacert("certify", "a/w.csv", "c/w.csv", expect=REFUTED,
                       preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))

    def test_a_file_name_cannot_forge_a_line(self):
        name = self.matrix(BAD, "x\nproved     y.csv").name
        done = self.gammacert("certify", name, "--out-dir", "out", expect=REFUTED)
        self.assertEqual(len(done.stdout.splitlines()), 1)

    def test_bad_usage(self):
        for words, message in ((["a/w.csv", "b/w.csv", "-o", "x"], "--out-dir"),
                               (["a/w.csv", "-o", "x", "--out-dir", "out"], "--out-dir"),
                               (["a/w.csv", "b/w.csv", "--jobs", 0], "--jobs"),
                               (["a/w.csv", "--out-dir", "b/w.csv"], "cannot write"),
                               (["a/w.csv", "--out-dir", ""], "cannot write"),
                               (["-", "--out-dir", "a"], "regular file")):
            self.assertIn(message, self.gammacert("certify", *words, input="0",
                                                  expect=ERROR).output)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a", "b", "c"])


class Stored(Batch):
    def reused(self, *options, expect=PROVED):
        return self.column("reused", "certify", "a/w.csv", "--out-dir", "out", *options,
                           expect=expect) == [True]

    def test_names_depend_on_neither_company_nor_spelling(self):
        self.gammacert("certify", "a/w.csv", "b/w.csv", "--out-dir", "out", expect=PROVED)
        names = self.stored()
        self.assertEqual(len(names), 2)
        for folder in "a", "b":
            for path in "w.csv", self.folder / folder / "w.csv", f"../c/../{folder}//w.csv":
                self.assertEqual(self.column("reused", "certify", path, "--out-dir", "../out/",
                                             cwd=self.folder / folder), [True])
        self.assertEqual(self.stored(), names)

    def test_names_stay_the_same_between_releases(self):
        self.gammacert("certify", "a/w.csv", "--out-dir", "c", expect=PROVED)
        self.assertTrue((self.folder / "c" / "w-171b186bd571c885.cert").exists())

    def test_equal_stems_and_long_names_stay_apart(self):
        names = ["w.csv", "w.txt", "w", "é" * 120 + "1.csv", "é" * 120 + "2.csv"]
        for name in names:
            self.matrix(GOOD, name)
        self.gammacert("certify", *names, "--out-dir", "out", expect=PROVED)
        self.assertEqual(len(self.stored()), len(names))

    def test_the_project_may_move(self):
        self.gammacert("certify", "a/w.csv", "--out-dir", "out", expect=PROVED)
        (self.folder / "moved").mkdir()
        for name in "a", "out":
            (self.folder / name).rename(self.folder / "moved" / name)
        self.gammacert("verify", "moved/a/w.csv", "--out-dir", "moved/out", expect=PROVED)

    def test_a_rerun_keeps_only_what_answers_the_same_question(self):
        self.assertFalse(self.reused("--condition", "C4"))
        self.assertTrue(self.reused("--condition", "C4"))
        self.assertFalse(self.reused())
        for change in (["--rate", "0.1"], ["--tolerance", "1%"], ["--gain", "0.5"],
                       ["--activation", "tanh"], ["--transpose"]):
            self.assertFalse(self.reused(*change), change)
            self.assertTrue(self.reused(*change), change)
        self.assertFalse(self.reused())
        self.assertFalse(self.reused("--rate", 9, expect=ERROR))
        self.matrix(BAD, "a/w.csv")
        self.assertFalse(self.reused(expect=REFUTED))
        self.assertTrue(self.reused(expect=REFUTED))
        self.assertEqual(len(self.stored()), 1)

    def test_a_refutation_of_more_is_not_reused(self):
        self.assertFalse(self.reused("--tolerance", "5", expect=REFUTED))
        self.assertFalse(self.reused())

    def test_a_damaged_certificate_is_replaced(self):
        self.assertFalse(self.reused())
        path = self.folder / "out" / self.stored()[0]
        good = path.read_text()
        for damaged in "", good[:-9], good[:good.index("gamma ")] + "gamma 1 1000\nend\n":
            path.write_text(damaged)
            self.assertFalse(self.reused())
            self.assertEqual(path.read_text(), good)

    def test_verify_checks_each_input_against_its_own(self):
        files = ["a/w.csv", "b/w.csv", "c/w.csv"]
        paths = self.column("certificate", "certify", *files, "--out-dir", "out")
        self.assertEqual(self.column("verdict", "verify", *paths, expect=REFUTED),
                         ["proved", "proved", "refuted"])
        self.assertEqual(self.column("file", "verify", *paths[:2], expect=PROVED), paths[:2])
        self.gammacert("verify", *paths[:2], "--gain", 2, expect=ERROR)
        self.gammacert("verify", paths[0], files[1], expect=REJECTED)
        self.gammacert("verify", *files[:2], "--out-dir", "out", expect=PROVED)
        self.gammacert("verify", *files[:2], "--out-dir", "out", "--gain", 2, expect=REJECTED)
        self.matrix(GOOD, "b/w.csv")
        (self.folder / paths[2]).unlink()
        self.assertEqual(self.column("verdict", "verify", *files, "--out-dir", "out", expect=ERROR),
                         ["proved", "rejected", "error"])
        self.gammacert("verify", files[0], "--out-dir", "absent", expect=ERROR)

    @unittest.skipUnless(shutil.which("parallel"), "GNU parallel is absent")
    def test_gnu_parallel(self):
        files = ["a/w.csv", "b/w.csv"]
        done = self.run_program("parallel", "--will-cite", "--keep-order", "--quote", GAMMACERT,
                                "certify", "{}", "--out-dir", "out", "--json", ":::", *files,
                                env={**os.environ, "HOME": str(self.folder)}, expect=0)
        self.assertEqual([json.loads(line)["file"] for line in done.stdout.splitlines()], files)
        self.gammacert("verify", *files, "--out-dir", "out", expect=PROVED)


def is_running(process):
    try:
        return ") Z " not in pathlib.Path(f"/proc/{process}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


class Signals(Batch):
    def start_stuck(self, *files):
        """Returns the program and the process of its first input, which waits on a pipe."""
        pipe = self.folder / "stuck"
        if not pipe.exists():
            os.mkfifo(pipe)
        program = subprocess.Popen([GAMMACERT, "certify", "stuck", *files, "--jobs", "1", "--json"],
                                   cwd=self.folder, stdout=subprocess.PIPE, text=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(program.__exit__, None, None, None)
        self.addCleanup(program.kill)
        return program, wait_until(lambda: self.child_of(program.pid))

    def child_of(self, parent):
        for process in filter(str.isdigit, os.listdir("/proc")):
            try:
                status = pathlib.Path(f"/proc/{process}/status").read_bytes()
            except OSError:
                continue
            if b"\nPPid:\t%d\n" % parent in status:
                return int(process)
        return None

    def test_a_crash_costs_one_input(self):
        program, worker = self.start_stuck("a/w.csv")
        os.kill(worker, signal.SIGKILL)
        lines = [json.loads(line) for line in program.stdout]
        self.assertEqual([line["verdict"] for line in lines], ["error", "proved"])
        self.assertIn("signal", lines[0]["message"])
        self.assertEqual(program.wait(), ERROR)

    def test_no_worker_outlives_an_interruption(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
            if signal.getsignal(number) == signal.SIG_IGN and number != signal.SIGINT:
                continue
            program, worker = self.start_stuck("a/w.csv")
            program.send_signal(number)
            self.assertEqual(program.wait(), -number)
            if number == signal.SIGKILL:
                wait_until(lambda: not is_running(worker))
            self.assertFalse(is_running(worker))
            self.assertEqual(program.stdout.read(), "")
