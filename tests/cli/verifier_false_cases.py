"""For each hypothesis, a certificate that breaks it and no other: name -> (text, message).

Where a broken hypothesis can make a false claim pass, the claim here is false.
"""
from verifier_support import certificate as cert, rows
from verifier_true_cases import (BISTABLE, BOTH, CHAIN, DOMINANCE, MILD, ONE, ROTATION, SAT, SPLIT,
                                 TIE, WHOLE)

PIVOT = "is not positive"
ROUNDED = "the rounded factor does not show"
ROW = "the inequality of neuron"
UNUSED = "a part that this claim does not use"
ONE_BLOCK = "this claim needs one block"
SMALL_K = "the constant is smaller"
POSITIVE_ENTRY = "of diag(BX) is positive"
TRACE = "do not make trace(MX) negative"
PASSES = "the multiplier passes"
UNCOVERED = "the reserve does not cover"
LAST_ROW = "0 0 0.8; 0 0 0.8; 0.8 0.8 0"
WHOLE_3 = "1 2 3; gamma 1 1 1"
JUST_OVER = "1.000000000000000000000000000000000000000001"

DEFINITENESS = {
    "exact: indefinite": (cert(BISTABLE, "P1 holds", WHOLE), PIVOT),
    "exact: singular": (cert(TIE, "P1 holds", WHOLE), PIVOT),
    "exact: order one": (cert("1", "P1 holds", ONE), PIVOT),
    "exact: a positive determinant": (cert("2 0; 0 2", "P1 holds", WHOLE), PIVOT),
    "exact: the last row": (cert(LAST_ROW, "P1 holds", "block exact " + WHOLE_3), "pivot 3"),
    "exact: gamma for the transpose": (
        cert(ROTATION, "P1 gamma-holds", "block exact 1 2; gamma 100 1"), PIVOT),
    "semidefinite: D5 with the wrong sign": (cert("2", "D5 holds", ONE), PIVOT),
    "semidefinite: a zero pivot in a nonzero row": (cert("0 1; 1 -1", "D5 holds", WHOLE), PIVOT),
    "semidefinite: negative after a zero pivot": (cert("0 0; 0 2", "D5 holds", WHOLE), "pivot 2"),
    "semidefinite: not weakly dominant": (cert("-1 3; 3 -1", "D5 holds", DOMINANCE), "dominant"),
    "rounded: a zero diagonal": (cert("1", "P1 holds", "block rounded 1; gamma 1"), ROUNDED),
    "rounded: a negative diagonal": (cert("2", "P1 holds", "block rounded 1; gamma 1"), ROUNDED),
    "rounded: singular": (cert(TIE, "P1 holds", "block rounded 1 2; gamma 1 1"), ROUNDED),
    "rounded: singular, with only remainders left for the last pivot": (
        cert("-2 3; 3 -2", "P1 holds", "block rounded 1 2; gamma 1 1"), ROUNDED),
    "rounded: indefinite below the rounding": (
        cert(f"0 {JUST_OVER}; 1 0", "P1 holds", "block rounded 1 2; gamma 1 1"), ROUNDED),
    "rounded: the last row": (cert(LAST_ROW, "P1 holds", "block rounded " + WHOLE_3), "pivot 3"),
    "rounded: an entry above the diagonal only": (
        cert("0 4; 0 0", "P1 gamma-holds", "block rounded 1 2; gamma 1 1"), ROUNDED),
    "dominance: a tie": (cert(TIE, "P1 holds", DOMINANCE), "row 1 of M"),
    "dominance: signs must not cancel": (cert("0 -2; -2 0", "P1 holds", DOMINANCE), "row 1 of M"),
    "dominance: a negative diagonal": (cert("3 0; 0 0", "P1 holds", DOMINANCE), "row 1 of M"),
    "dominance: the last row": (cert("-9 4; 4 0", "P1 holds", DOMINANCE), "row 2 of M"),
    "dominance: a negative u": (
        cert("2", "P1 holds", "block dominance 1; gamma 1; u -1"), "entry 1 of u"),
    "dominance: a zero u": (
        cert("2", "D5 holds", "block dominance 1; gamma 1; u 0"), "entry 1 of u"),
    "dominance: one u for all": (
        cert(MILD, "P1 holds", "block dominance 1 2; gamma 1 1; u 1"), "u has 1 entries"),
    "exact: a common denominator": (cert("0 -4/3; -4/3 -1/2", "P1 holds", WHOLE), PIVOT),
    "exact: a number one past a word": (cert(str(2**64), "P1 holds", ONE), PIVOT),
    "rounded: a fraction": (cert(MILD, "P1 holds", "block rounded 1 2; gamma 1 1",
                                 "local-field tanh; leak 1/3"), ROUNDED),
    "rounded: the signs": (cert("0 0.6 0.6; 0.6 0 0.6; 0.6 0.6 0", "P1 holds",
                                "block rounded " + WHOLE_3), ROUNDED),
    "rounded: a row keeps nothing of the last": (
        cert("0 -0.7 0 -0.7; -0.7 0 -0.5 0; 0 -0.5 -0.7 0; -0.7 0 0 0", "P1 holds",
             "block rounded 1 2 3 4; gamma 1 1 1 1"), ROUNDED),
    "minors: order one": (cert("0 0; 0 1", "C1 holds", "block minors 1 2", SAT), "minor is 0"),
    "minors: the determinant": (cert(TIE, "H holds", "block minors 1 2", SAT), "minor is 0"),
    "minors: not a leading one": (
        cert("0 2 1; 2 0 3; 1 3 0", "C1 holds", "block minors 1 2 3", SAT), "minor is 0"),
}

