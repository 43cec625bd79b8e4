(** What a verdict of gammacert-verify-formal means. The theorem is [correct], at the end, and no
    other Coq file here can change what it says. Examples.v tries these definitions on small files. *)
From Coq Require Export String Strings.Byte QArith Reals List.
Export ListNotations.

(** * 1. Numbers and words *)
Open Scope byte_scope. Open Scope Z_scope.

Definition digit b := match b with
  | "0" => 0 | "1" => 1 | "2" => 2 | "3" => 3 | "4" => 4 | "5" => 5 | "6" => 6 | "7" => 7
  | "8" => 8 | "9" => 9 | "a" | "A" => 10 | "b" | "B" => 11 | "c" | "C" => 12 | "d" | "D" => 13
  | "e" | "E" => 14 | "f" | "F" => 15 | _ => 16 end.

(** Each of the next four reads from the start of [s], and also returns the rest. *)
Fixpoint digits base value count s : Z * Z * list byte := match s with
  | b :: rest => let d := digit b in
      if d <? base then digits base (value * base + d) (count + 1) rest else (value, count, s)
  | [] => (value, count, s) end.
Definition sign s := match s with "-" :: s => (-1, s) | "+" :: s => (1, s) | _ => (1, s) end.
Definition exponent (hex : bool) s := match hex, s with
  | false, ("e" | "E") :: rest | true, ("p" | "P") :: rest =>
      let (sg, rest) := sign rest in let '(e, count, rest) := digits 10 0 0 rest in
      if count =? 0 then (0, s) else (sg * e, rest)
  | _, _ => (0, s) end.
Definition numeral s : option (Q * list byte) :=
  let (sg, s) := sign s in
  let '(hex, base, s) := match s with "0" :: ("x" | "X") :: s => (true, 16, s) | _ => (false, 10, s) end in
  let '(m, before, s) := digits base 0 0 s in
  let '(m, places, s) := match s with "." :: s => digits base m 0 s | _ => (m, 0, s) end in
  let (e, s) := exponent hex s in
  let power := if hex then Qpower 2 (e - 4 * places) else Qpower 10 (e - places) in
  if before + places =? 0 then None else Some (Qmult (inject_Z (sg * m)) power, s).
Definition number w : option Q := match numeral w with
  | Some (x, []) => Some x
  | Some (x, "/" :: w) =>
      match numeral w with Some (y, []) => if Qeq_bool y 0 then None else Some (x / y)%Q | _ => None end
  | _ => None end.

(** For instance [row], [12], [-0x1.8p-3] and [7:1/3]. *)
Inductive token := Word (w : string) | Whole (z : Z) | Number (x : Q) | Entry (j : Z) (x : Q).
Definition as_word w := Word (string_of_list_byte w).
Definition as_token w := match digits 10 0 0 w with
  | (z, Zpos _, []) => Whole z
  | (j, Zpos _, ":" :: x) => match number x with Some x => Entry j x | None => as_word w end
  | _ => match number w with Some x => Number x | None => as_word w end end.

(** * 2. A file is a [text]: a list of lines, each a list of tokens *)

Fixpoint split_at (separator : byte -> bool) s : list (list byte) := match s with
  | [] => [[]]
  | b :: s => let parts := split_at separator s in
              if separator b then [] :: parts else (b :: hd [] parts) :: tl parts end.
Definition line_feed b := match b with x0a => true | _ => false end.
Definition blank b := match b with " " | x09 | x0d => true | _ => false end.
Definition nonempty (w : list byte) := match w with [] => false | _ => true end.
Definition words line := filter nonempty (split_at blank line).
Close Scope Z_scope. Close Scope byte_scope. Open Scope string_scope. Open Scope list_scope.
Definition is_label ws := string_of_list_byte (hd [] ws) =? "label".
Definition tokens ws := map (if is_label ws then as_word else as_token) ws.
Definition text := list (list token).
Definition text_of (file : string) : text :=
  map (fun line => tokens (words line)) (split_at line_feed (list_byte_of_string file)).

Definition first_word line := match line with Word w :: _ => w | _ => "" end.
Definition lines_of key (t : text) := map (@tl _) (filter (fun l => first_word l =? key) t).
Definition line_of key t := hd [] (lines_of key t).
(** The lines before the claim. *)
Fixpoint network_in (t : text) := match t with
  | line :: t => if first_word line =? "claim" then [] else line :: network_in t | [] => [] end.
