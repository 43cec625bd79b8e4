"""The tests with a full matrix through `certify` and `check`, against independent answers."""
import itertools
import json

import numpy as np

from support import ERROR, PROVED, REFUTED, REJECTED, SHARED, UNDECIDED
from verifier_support import BothVerifiers

ANGLES = np.exp(1j * np.linspace(0, np.pi, 4001))


def listed(values):
    return ",".join(f"{value:.3g}" for value in values)


def random_system(rng, states, neurons, discrete):
    A = rng.standard_normal((states, states))
    poles = np.linalg.eigvals(A)
    A = A / abs(poles).max() / 1.1 if discrete else A - (poles.real.max() + 0.1) * np.eye(states)
    return dict(A=A, B=rng.standard_normal((states, neurons)),
                C=rng.standard_normal((neurons, states)))


def response(system, points):
    """Of a system with one neuron."""
    A, B, C = (np.array(system[name]) for name in "ABC")
    return (C @ np.linalg.solve(points[:, None, None] * np.eye(len(A)) - A, B[None])).ravel()


class FullMatrix(BothVerifiers):
    def saved(self, network):
        if isinstance(network, dict):
            np.savez(self.folder / "w.npz", **network)
            return "w.npz"
        np.save(self.folder / "w.npy", np.array(network, float))
        return "w.npy"

    def certify(self, network, options, expect=(PROVED, UNDECIDED)):
        done = self.gammacert("certify", self.saved(network), *options.split(), "-o", "c",
                              expect=expect)
        if done.returncode == PROVED:
            self.verifier("c", expect=PROVED)
        return done

    def assert_limit(self, network, options, gain, within):
        self.certify(network, f"{options} --gain {gain * (1 - within):.8g}", PROVED)
        self.certify(network, f"{options} --gain {gain * (1 + within):.8g}", UNDECIDED)


class Limits(FullMatrix):
    def test_published_circle_gains(self):
        if not SHARED.is_dir():
            self.skipTest("the outside test data is absent")
        cases = json.loads((SHARED / "cases" / "stability.json").read_text())
        for name, gain in ("carrasco1", 0.7935), ("carrasco2", 0.1984), ("carrasco4", 1.5312):
            case = next(case for case in cases if case["name"] == f"{name}-circle")
            self.assert_limit({key: case[key] for key in "ABC"},
                              "--model discrete-lure --condition circle", gain, 5e-4)

    def test_one_loop_reaches_the_circle_of_its_frequency_response(self):
        rng = np.random.default_rng(1)
        for discrete, feedthrough, _ in itertools.product((True, False), (0, 0.3), range(3)):
            system = random_system(rng, 4, 1, discrete)
            values = response(system, ANGLES if discrete else (ANGLES - 1) / (ANGLES + 1 + 1e-12))
            sign = np.sign(values.real[abs(values.real).argmax()])
            system.update(C=sign * system["C"], D=[[feedthrough]])
            self.assert_limit(system, f"--model {'discrete-' * discrete}lure --condition circle",
                              1 / (abs(values.real).max() + feedthrough), 2e-3)

    def test_popov_proves_an_oscillator_at_any_gain(self):
        system = dict(A=[[0, 1], [-1, -0.5]], B=[[0], [-1]], C=[[1, 0]])
        self.assert_limit(system, "--model lure --condition circle", 1.25, 1e-3)
        self.certify(system, "--model lure --condition popov --gain 1000", PROVED)

    def test_popov_reaches_the_limit_of_p1_whatever_the_time_constants(self):
        """Both are too large for the semidefinite program to follow a search that gave up."""
        rng = np.random.default_rng(2)
        noise = rng.standard_normal((32, 32)) / 6
        rotating = noise - noise.T + np.diag(np.linspace(-1, 1, 32))
        forward = 3 * np.triu(noise, 1) + np.diag(np.linspace(1, -1, 32))
        for W in rotating, forward:
            self.assert_limit(W, f"--condition popov --tau {listed(10**rng.uniform(-1, 1, 32))}",
                              1, 0.02)

    def test_circle_reaches_a_disguised_orthogonal_network(self):
        rng = np.random.default_rng(3)
        Q, units = np.linalg.qr(rng.standard_normal((60, 60)))[0], 10**rng.uniform(-6, 6, 60)
        self.assert_limit(Q * units / units[:, None], "--model discrete --condition circle", 1,
                          2e-3)

    def test_popov_uses_a_least_slope_above_zero(self):
        """Without the neuron, the system is unstable."""
        system = dict(A=[[0, 1], [1, -0.5]], B=[[0], [-4]], C=[[1, 0]])
        self.certify(system, "--model lure --condition popov --activation leaky-relu:0.3", PROVED)
        self.certify(system, "--model lure --condition popov --activation leaky-relu:0.2",
                     UNDECIDED)

    def test_each_test_goes_further_than_the_one_before(self):
        tests = ("contraction", "circle", "zames-falb", "repeated --input 0")
        networks = [[0.8, -1], [0.8, -0.4]], [[0.5, -1], [1, -0.5]], [[1, -1], [1, -1]]
        for k, W in enumerate(networks):
            options = "--model discrete --activation tanh --condition "
            self.certify(W, options + tests[k], UNDECIDED if k else REFUTED)
            self.certify(W, options + tests[k + 1], PROVED)
        options = "--model discrete --activation relu --input 0 --condition "
        self.certify([[0, -2], [-2, 0]], options + "repeated", UNDECIDED)
        self.certify([[0, -2], [-2, 0]], options + "relu-cone", PROVED)