BLOCKS = {
    "no blocks": (cert(BISTABLE, "P1 holds", ""), "no blocks"),
    "a negative gamma": (cert("2", "P1 holds", "block exact 1; gamma -1"), "entry 1 of Γ"),
    "a zero gamma": (cert("2", "D5 holds", "block exact 1; gamma 0"), "entry 1 of Γ"),
    "no gamma": (cert(MILD, "P1 holds", "block exact 1 2"), "Γ has 0 entries"),
    "a long gamma": (cert("0", "P1 holds", "block exact 1; gamma 1 1"), "Γ has 2 entries"),
    "u without dominance": (cert("0", "P1 holds", ONE + "; u 1"), "u has 1 entries"),
    "gamma with minors": (cert("0", "H holds", "block minors 1; gamma 1", SAT), "Γ has 1 entries"),
    "a neuron left out": (cert("0 0; 0 2", "P1 holds", ONE), "cover 1 of 2"),
    "a neuron in two blocks": (cert("0 0; 0 2", "P1 holds", f"{ONE}; {ONE}"), "row 1 twice"),
    "an order that is no permutation": (
        cert("0 0; 0 2", "P1 holds", "block rounded 1 1; gamma 1 1"), "row 1 twice"),
    "a loop split": (cert(BISTABLE, "P1 holds", SPLIT), "later block"),
    "blocks out of order": (cert("0 4; 0 0", "P1 holds", SPLIT), "later block"),
    "the last block": (cert("0 0; 4 1", "P1 holds", SPLIT), "block 2"),
    "half of a doubled matrix": (
        cert("-2", "contraction holds", ONE, "discrete tanh"), "cover 1 of 2"),
    "minors for P1": (cert("2", "P1 holds", "block minors 1"), "the method minors"),
    "minors with a short gamma": (
        cert("1:2" + ";" * 2, "P1 holds", "block minors 1 2 3; gamma 1 1"), "the method minors"),
    "a loop split for minors": (cert(TIE, "H holds", "block minors 1; block minors 2", SAT),
                                "later block"),
    "u with minors": (cert("0", "H holds", "block minors 1; u 1", SAT), "u has 1 entries"),
    "elimination for minors": (cert("0", "H holds", ONE, SAT), "the method exact"),
    "elimination for D3": (cert("0 0.6 0.6; 0.6 0 0; 0.6 0 0", "D3 holds",
                                "block exact " + WHOLE_3), "the method exact"),
    "D3 with weights": (
        cert("0 2; 2 -8", "D3 gamma-holds", "block dominance 1 2; gamma 1 1; u 3 1"), "only u = 1"),
    "another gamma for the identity": (
        cert(ROTATION, "li-chen holds", "block exact 1 2; gamma 1 100"), "only Γ = I"),
    "a multiple of the identity": (
        cert("0", "li-chen holds", "block exact 1; gamma 2"), "only Γ = I"),
    "blocks for the identity": (cert(CHAIN, "theorem-5 holds", SPLIT, "static projection"),
                                ONE_BLOCK),
    "blocks for a given gamma": (cert(CHAIN, "P1 gamma-holds", SPLIT), ONE_BLOCK),
    "blocks for D5": (cert(CHAIN, "D5 holds", SPLIT), ONE_BLOCK),
    "blocks for D3": (
        cert(CHAIN, "D3 holds", "block dominance 1; gamma 1; u 1; block dominance 2; gamma 1; u 1"),
        ONE_BLOCK),
    "blocks for a constant": (cert(CHAIN, "P1 holds; rate 0.5; constant 9", "floor 0.4;" + SPLIT),
                              ONE_BLOCK),
}

