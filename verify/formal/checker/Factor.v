(** Definiteness by a sparse Cholesky factor in integers, at any precision.

    The scaled form x'Mx is a sum of one part for each column j: M_jj x_j² + 2 x_j Σ_(i>j) M_ij x_i.
    Column j gives up a square (f x_j + v·x)² and keeps [reserve] x_j². That leaves a debt of (v·x)²,
    which waits for the first column of v. Each error e of rounding costs at most 2 |e| |x|². So M is
    definite if no debt is left in the end, and the errors cost less than the reserve. *)
From Gammacert Require Export Sparse Gamma.

(** Under the key j, the pair (c, v) stands for (c x_j + v·x)². *)
Definition debts := table (list (Z * row Z)).

Definition owe (v : row Z) (t : debts) : debts :=
  match v with [] => t | (j, c) :: v => set t j ((c, v) :: fetch [] t j) end.

Record column := { pivot : Z; beneath : row Z; waiting : debts }.

Definition repay (col : column) (debt : Z * row Z) :=
  let (c, v) := debt in
  {| pivot := pivot col - c * c; beneath := add_multiple (- c) v (beneath col);
     waiting := owe v (waiting col) |}.

Definition round_column (diagonal : Q) (r : row Q) t :=
  {| pivot := Qfloor diagonal; beneath := map_values (fun _ => Qfloor) r; waiting := t |}.

Definition size_of {A} (size : A -> Z) (r : row A) := fold_right (fun e s => size (snd e) + s)%Z 0%Z r.

Record progress := { owed : debts; errors : Z; work : Z }.

(** In products of words; about a minute. A product of two short numbers counts as [overhead]. *)
Definition work_limit := 40000000000%Z.
Definition overhead := 24%Z.

(** A column with l entries leads to l²/2 later products, which are charged at once. *)
Definition cost_of_column (f : Z) (v : row Z) :=
  let l := count_of v in let words := (Z.log2 f / 64 + 1)%Z in
  (l * l * (overhead + words * words) / 2)%Z.

Definition eliminate (reserve : Z) j (diagonal : Q) (r : row Q) (p : progress) :=
  let col := fold_left repay (fetch [] (owed p) j) (round_column diagonal r (set (owed p) j [])) in
  let f := Z.sqrt (pivot col - reserve) in
  check (0 <? f)%Z && (f * f <=? pivot col - reserve)%Z else Invalid "M is not positive definite";
  let v := map_values (fun _ s => s / f)%Z (beneath col) in
  let spent := (work p + cost_of_column f v)%Z in
  check (spent <=? work_limit)%Z else Limit "the factor of a block takes too much work";
  Ok {| owed := owe v (waiting col); work := spent;
        errors := errors p + size_of (fun _ => 1%Z) r
                  + size_of (fun s => Z.abs (s - f * (s / f))) (beneath col) |}.

Section Scaled.
Variables (n : nat) (M : sparse) (scale : nat -> Q) (reserve : Z).

Definition scaled_diagonal j := (scale j * scale j * value_at (M j) j)%Q.
Definition scaled_column j := let s := scale j in
  map_values (fun i v => s * scale i * v)%Q (filter (fun e => below j (fst e)) (M j)).

Fixpoint eliminate_first k :=
  match k with
  | O => Ok {| owed := empty [] n; errors := 0; work := 0 |}
  | S j => do p <- eliminate_first j; eliminate reserve j (scaled_diagonal j) (scaled_column j) p
  end.

Definition factorize :=
  check all_positive n scale else Invalid "a scale is not positive";
  do p <- eliminate_first n;
  check everywhere is_empty (owed p) && (2 * errors p <? reserve)%Z
    else Invalid "M is not positive definite";
  done.
End Scaled.

(** * The choice of precision, on which no proof depends *)

Definition bits_of (x : Q) := (Z.log2 (Qnum x) - Z.log2 (QDen x) + 1)%Z.

(** Powers of two that bring the diagonal just below 4^bits. *)
Definition scales n (M : sparse) bits :=
  tabulate 1%Q n (fun j => Qpower 2 (bits - (bits_of (value_at (M j) j) + 1) / 2)).

(** There are fewer than n²/2 errors, each at most 2^bits. *)
Definition reserve_for n bits := let n := count_of (seq 0 n) in Z.shiftl (n * n) (bits + 1).
Definition at_precision n M bits := factorize n M (scales n M bits) (reserve_for n bits).

(** With a unit diagonal, this precision serves a least eigenvalue of 2^-depth. *)
Definition bits_for n depth := (depth + 2 * Z.log2 (count_of (seq 0 n)) + 10)%Z.
Definition word_bits := 62%Z.

(** With a unit diagonal the least eigenvalue exceeds det / e. Scaled to integers row by row, a
    definite M has a determinant of at least 1. So no definite M lies deeper than this. *)
Definition greatest_depth n (M : sparse) := fold_left (fun depth j =>
  depth + bits_of (inject_Z (common_denominator (M j)) * value_at (M j) j))%Z (seq 0 n) 0%Z.

