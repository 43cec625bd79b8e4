(** The proof that a matrix has a Γ: blocks that make it triangular, each with a definite sym(ΓB). *)
From Gammacert Require Export Factor.

Inductive method := Exact | Rounded | Dominance (u : list Q).
Record block := { method_of : method; members : list nat; gammas : list Q }.

(** * One symmetric matrix *)

Definition comparison_rows (M : sparse) : sparse :=
  fun i => map_values (fun j v => if same i j then v else - Qabs v)%Q (M i).

Definition by_dominance n M (u : nat -> Q) :=
  check all_positive n u else Invalid "u must be positive";
  check all_positive n (multiply n (comparison_rows M) u)
    else Invalid "M is not diagonally dominant";
  done.

Definition check_definite method n M :=
  match method with
  | Exact => by_factor true n M
  | Rounded => by_factor false n M
  | Dominance u => by_dominance n M (lookup 0%Q u)
  end.

Lemma comparison_rows_below M i j :
  real_matrix (comparison_rows M) i j <= comparison (real_matrix M) i j.
Proof.
  unfold real_matrix, comparison, comparison_rows. destruct (Nat.eqb_spec i j) as [<- | Hij].
  - pairwise k v Hin. compare_indices; lra.
  - apply Rle_trans with (-1 * entry Q2R (absolute (M i)) j).
    + unfold absolute. pairwise k v Hin. compare_indices; rewrite ?Q2R_opp; lra.
    + pose proof (entry_absolute (M i) j). lra.
Qed.

Lemma check_definite_sound method n M : check_definite method n M = done ->
  symmetric n (real_matrix M) -> definite n (real_matrix M).
Proof.
  destruct method as [| | u]; [apply by_factor_sound .. |]. cbn. unfold by_dominance.
  intros H HM. passed H as Hu. passed H as Hrows. pose proof (all_positive_spec _ _ Hu).
  apply (dominant_definite n _ (lookup 0%Q u)); auto. intros i Hi.
  apply (Rlt_le_trans _ _ _ (all_positive_spec _ _ Hrows i Hi)). rewrite Q2R_multiply.
  unfold times. termwise j Hj. apply Rmult_le_compat_r; [by_signs | apply comparison_rows_below].
Qed.

