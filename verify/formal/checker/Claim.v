(** Whether a claim may be made about a network, and whether its blocks prove it. *)
From Gammacert Require Export Network Blocks Constant.

(** * Validity *)

Definition is_P1 condition := among condition ["P1"; "P3"].

Definition applies condition network :=
  let activation := name_of "activation" network in let declared := activation =? "declared" in
  if name_of "model" network =? "discrete" then (condition =? "contraction") && negb declared
  else if condition =? "C5" then
    declared && has "beta" network || (activation =? "leaky-relu") && is_positive (shape 0 network)
  else if condition =? "C4" then implb declared (has "alpha" network)
  else is_P1 condition && negb declared
       && implb (condition =? "P3") (among activation ["relu"; "sat"; "clamp"]).

Definition claims_to_hold certificate := first_word (tl (line_of "claim" certificate)) =? "holds".

Definition check_rate network rate :=
  let a := by_neuron "leak" network in let c := by_neuron "tau" network in
  check is_positive rate else Malformed "the rate must be positive";
  check all_below (neurons network) (fun i => Qle_bool (2 * rate * c i) (a i))
    else Malformed "the rate is above the cap, half the slowest leak rate";
  done.

Definition check_claim network certificate :=
  let condition := name_of "claim" certificate in
  check applies condition network else Malformed (condition +++ " does not apply to this network");
  check below (length (numbers "rate" certificate)) 2
        && below (length (numbers "constant" certificate)) 2
    else Malformed "a rate or a constant is one number";
  check implb (has "constant" certificate) (has "rate" certificate && claims_to_hold certificate)
    else Malformed "a constant belongs to a rate that holds";
  check implb (has "rate" certificate) (is_P1 condition) else Malformed "only P1 and P3 take a rate";
  if has "rate" certificate then check_rate network (rate_of certificate) else done.

(** * Proofs *)

Definition has_one_time_constant network := let c := by_neuron "tau" network in
  implb (name_of "model" network =? "static")
    (all_below (neurons network) (fun i => Qeq_bool (c i) (c O))).

(** Taking m / γ_i from the diagonal makes the block show the margin m. *)
Definition check_with_constant network certificate blocks (m K : Q) :=
  let n := neurons network in let rate := rate_of certificate in
  let a := by_neuron "leak" network in let c := by_neuron "tau" network in
  let place := places n blocks in let gamma i := gamma_at (place i) in
  let h := least n (fun i => a i - rate * c i)%Q in
  check same (length blocks) 1 else Invalid "a constant needs a single block";
  check is_positive m && is_positive h else Invalid "the floor must be positive";
  do _ <- check_blocks n (plus_diagonal (fun i => - (m / gamma i))%Q (tested_rows network certificate))
                       blocks;
  check is_positive K && (if name_of "model" network =? "static"
                          then suffices_for_static n (weights network) gamma (alphas network) m h K
                          else suffices_for_local_field n (weights network) c gamma
                            (alphas network) m h K)
    else Invalid "the constant is smaller than the proof allows";
  done.

Definition check_holds network certificate blocks :=
  check implb (is_P1 (name_of "claim" certificate)) (has_one_time_constant network)
    else Lacks "decay in the static model with several time constants";
  match numbers "constant" certificate, numbers "floor" certificate with
  | [], [] => check_blocks (order_of network certificate) (tested_rows network certificate) blocks
  | [K], [m] => check_with_constant network certificate blocks m K
  | _, _ => Stop (Invalid "a constant has one floor, and only a constant has one")
  end.

(** * Soundness *)

Section Soundness.
Variables network certificate : text.
Let n := neurons network.
Let condition := name_of "claim" certificate.
Let a i : R := parameter "leak" network i.
Let c i : R := parameter "tau" network i.
Let rate : R := rate_of certificate.
Let at_rate rho := rate_matrix a c (alpha network) rho (weight network).
Let named := name_of "activation" network <> "declared".
Let capped rho := 0 < rho /\ each i < n, 2 * rho * c i <= a i.

Hypotheses (S : sensible network) (n_positive : (0 < n)%nat).

Lemma applies_cases : applies condition network = true ->
  condition = "contraction" /\ name_of "model" network = "discrete" /\ named \/
  continuous network /\
    (condition = "C5" /\ (name_of "activation" network = "declared" \/
                          name_of "activation" network = "leaky-relu" /\ 0 < shape 0 network) \/
     condition = "C4" \/ is_P1 condition = true /\ named).
