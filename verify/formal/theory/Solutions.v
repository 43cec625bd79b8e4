(** Picard's theorem: x' = F(x) has a solution for all t ≥ 0 from any start, if F is Lipschitz.
    So a statement about every solution is not an empty one. *)
From Coquelicot Require Import Coquelicot.
From Gammacert Require Import FixedPoint Equilibria Calculus.

(** * Lipschitz functions, in the maximum norm *)

Definition close n (x y : vector) delta := each j < n, Rabs (x j - y j) <= delta.
Definition lipschitz_by n (f : vector -> R) L :=
  forall x y delta, 0 <= delta -> close n x y delta -> Rabs (f x - f y) <= L * delta.
Definition lipschitz n f := exists L, lipschitz_by n f L.

Lemma lipschitz_constant n k : lipschitz n (fun _ => k).
Proof. exists 0. intros x y delta _ _. split_Rabs; lra. Qed.

Lemma lipschitz_entry n j : (j < n)%nat -> lipschitz n (fun x => x j).
Proof. intros Hj. exists 1. intros x y delta _ H. specialize (H j Hj). lra. Qed.

Lemma lipschitz_plus n f g : lipschitz n f -> lipschitz n g -> lipschitz n (fun x => f x + g x).
Proof.
  intros (K & Hf) (L & Hg). exists (K + L). intros x y delta H0 H.
  specialize (Hf x y delta H0 H). specialize (Hg x y delta H0 H). split_Rabs; lra.
Qed.

Lemma lipschitz_slopes n low high g f :
  slopes low high g -> lipschitz n f -> lipschitz n (fun x => g (f x)).
Proof.
  intros Hg (L & Hf). set (steepest := Rabs low + Rabs high).
  assert (- steepest <= low /\ high <= steepest /\ 0 <= steepest) as (Hlow & Hhigh & ?)
    by (unfold steepest; split_Rabs; lra).
  apply (slopes_widen _ _ _ _ _ ) with (2 := Hlow) (3 := Hhigh) in Hg.
  exists (steepest * L). intros x y delta H0 Hclose.
  pose proof (Rmult_le_compat_l steepest _ _ ltac:(assumption) (Hf x y delta H0 Hclose)).
  pose proof (Hg (f x) (f y)). pose proof (Hg (f y) (f x)). clearbody steepest. split_Rabs; lra.
Qed.

Lemma lipschitz_linear n g f :
  (forall s, g s = g 1 * s) -> lipschitz n f -> lipschitz n (fun x => g (f x)).
Proof. intros E. apply (lipschitz_slopes n (g 1) (g 1)). intros s t _. rewrite (E s), (E t). lra. Qed.

Lemma lipschitz_times n m W i (f : vector -> vector) :
  (each j < m, lipschitz n (fun x => f x j)) -> lipschitz n (fun x => times m W (f x) i).
Proof.
  unfold times. induction m; cbn [sum]; intros H; [apply lipschitz_constant |].
  apply lipschitz_plus; [auto |]. apply (lipschitz_linear n (Rmult _)); [intros; ring | auto].
Qed.

(** * Limits at the pace of 2^-k *)

