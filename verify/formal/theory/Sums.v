(** Finite sums, and the bounds that hold because there are finitely many neurons. *)
From Coq Require Export Lra Lia Psatz Bool.
From Gammacert Require Export Statement.

Lemma sum_le n f g : (each i < n, f i <= g i) -> sum n f <= sum n g.
Proof. induction n; cbn; intros H; [lra | apply Rplus_le_compat; auto]. Qed.

Lemma sum_eq n f g : (each i < n, f i = g i) -> sum n f = sum n g.
Proof. induction n; cbn; intros H; [lra | f_equal; auto]. Qed.

Lemma sum_plus n f g : sum n f + sum n g = sum n (fun i => f i + g i).
Proof. induction n; cbn; lra. Qed.

Lemma sum_minus n f g : sum n f - sum n g = sum n (fun i => f i - g i).
Proof. induction n; cbn; lra. Qed.

Lemma sum_scale n k f : k * sum n f = sum n (fun i => k * f i).
Proof. induction n; cbn; lra. Qed.

Lemma sum_zero n f : (each i < n, f i = 0) -> sum n f = 0.
Proof. induction n; cbn; intros H; [| rewrite IHn, H by auto]; lra. Qed.

Lemma sum_nonneg n f : (each i < n, 0 <= f i) -> 0 <= sum n f.
Proof. intros H. rewrite <- (sum_zero n (fun _ => 0)) by auto. now apply sum_le. Qed.

Lemma sum_nonpos n f : (each i < n, f i <= 0) -> sum n f <= 0.
Proof. intros H. rewrite <- (sum_zero n (fun _ => 0)) by auto. now apply sum_le. Qed.

Definition squared n (p x : vector) := sum n (fun i => p i * x i ^ 2).
Definition norm2 n (x : vector) := sum n (fun i => x i ^ 2).

(** Compares two linear combinations of sums term by term. *)
Ltac merge_sums := repeat (rewrite sum_scale || rewrite sum_plus || rewrite sum_minus).
Tactic Notation "termwise" ident(i) ident(Hi) :=
  unfold form, squared, norm2; merge_sums;
  first [apply sum_le | apply sum_eq | apply sum_nonneg | apply sum_nonpos | apply sum_zero];
  intros i Hi; cbv beta.

(** Proves 0 <= x or 0 < x for products and quotients of terms whose signs are known. *)
Ltac by_signs := solve [ repeat first
  [ assumption | apply pow2_ge_0 | apply Rabs_pos | apply exp_pos | lra | solve [auto using Rlt_le]
  | apply Rmult_le_pos | apply Rmult_lt_0_compat | apply Rinv_0_lt_compat | apply Rlt_le ] ].

Lemma sum_single n k f : (k < n)%nat -> (each i < n, i <> k -> f i = 0) -> sum n f = f k.
Proof.
  induction n; cbn; intros Hk H; [lia |]. destruct (Nat.eq_dec k n) as [-> | Hne].
  - rewrite sum_zero; [lra |]. intros i Hi. apply H; lia.
  - rewrite IHn, (H n); auto; [lra | lia].
Qed.

Lemma term_le_sum n f k : (each i < n, 0 <= f i) -> (k < n)%nat -> f k <= sum n f.
Proof.
  induction n; cbn; intros H Hk; [lia |]. destruct (Nat.eq_dec k n) as [-> | Hne].
  - assert (0 <= sum n f) by (apply sum_nonneg; auto). lra.
  - assert (f k <= sum n f) by (apply IHn; auto; lia). assert (0 <= f n) by auto. lra.
Qed.

Lemma sum_swap n m (f : matrix) :
  sum n (fun i => sum m (fun j => f i j)) = sum m (fun j => sum n (fun i => f i j)).
Proof. induction n; cbn; [now rewrite sum_zero | now rewrite IHn, sum_plus]. Qed.

Lemma sum_halves n m f : sum (n + m) f = sum n f + sum m (fun i => f (n + i)%nat).
Proof. induction m; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; cbn; lra. Qed.

(** * Matrices *)

Lemma times_eq n M x y i : (each j < n, x j = y j) -> times n M x i = times n M y i.
Proof. intros H. apply sum_eq. intros j Hj. now rewrite H. Qed.

Lemma times_minus n M x y i : times n M (fun j => x j - y j) i = times n M x i - times n M y i.
Proof. unfold times. termwise j Hj. ring. Qed.

Lemma times_diag n d x i : (i < n)%nat -> times n (diag d) x i = d i * x i.
Proof.
  intros Hi. unfold times, diag. rewrite (sum_single n i), Nat.eqb_refl; auto.
  intros j _ Hj. destruct (Nat.eqb_spec i j); [congruence | ring].
Qed.

Lemma times_difference n A B x i :
  times n (fun i j => A i j - B i j) x i = times n A x i - times n B x i.
Proof. unfold times. termwise j Hj. ring. Qed.

(** * Norms *)

Lemma norm2_nonneg n x : 0 <= norm2 n x.
Proof. termwise i Hi. by_signs. Qed.

Lemma entry_le_norm2 n x i : (i < n)%nat -> x i ^ 2 <= norm2 n x.
Proof. apply (term_le_sum n (fun i => x i ^ 2)). intros. by_signs. Qed.