Definition value x := match x with Whole z => [inject_Z z] | Number x => [x] | _ => [] end.
Definition numbers key t := flat_map value (line_of key t).
(** One number stands for all neurons, and none for 1. *)
Definition parameter key t i := match numbers key t with [x] => x | xs => nth i xs 1%Q end.
(** The pairs (column, weight) of a dense or a sparse row. From here on, indices start at 0. *)
Fixpoint entries column row : list (nat * Q) := match row with
  | [] => []
  | Entry j x :: row => (Z.to_nat (j - 1), x) :: entries (S column) row
  | x :: row => map (pair column) (value x) ++ entries (S column) row end.
(** A [plain] text has no line, such as [tolerance], that would change the meaning of these. *)
Definition keywords := ["gammacert"; "neurons"; "model"; "activation"; "gain"; "leak"; "tau";
  "alpha"; "beta"; "label"; "weights"; "row"; "claim"; "rate"; "constant"; "proof"; "floor";
  "block"; "gamma"; "u"; "transposed"; "vector"; "storage"; "sector"; "end"].
Definition plain (t : text) := forall line, In line t -> line = [] \/ In (first_word line) keywords.

(** * 3. Vectors and matrices of real numbers *)
Open Scope R_scope. Coercion Q2R : Q >-> R.

Definition vector := nat -> R.
Definition matrix := nat -> nat -> R.
Notation "'each' i < n , P" := (forall i, (i < n)%nat -> P) (at level 200, i name, n at level 69).
Fixpoint sum n (f : vector) := match n with O => 0 | S k => sum k f + f k end.
Definition times n (M : matrix) (x : vector) i := sum n (fun j => M i j * x j).
Definition diag (d : vector) i j := if (i =? j)%nat then d i else 0.
Definition distance n (x y : vector) := sqrt (sum n (fun i => (x i - y i) ^ 2)).
Definition slopes low high (f : R -> R) :=
  forall s t, s <= t -> low * (t - s) <= f t - f s <= high * (t - s).