Proof.
  unfold applies, named. cbv zeta.
  destruct (String.eqb_spec (name_of "model" network) "discrete") as [| Hmodel].
  { intros (?%String.eqb_eq & ?%negb_true_iff%String.eqb_neq)%andb_prop. auto. }
  intros H. right. split.
  { unfold continuous, name_of in *. destruct (model_known _ S) as [| [| [| []]]]; auto; congruence. }
  destruct (String.eqb_spec condition "C5"); [| destruct (String.eqb_spec condition "C4"); [auto |]].
  - apply orb_prop in H as [(?%String.eqb_eq & _)%andb_prop
                           | (?%String.eqb_eq & ?%is_positive_spec)%andb_prop]; auto.
  - apply andb_prop in H as ((? & ?%negb_true_iff%String.eqb_neq)%andb_prop & _). auto.
Qed.

Lemma check_claim_sound u : check_claim network certificate = Ok u ->
  applies condition network = true /\
  (numbers "rate" certificate = [] /\ numbers "constant" certificate = [] \/
   numbers "rate" certificate = [rate_of certificate] /\ is_P1 condition = true /\ capped rate).
Proof.
  unfold check_claim, has, rate, rate_of. intros H.
  passed H as Happlies. passed H as Hcount. passed H as Hconstant. passed H as HP1.
  split; [assumption |]. destruct (numbers "rate" certificate) as [| r [| ? []]]; try discriminate;
    [left | right].
  - now destruct (numbers "constant" certificate).
  - unfold check_rate in H. passed H as Hpositive. passed H as Hcap.
    repeat split; [assumption | now apply is_positive_spec |]. intros i Hi.
    apply all_below_spec with (i := i), at_most in Hcap; [| assumption].
    autorewrite with to_reals in Hcap. now rewrite !by_neuron_spec in Hcap.
Qed.

Lemma tested_at_rate : condition <> "contraction" -> condition <> "C5" ->
  order_of network certificate = n /\ tested network certificate = at_rate rate.
Proof.
  unfold order_of, tested, condition, name_of. cbv zeta.
  now intros ->%String.eqb_neq ->%String.eqb_neq.
Qed.

Lemma P1_names : is_P1 condition = true -> condition <> "contraction" /\ condition <> "C5".
Proof. now intros [<- | [<- | []]]%among_spec. Qed.

Section Activations.
Variable g : nat -> R -> R.
Hypothesis g_admissible : admissible network g.

Lemma stable_without_rate rho : 0 <= rho -> rho = 0 \/ named -> diagonally_stable n (at_rate rho) ->
  diagonally_stable n (slope_matrix (fun i => a i * alpha network i) (weight network)).
Proof.
  intros Hrho Hnamed (gamma & m & Hgamma & Hm & Hmargin). exists gamma, m. repeat split; try assumption.
  apply (margin_other_diagonal _ _ _ _ _ _ _ Hmargin). intros i Hi.
  destruct Hnamed as [-> | Hnamed]; [lra |].
  destruct (admissible_slopes network S g g_admissible Hnamed i Hi) as (? & _).
  pose proof (tau_positive _ S i Hi).
  assert (0 <= gamma i * rho * c i * alpha network i) by by_signs. lra.
Qed.

Hypotheses (is_continuous : continuous network) (is_named : named).
Hypothesis one_tau : has_one_time_constant network = true.

Lemma time_constants_agree : one_time_constant network.
Proof.
  intros E i Hi. unfold has_one_time_constant, name_of in one_tau. rewrite E in one_tau.
  rewrite <- !by_neuron_spec by assumption. exact (equal_spec _ _ (all_below_spec _ _ one_tau i Hi)).
Qed.

Let decays_with K rho := forall q rest x t,
  equilibrium network g q rest -> solution network g q x -> 0 <= t ->
  distance n (x t) rest <= K * exp (- rho * t) * distance n (x 0) rest.

Lemma decays_with_some_constant rho : capped rho -> diagonally_stable n (at_rate rho) ->
  exists K, decays_with K rho.
Proof.
  intros (Hrho & Hcap) (gamma & m & Hgamma & Hm & Hmargin).
  destruct (small_enough n (fun _ => 2) a (leak_positive _ S)) as (h & (Hh & _) & Hroom).
  destruct (some_constant network S g g_admissible is_named gamma m h Hgamma) as (K & HK).
  exists K. refine (solutions_decay network S g g_admissible is_named gamma rho m h K is_continuous
                      time_constants_agree n_positive Hgamma Hm Hmargin Hrho Hcap Hh _ HK).
  intros i Hi. specialize (Hroom i Hi). specialize (Hcap i Hi). unfold a, c in *. lra.