# Each claim is false only because of the named term in B.
MATRICES = {name: (cert(*arguments), "does not show its claim") for name, arguments in {
    "gain": ("0.5", "P1 holds", ONE, "local-field tanh; gain 2"),
    "leak": ("0.5", "P1 holds", ONE, "local-field tanh; leak 0.5"),
    "logistic": ("4", "P1 holds", ONE, "local-field logistic"),
    "steep leaky-relu": ("0.5", "P1 holds", ONE, "local-field leaky-relu 2"),
    "steep elu": ("0.5", "P1 holds", ONE, "local-field elu 2"),
    "bcop": ("-0.1", "P1 holds", ONE, "bcop sat"),
    "bsb": ("0.1", "P1 holds", ONE, "bsb sat"),
    "step": ("0.4 0; 0 0.4", "P1 holds", WHOLE, "bcop sat; gain 2; step 2 1"),
    "rate": ("0.5", "P1 holds; rate 0.25", ONE, "local-field tanh; tau 2"),
    "every gain": ("0.1", "P1 holds; every-gain", ONE),
    "every gain, with a step": ("0", "P1 holds; every-gain", ONE, "bsb sat"),
    "the sign of the diagonal": ("2", "D1 holds", "multiplier 1"),
    "the slopes of E3": ("-1 0; -1 0", "E3 gamma-holds", "multiplier 1 1",
                         "static tanh; gain 0.5 4"),
    "the slopes of D8": ("-1 2; 0 0", "D8 gamma-holds", "multiplier 1 0.5",
                         "static tanh; gain 0.5 1"),
    "Wa, not aW": ("-2 -1; 0.25 -0.5", "contraction gamma-holds",
                   "block exact 1 2 3 4; gamma 0.5 0.25 1 2", "discrete tanh; leak 0.1 1"),
    "every gain, contraction": ("-0.1", "contraction holds; every-gain", ONE, "discrete tanh"),
    "alpha": ("0.5", "C4 holds", ONE, "static declared; alpha 0.5; beta 9"),
    "beta": ("2", "C5 holds", ONE, "static declared; alpha 0.5; beta 2"),
    "beta of leaky-relu": ("2", "C5 holds", ONE, "static leaky-relu 0.5"),
    "beta of a steep leaky-relu": ("1", "C5 holds", ONE, "static leaky-relu 2"),
    "least slope": ("0 0; 0 1", "li-chen-corollary holds", WHOLE, "local-field tanh; leak 1 2"),
    "sizes of weights": ("0 -2; -2 0", "D1 holds", "multiplier 1 1"),
    "columns": (CHAIN, "D2 gamma-holds", "multiplier 1 5"),
    "positive part": ("-1 1.5; 1.5 -1", "D7 holds", "multiplier 1 1"),
    "D7 does not halve": ("0 0; 1.5 0", "D7 gamma-holds", "multiplier 1 1"),
    "leak in D7": (MILD, "D7 holds", "multiplier 1 1", "local-field sat; leak 0.25"),
    "columns in D8": ("0 0; 2 0", "D8 holds", "multiplier 1 99"),
    "H1": ("-1", "H1 holds", "symmetrizer 1;" + SPLIT, SAT),
    "H4": ("2 0; 0 0", "H4 holds", WHOLE, SAT),
    "a two-cycle": ("-1", "contraction holds", "block exact 1 2; gamma 0.5 1", "discrete sat"),
    "discrete gelu": ("-0.886", "contraction holds", "block exact 1 2; gamma 0.443 1",
                      "discrete gelu"),
    "discrete silu takes no help from the leak": (
        "-2", "contraction holds", WHOLE, "discrete silu; leak 0.5"),
    "silu": ("-10", "contraction holds", "block exact 1 2; gamma 0.12 1", "local-field silu"),
    "gelu": ("-7.76", "contraction holds", "block exact 1 2; gamma 1 629/6130", "static gelu"),
    "Wl, not lW": ("-2 0.5; -8 -1", "contraction gamma-holds",
                   "block exact 1 2 3 4; gamma 10 0.1 10 1", "local-field silu; gain 1 0.1"),
    "lW, not Wl": ("0 0; -4 1", "contraction gamma-holds",
                   "block exact 1 2 3 4; gamma 10 0.5 10 2", "static silu; gain 2 0.5"),
    "lotka-volterra": ("0", "lotka-volterra holds", ONE, "lotka-volterra none"),
}.items()}

