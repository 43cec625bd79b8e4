(** Exponential decay under P1, with the constants (3) and (4) of docs/proofs.md. *)
From Gammacert Require Export Equilibria Calculus Forgetting.

Definition rate_matrix (a c alpha : vector) rho :=
  slope_matrix (fun i => (a i - rho * c i) * alpha i).

Section Decay.
Variables (n : nat) (a c alpha gamma : vector) (W : matrix) (rho m h : R).
Hypotheses (c_positive : each i < n, 0 < c i) (alpha_positive : each i < n, 0 < alpha i).
Hypotheses (gamma_positive : each i < n, 0 < gamma i) (m_positive : 0 < m).
Hypotheses (rho_positive : 0 < rho) (rho_capped : each i < n, 2 * rho * c i <= a i).
Hypotheses (h_positive : 0 < h) (h_least : each i < n, h <= a i - rho * c i).
Hypothesis has_margin : margin n gamma (rate_matrix a c alpha rho W) m.

(** The activations, measured from the equilibrium. *)
Variable f : nat -> R -> R.
Hypotheses (f_slopes : each i < n, slopes 0 (/ alpha i) (f i)) (f_0 : forall i, f i 0 = 0).
Let output (y : vector) i := f i (y i).
Let storage (y : vector) := sum n (fun i => gamma i * c i * integral (f i) (y i)).
Let supply (y : vector) :=
  sum n (fun i => gamma i * output y i * (- a i * y i + times n W (output y) i)).

