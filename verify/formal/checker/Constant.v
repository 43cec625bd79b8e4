(** Whether a claimed K is at least the constant (3) or (4) of docs/proofs.md. *)
From Gammacert Require Export Sparse.

Definition greatest n (f : nat -> Q) := fold_right (fun i => larger (f i)) 0%Q (seq 0 n).
Definition least n (f : nat -> Q) := fold_right (fun i => smaller (f i)) (f O) (seq 0 n).

(** The largest row sum of |W|' diag(d) |W|. *)
Definition amplification n (W : sparse) (d : nat -> Q) :=
  let V := tabulate [] n (fun i => absolute (W i)) in
  let sizes := tabulate 0%Q n (fun i => d i * multiply n V (fun _ => 1) i)%Q in
  greatest n (multiply n (transpose n n V) sizes).

Section Constant.
Variables (n : nat) (W : sparse) (c gamma alpha : nat -> Q) (m h K : Q).
Open Scope Q_scope.

Definition suffices_for_local_field :=
  let nu := amplification n W (fun _ => 1) in let fastest := least n c in
  let bound := K * K * fastest in
  is_positive fastest &&
  all_below n (fun i => Qle_bool (c i * (1 + gamma i / alpha i * nu / (4 * m * h))) bound).

Definition suffices_for_static :=
  Qle_bool (1 + amplification n W (fun i => gamma i / alpha i) / (4 * m * h)) (K * K).
End Constant.

Lemma greatest_spec n (f : nat -> Q) : 0 <= greatest n f /\ each i < n, f i <= greatest n f.
Proof.
  unfold greatest. split; [| intros i Hi; assert (Hin : In i (seq 0 n)) by (apply in_seq; lia)];
    induction (seq 0 n) as [| j l IH]; cbn [fold_right]; rewrite ?Q2R_larger, ?Rmax_Rle; auto.
  - lra.
  - destruct Hin.
  - destruct Hin as [-> |]; auto using Rle_refl.
Qed.

Lemma least_spec n (f : nat -> Q) : each i < n, least n f <= f i.
Proof.
  intros i Hi. assert (Hin : In i (seq 0 n)) by (apply in_seq; lia). unfold least.
  induction (seq 0 n) as [| j l IH]; cbn [fold_right]; [destruct Hin |]. rewrite Q2R_smaller.
  destruct Hin as [-> | Hin]; [apply Rmin_l | exact (Rle_trans _ _ _ (Rmin_r _ _) (IH Hin))].
Qed.

Lemma amplification_sound n W real_W (d : nat -> Q) (real_d : vector) : represents n W real_W ->
  (each i < n, Q2R (d i) = real_d i /\ 0 <= real_d i) ->
    amplifies n real_d real_W (amplification n W d).
Proof.
  intros HW Hd. apply schur_bound; [apply Hd |]. intros j Hj. unfold amplification. cbv zeta.
  set (V := tabulate [] n _). refine (Rle_trans _ _ _ _ (proj2 (greatest_spec _ _) j Hj)).
  assert (HV : each i < n, each j < n, Rabs (real_W i j) <= real_matrix V i j).
  { intros i Hi k Hk. unfold real_matrix, V. rewrite tabulate_spec, <- HW by assumption.
    apply entry_absolute. }
  rewrite Q2R_multiply. unfold times. termwise i Hi. unfold real_matrix at 1.
  rewrite entry_transpose, tabulate_spec, Q2R_mult, Q2R_multiply by assumption. compare_indices.
  destruct (Hd i Hi) as (-> & ?).
  assert (0 <= row_size n real_W i) by (apply sum_nonneg; intros; by_signs).
  rewrite (Rmult_comm (entry _ _ _)). apply Rmult_le_compat; [by_signs .. | | now apply HV].
  apply Rmult_le_compat_l; [assumption |]. apply sum_le. intros k Hk. specialize (HV i Hi k Hk). lra.
Qed.