ROWS = {
    "a tie": (cert(TIE, "D1 holds", "multiplier 1 1"), ROW + " 1"),
    "the last row": (cert("0 0; 0 1", "D6 holds", "multiplier 1 1"), ROW + " 2"),
    "past a tie": (cert(BISTABLE, "E1 holds", "multiplier 1 1"), ROW),
    "a negative multiplier": (cert("2", "D1 holds", "multiplier -1"), "entry 1 of the multiplier"),
    "a zero multiplier": (cert("2", "E2 holds", "multiplier 0"), "entry 1 of the multiplier"),
    "no multiplier": (cert(TIE, "D1 holds", ""), "has 0 entries"),
    "the rows of H2": (cert("0 2; 0 -9", "H2 gamma-holds", "multiplier 1 1", SAT), ROW + " 1"),
    "the columns of H2": (cert("-9 2; 0 0", "H2 gamma-holds", "multiplier 1 1", SAT), ROW + " 2"),
    "the inverse of H2": (cert("-0.5 0.25; 0 0.5", "H2 gamma-holds", "multiplier 1 2", SAT), ROW),
    "the signs of H3": (cert("0 -1; -1 0", "H3 holds", "multiplier 1 1", SAT), "the sign of the"),
    "Farkas: zero": (cert(MILD, "D1 fails", "multiplier 0 0"), "a Farkas vector has"),
    "Farkas: negative": (cert("0 0; 0 1", "D1 fails", "multiplier -1 1"), "a Farkas vector has"),
    "Farkas: short": (cert(TIE, "D1 fails", "multiplier 1"), "a Farkas vector has"),
    "Farkas: a positive sum": (cert(MILD, "D1 fails", "multiplier 1 2.1"), ROW + " 2"),
    "Farkas: not transposed": (cert("0 4; 1 0", "D1 fails", "multiplier 4 1"), ROW),
    "Farkas: a tie": (cert(TIE, "E1 fails", "multiplier 1 1"), "only shows a tie"),
    "an M-matrix refuted by nothing": (cert(MILD, "H3 fails", "", SAT), "a Farkas vector has"),
    "signs refute only H3": (cert("0 -1; -1 0", "H4 fails", "", SAT), "number or size"),
}