Definition fails_with_help n M :=
  match eliminate_first n M (scales n M word_bits) (- reserve_for n word_bits) n with
  | Stop (Invalid _) => true
  | _ => false
  end.

(** Entries of one word first. Then enough for all that the method accepts in gammacert-verify. *)
Definition by_factor (exact : bool) n M :=
  match at_precision n M word_bits with
  | Stop (Invalid why) =>
      check negb (exact && fails_with_help n M) else Invalid why;
      at_precision n M (bits_for n (if exact then greatest_depth n M else word_bits))
  | result => result
  end.

(** * Soundness *)

Section Debts.
Variables (x : vector) (X : R).
Hypothesis x_bounded : forall i, x i ^ 2 <= X.

Definition bucket j (l : list (Z * row Z)) :=
  sum_over l (fun debt => (IZR (fst debt) * x j + dot IZR (snd debt) x) ^ 2).
Definition debt := total bucket.
Definition worth j col :=
  IZR (pivot col) * x j ^ 2 + 2 * x j * dot IZR (beneath col) x - debt (waiting col).

Lemma debt_owe v t : debt (owe v t) = debt t + dot IZR v x ^ 2.
Proof.
  destruct v as [| (j, c) v]; cbn [owe]; [cbn; lra |].
  unfold debt. rewrite (total_set []), dot_cons by reflexivity. unfold bucket at 2 3.
  cbn [sum_over fst snd]. lra.
Qed.

Lemma worth_repay j l col : worth j (fold_left repay l col) = worth j col - bucket j l.
Proof.
  revert col. induction l as [| (c, v) l IH]; intros col; cbn [fold_left]; [cbn; lra |].
  rewrite IH. unfold worth, bucket. cbn [repay pivot beneath waiting sum_over fst snd].
  rewrite debt_owe, dot_add_multiple, minus_IZR, mult_IZR, opp_IZR. lra.
Qed.

Lemma error_costs e bound i j : Rabs e <= bound -> - (bound * X) <= e * (x i * x j).
Proof.
  pose proof (x_bounded i). pose proof (x_bounded j).
  pose proof (pow2_ge_0 (x i - x j)). pose proof (pow2_ge_0 (x i + x j)).
  assert (Hproduct : - X <= x i * x j <= X) by lra. revert Hproduct.
  generalize (x i * x j). intros p ? ?. split_Rabs; nra.
Qed.

Lemma IZR_size_of {A} size (r : row A) :
  IZR (size_of size r) = sum_over r (fun e => IZR (size (snd e))).
Proof. unfold size_of. induction r; cbn [fold_right sum_over]; rewrite ?plus_IZR; lra. Qed.

(** What it costs to replace each value v of a column by k [round] v. *)
Lemma rounding_costs {A} (real : A -> R) round size k r j :
  (forall v, Rabs (real v - k * IZR (round v)) <= IZR (size v)) ->
  x j * k * dot IZR (map_values (fun _ => round) r) x
  <= x j * dot real r x + X * IZR (size_of size r).
Proof.
  intros H. rewrite IZR_size_of. pairwise i v Hin. pose proof (error_costs _ _ i j (H v)). lra.
Qed.

Lemma eliminate_sound reserve j diagonal r p p' : eliminate reserve j diagonal r p = Ok p' ->
  IZR reserve * x j ^ 2 - debt (owed p') - 2 * X * IZR (errors p')
  <= diagonal * x j ^ 2 + 2 * x j * dot Q2R r x - debt (owed p) - 2 * X * IZR (errors p).
Proof.
  unfold eliminate. intros H.
  pose proof (worth_repay j (fetch [] (owed p) j) (round_column diagonal r (set (owed p) j []))) as E.
  set (col := fold_left _ _ _) in *. set (f := Z.sqrt _) in *. clearbody f col.
  passed H as Hpivot. passed H as Hwork. injection H as <-. cbn [owed errors].
  apply andb_prop, proj2, Z.leb_le, IZR_le in Hpivot. rewrite mult_IZR, minus_IZR in Hpivot.
  apply (Rmult_le_compat_r _ _ _ (pow2_ge_0 (x j))) in Hpivot.
  unfold worth in E. cbn [round_column pivot beneath waiting] in E. unfold debt at 2 in E.
  rewrite (total_set []) in E by reflexivity. change (bucket j []) with 0 in E. fold debt in E.
  pose proof (Rmult_le_compat_r _ _ _ (pow2_ge_0 (x j)) (proj2 (floor_bounds diagonal))).
  assert (Hfloor : forall v : Q, Rabs (v - 1 * IZR (Qfloor v)) <= 1).
  { intros v. pose proof (floor_bounds v). split_Rabs; lra. }
  apply (rounding_costs Q2R _ (fun _ => 1%Z) _ r j) in Hfloor.
  assert (Hquotient : forall s, Rabs (IZR s - IZR f * IZR (s / f)) <= IZR (Z.abs (s - f * (s / f)))).
  { intros s. rewrite abs_IZR, minus_IZR, mult_IZR. lra. }
  apply (rounding_costs IZR (fun s => s / f)%Z _ _ (beneath col) j) in Hquotient.
  rewrite debt_owe, !plus_IZR. set (v := dot IZR (map_values _ (beneath col)) x) in *.
  pose proof (pow2_ge_0 (IZR f * x j + v)). lra.
