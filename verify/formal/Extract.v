(** Extraction to OCaml. The directives here are trusted; docs/formal.md lists them. *)
From Gammacert Require Statement Verify.
From Coq Require ZArith ExtrOcamlZBigInt ExtrOcamlNatBigInt ExtrOcamlNativeString.

(** What is extracted is what the theorem is about. *)
Definition theorem : Statement.correct Verify.verify := Verify.verify_correct.
Redirect "assumptions" Print Assumptions theorem.

(** Coq's own versions of these three go bit by bit. *)
Extract Constant BinInt.Z.gcd => "Z.gcd".
Extract Constant BinInt.Z.sqrt => "(fun x -> Z.sqrt (Z.max Z.zero x))".
Extract Constant BinInt.Z.log2 => "(fun x -> Z.of_int (Z.log2 (Z.max Z.one x)))".

Extraction "checker.ml" Verify.verify.
