"""Networks with known answers for `decide`, from outside the project."""
import json

import numpy

from support import Case, PROVED, REFUTED, SHARED, UNDECIDED, require_shared

setUpModule = require_shared


def listed(value):
    return ",".join(map(str, value)) if isinstance(value, list) else value


class KnownAnswers(Case):
    def describe(self, case):
        """The weights and the options that describe the network; and the question."""
        if "weights" in case:
            network = [self.matrix(case["weights"])]
        else:
            network = [self.folder / "system.npz"]
            numpy.savez(network[0], **{name: numpy.array(case[name], float)
                                       for name in "ABCD" if name in case})
        if "delayed" in case:
            network += ["--delayed", self.matrix(case["delayed"], "delayed.csv")]
        return tuple(start + [f"--{name}={listed(case[name])}" for name in names if name in case]
                     for start, names in ((network, ("model", "activation", "leak", "tau", "gain")),
                                          ([], ("input", "delays", "require"))))

    def test_each_gets_its_truth_and_no_trap_springs(self):
        codes = {"stable": PROVED, "unstable": REFUTED}
        for case in json.loads((SHARED / "cases" / "stability.json").read_text()):
            with self.subTest(case["name"]):
                network, question = self.describe(case)
                allowed = codes.get(case["truth"])
                if case["truth"] == "trap":
                    allowed = tuple({PROVED, REFUTED, UNDECIDED} - {codes[case["never"]]})
                code = self.gammacert("decide", *network, *question, "-o", "c",
                                      expect=allowed).returncode
                if code != UNDECIDED:
                    self.gammacert("verify", "c", *network, *question, expect=code)
                    self.verifier("c", expect=code)