Qed.

Lemma eliminate_first_sound n M scale reserve k p : eliminate_first n M scale reserve k = Ok p ->
  IZR reserve * norm2 k x - debt (owed p) - 2 * X * IZR (errors p)
  <= sum k (fun j => scaled_diagonal M scale j * x j ^ 2
                     + 2 * x j * dot Q2R (scaled_column M scale j) x).
Proof.
  unfold norm2. revert p. induction k as [| j IH]; cbn [eliminate_first sum]; intros p' H.
  - injection H as <-. cbn [owed errors]. unfold debt. rewrite total_empty by reflexivity. lra.
  - obtained H as p E. apply eliminate_sound in H. specialize (IH p eq_refl). lra.
Qed.
End Debts.

Lemma quadratic_by_columns n M y : symmetric n M ->
  sum n (fun j => M j j * y j ^ 2 + 2 * y j * times n M (restrict (below j) y) j) <= quadratic n M y.
Proof.
  intros HM. rewrite quadratic_double. eapply Rle_trans; [| apply (double_sum_le n (fun j i =>
    diag (fun j => M j j * y j) j i * y i + 2 * y j * (M j i * restrict (below j) y i)))].
  - termwise j Hj. rewrite <- sum_plus, <- sum_scale.
    fold (times n (diag (fun j => M j j * y j)) y j). rewrite times_diag by assumption.
    unfold times. lra.
  - intros i Hi j Hj. unfold diag, restrict. rewrite (HM j Hj i Hi). compare_indices; subst; lra.
Qed.

Theorem factorize_sound n M scale reserve u : factorize n M scale reserve = Ok u ->
  symmetric n (real_matrix M) -> definite n (real_matrix M).
Proof.
  unfold factorize. intros H HM. passed H as Hscale. obtained H as p Hp. passed H as Hend.
  pose proof (all_positive_spec _ _ Hscale) as Hpositive.
  apply andb_prop in Hend as (Hpaid & Hreserve%Z.ltb_lt%IZR_lt). rewrite mult_IZR in Hreserve.
  destruct (small_enough n (fun i => scale i ^ 2) (fun _ => IZR reserve - 2 * IZR (errors p)))
    as (m & (Hm & _) & Hsmall); [intros; lra |].
  exists m. split; [assumption |]. intros y. set (x := fun i => if below i n then y i / scale i else 0).
  assert (Hy : each i < n, y i = scale i * x i).
  { intros i Hi. specialize (Hpositive i Hi). unfold x. compare_indices. field. lra. }
  assert (Houtside : forall i, (n <= i)%nat -> x i = 0) by (intros; unfold x; now compare_indices).
  assert (Hx : forall i, x i ^ 2 <= norm2 n x).
  { intros i. destruct (belowP i n); [now apply entry_le_norm2 |].
    rewrite Houtside by lia. pose proof (norm2_nonneg n x). lra. }
  apply (eliminate_first_sound x _ Hx) in Hp. unfold debt in Hp.
  rewrite (total_zero (bucket x) is_empty) in Hp; [| now intros k [] | assumption].
  apply Rle_trans with ((IZR reserve - 2 * IZR (errors p)) * norm2 n x).
  { termwise i Hi. rewrite Hy by assumption.
    pose proof (Rmult_le_compat_r _ _ _ (pow2_ge_0 (x i)) (Hsmall i Hi)). lra. }
  eapply Rle_trans; [| now apply quadratic_by_columns].
  eapply Rle_trans; [eapply Rle_trans; [| exact Hp]; lra |]. termwise j Hj.
  assert (E : dot Q2R (scaled_column M scale j) x
              = scale j * times n (real_matrix M) (restrict (below j) y) j).
  { rewrite (times_eq n _ _ (restrict (below j) (fun i => scale i * x i)))
      by (intros i Hi; unfold restrict; now rewrite Hy).
    unfold times, real_matrix. rewrite <- dot_by_entries.
    - unfold scaled_column, restrict. pairwise i v Hin. rewrite !Q2R_mult. destruct below; ring.
    - intros i Hi. unfold restrict. rewrite Houtside by assumption. destruct below; ring. }
  unfold scaled_diagonal. rewrite E, !Q2R_mult, Q2R_value_at, (Hy j Hj). unfold real_matrix. lra.
Qed.

Theorem by_factor_sound exact n M u : by_factor exact n M = Ok u ->
  symmetric n (real_matrix M) -> definite n (real_matrix M).
Proof.
  unfold by_factor. destruct (at_precision n M word_bits) as [| []] eqn:E; try discriminate; intros H.
  - exact (factorize_sound _ _ _ _ _ E).
  - passed H as Hhelp. exact (factorize_sound _ _ _ _ _ H).
Qed.
