(** The grammar of docs/certificate-format.md. It refuses files, and it collects the proof, which is
    checked later. So nothing here needs a proof. *)
From Gammacert Require Export Lexer Blocks Conclusions.

Definition conditions := ["P1"; "P3"; "C4"; "C5"; "contraction"; "circle"].

(** * What lies outside this checker *)

Definition other_conditions := ["P2"; "P4"; "D"; "D1"; "D2"; "D3"; "D4"; "D5"; "D6"; "D7"; "D8"; "E1";
  "E2"; "E3"; "C1"; "C2"; "C3"; "H"; "H1"; "H2"; "H3"; "H4"; "convergence"; "theorem-5"; "li-chen";
  "li-chen-corollary"; "lotka-volterra"; "popov"; "zames-falb"; "repeated"; "relu-cone";
  "stability"; "equilibria"; "delay-any"; "delay-per-neuron"; "delay-common"].

(** The names that may follow a keyword: those covered here, and others of the format. *)
Definition names_after key : option (list string * list string) :=
  if key =? "model" then Some (models, ["bcop"; "bsb"; "lotka-volterra"])
  else if key =? "activation" then
    Some (activations, ["softsign"; "arctan"; "softplus"; "elu"; "gelu"; "silu"; "projection"; "none"])
  else if key =? "claim" then Some (conditions, other_conditions)
  else if key =? "block" then Some (["exact"; "rounded"; "dominance"], ["minors"])
  else None.
Definition other_keywords := ["step"; "every-gain"; "tolerance"; "via"; "symmetrizer"; "multiplier";
  "reserve"; "spread"; "cycle"; "shift"].

(** In format 2, an unknown word may belong to a claim that this checker has not heard of. *)
Definition check_word (format_2 : bool) k what w '(covered, others) :=
  if among w covered then done
  else if negb (w =? "") && (format_2 || among w others)
    then Stop (Lacks ("the " +++ what +++ " " +++ w))
  else Stop (Malformed (at_line k ("'" +++ w +++ "' is no " +++ what))).

Definition check_vocabulary format_2 k (line : list token) :=
  let key := first_word line in let rest := tl line in
  do _ <- check_word format_2 k "keyword" key (keywords, other_keywords);
  do _ <- match names_after key with
          | Some names => let what := if key =? "block" then "method" else key in
                          check_word format_2 k what (first_word rest) names
          | None => done
          end;
  if key =? "claim"
  then check_word format_2 k "outcome" (first_word (tl rest))
    (["holds"; "fails"], ["gamma-holds"; "gamma-fails"])
  else done.

Fixpoint check_scope format_2 k (t : text) :=
  match t with
  | [] | [_] => done
  | line :: t => do _ <- check_vocabulary format_2 k line; check_scope format_2 (S k) t
  end.

(** * What a line may hold after its keyword *)

Record contents := { fits : list token -> bool; described : string }.

Definition is_number x := match x with Whole _ | Number _ => true | _ => false end.
Definition is_index n x := match x with Whole z => in_range 1 n z | _ => false end.
Definition some {A} (test : A -> bool) l := match l with [] => false | _ => forallb test l end.
Definition first_then {A} (test : A -> bool) rest l :=
  match l with x :: l => test x && rest l | [] => false end.
Definition is_word ws x := match x with Word w => among w ws | _ => false end.
Definition any {A} (_ : A) := true.

Fixpoint ascending (n previous : Z) row :=
  match row with
  | [] => true
  | Entry j _ :: row => in_range (previous + 1) n j && ascending n j row
  | _ => false
  end.

Definition nothing := {| fits := is_empty; described := "nothing more" |}.
Definition anything := {| fits := any; described := "" |}.
Definition some_numbers := {| fits := some is_number; described := "numbers" |}.
Definition one_number := {| fits := first_then is_number is_empty; described := "one number" |}.
Definition a_count := {| fits := first_then (is_index 10000000) is_empty;
                         described := "a whole number from 1 to 10000000" |}.
Definition a_name := {| fits := first_then any is_empty; described := "one name" |}.
Definition two_names := {| fits := first_then any (fits a_name); described := "two names" |}.
Definition name_and_numbers :=
  {| fits := first_then any (forallb is_number); described := "a name, and perhaps numbers" |}.
Definition a_layout :=
  {| fits := first_then (is_word ["dense"; "sparse"]) is_empty; described := "dense or sparse" |}.
Definition a_shape :=
  {| fits := first_then (is_index 10000000) (first_then (is_index 10000000) (fits a_layout));
     described := "the numbers of rows and columns, and dense or sparse" |}.
Definition dense_row n := {| fits := fun l => forallb is_number l && (count_of l =? n)%Z;
                             described := "one number for each column" |}.
Definition sparse_row n :=
  {| fits := ascending n 0; described := "COLUMN:NUMBER, in ascending order" |}.
Definition a_block n := {| fits := first_then any (some (is_index n));
                           described := "a method, and rows of the matrix" |}.
Definition a_vector n := {| fits := first_then is_number (ascending n 0);
                            described := "a number, then INDEX:NUMBER in ascending order" |}.

(** * The order of the lines. Each reader returns what it found, and the lines that are left. *)

Record listed_block := { block_line : list token; gamma_line : list token; u_line : list token }.
Record proof := { storage_shape : list token; storage_rows : text; sector_line : list token;
                  blocks_in : list listed_block; transposed : bool; vectors_in : list (list token) }.

Section Lines.
Variable line_count : nat.

Definition fault (rest : text) why := Malformed (at_line (S line_count - length rest) why).
Definition starts_with key (t : text) := first_word (hd [] t) =? key.

Definition expect key what (t : text) :=
  check starts_with key t else fault t ("expected " +++ key);
  check fits what (tl (hd [] t)) else fault t (key +++ " takes " +++ described what);
  Ok (tl (hd [] t), tl t).

