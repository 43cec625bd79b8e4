"""A valid certificate of every kind, by name. Many sit exactly on a boundary that is allowed."""
from verifier_support import certificate as cert, rows

ROTATION = "0 10; -0.1 0"  # has a gamma, but not the identity
MILD = "0 0.5; 0.5 0"
TIE = "0 1; 1 0"
BISTABLE = "0 2; 2 0"
CHAIN = "0 0; 4 0"  # neuron 1 drives neuron 2
ONE = "block exact 1; gamma 1"
WHOLE = "block exact 1 2; gamma 1 1"
SPLIT = "block exact 1; gamma 1; block exact 2; gamma 1"
DOMINANCE = "block dominance 1 2; gamma 1 1; u 1 1"
BOTH = "vector 1 1:1 2:1"
SAT = "local-field sat"

HOLDS = {
    "exact": cert(ROTATION, "P1 holds", "block exact 1 2; gamma 1 100"),
    "rounded, out of order": cert(ROTATION, "P1 holds", "block rounded 2 1; gamma 100 1"),
    "rounded, with large terms that cancel": cert(
        "0 1e40; -1e40 0", "P1 holds", "block rounded 1 2; gamma 1 1"),
    "rounded, thin": cert("0 0.999999999999; 0.999999999999 0", "P1 holds",
                          "block rounded 1 2; gamma 1 1"),
    "rounded, with all its bits": cert(
        "0 0.833333333333333330417; 0.833333333333333330417 0", "P1 holds",
        "block rounded 1 2; gamma 0.7 0.7", "local-field tanh; gain 3; leak 2.5"),
    "rounded, banded": cert("2:0.6; 1:0.6 3:0.6; 2:0.6 4:0.6; 3:0.6", "P1 holds",
                            "block rounded 1 2 3 4; gamma 1 1 1 1"),
    "beyond the range of floating point": cert(
        "0 1e400; -1e-400 0", "P1 holds", "block rounded 1 2; gamma 1e-400 1e400"),
    "dominance that needs u": cert("0 2; 2 -8", "P1 holds",
                                   "block dominance 1 2; gamma 1 1; u 3 1"),
    "blocks": cert(CHAIN, "P1 holds", SPLIT),
    "every way to write a number": cert("+.25E0 0X1.8P-3; 1/-3 -7.", "P1 holds", WHOLE),
    "labels": cert(MILD, "P1 holds", WHOLE, "local-field tanh; label AVA left; label γ"),
    "logistic": cert("3.9", "P1 holds", ONE, "local-field logistic"),
    "gain and leak": cert("1.4", "P1 holds", ONE, "local-field elu 0.5; gain 2; leak 3; tau 9"),
    "bcop": cert("0.1", "P3 holds", ONE, "bcop clamp 0 1; step 30"),
    "bsb": cert("-0.1", "P4 holds", ONE, "bsb relu; step 30"),
    "given gamma": cert(ROTATION, "P1 gamma-holds", "block exact 1 2; gamma 1 100"),
    "rate at the cap": cert("0.49", "P1 holds; rate 0.5", ONE),
    "rate at each neuron's cap": cert("0 0; 0 0", "P1 holds; rate 0.5", WHOLE,
                                      "local-field tanh; leak 1 4; tau 1 4"),
    "every gain": cert("0 1; -1 0", "P1 holds; every-gain", WHOLE),
    "every gain, in blocks": cert(CHAIN, "C4 holds; every-gain", SPLIT),
    "every gain, contraction": cert(CHAIN, "contraction holds; every-gain", SPLIT, "discrete gelu"),
    "relative tolerance": cert(MILD, "P1 holds; tolerance relative 0.5",
                               "reserve 0.3 0.3; spread 1 1;" + WHOLE),
    "absolute tolerance": cert(MILD, "P1 holds; tolerance absolute 0.2",
                               "reserve 0.45 0.45; spread 1 1;" + WHOLE),
    "tolerance on nonzeros": cert(CHAIN, "P1 holds; tolerance nonzero 100",
                                  "reserve 0.5 0.5; spread 1 1;" + SPLIT),
    "bounds that need a spread": cert(
        "0 0; 0 -9", "P1 holds; tolerance bounds " + rows("0 2; 2 0"),
        "reserve 0.9 9; spread 3 1; block exact 2 1; gamma 1 1"),
    "least constant, local field": cert("-3", "P1 holds; rate 0.5; constant 2",
                                        "floor 1.5;" + ONE),
    "least constant, static": cert("-3", "P1 holds; rate 0.5; constant 2", "floor 1.5;" + ONE,
                                   "static tanh"),
    "least constant, several taus": cert("-2 0; 0 -1", "P1 holds; rate 0.25; constant 5",
                                         "floor 1;" + WHOLE, "static tanh; tau 1.5 2"),
    "a constant of 1": cert("0 0; 0 0", "P1 holds; rate 0.25; constant 1", "floor 0.1;" + WHOLE,
                            "static tanh; tau 1 2"),
    "constant with a tolerance": cert(
        "-2.75", "P1 holds; rate 0.5; constant 2; tolerance absolute 0.25",
        "reserve 0.5; spread 1; floor 1.5;" + ONE),
    "D": cert(CHAIN, "D holds", SPLIT),
    "D4": cert(CHAIN, "D4 holds", SPLIT),
    "D1": cert(CHAIN, "D1 holds", "multiplier 1 5"),
    "D2": cert(CHAIN, "D2 gamma-holds", "multiplier 5 1"),
    "D3": cert(ROTATION, "D3 holds", "block dominance 1 2; gamma 1 100; u 1 1"),
    "D5, singular": cert("-1 1; 1 -1", "D5 holds", WHOLE),
    "D5, a zero pivot first": cert("0 1; -1 -1", "D5 holds", WHOLE),
    "D5, weakly dominant": cert("-1 1; 1 -1", "D5 holds", DOMINANCE),
    "D6": cert("-1 1.5; 1.5 -1", "D6 holds", "multiplier 1 1"),
    "D7": cert(MILD, "D7 holds", "multiplier 1 1"),
    "D8": cert("0 0; 1.9 0", "D8 holds", "multiplier 1 20"),
    **{name: cert(TIE, name + " holds", "multiplier 1 1") for name in ("E1", "E2", "E3")},
    **{name: cert(MILD, name + " holds", WHOLE) for name in ("li-chen", "li-chen-corollary", "C2")},
    "theorem-5": cert(MILD, "theorem-5 holds", WHOLE, "static projection; gain 1.5 1.5"),
    "C4, declared": cert("5", "C4 holds", ONE, "local-field declared; leak 2; alpha 3"),
    "C5, declared": cert("7", "C5 holds", ONE, "local-field declared; leak 2; beta 3"),
    "C3": cert("2.1", "C3 holds", ONE, "static leaky-relu 0.5"),
    "C1": cert(BISTABLE, "C1 holds", "block minors 1 2", SAT),
    "H, in blocks": cert("2 0; 4 2", "H holds", "block minors 1; block minors 2", SAT),
    "H1": cert(MILD, "H1 holds", "symmetrizer 1 1; block exact 1 2; gamma 1 1;"
               "block exact 3 4; gamma 1 1", SAT),
    "H2": cert("3 1; 1 -1", "H2 holds", "multiplier 1 1", SAT),
    "H3, negated": cert("3 -1; -1 3", "H3 holds", "multiplier 1 1", SAT),
    "H4, negated": cert("3 1; 1 3", "H4 holds", WHOLE, SAT),
    "convergence": cert("0 4; 1 0", "convergence holds", "symmetrizer 1 4; block minors 1 2", SAT),
    "convergence via P1": cert("0.5 0; 0 0.5", "convergence gamma-holds",
                               "via P1; symmetrizer 1 4;" + SPLIT, SAT),
    "H via D1": cert(MILD, "H holds", "via D1; multiplier 1 1", SAT),
    "P2 via D7": cert(MILD, "P2 gamma-holds", "via D7; multiplier 1 1"),
    "discrete": cert("-0.9", "contraction holds", "block exact 1 2; gamma 0.45 1",
                     "discrete tanh"),
    "discrete, leaky": cert("-2", "contraction holds", "block exact 1 2; gamma 1 1",
                            "discrete tanh; leak 0.5"),
    "discrete silu": cert("-0.9", "contraction holds", "block exact 1 2; gamma 0.45 1",
                          "discrete silu"),
    "gelu": cert("0.5", "contraction holds", WHOLE, "local-field gelu"),
    "silu, static": cert("0.5", "contraction holds", WHOLE, "static silu"),
    "lotka-volterra": cert("-1 5; -5 -1", "lotka-volterra holds", WHOLE, "lotka-volterra none"),
}