(** A leaky integrator with the input w: C e' = -Ae + w. *)
Definition driven (e w : R -> vector) :=
  each i < n, evolves (fun t => e t i) (fun t => (- a i * e t i + w t i) / c i).

Lemma storage_evolves y : driven y (fun t => times n W (output (y t))) ->
  evolves (fun t => storage (y t)) (fun t => supply (y t)).
Proof.
  intros Hy. apply evolves_sum. intros i Hi. eapply evolves_as.
  - apply evolves_scaled, (evolves_chain _ (f i)), (Hy i Hi).
    apply (integral_is_primitive _ (alpha i)); auto.
  - intros t. specialize (c_positive i Hi). unfold output. field. lra.
Qed.

(** Inequality (2). *)
Lemma dissipation y : supply y + 2 * rho * storage y <= - m * norm2 n (output y).
Proof.
  pose proof (has_margin (output y)).
  enough (supply y + 2 * rho * storage y + form n gamma (rate_matrix a c alpha rho W) (output y) <= 0)
    by lra.
  unfold supply, storage, rate_matrix. termwise i Hi. rewrite times_slope_matrix by assumption.
  pose proof (integral_below_rectangle (f i) (alpha i) (alpha_positive i Hi) (f_slopes i Hi)
                (f_0 i) (y i)) as Hprimitive.
  pose proof (alpha_promise (alpha i) (f i) (y i) 0 (alpha_positive i Hi) (f_slopes i Hi)) as Hsector.
  rewrite f_0 in Hsector. fold (output y i) in *. specialize (rho_capped i Hi).
  assert (0 <= gamma i * (a i - 2 * rho * c i) * (y i * output y i - alpha i * output y i ^ 2))
    by by_signs.
  assert (0 <= gamma i * c i * rho
               * (y i * output y i - alpha i / 2 * output y i ^ 2 - integral (f i) (y i)))
    by by_signs.
  lra.
Qed.

Lemma energy_evolves e w : driven e w ->
  evolves (fun t => squared n c (e t)) (fun t => sum n (fun i => 2 * e t i * (- a i * e t i + w t i))).
Proof.
  intros He. apply evolves_sum. intros i Hi. eapply evolves_as.
  - apply evolves_scaled, (evolves_chain (fun s => s ^ 2) (fun s => INR 2 * s ^ 1)), (He i Hi).
    intros s. apply derivable_pt_lim_pow.
  - intros t. specialize (c_positive i Hi). cbn. field. lra.
Qed.

Lemma energy_gain (e w : vector) :
  sum n (fun i => 2 * e i * (- a i * e i + w i)) + 2 * rho * squared n c e <= / (2 * h) * norm2 n w.
Proof.
  termwise i Hi. specialize (h_least i Hi).
  assert (0 <= (a i - rho * c i - h) * e i ^ 2) by by_signs.
  replace (/ (2 * h) * w i ^ 2)
    with (/ (2 * h) * (w i - 2 * h * e i) ^ 2 + 2 * e i * w i - 2 * h * e i ^ 2) by (field; lra).
  assert (0 <= / (2 * h) * (w i - 2 * h * e i) ^ 2) by by_signs. lra.
Qed.

(** If y obeys the local-field equation, then any e that its output drives decays. The function
    e'Ce + ν/(2mh) storage(y) falls like exp(-2ρt). *)
Theorem driven_decays y e w nu t : driven y (fun t => times n W (output (y t))) -> driven e w ->
  0 <= nu -> (forall t, norm2 n (w t) <= nu * norm2 n (output (y t))) -> 0 <= t ->
  squared n c (e t) <= exp (- (2 * rho * t)) *
    (squared n c (e 0) + nu / (4 * m * h) * squared n (fun i => gamma i * c i / alpha i) (y 0)).
Proof.
  intros Hy He Hnu Hw Ht. set (kappa := nu / (2 * m * h)).
  assert (Hkappa : 0 <= kappa) by (unfold kappa; by_signs).
  assert (Hfalls : squared n c (e t) + kappa * storage (y t)
                   <= exp (- (2 * rho * t)) * (squared n c (e 0) + kappa * storage (y 0))).
  { eapply (gronwall (fun t => squared n c (e t) + kappa * storage (y t))); [| | assumption].
    - apply evolves_plus; [apply energy_evolves, He | apply evolves_scaled, storage_evolves, Hy].
    - intros s. cbv beta. pose proof (energy_gain (e s) (w s)).
      pose proof (Rmult_le_compat_l _ _ _ Hkappa (dissipation (y s))).
      specialize (Hw s). apply (Rmult_le_compat_l (/ (2 * h))) in Hw; [| by_signs].
      replace nu with (kappa * m * (2 * h)) in Hw by (unfold kappa; field; lra).
      replace (/ (2 * h) * (kappa * m * (2 * h) * norm2 n (output (y s))))
        with (kappa * m * norm2 n (output (y s))) in Hw by (field; lra). lra. }
  assert (0 <= storage (y t)).
  { unfold storage. termwise i Hi. pose proof (integral_nonneg (f i) (alpha i)). by_signs. }
  assert (storage (y 0) <= / 2 * squared n (fun i => gamma i * c i / alpha i) (y 0)).
  { unfold storage. termwise i Hi. eapply Rle_trans.
    - apply Rmult_le_compat_l; [by_signs | apply (integral_below_parabola _ (alpha i)); auto].
    - lra. }
  replace (nu / (4 * m * h)) with (kappa / 2) by (unfold kappa; field; lra).
  apply Rle_trans with (squared n c (e t) + kappa * storage (y t)); [nra |].
  apply (Rle_trans _ _ _ Hfalls), Rmult_le_compat_l; [by_signs | nra].
Qed.

Theorem local_field_decays y nu least K t : driven y (fun t => times n W (output (y t))) ->
  0 <= nu -> amplifies n (fun _ => 1) W nu -> 0 < least ->
  (each i < n, least <= c i /\ c i * (1 + gamma i / alpha i * nu / (4 * m * h)) <= K ^ 2 * least) ->
  0 <= t -> norm2 n (y t) <= K ^ 2 * exp (- (2 * rho * t)) * norm2 n (y 0).
Proof.
  intros Hy Hnu HW Hleast HK Ht. apply (Rmult_le_reg_l least); [assumption |].
  apply Rle_trans with (squared n c (y t)).
  { termwise i Hi. apply Rmult_le_compat_r; [by_signs | now apply HK]. }
  eapply Rle_trans; [apply (driven_decays y y _ nu t Hy Hy Hnu); [| assumption] |].
  { intros s. eapply Rle_trans; [| apply HW]. termwise i Hi. lra. }
  apply Rle_trans with (exp (- (2 * rho * t)) * (K ^ 2 * least * norm2 n (y 0))); [| lra].
  apply Rmult_le_compat_l; [by_signs |]. termwise i Hi.
  pose proof (Rmult_le_compat_r _ _ _ (pow2_ge_0 (y 0 i)) (proj2 (HK i Hi))). lra.
Qed.

(** With one time constant, We obeys the local-field equation. *)
Theorem static_decays e tau nu K t : 0 < tau -> (each i < n, a i = 1 /\ c i = tau) ->
  driven e (fun t => output (times n W (e t))) ->
  amplifies n (fun i => gamma i / alpha i) W nu -> 1 + nu / (4 * m * h) <= K ^ 2 ->
  0 <= t -> norm2 n (e t) <= K ^ 2 * exp (- (2 * rho * t)) * norm2 n (e 0).
Proof.
  intros Htau Huniform He HW HK Ht. set (y := fun t => times n W (e t)).
  assert (Hy : driven y (fun t => times n W (output (y t)))).
  { intros i Hi. eapply evolves_as.
    - apply evolves_sum. intros j Hj. apply evolves_scaled, (He j Hj).
    - intros s. cbv beta. destruct (Huniform i Hi) as (-> & ->). unfold Rdiv at 2.
      rewrite (Rmult_comm _ (/ tau)). fold (y s). unfold y at 2. unfold times. termwise j Hj.
      destruct (Huniform j Hj) as (-> & ->). lra. }
  assert (Henergy : forall x, squared n c x = tau * norm2 n x).
  { intros x. termwise i Hi. now destruct (Huniform i Hi) as (_ & ->). }
  assert (Hstart : squared n (fun i => gamma i * c i / alpha i) (y 0) <= tau * (nu * norm2 n (e 0))).
  { eapply Rle_trans; [| apply Rmult_le_compat_l, HW; lra].
    termwise i Hi. destruct (Huniform i Hi) as (_ & ->). unfold y. lra. }
  apply (Rmult_le_reg_l tau); [assumption |]. rewrite <- Henergy.
  eapply Rle_trans; [apply (driven_decays y e _ 1 t Hy He); intros; unfold y; lra |].
  apply Rle_trans with (exp (- (2 * rho * t)) * (K ^ 2 * (tau * norm2 n (e 0)))); [| lra].
  apply Rmult_le_compat_l; [by_signs |]. rewrite Henergy. pose proof (norm2_nonneg n (e 0)).
  apply (Rmult_le_compat_r (tau * norm2 n (e 0))) in HK; [| by_signs].
  apply (Rmult_le_compat_l (1 / (4 * m * h))) in Hstart; [lra | by_signs].
Qed.
End Decay.

Lemma distance_decays n (x y rest : vector) K rho t : 0 <= K ->
  norm2 n (fun i => y i - rest i)
    <= K ^ 2 * exp (- (2 * rho * t)) * norm2 n (fun i => x i - rest i) ->
  distance n y rest <= K * exp (- rho * t) * distance n x rest.
Proof.
  intros HK H. apply distance_by_gap; [by_signs |].
  replace (- (2 * rho * t)) with (- rho * t + - rho * t) in H by ring. rewrite exp_plus in H.
  unfold gap. lra.
Qed.

(** * Changing the diagonal *)

Lemma form_other_diagonal n gamma d d' W x : form n gamma (slope_matrix d' W) x
  = form n gamma (slope_matrix d W) x + squared n (fun i => gamma i * (d' i - d i)) x.
Proof. termwise i Hi. rewrite !times_slope_matrix by assumption. ring. Qed.

(** The margin changes by at least δ if each γ_i d_i does. *)
Lemma margin_other_diagonal n gamma d d' W m m' : margin n gamma (slope_matrix d W) m ->
  (each i < n, m' - m <= gamma i * (d' i - d i)) -> margin n gamma (slope_matrix d' W) m'.
Proof.
  intros Hmargin Hchange x. rewrite (form_other_diagonal n gamma d). specialize (Hmargin x).
  enough ((m' - m) * norm2 n x <= squared n (fun i => gamma i * (d' i - d i)) x) by lra.
  termwise i Hi. apply Rmult_le_compat_r; by_signs.
Qed.

Lemma some_rate n a c alpha gamma W m : (each i < n, 0 < a i) -> 0 < m ->
  margin n gamma (rate_matrix a c alpha 0 W) m -> exists rho, 0 < rho /\
  (each i < n, 2 * rho * c i <= a i) /\ margin n gamma (rate_matrix a c alpha rho W) (m / 2).
Proof.
  intros Ha Hm Hmargin.
  destruct (small_enough n (fun i => 2 * Rabs (c i)) a Ha) as (r & Hr & Hcap).
  destruct (small_enough n (fun i => r * (gamma i * c i * alpha i)) (fun _ => m / 2))
    as (s & Hs & Hsmall); [intros; lra |].
  exists (s * r). split; [by_signs |]. split.
  - intros i Hi. specialize (Hcap i Hi). assert (0 <= s * r <= r) by nra. split_Rabs; nra.
  - apply (margin_other_diagonal _ _ _ _ _ _ _ Hmargin). intros i Hi. specialize (Hsmall i Hi). lra.
Qed.
