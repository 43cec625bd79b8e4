(** What the definitions of Statement.v come to on small files. Nothing depends on this file. *)
From Gammacert Require Import Verify.

(** * Words *)

Definition token_of w :=
  match as_token (list_byte_of_string w) with Number x => Number (Qred x) | x => x end.

Example some_tokens :
  map token_of ["12"; "-1.25e-3"; ".5"; "7."; "0x1.8p-3"; "0XE"; "1/-3"; "7:1/3"]
  = [Whole 12; Number (-1 # 800); Number (1 # 2); Number 7; Number (3 # 16); Number 14;
     Number (-1 # 3); Entry 7 (1 # 3)].
Proof. reflexivity. Qed.

Example no_numbers : let ws := ["."; "1e"; "0x"; "1p1"; "1/0"; "1/2/3"; "--1"; "1,5"; ":1"] in
  map token_of ws = map Word ws.
Proof. reflexivity. Qed.

(** * A whole certificate *)

Definition rotation := "gammacert certificate 1
neurons 2
model local-field
activation tanh
leak 1 3
weights sparse
row 2:10
row 1:-0.1
claim P1 holds
rate 0.2
constant 70
proof
floor 0.71
block exact 1 2
gamma 1 100
end
".

(** Entry (i, j) is the effect of neuron j on neuron i. *)
Example its_equation g q u :
  field (text_of rotation) g q u 0 = - u 0%nat + 10 * g 1%nat (u 1%nat) + q 0%nat /\
  field (text_of rotation) g q u 1 = - 3 * u 1%nat - 0.1 * g 0%nat (u 0%nat) + q 1%nat.
Proof. split; lazy -[Rplus Rmult Ropp Rminus Rinv IZR]; lra. Qed.

(** Here Coq itself runs the checker, with no extraction. *)
Example its_decay q rest u t :
  let network := network_in (text_of rotation) in let g (_ : nat) := tanh in
  equilibrium network g q rest -> solution network g q u -> 0 <= t ->
  distance 2 (u t) rest <= 70 * exp (- 0.2 * t) * distance 2 (u 0) rest.
Proof.
  assert (E : fst (verify [] None [rotation]) = Proved) by (vm_compute; reflexivity).
  intros network g. pose proof (verify_correct [] None [rotation]) as H. cbv zeta in H. rewrite E in H.
  destruct H as (_ & _ & H). destruct (H g) as (_ & Hstable).
  { right. intros i Hi. exists tanh. split; [| now left; left].
    intros s. unfold g. f_equal. change (s = nth i [] 1%Q * s). destruct i; cbn [nth]; lra. }
  destruct Hstable as (_ & _ & _ & K & rho & _ & Hrate & Hconstant & Hdecay).
  { left. now intros [| [| []]]. }
  replace 70 with K by (rewrite (Hconstant 70%Q); [lra | now left]).
  replace (- 0.2) with (- rho) by (rewrite (Hrate (2 # 10)); [lra | now left]).
  apply Hdecay.
Qed.

(** * The conclusion can be false: u' = -u + 2 sat(u) rests at 0 and at 2 *)

Definition bistable := text_of "model local-field
activation sat
row 2
claim P1 holds
".

Example no_conclusion : ~ conclusion_holds bistable bistable False.
Proof.
  set (g := fun (_ : nat) s => Rmax (-1) (Rmin s 1)). intros (_ & H). destruct (H g) as (Hunique & _).
  { right. intros i Hi. exists (g i). split; [| left; do 4 right; now left].
    intros s. f_equal. change (s = nth i [] 1%Q * s). destruct i; cbn [nth]; lra. }
  assert (rests : forall u, u = 0 \/ u = 2 -> equilibrium bistable g (fun _ => 0) (fun _ => u)).
  { intros u Hu i Hi. change (i < 1)%nat in Hi. replace i with O by lia.
    lazy -[Rplus Rmult Ropp Rinv IZR Rmax Rmin]. unfold Rmax, Rmin. repeat destruct Rle_dec; lra. }
  enough (0 = 2) by lra.
  apply (Hunique _ _ _ (rests 0 ltac:(auto)) (rests 2 ltac:(auto))) with (i := O); [easy | now cbv].
Qed.

(** * A refutation can be false: u' = -u + tanh(u)/2 has a Γ *)

Definition mild := text_of "model local-field
activation tanh
row 0.5
claim P1 fails
".

Example no_refutation : has_gamma (order mild mild) (tested mild mild).
Proof.
  exists (fun _ => 1). split; [intros; lra |]. intros x (i & Hi & Hx). change (i < 1)%nat in Hi.
  replace i with O in Hx by lia. lazy -[Rplus Rmult Ropp Rinv IZR Rlt]. nra.
Qed.
