"""Real --json output against docs/result.schema.json."""
import json
import unittest

from support import Case, ROOT

try:
    import jsonschema
except ImportError:
    jsonschema = None

SCHEMA = json.loads((ROOT / "docs/result.schema.json").read_text())
CALLS = """
certify w.csv --rate 0.01 --tolerance 0.1% -o w.cert
certify w.csv --gain 2 -o refutation.cert
certify w.csv --max-work 1
certify w.csv --time-limit 1e-6
certify w.csv --tolerance 1e-30 --keep-zeros
certify w.csv absent.csv w.csv --out-dir out --jobs 1
certify w.csv --model discrete --gain 0.1
verify w.cert refutation.cert absent.cert
verify w.csv --out-dir out --gain 3
check w.csv --gamma 1
check w.csv --gamma 24/5,1,3/2
show w.cert --gamma
conditions w.csv --activation sat
conditions w.csv --gain 9
margin w.csv
margin w.csv --of rate --gain 0.01
margin w.csv --of tolerance
margin w.csv --of rate --gain 9
margin zero.csv
certify w.csv --simulate
certify w.csv --gain 2 --activation tanh --simulate
simulate w.cert
decide w.csv --activation tanh --gain 1.2
decide w.csv --activation tanh --gain 1.2 --input 0
decide w.csv --activation tanh --gain 1.2 --input 0.5,0,0
decide w.csv --activation tanh --gain 1.2 --input 1,0,0 --simulate
decide w.csv --delayed all --delays common --delay-slope 0.5 --gain 0.1
decide w.csv --model discrete-field --gain 0.1
decide one.csv --activation tanh
decide layer.json
equilibria one.csv --activation tanh --input 0
equilibria w.csv --activation tanh --input 0
margin w.csv --of stability --precision 0.1
check zero.csv --storage one.csv --gamma 1
"""


def setUpModule():
    if not jsonschema:
        raise unittest.SkipTest("jsonschema is absent")


class Schema(Case):
    def test_every_command_fits_and_every_member_is_described(self):
        jsonschema.Draft202012Validator.check_schema(SCHEMA)
        validator = jsonschema.Draft202012Validator({**SCHEMA, "additionalProperties": False})
        self.matrix([[0, 0, -1], [4, 0, 0], [0, 1.5, 0]])
        self.matrix([[0]], "zero.csv")
        self.matrix([[1]], "one.csv")
        self.write("layer.json", '{"rnn.weight_hh_l0": [[0.5]], "rnn.weight_ih_l0": [[1.0]]}')
        calls = CALLS.strip().splitlines()
        for command, text in self.help_texts().items():
            if "  --json " in text:
                calls += [f"{command} w.csv --activation tanh", f"{command} --wrong"]
        verdicts = set()
        for call in calls:
            with self.subTest(call):
                lines = self.gammacert(*call.split(), "--json").stdout.splitlines()
                self.assertTrue(lines)
                for result in map(json.loads, lines):
                    validator.validate(result)
                    verdicts.add(result.get("verdict"))
        self.assertEqual(verdicts - {None}, set(SCHEMA["$defs"]["verdict"]["enum"]))

    def test_only_a_proof_may_conclude(self):
        result = self.json("certify", self.matrix([[0]]))
        jsonschema.validate(result, SCHEMA)
        self.assertRaises(jsonschema.ValidationError, jsonschema.validate,
                          {**result, "verdict": "refuted"}, SCHEMA)
