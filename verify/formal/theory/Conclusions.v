(** From the theorems about matrices to the conclusions of Statement.v. *)
From Gammacert Require Export Decay Discrete.
From Gammacert Require Import Solutions.

Definition models := ["local-field"; "static"; "discrete"].
Definition activations :=
  ["tanh"; "logistic"; "relu"; "leaky-relu"; "sat"; "clamp"; "monotone"; "declared"].

Section Network.
Variable network : text.
Local Notation n := (length (lines_of "row" network)).
Local Notation model := (first_word (line_of "model" network)).
Local Notation activation := (first_word (line_of "activation" network)).
Local Notation leakage := (Q2R (nth 0 (numbers "activation" network) 0%Q)).
Local Notation W := (weight network).
Local Notation alpha := (alpha network).
Let k i : R := parameter "gain" network i.
Let a i : R := parameter "leak" network i.
Let c i : R := parameter "tau" network i.

Record sensible : Prop := {
  model_known : In model models;
  activation_known : In activation activations;
  gain_positive : each i < n, 0 < k i;
  leak_positive : each i < n, 0 < a i;
  tau_positive : each i < n, 0 < c i;
  static_leak : model = "static" -> each i < n, a i = 1;
  discrete_leak : model = "discrete" -> each i < n, a i <= 1;
  leakage_nonneg : activation = "leaky-relu" -> 0 <= leakage }.
Hypothesis S : sensible.

(** * Activations *)

Lemma admissible_exists : exists g, admissible network g.
Proof.
  enough (activation = "declared" \/ exists phi, In (activation, phi) (named_activations network)
            \/ activation = "monotone" /\ slopes 0 1 phi) as [E | (phi & Hphi)].
  - exists (fun _ s => s). now left.
  - exists (fun i s => phi (k i * s)). right. intros i _. now exists phi.
  - destruct (activation_known S) as [<- | [<- | [<- | [<- | [<- | [<- | [<- | [<- | []]]]]]]]];
      [right; eexists; left; cbn [In named_activations]; now auto 7 .. | | now left].
    right. exists tanh. auto using tanh_slopes.
Qed.

Section Activations.
Variable g : nat -> R -> R.
Hypothesis g_admissible : admissible network g.

Lemma admissible_slopes : activation <> "declared" ->
  each i < n, 0 < alpha i /\ slopes 0 (/ alpha i) (g i).
Proof.
  intros Hnamed i Hi. destruct g_admissible as [| H]; [contradiction |].
  destruct (H i Hi) as (phi & Hg & Hphi). pose proof (gain_positive S i Hi).
  unfold Statement.alpha. cbv zeta. apply String.eqb_neq in Hnamed as ->. fold (k i) in *.
  set (steepest := if activation =? "logistic" then _ else _).
  enough (0 < steepest /\ slopes 0 steepest phi) as (? & ?).
  { split; [by_signs |]. rewrite Rinv_inv, <- (Rmult_0_r (k i)). now apply (slopes_with_gain _ _ phi). }
  pose proof (leakage_nonneg S) as Hleakage. pose proof (Rmax_r leakage 1). unfold steepest.
  destruct Hphi as [Hphi | (-> & Hphi)]; [| cbn; split; [lra | assumption]].
  repeat destruct Hphi as [Hphi | Hphi]; try contradiction; injection Hphi as E <-;
    rewrite <- E in *; cbn [String.eqb Ascii.eqb Bool.eqb]; (split; [lra |]);
    auto using tanh_slopes, logistic_slopes, relu_slopes, clamp_slopes.
  apply (slopes_widen _ _ _ _ _ (leaky_relu_slopes _)); [apply Rmin_glb |]; auto; lra.
Qed.

Lemma leaky_promise s t : activation = "leaky-relu" -> 0 < leakage ->
  each i < n, (s - t) * (g i s - g i t) <= beta network i * (g i s - g i t) ^ 2.
