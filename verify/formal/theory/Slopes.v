(** Functions with bounded slopes: the named activations, and inequality (1) of docs/proofs.md. *)
From Coquelicot Require Coquelicot.
From Gammacert Require Export Sums.

Lemma slopes_widen low high low' high' f :
  slopes low high f -> low' <= low -> high <= high' -> slopes low' high' f.
Proof. intros H ? ? s t Hst. specialize (H s t Hst). nra. Qed.

Lemma slopes_with_gain low high phi k g : slopes low high phi -> 0 < k ->
  (forall s, g s = phi (k * s)) -> slopes (k * low) (k * high) g.
Proof. intros H Hk E s t Hst. rewrite !E. specialize (H (k * s) (k * t)). nra. Qed.

Lemma slopes_by_derivative low high f f' : (forall s, derivable_pt_lim f s (f' s)) ->
  (forall s, low <= f' s <= high) -> slopes low high f.
Proof.
  intros Hderivative Hbounds s t [Hst | <-]; [| lra].
  destruct (MVT_cor2 f f' s t Hst) as (r & -> & _); [auto |]. specialize (Hbounds r). nra.
Qed.

Lemma slopes_continuous L f : 0 < L -> slopes 0 L f -> continuity f.
Proof.
  intros HL H s eps Heps. exists (eps / L). split; [by_signs |].
  intros t (_ & Hnear). cbn in *. unfold R_dist in *.
  assert (eps = L * (eps / L)) by (field; lra). apply Rabs_def2 in Hnear.
  destruct (Rle_dec s t); [specialize (H s t) | specialize (H t s)]; apply Rabs_def1; nra.
Qed.

(** * The promises of α and β *)

Lemma alpha_promise alpha g s t : 0 < alpha -> slopes 0 (/ alpha) g ->
  alpha * (g s - g t) ^ 2 <= (s - t) * (g s - g t).
Proof.
  intros Halpha H.
  assert (ordered : forall s t, s <= t -> alpha * (g t - g s) ^ 2 <= (t - s) * (g t - g s)).
  { clear s t. intros s t Hst. destruct (H s t Hst) as (Hlow & Hhigh).
    apply (Rmult_le_compat_l alpha) in Hhigh; [| lra].
    replace (alpha * (/ alpha * (t - s))) with (t - s) in Hhigh by (field; lra). nra. }
  destruct (Rle_dec s t); [specialize (ordered s t) | specialize (ordered t s)]; lra.
Qed.

Lemma beta_promise low high g s t : 0 < low -> slopes low high g ->
  (s - t) * (g s - g t) <= / low * (g s - g t) ^ 2.
Proof.
  intros Hlow H. apply (Rmult_le_reg_l low); [assumption |].
  replace (low * (/ low * (g s - g t) ^ 2)) with ((g s - g t) ^ 2) by (field; lra).
  assert (ordered : forall s t, s <= t -> low * (t - s) * (g t - g s) <= (g t - g s) ^ 2).
  { clear s t. intros s t Hst. destruct (H s t Hst). assert (0 <= low * (t - s)) by by_signs. nra. }
  destruct (Rle_dec s t); [specialize (ordered s t) | specialize (ordered t s)]; lra.
Qed.

(** * The named activations *)

Lemma relu_slopes : slopes 0 1 (fun s => Rmax s 0).
Proof. intros s t H. unfold Rmax. repeat destruct Rle_dec; lra. Qed.

Lemma clamp_slopes lo hi : slopes 0 1 (fun s => Rmax lo (Rmin s hi)).
Proof.
  intros s t H. unfold Rmin. destruct (Rle_dec s hi), (Rle_dec t hi);
    unfold Rmax; repeat destruct Rle_dec; lra.
Qed.

Lemma leaky_relu_slopes p : slopes (Rmin p 1) (Rmax p 1) (fun s => if Rlt_dec s 0 then p * s else s).
Proof. intros s t H. unfold Rmin, Rmax. destruct Rle_dec; repeat destruct Rlt_dec; nra. Qed.

(** What needs Coquelicot, whose names stay inside this module. *)
Module Analysis.
Import Coquelicot.Coquelicot.

Lemma logistic_slopes : slopes 0 (1 / 4) (fun s => 1 / (1 + exp (- s))).
Proof.
  apply (slopes_by_derivative _ _ _ (fun s => / (1 + exp (- s)) * (1 - / (1 + exp (- s)))));
    intros s; pose proof (exp_pos (- s)).
  - apply is_derive_Reals. auto_derive; [| field]; lra.
  - assert (E : / (1 + exp (- s)) * (1 + exp (- s)) = 1) by (field; lra).
    assert (P : 0 < / (1 + exp (- s))) by by_signs. revert E P.
    generalize (/ (1 + exp (- s))). intros y E P. pose proof (pow2_ge_0 (y - 1 / 2)).
    assert (y <= 1) by nra. nra.
Qed.

Definition integral (f : R -> R) (x : R) : R := RInt f 0 x.

Lemma integral_0 f : integral f 0 = 0.
Proof. unfold integral. now rewrite RInt_point. Qed.

Lemma integral_derivative f x : continuity f -> derivable_pt_lim (integral f) x (f x).
Proof.
  intros Hf. assert (forall s, continuous f s) by (intros; apply continuity_pt_filterlim, Hf).
  apply is_derive_Reals, (is_derive_RInt f _ 0); [| auto].
  apply filter_forall. intros s. apply (RInt_correct f), (ex_RInt_continuous f). auto.
Qed.
End Analysis.
Export Analysis.

Lemma tanh_slopes : slopes 0 1 tanh.
Proof.
  assert (E : forall s, tanh s = 2 * (1 / (1 + exp (- (2 * s)))) - 1).
  { intros s. unfold tanh, sinh, cosh. replace (2 * s) with (s + s) by ring.
    rewrite !exp_Ropp, exp_plus. pose proof (exp_pos s). field. nra. }
  intros s t H. rewrite !E. pose proof (logistic_slopes (2 * s) (2 * t)). lra.
Qed.

(** * The primitive of an activation *)

Lemma above_tangent F f x y : (forall s, derivable_pt_lim F s (f s)) ->
  (forall s t, s <= t -> f s <= f t) -> F x + f x * (y - x) <= F y.
Proof.
  intros HF Hrises. destruct (Rtotal_order x y) as [H | [-> | H]]; [| lra |];
    destruct (MVT_cor2 F f _ _ H (fun s _ => HF s)) as (r & ? & ?).
  - assert (f x <= f r) by (apply Hrises; lra). nra.
  - assert (f r <= f x) by (apply Hrises; lra). nra.
Qed.

Section Primitive.
Variables (f : R -> R) (alpha : R).
Hypotheses (alpha_positive : 0 < alpha) (f_slopes : slopes 0 (/ alpha) f) (f_0 : f 0 = 0).

Lemma integral_is_primitive s : derivable_pt_lim (integral f) s (f s).
Proof. apply integral_derivative, (slopes_continuous (/ alpha)); by_signs. Qed.

Lemma integral_convex x y : integral f x + f x * (y - x) <= integral f y.
Proof.
  apply above_tangent; [apply integral_is_primitive |].
  intros s t H. specialize (f_slopes s t H). lra.
Qed.

Lemma integral_nonneg x : 0 <= integral f x.
Proof. pose proof (integral_convex 0 x) as H. rewrite integral_0, f_0 in H. lra. Qed.

(** The parabola less the primitive is convex too. *)
Lemma integral_below_parabola x : integral f x <= / alpha / 2 * x ^ 2.
Proof.
  enough (/ alpha / 2 * 0 ^ 2 - integral f 0 + (/ alpha * 0 - f 0) * (x - 0)
          <= / alpha / 2 * x ^ 2 - integral f x) as H by (rewrite integral_0, f_0 in H; lra).
  apply (above_tangent (fun s => / alpha / 2 * s ^ 2 - integral f s) (fun s => / alpha * s - f s)).
  - intros s. apply derivable_pt_lim_minus; [| apply integral_is_primitive].
    replace (/ alpha * s) with (/ alpha / 2 * (INR 2 * s ^ 1)) by (cbn; lra).
    apply derivable_pt_lim_scal, derivable_pt_lim_pow.
  - intros s t H. specialize (f_slopes s t H). lra.
Qed.

Lemma integral_below_rectangle x : integral f x <= x * f x - alpha / 2 * f x ^ 2.
Proof.
  pose proof (integral_convex x (alpha * f x)).
  pose proof (integral_below_parabola (alpha * f x)) as Hparabola.
  replace (/ alpha / 2 * (alpha * f x) ^ 2) with (alpha / 2 * f x ^ 2) in Hparabola by (field; lra).
  lra.
Qed.
End Primitive.