class Random(FullMatrix):
    def test_the_two_searches_agree_and_no_vertex_is_unstable(self):
        rng, verdicts = np.random.default_rng(4), []
        for discrete, second, _ in itertools.product((True, False), (True, False), range(8)):
            system, gain = random_system(rng, 3, 2, discrete), round(10**rng.uniform(-1.7, 0), 3)
            condition = ("zames-falb" if discrete else "popov") if second else "circle"
            options = f"--model {'discrete-' * discrete}lure --condition {condition} --gain {gain}"
            verdicts.append(self.certify(system, options).returncode)
            self.certify(system, options + " --solver csdp", verdicts[-1])
            for slopes in itertools.product((0, gain), repeat=2):
                poles = np.linalg.eigvals(system["A"] + system["B"] * slopes @ system["C"])
                stable = abs(poles).max() < 1 if discrete else poles.real.max() < 0
                self.assertTrue(stable or verdicts[-1] != PROVED)
        self.assertGreater(min(verdicts.count(PROVED), verdicts.count(UNDECIDED)), 5)

    def test_a_proof_at_zero_agrees_with_simulation(self):
        rng, verdicts = np.random.default_rng(5), []
        tests = ("repeated", "tanh", np.tanh), ("relu-cone", "relu", lambda y: np.maximum(y, 0))
        for (condition, name, g), _ in itertools.product(tests, range(12)):
            W, x = 0.8 * rng.standard_normal((3, 3)), 5 * rng.standard_normal((3, 50))
            verdicts.append(self.certify(W, f"--model discrete --activation {name} --input 0 "
                                            f"--condition {condition}").returncode)
            for _ in range(3000 * (verdicts[-1] == PROVED)):
                x = g(W @ x)
            self.assertTrue(verdicts[-1] != PROVED or abs(x).max() < 1e-3)
        self.assertGreater(min(verdicts.count(PROVED), verdicts.count(UNDECIDED)), 4)


class Refusals(FullMatrix):
    def test_a_test_that_does_not_apply_says_why(self):
        looped = dict(A=[[-0.5]], B=[[1]], C=[[0.1]], D=[[0.1]])
        for network, options, words in (
                ([[0.5]], "--condition zames-falb", "local-field"),
                ([[0.5]], "--model discrete --condition popov", "discrete"),
                ([[0.5]], "--model discrete --activation gelu --condition zames-falb", "monotone"),
                ([[0.5]], "--activation tanh --condition repeated", "--input 0"),
                ([[0.5]], "--activation tanh --condition relu-cone --input 0", "relu"),
                (looped, "--model lure --condition popov", "feedthrough"),
                (looped, "--model discrete-lure --condition zames-falb", "feedthrough")):
            with self.subTest(options):
                self.assertIn(words, self.certify(network, options, ERROR).output)

    def test_an_unstable_linear_part_is_named(self):
        done = self.certify(dict(A=[[2]], B=[[0.1]], C=[[0.1]]),
                            "--model discrete-lure --condition circle", UNDECIDED)
        self.assertIn("the linear system looks unstable", done.output)

    def test_past_the_limits_the_cost_is_given(self):
        n = 20000
        self.write("ring.mtx", f"%%MatrixMarket matrix coordinate real general\n{n} {n} {n}\n"
                   + "".join(f"{i + 1} {(i + 1) % n + 1} 0.5\n" for i in range(n)))
        for test in "circle", "zames-falb", "repeated --input 0", "relu-cone --input 0":
            done = self.gammacert("certify", "ring.mtx", "--model", "discrete", "--activation",
                                  "relu", "--condition", *test.split(), expect=UNDECIDED)
            self.assertRegex(done.output, r"order \d+.*--max-work")
        done = self.certify(np.eye(150) / 2, "--activation relu --condition relu-cone --input 0",
                            UNDECIDED)
        self.assertRegex(done.output, "semidefinite program.*--max-(work|memory)")

    def test_the_search_stops_when_it_has_used_its_work(self):
        W = np.random.default_rng(1).standard_normal((100, 100)) / 10
        options = "--model discrete --condition circle --gain 0.741"
        self.certify(W, options, PROVED)
        done = self.certify(W, options + " --max-work 33000000", UNDECIDED)
        self.assertIn("has used its 33000000 units of work", done.output)