Proof.
  intros E Hleakage i Hi. unfold beta, admissible in *. cbv zeta in *. rewrite E in *.
  destruct g_admissible as [| H]; [discriminate |]. pose proof (gain_positive S i Hi).
  destruct (H i Hi) as (phi & Hg & [Hphi | (? & _)]); [| discriminate].
  repeat destruct Hphi as [Hphi | Hphi]; try easy. injection Hphi as <-.
  eapply beta_promise, (slopes_with_gain _ _ _ (k i) _ (leaky_relu_slopes _)); auto.
  apply Rmult_lt_0_compat, Rmin_pos; by_signs.
Qed.

(** * Equilibria in continuous time *)

Definition continuous := model = "local-field" \/ model = "static".

Ltac open_equations E :=
  unfold equilibrium, solution, field, argument in *; cbv zeta in *; rewrite E in *;
  cbn [String.eqb Ascii.eqb Bool.eqb] in *.

Lemma two_equilibria q x y : continuous -> equilibrium network g q x -> equilibrium network g q y ->
  let s := argument network q x in let t := argument network q y in
  let f i := g i (s i) - g i (t i) in
  (each i < n, times n W f i = a i * (s i - t i)) /\ ((each i < n, f i = 0) -> each i < n, x i = y i).
Proof.
  intros [E | E] Hx Hy; cbv zeta; open_equations E.
  - assert (balance : each i < n, times n W (fun i => g i (x i) - g i (y i)) i = a i * (x i - y i)).
    { intros i Hi. rewrite times_minus. specialize (Hx i Hi). specialize (Hy i Hi). unfold a. lra. }
    split; [assumption |]. intros Hf i Hi. specialize (balance i Hi). unfold times in balance.
    rewrite sum_zero in balance by (intros j Hj; rewrite Hf by assumption; ring).
    pose proof (leak_positive S i Hi). nra.
  - assert (Hf : each i < n, g i (times n W x i + q i) - g i (times n W y i + q i) = x i - y i).
    { intros i Hi. specialize (Hx i Hi). specialize (Hy i Hi). lra. }
    split.
    + intros i Hi. rewrite (times_eq _ _ _ _ _ Hf), times_minus, (static_leak S E) by assumption. ring.
    + intros H0 i Hi. specialize (H0 i Hi). specialize (Hf i Hi). lra.
Qed.

Theorem one_at_most_by_alpha certificate : continuous ->
  first_word (line_of "claim" certificate) <> "C5" ->
  diagonally_stable n (slope_matrix (fun i => a i * alpha i) W) ->
  at_most_one_equilibrium network certificate g.
Proof.
  intros Hmodel Hcondition%String.eqb_neq Hstable q x y Hx Hy Hpromise.
  destruct (two_equilibria q x y Hmodel Hx Hy) as (balance & Hsame).
  apply Hsame, (same_by_alpha n a _ _ W (leak_positive S) balance alpha Hstable). intros i Hi.
  destruct (string_dec activation "declared") as [E | E].
  - specialize (Hpromise E i Hi). cbv zeta in Hpromise. now rewrite Hcondition in Hpromise.
  - apply alpha_promise; now apply admissible_slopes.
Qed.

Theorem one_at_most_by_beta certificate : continuous ->
  first_word (line_of "claim" certificate) = "C5" ->
  activation = "declared" \/ activation = "leaky-relu" /\ 0 < leakage ->
  diagonally_stable n (fun i j => W i j - diag (fun i => a i * beta network i) i j) ->
  at_most_one_equilibrium network certificate g.
Proof.
  intros Hmodel Hcondition Hactivation Hstable q x y Hx Hy Hpromise.
  destruct (two_equilibria q x y Hmodel Hx Hy) as (balance & Hsame).
  apply Hsame, (same_by_beta n a _ _ W (leak_positive S) balance _ Hstable). intros i Hi.
  destruct Hactivation as [E | (E & Hleakage)]; [| now apply leaky_promise].
  specialize (Hpromise E i Hi). cbv zeta in Hpromise. now rewrite Hcondition in Hpromise.
Qed.

