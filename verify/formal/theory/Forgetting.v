(** A map that contracts in some norm forgets its start, and then has exactly one fixed point. *)
From Gammacert Require Export Sums.
From Gammacert Require Import FixedPoint.

Definition gap n (x y : vector) := norm2 n (fun i => x i - y i).
Definition comparable n (V : vector -> R) :=
  exists low high, 0 < low /\ 0 < high /\ forall x, low * norm2 n x <= V x <= high * norm2 n x.

Lemma gap_zero n x y : gap n x y <= 0 -> each i < n, x i = y i.
Proof.
  intros H i Hi. pose proof (entry_le_norm2 n (fun i => x i - y i) i Hi). unfold gap in H.
  assert ((x i - y i) ^ 2 <= 0) by lra. nra.
Qed.

Lemma gap_eq n x y x' y' : (each i < n, x i = x' i) -> (each i < n, y i = y' i) ->
  gap n x y = gap n x' y'.
Proof. intros Hx Hy. unfold gap. termwise i Hi. now rewrite Hx, Hy. Qed.

Lemma distance_by_gap n x y x' y' K :
  0 <= K -> gap n x y <= K ^ 2 * gap n x' y' -> distance n x y <= K * distance n x' y'.
Proof.
  intros HK H. unfold distance. rewrite <- (sqrt_pow2 K), <- sqrt_mult_alt by by_signs.
  now apply sqrt_le_1_alt.
Qed.

Lemma gap_by_distance n x y x' y' K :
  distance n x y <= K * distance n x' y' -> gap n x y <= K ^ 2 * gap n x' y'.
Proof.
  intros H. rewrite <- (pow2_sqrt (gap n x y)), <- (pow2_sqrt (gap n x' y')) by apply norm2_nonneg.
  rewrite <- Rpow_mult_distr. apply pow_incr. split; [apply sqrt_pos | exact H].
Qed.

Lemma squared_comparable n p : (each i < n, 0 < p i) -> comparable n (squared n p).
Proof.
  intros Hp. destruct (squared_bounded n p) as (high & ? & Hhigh).
  destruct (small_enough n (fun _ => 1) p Hp) as (low & (? & _) & Hlow).
  exists low, high. repeat split; auto. termwise i Hi. specialize (Hlow i Hi).
  apply Rmult_le_compat_r; by_signs.
Qed.

Theorem contraction_forgets n V T theta : comparable n V -> 0 <= theta < 1 ->
  (forall q x y, V (fun i => T q x i - T q y i) <= theta * V (fun i => x i - y i)) -> forgets n T.
Proof.
  intros (low & high & Hlow & Hhigh & HV) Htheta Hstep. exists (sqrt (high / low)), (sqrt theta). split.
  { split; [apply sqrt_pos |]. rewrite <- sqrt_1. now apply sqrt_lt_1_alt. }
  intros q x y t. apply distance_by_gap; [apply Rmult_le_pos, pow_le; apply sqrt_pos |].
  rewrite Rpow_mult_distr, <- pow_mult, Nat.mul_comm, pow_mult, !pow2_sqrt by by_signs.
  apply (Rmult_le_reg_l low); [assumption |]. eapply Rle_trans; [apply HV |].
  replace (low * _) with (theta ^ t * (high * gap n x y)) by (field; lra).
  induction t; cbn [orbit pow]; [rewrite Rmult_1_l; apply HV |].
  eapply Rle_trans; [apply Hstep | nra].
Qed.

Section FixedPoints.
Variables (n : nat) (T : vector -> vector -> vector) (q : vector).
Hypothesis T_forgets : forgets n T.
Let after t x := orbit T (fun _ => q) x t.

Lemma same_step x y : (each i < n, x i = y i) -> each i < n, T q x i = T q y i.
Proof.
  intros E. destruct T_forgets as (K & theta & _ & H). apply gap_zero.
  eapply Rle_trans; [apply gap_by_distance, (H (fun _ => q) x y 1%nat) |].
  replace (gap n x y) with 0; [lra |]. symmetry. unfold gap. termwise i Hi. rewrite E by assumption.
  ring.
Qed.

Lemma some_time_halves : exists t, forall x y, gap n (after t x) (after t y) <= / 2 * gap n x y.
Proof.
  destruct T_forgets as (K & theta & Htheta & H). pose proof (pow2_ge_0 K).
  destruct (pow_lt_1_zero (theta ^ 2)) with (y := / 2 / (K ^ 2 + 1)) as (t & Ht);
    [rewrite Rabs_pos_eq; nra | by_signs |].
  exists t. intros x y. eapply Rle_trans; [apply gap_by_distance, H |].
  apply Rmult_le_compat_r; [apply norm2_nonneg |]. specialize (Ht t (le_n t)).
  rewrite <- pow_mult, Nat.mul_comm, pow_mult, Rabs_pos_eq in Ht by by_signs.
  apply (Rmult_lt_compat_r (K ^ 2 + 1)) in Ht; [| lra]. pose proof (pow2_ge_0 (theta ^ t)).
  replace (/ 2 / _ * _) with (/ 2) in Ht by (field; lra). lra.
Qed.

Lemma same_period t x y : (forall x y, gap n (after t x) (after t y) <= / 2 * gap n x y) ->
  (each i < n, after t x i = x i) -> (each i < n, after t y i = y i) -> each i < n, x i = y i.
Proof.
  intros H Hx Hy. apply gap_zero. specialize (H x y). rewrite (gap_eq _ _ _ _ _ Hx Hy) in H. lra.
Qed.

Theorem fixed_points_agree x y :
  (each i < n, T q x i = x i) -> (each i < n, T q y i = y i) -> each i < n, x i = y i.
Proof.
  assert (stays : forall t z, (each i < n, T q z i = z i) -> each i < n, after t z i = z i).
  { intros t z Hz. induction t; intros i Hi; [easy |]. rewrite <- Hz by assumption.
    now apply same_step. }
  destruct some_time_halves as (t & Ht). intros Hx Hy. apply (same_period t); auto.
Qed.

(** Some power of T has a fixed point z, and only one. T z is such a point too. *)
Theorem fixed_point_exists : exists x, each i < n, T q x i = x i.
Proof.
  destruct some_time_halves as (t & Ht).
  assert (E : forall x, squared n (fun _ => 1) x = norm2 n x) by (intros; termwise i Hi; ring).
  destruct (fixed_point n (fun _ => 1) (after t) (/ 2)) as (z & Hz);
    [intros; lra | lra | intros; rewrite !E; apply Ht |].
  exists z. apply (same_period t); [assumption | | assumption].
  replace (after t (T q z)) with (T q (after t z)); [now apply same_step |].
  clear. unfold after. induction t; cbn [orbit]; congruence.
Qed.
End FixedPoints.