(** x'ΓBx, and: some positive diagonal Γ makes sym(ΓB) positive definite. *)
Definition form n (gamma : vector) B x := sum n (fun i => gamma i * (x i * times n B x i)).
Definition has_gamma n B := exists gamma, (each i < n, 0 < gamma i) /\
  forall x, (exists i, (i < n)%nat /\ x i <> 0) -> 0 < form n gamma B x.
(** Under x⁺ = T q x, any two states that get the same inputs q₀, q₁, ... approach geometrically. *)
Fixpoint orbit (T : vector -> vector -> vector) q x t :=
  match t with O => x | S t => T (q t) (orbit T q x t) end.
Definition forgets n T := exists K theta, 0 <= theta < 1 /\ forall q x y t,
  distance n (orbit T q x t) (orbit T q y t) <= K * theta ^ t * distance n x y.

(** * 4. The network and its equations *)
Section Meaning.
Variables network certificate : text.

Let n := length (lines_of "row" network).
Let model := first_word (line_of "model" network).
Let activation := first_word (line_of "activation" network).
Let shape i : R := nth i (numbers "activation" network) 0%Q.
Let k i : R := parameter "gain" network i.
Let a i : R := parameter "leak" network i.
Let c i : R := parameter "tau" network i.
Definition weight i j := fold_right (fun e s => (if (fst e =? j)%nat then Q2R (snd e) else 0) + s)
                                    0 (entries 0 (nth i (lines_of "row" network) [])).

Definition named_activations : list (string * (R -> R)) :=
  [("tanh", tanh); ("logistic", fun s => 1 / (1 + exp (- s))); ("relu", fun s => Rmax s 0);
   ("leaky-relu", fun s => if Rlt_dec s 0 then shape 0 * s else s);
   ("sat", fun s => Rmax (-1) (Rmin s 1)); ("clamp", fun s => Rmax (shape 0) (Rmin s (shape 1)))].
(** Neuron i has the activation [g i]. Of a declared one, only [promise] below is assumed. *)
Definition admissible (g : nat -> R -> R) := activation = "declared" \/
  each i < n, exists phi, (forall s, g i s = phi (k i * s)) /\
    (In (activation, phi) named_activations \/ activation = "monotone" /\ slopes 0 1 phi).

(** For the input q, the equation is c x' = [field], or in the discrete model x⁺ = [step]. *)
Definition field g q (x : vector) i :=
  if model =? "local-field" then - a i * x i + times n weight (fun j => g j (x j)) i + q i
  else - x i + g i (times n weight x i + q i).
Definition step g q (x : vector) i := (1 - a i) * x i + a i * g i (times n weight x i + q i).
Definition equilibrium g q x :=
  each i < n, if model =? "discrete" then step g q x i = x i else field g q x i = 0.
(** A solution on t ≥ 0 becomes one in this sense by x(t) = x(0) for t < 0. *)
Definition solution g q (x : R -> vector) := each i < n, continuity_pt (fun t => x t i) 0 /\
  forall t, 0 < t -> derivable_pt_lim (fun t => x t i) t (field g q (x t) i / c i).

(** * 5. What a refutation shows: [tested] has no Γ *)

Let condition := first_word (line_of "claim" certificate).
Let rate : R := hd 0%Q (numbers "rate" certificate).
(** The inverses of the greatest and the least slope of g, unless they are declared. *)
Definition alpha i : R := if activation =? "declared" then parameter "alpha" network i else
  / (k i * if activation =? "logistic" then 1 / 4
           else if activation =? "leaky-relu" then Rmax (shape 0) 1 else 1).
Definition beta i : R := if activation =? "declared" then parameter "beta" network i else
  / (k i * Rmin (shape 0) 1).
Definition order := if condition =? "contraction" then (n + n)%nat else n.
Definition tested : matrix :=
  if condition =? "contraction" then fun i j => (* [I, -2I; -W, (2 - a)α + Wa] *)
    if (i <? n)%nat then diag (fun _ => 1) i j + diag (fun _ => -2) (n + i) j
    else if (j <? n)%nat then - weight (i - n) j
    else diag (fun i => (2 - a i) * alpha i) (i - n) (j - n) + weight (i - n) (j - n) * a (j - n)
  else if condition =? "C5" then fun i j => weight i j - diag (fun i => a i * beta i) i j
  else fun i j => diag (fun i => (a i - rate * c i) * alpha i) i j - weight i j.

(** * 6. What a proof shows, for every constant input q *)

Definition argument q x i := if model =? "local-field" then x i else times n weight x i + q i.
Definition promise g (s t : vector) := each i < n, let f := g i (s i) - g i (t i) in
  if condition =? "C5" then (s i - t i) * f <= beta i * f ^ 2 else alpha i * f ^ 2 <= (s i - t i) * f.
Definition at_most_one_equilibrium g := forall q x y, equilibrium g q x -> equilibrium g q y ->
  (activation = "declared" -> promise g (argument q x) (argument q y)) -> each i < n, x i = y i.
Definition solvable g := forall q start, exists x, solution g q x /\ each i < n, x 0 i = start i.
Let claimed key (x : R) := forall y, In y (numbers key certificate) -> x = y.
Definition decays g := exists K rho, 0 < rho /\ claimed "rate" rho /\ claimed "constant" K /\
  forall q rest x t, equilibrium g q rest -> solution g q x -> 0 <= t ->
    distance n (x t) rest <= K * exp (- rho * t) * distance n (x 0) rest.
Definition stable g := activation <> "declared" /\ (forall q, exists x, equilibrium g q x) /\
  if model =? "discrete" then forgets n (step g) else solvable g /\ decays g.
(** C4 and C5 do not give stability, so a [gate] takes them only for a declared activation. *)
Definition conclusion_holds (gate : Prop) := (exists g, admissible g) /\
  forall g, admissible g -> at_most_one_equilibrium g /\
    (~ In condition ["C4"; "C5"] \/ gate /\ activation <> "declared" -> stable g).

Definition understood := plain network /\ plain certificate /\
  (0 < n)%nat /\ (each i < n, 0 < k i /\ 0 < a i /\ 0 < c i) /\
  In model ["local-field"; "static"; "discrete"] /\
  In condition ["P1"; "P3"; "C4"; "C5"; "contraction"; "circle"] /\
  (model = "discrete" -> numbers "rate" certificate = [] /\ numbers "constant" certificate = []).
End Meaning.

(** * 7. The theorem. A file comes in pieces. The network is that of --network, if there is one. *)

Inductive verdict := Proved | Refuted | Error | Undecided | Rejected. (* the exit codes 0 to 4 *)
Definition correct (verify : list (string * string) -> _ -> _ -> verdict * string) :=
  forall other_options network_file certificate_file,
  let read pieces := text_of (String.concat "" pieces) in
  let cert := read certificate_file in
  let net := network_in match network_file with Some file => read file | None => cert end in
  match fst (verify other_options network_file certificate_file) with
  | Proved => understood net cert /\ conclusion_holds net cert (network_file <> None /\ other_options = [])
  | Refuted => understood net cert /\ ~ has_gamma (order net cert) (tested net cert)
  | _ => True end.
