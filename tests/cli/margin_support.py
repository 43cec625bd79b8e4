"""Runs `margin`, and has both verifiers confirm the ends."""
from fractions import Fraction as Q
import shutil

from claims_support import Claims
from support import PROVED, REFUTED


class Margins(Claims):
    def margin(self, W, options="", expect=PROVED):
        shutil.rmtree(self.folder / "ends", ignore_errors=True)
        result = self.json("margin", self.weights(W), *options.split(), "--out-dir", "ends",
                           expect=expect)
        for end, code in (("lower", PROVED), ("upper", REFUTED)):
            path = self.folder / "ends" / f"{end}.cert"
            self.assertEqual(path.exists(), result[end] is not None)
            if path.exists():
                self.confirm(path, code)
        return result

    def assert_brackets(self, W, options, critical, width=1e-6):
        result = self.margin(W, options)
        lower, upper = Q(result["lower"]), Q(result["upper"])
        self.assertTrue(lower < critical <= upper, (result["message"], float(critical)))
        self.assertLessEqual(upper / lower - 1, width)