Qed.

Lemma constant_is_enough (gamma : nat -> Q) (m h K : Q) : (each i < n, 0 < gamma i) ->
  is_positive K && (if name_of "model" network =? "static"
    then suffices_for_static n (weights network) gamma (alphas network) m h K
    else suffices_for_local_field n (weights network) (by_neuron "tau" network) gamma
      (alphas network) m h K) = true ->
  constant_suffices network gamma m h K.
Proof.
  unfold name_of. intros Hgamma (HK%is_positive_spec & H)%andb_prop.
  split; [lra |]. split; intros E; rewrite E in H; cbn [String.eqb Ascii.eqb Bool.eqb] in H.
  - apply andb_prop in H as (Hleast%is_positive_spec & H).
    exists (amplification n (weights network) (fun _ => 1%Q)), (least n (by_neuron "tau" network)).
    split; [apply greatest_spec |]. split.
    { apply amplification_sound; [apply weights_represent | intros; lra]. }
    split; [assumption |]. intros i Hi. rewrite <- by_neuron_spec, <- alphas_spec by assumption.
    split; [now apply least_spec |].
    apply all_below_spec with (i := i), at_most in H; [| assumption].
    autorewrite with to_reals in H. lra.
  - apply at_most in H. autorewrite with to_reals in H.
    exists (amplification n (weights network) (fun i => gamma i / alphas network i)%Q). split; [| lra].
    apply amplification_sound; [apply weights_represent |]. intros i Hi.
    destruct (admissible_slopes network S g g_admissible is_named i Hi) as (? & _).
    rewrite Q2R_quotient, alphas_spec by assumption. split; by_signs.
Qed.

Lemma check_with_constant_sound blocks m K : is_P1 condition = true -> capped rate ->
  check_with_constant network certificate blocks m K = done ->
  diagonally_stable n (at_rate rate) /\ decays_with K rate.
Proof.
  intros (? & ?)%P1_names (Hrate & Hcap) Hcheck. unfold check_with_constant in Hcheck.
  passed Hcheck as Hsingle. passed Hcheck as Hpositive. obtained Hcheck as [] Hblocks.
  passed Hcheck as HK.
  apply andb_prop in Hpositive as (Hm%is_positive_spec & Hh%is_positive_spec).
  fold n in Hblocks, HK, Hh.
  set (gamma := fun i => gamma_at (places n blocks i)) in *.
  assert (Hrows : represents n
    (plus_diagonal (fun i => - (m / gamma i))%Q (tested_rows network certificate))
    (slope_matrix (fun i => (a i - rate * c i) * alpha network i - m / gamma i) (weight network))).
  { intros i Hi j Hj. destruct tested_at_rate as (Eorder & Etested); try assumption.
    rewrite entry_plus_diagonal, tested_rows_spec, Etested by now rewrite Eorder.
    unfold at_rate, rate_matrix, slope_matrix, diag. autorewrite with to_reals.
    destruct (i =? j)%nat; ring. }
  destruct (check_layout_sound _ _ _ _ _ _ Hrows Hblocks) as (_ & Hgamma & Hmargin).
  destruct Hmargin as (extra & Hextra & Hmargin); [revert Hsingle; now compare_indices |].
  assert (Hfloor : margin n gamma (at_rate rate) m).
  { apply (margin_other_diagonal _ _ _ _ _ _ _ Hmargin). intros i Hi. specialize (Hgamma i Hi).
    fold (gamma i) in *. replace (gamma i * _) with (Q2R m) by (field; lra). lra. }
  split; [now exists gamma, m |].
  refine (solutions_decay network S g g_admissible is_named gamma rate m _ K is_continuous
            time_constants_agree n_positive Hgamma Hm Hfloor Hrate Hcap Hh _
            (constant_is_enough gamma _ _ _ Hgamma HK)).
  intros i Hi. apply (Rle_trans _ _ _ (least_spec n _ i Hi)). autorewrite with to_reals.
  rewrite !by_neuron_spec by assumption. apply Rle_refl.
Qed.
End Activations.

Lemma plain_blocks_sound blocks :
  check_blocks (order_of network certificate) (tested_rows network certificate) blocks = done ->
  diagonally_stable (order_of network certificate) (tested network certificate).
Proof. intros H. now apply (check_layout_sound _ _ _ _ _ _ (tested_rows_spec _ _)) in H. Qed.

Lemma P1_sound blocks g u : admissible network g -> continuous network -> named ->
  is_P1 condition = true -> check_claim network certificate = Ok u ->
  check_holds network certificate blocks = done ->
  diagonally_stable n (at_rate rate) /\ 0 <= rate /\ decays network certificate g.
