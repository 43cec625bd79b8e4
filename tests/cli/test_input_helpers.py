"""The helper programs: how they are found and started, and what their failures give."""
import gzip
import os
import re
import shutil
import signal

from support import BUILD, ERROR, GAMMACERT, Case
from test_input import FILES

HELPERS = {"npz": "gammacert-read-zip", "mat": "gammacert-read-mat"}


class Helpers(Case):
    def test_every_way_to_pass_a_file(self):
        for kind in HELPERS:
            self.write("-w", FILES[kind])
            self.write("w.gz", gzip.compress(FILES[kind]))
            for line in ('"$0" import ./-w', '"$0" import w.gz', '"$0" import - < ./-w',
                         '"$0" import /dev/stdin < ./-w', '"$0" import <(cat ./-w)',
                         '"$0" import ./-w <&-', 'TMPDIR=absent "$0" import ./-w',
                         'cp ./-w gone; { rm gone; "$0" import /dev/fd/7; } 7< gone'):
                with self.subTest(kind, line=line):
                    done = self.run_program("bash", "-c", line, GAMMACERT, expect=0)
                    self.assertIn("2 x 2, 3 nonzeros", done.stderr)

    def test_sigchld_may_be_ignored(self):
        for kind in HELPERS:
            done = self.gammacert("import", self.write("w", FILES[kind]), expect=0,
                                  preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
            self.assertIn("2 x 2, 3 nonzeros", done.stderr)

    def test_they_are_found_on_the_path_or_missed_by_name(self):
        moved = shutil.copy(GAMMACERT, self.folder)
        for kind, helper in HELPERS.items():
            path = self.write("w", FILES[kind])
            self.run_program(moved, "import", path, expect=0, env={**os.environ, "PATH": BUILD})
            if any(map(os.path.exists, re.findall(rb"/[ -~]*libexec/gammacert",
                                                  GAMMACERT.read_bytes()))):
                self.skipTest("the helper programs are installed")
            done = self.run_program(moved, "import", path, expect=ERROR,
                                    env={**os.environ, "PATH": "/absent"})
            self.assertIn(f"needs the helper program {helper}", done.stderr)

    def test_a_broken_helper_is_an_error(self):
        """The input is more than a socket holds, so the reader is left writing to nobody."""
        moved = shutil.copy(GAMMACERT, self.folder)
        path = self.write("w.gz", gzip.compress(FILES["mat"] + bytes(1 << 22)))
        greeting = self.gammacert("--version").stdout.strip().ljust(32, "\0").encode()
        for sent, end, reason in [(greeting, "kill -SEGV $$", "crashed"),
                                  (greeting + b"\xff" * 200, "exit 0", "crashed"),
                                  (b"", "exit 127", "does not start"),
                                  (b"gammacert 0".ljust(32), "exit 0", "another release")]:
            self.write("sent", sent)
            script = f"#!/bin/sh\nulimit -c 0\ncat sent >&0\n{end}\n"
            self.write(HELPERS["mat"], script).chmod(0o755)
            done = self.run_program(moved, "certify", path, expect=ERROR)
            self.assertIn(reason, done.stderr)
