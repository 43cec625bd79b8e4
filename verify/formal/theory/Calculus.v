(** Derivatives for t > 0 of functions that are continuous at 0, and Grönwall's inequality. *)
From Gammacert Require Export Sums.

Definition evolves (x x' : R -> R) :=
  continuity_pt x 0 /\ forall t, 0 < t -> derivable_pt_lim x t (x' t).

Lemma evolves_as x v w : evolves x v -> (forall t, v t = w t) -> evolves x w.
Proof. intros (H0 & H) E. split; [assumption |]. intros t. rewrite <- E. apply H. Qed.

Lemma evolves_everywhere x x' : (forall t, derivable_pt_lim x t (x' t)) -> evolves x x'.
Proof. intros H. split; [| auto]. apply derivable_continuous_pt. exists (x' 0). apply H. Qed.

Lemma evolves_constant k : evolves (fun _ => k) (fun _ => 0).
Proof. apply evolves_everywhere, derivable_pt_lim_const. Qed.

Lemma evolves_time : evolves (fun t => t) (fun _ => 1).
Proof. apply evolves_everywhere, derivable_pt_lim_id. Qed.

Lemma evolves_plus x x' y y' :
  evolves x x' -> evolves y y' -> evolves (fun t => x t + y t) (fun t => x' t + y' t).
Proof.
  intros (? & ?) (? & ?).
  split; [now apply continuity_pt_plus | intros; apply derivable_pt_lim_plus; auto].
Qed.

Lemma evolves_product x x' y y' :
  evolves x x' -> evolves y y' -> evolves (fun t => x t * y t) (fun t => x' t * y t + x t * y' t).
Proof.
  intros (? & ?) (? & ?).
  split; [now apply continuity_pt_mult | intros; apply derivable_pt_lim_mult; auto].
Qed.

Lemma evolves_scaled k x x' : evolves x x' -> evolves (fun t => k * x t) (fun t => k * x' t).
Proof.
  intros H. apply (evolves_as _ _ _ (evolves_product _ _ _ _ (evolves_constant k) H)). intros; ring.
Qed.

Lemma evolves_shifted k x x' : evolves x x' -> evolves (fun t => x t - k) x'.
Proof.
  intros H. apply (evolves_as _ _ _ (evolves_plus _ _ _ _ H (evolves_constant (- k)))). intros; ring.
Qed.

Lemma evolves_chain F f x x' : (forall s, derivable_pt_lim F s (f s)) -> evolves x x' ->
  evolves (fun t => F (x t)) (fun t => f (x t) * x' t).
Proof.
  intros HF (H0 & H). split; [| intros; apply (derivable_pt_lim_comp x F); auto].
  apply (continuity_pt_comp x F), derivable_continuous_pt; [assumption |]. exists (f (x 0)). apply HF.
Qed.

Lemma evolves_sum n (x x' : R -> vector) :
  (each i < n, evolves (fun t => x t i) (fun t => x' t i)) ->
  evolves (fun t => sum n (x t)) (fun t => sum n (x' t)).
Proof. induction n; cbn [sum]; intros H; [apply evolves_constant | apply evolves_plus; auto]. Qed.

Lemma never_rises x x' t : evolves x x' -> (forall s, 0 < s -> x' s <= 0) -> 0 <= t -> x t <= x 0.
Proof.
  intros (H0 & H) Hfalls [Ht | <-]; [| lra].
  set (inside := fun s (Hs : 0 < s < t) => exist _ (x' s) (H s (proj1 Hs)) : derivable_pt x s).
  destruct (MVT x id 0 t inside (fun s _ => derivable_pt_id s) Ht) as (s & Hs & E).
  - intros s ([Hs | <-] & _); [| assumption]. apply derivable_continuous_pt. exists (x' s). now apply H.
  - intros s _. apply derivable_continuous_pt, derivable_pt_id.
  - rewrite derive_pt_id in E. cbn in E. unfold id in E. specialize (Hfalls s (proj1 Hs)). nra.
Qed.

Theorem gronwall V V' r t : evolves V V' -> (forall s, V' s + r * V s <= 0) -> 0 <= t ->
  V t <= exp (- (r * t)) * V 0.
Proof.
  intros HV Hfalls Ht. assert (H : exp (r * t) * V t <= exp (r * 0) * V 0).
  { eapply (never_rises (fun t => exp (r * t) * V t)); [| | assumption].
    - apply evolves_product; [| exact HV].
      apply (evolves_chain exp exp); [apply derivable_pt_lim_exp | apply evolves_scaled, evolves_time].
    - intros s _. cbv beta. specialize (Hfalls s). pose proof (exp_pos (r * s)). nra. }
  rewrite Rmult_0_r, exp_0 in H. pose proof (exp_pos (r * t)).
  apply (Rmult_le_reg_l (exp (r * t))); [assumption |].
  rewrite exp_Ropp, <- Rmult_assoc, Rinv_r; lra.
Qed.