class Check(FullMatrix):
    def check(self, W, P, gamma, expect, options="--model discrete"):
        np.savetxt(self.folder / "P.txt", P)
        result = self.json("check", self.saved(W), "--storage", "P.txt", "--gamma", gamma,
                           *options.split(), "-o", "c", expect=expect)
        if expect != ERROR:
            self.assert_valid((self.folder / "c").read_text(), expect)
        return result

    def test_it_agrees_with_the_eigenvalues_of_the_form(self):
        rng, passed = np.random.default_rng(6), 0
        for _ in range(20):
            W, noise = 0.3 * rng.standard_normal((3, 3)), 0.1 * rng.standard_normal((3, 3))
            P, sector = np.eye(3) + noise + noise.T, np.diag(rng.integers(2, 4, 3))
            form = np.block([[P, -W.T @ sector / 2], [-sector @ W / 2, sector - P]])
            holds = np.linalg.eigvalsh(form)[0] > 0
            result = self.check(W, P, listed(sector.diagonal()), PROVED if holds else REJECTED)
            passed += holds
            if not holds:
                v = np.array(result["vector"], float)
                self.assertLessEqual(v @ form @ v, 0)
        self.assertTrue(3 < passed < 17)

    def test_only_the_symmetric_part_of_p_counts(self):
        self.check([[0.5, 0], [0, 0.5]], [[1, 7], [-7, 1]], "2", PROVED)

    def test_p_has_the_order_of_the_state(self):
        system = dict(A=-np.eye(2), B=[[0.5], [0]], C=[[0.5, 0.5]], D=[[0.1]])
        self.check(system, np.eye(2), "2", PROVED, "--model lure")
        self.check(system, np.eye(2), "0.01", REJECTED, "--model lure")
        self.assertIn("2 x 2", self.check(system, [[1]], "2", ERROR, "--model lure")["message"])

    def test_each_kind_of_failure_is_named(self):
        for P, gamma, words in (([[-1]], "2", "P is not positive definite"),
                                ([[1]], "-2", "must not be negative"),
                                ([[1]], "100", "the decrease of P")):
            self.assertIn(words, self.check([[0.5]], P, gamma, REJECTED)["message"])

    def test_another_convention_is_recognised(self):
        self.assertIn("twice this Λ", self.check([[0.5]], [[1]], "1", REJECTED)["advice"])
        result = self.check([[0, 0], [5, 0]], np.diag([1, 100]), "2,200", REJECTED)
        self.assertTrue(result["fits_transpose"])

    def test_p_may_be_labelled_or_lie_in_a_container(self):
        self.write("w.csv", ",a,b\na,0.5,0.1\nb,0,0.2\n")
        self.write("same.csv", ",a,b\na,1,0\nb,0,1.1\n")
        self.write("swapped.csv", ",b,a\nb,1.1,0\na,0,1\n")
        np.savez(self.folder / "both.npz", P=np.eye(2), sector=2 * np.eye(2))
        for P, gamma, code in (("same.csv", "2", PROVED), ("swapped.csv", "2", ERROR),
                               ("both.npz:P", "both.npz:sector", PROVED)):
            self.gammacert("check", "w.csv", "--model", "discrete", "--storage", P, "--gamma",
                           gamma, expect=code)

    def test_an_ambiguous_container_beside_the_weights_asks_for_file_and_key(self):
        self.write("w.csv", "0.5,0.1\n0,0.2\n")
        np.savez(self.folder / "two.npz", first=np.eye(2), second=2 * np.eye(2))
        for options in (("--model", "discrete", "--storage"), ("--delayed",)):
            done = self.gammacert("check", "w.csv", "--gamma", "2", *options, "two.npz",
                                  expect=ERROR)
            self.assertIn("choose one as FILE:KEY", done.stderr)

    def test_p_and_the_condition_go_together(self):
        self.check([[0.5]], [[1]], "2", ERROR, "--condition P1")
        self.check([[0.5]], [[1]], "2", ERROR, "--condition popov")
        done = self.gammacert("check", "w.npy", "--condition", "circle", "--gamma", "2",
                              expect=ERROR)
        self.assertIn("--storage", done.output)
