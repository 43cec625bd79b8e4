"""Outputs are tried before any work, and the trial harms nothing."""
import os
import subprocess

from support import Case, ERROR, PROVED, REFUTED

# The input `stuck` is a pipe that nobody writes to, and the study would take days.
WRITERS = ("certify stuck -o", "check stuck --gamma 1 -o", "import stuck -o", "report stuck -o",
           "generate bam stuck -o", "simulate stuck --csv", "simulate stuck --plot",
           "sweep small-world --samples 1e6 --csv", "sweep small-world --samples 1e6 --plot")


class Outputs(Case):
    def setUp(self):
        super().setUp()
        os.mkfifo(self.folder / "stuck")
        self.matrix([[0, -3], [2, 0]])

    def refused(self, *words):
        self.assertIn("cannot write", self.gammacert(*words, expect=ERROR, timeout=60).output)

    def test_a_bad_file_is_refused_before_the_input_is_read(self):
        for writer in WRITERS:
            for path in "absent/x", ".", "w.csv/x", "", "x" * 300, "/proc/x":
                with self.subTest(writer=writer, path=path):
                    self.refused(*writer.split(), path)

    def test_a_bad_folder_is_refused(self):
        for command in "certify", "margin", "conditions":
            for path in "w.csv/x", "", "/proc":
                with self.subTest(command=command, path=path):
                    self.refused(command, "w.csv", "--out-dir", path)

    def test_no_end_of_a_margin_is_saved_unless_both_can_be(self):
        (self.folder / "out/upper.cert").mkdir(parents=True)
        self.refused("margin", self.matrix([[2]]), "--out-dir", "out")
        self.assertEqual(os.listdir(self.folder / "out"), ["upper.cert"])

    def test_the_trial_leaves_nothing_and_changes_nothing(self):
        earlier = self.write("earlier", "precious")
        before = earlier.stat()
        for path in "earlier", "new":
            self.gammacert("certify", "absent.csv", "-o", path, expect=ERROR)
        self.assertEqual(earlier.read_text(), "precious")
        self.assertEqual(earlier.stat().st_mtime_ns, before.st_mtime_ns)
        self.assertEqual(sorted(os.listdir(self.folder)), ["earlier", "stuck", "w.csv"])

    def test_the_reader_of_a_named_pipe_gets_the_whole_certificate(self):
        with subprocess.Popen(["cat", self.folder / "stuck"], stdout=subprocess.PIPE) as reader:
            self.addCleanup(reader.kill)
            self.gammacert("certify", "w.csv", "-o", "stuck", expect=PROVED, timeout=60)
            self.verifier(self.write("copy.cert", reader.stdout.read()), expect=PROVED)

    def test_a_device_is_an_output(self):
        self.gammacert("certify", self.matrix([[2]]), "-o", os.devnull, expect=REFUTED)