Hypothesis named : activation <> "declared".
Let alpha_positive i Hi := proj1 (admissible_slopes named i Hi).
Let g_slopes i Hi := proj2 (admissible_slopes named i Hi).

(** If u is an equilibrium of the local-field model, g(u) is one of the static model. *)
Theorem one_at_least q : continuous -> diagonally_stable n (slope_matrix (fun i => a i * alpha i) W) ->
  exists x, equilibrium network g q x.
Proof.
  intros Hmodel Hstable.
  destruct (equilibrium_exists n a alpha W g q (leak_positive S) alpha_positive g_slopes Hstable)
    as (u & Hu).
  destruct Hmodel as [E | E]; [exists u | exists (fun i => g i (u i))];
    pose proof (static_leak S) as Hleak; open_equations E; [exact Hu |].
  intros i Hi. specialize (Hu i Hi). rewrite Hleak in Hu by auto.
  replace (_ + q i) with (u i) by lra. ring.
Qed.

Lemma field_lipschitz q : each i < n, lipschitz n (fun x => field network g q x i / c i).
Proof.
  intros i Hi. apply (lipschitz_linear n (fun s => s / c i)); [intros; lra |].
  unfold field. cbv zeta. destruct (model =? "local-field"); repeat apply lipschitz_plus.
  - apply (lipschitz_linear n (Rmult _)); [intros; ring | now apply lipschitz_entry].
  - apply lipschitz_times. intros j Hj.
    now apply (lipschitz_slopes n _ _ _ _ (g_slopes j Hj)), lipschitz_entry.
  - apply lipschitz_constant.
  - apply (lipschitz_linear n Ropp); [intros; ring | now apply lipschitz_entry].
  - apply (lipschitz_slopes n _ _ _ _ (g_slopes i Hi)), lipschitz_plus, lipschitz_constant.
    apply (lipschitz_times n n W i (fun x => x)), lipschitz_entry.
Qed.

Theorem solutions_exist : solvable network g.
Proof.
  intros q start. destruct (solution_exists n _ start (field_lipschitz q)) as (x & Hx).
  exists x. split; intros i Hi; apply (Hx i Hi).
Qed.

(** * Decay *)

Definition one_time_constant := model = "static" -> each i < n, c i = c O.

Definition constant_suffices (gamma : vector) m h K := 0 <= K /\
  (model = "local-field" -> exists nu least, 0 <= nu /\ amplifies n (fun _ => 1) W nu /\ 0 < least /\
     each i < n, least <= c i /\ c i * (1 + gamma i / alpha i * nu / (4 * m * h)) <= K ^ 2 * least) /\
  (model = "static" ->
     exists nu, amplifies n (fun i => gamma i / alpha i) W nu /\ 1 + nu / (4 * m * h) <= K ^ 2).

Lemma some_constant gamma m h : (each i < n, 0 < gamma i) -> exists K, constant_suffices gamma m h K.
Proof.
  intros Hgamma. pose proof alpha_positive.
  destruct (amplification_bounded n (fun _ => 1) W) as (nu & ? & ?); [intros; lra |].
  destruct (amplification_bounded n (fun i => gamma i / alpha i) W) as (mu & _ & ?);
    [intros; by_signs |].
  destruct (small_enough n (fun _ => 1) c (tau_positive S)) as (least & ? & Hleast).
  destruct (bounded_above n (fun i => c i * (1 + gamma i / alpha i * nu / (4 * m * h)) / least))
    as (K1 & ? & HK1).
  set (K2 := 1 + mu / (4 * m * h)). pose proof (Rle_abs K2). pose proof (Rabs_pos K2).
  exists (sqrt (K1 + Rabs K2)). split; [apply sqrt_pos |]. rewrite pow2_sqrt by lra. split; intros _.
  - exists nu, least. do 3 (split; [by_signs |]). intros i Hi.
    specialize (Hleast i Hi). specialize (HK1 i Hi). split; [lra |]. set (x := c i * _) in *.
    replace x with (x / least * least) by (field; lra). apply Rmult_le_compat_r; lra.
  - exists mu. split; [assumption |]. fold K2. lra.
