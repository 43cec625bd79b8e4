(** A network as a Lur'e system, and the conclusions of Statement.v from the circle criterion.
    Here x and f are differences of two states and of their activations. *)
From Gammacert Require Export Conclusions Circle.

Section Network.
Variable network : text.
Local Notation n := (length (lines_of "row" network)).
Local Notation model := (first_word (line_of "model" network)).
Local Notation activation := (first_word (line_of "activation" network)).
Local Notation W := (weight network).
Local Notation a i := (Q2R (parameter "leak" network i)).
Local Notation c i := (Q2R (parameter "tau" network i)).

Definition least_slope i := if activation =? "leaky-relu" then / beta network i else 0.
Definition drive (x : vector) i := if model =? "local-field" then x i else times n W x i.
Definition motion (x f : vector) i :=
  if model =? "discrete" then (1 - a i) * x i + a i * f i
  else if model =? "local-field" then (- a i * x i + times n W f i) / c i else (- x i + f i) / c i.
Definition decrease P x x' :=
  if model =? "discrete" then bilinear n P x x - bilinear n P x' x' else -2 * bilinear n P x x'.
Definition sector (lambda x f : vector) := sum n (fun i =>
  lambda i * (f i - least_slope i * drive x i) * (/ alpha network i * drive x i - f i)).

Definition circle_holds := exists P lambda m,
  symmetric n P /\ definite n P /\ (each i < n, 0 <= lambda i) /\ 0 < m /\
  forall x f, m * norm2 n x <= decrease P x (motion x f) - sector lambda x f.

Hypothesis S : sensible network.
Variable g : nat -> R -> R.
Hypotheses (g_admissible : admissible network g) (named : activation <> "declared").

Lemma both_slopes : each i < n, slopes (least_slope i) (/ alpha network i) (g i).
Proof.
  intros i Hi. destruct (admissible_slopes network S g g_admissible named i Hi) as (_ & Hslopes).
  unfold least_slope. destruct (String.eqb_spec activation "leaky-relu") as [E |]; [| assumption].
  intros s t Hst. split; [| now apply Hslopes]. unfold beta, admissible in *. cbv zeta in *.
  rewrite E in *.
  destruct g_admissible as [| H]; [discriminate |]. pose proof (gain_positive _ S i Hi) as Hk.
  destruct (H i Hi) as (phi & Hg & [Hphi | (? & _)]); [| discriminate].
  repeat destruct Hphi as [Hphi | Hphi]; try easy. injection Hphi as <-.
  cbn [String.eqb Ascii.eqb Bool.eqb]. rewrite Rinv_inv.
  now apply (slopes_with_gain _ _ _ _ _ (leaky_relu_slopes _) Hk Hg).
Qed.

Let next q x i := if model =? "discrete" then step network g q x i else field network g q x i / c i.

Lemma between_states q x y : exists f, (forall lambda, (each i < n, 0 <= lambda i) ->
    0 <= sector lambda (fun i => x i - y i) f) /\
  each i < n, motion (fun i => x i - y i) f i = next q x i - next q y i.
Proof.
  exists (fun i => g i (argument network q x i) - g i (argument network q y i)). split.
  - intros lambda Hlambda. unfold sector. termwise i Hi.
    replace (drive _ i) with (argument network q x i - argument network q y i).
    + rewrite Rmult_assoc. now apply Rmult_le_pos, sector_nonneg, both_slopes; [apply Hlambda |].
    + unfold argument, drive. cbv zeta. rewrite times_minus. destruct (model =? "local-field"); ring.
  - intros i Hi. unfold motion, next, step, field, argument. cbv zeta.
    destruct (model_known _ S) as [<- | [<- | [<- | []]]]; cbn [String.eqb Ascii.eqb Bool.eqb];
      rewrite ?times_minus; lra.
Qed.

Lemma circle_falls : circle_holds -> exists P m, symmetric n P /\ definite n P /\ 0 < m /\
  forall q x y, m * gap n x y <= decrease P (fun i => x i - y i) (fun i => next q x i - next q y i).
Proof.
  intros (P & lambda & m & ? & ? & Hlambda & ? & Hform). exists P, m. do 3 (split; [assumption |]).
  intros q x y. destruct (between_states q x y) as (f & Hsector & Hmotion).
  specialize (Hsector lambda Hlambda). specialize (Hform (fun i => x i - y i) f).
  unfold gap, decrease in *.
  rewrite (bilinear_eq _ _ _ _ _ _ Hmotion Hmotion),
    (bilinear_eq _ _ _ _ _ _ (fun _ _ => eq_refl) Hmotion)
    in Hform. cbv beta in Hform. lra.
Qed.

Theorem circle_settles certificate :
  numbers "rate" certificate = [] /\ numbers "constant" certificate = [] -> circle_holds ->
  at_most_one_equilibrium network certificate g /\ stable network certificate g.
Proof.
  intros (Hrate & Hconstant) (P & m & Hsymmetric & Hdefinite & Hm & Hfalls)%circle_falls.
  unfold decrease, next in Hfalls. destruct (model =? "discrete") eqn:E.
  { apply contraction_settles; [assumption | now apply String.eqb_eq |].
    apply (falls_forgets n _ _ m (definite_comparable n P Hdefinite) Hm). intros q x y.
    specialize (Hfalls q x y). unfold bilinear in Hfalls. unfold quadratic. lra. }
  set (F := fun q x i => field network g q x i / c i).
  assert (Hflow : forall q x y,
    2 * bilinear n P (fun i => x i - y i) (fun i => F q x i - F q y i) <= - m * gap n x y).
  { intros q x y. specialize (Hfalls q x y). unfold F. lra. }
  assert (rests : forall q x, equilibrium network g q x <-> each i < n, F q x i = 0).
  { intros q x. unfold equilibrium, F. cbv zeta. rewrite E.
    split; intros H i Hi; specialize (H i Hi); [rewrite H; lra |].
    pose proof (Rinv_0_lt_compat _ (tau_positive _ S i Hi)). unfold Rdiv in H. nra. }
  split; [| split; [assumption | split]].
  - intros q x y Hx Hy _. apply (flow_rests_once n P F m Hm Hflow q); now apply rests.
  - intros q. destruct (flow_rests n P F m Hsymmetric Hdefinite Hm Hflow q) as (x & Hx).
    + exact (field_lipschitz network S g g_admissible named q).
    + exists x. now apply rests.
  - cbv zeta. rewrite E. split; [now apply solutions_exist |].
    destruct (flow_decays n P F m Hsymmetric Hdefinite Hm Hflow) as (K & rho & Hrho & Hdecays).
    exists K, rho. cbv beta zeta. rewrite Hrate, Hconstant. repeat split; try easy.
    intros q rest x t Hrest Hx. apply (Hdecays q); [now apply rests | exact Hx].
Qed.
End Network.