NILPOTENT = "1 1; -1 -1"
SYMMETRY = {
    "none given": (cert(MILD, "convergence holds", "block minors 1 2", SAT), "has 0 entries"),
    "not symmetric": (cert("2 -2; 2 2", "convergence holds", "symmetrizer 1 1; block minors 1 2",
                           SAT), "not symmetric"),
    "one way only": (cert(CHAIN, "convergence holds", "symmetrizer 1 1; block minors 1 2", SAT),
                     "not symmetric at (2, 1)"),
    "a negative symmetrizer": (cert("2 -2; 2 2", "convergence holds",
                                    "symmetrizer 1 -1; block minors 1 2", SAT), "entry 2 of Γ"),
    "via H": (cert("2 -2; 2 2", "convergence holds", "via H; block minors 1 2", SAT),
              "has 0 entries"),
    "of the effective matrix": (cert(MILD, "convergence holds", "symmetrizer 1 1; block minors 1 2",
                                     "bcop sat; gain 9; step 1 2"), "not symmetric"),
    "H1 refuted without symmetry": (cert(NILPOTENT, "H1 fails", "vector 1 1:1", SAT),
                                    "has 0 entries"),
    "a balanced cycle": (cert("0 2 3; 1 0 3; 1 2 0", "convergence fails", "cycle 1 2 3", SAT),
                         "the cycle does not"),
    "a cycle with via": (cert("0 1; -1 0", "convergence fails", "via H; cycle 1 2", SAT),
                         "number or size"),
    "a cycle for H": (cert("0 1; -1 0", "H fails", "cycle 1 2", SAT), "number or size"),
    "a cycle for H1": (cert("0 1; -1 0", "H1 fails", "cycle 1 2", SAT), "has 0 entries"),
    "a cycle as a proof": (cert("0 1; -1 0", "convergence holds", "cycle 1 2", SAT), "0 entries"),
}

WIDE = "P1 holds; tolerance absolute 0.75"
TOLERANCES = {
    "no reserve": (cert("0.5", WIDE, ONE), "the reserve has 0 entries"),
    "no spread": (cert("0", WIDE, "reserve 0.8;" + ONE), "the spread has 0 entries"),
    "a zero reserve": (cert("0", WIDE, "reserve 0; spread 1;" + ONE), "entry 1 of the reserve"),
    "a negative spread": (cert("0.5", WIDE, "reserve 0.1; spread -1;" + ONE), "of the spread"),
    "B lacks the reserve": (cert("0.5", WIDE, "reserve 0.8; spread 1;" + ONE), PIVOT),
    "a reserve that only ties": (cert("0", WIDE, "reserve 0.75; spread 1;" + ONE), UNCOVERED),
    "zeros move too": (cert("0 0; 0 0", WIDE, "reserve 0.8 0.8; spread 1 1;" + WHOLE), UNCOVERED),
    "blocks from W alone": (cert("0 0; 0 0", WIDE, "reserve 0.8 0.8; spread 1 1;" + SPLIT),
                            "later block"),
    "relative to a negative weight": (
        cert("-1", "P1 holds; tolerance relative 3", "reserve 1; spread 1;" + ONE), UNCOVERED),
    "the steps scale the bounds": (
        cert("0.2", "P1 holds; tolerance absolute 0.3", "reserve 1; spread 1;" + ONE,
             "bcop sat; step 10"), UNCOVERED),
    "a shift past the tolerance": (cert("0", "P1 fails; tolerance absolute 0.75",
                                        "shift dense; row 1; vector 1 1:1"), "may not move"),
    "a negative shift past it": (cert("0 0; 0 0", "P1 fails; tolerance absolute 0.25",
                                      f"shift {rows('0 -1; -1 0')}; vector 1 1:1 2:-1"),
                                 "may not move"),
    "a zero weight shifted": (cert("0", "P1 fails; tolerance nonzero 9",
                                   "shift dense; row 1; vector 1 1:1"), "may not move"),
    "a shift without a tolerance": (cert("0", "P1 fails", "shift dense; row 1; vector 1 1:1"), ""),
    "the reserve is scaled by gamma": (cert("0", "P1 holds; tolerance absolute 0.1",
                                            "reserve 5; spread 1; block exact 1; gamma 10"), PIVOT),
    "a shift in the proof of a tolerance": (
        cert("0.6", "P1 holds; tolerance absolute 0.5",
             "reserve 0.6; spread 1; shift dense; row -0.5;" + ONE), UNUSED),
    "a shift in a proof": (cert("2", "P1 holds", "shift dense; row -2;" + ONE), UNUSED),
}

