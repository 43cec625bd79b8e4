(** What all of the checker uses: steps that may refuse, loops, and rational numbers. *)
From Coq Require Export Qreals Qround Qabs.
From Coq Require Import DecimalString.
From Gammacert Require Export Sums.

Inductive refusal := Malformed (why : string) | Lacks (what : string) | Limit (why : string)
                   | Invalid (why : string).
Inductive outcome (A : Type) := Ok (result : A) | Stop (why : refusal).
Arguments Ok {A}.
Arguments Stop {A}.

Notation "'do' x <- first ; rest" := (match first with Ok x => rest | Stop why => Stop why end)
  (at level 200, x pattern, first at level 100, rest at level 200).
Notation "'check' test 'else' why ; rest" := (if test then rest else Stop why)
  (at level 200, test at level 100, why at level 100, rest at level 200).
Notation done := (Ok tt).
Notation "a +++ b" := (String.append a b) (at level 60, right associativity).

(** From [H : (check test else _; rest) = Ok _], learn [test = true] and go on with the rest. *)
Tactic Notation "passed" hyp(H) "as" ident(E) :=
  cbv zeta in H;
  lazymatch type of H with
  | (if ?test then _ else _) = _ => destruct test eqn:E; [| discriminate H]
  end.
Tactic Notation "obtained" hyp(H) "as" simple_intropattern(x) ident(E) :=
  cbv zeta in H;
  lazymatch type of H with
  | match ?first with _ => _ end = _ => destruct first as [x |] eqn:E; [| discriminate H]
  end.

(** * Indices. They are extracted as big integers, on which [Nat.compare] takes one step. *)

Definition below i n := match Nat.compare i n with Lt => true | _ => false end.
Definition same i j := match Nat.compare i j with Eq => true | _ => false end.

Lemma belowP i n : reflect (i < n)%nat (below i n).
Proof. apply iff_reflect. unfold below. destruct (Nat.compare_spec i n); split; easy || lia. Qed.

Lemma sameP i j : reflect (i = j) (same i j).
Proof. apply iff_reflect. unfold same. destruct (Nat.compare_spec i j); split; easy || lia. Qed.

(** Splits into cases at every comparison of indices in the goal, and drops the impossible ones. *)
Ltac compare_indices := repeat (match goal with
  | |- context [below ?i ?j] => destruct (belowP i j)
  | |- context [same ?i ?j] => destruct (sameP i j)
  | |- context [(?i =? ?j)%nat] => destruct (Nat.eqb_spec i j)
  | |- context [(?i <? ?j)%nat] => destruct (Nat.ltb_spec i j)
  end; try lia).

Definition all_below n test := forallb test (seq 0 n).

Lemma all_below_spec n test : all_below n test = true -> each i < n, test i = true.
Proof. unfold all_below. rewrite forallb_forall. intros H i Hi. apply H, in_seq. lia. Qed.

Fixpoint for_each {A} (items : list A) (step : A -> outcome unit) :=
  match items with [] => done | x :: items => do _ <- step x; for_each items step end.

Lemma for_each_spec {A} (items : list A) step u :
  for_each items step = Ok u -> forall x, In x items -> step x = done.
Proof.
  induction items as [| y items IH]; cbn; [easy |]. intros H. obtained H as [] E.
  intros x [<- | Hx]; auto.
Qed.

Definition decimal (k : nat) := NilZero.string_of_uint (Nat.to_uint k).
Definition is_empty {A} (items : list A) := match items with [] => true | _ => false end.
Definition count_of {A} (items : list A) := fold_left (fun k _ => Z.succ k) items 0%Z.
Definition among (w : string) := existsb (String.eqb w).

Lemma among_spec w ws : among w ws = true <-> In w ws.
Proof.
  unfold among. rewrite existsb_exists. split.
  - now intros (v & Hv & ->%String.eqb_eq).
  - intros H. exists w. auto using String.eqb_refl.
Qed.

(** * Rational numbers *)

(** A sum over the least common denominator, so that long sums stay short. *)
Definition add (x y : Q) : Q :=
  let g := Z.gcd (QDen x) (QDen y) in let u := (QDen x / g)%Z in let v := (QDen y / g)%Z in
  Qmake (Qnum x * v + Qnum y * u) (Z.to_pos (QDen x * v)).

