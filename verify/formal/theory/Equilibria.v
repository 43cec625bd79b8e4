(** The equilibria of the local-field model: at most one under C4 or C5, and one under P1. *)
From Gammacert Require Export Gamma Slopes.
From Gammacert Require Import FixedPoint.

Definition slope_matrix (d : vector) (W : matrix) i j := diag d i j - W i j.

Lemma times_slope_matrix n d W x i :
  (i < n)%nat -> times n (slope_matrix d W) x i = d i * x i - times n W x i.
Proof. intros Hi. unfold slope_matrix. now rewrite times_difference, times_diag. Qed.

(** A diagonally stable matrix reverses the sign of no vector but 0. *)
Lemma no_sign_reversal n B f : diagonally_stable n B ->
  (each i < n, f i * times n B f i <= 0) -> each i < n, f i = 0.
Proof.
  intros (gamma & m & Hgamma & Hm & Hmargin) Hreversed i Hi.
  assert (form n gamma B f <= 0).
  { termwise j Hj. specialize (Hgamma j Hj). specialize (Hreversed j Hj). nra. }
  specialize (Hmargin f). pose proof (entry_le_norm2 n f i Hi).
  assert (norm2 n f <= 0) by nra. nra.
Qed.

(** Two equilibria differ by x, and their activations by f, with Ax = Wf. *)
Section Uniqueness.
Variables (n : nat) (a x f : vector) (W : matrix).
Hypotheses (a_positive : each i < n, 0 < a i) (balance : each i < n, times n W f i = a i * x i).

Lemma same_by_alpha alpha : diagonally_stable n (slope_matrix (fun i => a i * alpha i) W) ->
  (each i < n, alpha i * f i ^ 2 <= x i * f i) -> each i < n, f i = 0.
Proof.
  intros Hstable Hpromise. apply (no_sign_reversal _ _ _ Hstable). intros i Hi.
  rewrite times_slope_matrix, balance by assumption.
  specialize (a_positive i Hi). specialize (Hpromise i Hi). nra.
Qed.

Lemma same_by_beta beta : diagonally_stable n (fun i j => W i j - diag (fun i => a i * beta i) i j) ->
  (each i < n, x i * f i <= beta i * f i ^ 2) -> each i < n, f i = 0.
Proof.
  intros Hstable Hpromise. apply (no_sign_reversal _ _ _ Hstable). intros i Hi.
  rewrite times_difference, times_diag, balance by assumption.
  specialize (a_positive i Hi). specialize (Hpromise i Hi). nra.
Qed.
End Uniqueness.

(** * Existence *)

Lemma finite_choice {A} (default : A) n (P : nat -> A -> Prop) :
  (each i < n, exists x, P i x) -> exists f, each i < n, P i (f i).
Proof.
  induction n; intros H; [exists (fun _ => default); lia |].
  destruct IHn as (f & Hf); [auto |]. destruct (H n) as (x & Hx); [auto |].
  exists (fun i => if (i =? n)%nat then x else f i). intros i Hi.
  destruct (Nat.eqb_spec i n) as [-> | ?]; [assumption | apply Hf; lia].
Qed.

Lemma resolvent g L e : 0 < L -> slopes 0 L g -> 0 < e ->
  exists J, forall z, g (J z) + e * J z = z.
Proof.
  intros HL Hg He. enough (solve : forall z, {u | g u + e * u = z}).
  { exists (fun z => proj1_sig (solve z)). intros z. exact (proj2_sig (solve z)). }
  intros z. set (far := (Rabs (z - g 0) + 1) / e). pose proof (Rabs_pos (z - g 0)).
  assert (e * far = Rabs (z - g 0) + 1) by (unfold far; field; lra). assert (0 < far) by nra.
  pose proof (Hg 0 far). pose proof (Hg (- far) 0). pose proof (slopes_continuous L g HL Hg).
  destruct (IVT (fun u => g u + e * u - z) (- far) far) as (u & _ & Hu);
    [reg | lra | split_Rabs; lra | split_Rabs; lra |].
  exists u. lra.
Qed.

(** For a small h, the map from z = g(u) + hAu to g(u) + h(W g(u) + q) is a contraction in the norm
    with the weights γ. Its fixed point is an equilibrium. *)
Theorem equilibrium_exists n a alpha W g q :
  (each i < n, 0 < a i) -> (each i < n, 0 < alpha i) -> (each i < n, slopes 0 (/ alpha i) (g i)) ->
  diagonally_stable n (slope_matrix (fun i => a i * alpha i) W) ->
  exists u, each i < n, - a i * u i + times n W (fun j => g j (u j)) i + q i = 0.
Proof.
  intros Ha Halpha Hg (gamma & m & Hgamma & Hm & Hmargin).
  destruct (amplification_bounded n gamma W) as (nu & Hnu & HW); [intros; by_signs |].
  set (h := m / nu). assert (Hh : 0 < h) by (unfold h; by_signs).
  assert (Em : m = h * nu) by (unfold h; field; lra). clearbody h.
  destruct (finite_choice (fun z : R => z) n (fun i J => forall z, g i (J z) + h * a i * J z = z))
    as (J & HJ).
  { intros i Hi. apply (resolvent _ (/ alpha i)); by_signs. }
  destruct (small_enough n gamma (fun _ => h * m)) as (eps & Heps & Hsmall); [intros; by_signs |].
  set (output := fun (z : vector) j => g j (J j (z j))).
  destruct (fixed_point n gamma (fun z i => output z i + h * (times n W (output z) i + q i))
              (1 - eps / 2)) as (z & Hz); [assumption | lra | |].
  - intros z z'. set (f := fun j => output z j - output z' j).
    pose proof (Rmult_le_compat_l h _ _ (Rlt_le _ _ Hh) (Hmargin f)).
    pose proof (Rmult_le_compat_l _ _ _ (pow2_ge_0 h) (HW f)).
    apply Rle_trans with ((1 - eps / 2) * squared n gamma (fun i => z i - z' i)
      + h * m * norm2 n f - 2 * h * form n gamma (slope_matrix (fun i => a i * alpha i) W) f
      + h ^ 2 * squared n gamma (times n W f)); [| subst m; lra].
    termwise i Hi. rewrite times_slope_matrix by assumption. set (x := J i (z i) - J i (z' i)).
    replace (_ + _ - _) with (f i + h * times n W f i) at 1 by (unfold f; rewrite times_minus; ring).
    replace (z i - z' i) with (f i + h * a i * x)
      by (pose proof (HJ i Hi (z i)); pose proof (HJ i Hi (z' i)); unfold f, x, output; lra).
    assert (alpha i * f i ^ 2 <= x * f i) by (apply alpha_promise; auto). specialize (Hsmall i Hi).
    assert (0 <= gamma i * h * a i * (x * f i - alpha i * f i ^ 2)) by by_signs.
    assert (0 <= (h * m - eps * gamma i) * f i ^ 2) by by_signs.
    assert (0 <= gamma i * (1 - eps) * (h * a i * x) ^ 2) by by_signs.
    assert (0 <= gamma i * eps * (f i - h * a i * x) ^ 2) by by_signs. lra.
  - exists (fun i => J i (z i)). intros i Hi. specialize (Hz i Hi). specialize (HJ i Hi (z i)).
    unfold output in Hz. apply (Rmult_eq_reg_l h); lra.
Qed.
