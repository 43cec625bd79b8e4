"""Published models, read from their owners' files, with equilibria known from floating point."""
import numpy as np

from equilibria_support import EquilibriaCase, growth
from support import REFUTED, SHARED, require_shared

setUpModule = require_shared
MODELS = SHARED / "data" / "models"


class Published(EquilibriaCase):
    def assert_stable_at(self, sums, units, name, *options):
        """Each reference value is the sum of h at a stable equilibrium."""
        rows = self.equilibria(MODELS / name, *options, "--input", 0)["equilibria"]
        found = [sum(row["state"][:units]) for row in rows if row["stability"] == "stable"]
        for reference in sums:
            self.assertLess(min(abs(total - reference) for total in found), 1e-7, found)

    def test_voice_detectors(self):
        self.assert_stable_at([5.14363473], 128, "silero_vad_16k.safetensors")
        self.assert_stable_at([3.63699076], 128, "silero_vad_16k_op15.onnx")

    def test_the_slowest_layer_of_the_denoiser_is_locally_stable(self):
        self.assert_stable_at([-4.9065513], 128, "dtln_model.h5", "--layer", "lstm")

    def test_an_equilibrium_beyond_the_reach_of_explicit_steps_is_found(self):
        self.equilibria(MODELS / "dtln_model.h5", "--layer", "lstm", "--input", -0.05)

    def test_the_next_layer_of_the_denoiser_is_bistable(self):
        layer = "--layer", "lstm_1"
        self.assert_stable_at([-2.83241257, 2.20522557], 128, "dtln_model.h5", *layer)
        self.gammacert("decide", MODELS / "dtln_model.h5", *layer, "--input", 0, expect=REFUTED)

    def test_a_gru(self):
        self.assert_stable_at([0.51756306], 8, "gru_torch.json", "--layer", "gru")

    def test_an_oscillator_has_only_unstable_equilibria(self):
        network = (MODELS / "N100_T1208-100644_state_dict.pkl", "--key", "rnn.w_rec", "--model",
                   "discrete-field", "--leak", 0.1, "--activation", "tanh")
        rows = self.equilibria(*network, "--input", 0)["equilibria"]
        self.assertEqual({row["stability"] for row in rows}, {"unstable"})
        lines = self.gammacert("import", *network, expect=0).stdout.splitlines()
        W = np.array([[float.fromhex(word) if "x" in word else float(word)
                       for word in line.split()[1:]] for line in lines if line.startswith("row")])
        radii = [round(1 + growth(lambda x: 0.9 * x + 0.1 * W @ np.tanh(x), np.array(row["state"]),
                                  True), 4) for row in rows]
        self.assertEqual((radii.count(1.0806), radii.count(1.0037)), (1, 2), radii)