Qed.

Theorem solutions_decay gamma rho m h K : continuous -> one_time_constant -> (0 < n)%nat ->
  (each i < n, 0 < gamma i) -> 0 < m -> margin n gamma (rate_matrix a c alpha rho W) m ->
  0 < rho -> (each i < n, 2 * rho * c i <= a i) -> 0 < h -> (each i < n, h <= a i - rho * c i) ->
  constant_suffices gamma m h K ->
  forall q rest x t, equilibrium network g q rest -> solution network g q x -> 0 <= t ->
    distance n (x t) rest <= K * exp (- rho * t) * distance n (x 0) rest.
Proof.
  intros Hmodel Htau Hn Hgamma Hm Hmargin Hrho Hcap Hh Hroom (HK & Hlocal & Hstatic)
    q rest x t Hrest Hx Ht.
  apply distance_decays; [assumption |]. pose proof (tau_positive S). pose proof alpha_positive.
  set (s := argument network q rest). set (f := fun i y => g i (s i + y) - g i (s i)).
  assert (f_0 : forall i, f i 0 = 0) by (intros; unfold f; rewrite Rplus_0_r; ring).
  assert (f_slopes : each i < n, slopes 0 (/ alpha i) (f i)).
  { intros i Hi y z Hyz. pose proof (g_slopes i Hi (s i + y) (s i + z)). unfold f. lra. }
  destruct Hmodel as [E | E].
  - destruct (Hlocal E) as (nu & least & ? & ? & ? & ?).
    apply (local_field_decays n a c alpha gamma W rho m h) with (f := f) (nu := nu) (least := least)
      (y := fun t i => x t i - rest i); auto.
    intros i Hi. eapply evolves_as; [apply evolves_shifted, (Hx i Hi) |]. intros r. cbv beta.
    rewrite (times_eq n W _ (fun j => g j (x r j) - g j (rest j))), times_minus.
    + specialize (Hrest i Hi). clear - Hrest E. open_equations E. unfold a, c. f_equal. lra.
    + intros j _. unfold f, s, argument. cbv zeta. rewrite E. cbn. do 2 f_equal. ring.
  - destruct (Hstatic E) as (nu & ? & ?). pose proof (static_leak S E) as Hleak.
    apply (static_decays n a c alpha gamma W rho m h) with (f := f) (nu := nu) (tau := c O)
      (e := fun t i => x t i - rest i); auto.
    intros i Hi. eapply evolves_as; [apply evolves_shifted, (Hx i Hi) |]. intros r. cbv beta.
    rewrite Hleak, times_minus by assumption. specialize (Hrest i Hi). unfold f, s. clear - Hrest E.
    open_equations E. unfold c. f_equal.
    replace (_ + q i + _) with (times n W (x r) i + q i) by ring. lra.
Qed.

(** * Discrete time *)

Section Discrete.
Hypothesis discrete : model = "discrete".

Theorem network_contracts :
  diagonally_stable (n + n) (contraction_matrix n a alpha W) -> forgets n (step network g).
Proof.
  intros Hstable. apply (steps_contract n a alpha W g) in Hstable as (p & theta & Hp & Htheta & Hstep).
  - exact (contraction_forgets n _ _ theta (squared_comparable n p Hp) Htheta Hstep).
  - intros i Hi. split; [now apply (leak_positive S) | now apply (discrete_leak S)].
  - exact alpha_positive.
  - exact g_slopes.
Qed.

Theorem contraction_settles certificate : forgets n (step network g) ->
  at_most_one_equilibrium network certificate g /\ stable network certificate g.
Proof.
  intros Hforgets. unfold at_most_one_equilibrium, stable, equilibrium. cbv zeta. rewrite discrete.
  cbn [String.eqb Ascii.eqb Bool.eqb]. repeat split; try assumption.
  - intros q x y Hx Hy _. now apply (fixed_points_agree n (step network g) q).
  - intros q. now apply fixed_point_exists.
Qed.
End Discrete.
End Activations.
End Network.