FAILS = {
    "diagonal": cert(BISTABLE, "P1 fails", BOTH),
    "on the boundary": cert(TIE, "P1 fails", BOTH),
    "two vectors": cert("0 4; 1 0", "P1 fails", "vector 1/3 1:2 2:1; vector 0.01 1:1e0 2:0"),
    "transposed": cert("0 1; 4 0", "P1 fails", "transposed; vector 1 1:2 2:1"),
    "P3": cert(TIE, "P3 fails", BOTH, SAT),
    "C4": cert("1", "C4 fails", "vector 1 1:1", "static declared; alpha 1"),
    "C5": cert("2", "C5 fails", "vector 1 1:1", "static leaky-relu 0.5"),
    "whole numbers with a point": cert(TIE, "P1 fails", "vector 1 1:1.0 2:100e-2"),
    "rate": cert("0.5", "P1 fails; rate 0.5", "vector 1 1:1"),
    "tolerance": cert(MILD, "P1 fails; tolerance relative 1", f"shift {rows(MILD)};" + BOTH),
    "a shift keeps the rate": cert("0", "P1 fails; rate 0.5; tolerance absolute 0.5",
                                   "shift dense; row 0.5; vector 1 1:1"),
    "identity": cert(CHAIN, "li-chen fails", BOTH),
    "least slope": cert("0 0; 0 1", "li-chen-corollary fails", "vector 1 2:1",
                        "local-field tanh; leak 1 2"),
    "dominant": cert(TIE, "D3 fails", BOTH),
    "semidefinite": cert(MILD, "D5 fails", BOTH),
    "minors": cert(TIE, "C1 fails", BOTH, SAT),
    "rows": cert(TIE, "D1 fails", "multiplier 1 1"),
    "rows, with a zero": cert("0 0; 0 1", "D7 fails", "multiplier 0 1"),
    "weak rows": cert(BISTABLE, "E1 fails", "multiplier 1 1"),
    "rows and columns": cert(TIE, "H2 fails", "multiplier 1 1", SAT),
    "M-matrix, by sign": cert(ROTATION, "H3 fails", "", SAT),
    "M-matrix": cert(TIE, "H3 fails", "multiplier 1 1", SAT),
    "H1": cert("-1", "H1 fails", "symmetrizer 1; vector 1 2:1", SAT),
    "cycle of signs": cert("0 1; -1 0", "convergence fails", "cycle 1 2", SAT),
    "cycle of products": cert("0 1 1; 1 0 1; 1 2 0", "convergence fails", "cycle 1 2 3", SAT),
    "convergence, by a minor": cert(TIE, "convergence fails", BOTH, SAT),
    "via": cert(BISTABLE, "D8 fails", "via P1;" + BOTH),
    "contraction": cert("-2", "contraction fails", "vector 1 2:1", "discrete tanh"),
}

GAMMA_FAILS = {
    "not positive": cert(MILD, "P1 gamma-fails", "multiplier 1 0"),
    "diagonal": cert(ROTATION, "P1 gamma-fails", "multiplier 1 1;" + BOTH),
    "singular": cert("0 0; 2 0", "P1 gamma-fails", "multiplier 1 1;" + BOTH),
    "semidefinite": cert("0 2; -1 0", "D5 gamma-fails", "multiplier 1 1;" + BOTH),
    "dominant": cert(ROTATION, "D3 gamma-fails", "multiplier 1 1"),
    "rows": cert(CHAIN, "D1 gamma-fails", "multiplier 1 4"),
    "symmetry": cert(MILD, "H1 gamma-fails", "multiplier 1 2", SAT),
}

VALID = [*HOLDS.values(), *FAILS.values(), *GAMMA_FAILS.values()]
