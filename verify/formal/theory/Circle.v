(** The circle criterion of docs/full-matrix.md: x'Px falls between any two trajectories. *)
From Gammacert Require Export Decay Gamma.
From Gammacert Require Import Solutions.

Definition bilinear n (P : matrix) (x y : vector) := sum n (fun i => x i * times n P y i).

Lemma bilinear_eq n P x y x' y' :
  (each i < n, x i = x' i) -> (each i < n, y i = y' i) -> bilinear n P x y = bilinear n P x' y'.
Proof. intros Hx Hy. unfold bilinear. termwise i Hi. now rewrite Hx, (times_eq _ _ _ _ _ Hy). Qed.

Lemma bilinear_swap n P x y : symmetric n P -> bilinear n P x y = bilinear n P y x.
Proof.
  intros HP. assert (E : forall x y,
    bilinear n P x y = sum n (fun i => sum n (fun j => P i j * x i * y j))).
  { intros. unfold bilinear, times. termwise i Hi. termwise j Hj. ring. }
  rewrite !E, sum_swap. termwise i Hi. termwise j Hj. rewrite (HP i Hi j Hj). ring.
Qed.

Lemma quadratic_along n P x d h : symmetric n P -> quadratic n P (fun i => x i + h * d i)
  = quadratic n P x + 2 * h * bilinear n P x d + h ^ 2 * quadratic n P d.
Proof.
  intros HP. replace (2 * h * _) with (h * bilinear n P x d + h * bilinear n P d x)
    by (rewrite (bilinear_swap n P d x HP); ring).
  unfold quadratic, bilinear, times. termwise i Hi. termwise j Hj. ring.
Qed.

Lemma definite_comparable n P : definite n P -> comparable n (quadratic n P).
Proof.
  intros (low & ? & Hlow). destruct (amplification_bounded n (fun _ => 1) P) as (nu & ? & HP);
    [intros; lra |].
  exists low, ((1 + nu) / 2). repeat split; [lra | lra | apply Hlow |]. specialize (HP x).
  enough (2 * quadratic n P x <= norm2 n x + squared n (fun _ => 1) (times n P x)) by lra.
  unfold quadratic. termwise i Hi. pose proof (pow2_ge_0 (x i - times n P x i)). lra.
Qed.

Lemma lipschitz_gap n (F : vector -> vector) : (each i < n, lipschitz n (fun x => F x i)) ->
  exists L, 0 <= L /\ forall x y, gap n (F x) (F y) <= L * gap n x y.
Proof.
  intros (L & HL)%(finite_choice 0). exists (norm2 n L). split; [apply norm2_nonneg |]. intros x y.
  pose proof (norm2_nonneg n (fun i => x i - y i) : 0 <= gap n x y).
  rewrite Rmult_comm, <- (pow2_sqrt (gap n x y)) by assumption. unfold gap at 1. termwise i Hi.
  rewrite <- Rpow_mult_distr, Rmult_comm. apply pow_maj_Rabs, (HL i Hi); [apply sqrt_pos |].
  intros j Hj. rewrite <- sqrt_Rsqr_abs, Rsqr_pow2.
  now apply sqrt_le_1_alt, (entry_le_norm2 n (fun i => x i - y i)).
Qed.

Lemma sector_nonneg low high g s t : slopes low high g ->
  0 <= (g s - g t - low * (s - t)) * (high * (s - t) - (g s - g t)).
Proof. intros H. destruct (Rle_dec s t); [specialize (H s t) | specialize (H t s)]; nra. Qed.

Lemma falls_forgets n V T m : comparable n V -> 0 < m ->
  (forall q x y, V (fun i => T q x i - T q y i) <= V (fun i => x i - y i) - m * gap n x y) ->
    forgets n T.
Proof.
  intros HV Hm Hfalls. pose proof HV as (low & high & _ & Hhigh & Hbounds).
  destruct (small_enough 1 (fun _ => high) (fun _ => m)) as (eps & Heps & Hsmall); [auto |].
  apply (contraction_forgets n V T (1 - eps) HV); [lra |]. intros q x y.
  specialize (Hfalls q x y). specialize (Hsmall O (le_n 1)). unfold gap in Hfalls.
  destruct (Hbounds (fun i => x i - y i)). pose proof (norm2_nonneg n (fun i => x i - y i)). nra.
Qed.

(** * Continuous time: x' = F q x *)

Section Flow.
Variables (n : nat) (P : matrix) (F : vector -> vector -> vector) (m : R).
Hypotheses (P_symmetric : symmetric n P) (P_definite : definite n P) (m_positive : 0 < m).
Hypothesis falls : forall q x y,
  2 * bilinear n P (fun i => x i - y i) (fun i => F q x i - F q y i) <= - m * gap n x y.

Theorem flow_rests_once q x y : (each i < n, F q x i = 0) -> (each i < n, F q y i = 0) ->
  each i < n, x i = y i.
Proof.
  intros Hx Hy. apply gap_zero. specialize (falls q x y). unfold bilinear in falls.
  rewrite sum_zero in falls; [nra |]. intros i Hi. unfold times. rewrite sum_zero; [ring |].
  intros j Hj. rewrite Hx, Hy by assumption. ring.
Qed.

(** A short Euler step contracts. *)
Theorem flow_rests q : (each i < n, lipschitz n (fun x => F q x i)) ->
  exists x, each i < n, F q x i = 0.
Proof.
  intros (L & HL & Hgap)%(lipschitz_gap n (F q)). pose proof (definite_comparable n P P_definite) as HV.
  pose proof HV as (low & high & _ & Hhigh & Hbounds).
  destruct (small_enough 1 (fun _ => high * L) (fun _ => m / 2)) as (h & (Hh & _) & Hsmall);
    [intros; lra |].
  destruct (fixed_point_exists n (fun _ x i => x i + h * F q x i) q) as (x & Hx).
  2: { exists x. intros i Hi. specialize (Hx i Hi). nra. }
  apply (falls_forgets n _ _ (h * m / 2) HV); [by_signs |]. intros _ x y.
  set (d := fun i => F q x i - F q y i).
  replace (quadratic n P _) with (quadratic n P (fun i => (x i - y i) + h * d i)) at 1
    by (apply bilinear_eq; intros; unfold d; ring).
  rewrite quadratic_along by assumption. specialize (falls q x y). fold d in falls.
  assert (0 <= gap n x y) by apply norm2_nonneg. specialize (Hsmall O (le_n 1)).
  assert (quadratic n P d <= high * L * gap n x y).
  { specialize (Hgap x y : norm2 n d <= _). destruct (Hbounds d). nra. }
  assert (h * quadratic n P d <= m / 2 * gap n x y) by nra. nra.
Qed.

Theorem flow_decays : exists K rho, 0 < rho /\ forall q rest x t, (each i < n, F q rest i = 0) ->
  (each i < n, evolves (fun t => x t i) (fun t => F q (x t) i)) -> 0 <= t ->
  distance n (x t) rest <= K * exp (- rho * t) * distance n (x 0) rest.
Proof.
  destruct (definite_comparable n P P_definite) as (low & high & Hlow & Hhigh & Hbounds).
  set (rho := m / high / 2). assert (0 < rho) by (unfold rho; by_signs).
  exists (sqrt (high / low)), rho. split; [assumption |]. intros q rest x t Hrest Hx Ht.
  apply distance_decays; [apply sqrt_pos |]. rewrite pow2_sqrt by by_signs.
  set (e := fun t i => x t i - rest i). set (d := fun t i => F q (x t) i - F q rest i).
  assert (He : each i < n, evolves (fun t => e t i) (fun t => d t i)).
  { intros i Hi. apply (evolves_as _ _ _ (evolves_shifted _ _ _ (Hx i Hi))). intros s. unfold d.
    rewrite Hrest by assumption. ring. }
  assert (HV : evolves (fun t => quadratic n P (e t))
    (fun t => bilinear n P (d t) (e t) + bilinear n P (e t) (d t))).
  { eapply evolves_as; [apply evolves_sum | intros s; symmetry; apply sum_plus].
    intros i Hi. apply evolves_product, evolves_sum; [auto |]. intros j Hj.
    now apply evolves_scaled, He. }
  apply (gronwall _ _ (2 * rho) t) in HV; [| | assumption].
  - apply (Rmult_le_reg_l low); [assumption |]. eapply Rle_trans; [apply (Hbounds (e t)) |].
    replace (low * _) with (exp (- (2 * rho * t)) * (high * norm2 n (e 0))) by (unfold e; field; lra).
    apply (Rle_trans _ _ _ HV), Rmult_le_compat_l, Hbounds. by_signs.
  - intros s. rewrite (bilinear_swap n P (d s)) by assumption.
    pose proof (falls q (x s) rest : 2 * bilinear n P (e s) (d s) <= - m * norm2 n (e s)).
    destruct (Hbounds (e s)). assert (2 * rho * high = m) by (unfold rho; field; lra). nra.
Qed.
End Flow.