ALMOST_2 = "P1 holds; rate 0.5; constant 1.999"
CONSTANTS = {
    "local field": (cert("-3", ALMOST_2, "floor 1.5;" + ONE), SMALL_K),
    "static": (cert("-3", ALMOST_2, "floor 1.5;" + ONE, "static tanh"), SMALL_K),
    "several taus": (cert("-2 0; 0 -1", "P1 holds; rate 0.25; constant 4.999", "floor 1;" + WHOLE,
                          "static tanh; tau 1.5 2"), SMALL_K),
    "a negative constant": (cert("-3", "P1 holds; rate 0.5; constant -2", "floor 1.5;" + ONE),
                            SMALL_K),
    "below 1": (cert("0 0; 0 0", "P1 holds; rate 0.25; constant 0.5", "floor 0.1;" + WHOLE,
                     "static tanh; tau 1 2"), SMALL_K),
    "the tolerance counts": (cert("-2.75", ALMOST_2 + "; tolerance absolute 0.25",
                                  "reserve 0.5; spread 1; floor 1.5;" + ONE), SMALL_K),
    "gamma follows the members": (cert("-3 0; 0 0", ALMOST_2,
                                       "floor 1.5; block exact 2 1; gamma 4 1", "static tanh"),
                                  SMALL_K),
    "a floor that M lacks": (cert("-3", ALMOST_2, "floor 3.5;" + ONE), PIVOT),
    "the floor is divided by gamma": (cert("0", "P1 holds; rate 0.5; constant 9",
                                           "floor 0.1; block exact 1; gamma 0.1"), PIVOT),
    "the least room": (cert("-3 0; 0 0", ALMOST_2, "floor 1.5;" + WHOLE,
                            "local-field tanh; leak 1 9"), SMALL_K),
    "the spread of tau": (cert("0 0; 0 0", "P1 holds; rate 0.1; constant 1", "floor 0.1;" + WHOLE,
                               "local-field tanh; tau 1 4"), SMALL_K),
    "gamma squared": (cert("-2 0; 0 -1", "P1 holds; rate 0.25; constant 4.999",
                           "floor 4; block exact 1 2; gamma 4 4", "static tanh; tau 1.5 2"),
                      SMALL_K),
    "the slope bound": (cert("-3", "P1 holds; rate 0.5; constant 2", "floor 1.5;" + ONE,
                             "local-field tanh; gain 2"), SMALL_K),
    "the effective matrix": (cert("0", "P1 holds; rate 0.5; constant 1", "floor 1;" + ONE,
                                  "bcop sat; gain 0.1"), SMALL_K),
    "a negative floor": (cert("2", ALMOST_2, "floor -9;" + ONE), "entry 1 of the floor"),
    "no floor": (cert("-3", ALMOST_2, ONE), "the floor has 0 entries"),
    "a zero gamma": (cert("-3", ALMOST_2, "floor 1; block exact 1; gamma 0"), "entry 1 of Γ"),
    "few members": (cert(MILD, ALMOST_2, "floor 1; block exact 1; gamma 1 1"), "does not cover"),
}