Definition optional key what t := if starts_with key t then expect key what t else Ok ([], t).

Fixpoint repeated key what found (t : text) :=
  match t with
  | _ :: rest => if starts_with key t then do (line, _) <- expect key what t;
                                          repeated key what (line :: found) rest
                 else Ok (rev' found, t)
  | [] => Ok (rev' found, t)
  end.

Definition read_rows height width layout t :=
  let a_row := if first_word layout =? "dense" then dense_row width else sparse_row width in
  do (rows, t) <- repeated "row" a_row [] t;
  check (count_of rows =? height)%Z else fault t "the matrix has the wrong number of rows";
  Ok (rows, t).

Definition read_network t :=
  do (count, t) <- expect "neurons" a_count t;
  let n := match count with [Whole n] => n | _ => 0%Z end in
  do (_, t) <- expect "model" a_name t;
  do (_, t) <- expect "activation" name_and_numbers t;
  do t <- fold_left (fun t key => do t <- t; do (_, t) <- optional key some_numbers t; Ok t)
                    ["gain"; "leak"; "tau"; "alpha"; "beta"] (Ok t);
  do (labels, t) <- repeated "label" anything [] t;
  check is_empty labels || (count_of labels =? n)%Z else fault t "expected one label for each neuron";
  do (layout, t) <- expect "weights" a_layout t;
  do (_, t) <- read_rows n n layout t;
  check (n <=? most_neurons)%Z else Limit "there are too many neurons";
  Ok (n, t).

Fixpoint read_blocks (fuel : nat) order found t :=
  match fuel, starts_with "block" t with
  | S fuel, true =>
      do (members, t) <- expect "block" (a_block order) t;
      do (gamma, t) <- optional "gamma" some_numbers t;
      do (u, t) <- optional "u" some_numbers t;
      read_blocks fuel order ({| block_line := members; gamma_line := gamma; u_line := u |} :: found) t
  | _, _ => Ok (rev' found, t)
  end.

Definition read_claim_and_proof n t :=
  do (claim, t) <- expect "claim" two_names t;
  let order := if first_word claim =? "contraction" then (2 * n)%Z else n in
  do (_, t) <- optional "rate" one_number t;
  do (_, t) <- optional "constant" one_number t;
  do (_, t) <- expect "proof" nothing t;
  do (_, t) <- optional "floor" some_numbers t;
  do (shape, t) <- optional "storage" a_shape t;
  do (storage, t) <- match shape with
                     | Whole height :: Whole width :: layout => read_rows height width layout t
                     | _ => Ok ([], t)
                     end;
  do (sector, t) <- optional "sector" some_numbers t;
  do (blocks, t) <- read_blocks line_count order [] t;
  let transposed := starts_with "transposed" t in
  do (_, t) <- optional "transposed" nothing t;
  do (vectors, t) <- repeated "vector" (a_vector order) [] t;
  Ok (Some {| storage_shape := shape; storage_rows := storage; sector_line := sector;
              blocks_in := blocks; transposed := transposed; vectors_in := vectors |}, t).
End Lines.

(** The proof of a certificate, or [None] for a network file. *)
Definition parse (t : text) : outcome (option proof) :=
  let line_count := fold_left (fun k _ => S k) t O in
  let condition := first_word (line_of "claim" t) in
  let is_discrete_rate := (condition =? "contraction")
    && (first_word (line_of "model" t) =? "discrete") && negb (is_empty (lines_of "rate" t)) in
  let foreign := Malformed (at_line 1 "this is not a gammacert certificate or network file") in
  match t with
  | [Word program; Word kind; Whole version] :: t =>
      check (program =? "gammacert") && among kind ["certificate"; "network"] else foreign;
      check in_range 1 2 version else Malformed (at_line 1 "the format version is unknown");
      do _ <- check_scope (version =? 2)%Z 2 t;
      do (n, t) <- read_network line_count t;
      do (proof, t) <- if kind =? "network" then Ok (None, t) else read_claim_and_proof line_count n t;
      do (_, t) <- expect line_count "end" nothing t;
      check is_empty (tl t) else fault line_count t "there is text after the end";
      check (version =? 1)%Z || negb is_discrete_rate else Lacks "a rate in discrete time";
      check (version =? 2)%Z || negb (condition =? "circle") else Malformed "circle needs version 2";
      Ok proof
  | _ => Stop foreign
  end.

(** * The parts of a proof, as the checks take them *)

Fixpoint convert_all {A B} (convert : A -> outcome B) found items :=
  match items with
  | [] => Ok (rev' found)
  | x :: items => do y <- convert x; convert_all convert (y :: found) items
  end.

Definition block_of listed :=
  let name := first_word (block_line listed) in
  let members := map (fun x => match x with Whole i => Z.to_nat (i - 1) | _ => O end)
                     (tl (block_line listed)) in
  let gamma := flat_map value (gamma_line listed) in let u := flat_map value (u_line listed) in
  check same (length gamma) (length members) else Invalid "Γ has the wrong number of entries";
  check same (length u) (if name =? "dominance" then length members else 0)
    else Invalid "u has the wrong number of entries";
  Ok {| method_of := if name =? "exact" then Exact else if name =? "rounded" then Rounded
                     else Dominance u;
        members := members; gammas := gamma |}.

Definition vector_of line :=
  let v := entries 0 (tl line) in
  check forallb (fun e => Qeq_bool (inject_Z (Qfloor (snd e))) (snd e)) v
    else Invalid "the entries of a vector must be integers";
  Ok (hd 0%Q (flat_map value line),
      map_values (fun _ => Qfloor) (filter (fun e => negb (is_zero (snd e))) v)).
