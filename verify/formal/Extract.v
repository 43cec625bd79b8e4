(** Extraction to OCaml. The directives here are trusted; docs/formal.md lists them. *)
Require Gammacert.Statement Gammacert.Verify.
From Coq Require ZArith ExtrOcamlZBigInt ExtrOcamlNatBigInt ExtrOcamlNativeString.

(** What is extracted is what the theorem is about. No other file can take over a full name. *)
Definition theorem : Gammacert.Statement.correct Gammacert.Verify.verify :=
  Gammacert.Verify.verify_correct.

(** After this import, only the standard library's axioms are printed without a prefix. *)
From Coq Require Import Reals.ClassicalDedekindReals Logic.Classical_Prop Logic.FunctionalExtensionality.
Redirect "assumptions" Print Assumptions theorem.

(** Coq's own versions of these three go bit by bit. *)
Extract Constant Coq.ZArith.BinInt.Z.gcd => "Z.gcd".
Extract Constant Coq.ZArith.BinInt.Z.sqrt => "(fun x -> Z.sqrt (Z.max Z.zero x))".
Extract Constant Coq.ZArith.BinInt.Z.log2 => "(fun x -> Z.of_int (Z.log2 (Z.max Z.one x)))".

Extraction "checker.ml" Gammacert.Verify.verify.