REFUTATIONS = {
    "no vectors": (cert(MILD, "P1 fails", ""), "number or size"),
    "an empty vector": (cert(MILD, "P1 fails", "vector 1"), "vector 1 is 0"),
    "a vector of zeros": (cert(MILD, "P1 fails", "vector 1 1:0 2:0"), "vector 1 is 0"),
    "a zero weight": (cert(MILD, "P1 fails", "vector 0 1:1"), "entry 1 of d"),
    "a negative weight": (cert(MILD, "P1 fails", "vector -1 1:1"), "entry 1 of d"),
    **{f"the fraction {x}": (cert(MILD, "P1 fails", f"vector 1 1:{x}"), "must be integers")
       for x in ("0.5", "0.2", "1/3")},
    "one positive entry": (cert(CHAIN, "P1 fails", BOTH), "entry 1 " + POSITIVE_ENTRY),
    "the last entry": (cert("0 4; 0 0", "D3 fails", BOTH), "entry 2 " + POSITIVE_ENTRY),
    "the second vector": (cert(TIE, "P1 fails", BOTH + "; vector 1e-99 2:1"), POSITIVE_ENTRY),
    "XB for BX": (cert("0 1; 4 0", "P1 fails", "vector 1 1:9 2:4"), POSITIVE_ENTRY),
    "the weights d": (cert("0 -2; -2 0", "P1 fails", "vector 2 1:1 2:-1; vector 4 1:1"),
                      POSITIVE_ENTRY),
    "not transposed after all": (cert("0 1; 4 0", "P1 fails", "transposed; vector 1 1:1 2:2"),
                                 POSITIVE_ENTRY),
    "rows of different denominators": (cert("0 0; 0 1.5", "li-chen fails", BOTH), TRACE),
    "semidefinite: only the sum": (cert("-1 0; 4 -1", "D5 fails", BOTH), POSITIVE_ENTRY),
    "minors: a positive entry": (cert("0", "H fails", "vector 1 1:1", SAT), "is not 0"),
    "a positive trace": (cert(MILD, "li-chen fails", BOTH), TRACE),
    "semidefinite: a tie": (cert("0 1; -1 0", "D5 fails", "vector 1 1:1"), TRACE),
    "minors: not singular": (cert("2", "H fails", "vector 1 1:1", SAT), "is not 0"),
    "minors: two vectors that cancel": (
        cert("0 2; 2 0", "H fails", BOTH + "; vector 1/3 1:1 2:-1", SAT), "number or size"),
    "gamma: it is a proof": (cert(ROTATION, "P1 gamma-fails", "multiplier 1 100;" + BOTH), TRACE),
    "gamma: no vector": (cert(MILD, "P1 gamma-fails", "multiplier 1 1"), "number or size"),
    "gamma: too short": (cert(MILD, "P1 gamma-fails", "multiplier 1"), "has 1 entries"),
    "gamma: a semidefinite tie": (cert("0 1; -1 0", "D5 gamma-fails", "multiplier 1 1;" + BOTH),
                                  TRACE),
    "gamma: rows pass": (cert(MILD, "D1 gamma-fails", "multiplier 1 1"), PASSES),
    "gamma: dominant": (cert(MILD, "D3 gamma-fails", "multiplier 1 1"), PASSES),
    "gamma: symmetric": (cert(MILD, "convergence gamma-fails", "multiplier 1 1", SAT), PASSES),
    "gamma: transposed": (cert(ROTATION, "P1 gamma-fails", "multiplier 1 100; transposed;"
                               "vector 1 1:10 2:1"), ""),
}

STRAY_PARTS = {
    **{part: (cert("0", "P1 holds", f"{part}; {ONE}"), UNUSED) for part in (
        "symmetrizer 1", "multiplier 1", "reserve 1", "spread 1", "floor 1", "cycle 1")},
    "transposed": (cert("0", "P1 holds", ONE + "; transposed"), UNUSED),
    "vector": (cert("0", "P1 holds", ONE + "; vector 1 1:1"), UNUSED),
    "block": (cert("1", "P1 fails", ONE + "; vector 1 1:1"), UNUSED),
    "zero shift": (cert("1", "P1 fails", "shift dense; row 0; vector 1 1:1"), UNUSED),
    "transposed for D5": (cert("1", "D5 fails", "transposed; vector 1 1:1"), UNUSED),
}

INVALID_PROOFS = {f"{group}, {name}": case for group, cases in {
    "definiteness": DEFINITENESS, "blocks": BLOCKS, "matrices": MATRICES, "rows": ROWS,
    "symmetry": SYMMETRY, "tolerances": TOLERANCES, "constants": CONSTANTS,
    "refutations": REFUTATIONS, "stray parts": STRAY_PARTS}.items() for name, case in cases.items()}