Lemma Q2R_add x y : Q2R (add x y) = x + y.
Proof.
  rewrite <- Q2R_plus. apply Qeq_eqR. destruct x as (a, b), y as (c, d).
  unfold add, Qeq, Qplus. cbn [Qnum Qden]. rewrite Pos2Z.inj_mul.
  pose proof (Z.gcd_nonneg (Zpos b) (Zpos d)).
  destruct (Z.gcd_divide_l (Zpos b) (Zpos d)) as (u & Eb).
  destruct (Z.gcd_divide_r (Zpos b) (Zpos d)) as (v & Ed).
  set (g := Z.gcd _ _) in *. clearbody g. assert (0 < g)%Z by (destruct g; lia).
  assert (0 < u)%Z by nia. assert (0 < v)%Z by nia.
  rewrite Eb, Ed, !Z.div_mul by lia. rewrite Z2Pos.id by nia. ring.
Qed.

Lemma Q2R_integer z : Q2R (inject_Z z) = IZR z.
Proof. unfold Q2R. cbn. lra. Qed.

Lemma Q2R_whole z : Q2R (z # 1) = IZR z.
Proof. apply Q2R_integer. Qed.

Lemma Q2R_inverse x : Q2R (/ x) = / x.
Proof.
  destruct (Qeq_dec x 0) as [E | E]; [| now apply Q2R_inv].
  rewrite (Qeq_eqR (/ x) 0), (Qeq_eqR x 0), Q2R_whole, Rinv_0; now rewrite ?E.
Qed.

Lemma Q2R_quotient x y : Q2R (x / y) = x / y.
Proof. unfold Qdiv. now rewrite Q2R_mult, Q2R_inverse. Qed.

Lemma Q2R_abs x : Q2R (Qabs x) = Rabs x.
Proof.
  apply Qabs_case; intros H%Qle_Rle; rewrite Q2R_whole in H; rewrite ?Q2R_opp; split_Rabs; lra.
Qed.

Lemma at_most x y : Qle_bool x y = true -> x <= y.
Proof. intros H. now apply Qle_Rle, Qle_bool_iff. Qed.

Lemma not_at_most x y : Qle_bool x y = false -> y < x.
Proof. intros H. apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff. congruence. Qed.

Definition is_positive x := negb (Qle_bool x 0).
Definition is_zero x := Z.eqb (Qnum x) 0.

Lemma is_positive_spec x : is_positive x = true -> 0 < x.
Proof. intros H%negb_true_iff%not_at_most. now rewrite Q2R_whole in H. Qed.

Lemma is_zero_spec x : is_zero x = true -> Q2R x = 0.
Proof. unfold Q2R. intros ->%Z.eqb_eq. lra. Qed.

Lemma equal_spec x y : Qeq_bool x y = true -> Q2R x = Q2R y.
Proof. intros H. now apply Qeq_eqR, Qeq_bool_iff. Qed.

Definition all_positive n (x : nat -> Q) := all_below n (fun i => is_positive (x i)).

Lemma all_positive_spec n x : all_positive n x = true -> each i < n, 0 < x i.
Proof. intros H i Hi. now apply is_positive_spec, (all_below_spec _ _ H). Qed.

Definition larger x y := if Qle_bool x y then y else x.
Definition smaller x y := if Qle_bool x y then x else y.

Lemma Q2R_larger x y : Q2R (larger x y) = Rmax x y.
Proof.
  unfold larger, Rmax.
  destruct (Qle_bool x y) eqn:E, Rle_dec; (apply at_most in E || apply not_at_most in E); lra.
Qed.

Lemma Q2R_smaller x y : Q2R (smaller x y) = Rmin x y.
Proof.
  unfold smaller, Rmin.
  destruct (Qle_bool x y) eqn:E, Rle_dec; (apply at_most in E || apply not_at_most in E); lra.
Qed.

Lemma floor_bounds (x : Q) : x - 1 <= IZR (Qfloor x) <= x.
Proof.
  pose proof (Qle_Rle _ _ (Qfloor_le x)). pose proof (Qlt_Rlt _ _ (Qlt_floor x)).
  rewrite Q2R_integer, ?plus_IZR in *. lra.
Qed.

#[export] Hint Rewrite Q2R_add Q2R_plus Q2R_minus Q2R_mult Q2R_opp Q2R_quotient Q2R_inverse Q2R_abs
  Q2R_larger Q2R_smaller Q2R_integer Q2R_whole plus_IZR minus_IZR mult_IZR : to_reals.