Proof.
  intros Hg Hmodel Hnamed HP1 (_ & Hrate)%check_claim_sound H. unfold check_holds in H.
  passed H as Htau. fold condition in Htau. rewrite HP1 in Htau. cbn [implb] in Htau.
  destruct (P1_names HP1), tested_at_rate as (Eorder & Etested); try assumption.
  unfold decays. cbv zeta.
  destruct (numbers "constant" certificate) as [| K []], (numbers "floor" certificate) as [| m []];
    try discriminate H.
  - apply plain_blocks_sound in H. rewrite Eorder, Etested in H. split; [assumption |].
    destruct Hrate as [(E & _) | (-> & _ & Hcap)].
    + assert (E0 : rate = 0) by (unfold rate, rate_of; rewrite E; apply Q2R_whole).
      rewrite E0, E in *. split; [lra |]. destruct H as (gamma & m & Hgamma & Hm & Hmargin).
      apply some_rate in Hmargin as (rho & Hrho & Hcap & Hmargin); [| apply S | assumption].
      destruct (decays_with_some_constant g Hg Hmodel Hnamed Htau rho) as (K & HK);
        [easy | exists gamma, (m / 2); repeat split; by_signs |].
      now exists K, rho.
    + destruct (decays_with_some_constant g Hg Hmodel Hnamed Htau rate Hcap H) as (K & HK).
      destruct Hcap. split; [lra |]. exists K, rate. repeat split; try easy. now intros y [<- | []].
  - destruct Hrate as [(_ & [=]) | (-> & _ & Hcap)].
    apply (check_with_constant_sound g) in H as (Hstable & HK); try assumption.
    destruct Hcap. split; [assumption |]. split; [lra |]. exists K, rate.
    repeat split; try assumption; now intros y [<- | []].
Qed.

Theorem check_holds_sound blocks g u : admissible network g ->
  check_claim network certificate = Ok u -> check_holds network certificate blocks = done ->
  at_most_one_equilibrium network certificate g /\
  (~ In condition ["C4"; "C5"] -> stable network certificate g).
Proof.
  intros Hg Hclaim H. destruct (check_claim_sound u Hclaim) as (Hcases%applies_cases & Hrate).
  assert (Hplain : is_P1 condition = false -> rate = 0 /\
            diagonally_stable (order_of network certificate) (tested network certificate)).
  { intros Hother. destruct Hrate as [(Erate & Econstant) | (_ & ? & _)]; [| congruence].
    split; [unfold rate, rate_of; rewrite Erate; apply Q2R_whole |].
    unfold check_holds in H. passed H as Htau. rewrite Econstant in H.
    destruct (numbers "floor" certificate); [now apply plain_blocks_sound in H | discriminate]. }
  destruct Hcases as [(E & Hmodel & Hnamed) | (Hmodel & [(E & Hactivation) | [E | (HP1 & Hnamed)]])].
  - destruct Hplain as (_ & Hstable); [now rewrite E |].
    unfold order_of, tested, condition, name_of in E, Hstable. cbv zeta in Hstable.
    rewrite E in Hstable.
    apply (network_contracts network S g Hg Hnamed Hmodel) in Hstable.
    now destruct (contraction_settles network g Hnamed Hmodel certificate Hstable).
  - destruct Hplain as (_ & Hstable); [now rewrite E |]. split; [| rewrite E; cbn; tauto].
    unfold order_of, tested, condition, name_of in E, Hstable. cbv zeta in Hstable.
    rewrite E in Hstable.
    now apply one_at_most_by_beta.
  - destruct Hplain as (E0 & Hstable); [now rewrite E |]. split; [| rewrite E; cbn; tauto].
    assert (condition <> "contraction" /\ condition <> "C5") as (? & ?) by now rewrite E.
    destruct tested_at_rate as (Eorder & Etested); try assumption. rewrite Eorder, Etested in Hstable.
    apply (stable_without_rate g Hg) in Hstable; [| lra | auto]. now apply one_at_most_by_alpha.
  - destruct (P1_sound blocks g u) as (Hstable & Hnonneg & Hdecays); try assumption.
    apply (stable_without_rate g Hg) in Hstable; auto. destruct (P1_names HP1).
    split; [now apply one_at_most_by_alpha |]. intros _. repeat split; [assumption | |].
    + intros q. now apply one_at_least.
    + pose proof (solutions_exist network S g Hg Hnamed). cbv zeta. now destruct Hmodel as [-> | ->].
Qed.
End Soundness.