NO_VIA = "cannot go via"
FORBIDDEN_CLAIMS = {
    "a discrete leak above 1": (cert("0", "contraction holds", SPLIT, "discrete gelu; leak 3"),
                                "(0, 1]"),
    "C5 with alpha alone": (cert("2", "C5 holds", ONE, "static declared; alpha 1"), "without beta"),
    "C5 with a flat slope": (cert("2", "C5 holds", ONE, "static leaky-relu 0"), "does not apply"),
    "two tolerances": (cert("0", "P1 holds; tolerance absolute 0.1 9",
                            "reserve 0.5; spread 1;" + ONE), "is one number"),
    "C4 with beta alone": (cert("0", "C4 holds", ONE, "static declared; beta 1"), "without alpha"),
    "a zero rate": (cert("0", "P1 holds; rate 0", ONE), "one positive number"),
    "a negative rate": (cert("2", "P1 holds; rate -2", ONE), "one positive number"),
    "two rates": (cert("0 0; 0 0", "P1 holds; rate 0.1 0.1", WHOLE), "one positive number"),
    "a rate above the cap": (cert("0", "P1 holds; rate 0.500001", ONE), "above the cap 0.5"),
    "the slowest neuron sets the cap": (
        cert("0 0; 0 0", "P1 holds; rate 0.2", WHOLE, "local-field tanh; leak 2 1; tau 1 4"),
        "above the cap 0.125"),
    "the longest time constant sets the cap": (
        cert("0 0; 0 0", "P1 holds; rate 0.2", WHOLE, "static tanh; tau 1 4"), "the cap 0.125"),
    "the least leak sets the cap": (
        cert("0 0; 0 0", "P1 holds; rate 0.6", WHOLE, "local-field tanh; leak 4 1"), "the cap 0.5"),
    "a rate for D1": (cert("0.9", "D1 holds; rate 0.5", "multiplier 1"), "takes no rate"),
    "a tolerance for D1": (cert("0", "D1 holds; tolerance absolute 9", "multiplier 1"),
                           "takes no rate or tolerance"),
    **{f"a negative {kind}": (cert("1.5", f"P1 holds; tolerance {kind}",
                                   "reserve 1; spread 1;" + ONE), "must not be negative")
       for kind in ("relative -1", "absolute -1", "nonzero -1", "bounds dense; row -1")},
    "a constant without a rate": (cert("0", "P1 holds; constant 9", "floor 0.1;" + ONE), "a const"),
    "two constants": (cert("0", "P1 holds; rate 0.5; constant 9 0", "floor 0.1;" + ONE), "a const"),
    "a constant that fails": (cert("1", "P1 fails; rate 0.5; constant 9", "vector 1 1:1"),
                              "a constant"),
    "a constant for gamma-fails": (cert("1", "P1 gamma-fails; rate 0.5; constant 9",
                                        "multiplier 0"), "a constant"),
    "every gain for C5": (cert("-1", "C5 holds; every-gain", ONE, "static leaky-relu 1"), "every"),
    "every gain with a rate": (cert("0", "P1 holds; every-gain; rate 0.5", ONE), "every gain"),
    "every gain with a tolerance": (cert("-1", "P1 holds; every-gain; tolerance absolute 0.1",
                                         "reserve 1; spread 1;" + ONE), "every gain"),
    "every gain fails": (cert("0.1", "P1 fails; every-gain", "vector 1 1:1"), "every gain"),
    "every gain for a given gamma": (cert("0", "P1 gamma-holds; every-gain", ONE), "every gain"),
    "a given gamma for the identity": (cert("0", "C2 gamma-holds", ONE), "no multiplier"),
    "a given gamma for minors": (cert("0", "H gamma-fails", "multiplier 0", SAT), "no multiplier"),
    "a given gamma with a tolerance": (cert("0", "P1 gamma-holds; tolerance absolute 0.1",
                                            "reserve 0.5; spread 1;" + ONE), "takes no tolerance"),
    "gamma-fails for P2": (cert(CHAIN, "P2 gamma-fails", "multiplier 1 1;" + BOTH), "one of D1"),
    "via a weaker condition": (cert("2", "P1 holds", "via H; block minors 1", SAT), NO_VIA),
    "refuted via a stronger one": (cert(CHAIN, "P1 fails", "via li-chen;" + BOTH), NO_VIA),
    "via one that does not apply": (cert("0", "P1 holds", "via P3;" + ONE), "does not apply"),
    "via drops the rate": (cert("0.9", "P1 holds; rate 0.5", "via D1; multiplier 1"), NO_VIA),
    "via drops the tolerance": (cert("0", "P1 holds; tolerance absolute 9",
                                     "via D1; multiplier 1"), NO_VIA),
    "via drops every gain": (cert("-1", "P1 holds; every-gain", "via D;" + ONE), NO_VIA),
    "via drops the symmetry": (cert("0", "H holds", "via H1;" + SPLIT, SAT), NO_VIA),
    "via changes the multiplier": (cert("0 0; 2 0", "P1 gamma-holds", "via D1; multiplier 1 3"),
                                   NO_VIA),
    "via for gamma-fails": (cert(MILD, "P1 gamma-fails", "via D1; multiplier 1 9"), NO_VIA),
    "H1 via H": (cert("2", "H1 holds", "via H; symmetrizer 1; block minors 1", SAT), NO_VIA),
}
