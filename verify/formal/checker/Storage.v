(** The check of the circle criterion. A signal is n linear functions of z = (x, f), as sparse rows. *)
From Gammacert Require Export Claim Lure.

Definition is_circle certificate := name_of "claim" certificate =? "circle".
Definition circle_applies network := negb (name_of "activation" network =? "declared").

Definition check_circle_claim network certificate :=
  check circle_applies network else Malformed "circle does not apply to this network";
  check claims_to_hold certificate else Malformed "circle has no refutation";
  check negb (has "rate" certificate || has "constant" certificate)
    else Malformed "circle takes no rate";
  done.

(** * Signals *)

Definition blend (k : Q) := merge add (Qmult k).
(** diag(d) A + B, and diag(d) A. *)
Definition weigh_onto (d : nat -> Q) (A B : sparse) : sparse := fun i => blend (d i) (A i) (B i).
Definition weigh d A := weigh_onto d A (fun _ => []).
(** MA. *)
Definition compose n (M A : sparse) : sparse := fun i =>
  fold_right (fun e => blend (snd e) (if below (fst e) n then A (fst e) else [])) [] (M i).
(** A'B, whose quadratic form is the inner product of the two signals. *)
Definition inner n (A B : sparse) := compose n (transpose n (n + n) A) (tabulate [] n B).

Definition state : sparse := fun i => [(i, 1%Q)].
Definition output n : sparse := fun i => [((n + i)%nat, 1%Q)].

Definition drive_rows t :=
  if name_of "model" t =? "local-field" then state else compose (neurons t) (weights t) state.

Definition motion_rows t :=
  let n := neurons t in let a := by_neuron "leak" t in let c := by_neuron "tau" t in
  tabulate [] n
    (if name_of "model" t =? "discrete" then weigh_onto (fun i => 1 - a i)%Q state (weigh a (output n))
     else weigh (fun i => / c i)%Q
       (if name_of "model" t =? "local-field"
        then weigh_onto (fun i => - a i)%Q state (compose n (weights t) (output n))
        else weigh_onto (fun _ => -1 # 1) state (output n))).

Definition decrease_rows t P := let n := neurons t in let E := motion_rows t in
  if name_of "model" t =? "discrete"
  then weigh_onto (fun _ => -1 # 1) (inner n E (compose n P E)) (inner n state (compose n P state))
  else weigh (fun _ => -2 # 1) (inner n state (compose n P E)).

Definition least_slopes t := if name_of "activation" t =? "leaky-relu"
  then let beta := betas t in fun i => (/ beta i)%Q else fun _ => 0%Q.

(** The form is the decrease of P, plus (f - ly)'Λ(f - Ly). *)
Definition circle_rows t P lambda :=
  let n := neurons t in let low := least_slopes t in let alpha := alphas t in let y := drive_rows t in
  let past_low := if name_of "activation" t =? "leaky-relu"
                  then weigh_onto (fun i => - low i)%Q y (output n) else output n in
  weigh_onto (fun _ => 1%Q)
    (inner n (weigh lambda past_low) (weigh_onto (fun i => - / alpha i)%Q y (output n)))
      (decrease_rows t P).

Definition is_symmetric n (P : sparse) := let T := transpose n n P in
  all_below n (fun i => forallb (fun e => is_zero (snd e)) (add_rows (P i) (negated T i))).

(** As in gammacert-verify, only a small matrix gets as many digits as it needs. *)
Definition check_whole what n M :=
  match by_factor (below n 25) n M with
  | Stop (Invalid _) => Stop (Invalid (what +++ " is not positive definite"))
  | result => result
  end.

Definition check_circle t (storage : list (row Q)) (sector : list Q) :=
  let n := neurons t in let P := lookup [] storage in let lambda := lookup 0%Q sector in
  check same (length sector) n else Invalid "the sector needs one number for each neuron";
  check all_below n (fun i => Qle_bool 0 (lambda i)) else Invalid "Λ must not be negative";
  check is_symmetric n P else Invalid "the storage is not symmetric";
  do _ <- check_whole "the storage" n P;
  check_whole "the form" (n + n) (symmetric_part (n + n) (circle_rows t P lambda)).

(** * Soundness *)

Lemma check_circle_claim_sound network certificate u : check_circle_claim network certificate = Ok u ->
  name_of "activation" network <> "declared" /\
  numbers "rate" certificate = [] /\ numbers "constant" certificate = [].
Proof.
  unfold check_circle_claim, has. intros H. passed H as Hnamed. passed H as Hholds. passed H as Hbare.
  split; [now apply String.eqb_neq, negb_true_iff |].
  now destruct (numbers "rate" certificate), (numbers "constant" certificate).
Qed.

Lemma is_symmetric_sound n P : is_symmetric n P = true -> symmetric n (real_matrix P).
Proof.
  intros H i Hi j Hj. apply all_below_spec with (i := i) in H; [| assumption].
  assert (E : entry Q2R (add_rows (P i) (negated (transpose n n P) i)) j = 0).
  { pairwise k v Hin. apply (proj1 (forallb_forall _ _) H), is_zero_spec in Hin. cbn [snd] in Hin.
    rewrite Hin. ring. }
  rewrite entry_add_rows, entry_negated, entry_transpose in E. unfold real_matrix. revert E.
  compare_indices. lra.
Qed.

Lemma check_whole_sound what n M u :
  check_whole what n M = Ok u -> symmetric n (real_matrix M) -> definite n (real_matrix M).
Proof.
  unfold check_whole. destruct by_factor as [| []] eqn:E; try easy. intros _.
  exact (by_factor_sound _ _ _ _ E).
Qed.

Lemma dot_blend k r s z : dot Q2R (blend k r s) z = k * dot Q2R r z + dot Q2R s z.
Proof. apply dot_merge; auto using Q2R_add, Q2R_mult. Qed.

Lemma dot_weigh_onto d A B i z :
  dot Q2R (weigh_onto d A B i) z = d i * dot Q2R (A i) z + dot Q2R (B i) z.
Proof. apply dot_blend. Qed.

Lemma dot_weigh d A i z : dot Q2R (weigh d A i) z = d i * dot Q2R (A i) z.
Proof. unfold weigh. rewrite dot_weigh_onto. apply Rplus_0_r. Qed.

Lemma dot_compose n M A i z (u : vector) : (each j < n, dot Q2R (A j) z = u j) ->
  dot Q2R (compose n M A i) z = times n (real_matrix M) u i.
Proof.
  intros HA. transitivity (dot Q2R (M i) (fun j => if below j n then u j else 0)).
  - unfold compose. induction (M i) as [| (j, v) r IH]; [easy |]. cbn [fold_right fst snd].
    rewrite dot_blend, dot_cons, IH. destruct (belowP j n); now rewrite ?HA.
  - rewrite (dot_by_entries _ n); [apply sum_eq |]; intros; now compare_indices.
Qed.

Section Signals.
Variables (t : text) (x f : vector).
Local Notation n := (neurons t).
Definition joined i := if below i n then x i else if below i (n + n) then f (i - n)%nat else 0.
Let value (G : sparse) := sum (n + n) (fun j => joined j * dot Q2R (G j) joined).
Let carries (A : sparse) (u : vector) := each i < n, dot Q2R (A i) joined = u i.

Lemma dot_joined r : dot Q2R r joined = sum (n + n) (fun j => entry Q2R r j * joined j).
Proof. apply dot_by_entries. intros j Hj. unfold joined. now compare_indices. Qed.

Lemma value_weigh_onto k A B : value (weigh_onto (fun _ => k) A B) = k * value A + value B.
Proof. unfold value. termwise j Hj. rewrite dot_weigh_onto. ring. Qed.

Lemma value_weigh k A : value (weigh (fun _ => k) A) = k * value A.
Proof. unfold value. termwise j Hj. rewrite dot_weigh. ring. Qed.

Lemma value_inner A B u v : carries A u -> carries B v ->
  value (inner n A B) = sum n (fun i => u i * v i).
Proof.
  intros HA HB. transitivity
    (sum (n + n) (fun j => sum n (fun i => v i * (entry Q2R (A i) j * joined j)))).
  - unfold value, inner. termwise j Hj.
    rewrite (dot_compose _ _ _ _ _ v) by (intros; rewrite tabulate_spec; auto).
    unfold times, real_matrix. termwise i Hi. rewrite entry_transpose. compare_indices. ring.
  - rewrite sum_swap. termwise i Hi. rewrite <- sum_scale, <- dot_joined, HA by assumption. ring.
Qed.

Lemma state_carries : carries state x.
Proof. intros i Hi. unfold state, dot, joined. cbn [sum_over fst snd]. compare_indices. lra. Qed.

Lemma output_carries : carries (output n) f.
Proof.
  intros i Hi. unfold output, dot, joined. cbn [sum_over fst snd]. compare_indices.
  rewrite back_to_top. lra.
Qed.

Lemma weights_carry A u : carries A u -> carries (compose n (weights t) A) (times n (weight t) u).
Proof.
  intros HA i Hi. rewrite (dot_compose _ _ _ _ _ _ HA). apply sum_eq. intros j Hj. unfold real_matrix.
  now rewrite weights_represent.
Qed.

Lemma drive_carries : carries (drive_rows t) (drive t x).
Proof.
  unfold drive_rows, drive, name_of.
  destruct (_ =? "local-field"); [| apply weights_carry]; apply state_carries.
Qed.

Lemma motion_carries : carries (motion_rows t) (motion t x f).
Proof.
  intros i Hi. unfold motion_rows, motion, name_of. cbv zeta. rewrite tabulate_spec by assumption.
  destruct (_ =? "discrete"); [| destruct (_ =? "local-field")];
    repeat (rewrite dot_weigh || rewrite dot_weigh_onto);
    rewrite ?(weights_carry _ _ output_carries), ?output_carries, state_carries by assumption;
    autorewrite with to_reals; rewrite !by_neuron_spec by assumption; unfold neurons; lra.
Qed.

Lemma value_decrease P : value (decrease_rows t P) = decrease t (real_matrix P) x (motion t x f).
Proof.
  assert (E : forall A B u v, carries A u -> carries B v ->
            value (inner n A (compose n P B)) = bilinear n (real_matrix P) u v).
  { intros A B u v HA HB. apply value_inner; [assumption |]. intros i _. now apply dot_compose. }
  unfold decrease_rows, decrease, name_of. cbv zeta. destruct (_ =? "discrete").
  - rewrite value_weigh_onto, (E _ _ _ _ motion_carries motion_carries),
      (E _ _ _ _ state_carries state_carries).
    unfold neurons. lra.
  - rewrite value_weigh, (E _ _ _ _ state_carries motion_carries). unfold neurons. lra.
Qed.

Lemma value_circle P (lambda : nat -> Q) :
  value (circle_rows t P lambda) = decrease t (real_matrix P) x (motion t x f) - sector t lambda x f.
Proof.
  unfold circle_rows. cbv zeta. rewrite value_weigh_onto, value_decrease.
  rewrite (value_inner _ _ (fun i => lambda i * (f i - least_slope t i * drive t x i))
                           (fun i => f i - / alpha t i * drive t x i)).
  - set (s := sum n _). enough (s + sector t lambda x f = 0) by lra. unfold s, sector, neurons.
    termwise i Hi. ring.
  - intros i Hi. rewrite dot_weigh. f_equal. unfold least_slopes, least_slope, name_of.
    destruct (_ =? "leaky-relu"); rewrite ?dot_weigh_onto, ?drive_carries, output_carries
      by assumption; [| ring].
    cbv zeta. autorewrite with to_reals. rewrite betas_spec by assumption. ring.
  - intros i Hi. rewrite dot_weigh_onto, drive_carries, output_carries by assumption.
    autorewrite with to_reals. rewrite alphas_spec by assumption. ring.
Qed.

Lemma quadratic_symmetric_part G :
  quadratic (n + n) (real_matrix (symmetric_part (n + n) G)) joined <= 2 * value G.
Proof.
  rewrite quadratic_double.
  eapply Rle_trans; [apply (double_sum_le _ _
    (fun i j => 2 * joined i * (real_matrix G i j * joined j))) |].
  - intros i Hi j Hj. unfold real_matrix at 1 2. rewrite !symmetric_part_spec by assumption. lra.
  - unfold value. termwise i Hi. rewrite <- sum_scale, dot_joined. unfold real_matrix. lra.
Qed.

Lemma norm2_joined : norm2 n x <= norm2 (n + n) joined.
Proof.
  unfold norm2. rewrite sum_halves. termwise i Hi. pose proof (pow2_ge_0 (joined (n + i))).
  unfold joined at 1. compare_indices. lra.
Qed.
End Signals.

Theorem check_circle_sound t storage sector u : check_circle t storage sector = Ok u -> circle_holds t.
Proof.
  unfold check_circle. intros H. passed H as Hlength. passed H as Hlambda. passed H as Hsymmetric.
  obtained H as ? HP. apply is_symmetric_sound in Hsymmetric.
  apply check_whole_sound in HP; [| assumption].
  apply check_whole_sound in H as (m & Hm & Hform).
  2: { intros i Hi j Hj. unfold real_matrix. rewrite !symmetric_part_spec by assumption. ring. }
  exists (real_matrix (lookup [] storage)), (fun i => lookup 0%Q sector i), (m / 2).
  do 2 (split; [assumption |]). split; [| split; [lra |]].
  - intros i Hi. rewrite <- (Q2R_whole 0). exact (at_most _ _ (all_below_spec _ _ Hlambda i Hi)).
  - intros x f. rewrite <- value_circle. pose proof (norm2_joined t x f).
    pose proof (Rle_trans _ _ _ (Hform _) (quadratic_symmetric_part t x f _)). fold (neurons t). nra.
Qed.
