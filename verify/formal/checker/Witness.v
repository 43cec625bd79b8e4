(** The proof that a matrix has no Γ: X = Σ d_k v_k v_k' with diag(BX) ≤ 0. *)
From Gammacert Require Export Sparse Gamma.

Definition as_rationals := map_values (fun _ => inject_Z).
Definition times_integer c := map_values (fun _ v => Qfloor (inject_Z c * v)).
Definition clears_denominators c (r : row Q) := (0 <? c)%Z &&
  forallb (fun e => let v := (inject_Z c * snd e)%Q in Qeq_bool (inject_Z (Qfloor v)) v) r.

Definition combination (coefficients : row Z) (rows : nat -> row Z) :=
  fold_left (fun s e => add_multiple (snd e) (rows (fst e)) s) coefficients [].

(** Row j of V holds entry j of every vector. The sum is (BX)_ii times the common denominator. *)
Definition diagonal_nonpositive (d : nat -> Q) (V : nat -> row Z) (B : sparse) i :=
  match as_rationals (V i) with
  | [] => true
  | Vi => let c := common_denominator (B i) in
      clears_denominators c (B i) &&
      Qle_bool (product (as_rationals (combination (times_integer c (B i)) V))
                        (fun k => d k * value_at Vi k)%Q) 0
  end.

Definition is_nonzero (v : row Z) :=
  existsb (fun e => negb (is_zero (value_at (as_rationals v) (fst e)))) v.

Definition check_witness n B (vectors : list (Q * row Z)) :=
  let count := length vectors in let d := lookup 0%Q (map fst vectors) in
  let v := tabulate [] count (let listed := lookup [] (map snd vectors) in
                              fun k => filter (fun e => below (fst e) n) (listed k)) in
  check below 0 count else Invalid "the refutation has no vectors";
  check all_positive count d else Invalid "d must be positive";
  check all_below count (fun k => is_nonzero (v k)) else Invalid "a vector is 0";
  check all_below n (diagonal_nonpositive d (transpose count n v) B)
    else Invalid "an entry of diag(BX) is positive";
  done.

Definition check_refutation n B (transposed : bool) :=
  check_witness n (if transposed then transpose n n B else B).

(** * Soundness *)

Lemma dot_as_rationals r x : dot Q2R (as_rationals r) x = dot IZR r x.
Proof. unfold as_rationals. pairwise j v Hin. now rewrite Q2R_integer. Qed.

Lemma value_as_rationals r j : Q2R (value_at (as_rationals r) j) = entry IZR r j.
Proof. rewrite Q2R_value_at. apply dot_as_rationals. Qed.

Lemma entry_combination r rows k :
  entry IZR (combination r rows) k = dot IZR r (fun j => entry IZR (rows j) k).
Proof.
  unfold combination. rewrite <- (Rplus_0_r (dot _ _ _)). change 0 with (entry IZR [] k).
  generalize (@nil (nat * Z)). induction r as [| (j, c) r IH]; intros s; cbn [fold_left fst snd].
  - symmetry. apply Rplus_0_l.
  - rewrite IH, dot_cons. unfold entry. rewrite dot_add_multiple. lra.
Qed.

Lemma dot_times_integer c r x : clears_denominators c r = true ->
  0 < IZR c /\ dot IZR (times_integer c r) x = IZR c * dot Q2R r x.
Proof.
  intros (Hc%Z.ltb_lt%IZR_lt & Hexact)%andb_prop. split; [assumption |].
  unfold times_integer. pairwise j v Hin. apply (proj1 (forallb_forall _ _) Hexact), equal_spec in Hin.
  rewrite Q2R_mult, !Q2R_integer in Hin. cbn [snd] in Hin. rewrite Hin. ring.
Qed.

Lemma diagonal_nonpositive_sound n count (d : nat -> Q) V B i :
  (forall j k, (n <= j \/ count <= k)%nat -> entry IZR (V j) k = 0) ->
  diagonal_nonpositive d V B i = true ->
  sum count (fun k => d k * entry IZR (V i) k
                      * times n (real_matrix B) (fun j => entry IZR (V j) k) i) <= 0.
Proof.
  intros Houtside. unfold diagonal_nonpositive. destruct (as_rationals (V i)) eqn:E.
  { intros _. apply map_eq_nil in E as ->. termwise k Hk. change (entry IZR [] k) with 0. lra. }
  rewrite <- E. set (c := common_denominator _). intros (Hc & Hsum%at_most)%andb_prop.
  rewrite Q2R_whole, Q2R_product, dot_as_rationals, (dot_by_entries _ count) in Hsum.
  2: { intros k Hk. rewrite Q2R_mult, value_as_rationals, Houtside by auto. ring. }
  apply (Rmult_le_reg_l (IZR c)); [now apply (dot_times_integer c (B i) (fun _ => 0)) |].
  rewrite Rmult_0_r. refine (Rle_trans _ _ _ _ Hsum). termwise k Hk.
  rewrite entry_combination, (proj2 (dot_times_integer _ _ _ Hc)), (dot_by_entries _ n) by auto.
  rewrite Q2R_mult, value_as_rationals. unfold times, real_matrix. lra.
Qed.

Theorem check_witness_sound n B real_B vectors :
  represents n B real_B -> check_witness n B vectors = done -> ~ has_gamma n real_B.
Proof.
  unfold check_witness. intros HB H. cbv zeta in H.
  set (count := length vectors) in *. set (d := lookup _ (map fst vectors)) in *.
  set (v := tabulate _ _ _) in *. set (V := transpose count n v) in *.
  passed H as Hcount. passed H as Hd. passed H as Hnonzero. passed H as Hdiagonal.
  assert (Houtside : forall j k, (n <= j \/ count <= k)%nat -> entry IZR (V j) k = 0).
  { intros j k Hjk. unfold V. rewrite entry_transpose. compare_indices; [| easy].
    unfold v. rewrite tabulate_spec by assumption. pairwise i z Hin. compare_indices; ring. }
  apply (witness_refutes n real_B count d (fun k j => entry IZR (V j) k)).
  - revert Hcount. now compare_indices.
  - intros k Hk. split; [now apply (all_positive_spec _ _ Hd) |].
    apply all_below_spec with (i := k), existsb_exists in Hnonzero as ((j, z) & _ & Hj); [| easy].
    assert (Hentry : entry IZR (V j) k <> 0).
    { unfold V. rewrite entry_transpose. compare_indices. rewrite <- value_as_rationals.
      rewrite <- (Q2R_whole 0). intros E%eqR_Qeq. apply negb_true_iff, Z.eqb_neq in Hj.
      unfold Qeq in E. cbn [fst Qnum Qden] in *. lia. }
    exists j. split; [| assumption]. destruct (belowP j n); [easy |]. elim Hentry. apply Houtside. lia.
  - intros i Hi. apply all_below_spec with (i := i) in Hdiagonal; [| assumption].
    refine (Rle_trans _ _ _ _ (diagonal_nonpositive_sound n count _ _ _ _ Houtside Hdiagonal)).
    termwise k Hk. right. f_equal. apply sum_eq. intros j Hj. unfold real_matrix. now rewrite HB.
Qed.

Theorem check_refutation_sound n B real_B transposed vectors : represents n B real_B ->
  check_refutation n B transposed vectors = done -> ~ has_gamma n real_B.
Proof.
  intros HB H. destruct transposed; [| exact (check_witness_sound _ _ _ _ HB H)].
  intros Hgamma%has_gamma_transpose. revert H Hgamma. apply check_witness_sound.
  intros i Hi j Hj. rewrite entry_transpose. compare_indices. now apply HB.
Qed.
