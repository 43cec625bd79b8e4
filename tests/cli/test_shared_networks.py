"""Real networks are proved just below their critical gains, and refuted just above."""
import json

from support import PROVED, REFUTED, SHARED, Case, require_shared

DATA = SHARED / "data"


def setUpModule():
    require_shared()


class CriticalGains(Case):
    def settle(self, name, gain, verdict, *options):
        with self.subTest(name=name, gain=gain):
            self.gammacert("certify", DATA / name, "--gain", f"{gain:.9g}", "-o", "c.cert",
                           *options, expect=verdict)
            self.verifier("c.cert", expect=verdict)

    def test_either_side_of_each_known_gain(self):
        facts = json.loads((DATA / "expected.json").read_text())
        known = {name: fact for name, fact in facts.items() if "critical_gain" in fact}
        self.assertGreater(len(known), 10)
        for name, fact in known.items():
            low, high = fact["critical_gain"]
            options = ["--key", fact["key"]] if "key" in fact else []
            for distance in (1e-2, 1e-4):
                self.settle(name, low * (1 - distance), PROVED, *options)
                self.settle(name, high * (1 + distance), REFUTED, *options)

    def test_worm(self):
        self.settle("connectomes/herm_full_edgelist.csv", 0.00546, PROVED)
        self.settle("connectomes/herm_full_edgelist.csv", 0.00547, REFUTED)

    def test_grids_in_less_memory_than_the_semidefinite_program_takes(self):
        for name, low, high in (("olm1000.mtx", 0.041, 0.044), ("cryg2500.mtx", 0.272, 0.273)):
            self.settle("suitesparse/" + name, low, PROVED, "--max-memory", 50)
            self.settle("suitesparse/" + name, high, REFUTED, "--max-memory", 50)
