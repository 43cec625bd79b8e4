(** Banach's fixed-point theorem, for a weighted Euclidean norm. *)
From Coquelicot Require Import Coquelicot.
From Gammacert Require Import Sums.

Lemma geometric_steps_converge (z : nat -> R) C r : 0 <= r < 1 ->
  (forall k, Rabs (z (S k) - z k) <= C * r ^ k) -> is_lim_seq z (real (Lim_seq z)).
Proof.
  intros Hr Hsteps. apply Lim_seq_correct'.
  destruct (ex_series_le (fun k => z (S k) - z k) (fun k => C * r ^ k) Hsteps) as (total & Htotal).
  { apply (ex_series_scal_l C (pow r)), ex_series_geom. rewrite Rabs_pos_eq; lra. }
  exists (z O + total). apply is_lim_seq_incr_1.
  apply (is_lim_seq_ext (fun k => z O + sum_n (fun k => z (S k) - z k) k)).
  - intros k. induction k; [rewrite sum_O | rewrite sum_Sn; unfold plus; cbn -[sum_n]]; lra.
  - apply is_lim_seq_plus'; [apply is_lim_seq_const | exact Htotal].
Qed.

Lemma squared_tends_to_0 n p (z : nat -> vector) (l : vector) :
  (each i < n, is_lim_seq (fun k => z k i) (l i)) ->
  is_lim_seq (fun k => squared n p (fun i => z k i - l i)) 0.
Proof.
  unfold squared. induction n; intros H; cbn [sum]; [apply is_lim_seq_const |].
  replace 0 with (0 + p n * (l n - l n) ^ 2) by ring. apply is_lim_seq_plus'; [auto |].
  repeat first [apply is_lim_seq_const | apply is_lim_seq_mult' | apply is_lim_seq_minus' | now auto].
Qed.

Section Banach.
Variables (n : nat) (p : vector) (T : vector -> vector) (theta : R).
Let gap (x y : vector) := squared n p (fun i => x i - y i).
Hypotheses (p_positive : each i < n, 0 < p i) (theta_range : 0 <= theta < 1).
Hypothesis contraction : forall x y, gap (T x) (T y) <= theta * gap x y.

Let z k := Nat.iter k T (fun _ => 0).
Let limit i := real (Lim_seq (fun k => z k i)).

Lemma gaps_shrink k : gap (z (S k)) (z k) <= gap (z 1%nat) (z O) * theta ^ k.
Proof.
  induction k; [cbn [pow]; lra |].
  eapply Rle_trans; [apply (contraction (z (S k)) (z k)) |]. cbn [pow]. nra.
Qed.

Lemma iterates_converge : each i < n, is_lim_seq (fun k => z k i) (limit i).
Proof.
  intros i Hi. pose proof (p_positive i Hi).
  assert (0 <= gap (z 1%nat) (z O)) by now apply squared_nonneg.
  apply (geometric_steps_converge _ (sqrt (gap (z 1%nat) (z O) / p i)) (sqrt theta)).
  - split; [apply sqrt_pos |]. rewrite <- sqrt_1. now apply sqrt_lt_1_alt.
  - intros k. rewrite <- (Rabs_pos_eq (_ * _)) by (apply Rmult_le_pos, pow_le; apply sqrt_pos).
    apply Rsqr_le_abs_0. rewrite Rsqr_mult, Rsqr_sqrt by by_signs. unfold Rsqr at 2.
    rewrite <- Rpow_mult_distr, sqrt_sqrt, Rsqr_pow2 by lra.
    apply (Rmult_le_reg_l (p i)); [assumption |].
    eapply Rle_trans; [now apply (entry_le_squared n p (fun i => z (S k) i - z k i)) |].
    eapply Rle_trans; [apply gaps_shrink |]. right. field. lra.
Qed.

Theorem fixed_point : exists x, each i < n, T x i = x i.
Proof.
  exists limit. pose proof (squared_tends_to_0 n p z limit iterates_converge) as Hnear.
  enough (gap (T limit) limit <= 2 * theta * 0 + 2 * 0).
  { intros i Hi. apply Rminus_diag_uniq, (squared_zero n p (fun i => T limit i - limit i)); auto.
    unfold gap in *. lra. }
  refine (is_lim_seq_le _ (fun k => 2 * theta * gap (z k) limit + 2 * gap (z (S k)) limit)
            (Finite _) (Finite _) _ (is_lim_seq_const _) _).
  - intros k. pose proof (contraction (z k) limit).
    enough (gap (T limit) limit <= 2 * gap (T (z k)) (T limit) + 2 * gap (z (S k)) limit) by lra.
    unfold gap. termwise i Hi. change (z (S k)) with (T (z k)).
    assert (0 <= p i * (2 * T (z k) i - T limit i - limit i) ^ 2) by by_signs. lra.
  - apply is_lim_seq_plus'; apply is_lim_seq_mult'; try apply is_lim_seq_const; [exact Hnear |].
    now apply is_lim_seq_incr_1 in Hnear.
Qed.
End Banach.