Lemma squared_nonneg n p x : (each i < n, 0 < p i) -> 0 <= squared n p x.
Proof. intros Hp. termwise i Hi. by_signs. Qed.

Lemma entry_le_squared n p x i :
  (each i < n, 0 < p i) -> (i < n)%nat -> p i * x i ^ 2 <= squared n p x.
Proof. intros Hp. apply (term_le_sum n (fun i => p i * x i ^ 2)). intros. by_signs. Qed.

Lemma squared_zero n p x : (each i < n, 0 < p i) -> squared n p x <= 0 -> each i < n, x i = 0.
Proof.
  intros Hp H i Hi. pose proof (entry_le_squared n p x i Hp Hi). specialize (Hp i Hi).
  assert (x i ^ 2 <= 0) by nra. nra.
Qed.

Lemma bounded_above n (d : vector) : exists K, 0 < K /\ each i < n, d i <= K.
Proof.
  exists (1 + sum n (fun i => Rabs (d i))).
  assert (0 <= sum n (fun i => Rabs (d i))) by (termwise i Hi; by_signs).
  split; [lra |]. intros i Hi. pose proof (Rle_abs (d i)).
  pose proof (term_le_sum n (fun i => Rabs (d i)) i (fun i _ => Rabs_pos _) Hi). cbn in *. lra.
Qed.

(** One ε serves finitely many inequalities ε x < y with y > 0. *)
Lemma small_enough n (x y : vector) :
  (each i < n, 0 < y i) -> exists eps, 0 < eps <= 1 /\ each i < n, eps * x i <= y i.
Proof.
  intros Hy. destruct (bounded_above n (fun i => x i / y i)) as (K & HK & Hbound).
  assert (E : / (K + 1) * (K + 1) = 1) by (field; lra). assert (0 < / (K + 1)) by by_signs.
  exists (/ (K + 1)). split; [nra |]. intros i Hi. specialize (Hy i Hi). specialize (Hbound i Hi).
  replace (x i) with (x i / y i * y i) by (field; lra).
  assert (/ (K + 1) * (x i / y i) <= 1) by nra. nra.
Qed.

Lemma squared_bounded n p : exists K, 0 < K /\ forall x, squared n p x <= K * norm2 n x.
Proof.
  destruct (bounded_above n p) as (K & HK & Hbound). exists K. split; [assumption |].
  intros x. termwise i Hi. apply Rmult_le_compat_r; by_signs.
Qed.

(** * Schur's bound: W' diag(d) W ≤ ν I, if ν bounds the row sums of |W|' diag(d) |W|. *)

Definition amplifies n d W nu := forall x, squared n d (times n W x) <= nu * norm2 n x.
Definition row_size n (W : matrix) i := sum n (fun j => Rabs (W i j)).

Lemma weighted_cauchy_schwarz n (w x : vector) :
  sum n (fun j => w j * x j) ^ 2
  <= sum n (fun j => Rabs (w j)) * sum n (fun j => Rabs (w j) * x j ^ 2).
Proof.
  assert (product : forall f g, sum n f * sum n g = sum n (fun i => sum n (fun j => f i * g j))).
  { intros f g. rewrite Rmult_comm. termwise i Hi. now rewrite Rmult_comm, sum_scale. }
  set (A := sum n (fun j => w j * x j)). set (B := sum n (fun j => Rabs (w j))).
  set (C := sum n (fun j => Rabs (w j) * x j ^ 2)).
  enough (A * A + A * A <= B * C + C * B) by lra. unfold A, B, C. rewrite !product.
  termwise i Hi. termwise j Hj.
  pose proof (pow2_ge_0 (x i - x j)). pose proof (pow2_ge_0 (x i + x j)).
  enough (2 * (w i * w j) * (x i * x j) <= Rabs (w i * w j) * (x i ^ 2 + x j ^ 2))
    by (rewrite Rabs_mult in *; lra).
  generalize (w i * w j). intros p. split_Rabs; nra.
Qed.

Lemma schur_bound n d W nu : (each i < n, 0 <= d i) ->
  (each j < n, sum n (fun i => d i * row_size n W i * Rabs (W i j)) <= nu) -> amplifies n d W nu.
Proof.
  intros Hd Hnu x.
  apply Rle_trans with
    (sum n (fun i => sum n (fun j => x j ^ 2 * (d i * row_size n W i * Rabs (W i j))))).
  - termwise i Hi. eapply Rle_trans.
    + apply Rmult_le_compat_l; [auto | apply weighted_cauchy_schwarz].
    + fold (row_size n W i). generalize (row_size n W i). intros r. termwise j Hj. lra.
  - rewrite sum_swap. termwise j Hj. rewrite <- sum_scale, Rmult_comm.
    apply Rmult_le_compat_r; by_signs.
Qed.

Lemma amplification_bounded n d W :
  (each i < n, 0 <= d i) -> exists nu, 0 < nu /\ amplifies n d W nu.
Proof.
  intros Hd.
  destruct (bounded_above n (fun j => sum n (fun i => d i * row_size n W i * Rabs (W i j))))
    as (nu & Hnu & Hbound).
  exists nu. auto using schur_bound.
Qed.