Lemma halving_vanishes C eps : 0 < eps -> exists k, C * (/ 2) ^ k < eps.
Proof.
  intros Heps. assert (H : is_lim_seq (fun k => C * (/ 2) ^ k) (C * 0)).
  { apply is_lim_seq_mult', is_lim_seq_geom; [apply is_lim_seq_const | split_Rabs; lra]. }
  apply is_lim_seq_spec in H. destruct (H (mkposreal eps Heps)) as (k & Hk).
  exists k. specialize (Hk k (le_n k)). cbn [pos] in Hk. split_Rabs; lra.
Qed.

Lemma halving_steps (z : nat -> R) C k : 0 <= C ->
  (forall k, Rabs (z (S k) - z k) <= C * (/ 2) ^ k) ->
  Rabs (real (Lim_seq z) - z k) <= 2 * C * (/ 2) ^ k.
Proof.
  intros HC Hsteps. assert (Hlimit := geometric_steps_converge z C (/ 2) ltac:(lra) Hsteps).
  refine (is_lim_seq_le (fun m => Rabs (z (m + k)%nat - z k)) _ (Finite _) (Finite _) _ _
            (is_lim_seq_const _)).
  - intros m. assert (0 <= C * (/ 2) ^ (m + k)) by (apply Rmult_le_pos, pow_le; lra).
    enough (Rabs (z (m + k)%nat - z k) <= 2 * C * ((/ 2) ^ k - (/ 2) ^ (m + k))) by lra.
    clear - Hsteps. induction m; cbn [Nat.add pow]; [| specialize (Hsteps (m + k)%nat)]; split_Rabs;
      lra.
  - apply (is_lim_seq_abs _ (Finite _)), is_lim_seq_minus', is_lim_seq_const.
    now apply (is_lim_seq_incr_n z k).
Qed.

Lemma exponential_growth H h lambda B t : (forall s, derivable_pt_lim H s (h s)) -> H 0 = 0 -> 0 <= B ->
  (forall s, 0 < s -> Rabs (h s) <= lambda * (B * exp (lambda * s))) -> 0 <= t ->
  Rabs (H t) <= B * exp (lambda * t).
Proof.
  intros HH H0 HB Hh Ht.
  assert (signed : forall sg, sg = 1 \/ sg = -1 ->
            sg * H t + - B * exp (lambda * t) <= sg * H 0 + - B * exp (lambda * 0)).
  { intros sg Hsg. eapply (never_rises (fun t => sg * H t + - B * exp (lambda * t))); [| | assumption].
    - apply evolves_plus; apply evolves_scaled; [apply evolves_everywhere, HH |].
      apply (evolves_chain exp exp); [apply derivable_pt_lim_exp | apply evolves_scaled, evolves_time].
    - intros s Hs%Hh. cbv beta. destruct Hsg as [-> | ->]; split_Rabs; lra. }
  rewrite H0, Rmult_0_r, exp_0 in signed. pose proof (signed 1). pose proof (signed (-1)).
  split_Rabs; lra.
Qed.

Lemma continuous_forward : continuity (fun t => Rmax t 0).
Proof. apply (slopes_continuous 1); [lra | apply relu_slopes]. Qed.

(** * Picard's iteration halves distances that are weighted by exp(-2Lt) *)

Section Picard.
Variables (n : nat) (F : vector -> vector) (L : R) (start : vector).
Hypotheses (L_positive : 0 < L) (F_lipschitz : each i < n, lipschitz_by n (fun x => F x i) L).

Let path := R -> vector.
Let unbroken (x : path) := each i < n, continuity (fun t => x t i).
Let growth t := exp (2 * L * Rmax t 0).
Let near (x y : path) B := forall t, close n (x t) (y t) (B * growth t).
Let picard (x : path) : path := fun t i => start i + integral (fun s => F (x s) i) (Rmax t 0).
Let iterate k := Nat.iter k picard (fun _ => start).
Let limit : path := fun t i => real (Lim_seq (fun k => iterate k t i)).

Lemma F_unbroken x : unbroken x -> unbroken (fun t => F (x t)).
Proof.
  intros Hx i Hi t. apply continuity_pt_locally. intros (eps, Heps). cbn [pos].
  assert (Hdelta : 0 < eps / 2 / L) by by_signs.
  assert (Hclose : forall m, (m <= n)%nat -> locally t (fun s => close m (x s) (x t) (eps / 2 / L))).
  { induction m; intros Hm; [apply filter_forall; intros s j Hj; lia |].
    pose proof (proj1 (continuity_pt_locally _ _) (Hx m Hm t) (mkposreal _ Hdelta)) as Hlast.
    generalize (filter_and (F := locally t) _ _ (IHm ltac:(lia)) Hlast). apply filter_imp.
    intros s (Hs & ?) j Hj.
    destruct (Nat.eq_dec j m) as [-> |]; [now left | apply Hs; lia]. }
  generalize (Hclose n (le_n n)). apply filter_imp. intros s Hs%(F_lipschitz i Hi); [| lra].
  replace (L * (eps / 2 / L)) with (eps / 2) in Hs by (field; lra). lra.
Qed.

Lemma integral_of_F x i t : unbroken x -> (i < n)%nat ->
  derivable_pt_lim (integral (fun s => F (x s) i)) t (F (x t) i).
Proof. intros Hx Hi. now apply (integral_derivative (fun s => F (x s) i)), F_unbroken. Qed.

Lemma iterate_unbroken k : unbroken (iterate k).
Proof.
  induction k; intros i Hi t; [now apply continuity_pt_const |].
  apply continuity_pt_plus; [now apply continuity_pt_const |].
  apply (continuity_pt_comp (fun t => Rmax t 0) (integral _)); [apply continuous_forward |].
  apply derivable_continuous_pt. eexists. now apply integral_of_F.
Qed.

Lemma picard_halves x y B : unbroken x -> unbroken y -> 0 <= B ->
  near x y B -> near (picard x) (picard y) (B / 2).
Proof.
  intros Hx Hy HB Hnear t i Hi. unfold picard.
  replace (_ - _) with (integral (fun s => F (x s) i) (Rmax t 0)
                        - integral (fun s => F (y s) i) (Rmax t 0)) by ring.
  apply (exponential_growth (fun t => integral _ t - integral _ t) (fun s => F (x s) i - F (y s) i));
    [| rewrite !integral_0; ring | lra | | apply Rmax_r].
  - intros s. apply derivable_pt_lim_minus; now apply integral_of_F.
  - intros s Hs. eapply Rle_trans; [apply (F_lipschitz i Hi), Hnear; unfold growth; by_signs |].
    unfold growth. rewrite Rmax_left; lra.
Qed.

Lemma iterates_approach : exists B, 0 <= B /\ forall k, near limit (iterate k) (B * (/ 2) ^ k).
Proof.
  destruct (bounded_above n (fun i => Rabs (F start i) / (2 * L))) as (B & HB & Hbound).
  assert (Hsteps : forall k, near (iterate (S k)) (iterate k) (B * (/ 2) ^ k)).
  { induction k.
    - intros t i Hi. cbn [iterate Nat.iter nat_rect pow]. unfold picard. rewrite Rmult_1_r.
      replace (_ - _) with (integral (fun _ => F start i) (Rmax t 0)) by ring.
      apply (exponential_growth _ (fun _ => F start i)); [| apply integral_0 | lra | | apply Rmax_r].
      + intros s. exact (integral_of_F _ i s (iterate_unbroken 0) Hi).
      + intros s Hs. specialize (Hbound i Hi). pose proof (exp_ineq1_le (2 * L * s)).
        replace (Rabs _) with (2 * L * (Rabs (F start i) / (2 * L))) by (field; lra).
        assert (0 <= 2 * L * s) by by_signs. apply Rmult_le_compat_l; nra.
    - replace (B * (/ 2) ^ S k) with (B * (/ 2) ^ k / 2) by (cbn; lra).
      apply (picard_halves (iterate (S k)) (iterate k)); auto using iterate_unbroken.
      apply Rmult_le_pos, pow_le; lra. }
  exists (2 * B). split; [lra |]. intros k t i Hi. eapply Rle_trans.
  - apply (halving_steps (fun k => iterate k t i) (B * growth t)); [unfold growth; by_signs |].
    intros m. specialize (Hsteps m t i Hi). lra.
  - lra.
Qed.

Lemma limit_unbroken : unbroken limit.
Proof.
  destruct iterates_approach as (B & HB & Hnear). intros i Hi t.
  apply continuity_pt_locally. intros (eps, Heps). cbn [pos].
  assert (Hthird : 0 < eps / 3) by lra.
  destruct (halving_vanishes (B * (growth t + 1)) _ Hthird) as (k & Hk).
  assert (Hgrowth : continuity_pt growth t).
  { apply (continuity_pt_comp (fun t => Rmax t 0) (fun s => exp (2 * L * s)));
    [apply continuous_forward | reg]. }
  generalize (filter_and (F := locally t) _ _
    (proj1 (continuity_pt_locally _ _) Hgrowth (mkposreal 1 Rlt_0_1))
    (proj1 (continuity_pt_locally _ _) (iterate_unbroken k i Hi t) (mkposreal _ Hthird))).
  apply filter_imp. cbn [pos]. intros s (Hs%Rabs_def2 & Hiterate).
  pose proof (Hnear k s i Hi). pose proof (Hnear k t i Hi).
  assert (Hsmall : 0 <= B * (/ 2) ^ k) by (apply Rmult_le_pos, pow_le; lra).
  assert (0 <= B * (/ 2) ^ k * (growth t + 1 - growth s)) by (apply Rmult_le_pos; lra).
  split_Rabs; lra.
Qed.

Lemma limit_is_fixed t i : (i < n)%nat -> picard limit t i = limit t i.
Proof.
  intros Hi. destruct iterates_approach as (B & HB & Hnear).
  destruct (Req_dec (picard limit t i) (limit t i)) as [| Hgap%Rminus_eq_contra%Rabs_pos_lt]; [easy |].
  destruct (halving_vanishes (B * growth t) _ Hgap) as (k & Hk).
  assert (Hsmall : 0 <= B * (/ 2) ^ k) by (apply Rmult_le_pos, pow_le; lra).
  pose proof (picard_halves _ _ _ limit_unbroken (iterate_unbroken k) Hsmall (Hnear k) t i Hi).
  specialize (Hnear (S k) t i Hi). change (iterate (S k)) with (picard (iterate k)) in Hnear.
  cbn [pow] in Hnear. split_Rabs; lra.
Qed.

Lemma picard_solves : exists x : R -> vector,
  each i < n, x 0 i = start i /\ evolves (fun t => x t i) (fun t => F (x t) i).
Proof.
  exists limit. intros i Hi. split; [| split; [now apply limit_unbroken |]].
  - rewrite <- limit_is_fixed by assumption. unfold picard. rewrite Rmax_left, integral_0; lra.
  - intros t Ht. apply is_derive_Reals.
    apply (is_derive_ext_loc (fun t => start i + integral (fun s => F (limit s) i) t)).
    + generalize (open_gt 0 t Ht). apply filter_imp. intros s Hs.
      rewrite <- limit_is_fixed by assumption. unfold picard. now rewrite Rmax_left by lra.
    + apply is_derive_Reals. rewrite <- Rplus_0_l.
      apply derivable_pt_lim_plus; [apply derivable_pt_lim_const |].
      now apply integral_of_F; [apply limit_unbroken |].
Qed.
End Picard.

Theorem solution_exists n (F : vector -> vector) start : (each i < n, lipschitz n (fun x => F x i)) ->
  exists x : R -> vector, each i < n, x 0 i = start i /\ evolves (fun t => x t i) (fun t => F (x t) i).
Proof.
  intros (Ls & HLs)%(finite_choice 0). destruct (bounded_above n Ls) as (L & HL & Hbound).
  apply (picard_solves n F L start HL). intros i Hi x y delta H0 Hclose.
  specialize (HLs i Hi x y delta H0 Hclose). specialize (Hbound i Hi). nra.
Qed.
