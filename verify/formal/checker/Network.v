(** A network's numbers as tables, its validity, and the rows of the matrix that a claim tests. *)
From Gammacert Require Export Sparse Conclusions.

Definition neurons (t : text) := length (lines_of "row" t).
Definition name_of key t := first_word (line_of key t).
Definition has key t := match numbers key t with [] => false | _ => true end.
Definition shape i t := nth i (numbers "activation" t) 0%Q.
Definition rate_of t := hd 0%Q (numbers "rate" t).

Definition by_neuron key t : nat -> Q :=
  lookup 1%Q (match numbers key t with [x] => repeat x (neurons t) | xs => xs end).

Definition weights t : sparse := let n := neurons t in
  lookup [] (map (fun row => filter (fun e => below (fst e) n && negb (is_zero (snd e)))
                                    (entries 0 row)) (lines_of "row" t)).

Definition inverse_slopes key (slope : Q) t : nat -> Q :=
  let declared := name_of "activation" t =? "declared" in
  let given := by_neuron (if declared then key else "gain") t in
  tabulate 1%Q (neurons t) (fun i => if declared then given i else / (given i * slope))%Q.
Definition alphas t := inverse_slopes "alpha"
  (if name_of "activation" t =? "logistic" then 1 # 4
   else if name_of "activation" t =? "leaky-relu" then larger (shape 0 t) 1 else 1)%Q t.
Definition betas t := inverse_slopes "beta" (smaller (shape 0 t) 1) t.

(** * Validity *)

Definition check_parameter t key (meaningful : bool) :=
  let count := length (numbers key t) in
  check meaningful || negb (has key t) else Malformed (key +++ " has no meaning for this network");
  check below count 2 || same count (neurons t)
    else Malformed (key +++ " has the wrong number of entries");
  check all_positive (neurons t) (by_neuron key t) else Malformed (key +++ " must be positive");
  done.

Definition check_network t :=
  let model := name_of "model" t in let activation := name_of "activation" t in
  let declared := activation =? "declared" in let discrete := model =? "discrete" in
  let leaky := activation =? "leaky-relu" in let clamp := activation =? "clamp" in
  check below 0 (neurons t) && among model models && among activation activations
    else Lacks "this network";
  check same (length (numbers "activation" t)) (if clamp then 2 else if leaky then 1 else 0)
    else Malformed "the activation has the wrong number of numbers";
  check implb leaky (Qle_bool 0 (shape 0 t)) else Malformed "the slope of leaky-relu is negative";
  check implb clamp (is_positive (shape 1 t - shape 0 t)) else Malformed "clamp needs LO < HI";
  check implb declared (has "alpha" t || has "beta" t)
    else Malformed "a declared activation needs alpha or beta";
  do _ <- check_parameter t "gain" (negb declared);
  do _ <- check_parameter t "leak" (negb (model =? "static"));
  do _ <- check_parameter t "tau" (negb discrete);
  do _ <- check_parameter t "alpha" (declared && negb discrete);
  do _ <- check_parameter t "beta" (declared && negb discrete);
  let leak := by_neuron "leak" t in
  check implb discrete (all_below (neurons t) (fun i => Qle_bool (leak i) 1))
    else Malformed "the leak of the discrete model must lie in (0, 1]";
  done.

(** * The tested matrix *)

Definition plus_diagonal (d : nat -> Q) (M : sparse) i := add_rows [(i, d i)] (M i).
Definition negated (M : sparse) i := map_values (fun _ => Qopp) (M i).
Definition shifted n (r : row Q) := map (fun e => ((n + fst e)%nat, snd e)) r.

Definition contraction_rows n (a alpha : nat -> Q) (W : sparse) i :=
  if below i n then [(i, 1); ((n + i)%nat, -2 # 1)]%Q
  else let i := (i - n)%nat in
    negated W i ++ shifted n (plus_diagonal (fun i => (2 - a i) * alpha i)%Q
                                (fun i => map_values (fun j w => w * a j)%Q (W i)) i).

Definition order_of network certificate :=
  if name_of "claim" certificate =? "contraction" then (neurons network + neurons network)%nat
  else neurons network.

Definition tested_rows network certificate : sparse :=
  let condition := name_of "claim" certificate in let rate := rate_of certificate in
  let n := neurons network in let W := weights network in
  let a := by_neuron "leak" network in let c := by_neuron "tau" network in
  let alpha := alphas network in let beta := betas network in
  tabulate [] (order_of network certificate)
    (if condition =? "contraction" then contraction_rows n a alpha W
     else if condition =? "C5" then plus_diagonal (fun i => - (a i * beta i))%Q W
     else plus_diagonal (fun i => (a i - rate * c i) * alpha i)%Q (negated W)).

(** * These are the objects of Statement.v *)

Lemma by_neuron_spec key t i : (i < neurons t)%nat -> by_neuron key t i = parameter key t i.
Proof.
  intros Hi. unfold by_neuron, parameter. rewrite lookup_spec.
  destruct (numbers key t) as [| x []]; try reflexivity.
  now rewrite (nth_indep _ _ x), nth_repeat by now rewrite repeat_length.
Qed.

Lemma weights_spec t i j : entry Q2R (weights t i) j = if below j (neurons t) then weight t i j else 0.
Proof.
  unfold weights, weight. cbv zeta. set (clean := fun row => filter _ (entries 0 row)).
  rewrite lookup_spec. change (@nil (nat * Q)) with (clean []). rewrite map_nth. unfold clean.
  induction (entries 0 _) as [| (k, w) r IH]; [now destruct below |].
  cbn [filter fold_right fst snd]. revert IH.
  destruct (is_zero w) eqn:E; [apply is_zero_spec in E |]; destruct (belowP k (neurons t));
    cbn [andb negb]; rewrite ?entry_cons; compare_indices; lra.
Qed.

Lemma weights_represent t : represents (neurons t) (weights t) (weight t).
Proof. intros i _ j Hj. rewrite weights_spec. now compare_indices. Qed.

Lemma alphas_spec t i : (i < neurons t)%nat -> Q2R (alphas t i) = alpha t i.
Proof.
  intros Hi. unfold alphas, inverse_slopes, alpha, name_of, shape. cbv zeta.
  rewrite tabulate_spec, by_neuron_spec by assumption. destruct (_ =? "declared"); [reflexivity |].
  rewrite Q2R_inverse, Q2R_mult. do 2 f_equal.
  destruct (_ =? "logistic"); [lra |]. destruct (_ =? "leaky-relu"); now autorewrite with to_reals.
Qed.

Lemma betas_spec t i : (i < neurons t)%nat -> Q2R (betas t i) = beta t i.
Proof.
  intros Hi. unfold betas, inverse_slopes, beta, name_of, shape. cbv zeta.
  rewrite tabulate_spec, by_neuron_spec by assumption.
  destruct (_ =? "declared"); now autorewrite with to_reals.
Qed.

Lemma check_parameter_sound t key meaningful u : check_parameter t key meaningful = Ok u ->
  (each i < neurons t, 0 < parameter key t i) /\
  (meaningful = false -> forall i, Q2R (parameter key t i) = 1).
Proof.
  unfold check_parameter. intros H. passed H as Hmeaning. passed H as Hcount. passed H as Hpositive.
  split.
  - intros i Hi. rewrite <- by_neuron_spec by assumption. now apply (all_positive_spec _ _ Hpositive).
  - intros -> i. unfold has, parameter in *. destruct (numbers key t); [| discriminate].
    destruct i; apply Q2R_whole.
Qed.

Theorem check_network_sound t u : check_network t = Ok u -> sensible t /\ (0 < neurons t)%nat.
Proof.
  unfold check_network, name_of. intros H. passed H as Hknown. passed H as Hcount.
  passed H as Hleaky. passed H as Hclamp. passed H as Hdeclared.
  obtained H as ? Hgain. obtained H as ? Hleak. obtained H as ? Htau.
  obtained H as ? Halpha. obtained H as ? Hbeta. passed H as Hdiscrete.
  apply check_parameter_sound in Hgain as (? & _), Hleak as (? & Hstatic), Htau as (? & _).
  apply andb_prop in Hknown as ((Hn & ?%among_spec)%andb_prop & ?%among_spec).
  split; [| revert Hn; now compare_indices]. split; try assumption; intros E; rewrite E in *.
  - auto.
  - intros i Hi. rewrite <- by_neuron_spec, <- (Q2R_whole 1) by assumption.
    exact (at_most _ _ (all_below_spec _ _ Hdiscrete i Hi)).
  - rewrite <- (Q2R_whole 0). exact (at_most _ _ Hleaky).
Qed.

Lemma entry_plus_diagonal d M i j :
  entry Q2R (plus_diagonal d M i) j = diag d i j + entry Q2R (M i) j.
Proof.
  unfold plus_diagonal, diag. rewrite entry_add_rows, entry_cons. change (entry Q2R [] j) with 0.
  compare_indices; lra.
Qed.

Lemma entry_negated M i j : entry Q2R (negated M i) j = -1 * entry Q2R (M i) j.
Proof. unfold negated. pairwise k v Hin. rewrite Q2R_opp. ring. Qed.

Lemma entry_shifted n r j :
  entry Q2R (shifted n r) j = if below j n then 0 else entry Q2R r (j - n).
Proof. unfold shifted. destruct (belowP j n); pairwise k v Hin; compare_indices; ring. Qed.

Lemma entry_append (r s : row Q) j : entry Q2R (r ++ s) j = entry Q2R r j + entry Q2R s j.
Proof. induction r as [| (k, v) r IH]; cbn [app]; rewrite ?entry_cons; [cbn |]; lra. Qed.

Lemma contraction_rows_spec t :
  represents (neurons t + neurons t)
    (contraction_rows (neurons t) (by_neuron "leak" t) (alphas t) (weights t))
    (contraction_matrix (neurons t) (parameter "leak" t) (alpha t) (weight t)).
Proof.
  intros i Hi j Hj. unfold contraction_rows, contraction_matrix. destruct (belowP i (neurons t)).
  { rewrite !entry_cons. change (entry Q2R [] j) with 0. unfold diag. compare_indices; lra. }
  rewrite entry_append, entry_shifted, entry_plus_diagonal, entry_negated, weights_spec.
  compare_indices; [lra |]. set (i' := (i - _)%nat). set (j' := (j - _)%nat).
  rewrite <- (weights_represent t i'), <- (by_neuron_spec "leak" t j') by lia.
  rewrite Rmult_0_r, Rplus_0_l. f_equal.
  - unfold diag. autorewrite with to_reals. now rewrite by_neuron_spec, alphas_spec by lia.
  - rewrite Rmult_comm. pairwise k v Hin. rewrite Q2R_mult. compare_indices; subst; ring.
Qed.

Theorem tested_rows_spec network certificate :
  represents (order_of network certificate) (tested_rows network certificate)
    (tested network certificate).
Proof.
  intros i Hi j Hj. unfold tested_rows, tested. cbv zeta. rewrite tabulate_spec by assumption.
  unfold order_of, name_of in *. destruct (_ =? "contraction"); [now apply contraction_rows_spec |].
  destruct (_ =? "C5"); rewrite entry_plus_diagonal, ?entry_negated, weights_represent by assumption;
    unfold diag, rate_of; autorewrite with to_reals;
    rewrite !by_neuron_spec, ?alphas_spec, ?betas_spec by assumption; destruct (i =? j)%nat; ring.
Qed.
