(** The contraction theorem in discrete time, as docs/models.md proves it. *)
From Gammacert Require Export Gamma Slopes.

Section Discrete.
Variables (n : nat) (a alpha : vector) (W : matrix) (g : nat -> R -> R).
Hypotheses (a_range : each i < n, 0 < a i <= 1) (alpha_positive : each i < n, 0 < alpha i).
Hypothesis g_slopes : each i < n, slopes 0 (/ alpha i) (g i).

Definition contraction_matrix i j :=
  if (i <? n)%nat then diag (fun _ => 1) i j + diag (fun _ => -2) (n + i)%nat j
  else if (j <? n)%nat then - W (i - n)%nat j
  else diag (fun i => (2 - a i) * alpha i) (i - n) (j - n) + W (i - n)%nat (j - n)%nat * a (j - n)%nat.

Let next (q x : vector) i := (1 - a i) * x i + a i * g i (times n W x i + q i).
Definition stacked (u h : vector) i := if (i <? n)%nat then u i else h (i - n)%nat.

Lemma in_upper_half i : (i < n)%nat -> (i <? n)%nat = true.
Proof. apply Nat.ltb_lt. Qed.

Lemma in_lower_half i : (n + i <? n)%nat = false.
Proof. apply Nat.ltb_ge. lia. Qed.

Lemma back_to_top i : (n + i - n = i)%nat.
Proof. lia. Qed.

Lemma stacked_upper u h i : (i < n)%nat -> stacked u h i = u i.
Proof. intros Hi. unfold stacked. now rewrite in_upper_half. Qed.

Lemma stacked_lower u h i : stacked u h (n + i)%nat = h i.
Proof. unfold stacked. now rewrite in_lower_half, back_to_top. Qed.

Lemma upper_rows u h i : (i < n)%nat ->
  times (n + n) contraction_matrix (stacked u h) i = u i - 2 * h i.
Proof.
  intros Hi. transitivity (times (n + n) (diag (fun _ => 1)) (stacked u h) i
                           + times (n + n) (diag (fun _ => -2)) (stacked u h) (n + i)).
  - unfold times, contraction_matrix. termwise j Hj. rewrite in_upper_half by assumption. ring.
  - rewrite !times_diag, stacked_upper, stacked_lower by lia. ring.
Qed.

Lemma lower_rows u h i : (i < n)%nat ->
  times (n + n) contraction_matrix (stacked u h) (n + i)
  = (2 - a i) * alpha i * h i - times n W (fun j => u j - a j * h j) i.
Proof.
  intros Hi. rewrite <- (times_diag n (fun i => (2 - a i) * alpha i)) by assumption.
  unfold times, contraction_matrix. rewrite sum_halves. termwise j Hj.
  rewrite stacked_upper, stacked_lower, !in_lower_half, in_upper_half, !back_to_top by assumption.
  ring.
Qed.

Theorem steps_contract : diagonally_stable (n + n) contraction_matrix ->
  exists p theta, (each i < n, 0 < p i) /\ 0 <= theta < 1 /\ forall q x y,
    squared n p (fun i => next q x i - next q y i) <= theta * squared n p (fun i => x i - y i).
Proof.
  intros (gamma & m & Hgamma & Hm & Hmargin). set (p := fun i => gamma i / (a i * (2 - a i))).
  assert (Hp : each i < n, 0 < p i).
  { intros i Hi. specialize (a_range i Hi). assert (0 < gamma i) by (apply Hgamma; lia).
    unfold p. by_signs. }
  destruct (small_enough n p (fun _ => m / 2)) as (eps & Heps & Hsmall); [intros; lra |].
  exists p, (1 - eps). split; [assumption |]. split; [lra |]. intros q x y.
  set (e := fun i => x i - y i).
  set (f := fun i => g i (times n W x i + q i) - g i (times n W y i + q i)).
  set (h := fun i => f i / (2 - a i)). set (u := fun i => e i + a i * h i).
  specialize (Hmargin (stacked u h)).
  assert (eps * squared n p e <= m * norm2 (n + n) (stacked u h)).
  { unfold norm2. rewrite sum_halves. termwise i Hi. rewrite stacked_upper, stacked_lower by assumption.
    specialize (a_range i Hi). specialize (Hsmall i Hi).
    assert (0 <= (m / 2 - eps * p i) * e i ^ 2) by by_signs.
    assert (0 <= m * (1 - a i) * (1 + a i) * h i ^ 2) by by_signs.
    assert (0 <= m * (u i + a i * h i) ^ 2) by by_signs. unfold u in *. lra. }
  enough (form (n + n) gamma contraction_matrix (stacked u h)
          <= squared n p e - squared n p (fun i => next q x i - next q y i)) by lra.
  unfold form. rewrite sum_halves. termwise i Hi. specialize (a_range i Hi).
  rewrite upper_rows, lower_rows, stacked_upper, stacked_lower by assumption.
  rewrite (times_eq n W _ e) by (intros; unfold u; ring).
  replace (next q x i - next q y i) with ((1 - a i) * e i + a i * f i) by (unfold next, e, f; ring).
  replace (gamma i * (u i * (u i - 2 * h i)))
    with (p i * e i ^ 2 - p i * ((1 - a i) * e i + a i * f i) ^ 2) by (unfold p, u, h; field; lra).
  replace ((2 - a i) * alpha i * h i) with (alpha i * f i) by (unfold h; field; lra).
  assert (alpha i * f i ^ 2 <= times n W e i * f i).
  { eapply Rle_trans; [apply alpha_promise; auto |]. unfold e, f. rewrite times_minus. lra. }
  assert (0 < gamma (n + i)%nat) by (apply Hgamma; lia).
  assert (0 <= gamma (n + i)%nat / (2 - a i) * (times n W e i * f i - alpha i * f i ^ 2)) by by_signs.
  unfold h. lra.
Qed.
End Discrete.