(** G + G'. Transposing twice sorts the rows of G. *)
Definition symmetric_part n (G : sparse) : sparse :=
  let T := transpose n n G in let sorted := transpose n n T in
  tabulate [] n (fun i => add_rows (sorted i) (T i)).

Lemma symmetric_part_spec n G :
  represents n (symmetric_part n G) (fun i j => real_matrix G i j + real_matrix G j i).
Proof.
  intros i Hi j Hj. unfold symmetric_part.
  rewrite tabulate_spec, entry_add_rows, !entry_transpose by assumption. now compare_indices.
Qed.

(** * Where each row lies. These tables are checked below, so they need no proof. *)

Record place := { rank : nat; position : nat; gamma_at : Q }.
Definition nowhere := {| rank := 0; position := 0; gamma_at := 0 |}.
Definition numbered {A} (items : list A) := combine (seq 0 (length items)) items.

Definition places n blocks : nat -> place :=
  fetch nowhere (fold_left (fun t '(b, block) =>
      fold_left (fun t '(p, (i, gamma)) => set t i {| rank := b; position := p; gamma_at := gamma |})
                (numbered (combine (members block) (gammas block))) t)
    (numbered blocks) (empty nowhere n)).

Record listing := { how : method; size : nat; member : nat -> nat }.
Definition listing_of block := {| how := method_of block; size := length (members block);
                                  member := lookup O (members block) |}.
Definition listings blocks : nat -> listing :=
  lookup {| how := Exact; size := 0; member := fun _ => O |} (map listing_of blocks).

Section Blocks.
Variables (n : nat) (B : sparse) (count : nat) (listed : nat -> listing) (at_ : nat -> place).

Definition is_listed j := let b := rank (at_ j) in let p := position (at_ j) in
  below b count && below p (size (listed b)) && same (member (listed b) p) j.
Definition is_placed b (l : listing) p := let j := member l p in
  below j n && same (rank (at_ j)) b && same (position (at_ j)) p.
Definition looks_back i := let b := rank (at_ i) in
  forallb (fun e => negb (below b (rank (at_ (fst e)))) || is_zero (snd e)) (B i).

(** Row p of ΓB on block b, in the order of its members. *)
Definition block_rows b (l : listing) : sparse := fun p =>
  let i := member l p in let gamma := gamma_at (at_ i) in
  map (fun e => (position (at_ (fst e)), gamma * snd e)%Q)
      (filter (fun e => below (fst e) n && same (rank (at_ (fst e))) b) (B i)).

Definition check_block b := let l := listed b in
  check all_below (size l) (is_placed b l) else Invalid "the blocks list a row twice";
  check_definite (how l) (size l) (symmetric_part (size l) (block_rows b l)).

Definition check_layout :=
  check all_below n is_listed else Invalid "the blocks do not cover the matrix";
  check all_positive n (fun i => gamma_at (at_ i)) else Invalid "Γ must be positive";
  check all_below n looks_back else Invalid "a row depends on a later block";
  for_each (seq 0 count) check_block.

(** * Soundness *)

Variable real_B : matrix.
Hypothesis B_represents : represents n B real_B.
Let gamma i : R := gamma_at (at_ i).
Let within b j := (rank (at_ j) =? b)%nat.

Section OneBlock.
Variable b : nat.
Let l := listed b.
Hypothesis all_listed : each j < n, is_listed j = true.
Hypothesis all_placed : each p < size l, is_placed b l p = true.

Lemma member_placed p : (p < size l)%nat ->
  (member l p < n /\ rank (at_ (member l p)) = b /\ position (at_ (member l p)) = p)%nat.
Proof. intros Hp. generalize (all_placed p Hp). unfold is_placed. now compare_indices. Qed.

Lemma row_listed j : (j < n)%nat -> rank (at_ j) = b ->
  (position (at_ j) < size l)%nat /\ member l (position (at_ j)) = j.
Proof.
  intros Hj E. generalize (all_listed j Hj). unfold is_listed. rewrite E. fold l.
  now compare_indices.
Qed.

Lemma sum_over_members f :
  (each j < n, within b j = false -> f j = 0) -> sum n f = sum (size l) (fun p => f (member l p)).
Proof.
  intros Hf.
  transitivity (sum n (fun j => sum (size l) (fun p => if same (member l p) j then f j else 0))).
  - termwise j Hj. destruct (within b j) eqn:E.
    + apply Nat.eqb_eq in E. destruct (row_listed j Hj E) as (Hp & Hmember).
      rewrite (sum_single _ _ _ Hp); [now compare_indices |].
      intros p Hp'%member_placed Hother. compare_indices; [subst j; lia | easy].
    + rewrite sum_zero; intros; rewrite ?Hf by assumption; [| destruct same]; easy.
  - rewrite sum_swap. termwise p Hp. destruct (member_placed p Hp) as (Hj & _).
    rewrite (sum_single _ _ _ Hj); intros; now compare_indices.
Qed.

Lemma block_rows_spec : represents (size l) (block_rows b l)
  (fun p q => gamma (member l p) * real_B (member l p) (member l q)).
Proof.
  intros p (Hp & _)%member_placed q (Hq & Hrank & Hposition)%member_placed.
  rewrite <- B_represents by assumption. unfold block_rows, gamma. pairwise j v Hin.
  rewrite Q2R_mult. pose proof (row_listed j) as Hj.
  destruct (sameP j (member l q)) as [-> | Hother]; compare_indices; cbn [andb]; try ring.
  destruct Hj; congruence.
Qed.

Lemma block_has_margin : definite (size l) (real_matrix (symmetric_part (size l) (block_rows b l))) ->
  exists m, 0 < m /\ margin_on n (within b) gamma real_B m.
Proof.
  intros (m & Hm & Hdefinite). exists (m / 2). split; [lra |]. intros x.
  set (y := restrict (within b) x). specialize (Hdefinite (fun p => y (member l p))).
  assert (Hy : forall j, within b j = false -> y j = 0) by (unfold y, restrict; now intros j ->).
  unfold norm2 in *. rewrite sum_over_members by (intros j _ ->%Hy; ring).
  enough (quadratic (size l) (real_matrix (symmetric_part (size l) (block_rows b l)))
            (fun p => y (member l p)) <= 2 * form n gamma real_B y) by lra.
  unfold form. rewrite quadratic_double, (sum_over_members (fun i => gamma i * _))
    by (intros j _ ->%Hy; ring).
  eapply Rle_trans; [apply (double_sum_le _ _ (fun p q => 2 * gamma (member l p) * y (member l p)
                                     * (real_B (member l p) (member l q) * y (member l q)))) |].
  - intros p Hp q Hq. unfold real_matrix. rewrite !symmetric_part_spec by assumption.
    unfold real_matrix. rewrite !block_rows_spec by assumption. lra.
  - termwise p Hp. unfold times. rewrite <- sum_scale, (sum_over_members (fun j => real_B _ j * y j))
      by (intros j _ ->%Hy; ring). lra.
Qed.
End OneBlock.

Theorem check_layout_sound : check_layout = done -> diagonally_stable n real_B /\
  (each i < n, 0 < gamma i) /\ (count = 1%nat -> exists m, 0 < m /\ margin n gamma real_B m).
Proof.
  unfold check_layout. intros H. passed H as Hcover. passed H as Hpositive. passed H as Hback.
  pose proof (all_below_spec _ _ Hcover) as Hlisted.
  pose proof (all_positive_spec _ _ Hpositive) as Hgamma.
  assert (Hrank : each i < n, (rank (at_ i) < count)%nat).
  { intros i Hi. generalize (Hlisted i Hi). unfold is_listed. now compare_indices. }
  assert (Hblocks : each b < count, exists m, 0 < m /\ margin_on n (within b) gamma real_B m).
  { intros b Hb. apply for_each_spec with (x := b) in H; [| apply in_seq; lia].
    unfold check_block in H. passed H as Hplaced.
    apply (block_has_margin b Hlisted (all_below_spec _ _ Hplaced)), (check_definite_sound _ _ _ H).
    intros p Hp q Hq. unfold real_matrix. rewrite !symmetric_part_spec by assumption. ring. }
  split; [| split; [assumption |]].
  - apply (blocks_suffice n real_B (fun i => rank (at_ i)) gamma) with (count := count); auto.
    intros i Hi j Hj Hlater. rewrite <- B_represents by assumption. pairwise k v Hin.
    apply all_below_spec with (i := i) in Hback; [| assumption].
    apply (proj1 (forallb_forall _ _) Hback) in Hin. revert Hin. cbn [fst snd].
    destruct (sameP k j) as [-> |]; [| intros; ring]. compare_indices. intros ->%is_zero_spec. ring.
  - intros E. destruct (Hblocks O) as (m & Hm & Hmargin); [lia |]. exists m. split; [assumption |].
    apply (margin_everywhere n (within O)); [| assumption].
    intros i Hi%Hrank. apply Nat.eqb_eq. lia.
Qed.
End Blocks.

Definition check_blocks n B blocks :=
  check_layout n B (length blocks) (listings blocks) (places n blocks).
